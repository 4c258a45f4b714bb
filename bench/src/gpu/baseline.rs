//! The direct calls of the vendor and of other peers, in `baselines/`.

use std::ffi::{CString, c_char, c_int, c_void};
use std::ptr::{null, null_mut};

use anyhow::{Result, ensure};
use rocprim::{DeviceVec, Stream};

use super::data::Sample;

/// As in `baselines/call.hpp`.
#[repr(C)]
pub struct Call {
    temp: *mut c_void,
    temp_bytes: usize,
    stream: *mut c_void,
    element: *const c_char,
    pub len: usize,
    input: *const c_void,
    pub second_input: *const c_void,
    pub offsets: *const i32,
    pub segments: usize,
    pub k: usize,
    output: *mut c_void,
    pub second_output: *mut c_void,
    pub count_output: *mut c_void,
    pub variant: usize,
    pub descending: bool,
}

pub type Function = unsafe extern "C" fn(&mut Call) -> c_int;
pub type Named = (&'static str, Function);

unsafe extern "C" {
    pub fn baseline_radix_sort(call: &mut Call) -> c_int;
    pub fn baseline_merge_sort(call: &mut Call) -> c_int;
    pub fn baseline_segmented_radix_sort(call: &mut Call) -> c_int;
    pub fn baseline_segmented_sort(call: &mut Call) -> c_int;
    pub fn baseline_inclusive_sum(call: &mut Call) -> c_int;
    pub fn baseline_sum(call: &mut Call) -> c_int;
    pub fn baseline_argmax(call: &mut Call) -> c_int;
    pub fn baseline_select(call: &mut Call) -> c_int;
    pub fn baseline_sum_by_key(call: &mut Call) -> c_int;
    pub fn baseline_select_positive(call: &mut Call) -> c_int;
    pub fn baseline_recurrence(call: &mut Call) -> c_int;
    pub fn baseline_sort_records(call: &mut Call) -> c_int;
    pub fn newest_radix_sort(call: &mut Call) -> c_int;
    pub fn newest_segmented_radix_sort(call: &mut Call) -> c_int;
    pub fn newest_segmented_sort(call: &mut Call) -> c_int;
    pub fn newest_segmented_scan(call: &mut Call) -> c_int;
    pub fn newest_segmented_sum(call: &mut Call) -> c_int;
    pub fn newest_top(call: &mut Call) -> c_int;
    pub fn newest_batched_top(call: &mut Call) -> c_int;
    pub fn flashinfer_top(call: &mut Call) -> c_int;
    pub fn flashinfer_cluster_top(call: &mut Call) -> c_int;
    pub fn flashinfer_sample(call: &mut Call) -> c_int;
    pub fn flashinfer_sample_top_k_first(call: &mut Call) -> c_int;
    pub fn flashinfer_sample_by_air_top_p(call: &mut Call) -> c_int;
}

/// A vendor call with its scratch allocated.
pub struct Baseline {
    pub name: &'static str,
    function: Function,
    call: Call,
    _held: (CString, DeviceVec<u8>),
}

impl Baseline {
    /// `None` if this vendor has no such call, or the peer is not installed. `complete` sets the other buffers.
    ///
    /// # Safety
    /// The buffers are what `function` needs, of one stream, and outlive the result.
    pub unsafe fn new<T: Sample>(
        (name, function): Named,
        input: &DeviceVec<T>,
        output: &mut DeviceVec<T>,
        complete: impl FnOnce(&mut Call),
    ) -> Result<Option<Self>> {
        let (stream, element): (&Stream, _) = (input.stream(), CString::new(T::NAME)?);
        let mut call = Call {
            temp: null_mut(),
            temp_bytes: 0,
            stream: stream.as_raw(),
            element: element.as_ptr(),
            len: input.len(),
            input: input.as_ptr().cast(),
            second_input: null(),
            offsets: null(),
            segments: 0,
            k: 0,
            output: output.as_mut_ptr().cast(),
            second_output: null_mut(),
            count_output: null_mut(),
            variant: 0,
            descending: false,
        };
        complete(&mut call);
        // SAFETY: with no scratch, it only sets the size.
        match unsafe { function(&mut call) } {
            -1 => return Ok(None),
            status => ensure!(status == 0, "{name} failed with error {status}"),
        }
        let mut temp = stream.zeros::<u8>(call.temp_bytes.max(1))?;
        call.temp = temp.as_mut_ptr().cast();
        Ok(Some(Self { name, function, call, _held: (element, temp) }))
    }

    pub fn scratch(&self) -> usize {
        self.call.temp_bytes
    }

    pub fn run(&mut self) -> Result<()> {
        // SAFETY: `new`'s caller vouches for the buffers.
        let status = unsafe { (self.function)(&mut self.call) };
        ensure!(status == 0, "{} failed with error {status}", self.name);
        Ok(())
    }
}
