//! A known defect of rocPRIM's scan, which shows only now and then, is avoided.

use anyhow::Result;
use rocprim::op::Sum;
use rocprim_tests::harness::{Suite, Test, needs};
use rocprim_tests::{emulator, vendor};

pub fn register(suite: &mut Suite) {
    suite.add_for::<u64, _>(an_old_scan_has_no_wide_look_back);
}

fn an_old_scan_has_no_wide_look_back(t: &mut Test) -> Result<()> {
    let is_affected = vendor::is_rocprim_before([3, 2]);
    needs(t.is_emulator() && is_affected, "the emulator, with ROCm before 6.2")?;
    t.needs::<u32>()?;
    t.stream.scan(Sum).inclusive_in_place(&mut t.stream.zeros::<u64>(20_000)?)?;
    assert_eq!(emulator::kernel_launches(c"lookback"), 0);
    t.stream.scan(Sum).inclusive_in_place(&mut t.stream.zeros::<u32>(20_000)?)?;
    assert_ne!(emulator::kernel_launches(c"lookback"), 0);
    Ok(())
}
