pub const ROCPRIM_SHIM_SEGMENT_LIMIT: u32 = 2147418112;
pub const ROCPRIM_SHIM_NANS_LAST: u32 = 256;
pub const ROCPRIM_SHIM_PLAN_BINS: u32 = 32;
pub const ROCPRIM_SHIM_UNKNOWN_LENGTHS: u32 = 4294967295;
pub const ROCPRIM_SHIM_SCAN_REVERSED: u32 = 256;
pub const ROCPRIM_SHIM_ABI_VERSION: u32 = 3;
#[doc = " What a call returns: one of `rocprim_shim_statuses`."]
pub type rocprim_shim_status = u32;
pub const ROCPRIM_SHIM_OK: rocprim_shim_statuses = 0;
pub const ROCPRIM_SHIM_INVALID_ARGUMENT: rocprim_shim_statuses = 1;
pub const ROCPRIM_SHIM_OUT_OF_MEMORY: rocprim_shim_statuses = 2;
#[doc = " Nothing was queued: call again with `needed` bytes of scratch."]
pub const ROCPRIM_SHIM_NEEDS_SCRATCH: rocprim_shim_statuses = 3;
#[doc = " The element type was left out of this build."]
pub const ROCPRIM_SHIM_TYPE_NOT_BUILT: rocprim_shim_statuses = 4;
#[doc = " This build holds no code for the GPU."]
pub const ROCPRIM_SHIM_NO_CODE: rocprim_shim_statuses = 5;
#[doc = " The GPU runtime reported a failure."]
pub const ROCPRIM_SHIM_RUNTIME_ERROR: rocprim_shim_statuses = 6;
#[doc = " The library of hipRTC or NVRTC could not be loaded."]
pub const ROCPRIM_SHIM_NO_COMPILER: rocprim_shim_statuses = 7;
pub type rocprim_shim_statuses = u32;
#[doc = " The type of keys and numbers: one of `rocprim_shim_types`."]
pub type rocprim_shim_type = u32;
pub const ROCPRIM_SHIM_U8: rocprim_shim_types = 0;
pub const ROCPRIM_SHIM_I8: rocprim_shim_types = 1;
pub const ROCPRIM_SHIM_U16: rocprim_shim_types = 2;
pub const ROCPRIM_SHIM_I16: rocprim_shim_types = 3;
pub const ROCPRIM_SHIM_U32: rocprim_shim_types = 4;
pub const ROCPRIM_SHIM_I32: rocprim_shim_types = 5;
pub const ROCPRIM_SHIM_U64: rocprim_shim_types = 6;
pub const ROCPRIM_SHIM_I64: rocprim_shim_types = 7;
pub const ROCPRIM_SHIM_F16: rocprim_shim_types = 8;
pub const ROCPRIM_SHIM_BF16: rocprim_shim_types = 9;
pub const ROCPRIM_SHIM_F32: rocprim_shim_types = 10;
pub const ROCPRIM_SHIM_F64: rocprim_shim_types = 11;
pub type rocprim_shim_types = u32;
#[doc = " A `hipStream_t` or `cudaStream_t`, and the device it belongs to."]
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct rocprim_shim_queue {
    pub stream: *mut ::core::ffi::c_void,
    pub device: i32,
}
impl Default for rocprim_shim_queue {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
#[doc = " Working memory. An algorithm sets `needed`, which is never 0. If `bytes` is less, it queues nothing, reads\n no buffer and returns `ROCPRIM_SHIM_NEEDS_SCRATCH`: so a zeroed struct asks for the size."]
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct rocprim_shim_scratch {
    #[doc = " Device memory aligned to 256 bytes."]
    pub data: *mut ::core::ffi::c_void,
    pub bytes: usize,
    pub needed: usize,
}
impl Default for rocprim_shim_scratch {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
#[doc = " Ordered, disjoint ranges of the data. Every field must be right: kernels index by them."]
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct rocprim_shim_segments {
    pub count: usize,
    #[doc = " Device arrays of `count` offsets, from `rocprim_shim_segments_import`. Null for rows: then segment `i`\n starts at `i * stride` and is `longest` long."]
    pub begins: *const u32,
    pub ends: *const u32,
    pub stride: usize,
    #[doc = " The length of the longest segment."]
    pub longest: usize,
    #[doc = " The sum of the lengths."]
    pub covered: usize,
    #[doc = " The end of the last segment."]
    pub extent: usize,
}
impl Default for rocprim_shim_segments {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
#[doc = " `len` numbers."]
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct rocprim_shim_numbers {
    pub data: *const ::core::ffi::c_void,
    pub len: usize,
    pub type_: rocprim_shim_type,
}
impl Default for rocprim_shim_numbers {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
#[doc = " Room for results of an integer type, or of any type where a function says so."]
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct rocprim_shim_results {
    pub data: *mut ::core::ffi::c_void,
    pub type_: rocprim_shim_type,
}
impl Default for rocprim_shim_results {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
#[doc = " Opaque elements of `size` bytes that move from one buffer to another. They need no alignment, and are\n absent if `size` is 0."]
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct rocprim_shim_payload {
    pub input: *const ::core::ffi::c_void,
    pub output: *mut ::core::ffi::c_void,
    pub size: usize,
}
impl Default for rocprim_shim_payload {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
#[doc = " The size of each part of a plan. What the parts are may change."]
#[repr(C)]
#[derive(Debug, Default, Copy, Clone)]
pub struct rocprim_shim_plan_sizes {
    pub entries: [u32; 32usize],
}
#[doc = " Segments with offsets, binned by length for sorting."]
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct rocprim_shim_plan {
    #[doc = " From the segments' summary."]
    pub bins: rocprim_shim_plan_sizes,
    #[doc = " Device memory, aligned, with 8 bytes for each entry of each bin."]
    pub entries: *mut ::core::ffi::c_void,
}
impl Default for rocprim_shim_plan {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct rocprim_shim_import_args {
    #[doc = " An integer type of 32 or 64 bits."]
    pub type_: rocprim_shim_type,
    #[doc = " At least 1."]
    pub count: usize,
    #[doc = " `count` offsets each. They may overlap."]
    pub begins: *const ::core::ffi::c_void,
    pub ends: *const ::core::ffi::c_void,
    #[doc = " `count` offsets each. `ends_out` may be `begins_out + 1` if `ends` is one element after `begins`."]
    pub begins_out: *mut u32,
    pub ends_out: *mut u32,
}
impl Default for rocprim_shim_import_args {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
#[repr(C)]
#[derive(Debug, Default, Copy, Clone)]
pub struct rocprim_shim_import_summary {
    #[doc = " The first segment that is negative, reversed, out of order or past the limit; `UINT32_MAX` if none\n is. The other fields mean something only then."]
    pub first_invalid: u32,
    pub shortest: u32,
    pub longest: u32,
    pub covered: u32,
    pub extent: u32,
    pub bins: rocprim_shim_plan_sizes,
}
#[doc = " One of `rocprim_shim_methods`. All give the same bytes. Where a method does not apply, a radix sort runs."]
pub type rocprim_shim_method = u32;
pub const ROCPRIM_SHIM_METHOD_AUTO: rocprim_shim_methods = 0;
pub const ROCPRIM_SHIM_METHOD_RADIX: rocprim_shim_methods = 1;
pub const ROCPRIM_SHIM_METHOD_MERGE: rocprim_shim_methods = 2;
#[doc = " Sorting networks on tiles, and merges of those. Segments with offsets need a plan."]
pub const ROCPRIM_SHIM_METHOD_NETWORK: rocprim_shim_methods = 3;
#[doc = " For 16-bit keys with no values."]
pub const ROCPRIM_SHIM_METHOD_COUNTING: rocprim_shim_methods = 4;
#[doc = " For 64-bit integers: skips the bits that no key uses. Waits, unless under graph capture."]
pub const ROCPRIM_SHIM_METHOD_PREFIX: rocprim_shim_methods = 5;
#[doc = " A radix sort of each row in turn."]
pub const ROCPRIM_SHIM_METHOD_ROW_BY_ROW: rocprim_shim_methods = 6;
#[doc = " For top-k: selects without sorting. Elsewhere it is `ROCPRIM_SHIM_METHOD_AUTO`."]
pub const ROCPRIM_SHIM_METHOD_SELECT: rocprim_shim_methods = 7;
#[doc = " For 32-bit and 64-bit keys: splits them by their values into parts that fit shared memory."]
pub const ROCPRIM_SHIM_METHOD_DISTRIBUTION: rocprim_shim_methods = 8;
pub type rocprim_shim_methods = u32;
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct rocprim_shim_sort_options {
    pub key_type: rocprim_shim_type,
    pub method: rocprim_shim_method,
    pub descending: u32,
    #[doc = " The key bits to order by. For floats, all of them."]
    pub begin_bit: u32,
    pub end_bit: u32,
    pub len: usize,
    #[doc = " Null to sort the whole."]
    pub segments: *const rocprim_shim_segments,
    #[doc = " Null, or the plan of those segments."]
    pub plan: *const rocprim_shim_plan,
}
impl Default for rocprim_shim_sort_options {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
#[doc = " The keys or the values of a sort."]
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct rocprim_shim_sort_buffers {
    pub input: *const ::core::ffi::c_void,
    #[doc = " May equal `input`, for both keys and values or for neither."]
    pub output: *mut ::core::ffi::c_void,
    #[doc = " Null, or a buffer of the same size that the sort may overwrite; then the scratch does not hold a copy\n of the data. Give it for both keys and values or for neither."]
    pub spare: *mut ::core::ffi::c_void,
}
impl Default for rocprim_shim_sort_buffers {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
#[doc = " A file for the compiler. Both are C strings."]
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct rocprim_shim_source_file {
    pub name: *const ::core::ffi::c_char,
    pub text: *const ::core::ffi::c_char,
}
impl Default for rocprim_shim_source_file {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
#[repr(C)]
#[derive(Debug)]
pub struct rocprim_shim_program {
    _unused: [u8; 0],
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct rocprim_shim_closure_args {
    #[doc = " `sizeof` this struct."]
    pub struct_size: usize,
    #[doc = " Loaded, and with the kernels of the algorithm that is called."]
    pub program: *mut rocprim_shim_program,
    #[doc = " On the host: the program's `Closure`. It is copied before the call returns."]
    pub closure: *const ::core::ffi::c_void,
    #[doc = " These four must be those of its `shape`."]
    pub item_bytes: u32,
    pub input_bytes: u32,
    pub cost: u32,
    pub run_len: u32,
    #[doc = " The closure is given the indices below this."]
    pub len: usize,
    #[doc = " Null for the whole. Only scans, reductions and sorts read it."]
    pub segments: *const rocprim_shim_segments,
}
impl Default for rocprim_shim_closure_args {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
#[doc = " Where a sort by a closure leaves its order."]
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct rocprim_shim_sorted {
    #[doc = " Unless `size` is 0, elements of that many bytes, which are put in order where they are."]
    pub elements: *mut ::core::ffi::c_void,
    pub size: usize,
    #[doc = " Otherwise, the indices from the start of each segment. The segments must then leave no gaps."]
    pub indices: rocprim_shim_results,
}
impl Default for rocprim_shim_sorted {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
#[doc = " One of `rocprim_shim_functions`. The last two are for floats."]
pub type rocprim_shim_function = u32;
pub const ROCPRIM_SHIM_FUNCTION_ADD: rocprim_shim_functions = 0;
pub const ROCPRIM_SHIM_FUNCTION_SUBTRACT: rocprim_shim_functions = 1;
pub const ROCPRIM_SHIM_FUNCTION_MULTIPLY: rocprim_shim_functions = 2;
pub const ROCPRIM_SHIM_FUNCTION_DIVIDE: rocprim_shim_functions = 3;
pub const ROCPRIM_SHIM_FUNCTION_EXP: rocprim_shim_functions = 4;
pub type rocprim_shim_functions = u32;
#[doc = " One of `rocprim_shim_operators`."]
pub type rocprim_shim_operator = u32;
pub const ROCPRIM_SHIM_OP_SUM: rocprim_shim_operators = 0;
pub const ROCPRIM_SHIM_OP_PRODUCT: rocprim_shim_operators = 1;
pub const ROCPRIM_SHIM_OP_MIN: rocprim_shim_operators = 2;
pub const ROCPRIM_SHIM_OP_MAX: rocprim_shim_operators = 3;
pub type rocprim_shim_operators = u32;
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct rocprim_shim_fold_args {
    pub op: rocprim_shim_operator,
    pub input_type: rocprim_shim_type,
    #[doc = " The input type; or, for a sum or a product, a type that holds every value of it."]
    pub output_type: rocprim_shim_type,
    pub input: *const ::core::ffi::c_void,
    pub output: *mut ::core::ffi::c_void,
    pub len: usize,
    #[doc = " Null for the whole input."]
    pub segments: *const rocprim_shim_segments,
}
impl Default for rocprim_shim_fold_args {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
#[doc = " One input of a merge."]
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct rocprim_shim_merge_input {
    pub keys: *const ::core::ffi::c_void,
    pub values: *const ::core::ffi::c_void,
    pub len: usize,
}
impl Default for rocprim_shim_merge_input {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct rocprim_shim_build_info {
    #[doc = " \"ROCm\" or \"CUDA\"."]
    pub platform: *const ::core::ffi::c_char,
    #[doc = " \"rocPRIM\" or \"CUB\"."]
    pub library: *const ::core::ffi::c_char,
    #[doc = " Major, minor and patch of that library."]
    pub library_version: [u32; 3usize],
    #[doc = " Major and minor of HIP's or CUDA's headers."]
    pub platform_version: [u32; 2usize],
    #[doc = " The GPU targets built in, separated by spaces."]
    pub targets: *const ::core::ffi::c_char,
    #[doc = " Bit `t` is set if type `t` is built in."]
    pub types: u32,
}
impl Default for rocprim_shim_build_info {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct rocprim_shim_device_info {
    pub name: [::core::ffi::c_char; 256usize],
    pub architecture: [::core::ffi::c_char; 256usize],
    #[doc = " Not 0 if the GPU's memory is the host's."]
    pub is_integrated: i32,
}
impl Default for rocprim_shim_device_info {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
#[doc = " One of `rocprim_shim_directions`."]
pub type rocprim_shim_direction = u32;
pub const ROCPRIM_SHIM_HOST_TO_DEVICE: rocprim_shim_directions = 0;
pub const ROCPRIM_SHIM_DEVICE_TO_HOST: rocprim_shim_directions = 1;
pub const ROCPRIM_SHIM_DEVICE_TO_DEVICE: rocprim_shim_directions = 2;
pub type rocprim_shim_directions = u32;
#[doc = " An option of each row."]
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct rocprim_shim_setting {
    #[doc = " On the device, a value for each row; or null."]
    pub values: *const ::core::ffi::c_void,
    #[doc = " If that is null, the bits of every row's value."]
    pub bits: u64,
}
impl Default for rocprim_shim_setting {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
#[doc = " docs/results.md gives the rules. A value outside its range is clamped, and a NaN turns its option off."]
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct rocprim_shim_sample_args {
    #[doc = " `sizeof` this struct."]
    pub struct_size: usize,
    #[doc = " Floats of 16 or 32 bits."]
    pub logits: rocprim_shim_numbers,
    #[doc = " Null for one row. None is longer than `ROCPRIM_SHIM_SEGMENT_LIMIT`."]
    pub rows: *const rocprim_shim_segments,
    #[doc = " Floats, which are off at 1, 1 and 0."]
    pub temperature: rocprim_shim_setting,
    pub top_p: rocprim_shim_setting,
    pub min_p: rocprim_shim_setting,
    #[doc = " A `uint32_t`, which is off at 0."]
    pub top_k: rocprim_shim_setting,
    #[doc = " One in [0, 1) for each row. If null, they are made from the next two, which are `uint64_t`s."]
    pub draws: *const f32,
    pub seed: rocprim_shim_setting,
    pub counter: rocprim_shim_setting,
    #[doc = " For each row, the position of its token; or `UINT32_MAX` if no token has any weight."]
    pub tokens: *mut u32,
}
impl Default for rocprim_shim_sample_args {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
pub const ROCPRIM_SHIM_LESS: rocprim_shim_outcomes = 1;
pub const ROCPRIM_SHIM_EQUAL: rocprim_shim_outcomes = 2;
pub const ROCPRIM_SHIM_GREATER: rocprim_shim_outcomes = 4;
#[doc = " One of the two is a NaN."]
pub const ROCPRIM_SHIM_UNORDERED: rocprim_shim_outcomes = 8;
#[doc = " In place of a comparison: the element is the first of a run of keys that a sort would tie."]
pub const ROCPRIM_SHIM_RUN_START: rocprim_shim_outcomes = 16;
#[doc = " How an element compares with a scalar. A test is the sum of the outcomes that pass it."]
pub type rocprim_shim_outcomes = u32;
#[doc = " Every output has room for `tested.len` elements, or is absent. Past the count it is not written.\n The payload's output may be its input, and `keys` may be the tested elements."]
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct rocprim_shim_select_args {
    #[doc = " At most `ROCPRIM_SHIM_SEGMENT_LIMIT`."]
    pub tested: rocprim_shim_numbers,
    pub passing: u32,
    #[doc = " The scalar's bits."]
    pub scalar: u64,
    #[doc = " Nonzero to write the rest of the payload, in order, after what passed."]
    pub partition: u32,
    pub payload: rocprim_shim_payload,
    #[doc = " For runs: each one's key, with +0 for a run of zeros."]
    pub keys: *mut ::core::ffi::c_void,
    #[doc = " The indices of what passed."]
    pub indices: rocprim_shim_results,
    #[doc = " For runs: each one's length."]
    pub lengths: rocprim_shim_results,
    #[doc = " On the device: how many passed."]
    pub count: *mut u64,
}
impl Default for rocprim_shim_select_args {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct rocprim_shim_runs_args {
    #[doc = " `sizeof` this struct."]
    pub struct_size: usize,
    #[doc = " Its test is `ROCPRIM_SHIM_RUN_START`, and its count may be null."]
    pub select: *const rocprim_shim_select_args,
    #[doc = " Nonzero if all NaNs are one key. Their run has the key of its first."]
    pub nans_are_equal: u32,
    #[doc = " Null for the whole. Each starts a run, and an element outside them is in none."]
    pub segments: *const rocprim_shim_segments,
    #[doc = " The number of runs in each segment, or absent."]
    pub runs_per_segment: rocprim_shim_results,
}
impl Default for rocprim_shim_runs_args {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
#[doc = " Matrices in rows. All distances are in bytes."]
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct rocprim_shim_matrices {
    #[doc = " Of the first part of the first element. It is written only if it is the output."]
    pub data: *mut ::core::ffi::c_void,
    #[doc = " To an element's second part, if it has one."]
    pub part_step: isize,
    pub element_step: usize,
    pub row_step: usize,
    pub matrix_step: usize,
}
impl Default for rocprim_shim_matrices {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct rocprim_shim_transpose_args {
    #[doc = " Of an input matrix."]
    pub rows: usize,
    pub columns: usize,
    pub batch: usize,
    #[doc = " An element has 1 or 2 parts of this many bytes."]
    pub part_size: usize,
    pub parts: usize,
    pub input: rocprim_shim_matrices,
    pub output: rocprim_shim_matrices,
}
impl Default for rocprim_shim_transpose_args {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
#[doc = " From `first` to `last`, with both. It is empty if `first` is the greater."]
#[repr(C)]
#[derive(Debug, Default, Copy, Clone)]
pub struct rocprim_shim_range {
    pub first: u64,
    pub last: u64,
}
#[doc = " A path that is taken where some measure of the job, such as its length, is within a range."]
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct rocprim_shim_choice {
    pub name: *const ::core::ffi::c_char,
    #[doc = " The path's method, or `ROCPRIM_SHIM_METHOD_AUTO` if it is no sort."]
    pub method: rocprim_shim_method,
    pub built_in: rocprim_shim_range,
    #[doc = " No tuning takes the path outside this."]
    pub allowed: rocprim_shim_range,
}
impl Default for rocprim_shim_choice {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct rocprim_shim_tuning_options {
    #[doc = " `sizeof` this struct."]
    pub struct_size: usize,
    #[doc = " A range for each of the first `count` choices. The others keep their built-in ones."]
    pub ranges: *const rocprim_shim_range,
    pub count: usize,
    #[doc = " Bit `i` is set if the path of choice `i` gives wrong results on this GPU. It then never runs, and nor\n does its method, even by name."]
    pub barred: u64,
}
impl Default for rocprim_shim_tuning_options {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
#[doc = " Every output has room for an element for each key, or is absent. Only `inverse` is written past the count."]
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct rocprim_shim_unique_args {
    #[doc = " `sizeof` this struct."]
    pub struct_size: usize,
    #[doc = " With no segments and no bit range, and at most `ROCPRIM_SHIM_SEGMENT_LIMIT` keys."]
    pub order: *const rocprim_shim_sort_options,
    pub keys: *const ::core::ffi::c_void,
    #[doc = " The key of each run of the sorted keys."]
    pub unique_keys: *mut ::core::ffi::c_void,
    #[doc = " Where each of those first occurs."]
    pub first_indices: rocprim_shim_results,
    #[doc = " For each key, its position in `unique_keys`."]
    pub inverse: rocprim_shim_results,
    #[doc = " How often each occurs."]
    pub counts: rocprim_shim_results,
    #[doc = " On the device: how many are distinct."]
    pub count: *mut u64,
}
impl Default for rocprim_shim_unique_args {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
unsafe extern "C" {
    #[doc = " Why the last failed call on this thread failed. Valid until the thread's next call."]
    pub fn rocprim_shim_last_error() -> *const ::core::ffi::c_char;
    #[doc = " Checks untrusted offsets and copies them to the form that the algorithms read. Waits."]
    pub fn rocprim_shim_segments_import(
        queue: rocprim_shim_queue,
        scratch: *mut rocprim_shim_scratch,
        args: *const rocprim_shim_import_args,
        summary: *mut rocprim_shim_import_summary,
    ) -> rocprim_shim_status;
    #[doc = " Writes the plan's entries, for imported segments."]
    pub fn rocprim_shim_segments_plan(
        queue: rocprim_shim_queue,
        scratch: *mut rocprim_shim_scratch,
        segments: *const rocprim_shim_segments,
        plan: *const rocprim_shim_plan,
    ) -> rocprim_shim_status;
    #[doc = " Writes the offsets of segments with `ROCPRIM_SHIM_UNKNOWN_LENGTHS`, but for the first of `begins` and the\n extra ones. The lengths are untrusted integers of 32 or 64 bits. Those past the capacity are cut short, and\n the device's `has_overflowed` becomes 1 or 0 to say so."]
    pub fn rocprim_shim_segments_set_lengths(
        queue: rocprim_shim_queue,
        scratch: *mut rocprim_shim_scratch,
        lengths: rocprim_shim_numbers,
        capacity: usize,
        begins: *mut u32,
        ends: *mut u32,
        has_overflowed: *mut u32,
    ) -> rocprim_shim_status;
    #[doc = " Writes where each segment begins, and its length. Either output may be null."]
    pub fn rocprim_shim_segments_describe(
        queue: rocprim_shim_queue,
        scratch: *mut rocprim_shim_scratch,
        segments: *const rocprim_shim_segments,
        begins: rocprim_shim_results,
        lengths: rocprim_shim_results,
    ) -> rocprim_shim_status;
    #[doc = " A stable sort. Values are opaque, need no alignment, and are absent if `value_size` is 0.\n\n Unless under graph capture, it may wait: for 64-bit keys, where the method is or becomes\n `ROCPRIM_SHIM_METHOD_PREFIX`; and from ROCm 6.2 on, within segments."]
    pub fn rocprim_shim_sort(
        queue: rocprim_shim_queue,
        scratch: *mut rocprim_shim_scratch,
        options: *const rocprim_shim_sort_options,
        keys: rocprim_shim_sort_buffers,
        values: rocprim_shim_sort_buffers,
        value_size: usize,
    ) -> rocprim_shim_status;
    #[doc = " Writes the indices, from the start of each segment, that would sort the keys. The segments must cover the\n keys, and every index must fit the integer type `index_type`. Waits where a sort does."]
    pub fn rocprim_shim_argsort(
        queue: rocprim_shim_queue,
        scratch: *mut rocprim_shim_scratch,
        options: *const rocprim_shim_sort_options,
        keys: *const ::core::ffi::c_void,
        indices: *mut ::core::ffi::c_void,
        index_type: rocprim_shim_type,
    ) -> rocprim_shim_status;
    #[doc = " The method that `rocprim_shim_sort` takes with these arguments, outside a graph capture. It is\n `ROCPRIM_SHIM_METHOD_AUTO` if there is nothing to sort. Nothing is queued, and no buffer is touched."]
    pub fn rocprim_shim_sort_method(
        queue: rocprim_shim_queue,
        options: *const rocprim_shim_sort_options,
        keys: rocprim_shim_sort_buffers,
        values: rocprim_shim_sort_buffers,
        value_size: usize,
        method: *mut rocprim_shim_method,
    ) -> rocprim_shim_status;
    #[doc = " The same for `rocprim_shim_argsort`."]
    pub fn rocprim_shim_argsort_method(
        queue: rocprim_shim_queue,
        options: *const rocprim_shim_sort_options,
        keys: *const ::core::ffi::c_void,
        indices: *mut ::core::ffi::c_void,
        index_type: rocprim_shim_type,
        method: *mut rocprim_shim_method,
    ) -> rocprim_shim_status;
    #[doc = " Compiles a program with hipRTC or NVRTC, whose library it loads on first use. It needs no GPU.\n `architecture` is as `rocprim_shim_device_describe` gives it. The first file is the source, and the others\n are the headers that it may include. Unless `is_hurried` is 0, the compiler leaves out its\n slowest passes. The program lasts as long as the process. The compiler needs a stack of many MiB. A process\n that exits waits for the compiles that are in progress."]
    pub fn rocprim_shim_program_compile(
        architecture: *const ::core::ffi::c_char,
        files: *const rocprim_shim_source_file,
        file_count: usize,
        is_hurried: u32,
        program: *mut *mut rocprim_shim_program,
    ) -> rocprim_shim_status;
    #[doc = " Loads a program on a device of its architecture, once. It then runs on that device alone."]
    pub fn rocprim_shim_program_load(
        device: i32,
        program: *mut rocprim_shim_program,
    ) -> rocprim_shim_status;
    #[doc = " Stores each item."]
    pub fn rocprim_shim_closure_collect(
        queue: rocprim_shim_queue,
        scratch: *mut rocprim_shim_scratch,
        args: *const rocprim_shim_closure_args,
    ) -> rocprim_shim_status;
    #[doc = " Stores the items that pass the test, in order, and writes their number to `count`, on the device."]
    pub fn rocprim_shim_closure_select(
        queue: rocprim_shim_queue,
        scratch: *mut rocprim_shim_scratch,
        args: *const rocprim_shim_closure_args,
        count: *mut u64,
    ) -> rocprim_shim_status;
    #[doc = " Stores the fold of each segment."]
    pub fn rocprim_shim_closure_reduce(
        queue: rocprim_shim_queue,
        scratch: *mut rocprim_shim_scratch,
        args: *const rocprim_shim_closure_args,
    ) -> rocprim_shim_status;
    #[doc = " Stores the scan of the whole."]
    pub fn rocprim_shim_closure_single_pass_scan(
        queue: rocprim_shim_queue,
        scratch: *mut rocprim_shim_scratch,
        args: *const rocprim_shim_closure_args,
        exclusive: u32,
    ) -> rocprim_shim_status;
    #[doc = " Stores the scan of each segment, and the items outside them as they are. It reads the items once."]
    pub fn rocprim_shim_closure_segmented_scan(
        queue: rocprim_shim_queue,
        scratch: *mut rocprim_shim_scratch,
        args: *const rocprim_shim_closure_args,
        exclusive: u32,
    ) -> rocprim_shim_status;
    #[doc = " The same by reduce-then-scan, which suits an operator that is long or wide."]
    pub fn rocprim_shim_closure_chunked_scan(
        queue: rocprim_shim_queue,
        scratch: *mut rocprim_shim_scratch,
        args: *const rocprim_shim_closure_args,
        exclusive: u32,
    ) -> rocprim_shim_status;
    #[doc = " As `rocprim_shim_histogram` with `starts`, for the items that pass the test."]
    pub fn rocprim_shim_closure_histogram(
        queue: rocprim_shim_queue,
        scratch: *mut rocprim_shim_scratch,
        args: *const rocprim_shim_closure_args,
        sample_type: rocprim_shim_type,
        starts: *const u64,
        last: u64,
        bins: usize,
        counts: *mut u64,
    ) -> rocprim_shim_status;
    #[doc = " A stable sort by unsigned keys of `key_bytes` bytes, from 1 to 64. `plan` is null or that of the segments.\n It waits where `rocprim_shim_sort` does."]
    pub fn rocprim_shim_closure_sort_by_key(
        queue: rocprim_shim_queue,
        scratch: *mut rocprim_shim_scratch,
        args: *const rocprim_shim_closure_args,
        key_bytes: usize,
        method: rocprim_shim_method,
        plan: *const rocprim_shim_plan,
        sorted: rocprim_shim_sorted,
    ) -> rocprim_shim_status;
    #[doc = " A stable merge sort by the test. Whatever that gives, each segment keeps its elements."]
    pub fn rocprim_shim_closure_sort_by(
        queue: rocprim_shim_queue,
        scratch: *mut rocprim_shim_scratch,
        args: *const rocprim_shim_closure_args,
        sorted: rocprim_shim_sorted,
    ) -> rocprim_shim_status;
    #[doc = " Converts to any type as Rust's `as` does, rounding once; a NaN becomes the canonical one. With null\n `input.data`, element `i` of the input is the `uint64_t` `i`."]
    pub fn rocprim_shim_cast(
        queue: rocprim_shim_queue,
        scratch: *mut rocprim_shim_scratch,
        input: rocprim_shim_numbers,
        output: rocprim_shim_results,
    ) -> rocprim_shim_status;
    #[doc = " `output[i] = f(left[i], right[i])`; or with segments, `f(left[i], right[segment])`, and `left[i]` outside\n them. `output` may equal `left.data`, and the inputs may overlap. With no segments, `right` may overlap\n `output`. Integers wrap, and a NaN is canonical."]
    pub fn rocprim_shim_apply(
        queue: rocprim_shim_queue,
        scratch: *mut rocprim_shim_scratch,
        function: rocprim_shim_function,
        left: rocprim_shim_numbers,
        right: *const ::core::ffi::c_void,
        segments: *const rocprim_shim_segments,
        output: *mut ::core::ffi::c_void,
    ) -> rocprim_shim_status;
    #[doc = " Inclusive if `initial` is null; else exclusive, from the value of the output type at that host address.\n `output` holds `len` elements, and may equal `input` if their types are the same."]
    pub fn rocprim_shim_scan(
        queue: rocprim_shim_queue,
        scratch: *mut rocprim_shim_scratch,
        args: *const rocprim_shim_fold_args,
        initial: *const ::core::ffi::c_void,
    ) -> rocprim_shim_status;
    #[doc = " `output` holds one element for each segment."]
    pub fn rocprim_shim_reduce(
        queue: rocprim_shim_queue,
        scratch: *mut rocprim_shim_scratch,
        args: *const rocprim_shim_fold_args,
    ) -> rocprim_shim_status;
    #[doc = " For min and max: the first winning element of each segment and its index in the segment, of the integer\n type `index_type`. An empty segment gives the identity, and an index with every bit set."]
    pub fn rocprim_shim_arg_reduce(
        queue: rocprim_shim_queue,
        scratch: *mut rocprim_shim_scratch,
        args: *const rocprim_shim_fold_args,
        indices: *mut ::core::ffi::c_void,
        index_type: rocprim_shim_type,
    ) -> rocprim_shim_status;
    #[doc = " Reduces each element into the element of `output` that its index names, of `bin_count`. An index outside\n those is left out. The output's old values take part, unless it `overwrites`. `args` has no segments. The\n indices and the bins are each at most `ROCPRIM_SHIM_SEGMENT_LIMIT`."]
    pub fn rocprim_shim_reduce_by_index(
        queue: rocprim_shim_queue,
        scratch: *mut rocprim_shim_scratch,
        indices: rocprim_shim_numbers,
        args: *const rocprim_shim_fold_args,
        bin_count: usize,
        overwrites: u32,
    ) -> rocprim_shim_status;
    #[doc = " Counts the samples in each of `bins` bins. `starts` is a device array of the\n lowest rank in each bin, which never falls, and `last` is the highest rank in the last. Other samples are\n not counted. A sample's rank is its bits, with the sign bit inverted if it has one, the other bits of a\n negative float inverted too, and -0 as +0. With null `starts`, the samples are integers and are their own\n bins."]
    pub fn rocprim_shim_histogram(
        queue: rocprim_shim_queue,
        scratch: *mut rocprim_shim_scratch,
        samples: rocprim_shim_numbers,
        starts: *const u64,
        last: u64,
        bins: usize,
        counts: *mut u64,
    ) -> rocprim_shim_status;
    #[doc = " A stable merge, in which ties take `first` first. Unsorted input can go out of bounds. The lengths add up\n to at most `ROCPRIM_SHIM_SEGMENT_LIMIT`."]
    pub fn rocprim_shim_merge(
        queue: rocprim_shim_queue,
        scratch: *mut rocprim_shim_scratch,
        key_type: rocprim_shim_type,
        descending: u32,
        first: rocprim_shim_merge_input,
        second: rocprim_shim_merge_input,
        keys: *mut ::core::ffi::c_void,
        values: *mut ::core::ffi::c_void,
        value_size: usize,
    ) -> rocprim_shim_status;
    #[doc = " Sets the host's `first` to the position of the first integer outside `0..len`, or to `SIZE_MAX`. Waits."]
    pub fn rocprim_shim_first_out_of_range(
        queue: rocprim_shim_queue,
        scratch: *mut rocprim_shim_scratch,
        indices: rocprim_shim_numbers,
        len: usize,
        first: *mut usize,
    ) -> rocprim_shim_status;
    #[doc = " `output[i] = input[indices[i]]`. The indices are trusted."]
    pub fn rocprim_shim_gather(
        queue: rocprim_shim_queue,
        scratch: *mut rocprim_shim_scratch,
        indices: rocprim_shim_numbers,
        payload: rocprim_shim_payload,
    ) -> rocprim_shim_status;
    #[doc = " `output[indices[i]] = input[i]`, where the last of repeated indices wins. An index outside\n `0..output_len` is left out. There are at most `ROCPRIM_SHIM_SEGMENT_LIMIT` indices."]
    pub fn rocprim_shim_scatter(
        queue: rocprim_shim_queue,
        scratch: *mut rocprim_shim_scratch,
        indices: rocprim_shim_numbers,
        payload: rocprim_shim_payload,
        output_len: usize,
    ) -> rocprim_shim_status;
    #[doc = " A gather whose indices are not trusted. One outside `0..input_len` gives an element made of copies of the\n host's `fallback`."]
    pub fn rocprim_shim_gather_or(
        queue: rocprim_shim_queue,
        scratch: *mut rocprim_shim_scratch,
        indices: rocprim_shim_numbers,
        payload: rocprim_shim_payload,
        input_len: usize,
        fallback: *const ::core::ffi::c_void,
        fallback_size: usize,
    ) -> rocprim_shim_status;
    #[doc = " `inverse[permutation[i]] = i`. An index outside the permutation is left out, and a repeated one gives its\n first position. An element that no index names has every bit set."]
    pub fn rocprim_shim_invert(
        queue: rocprim_shim_queue,
        scratch: *mut rocprim_shim_scratch,
        permutation: rocprim_shim_numbers,
        inverse: rocprim_shim_results,
    ) -> rocprim_shim_status;
    #[doc = " Fills segment `i` of the output with element `i` of the input."]
    pub fn rocprim_shim_repeat(
        queue: rocprim_shim_queue,
        scratch: *mut rocprim_shim_scratch,
        segments: *const rocprim_shim_segments,
        payload: rocprim_shim_payload,
    ) -> rocprim_shim_status;
    #[doc = " The output may equal the input."]
    pub fn rocprim_shim_reverse(
        queue: rocprim_shim_queue,
        scratch: *mut rocprim_shim_scratch,
        payload: rocprim_shim_payload,
        len: usize,
    ) -> rocprim_shim_status;
    #[doc = " The `ROCPRIM_SHIM_ABI_VERSION` that the library was built with."]
    pub fn rocprim_shim_abi_version() -> u32;
    #[doc = " Never null; valid for the life of the program."]
    pub fn rocprim_shim_build() -> *const rocprim_shim_build_info;
    #[doc = " With no GPU or no driver, succeeds and gives 0. A GPU that cannot be opened is an error."]
    pub fn rocprim_shim_device_count(count: *mut i32) -> rocprim_shim_status;
    #[doc = " The first discrete GPU that this build holds code for, or else 0. Call it once a GPU has been counted."]
    pub fn rocprim_shim_device_best(device: *mut i32) -> rocprim_shim_status;
    pub fn rocprim_shim_device_describe(
        device: i32,
        info: *mut rocprim_shim_device_info,
    ) -> rocprim_shim_status;
    #[doc = " Writes a line on each known defect of the platform on this GPU, as a C string of at most `size` bytes."]
    pub fn rocprim_shim_device_defects(
        device: i32,
        text: *mut ::core::ffi::c_char,
        size: usize,
    ) -> rocprim_shim_status;
    #[doc = " Writes the GPU's PCI address, as a C string of at most `size` bytes."]
    pub fn rocprim_shim_device_pci_address(
        device: i32,
        address: *mut ::core::ffi::c_char,
        size: usize,
    ) -> rocprim_shim_status;
    #[doc = " `ROCPRIM_SHIM_NO_CODE` unless this build can run on the device. Call it before any algorithm."]
    pub fn rocprim_shim_device_check(device: i32) -> rocprim_shim_status;
    pub fn rocprim_shim_device_memory(
        device: i32,
        free_bytes: *mut usize,
        total_bytes: *mut usize,
    ) -> rocprim_shim_status;
    #[doc = " It works even where the driver will not say how much is free."]
    pub fn rocprim_shim_device_total_memory(device: i32, bytes: *mut usize) -> rocprim_shim_status;
    #[doc = " The new stream does not synchronise with the null stream."]
    pub fn rocprim_shim_stream_create(
        device: i32,
        stream: *mut *mut ::core::ffi::c_void,
    ) -> rocprim_shim_status;
    pub fn rocprim_shim_stream_destroy(queue: rocprim_shim_queue) -> rocprim_shim_status;
    #[doc = " Waits. Even after a failure, the stream is no longer running the work that was queued before."]
    pub fn rocprim_shim_stream_synchronize(queue: rocprim_shim_queue) -> rocprim_shim_status;
    #[doc = " Waits for every stream of the device."]
    pub fn rocprim_shim_device_synchronize(device: i32) -> rocprim_shim_status;
    pub fn rocprim_shim_stream_is_capturing(
        queue: rocprim_shim_queue,
        capturing: *mut i32,
    ) -> rocprim_shim_status;
    #[doc = " Later work on the stream runs after the event."]
    pub fn rocprim_shim_stream_wait_event(
        queue: rocprim_shim_queue,
        event: *mut ::core::ffi::c_void,
    ) -> rocprim_shim_status;
    #[doc = " Makes a new event and records it. The stream must outlive every use of the event."]
    pub fn rocprim_shim_event_record(
        queue: rocprim_shim_queue,
        event: *mut *mut ::core::ffi::c_void,
    ) -> rocprim_shim_status;
    pub fn rocprim_shim_event_destroy(
        device: i32,
        event: *mut ::core::ffi::c_void,
    ) -> rocprim_shim_status;
    #[doc = " Waits, asleep."]
    pub fn rocprim_shim_event_synchronize(
        device: i32,
        event: *mut ::core::ffi::c_void,
    ) -> rocprim_shim_status;
    pub fn rocprim_shim_event_query(
        device: i32,
        event: *mut ::core::ffi::c_void,
        done: *mut i32,
    ) -> rocprim_shim_status;
    #[doc = " Both events must be complete."]
    pub fn rocprim_shim_event_elapsed(
        device: i32,
        start: *mut ::core::ffi::c_void,
        end: *mut ::core::ffi::c_void,
        milliseconds: *mut f32,
    ) -> rocprim_shim_status;
    #[doc = " `bytes` must not be 0. The memory is aligned to 256 bytes."]
    pub fn rocprim_shim_malloc(
        device: i32,
        bytes: usize,
        pointer: *mut *mut ::core::ffi::c_void,
    ) -> rocprim_shim_status;
    pub fn rocprim_shim_free(device: i32, pointer: *mut ::core::ffi::c_void)
    -> rocprim_shim_status;
    #[doc = " For memory checkers: each part of a later call's scratch is then an allocation of its own, and the call\n waits."]
    pub fn rocprim_shim_keep_scratch_apart(is_apart: i32);
    #[doc = " Page-locked host memory that every device can use. `bytes` must not be 0."]
    pub fn rocprim_shim_malloc_pinned(
        device: i32,
        bytes: usize,
        pointer: *mut *mut ::core::ffi::c_void,
    ) -> rocprim_shim_status;
    pub fn rocprim_shim_free_pinned(
        device: i32,
        pointer: *mut ::core::ffi::c_void,
    ) -> rocprim_shim_status;
    #[doc = " Host memory must stay valid until the stream has passed the copy."]
    pub fn rocprim_shim_copy(
        queue: rocprim_shim_queue,
        to: *mut ::core::ffi::c_void,
        from: *const ::core::ffi::c_void,
        bytes: usize,
        direction: rocprim_shim_direction,
    ) -> rocprim_shim_status;
    #[doc = " Writes `len` copies of the `size` bytes at the host address `value`, which it is done with on return."]
    pub fn rocprim_shim_fill(
        queue: rocprim_shim_queue,
        to: *mut ::core::ffi::c_void,
        len: usize,
        value: *const ::core::ffi::c_void,
        size: usize,
    ) -> rocprim_shim_status;
    pub fn rocprim_shim_sample(
        queue: rocprim_shim_queue,
        scratch: *mut rocprim_shim_scratch,
        args: *const rocprim_shim_sample_args,
    ) -> rocprim_shim_status;
    #[doc = " Sets the host's `first` to the first index whose key sorts before the one before it in its segment, or to\n `SIZE_MAX`. Waits."]
    pub fn rocprim_shim_first_unsorted(
        queue: rocprim_shim_queue,
        scratch: *mut rocprim_shim_scratch,
        options: *const rocprim_shim_sort_options,
        keys: *const ::core::ffi::c_void,
        first: *mut usize,
    ) -> rocprim_shim_status;
    #[doc = " For each needle, how many keys sort before it; or with `upper`, do not sort after it. The needles of\n segment `i` of `needle_segments`, which must cover them, are sought in segment `i` of the keys. Unsorted\n keys give meaningless counts, and are safe."]
    pub fn rocprim_shim_search(
        queue: rocprim_shim_queue,
        scratch: *mut rocprim_shim_scratch,
        options: *const rocprim_shim_sort_options,
        keys: *const ::core::ffi::c_void,
        needles: rocprim_shim_numbers,
        needle_segments: *const rocprim_shim_segments,
        upper: u32,
        positions: rocprim_shim_results,
    ) -> rocprim_shim_status;
    pub fn rocprim_shim_select(
        queue: rocprim_shim_queue,
        scratch: *mut rocprim_shim_scratch,
        args: *const rocprim_shim_select_args,
    ) -> rocprim_shim_status;
    #[doc = " As `rocprim_shim_select` of runs, with more options."]
    pub fn rocprim_shim_runs(
        queue: rocprim_shim_queue,
        scratch: *mut rocprim_shim_scratch,
        args: *const rocprim_shim_runs_args,
    ) -> rocprim_shim_status;
    #[doc = " As `rocprim_shim_scan`, starting again at each run of `keys`. `args` has no segments."]
    pub fn rocprim_shim_scan_by_key(
        queue: rocprim_shim_queue,
        scratch: *mut rocprim_shim_scratch,
        keys: rocprim_shim_numbers,
        args: *const rocprim_shim_fold_args,
        initial: *const ::core::ffi::c_void,
    ) -> rocprim_shim_status;
    #[doc = " As `rocprim_shim_reduce`, for each run of `keys`. `args` has no segments. The other outputs are as for a\n selection."]
    pub fn rocprim_shim_reduce_by_key(
        queue: rocprim_shim_queue,
        scratch: *mut rocprim_shim_scratch,
        keys: rocprim_shim_numbers,
        args: *const rocprim_shim_fold_args,
        unique_keys: *mut ::core::ffi::c_void,
        count: *mut u64,
    ) -> rocprim_shim_status;
    #[doc = " For each segment, the `count` keys from position `first` of its stable sort, and their indices in the\n segment. No segment may be shorter than `first + count`. May wait where a sort does."]
    pub fn rocprim_shim_top(
        queue: rocprim_shim_queue,
        scratch: *mut rocprim_shim_scratch,
        options: *const rocprim_shim_sort_options,
        keys: *const ::core::ffi::c_void,
        first: usize,
        count: usize,
        best: *mut ::core::ffi::c_void,
        indices: rocprim_shim_results,
    ) -> rocprim_shim_status;
    #[doc = " The same for segments of any length. A result that a segment lacks has a zero key, and an index with every\n bit set."]
    pub fn rocprim_shim_top_padded(
        queue: rocprim_shim_queue,
        scratch: *mut rocprim_shim_scratch,
        options: *const rocprim_shim_sort_options,
        keys: *const ::core::ffi::c_void,
        first: usize,
        count: usize,
        best: *mut ::core::ffi::c_void,
        indices: rocprim_shim_results,
    ) -> rocprim_shim_status;
    #[doc = " As `rocprim_shim_sort_method`, for `rocprim_shim_top`: `ROCPRIM_SHIM_METHOD_SELECT`, or the method of the\n sort that it comes down to."]
    pub fn rocprim_shim_top_method(
        queue: rocprim_shim_queue,
        options: *const rocprim_shim_sort_options,
        first: usize,
        count: usize,
        method: *mut rocprim_shim_method,
    ) -> rocprim_shim_status;
    #[doc = " Moves element (r, c) of each input matrix to (c, r) of its output matrix. No two outputs may overlap."]
    pub fn rocprim_shim_transpose(
        queue: rocprim_shim_queue,
        scratch: *mut rocprim_shim_scratch,
        args: *const rocprim_shim_transpose_args,
    ) -> rocprim_shim_status;
    #[doc = " Never null; valid for the life of the program. A later release may have other choices, in another order."]
    pub fn rocprim_shim_choices(count: *mut usize) -> *const rocprim_shim_choice;
    #[doc = " This thread's later calls take these options, or with null the built-in ones. The ranges are not copied:\n they must stay as they are until the thread calls this again. A call's scratch depends on the options."]
    pub fn rocprim_shim_use_tuning(options: *const rocprim_shim_tuning_options);
    #[doc = " Waits where a sort does."]
    pub fn rocprim_shim_unique(
        queue: rocprim_shim_queue,
        scratch: *mut rocprim_shim_scratch,
        args: *const rocprim_shim_unique_args,
    ) -> rocprim_shim_status;
}
