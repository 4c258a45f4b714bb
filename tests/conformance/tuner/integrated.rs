//! Tuning an integrated GPU, whose memory is the host's.

use anyhow::Result;
use rocprim::Device;
use rocprim_tests::harness::{Suite, needs};

use crate::runtime::integrated::{FIRST_IS_INTEGRATED, Host};

pub fn register(suite: &mut Suite) {
    suite.add_apart(a_tuning_fits_what_the_host_has_left, FIRST_IS_INTEGRATED, 1);
}

fn a_tuning_fits_what_the_host_has_left() -> Result<()> {
    let _host = Host::with_available(48 << 10)?;
    let device = Device::gpu(0)?;
    needs(device.supports::<u32>(), "the type u32")?;
    let report = device.tuner().max_len(1 << 13).run()?.to_string();
    assert!(report.contains("on up to 1024 elements"), "{report}");
    Ok(())
}
