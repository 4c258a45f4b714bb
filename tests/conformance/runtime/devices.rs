//! Choosing and describing devices.

use anyhow::Result;
use rocprim::{Backend, BuildInfo, Device, Error};
use rocprim_tests::harness::{Suite, Test, needs};
use rocprim_tests::{assert_refused, emulator};

pub fn register(suite: &mut Suite) {
    suite.add(the_best_device_is_the_one_under_test);
    suite.add(an_index_past_the_last_gpu_is_refused);
    suite.add(a_gpu_is_found_by_its_vendors_index);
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
    suite.add_apart(
        a_discrete_gpu_is_better_than_an_integrated_one,
        &[("SIMT_INTEGRATED", "0")],
        1,
    );
    suite.add_apart(
        a_lone_integrated_gpu_is_best,
        &[("SIMT_INTEGRATED", "0"), ("SIMT_DEVICES", "1")],
        1,
    );
    suite.add_apart(
        a_gpu_with_code_is_better_than_one_without,
        &[("SIMT_GPU", "gfx1100,built")],
        1,
    );
    suite.add_apart(
        a_gpu_that_stops_the_loader_is_named,
        &[("SIMT_GPU", "gfx1036,built"), ("SIMT_LOADER_STOPS", "1")],
        1,
    );
    suite.add_apart(
        a_discrete_gpu_that_stops_the_loader_is_named,
        &[("SIMT_GPU", "gfx1100,built"), ("SIMT_LOADER_STOPS", "1")],
        1,
    );
    suite.add_apart(
        renumbered_gpus_are_not_named_by_index,
        &[("SIMT_GPU", "gfx1100,built"), ("HIP_VISIBLE_DEVICES", "2,3")],
        1,
    );
    suite.add_apart(an_override_is_suggested_only_where_it_helps, &[("SIMT_GPU", "gfx1032")], 1);
    suite.add_apart(a_stream_does_not_need_the_query_of_free_memory, &[], 1);
}

/// Skips the test off the emulator. Gives the one target that is built in.
fn emulated_target() -> Result<String> {
    needs(emulator::is_present(), "the emulator")?;
    Ok(BuildInfo::get().expect("a GPU build").targets.join(" "))
}

fn the_best_device_is_the_one_under_test(t: &mut Test) -> Result<()> {
    let best = Device::best()?;
    // Beside other GPUs, a card's GPU 0 may be an integrated one.
    needs(
        !t.is_card() || Device::gpu_count()? == 1 || best.index() == Some(0),
        "GPU 0 to be the best",
    )?;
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

fn a_gpu_is_found_by_its_vendors_index(t: &mut Test) -> Result<()> {
    t.needs_gpu()?;
    let backend = t.device().backend();
    assert_eq!(&Device::gpu_of(backend, t.device().vendor_index().expect("a GPU"))?, t.device());
    assert_eq!(t.device().build_info().map(|build| build.backend), Some(backend));
    assert_refused!(Device::gpu_of(backend, 99), NoDevice, "99");
    assert_refused!(Device::gpu_of(Backend::Host, 0), InvalidArgument, "host");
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
    let built = emulated_target()?;
    let message = format!(
        "this build holds code for {built} but the GPU is gfx1100: rebuild with GPU_TARGETS=gfx1100"
    );
    assert_refused!(Device::gpu(0), UnsupportedGpu, &message);
    assert_refused!(Device::best(), UnsupportedGpu);
    assert_eq!(emulator::Operation::Launch.count(), 0);
    Ok(())
}

fn a_discrete_gpu_is_better_than_an_integrated_one() -> Result<()> {
    emulator::needs_discrete_gpus()?;
    assert_eq!(Device::best()?.index(), Some(1));
    Ok(())
}

fn a_lone_integrated_gpu_is_best() -> Result<()> {
    emulated_target()?;
    assert_eq!(Device::best()?.index(), Some(0));
    Ok(())
}

fn a_gpu_with_code_is_better_than_one_without() -> Result<()> {
    emulator::needs_discrete_gpus()?;
    let built = emulated_target()?;
    let stream = Device::best()?.stream()?;
    assert_eq!(stream.device().index(), Some(1));
    assert_eq!(stream.filled(3, 7u32)?.to_vec()?, [7; 3]);
    let add = format!("GPU_TARGETS=gfx1100,{built}");
    assert_refused!(Device::gpu(0), UnsupportedGpu, &add, "HIP_VISIBLE_DEVICES=1");
    Ok(())
}

fn a_gpu_that_stops_the_loader_is_named() -> Result<()> {
    emulator::needs_discrete_gpus()?;
    let add = format!("GPU_TARGETS=gfx1036,{}", emulated_target()?);
    let cause = "none for the gfx1036";
    assert_refused!(Device::best(), UnsupportedGpu, cause, &add, "HIP_VISIBLE_DEVICES=1");
    Ok(())
}

/// A gfx1036 is integrated, and so is passed over whether or not it has code.
fn a_discrete_gpu_that_stops_the_loader_is_named() -> Result<()> {
    emulator::needs_discrete_gpus()?;
    emulated_target()?;
    assert_refused!(Device::best(), UnsupportedGpu, "none for the gfx1100");
    Ok(())
}

fn renumbered_gpus_are_not_named_by_index() -> Result<()> {
    emulated_target()?;
    assert_refused!(Device::gpu(0), UnsupportedGpu, "take that GPU out of HIP_VISIBLE_DEVICES");
    Ok(())
}

fn an_override_is_suggested_only_where_it_helps() -> Result<()> {
    let helps = emulated_target()? == "gfx1030";
    let message = Device::best().expect_err("gfx1032 is not built in").to_string();
    assert_eq!(message.contains("HSA_OVERRIDE_GFX_VERSION=10.3.0"), helps, "{message}");
    Ok(())
}

fn a_stream_does_not_need_the_query_of_free_memory() -> Result<()> {
    needs(emulator::is_present(), "the emulator")?;
    emulator::Operation::MemoryQuery.fail(0, u64::MAX);
    let device = Device::gpu(0)?;
    assert_refused!(device.memory(), Runtime);
    assert_eq!(device.stream()?.upload(&[1u32, 2])?.to_vec()?, [1, 2]);
    Ok(())
}
