//! Living beside a program that uses the GPU runtime itself.

use anyhow::Result;
use rocprim::{Device, DeviceSlice, DeviceSliceMut, Stream};
use rocprim_tests::assert_refused;
use rocprim_tests::harness::{Suite, Test};

pub fn register(suite: &mut Suite) {
    suite.add(the_host_works_on_the_callers_memory);
    suite.add(bad_pointers_and_special_handles_are_refused);
    #[cfg(any(feature = "rocm", feature = "cuda"))]
    gpu::register(suite);
}

fn the_host_works_on_the_callers_memory(_: &mut Test) -> Result<()> {
    let (stream, mut data) = (Device::host().stream()?, [3i16, 1, 2]);
    // SAFETY: the array outlives the view, and the host finishes each call before it returns.
    stream.sort().keys(unsafe { DeviceSliceMut::from_raw(&stream, data.as_mut_ptr(), 3) }?)?;
    assert_eq!(data, [1, 2, 3]);
    Ok(())
}

fn bad_pointers_and_special_handles_are_refused(t: &mut Test) -> Result<()> {
    // SAFETY: each is refused, or empty, and so never used.
    unsafe {
        assert_refused!(
            DeviceSlice::<u32>::from_raw(&t.stream, std::ptr::null(), 1),
            InvalidArgument,
            "null"
        );
        assert_refused!(
            DeviceSlice::from_raw(&t.stream, 4098 as *const u32, 1),
            InvalidArgument,
            "4 bytes"
        );
        assert_refused!(DeviceSlice::from_raw(&t.stream, 4096 as *const u32, usize::MAX), TooLarge);
        assert!(DeviceSlice::<u32>::from_raw(&t.stream, std::ptr::null(), 0)?.to_vec()?.is_empty());
        for handle in [1, 2] {
            assert_refused!(Stream::from_raw(t.device(), handle as _), InvalidArgument);
        }
    }
    Ok(())
}

#[cfg(any(feature = "rocm", feature = "cuda"))]
mod gpu {
    use std::ptr::null_mut;

    use rocprim::op::Sum;
    use rocprim_tests::harness::needs;
    use rocprim_tests::runtime;

    use super::*;

    pub fn register(suite: &mut Suite) {
        suite.add_for::<u32, _>(calls_work_on_the_callers_memory_and_stream);
        suite.add_for::<u32, _>(the_null_stream_works);
        suite.add_for::<u32, _>(a_stale_error_does_not_cut_a_call_short);
        suite.add_for::<u32, _>(each_call_selects_its_device_and_restores_the_threads);
        #[cfg(feature = "cuda")]
        suite.add_apart(a_call_opens_no_other_gpu, &[], 1);
        suite.add(host_memory_passed_as_device_memory_is_an_error);
    }

    fn calls_work_on_the_callers_memory_and_stream(t: &mut Test) -> Result<()> {
        let (mut handle, mut memory) = (null_mut(), null_mut());
        assert_eq!(runtime::create_stream(&mut handle, runtime::NON_BLOCKING), 0);
        assert_eq!(runtime::malloc(&mut memory, 12), 0);
        // SAFETY: both are released only after the last wait, and the last handle's drop.
        unsafe {
            let stream = Stream::from_raw(t.device(), handle)?;
            let mut view = DeviceSliceMut::<u32>::from_raw(&stream, memory.cast(), 3)?;
            assert_eq!(runtime::set_bytes(memory, 1, 12, handle), 0);
            stream.scan(Sum).inclusive_in_place(&mut view)?;
            assert_eq!(runtime::set_bytes(view.as_mut_ptr().cast(), 0, 4, stream.as_raw()), 0);
            assert_eq!(view.to_vec()?, [0, 0x0202_0202, 0x0303_0303]);
            drop(stream);
            assert_eq!((runtime::free(memory), runtime::destroy_stream(handle)), (0, 0));
        }
        Ok(())
    }

    fn the_null_stream_works(t: &mut Test) -> Result<()> {
        // SAFETY: the null stream always exists.
        let stream = unsafe { Stream::from_raw(t.device(), null_mut()) }?;
        assert_eq!(stream.sort().indices(&stream.upload(&[5u32, 4])?)?.to_vec()?, [1, 0]);
        Ok(())
    }

    fn a_stale_error_does_not_cut_a_call_short(t: &mut Test) -> Result<()> {
        let mut keys = t.stream.upload(&(0..6000u32).rev().collect::<Vec<_>>())?;
        assert_ne!(runtime::set_device(-5), 0);
        t.stream.sort().keys(&mut keys)?;
        assert!(keys.to_vec()?.into_iter().eq(0..6000));
        assert_refused!(t.stream.zeros::<u8>(1 << 60), OutOfMemory);
        assert_eq!(runtime::last_error(), 0, "our failure is not left for the caller");
        Ok(())
    }

    fn each_call_selects_its_device_and_restores_the_threads(t: &mut Test) -> Result<()> {
        needs(Device::gpu_count()? > 1, "two GPUs")?;
        let second = Device::gpu(1)?.stream()?;
        for (stream, current) in [(&second, 0), (&t.stream, 1)] {
            assert_eq!(runtime::set_device(current), 0);
            let sorted = stream.sort().sorted_keys(&stream.upload(&[2u32, 1])?)?;
            assert_eq!(sorted.to_vec()?, [1, 2]);
            let mut after = -1;
            assert_eq!((runtime::get_device(&mut after), after), (0, current));
        }
        assert_eq!(runtime::set_device(0), 0);
        let data = t.stream.zeros::<u32>(2)?;
        assert_refused!(second.sum(&data), WrongStream);
        Ok(second.wait_for(&t.stream.record()?)?)
    }

    #[cfg(feature = "cuda")]
    fn a_call_opens_no_other_gpu() -> Result<()> {
        needs(Device::gpu_count()? > 1, "two GPUs")?;
        let stream = Device::gpu(1)?.stream()?;
        assert_eq!(stream.upload(&[1u8])?.to_vec()?, [1]);
        let (mut flags, mut is_open) = (0, 0);
        // SAFETY: it writes only those two.
        unsafe { cudarc::driver::sys::cuDevicePrimaryCtxGetState(0, &mut flags, &mut is_open) }
            .result()?;
        assert_eq!(is_open, 0);
        Ok(())
    }

    fn host_memory_passed_as_device_memory_is_an_error(t: &mut Test) -> Result<()> {
        needs(t.is_emulator(), "the emulator")?;
        // A kernel makes a shorter copy, and the runtime cannot check a kernel's pointers.
        let host = vec![1u8; 1 << 16];
        // SAFETY: the emulator checks a copy's pointers before it uses them.
        let view = unsafe { DeviceSlice::from_raw(&t.stream, host.as_ptr(), host.len()) }?;
        assert_refused!(view.to_vec(), Runtime, "invalid value");
        Ok(())
    }
}
