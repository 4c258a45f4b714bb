//! A library that PyTorch calls with DLPack tensors. `with_pytorch.py` loads it.

use std::collections::BTreeMap;
use std::ffi::c_void;
use std::sync::Mutex;

use anyhow::Result;
use rocprim::dlpark::ffi::DLManagedTensor;
use rocprim::dlpark::legacy::Dlpack;
use rocprim::{Device, DeviceSlice, DeviceSliceMut, Stream};

/// Wraps each of PyTorch's streams only once. A new wrapper would allocate its scratch in each call, and would
/// wait as it is dropped.
///
/// # Safety
/// As for [`top_k`].
unsafe fn wrapper_of(stream: *mut c_void) -> Result<Stream> {
    static WRAPPERS: Mutex<BTreeMap<usize, Stream>> = Mutex::new(BTreeMap::new());
    let mut wrappers = WRAPPERS.lock().expect("no thread panics with the lock");
    if let Some(wrapper) = wrappers.get(&stream.addr()) {
        return Ok(wrapper.clone());
    }
    // SAFETY: the stream is of GPU 0, and is never destroyed.
    let wrapper = unsafe { Stream::from_raw(&Device::gpu(0)?, stream) }?;
    wrappers.insert(stream.addr(), wrapper.clone());
    Ok(wrapper)
}

/// # Safety
/// As for [`top_k`].
unsafe fn run(stream: *mut c_void, tensors: [*mut DLManagedTensor; 3]) -> Result<()> {
    // SAFETY: the caller hands the tensors over.
    let [logits, best, tokens] = tensors.map(|tensor| unsafe { Dlpack::from_raw(tensor) });
    let (logits, mut best, mut tokens) = (logits?, best?, tokens?);
    // SAFETY: the stream is live. PyTorch reuses a tensor's memory only after the work that is queued on its stream.
    unsafe {
        let stream = wrapper_of(stream)?;
        let (logits, rows) = DeviceSlice::<f32>::from_dlpack_rows(&stream, &logits)?;
        let best = DeviceSliceMut::<f32>::from_dlpack(&stream, &mut best)?;
        let tokens = DeviceSliceMut::<i64>::from_dlpack(&stream, &mut tokens)?;
        let k = best.len().checked_div(rows.len()).unwrap_or(0);
        Ok(stream.sort().descending().within(&rows).top_into(k, logits, best, tokens)?)
    }
}

/// Fills `best` and `tokens` with the greatest `f32` of each row of `logits`, and their `i64` indices. On an error it
/// prints the cause, and gives false.
///
/// # Safety
/// `stream` is a stream of GPU 0 that is never destroyed, as PyTorch's own streams are not. The tensors are of that
/// stream, do not overlap, and are this function's to delete.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn top_k(
    stream: *mut c_void,
    logits: *mut DLManagedTensor,
    best: *mut DLManagedTensor,
    tokens: *mut DLManagedTensor,
) -> bool {
    // SAFETY: the caller promises it.
    unsafe { run(stream, [logits, best, tokens]) }.inspect_err(|error| eprintln!("{error}")).is_ok()
}
