//! An integrated GPU, whose memory is the host's; and a GPU whose driver will not say what is free. The emulator stands in
//! for the GPU, and files of the test's own for the host's figures.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::{env, fs};

use anyhow::Result;
use rocprim::{Device, SliceSorter};
use rocprim_tests::harness::{Suite, Test, needs};
use rocprim_tests::sample::noise;
use rocprim_tests::{assert_refused, emulator};
use tempfile::TempDir;

pub fn register(suite: &mut Suite) {
    const FIRST_IS_INTEGRATED: &[(&str, &str)] = &[("SIMT_INTEGRATED", "0")];
    suite.add_apart(
        free_memory_is_what_the_host_and_the_control_groups_have_left,
        FIRST_IS_INTEGRATED,
        1,
    );
    suite.add_apart(a_sorter_leaves_the_host_room_for_its_copy, FIRST_IS_INTEGRATED, 1);
    suite.add_apart(the_cache_keeps_a_quarter_of_what_the_host_has_left, FIRST_IS_INTEGRATED, 1);
    suite.add_apart(a_tuning_fits_what_the_host_has_left, FIRST_IS_INTEGRATED, 1);
    suite.add_for::<u32, _>(a_sorter_does_not_need_the_query_of_free_memory);
}

/// The files in which Linux tells of the host's memory.
struct Host(TempDir);

impl Host {
    fn with_available(bytes: usize) -> Result<Self> {
        needs(emulator::is_present(), "the emulator")?;
        let host = Self(tempfile::tempdir()?);
        // SAFETY: this process has no other thread that reads the environment now.
        unsafe { env::set_var("SIMT_HOST", host.0.path()) };
        host.set_available(bytes)?;
        Ok(host)
    }

    fn write(&self, path: &str, text: &str) -> Result<()> {
        let path = self.0.path().join(path);
        fs::create_dir_all(path.parent().expect("a folder"))?;
        Ok(fs::write(path, text)?)
    }

    fn set_available(&self, bytes: usize) -> Result<()> {
        let kib = bytes / 1024;
        self.write(
            "proc/meminfo",
            &format!("MemTotal: 99999999 kB\nMemFree: 4 kB\nMemAvailable:   {kib} kB\n"),
        )
    }
}

fn free_on(device: &Device) -> Result<usize> {
    Ok(device.memory()?.expect("a GPU").free)
}

fn free_memory_is_what_the_host_and_the_control_groups_have_left() -> Result<()> {
    emulator::needs_discrete_gpus()?;
    let host = Host::with_available(900 << 10)?;
    let (integrated, discrete) = (Device::gpu(0)?, Device::gpu(1)?);
    assert!(integrated.is_integrated() && !discrete.is_integrated());
    assert_eq!(free_on(&integrated)?, 900 << 10);

    // The job's limit is on the parent of the process's own group.
    host.write("proc/self/cgroup", "0::/job/step\n")?;
    for (group, limit, usage) in [("job", "800000", "500000"), ("job/step", "max", "400000")] {
        host.write(&format!("sys/fs/cgroup/{group}/memory.max"), &format!("{limit}\n"))?;
        host.write(&format!("sys/fs/cgroup/{group}/memory.current"), &format!("{usage}\n"))?;
    }
    host.write(
        "sys/fs/cgroup/job/memory.stat",
        "anon 300000\ninactive_file 100000\nactive_file 50000\n",
    )?;
    assert_eq!(free_on(&integrated)?, 450_000);

    // A container of the first version has its own group at the root, under the name that the group has outside.
    host.write("proc/self/cgroup", "5:cpu,cpuacct:/other\n4:memory:/containers/a\n")?;
    host.write("sys/fs/cgroup/memory/memory.limit_in_bytes", "700000\n")?;
    host.write("sys/fs/cgroup/memory/memory.usage_in_bytes", "600000\n")?;
    host.write("sys/fs/cgroup/memory/memory.stat", "inactive_file 1\ntotal_inactive_file 20000\n")?;
    assert_eq!(free_on(&integrated)?, 120_000);
    assert!(free_on(&discrete)? > 1 << 30);
    Ok(())
}

/// Sorts the keys, checks them, and says whether they went to the GPU in several chunks.
fn sorts_in_chunks(sorter: SliceSorter<'_>, keys: &[u32]) -> Result<bool> {
    let (mut sorted, mut expected, reports) = (keys.to_vec(), keys.to_vec(), AtomicUsize::new(0));
    sorter.progress(|_| _ = reports.fetch_add(1, Ordering::Relaxed)).sort(&mut sorted)?;
    expected.sort_unstable();
    assert!(sorted == expected);
    // One chunk is reported on its way up and on its way down.
    Ok(reports.into_inner() > 2)
}

fn a_sorter_leaves_the_host_room_for_its_copy() -> Result<()> {
    let host = Host::with_available(1 << 30)?;
    let device = Device::gpu(0)?;
    needs(device.supports::<u32>(), "the type u32")?;
    let keys = noise::<u32>(&mut fastrand::Rng::with_seed(1), SliceSorter::SHORT);
    let bytes = size_of_val(&keys[..]);
    let on_gpu = bytes + device.stream()?.sort().scratch_for_keys::<u32>(keys.len())?;
    let sorter = SliceSorter::new(&[device]);
    assert!(!sorts_in_chunks(sorter.clone(), &keys)?);

    // The GPU's part would fit, but not beside the copy.
    host.set_available(on_gpu + bytes - 4096)?;
    assert!(sorts_in_chunks(sorter.clone(), &keys)?);

    host.set_available(bytes - 4096)?;
    let mut unsorted = keys.clone();
    assert_refused!(sorter.sort(&mut unsorted), OutOfMemory);
    assert!(unsorted == keys);
    Ok(())
}

fn the_cache_keeps_a_quarter_of_what_the_host_has_left() -> Result<()> {
    emulator::needs_discrete_gpus()?;
    let _host = Host::with_available(4 << 20)?;
    needs(env::var_os("ROCPRIM_MEMORY_CACHE").is_none(), "the memory cache")?;
    for (index, is_kept) in [(0, false), (1, true)] {
        let stream = Device::gpu(index)?.stream()?;
        drop(stream.zeros::<u8>(2 << 20)?);
        // A cache shrinks when a request finds nothing to reuse.
        let _other_size = stream.zeros::<u8>(1)?;
        assert_eq!(stream.cached_bytes() != 0, is_kept, "GPU {index}");
    }
    Ok(())
}

fn a_tuning_fits_what_the_host_has_left() -> Result<()> {
    let _host = Host::with_available(48 << 10)?;
    let device = Device::gpu(0)?;
    needs(device.supports::<u32>(), "the type u32")?;
    let report = device.tuner().max_len(1 << 13).run()?.to_string();
    assert!(report.contains("on up to 1024 elements"), "{report}");
    Ok(())
}

fn a_sorter_does_not_need_the_query_of_free_memory(t: &mut Test) -> Result<()> {
    needs(t.is_emulator(), "the emulator")?;
    emulator::Operation::MemoryQuery.fail(0, u64::MAX);
    let keys = noise::<u32>(&mut t.rng, SliceSorter::SHORT);
    let sorter = SliceSorter::new(&[t.device().clone()]);
    assert!(!sorts_in_chunks(sorter.clone(), &keys)?);
    assert!(sorts_in_chunks(sorter.memory_limit(size_of_val(&keys[..])), &keys)?);
    Ok(())
}
