//! Sorts memory that the program made with `hip-sys`, on a stream of its own.

use std::ptr::null_mut;

use anyhow::{Result, ensure};
use hip_sys::hiprt::{self, hipError_t, hipStreamNonBlocking};
use rocprim::{Device, DeviceSliceMut, Stream};

fn check(error: hipError_t) -> Result<()> {
    ensure!(error == hipError_t::hipSuccess, "HIP failed with {error:?}");
    Ok(())
}

fn main() -> Result<()> {
    let (device, mut handle, mut memory) = (Device::gpu(0)?, null_mut(), null_mut());
    // SAFETY: the memory holds three keys, and both handles are released after the last wait, and after
    // the stream that borrows them is dropped.
    unsafe {
        check(hiprt::hipStreamCreateWithFlags(&mut handle, hipStreamNonBlocking))?;
        check(hiprt::hipMalloc(&mut memory, 12))?;
        check(hiprt::hipMemsetAsync(memory, 0, 12, handle))?;

        let stream = Stream::from_hip(&device, handle)?;
        let mut keys = DeviceSliceMut::<u32>::from_hip(&stream, memory, 3)?;
        check(hiprt::hipMemsetAsync(keys.as_hip_mut()?, 7, 1, stream.as_hip()?))?;
        stream.sort().keys(&mut keys)?;
        ensure!(keys.to_vec()? == [0, 0, 7], "the result is wrong");

        drop(stream);
        check(hiprt::hipFree(memory)).and(check(hiprt::hipStreamDestroy(handle)))?;
    }
    println!("sorted the program's own memory on {device}");
    Ok(())
}
