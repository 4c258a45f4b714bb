pub const ROCPRIM_SHIM_SEGMENT_LIMIT: u32 = 2147418112;
pub const ROCPRIM_SHIM_PLAN_BINS: u32 = 32;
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
#[doc = " Where a call runs: a stream and its device."]
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct rocprim_shim_queue {
    #[doc = " A `hipStream_t` or a `cudaStream_t`."]
    pub stream: *mut ::core::ffi::c_void,
    #[doc = " The index of the device that the stream belongs to."]
    pub device: i32,
    #[doc = " The thresholds by which an algorithm chooses its path, or null for the built-in ones."]
    pub thresholds: *const rocprim_shim_thresholds,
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
#[doc = " Temporary device memory for one call. An algorithm sets `needed`, which is never 0. If `bytes` is less\n than `needed`, the algorithm queues nothing, reads no buffer and returns `ROCPRIM_SHIM_NEEDS_SCRATCH`. So\n pass a zeroed struct to ask for the size."]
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
#[doc = " Ordered, disjoint ranges of the data. Every field must be right, because kernels index memory by\n the fields."]
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct rocprim_shim_segments {
    pub count: usize,
    #[doc = " Device arrays of `count` offsets, from `rocprim_shim_segments_import`. Both are null for rows, where\n segment `i` starts at `i * stride` and has length `longest`."]
    pub begins: *const u32,
    pub ends: *const u32,
    pub stride: usize,
    #[doc = " The length of the longest segment."]
    pub longest: usize,
    #[doc = " The sum of the lengths."]
    pub covered: usize,
    #[doc = " The end of the last segment."]
    pub extent: usize,
    #[doc = " Whether only the device knows the lengths. Such segments lie end to end from 0, and have no plan.\n Their capacity is the most elements that they can hold in all. `longest` and `extent` must both be the\n capacity, and `covered` is ignored. `begins` and `ends` each have one extra offset at the end, which\n also equals the capacity. Where segments must cover some data, the capacity must be the\n data's length."]
    pub has_unknown_lengths: bool,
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
#[doc = " An array of `len` numbers."]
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
#[doc = " An output array of an integer type, or of any type where a function says so. An optional output is absent\n if `data` is null."]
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
#[doc = " Opaque elements of `size` bytes that move from one buffer to another. The elements need no alignment. The\n payload is absent if `size` is 0."]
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
#[doc = " Null, or a word from `rocprim_shim_malloc_pinned`, which a kernel sets to 1 if it meets a bad input. Read\n the word once the stream has finished the call."]
pub type rocprim_shim_alarm = *mut u64;
#[doc = " How a check of the data answers."]
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct rocprim_shim_verdict {
    pub alarm: rocprim_shim_alarm,
    #[doc = " Optional, on the host: receives the position of the first bad element, or `SIZE_MAX` if there is none.\n If this is not null, the call waits for the device."]
    pub first: *mut usize,
}
impl Default for rocprim_shim_verdict {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
#[doc = " A histogram's bins, whose edges are given as ranks. A sample's rank is its bits, changed in three ways:\n the sign bit is inverted if the type has one, the other bits of a negative float are inverted too, and -0\n counts as +0."]
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct rocprim_shim_bins {
    #[doc = " On the device: the lowest rank in each bin, in non-decreasing order. If null, the samples are\n integers, and each sample is the index of its bin."]
    pub starts: *const u64,
    #[doc = " The highest rank in the last bin."]
    pub last: u64,
    pub count: usize,
}
impl Default for rocprim_shim_bins {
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
pub struct rocprim_shim_even_bins_args {
    #[doc = " The samples' type."]
    pub type_: rocprim_shim_type,
    #[doc = " The ranks of the range's two ends. Both ends are finite, and `low` is at most `high`."]
    pub low: u64,
    pub high: u64,
    #[doc = " Whether the range includes its upper end."]
    pub is_closed: bool,
    #[doc = " From 1 to 2^28."]
    pub count: usize,
    #[doc = " Receives the lowest rank in each bin. A bin at the end that can hold no value gets `high`."]
    pub starts: *mut u64,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct rocprim_shim_histogram_args {
    pub samples: rocprim_shim_numbers,
    pub bins: rocprim_shim_bins,
    #[doc = " Receives one count for each bin."]
    pub counts: *mut u64,
}
#[doc = " The number of entries in each bin of a plan."]
#[repr(C)]
#[derive(Debug, Default, Copy, Clone)]
pub struct rocprim_shim_plan_sizes {
    pub entries: [u32; 32usize],
}
#[doc = " A plan lists segments by bins of similar length, for sorting. Only segments with offsets have a plan."]
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct rocprim_shim_plan {
    #[doc = " Copied from the segments' `rocprim_shim_import_summary`."]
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
#[derive(Debug, Default, Copy, Clone)]
pub struct rocprim_shim_import_summary {
    #[doc = " The first segment that is negative, reversed, out of order or past the limit; `UINT32_MAX` if all are\n valid. The other fields are meaningful only if all segments are valid."]
    pub first_invalid: u32,
    pub shortest: u32,
    pub longest: u32,
    pub covered: u32,
    pub extent: u32,
    pub bins: rocprim_shim_plan_sizes,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct rocprim_shim_segments_import_args {
    #[doc = " An integer type of 32 or 64 bits."]
    pub type_: rocprim_shim_type,
    #[doc = " At least 1."]
    pub count: usize,
    #[doc = " `count` offsets each. The two arrays may overlap."]
    pub begins: *const ::core::ffi::c_void,
    pub ends: *const ::core::ffi::c_void,
    #[doc = " `count` offsets each. `ends_out` may be `begins_out + 1` if `ends` is one element after `begins`."]
    pub begins_out: *mut u32,
    pub ends_out: *mut u32,
    #[doc = " On the host."]
    pub summary: *mut rocprim_shim_import_summary,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct rocprim_shim_segments_plan_args {
    #[doc = " The segments must come from `rocprim_shim_segments_import`."]
    pub segments: *const rocprim_shim_segments,
    pub plan: rocprim_shim_plan,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct rocprim_shim_segments_set_lengths_args {
    #[doc = " Untrusted integers of 32 or 64 bits. A length that would take the total past `capacity`\n is cut short."]
    pub lengths: rocprim_shim_numbers,
    pub capacity: usize,
    pub begins: *mut u32,
    pub ends: *mut u32,
    #[doc = " On the device: becomes 1 if a length was cut short, and 0 if none was."]
    pub has_overflowed: *mut u32,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct rocprim_shim_segments_describe_args {
    pub segments: *const rocprim_shim_segments,
    #[doc = " Both outputs are optional."]
    pub begins: rocprim_shim_results,
    pub lengths: rocprim_shim_results,
}
#[doc = " One of `rocprim_shim_methods`. All methods give the same bytes. Where a method does not apply, a\n radix sort runs."]
pub type rocprim_shim_method = u32;
pub const ROCPRIM_SHIM_METHOD_AUTO: rocprim_shim_methods = 0;
pub const ROCPRIM_SHIM_METHOD_RADIX: rocprim_shim_methods = 1;
pub const ROCPRIM_SHIM_METHOD_MERGE: rocprim_shim_methods = 2;
#[doc = " Sorting networks on tiles, and then merges of the sorted tiles. Segments with offsets need a plan."]
pub const ROCPRIM_SHIM_METHOD_NETWORK: rocprim_shim_methods = 3;
#[doc = " For a whole array of 8-bit or 16-bit keys."]
pub const ROCPRIM_SHIM_METHOD_COUNTING: rocprim_shim_methods = 4;
#[doc = " For a whole array of up to a few million keys: splits it once, between splitters from a sample."]
pub const ROCPRIM_SHIM_METHOD_SAMPLE_SORT: rocprim_shim_methods = 5;
#[doc = " A sort of each row in turn, as a whole array."]
pub const ROCPRIM_SHIM_METHOD_ROW_BY_ROW: rocprim_shim_methods = 6;
#[doc = " For top-k: selects without sorting. In other calls this method means `ROCPRIM_SHIM_METHOD_AUTO`."]
pub const ROCPRIM_SHIM_METHOD_SELECT: rocprim_shim_methods = 7;
#[doc = " For 32-bit and 64-bit keys: splits them by their values into parts that fit shared memory."]
pub const ROCPRIM_SHIM_METHOD_DISTRIBUTION: rocprim_shim_methods = 8;
pub type rocprim_shim_methods = u32;
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct rocprim_shim_sort_options {
    pub key_type: rocprim_shim_type,
    pub method: rocprim_shim_method,
    pub descending: bool,
    #[doc = " Whether all NaNs tie and come after every number, in a descending order too. With this option, a sort\n that moves float keys takes at most `ROCPRIM_SHIM_SEGMENT_LIMIT` keys."]
    pub nans_last: bool,
    #[doc = " The key bits to order by. For floats, the range must include every bit."]
    pub begin_bit: u32,
    pub end_bit: u32,
    pub len: usize,
    #[doc = " Null to sort the whole array."]
    pub segments: *const rocprim_shim_segments,
    #[doc = " Null, or the plan of `segments`."]
    pub plan: *const rocprim_shim_plan,
    #[doc = " Null, or a host address. The dry run of a sort, an argsort or a top-k writes there the method that the\n call takes outside a graph capture, or `ROCPRIM_SHIM_METHOD_AUTO` if there is nothing to sort."]
    pub chosen_method: *mut rocprim_shim_method,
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
    #[doc = " Null, or a buffer of the same size that the sort may overwrite, as the other half of a double buffer.\n The scratch then does not hold a copy of the data. Give a spare for both keys and values or\n for neither."]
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
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct rocprim_shim_argsort_args {
    #[doc = " `order.segments` must cover the keys."]
    pub order: rocprim_shim_sort_options,
    pub keys: *const ::core::ffi::c_void,
    #[doc = " Every index must fit the type."]
    pub indices: rocprim_shim_results,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct rocprim_shim_first_unsorted_args {
    pub order: rocprim_shim_sort_options,
    pub keys: *const ::core::ffi::c_void,
    pub verdict: rocprim_shim_verdict,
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
pub struct rocprim_shim_merge_args {
    pub key_type: rocprim_shim_type,
    pub descending: bool,
    pub nans_last: bool,
    #[doc = " The lengths of the two inputs add up to at most `ROCPRIM_SHIM_SEGMENT_LIMIT`."]
    pub first: rocprim_shim_merge_input,
    pub second: rocprim_shim_merge_input,
    pub keys: *mut ::core::ffi::c_void,
    pub values: *mut ::core::ffi::c_void,
    #[doc = " The bytes in a value, or 0 if there are no values."]
    pub value_size: usize,
}
#[doc = " A file for the compiler. Both fields are C strings."]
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
#[derive(Debug, Copy, Clone)]
pub struct rocprim_shim_compile_args {
    #[doc = " These two are as `rocprim_shim_device_describe` gives them."]
    pub build: usize,
    pub architecture: *const ::core::ffi::c_char,
    #[doc = " The first file is the source, and the others are the headers that the source may include."]
    pub files: *const rocprim_shim_source_file,
    pub file_count: usize,
    #[doc = " Whether the compiler leaves out its slowest passes."]
    pub is_hurried: bool,
}
#[doc = " The compiler's output. The caller frees `data` with `free`."]
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct rocprim_shim_code {
    pub data: *mut ::core::ffi::c_void,
    pub size: usize,
}
impl Default for rocprim_shim_code {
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
#[doc = " A program with its arguments, and the items that it is applied to."]
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct rocprim_shim_closure {
    #[doc = " The program must hold the kernels of the algorithm that is called."]
    pub program: *mut rocprim_shim_program,
    #[doc = " On the host: the program's `Closure`, which is copied before the call returns."]
    pub arguments: *const ::core::ffi::c_void,
    #[doc = " This field and the next three must equal the fields of `Closure::shape`."]
    pub item_bytes: u32,
    pub input_bytes: u32,
    pub cost: u32,
    pub vector_len: u32,
    #[doc = " The closure is given each index below this length."]
    pub len: usize,
    #[doc = " Null to treat all the items as one segment. Only scans, reductions, totals and sorts read the\n segments."]
    pub segments: *const rocprim_shim_segments,
}
impl Default for rocprim_shim_closure {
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
pub struct rocprim_shim_closure_collect_args {
    pub closure: rocprim_shim_closure,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct rocprim_shim_closure_select_args {
    pub closure: rocprim_shim_closure,
    #[doc = " On the device: receives the number of items that pass."]
    pub count: *mut u64,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct rocprim_shim_closure_reduce_args {
    pub closure: rocprim_shim_closure,
}
#[doc = " One of `rocprim_shim_scan_kernels`."]
pub type rocprim_shim_scan_kernel = u32;
#[doc = " Reads the items once, and takes no segments."]
pub const ROCPRIM_SHIM_SCAN_SINGLE_PASS: rocprim_shim_scan_kernels = 0;
#[doc = " Reads the items once, and takes segments."]
pub const ROCPRIM_SHIM_SCAN_SEGMENTED: rocprim_shim_scan_kernels = 1;
#[doc = " Reduce-then-scan, which suits an operator with long code or a wide accumulator."]
pub const ROCPRIM_SHIM_SCAN_CHUNKED: rocprim_shim_scan_kernels = 2;
pub type rocprim_shim_scan_kernels = u32;
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct rocprim_shim_closure_scan_args {
    pub closure: rocprim_shim_closure,
    #[doc = " The kernel that the program was compiled for."]
    pub kernel: rocprim_shim_scan_kernel,
    pub is_exclusive: bool,
    #[doc = " Whether the scan starts from the end of each segment. It must equal `Closure::is_reversed`. The\n single-pass kernel cannot be reversed."]
    pub is_reversed: bool,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct rocprim_shim_closure_totals_args {
    pub closure: rocprim_shim_closure,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct rocprim_shim_closure_histogram_args {
    pub closure: rocprim_shim_closure,
    pub sample_type: rocprim_shim_type,
    #[doc = " `bins.starts` must not be null."]
    pub bins: rocprim_shim_bins,
    pub counts: *mut u64,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct rocprim_shim_closure_sort_args {
    pub closure: rocprim_shim_closure,
    #[doc = " The bytes of an item's unsigned key, from 1 to 64; or 0 to sort by the closure's comparison."]
    pub key_bytes: usize,
    #[doc = " Only for a sort by a key: the sort's method, and the plan of the segments, which may be null."]
    pub method: rocprim_shim_method,
    pub plan: *const rocprim_shim_plan,
    #[doc = " If `element_size` is not 0, elements of that many bytes, which are sorted in place."]
    pub elements: *mut ::core::ffi::c_void,
    pub element_size: usize,
    #[doc = " If `element_size` is 0, receives the sorted order, as indices from the start of each segment. The\n segments must then leave no gaps."]
    pub indices: rocprim_shim_results,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct rocprim_shim_cast_args {
    #[doc = " If `input.data` is null, input element `i` is the number `i`, as a `uint64_t`."]
    pub input: rocprim_shim_numbers,
    #[doc = " The output may have any type."]
    pub output: rocprim_shim_results,
}
#[doc = " One of `rocprim_shim_functions`. `DIVIDE` and `EXP` are only for floats."]
pub type rocprim_shim_function = u32;
pub const ROCPRIM_SHIM_FUNCTION_ADD: rocprim_shim_functions = 0;
pub const ROCPRIM_SHIM_FUNCTION_SUBTRACT: rocprim_shim_functions = 1;
pub const ROCPRIM_SHIM_FUNCTION_MULTIPLY: rocprim_shim_functions = 2;
pub const ROCPRIM_SHIM_FUNCTION_DIVIDE: rocprim_shim_functions = 3;
pub const ROCPRIM_SHIM_FUNCTION_EXP: rocprim_shim_functions = 4;
pub type rocprim_shim_functions = u32;
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct rocprim_shim_apply_args {
    pub function: rocprim_shim_function,
    pub left: rocprim_shim_numbers,
    #[doc = " One element for each element of `left`, or with segments, one for each segment. The two inputs\n may overlap."]
    pub right: *const ::core::ffi::c_void,
    #[doc = " Null if there are no segments."]
    pub segments: *const rocprim_shim_segments,
    #[doc = " The output may equal `left.data`. With no segments, the output may overlap `right`."]
    pub output: *mut ::core::ffi::c_void,
}
#[doc = " One of `rocprim_shim_operators`."]
pub type rocprim_shim_operator = u32;
pub const ROCPRIM_SHIM_OP_SUM: rocprim_shim_operators = 0;
pub const ROCPRIM_SHIM_OP_PRODUCT: rocprim_shim_operators = 1;
pub const ROCPRIM_SHIM_OP_MIN: rocprim_shim_operators = 2;
pub const ROCPRIM_SHIM_OP_MAX: rocprim_shim_operators = 3;
pub type rocprim_shim_operators = u32;
#[doc = " What every scan and reduction takes."]
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct rocprim_shim_fold {
    pub op: rocprim_shim_operator,
    pub input_type: rocprim_shim_type,
    #[doc = " The input type; or, for a sum or a product, a type that holds every value of the input type."]
    pub output_type: rocprim_shim_type,
    pub input: *const ::core::ffi::c_void,
    pub output: *mut ::core::ffi::c_void,
    pub len: usize,
    #[doc = " Null to treat the whole input as one segment. A scan or a reduction by key or by index takes\n no segments."]
    pub segments: *const rocprim_shim_segments,
}
impl Default for rocprim_shim_fold {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
#[doc = " A row-major array of `outer` x `len` x `inner` elements, which is folded along its middle axis. A call\n that has no such axis has an `inner` of 0. A call that has an axis takes no segments and no keys."]
#[repr(C)]
#[derive(Debug, Default, Copy, Clone)]
pub struct rocprim_shim_axis {
    pub outer: usize,
    pub len: usize,
    pub inner: usize,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct rocprim_shim_scan_args {
    #[doc = " `fold.output` holds `len` elements. It may equal `fold.input` if their types are the same."]
    pub fold: rocprim_shim_fold,
    #[doc = " Null for an inclusive scan. For an exclusive scan, the host address of the initial value, which has\n the output type."]
    pub initial: *const ::core::ffi::c_void,
    #[doc = " Whether the scan starts from the end of each segment."]
    pub is_reversed: bool,
    #[doc = " Unless `keys.data` is null, the scan starts again at each run of equal keys."]
    pub keys: rocprim_shim_numbers,
    #[doc = " Whether all NaNs among the keys are one key."]
    pub nans_are_equal: bool,
    pub axis: rocprim_shim_axis,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct rocprim_shim_reduce_args {
    #[doc = " `fold.output` holds one element for each segment."]
    pub fold: rocprim_shim_fold,
    #[doc = " Optional, for a min or a max: the index of the first least or greatest element in each segment. An\n empty segment gives an index with every bit set."]
    pub indices: rocprim_shim_results,
    #[doc = " With an axis, there are `outer` x `inner` results, and an index counts along the axis."]
    pub axis: rocprim_shim_axis,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct rocprim_shim_reduce_by_key_args {
    #[doc = " `fold.output` has room for `len` elements. Only the first `*count` are written."]
    pub fold: rocprim_shim_fold,
    pub keys: rocprim_shim_numbers,
    #[doc = " Whether all NaNs among the keys are one key."]
    pub nans_are_equal: bool,
    #[doc = " Receives the key of each run. It has room for `len` keys, and only the first `*count` are written."]
    pub run_keys: *mut ::core::ffi::c_void,
    #[doc = " On the device: receives the number of runs."]
    pub count: *mut u64,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct rocprim_shim_reduce_by_index_args {
    #[doc = " `fold.output` holds `bin_count` rows."]
    pub fold: rocprim_shim_fold,
    #[doc = " The number of elements in a row of the input or of the output. It is 1 for plain elements."]
    pub width: usize,
    #[doc = " The bin of each input row. There may be at most `ROCPRIM_SHIM_SEGMENT_LIMIT` indices."]
    pub indices: rocprim_shim_numbers,
    #[doc = " At most `ROCPRIM_SHIM_SEGMENT_LIMIT`."]
    pub bin_count: usize,
    #[doc = " Whether the output's old values are left out of the reduction. Only for a `width` of 1."]
    pub overwrites: bool,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct rocprim_shim_first_out_of_range_args {
    pub indices: rocprim_shim_numbers,
    pub len: usize,
    #[doc = " Optional: a segment for each index. The segment's length then takes the place of `len`."]
    pub segments: *const rocprim_shim_segments,
    pub verdict: rocprim_shim_verdict,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct rocprim_shim_gather_args {
    pub indices: rocprim_shim_numbers,
    pub payload: rocprim_shim_payload,
    pub input_len: usize,
    #[doc = " On the host. An index outside `0..input_len` gives an element made of copies of these bytes. If\n `fallback_size` is 0, such an index gives zeros."]
    pub fallback: *const ::core::ffi::c_void,
    pub fallback_size: usize,
    #[doc = " Raised by an index outside `0..input_len`."]
    pub alarm: rocprim_shim_alarm,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct rocprim_shim_scatter_args {
    #[doc = " At most `ROCPRIM_SHIM_SEGMENT_LIMIT` indices."]
    pub indices: rocprim_shim_numbers,
    pub payload: rocprim_shim_payload,
    pub output_len: usize,
    #[doc = " An index outside `0..output_len` raises the alarm, and the output is then left unchanged. With no\n alarm, only that index is ignored."]
    pub alarm: rocprim_shim_alarm,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct rocprim_shim_invert_args {
    pub permutation: rocprim_shim_numbers,
    pub inverse: rocprim_shim_results,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct rocprim_shim_repeat_args {
    pub segments: *const rocprim_shim_segments,
    pub payload: rocprim_shim_payload,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct rocprim_shim_reverse_args {
    #[doc = " `payload.output` may equal `payload.input`."]
    pub payload: rocprim_shim_payload,
    pub len: usize,
}
#[doc = " A batch of row-major matrices. All steps are in bytes."]
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct rocprim_shim_matrices {
    #[doc = " The address of the first part of the first element. Only the output's data is written."]
    pub data: *mut ::core::ffi::c_void,
    #[doc = " The step from an element's first part to its second part, if elements have two parts."]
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
    #[doc = " The shape of an input matrix."]
    pub rows: usize,
    pub columns: usize,
    #[doc = " The number of matrices."]
    pub batch: usize,
    #[doc = " An element has 1 or 2 parts of this many bytes."]
    pub part_size: usize,
    pub parts: usize,
    pub input: rocprim_shim_matrices,
    pub output: rocprim_shim_matrices,
}
#[doc = " The library holds one build of its algorithms for each vendor."]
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
    #[doc = " Names the source and the settings that the code of a closure must agree with."]
    pub stamp: *const ::core::ffi::c_char,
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
    #[doc = " Whether the GPU's memory is the host's."]
    pub is_integrated: bool,
    #[doc = " Whether the library holds code for the GPU."]
    pub has_code: bool,
    #[doc = " The build that runs on the GPU."]
    pub build: usize,
    #[doc = " The index by which HIP or CUDA knows the GPU."]
    pub vendor_index: i32,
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
#[doc = " To memory from `rocprim_shim_malloc_pinned`. A kernel makes this copy, which suits a few KiB: a kernel\n follows the stream's earlier kernels sooner than a copy engine does."]
pub const ROCPRIM_SHIM_DEVICE_TO_PINNED: rocprim_shim_directions = 3;
pub type rocprim_shim_directions = u32;
#[doc = " A sampling option, which may differ from row to row."]
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct rocprim_shim_setting {
    #[doc = " On the device, a value for each row; or null."]
    pub values: *const ::core::ffi::c_void,
    #[doc = " If `values` is null, the bits of the one value that all rows use."]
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
#[doc = " The Rust type `Sample` documents the rules. A value outside its range is clamped, and a NaN turns its\n option off."]
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct rocprim_shim_sample_args {
    #[doc = " Floats of 16 or 32 bits."]
    pub logits: rocprim_shim_numbers,
    #[doc = " Null if the logits are one row. No row may be longer than `ROCPRIM_SHIM_SEGMENT_LIMIT`."]
    pub rows: *const rocprim_shim_segments,
    #[doc = " The next three options are floats. `temperature` and `top_p` are off at 1, and `min_p` is off at 0."]
    pub temperature: rocprim_shim_setting,
    pub top_p: rocprim_shim_setting,
    pub min_p: rocprim_shim_setting,
    #[doc = " A `uint32_t`, which is off at 0."]
    pub top_k: rocprim_shim_setting,
    #[doc = " A random number in [0, 1) for each row. If null, the numbers are generated from `seed` and `counter`,\n which are `uint64_t`s."]
    pub draws: *const f32,
    pub seed: rocprim_shim_setting,
    pub counter: rocprim_shim_setting,
    #[doc = " For each row, the position of its token; or `UINT32_MAX` if no token has any weight."]
    pub tokens: *mut u32,
    #[doc = " If this is not null, no token is drawn. It receives each logit's chance of being drawn, which is 0\n outside the rows."]
    pub probabilities: *mut f32,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct rocprim_shim_search_args {
    pub order: rocprim_shim_sort_options,
    pub keys: *const ::core::ffi::c_void,
    pub needles: rocprim_shim_numbers,
    #[doc = " These segments must cover the needles. The needles of segment `i` are sought in segment `i`\n of the keys."]
    pub needle_segments: *const rocprim_shim_segments,
    #[doc = " Whether the keys that tie with a needle are counted too."]
    pub finds_upper: bool,
    pub positions: rocprim_shim_results,
    #[doc = " Raised by a key that sorts before its predecessor in its segment. The positions are written even so."]
    pub alarm: rocprim_shim_alarm,
}
pub const ROCPRIM_SHIM_LESS: rocprim_shim_outcomes = 1;
pub const ROCPRIM_SHIM_EQUAL: rocprim_shim_outcomes = 2;
pub const ROCPRIM_SHIM_GREATER: rocprim_shim_outcomes = 4;
#[doc = " The element or the scalar is a NaN."]
pub const ROCPRIM_SHIM_UNORDERED: rocprim_shim_outcomes = 8;
#[doc = " How an element compares with a scalar. A test is the sum of the outcomes that pass it."]
pub type rocprim_shim_outcomes = u32;
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct rocprim_shim_select_args {
    pub tested: rocprim_shim_numbers,
    #[doc = " The sum of the outcomes that pass."]
    pub passing: u32,
    #[doc = " The scalar's bits."]
    pub scalar: u64,
    #[doc = " Whether the elements that fail the test are also written, in order, after the elements that pass."]
    pub partitions: bool,
    #[doc = " `payload.output` may equal `payload.input`."]
    pub payload: rocprim_shim_payload,
    #[doc = " The indices of the elements that passed."]
    pub indices: rocprim_shim_results,
    #[doc = " On the device: the number of elements that passed."]
    pub count: *mut u64,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct rocprim_shim_runs_args {
    pub keys: rocprim_shim_numbers,
    #[doc = " Whether all NaNs are one key. A run of NaNs then has the bits of its first NaN."]
    pub nans_are_equal: bool,
    #[doc = " Null to treat all the keys as one segment. Each segment starts a run, and an element outside the\n segments is in no run."]
    pub segments: *const rocprim_shim_segments,
    #[doc = " The output receives the payload's element at the start of each run. The output may equal the input."]
    pub payload: rocprim_shim_payload,
    #[doc = " The key of each run, with +0 for a run of zeros. This output may equal `keys.data`."]
    pub run_keys: *mut ::core::ffi::c_void,
    #[doc = " Where each run starts."]
    pub starts: rocprim_shim_results,
    pub lengths: rocprim_shim_results,
    #[doc = " The number of runs in each segment."]
    pub runs_per_segment: rocprim_shim_results,
    #[doc = " On the device: the number of runs."]
    pub count: *mut u64,
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct rocprim_shim_unique_args {
    #[doc = " The order must have no segments and no bit range."]
    pub order: rocprim_shim_sort_options,
    pub keys: *const ::core::ffi::c_void,
    #[doc = " The distinct keys, sorted."]
    pub unique_keys: *mut ::core::ffi::c_void,
    #[doc = " Where each distinct key first occurs."]
    pub first_indices: rocprim_shim_results,
    #[doc = " For each input key, its position in `unique_keys`. This output is written in full, past\n the count too."]
    pub inverse: rocprim_shim_results,
    #[doc = " How often each distinct key occurs."]
    pub counts: rocprim_shim_results,
    #[doc = " On the device, and not optional: the number of distinct keys."]
    pub count: *mut u64,
}
#[doc = " The numbers from `first` to `last`, inclusive. The range is empty if `first` is greater than `last`."]
#[repr(C)]
#[derive(Debug, Default, Copy, Clone)]
pub struct rocprim_shim_range {
    pub first: u64,
    pub last: u64,
}
#[doc = " A path is taken where some measure of the job, such as its length, is within a range."]
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct rocprim_shim_threshold {
    pub name: *const ::core::ffi::c_char,
    #[doc = " The path's method, or `ROCPRIM_SHIM_METHOD_AUTO` if the path is not a sort."]
    pub method: rocprim_shim_method,
    pub built_in: rocprim_shim_range,
}
impl Default for rocprim_shim_threshold {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
#[doc = " Tuned ranges, which a `rocprim_shim_queue` uses in place of the built-in ranges. They can change how much\n scratch a call needs."]
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct rocprim_shim_thresholds {
    #[doc = " A range for each threshold, in the order of `rocprim_shim_list_thresholds`."]
    pub ranges: *const rocprim_shim_range,
    #[doc = " Bit `i` is set if the path of threshold `i` gives wrong results on this GPU. That path then never\n runs, and nor does its method, even if the caller asks for that method."]
    pub barred: u64,
}
impl Default for rocprim_shim_thresholds {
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
pub struct rocprim_shim_top_args {
    #[doc = " The sort whose results are wanted. `order.chosen_method` receives `ROCPRIM_SHIM_METHOD_SELECT`, or the\n sort's method if the call falls back to sorting."]
    pub order: rocprim_shim_sort_options,
    pub keys: *const ::core::ffi::c_void,
    #[doc = " The results of a segment are the `count` keys from position `first` of its stable sort."]
    pub first: usize,
    pub count: usize,
    #[doc = " Optional: a position for each segment, which takes the place of `first`. `first` must then be 0, and\n `count` must be 1. A position outside its segment gives padding."]
    pub positions: rocprim_shim_numbers,
    #[doc = " Whether a segment may be shorter than `first + count`. Segments with unknown lengths always may. Each\n result past the end of a segment has a zero key, and an index with every bit set."]
    pub is_padded: bool,
    pub top_keys: *mut ::core::ffi::c_void,
    #[doc = " The results' indices in their segments."]
    pub indices: rocprim_shim_results,
}
unsafe extern "C" {
    #[doc = " Why the last failed call on this thread failed. Valid until the thread's next call."]
    pub fn rocprim_shim_last_error() -> *const ::core::ffi::c_char;
    #[doc = " Finds the exact edges of `count` bins of equal width."]
    pub fn rocprim_shim_even_bins(
        queue: rocprim_shim_queue,
        scratch: *mut rocprim_shim_scratch,
        args: *const rocprim_shim_even_bins_args,
    ) -> rocprim_shim_status;
    #[doc = " Counts the samples in each bin. A sample in no bin is not counted."]
    pub fn rocprim_shim_histogram(
        queue: rocprim_shim_queue,
        scratch: *mut rocprim_shim_scratch,
        args: *const rocprim_shim_histogram_args,
    ) -> rocprim_shim_status;
    #[doc = " Checks untrusted offsets and copies them to the form that the algorithms read. Waits for the device."]
    pub fn rocprim_shim_segments_import(
        queue: rocprim_shim_queue,
        scratch: *mut rocprim_shim_scratch,
        args: *const rocprim_shim_segments_import_args,
    ) -> rocprim_shim_status;
    #[doc = " Writes the plan's entries."]
    pub fn rocprim_shim_segments_plan(
        queue: rocprim_shim_queue,
        scratch: *mut rocprim_shim_scratch,
        args: *const rocprim_shim_segments_plan_args,
    ) -> rocprim_shim_status;
    #[doc = " Writes the offsets of segments with `has_unknown_lengths`, from their lengths. It does not write\n `begins[0]`, or the extra offset at the end of each array."]
    pub fn rocprim_shim_segments_set_lengths(
        queue: rocprim_shim_queue,
        scratch: *mut rocprim_shim_scratch,
        args: *const rocprim_shim_segments_set_lengths_args,
    ) -> rocprim_shim_status;
    #[doc = " Writes where each segment begins, and its length."]
    pub fn rocprim_shim_segments_describe(
        queue: rocprim_shim_queue,
        scratch: *mut rocprim_shim_scratch,
        args: *const rocprim_shim_segments_describe_args,
    ) -> rocprim_shim_status;
    #[doc = " A stable sort. Values are opaque, need no alignment, and are absent if `value_size` is 0.\n\n From ROCm 6.2 on, a sort within segments may wait for the device, unless under graph capture."]
    pub fn rocprim_shim_sort(
        queue: rocprim_shim_queue,
        scratch: *mut rocprim_shim_scratch,
        options: *const rocprim_shim_sort_options,
        keys: rocprim_shim_sort_buffers,
        values: rocprim_shim_sort_buffers,
        value_size: usize,
    ) -> rocprim_shim_status;
    #[doc = " Writes the indices, from the start of each segment, that would sort the keys. Waits for the device in the\n same cases as a sort."]
    pub fn rocprim_shim_argsort(
        queue: rocprim_shim_queue,
        scratch: *mut rocprim_shim_scratch,
        args: *const rocprim_shim_argsort_args,
    ) -> rocprim_shim_status;
    #[doc = " Looks for a key that sorts before its predecessor in its segment."]
    pub fn rocprim_shim_first_unsorted(
        queue: rocprim_shim_queue,
        scratch: *mut rocprim_shim_scratch,
        args: *const rocprim_shim_first_unsorted_args,
    ) -> rocprim_shim_status;
    #[doc = " A stable merge, in which a key of `first` comes before an equal key of `second`. Unsorted inputs are\n memory-safe: each output is then some element of the inputs."]
    pub fn rocprim_shim_merge(
        queue: rocprim_shim_queue,
        scratch: *mut rocprim_shim_scratch,
        args: *const rocprim_shim_merge_args,
    ) -> rocprim_shim_status;
    #[doc = " Compiles a program with hipRTC or NVRTC, whose library is loaded on first use. Compiling needs no GPU. The\n compiler needs a stack of many MiB. A process that exits waits for the compiles that are in progress."]
    pub fn rocprim_shim_compile(
        args: *const rocprim_shim_compile_args,
        code: *mut rocprim_shim_code,
    ) -> rocprim_shim_status;
    #[doc = " Loads a copy of compiled code on a device of its architecture. The code may come from another process,\n whose build had the same stamp. The program runs on that device alone, and lasts as long as the process."]
    pub fn rocprim_shim_program_load(
        device: i32,
        code: *const ::core::ffi::c_void,
        size: usize,
        program: *mut *mut rocprim_shim_program,
    ) -> rocprim_shim_status;
    #[doc = " Stores the closure's item for each index."]
    pub fn rocprim_shim_closure_collect(
        queue: rocprim_shim_queue,
        scratch: *mut rocprim_shim_scratch,
        args: *const rocprim_shim_closure_collect_args,
    ) -> rocprim_shim_status;
    #[doc = " Stores the items that pass the closure's test, in order."]
    pub fn rocprim_shim_closure_select(
        queue: rocprim_shim_queue,
        scratch: *mut rocprim_shim_scratch,
        args: *const rocprim_shim_closure_select_args,
    ) -> rocprim_shim_status;
    #[doc = " Stores the reduction of each segment."]
    pub fn rocprim_shim_closure_reduce(
        queue: rocprim_shim_queue,
        scratch: *mut rocprim_shim_scratch,
        args: *const rocprim_shim_closure_reduce_args,
    ) -> rocprim_shim_status;
    #[doc = " Stores the scan of each segment. An item outside every segment is stored as it is."]
    pub fn rocprim_shim_closure_scan(
        queue: rocprim_shim_queue,
        scratch: *mut rocprim_shim_scratch,
        args: *const rocprim_shim_closure_scan_args,
    ) -> rocprim_shim_status;
    #[doc = " Runs the closure's stages on each segment, and stores the last items or the last totals. The segments must\n cover the items. Each segment gets as many threads as the longest needs, up to one block."]
    pub fn rocprim_shim_closure_totals(
        queue: rocprim_shim_queue,
        scratch: *mut rocprim_shim_scratch,
        args: *const rocprim_shim_closure_totals_args,
    ) -> rocprim_shim_status;
    #[doc = " Like `rocprim_shim_histogram`, for the items that pass the closure's test."]
    pub fn rocprim_shim_closure_histogram(
        queue: rocprim_shim_queue,
        scratch: *mut rocprim_shim_scratch,
        args: *const rocprim_shim_closure_histogram_args,
    ) -> rocprim_shim_status;
    #[doc = " A stable sort. A sort by a key waits for the device in the same cases as `rocprim_shim_sort`. Even if a\n comparison is not a consistent ordering, each segment ends as a permutation of its elements."]
    pub fn rocprim_shim_closure_sort(
        queue: rocprim_shim_queue,
        scratch: *mut rocprim_shim_scratch,
        args: *const rocprim_shim_closure_sort_args,
    ) -> rocprim_shim_status;
    #[doc = " Converts as Rust's `as` does, rounding once. A NaN becomes the canonical NaN."]
    pub fn rocprim_shim_cast(
        queue: rocprim_shim_queue,
        scratch: *mut rocprim_shim_scratch,
        args: *const rocprim_shim_cast_args,
    ) -> rocprim_shim_status;
    #[doc = " `output[i] = f(left[i], right[i])`. With segments the result is `f(left[i], right[segment])`, or `left[i]`\n for an element in no segment. Integers wrap, and a NaN result is the canonical NaN."]
    pub fn rocprim_shim_apply(
        queue: rocprim_shim_queue,
        scratch: *mut rocprim_shim_scratch,
        args: *const rocprim_shim_apply_args,
    ) -> rocprim_shim_status;
    pub fn rocprim_shim_scan(
        queue: rocprim_shim_queue,
        scratch: *mut rocprim_shim_scratch,
        args: *const rocprim_shim_scan_args,
    ) -> rocprim_shim_status;
    pub fn rocprim_shim_reduce(
        queue: rocprim_shim_queue,
        scratch: *mut rocprim_shim_scratch,
        args: *const rocprim_shim_reduce_args,
    ) -> rocprim_shim_status;
    #[doc = " Reduces each run of equal keys."]
    pub fn rocprim_shim_reduce_by_key(
        queue: rocprim_shim_queue,
        scratch: *mut rocprim_shim_scratch,
        args: *const rocprim_shim_reduce_by_key_args,
    ) -> rocprim_shim_status;
    #[doc = " Reduces each row into the bin that its index names, column by column. A row whose index is outside\n `0..bin_count` is ignored."]
    pub fn rocprim_shim_reduce_by_index(
        queue: rocprim_shim_queue,
        scratch: *mut rocprim_shim_scratch,
        args: *const rocprim_shim_reduce_by_index_args,
    ) -> rocprim_shim_status;
    #[doc = " Looks for an index outside `0..len`."]
    pub fn rocprim_shim_first_out_of_range(
        queue: rocprim_shim_queue,
        scratch: *mut rocprim_shim_scratch,
        args: *const rocprim_shim_first_out_of_range_args,
    ) -> rocprim_shim_status;
    #[doc = " `output[i] = input[indices[i]]`."]
    pub fn rocprim_shim_gather(
        queue: rocprim_shim_queue,
        scratch: *mut rocprim_shim_scratch,
        args: *const rocprim_shim_gather_args,
    ) -> rocprim_shim_status;
    #[doc = " `output[indices[i]] = input[i]`, where the last of repeated indices wins."]
    pub fn rocprim_shim_scatter(
        queue: rocprim_shim_queue,
        scratch: *mut rocprim_shim_scratch,
        args: *const rocprim_shim_scatter_args,
    ) -> rocprim_shim_status;
    #[doc = " `inverse[permutation[i]] = i`. An index that is out of range is ignored, and a repeated index gives its\n first position. An element of `inverse` that no index names has every bit set."]
    pub fn rocprim_shim_invert(
        queue: rocprim_shim_queue,
        scratch: *mut rocprim_shim_scratch,
        args: *const rocprim_shim_invert_args,
    ) -> rocprim_shim_status;
    #[doc = " Fills segment `i` of the output with element `i` of the input."]
    pub fn rocprim_shim_repeat(
        queue: rocprim_shim_queue,
        scratch: *mut rocprim_shim_scratch,
        args: *const rocprim_shim_repeat_args,
    ) -> rocprim_shim_status;
    pub fn rocprim_shim_reverse(
        queue: rocprim_shim_queue,
        scratch: *mut rocprim_shim_scratch,
        args: *const rocprim_shim_reverse_args,
    ) -> rocprim_shim_status;
    #[doc = " Moves element (r, c) of each input matrix to (c, r) of its output matrix. No two outputs may overlap."]
    pub fn rocprim_shim_transpose(
        queue: rocprim_shim_queue,
        scratch: *mut rocprim_shim_scratch,
        args: *const rocprim_shim_transpose_args,
    ) -> rocprim_shim_status;
    #[doc = " The `ROCPRIM_SHIM_ABI_VERSION` that the library was built with."]
    pub fn rocprim_shim_abi_version() -> u32;
    #[doc = " The builds count from 0, and AMD's comes first. The result is valid for the life of the program, or is\n null past the last build."]
    pub fn rocprim_shim_build(build: usize) -> *const rocprim_shim_build_info;
    #[doc = " Counts the GPUs of all the builds, AMD's first. The first call loads the HIP runtime. With no GPU or no\n driver, it succeeds and gives 0. A GPU that cannot be opened is an error, unless the other vendor has a\n GPU."]
    pub fn rocprim_shim_device_count(count: *mut i32) -> rocprim_shim_status;
    #[doc = " The indices of one build's GPUs. A GPU of that vendor that cannot be opened is an error."]
    pub fn rocprim_shim_build_devices(
        build: usize,
        first: *mut i32,
        count: *mut i32,
    ) -> rocprim_shim_status;
    #[doc = " The first discrete GPU that this build holds code for, or else 0. Call this function only after\n `rocprim_shim_device_count` has found a GPU."]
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
    #[doc = " Returns `ROCPRIM_SHIM_NO_CODE` unless this build can run on the device. Call this function before\n any algorithm."]
    pub fn rocprim_shim_device_check(device: i32) -> rocprim_shim_status;
    pub fn rocprim_shim_device_memory(
        device: i32,
        free_bytes: *mut usize,
        total_bytes: *mut usize,
    ) -> rocprim_shim_status;
    #[doc = " Unlike `rocprim_shim_device_memory`, this function works even where the driver will not report the\n free memory."]
    pub fn rocprim_shim_device_total_memory(device: i32, bytes: *mut usize) -> rocprim_shim_status;
    #[doc = " The new stream does not synchronise with the null stream."]
    pub fn rocprim_shim_stream_create(
        device: i32,
        stream: *mut *mut ::core::ffi::c_void,
    ) -> rocprim_shim_status;
    pub fn rocprim_shim_stream_destroy(queue: rocprim_shim_queue) -> rocprim_shim_status;
    #[doc = " Waits for the stream. Even after a failure, the stream is no longer running the work that was\n queued before."]
    pub fn rocprim_shim_stream_synchronize(queue: rocprim_shim_queue) -> rocprim_shim_status;
    #[doc = " Waits for every stream of the device."]
    pub fn rocprim_shim_device_synchronize(device: i32) -> rocprim_shim_status;
    pub fn rocprim_shim_stream_is_capturing(
        queue: rocprim_shim_queue,
        capturing: *mut bool,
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
    #[doc = " Waits for the event. The thread sleeps, and does not spin."]
    pub fn rocprim_shim_event_synchronize(
        device: i32,
        event: *mut ::core::ffi::c_void,
    ) -> rocprim_shim_status;
    pub fn rocprim_shim_event_query(
        device: i32,
        event: *mut ::core::ffi::c_void,
        done: *mut bool,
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
    #[doc = " For memory checkers. While `is_apart` is set, each part of a call's scratch is an allocation of its own,\n and the call waits for the device."]
    pub fn rocprim_shim_keep_scratch_apart(is_apart: bool);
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
    #[doc = " Host memory must stay valid until the stream has finished the copy."]
    pub fn rocprim_shim_copy(
        queue: rocprim_shim_queue,
        to: *mut ::core::ffi::c_void,
        from: *const ::core::ffi::c_void,
        bytes: usize,
        direction: rocprim_shim_direction,
    ) -> rocprim_shim_status;
    #[doc = " Writes `len` copies of the `size` bytes at the host address `value`. The value is read before the\n call returns."]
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
    #[doc = " Counts, for each needle, the keys that sort before it. Unsorted keys give meaningless counts, but\n are memory-safe."]
    pub fn rocprim_shim_search(
        queue: rocprim_shim_queue,
        scratch: *mut rocprim_shim_scratch,
        args: *const rocprim_shim_search_args,
    ) -> rocprim_shim_status;
    #[doc = " Keeps element `i` of the payload if element `i` of `tested` passes. The kept elements stay in order."]
    pub fn rocprim_shim_select(
        queue: rocprim_shim_queue,
        scratch: *mut rocprim_shim_scratch,
        args: *const rocprim_shim_select_args,
    ) -> rocprim_shim_status;
    #[doc = " Finds the runs of consecutive keys that a sort would tie."]
    pub fn rocprim_shim_runs(
        queue: rocprim_shim_queue,
        scratch: *mut rocprim_shim_scratch,
        args: *const rocprim_shim_runs_args,
    ) -> rocprim_shim_status;
    #[doc = " Finds the distinct keys of an unsorted array. Waits for the device in the same cases as a sort."]
    pub fn rocprim_shim_unique(
        queue: rocprim_shim_queue,
        scratch: *mut rocprim_shim_scratch,
        args: *const rocprim_shim_unique_args,
    ) -> rocprim_shim_status;
    #[doc = " Lists the thresholds of a build. All builds have the same names, in the same order. The list is never\n null, and is valid for the life of the program. A later release may have other thresholds, in another\n order."]
    pub fn rocprim_shim_list_thresholds(
        build: usize,
        count: *mut usize,
    ) -> *const rocprim_shim_threshold;
    #[doc = " Writes each segment's results. May wait for the device in the same cases as a sort."]
    pub fn rocprim_shim_top(
        queue: rocprim_shim_queue,
        scratch: *mut rocprim_shim_scratch,
        args: *const rocprim_shim_top_args,
    ) -> rocprim_shim_status;
}
