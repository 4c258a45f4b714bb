//! Running an operation on a CUDA tensor's memory.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;

use candle_core::cuda_backend::WrapErr;
use candle_core::{CudaStorage, Error, Result};
use rocprim::cudarc::driver::{CudaSlice, CudaStream};
use rocprim::{Device, Stream};

use crate::rows::{Job, Number, Operands, Operation};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct StreamKey {
    gpu: usize,
    is_per_thread: bool,
}

thread_local! {
    /// This thread's rocprim streams. They are cached so that later calls reuse their scratch. A call
    /// from the destructor of another thread-local may find the cache gone, and then keeps no stream.
    static STREAMS: RefCell<HashMap<StreamKey, Stream>> = RefCell::default();
}

/// Frees the scratch that this thread's calls have kept on any GPU, after waiting for those calls.
pub fn trim() {
    _ = STREAMS.try_with(RefCell::take);
}

/// The rocprim stream to use with one of candle's streams. Candle's default device uses the
/// per-thread stream, and rocprim then uses that same stream. For any other device, rocprim has a
/// stream of its own, which events synchronise with candle's stream.
fn stream_for(theirs: &CudaStream) -> rocprim::Result<Stream> {
    let context = theirs.context();
    let is_per_thread = theirs.cu_stream() == context.per_thread_stream().cu_stream();
    let key = StreamKey { gpu: context.ordinal(), is_per_thread };
    if let Ok(Some(known)) = STREAMS.try_with(|streams| streams.borrow().get(&key).cloned()) {
        return Ok(known);
    }
    let device = Device::gpu_of(rocprim::Backend::Cuda, key.gpu)?;
    let stream = match is_per_thread {
        // SAFETY: the stream is kept only in a thread-local, so it never leaves this thread. Only
        // this crate's operations see the stream, and they neither keep it nor capture a graph on it.
        true => unsafe { Stream::per_thread(&device) }?,
        false => device.stream()?,
    };
    _ = STREAMS.try_with(|streams| streams.borrow_mut().insert(key, stream.clone()));
    Ok(stream)
}

fn allocate<T: Number>(theirs: &Arc<CudaStream>, len: usize) -> Result<CudaSlice<T>> {
    // SAFETY: the memory is uninitialised, but is never read in that state. An operation fills its
    // results, and if it fails they are dropped unread.
    unsafe { theirs.alloc(len) }.w()
}

/// Runs the operation on the tensor's GPU, and returns the values and the indices.
pub(crate) fn run<T: Number>(
    storage: &CudaStorage,
    job: Job,
    operation: impl Operation<T>,
) -> Result<[CudaStorage; 2]> {
    let theirs = storage.device.cuda_stream();
    let input = storage.as_cuda_slice::<T>()?.slice(job.input);
    let mut values = allocate::<T>(&theirs, job.value_count)?;
    let mut indices = allocate::<u32>(&theirs, job.index_count)?;
    let ours = stream_for(&theirs).map_err(Error::wrap)?;
    ours.with_cudarc(&input, |input| {
        ours.with_cudarc_mut(&mut values, |mut values| {
            ours.with_cudarc_mut(&mut indices, |mut indices| {
                let (values, indices) = (values.slice_mut(..), indices.slice_mut(..));
                operation(Operands {
                    stream: &ours,
                    rows: &job.rows,
                    input: input.slice(..),
                    values,
                    indices,
                })
            })
        })
    })
    .map_err(Error::wrap)?;
    let values = CudaStorage::wrap_cuda_slice(values, storage.device.clone());
    let indices = CudaStorage::wrap_cuda_slice(indices, storage.device.clone());
    Ok([values, indices])
}
