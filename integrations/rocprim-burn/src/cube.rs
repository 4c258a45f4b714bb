//! Runs rocprim's calls on CubeCL's memory, synchronised with CubeCL's stream.

use std::collections::btree_map::{BTreeMap, Entry};
use std::sync::{Mutex, MutexGuard, PoisonError};

use burn_cubecl::CubeDevice;
use burn_cubecl::cubecl;
use burn_cubecl::tensor::CubeTensor;
use cubecl_runtime::runtime::Runtime;
use rocprim::{Backend, Device, DeviceSlice, DeviceSliceMut, Element, Stream};

use crate::{Error, Result};

#[cfg(feature = "rocm")]
type Server = <cubecl::hip::HipRuntime as Runtime>::Server;
#[cfg(not(feature = "rocm"))]
type Server = <cubecl::cuda::CudaRuntime as Runtime>::Server;

const BACKEND: Backend = if cfg!(feature = "rocm") { Backend::Rocm } else { Backend::Cuda };

fn gpu_index(device: &CubeDevice) -> Result<usize> {
    match device {
        #[cfg(feature = "rocm")]
        CubeDevice::Hip(gpu) => Ok(gpu.index),
        #[cfg(not(feature = "rocm"))]
        CubeDevice::Cuda(gpu) => Ok(gpu.index),
        other => Err(Error::WrongDevice(format!("{other:?}"))),
    }
}

/// One rocprim stream for each GPU. The streams are cached so that later calls reuse their scratch.
fn streams() -> MutexGuard<'static, BTreeMap<usize, Stream>> {
    static STREAMS: Mutex<BTreeMap<usize, Stream>> = Mutex::new(BTreeMap::new());
    STREAMS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Frees the scratch that this crate's calls have kept on any GPU.
pub fn trim() {
    streams().clear();
}

fn stream_for(device: &CubeDevice) -> Result<Stream> {
    let index = gpu_index(device)?;
    Ok(match streams().entry(index) {
        Entry::Occupied(known) => known.get().clone(),
        Entry::Vacant(new) => new.insert(Device::gpu_of(BACKEND, index)?.stream()?).clone(),
    })
}

fn failed(error: impl ToString) -> Error {
    Error::Runtime(error.to_string())
}

/// Waits for burn's work, runs `calls` on views of the two tensors, and waits for those calls. The
/// tensors must be contiguous and on the same device, and must hold `T` and `U`. Nothing else may
/// be using `output` yet, and `calls` must fill it.
pub(crate) fn lend<T: Element, U: Element>(
    input: &CubeTensor,
    output: &CubeTensor,
    calls: impl FnOnce(&Stream, DeviceSlice<'_, T>, DeviceSliceMut<'_, U>) -> rocprim::Result<()>,
) -> Result<()> {
    let stream = stream_for(&input.device)?;
    let client = &input.client;
    // `get_resource` also makes this thread's CubeCL stream wait for any other stream that wrote
    // the tensor.
    let from = client.get_resource::<Server>(input.handle.clone()).map_err(failed)?;
    let to = client.get_resource::<Server>(output.handle.clone()).map_err(failed)?;
    pollster::block_on(client.sync()).map_err(failed)?;

    let (input_len, output_len) = (input.meta.num_elements(), output.meta.num_elements());
    assert!(input_len * size_of::<T>() <= from.resource().size as usize);
    assert!(output_len * size_of::<U>() <= to.resource().size as usize);
    // SAFETY: `from` and `to` keep both allocations in place until after the `synchronize` below,
    // and the asserts checked their sizes. Burn's work on them finished at the `sync` above. Burn
    // writes in place only to a tensor that nothing else holds, and the caller holds both tensors.
    let (input, output) = unsafe {
        (
            DeviceSlice::from_raw(&stream, from.resource().ptr as *const T, input_len)?,
            DeviceSliceMut::from_raw(&stream, to.resource().ptr as *mut U, output_len)?,
        )
    };
    let queued = calls(&stream, input, output);
    stream.synchronize()?;
    Ok(queued?)
}
