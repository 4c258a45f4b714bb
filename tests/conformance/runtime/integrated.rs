//! The free memory and the cache of an integrated GPU, whose memory is the host's.
//!
//! The emulator stands in for the GPU, and each test writes the files in which Linux reports the host's memory.

use std::{env, fs};

use anyhow::Result;
use rocprim::Device;
use rocprim_tests::emulator;
use rocprim_tests::harness::{Suite, needs};
use tempfile::TempDir;

pub fn register(suite: &mut Suite) {
    suite.add_apart(
        free_memory_is_what_the_host_and_the_control_groups_have_left,
        FIRST_IS_INTEGRATED,
        1,
    );
    suite.add_apart(the_cache_keeps_a_quarter_of_what_the_host_has_left, FIRST_IS_INTEGRATED, 1);
}

pub const FIRST_IS_INTEGRATED: &[(&str, &str)] = &[("SIMT_INTEGRATED", "0")];

/// The files in which Linux tells of the host's memory.
pub struct Host(TempDir);

impl Host {
    pub fn with_available(bytes: usize) -> Result<Self> {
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

    pub fn set_available(&self, bytes: usize) -> Result<()> {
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
