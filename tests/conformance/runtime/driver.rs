//! What the kernel driver shows of a GPU that the HIP runtime does not count, or misnames.
//!
//! Each test lays out the driver's files for the emulator.

use std::{env, fs};

use anyhow::Result;
use rocprim::{Backend, Device};
use rocprim_tests::harness::{Suite, needs};
use rocprim_tests::{assert_refused, emulator, vendor};
use tempfile::TempDir;

const KFD: &str = "dev/kfd";
const RENDER_NODE: &str = "dev/dri/renderD128";
/// What the driver says of each GPU that is emulated. Old runtimes are checked for code for it first.
const VERSIONS: [(&str, u32); 4] =
    [("gfx90a", 90010), ("gfx942", 90402), ("gfx1030", 100300), STRIX_HALO];
const STRIX_HALO: (&str, u32) = ("gfx1151", 110501);

pub fn register(suite: &mut Suite) {
    const NONE: (&str, &str) = ("SIMT_DEVICES", "0");
    suite.add_apart(a_gpu_that_the_runtime_rejects_is_an_error, &[NONE], 1);
    suite.add_apart(a_chosen_gpu_is_not_hidden, &[NONE, ("HIP_VISIBLE_DEVICES", "0")], 1);
    suite.add_apart(a_hidden_gpu_leaves_the_host, &[NONE, ("HIP_VISIBLE_DEVICES", "-1")], 1);
    suite.add_apart(a_missing_device_file_is_named, &[NONE], 1);
    suite.add_apart(a_container_given_no_gpu_has_the_host, &[NONE], 1);
    suite.add_apart(an_old_runtime_is_not_started_beside_a_gpu_with_no_code, &[], 1);
    let renaming = &[("HSA_OVERRIDE_GFX_VERSION", "11.0.0")];
    suite.add_apart(a_renamed_gfx1151_reaches_no_partition_kernel, renaming, 1);
}

struct Machine {
    _root: TempDir,
    gpu: &'static str,
}

/// A machine whose driver lists a CPU and a GPU, and which has these device files.
fn machine(device_files: &[&str]) -> Result<Machine> {
    needs(emulator::is_present(), "the emulator")?;
    let targets = rocprim::BuildInfo::get().expect("a GPU build").targets;
    let is_built = |(name, _): &(&str, u32)| targets[0] == *name;
    machine_with(VERSIONS.into_iter().find(is_built).expect("an emulated target"), device_files)
}

fn machine_with((gpu, version): (&'static str, u32), device_files: &[&str]) -> Result<Machine> {
    let root = TempDir::new()?;
    let write = |path: &str, text: &str| {
        let file = root.path().join(path);
        fs::create_dir_all(file.parent().expect("a folder"))?;
        fs::write(file, text)
    };
    for (node, (version, minor)) in [(0, 0), (version, 128)].into_iter().enumerate() {
        write(
            &format!("sys/class/kfd/kfd/topology/nodes/{node}/properties"),
            &format!("simd_count 4\ngfx_target_version {version}\ndrm_render_minor {minor}\n"),
        )?;
    }
    for path in device_files {
        write(path, "")?;
    }
    // SAFETY: the test has the process to itself, and no other thread reads the environment.
    unsafe { env::set_var("SIMT_DRIVER", root.path()) };
    Ok(Machine { _root: root, gpu })
}

fn a_gpu_that_the_runtime_rejects_is_an_error() -> Result<()> {
    let machine = machine(&[KFD, RENDER_NODE])?;
    assert_refused!(Device::best(), Runtime, machine.gpu, "HIP_VISIBLE_DEVICES=-1");
    Ok(())
}

fn a_chosen_gpu_is_not_hidden() -> Result<()> {
    let machine = machine(&[KFD, RENDER_NODE])?;
    assert_refused!(Device::best(), Runtime, machine.gpu);
    Ok(())
}

fn a_hidden_gpu_leaves_the_host() -> Result<()> {
    let _machine = machine(&[KFD, RENDER_NODE])?;
    assert_eq!(Device::best()?.backend(), Backend::Host);
    Ok(())
}

fn a_missing_device_file_is_named() -> Result<()> {
    for (present, message) in [
        (&[KFD][..], "/dev/dri is missing"),
        (&[RENDER_NODE], "/dev/kfd is missing"),
        (&[KFD, "dev/dri/renderD129"], "/dev/dri/renderD128 is missing"),
    ] {
        let _machine = machine(present)?;
        assert_refused!(Device::best(), Runtime, message, "--device /dev/kfd --device /dev/dri");
    }
    Ok(())
}

fn a_container_given_no_gpu_has_the_host() -> Result<()> {
    let _machine = machine(&[])?;
    assert_eq!(Device::best()?.backend(), Backend::Host);
    Ok(())
}

/// The real one would abort the process.
fn an_old_runtime_is_not_started_beside_a_gpu_with_no_code() -> Result<()> {
    let is_old = vendor::is_rocprim_before([2, 13]);
    needs(emulator::is_present() && is_old, "the emulator, with HIP before 5.6")?;
    let _machine = machine_with(("gfx908", 90008), &[KFD, RENDER_NODE])?;
    assert_refused!(Device::gpu_count(), UnsupportedGpu, "GPU_TARGETS=gfx908");
    Ok(())
}

fn a_renamed_gfx1151_reaches_no_partition_kernel() -> Result<()> {
    needs(emulator::is_present(), "the emulator")?;
    let _machine = machine_with(STRIX_HALO, &[KFD, RENDER_NODE])?;
    let device = Device::gpu(0)?;
    let stream = device.stream()?;
    // rocPRIM partitions the segments of a sort from 3000 of them.
    let (mut keys, rows) =
        (stream.upload(&[2u32, 1].repeat(3100))?, rocprim::Segments::rows(3100, 2)?);
    stream.sort().method(rocprim::Method::Radix).within(&rows).keys(&mut keys)?;
    assert_eq!(keys.to_vec()?, [1, 2].repeat(3100));
    assert_eq!(emulator::kernel_launches(c"partition"), 0);
    assert!(device.defects()?.iter().any(|defect| defect.contains("can hang")));
    Ok(())
}
