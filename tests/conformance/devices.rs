//! Choosing and describing devices.

use anyhow::Result;
use rocprim::{Backend, BuildInfo, Device, Error};
use rocprim_tests::harness::{Suite, Test, needs};
use rocprim_tests::{assert_refused, emulator};

pub fn register(suite: &mut Suite) {
    suite.add(the_best_device_is_the_one_under_test);
    suite.add(an_index_past_the_last_gpu_is_refused);
    suite.add_apart(
        with_no_gpu_the_host_is_best,
        &[("SIMT_DEVICES", "0"), ("CUDA_VISIBLE_DEVICES", ""), ("HIP_VISIBLE_DEVICES", "-1")],
        1,
    );
    suite.add_apart(
        a_gpu_with_no_code_is_an_error_before_any_launch,
        &[("SIMT_GPU", "gfx1100")],
        1,
    );
}

fn the_best_device_is_the_one_under_test(t: &mut Test) -> Result<()> {
    let best = Device::best()?;
    assert_eq!(&best, t.device());
    assert_eq!(best.backend(), BuildInfo::get().map_or(Backend::Host, |build| build.backend));
    assert_eq!(best.index(), t.is_gpu().then_some(0));
    for part in [best.name(), best.architecture(), &best.backend().to_string()] {
        assert!(!part.is_empty() && best.to_string().contains(part), "{best}");
    }
    assert_eq!(
        best.memory()?.map(|memory| 0 < memory.free && memory.free <= memory.total),
        t.is_gpu().then_some(true)
    );
    Ok(())
}

fn an_index_past_the_last_gpu_is_refused(t: &mut Test) -> Result<()> {
    for index in [Device::gpu_count()?, 1 << 32] {
        if t.is_gpu() {
            assert_refused!(Device::gpu(index), NoDevice, &index.to_string());
        } else {
            assert_eq!(Device::gpu(index), Err(Error::NoGpuBackend));
        }
    }
    Ok(())
}

fn with_no_gpu_the_host_is_best() -> Result<()> {
    needs(BuildInfo::get().is_some(), "a GPU back end")?;
    assert_refused!(Device::gpu(0), NoDevice, "no device");
    let stream = Device::best()?.stream()?;
    assert_eq!((Device::gpu_count()?, stream.device().backend()), (0, Backend::Host));
    assert_eq!(stream.sum(&stream.upload(&[1i16, 2])?)?, 3);
    Ok(())
}

fn a_gpu_with_no_code_is_an_error_before_any_launch() -> Result<()> {
    needs(emulator::is_present(), "the emulator")?;
    let built = BuildInfo::get().expect("a GPU build").targets.join(" ");
    let message = format!(
        "this build holds code for {built} but the GPU is gfx1100: rebuild with GPU_TARGETS=gfx1100"
    );
    assert_refused!(Device::gpu(0), UnsupportedGpu, &message);
    assert_refused!(Device::best(), UnsupportedGpu);
    assert_eq!(emulator::Operation::Launch.count(), 0);
    Ok(())
}
