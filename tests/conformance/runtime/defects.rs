//! A device names the known defects of its vendor libraries.

use anyhow::Result;
use rocprim::Device;
use rocprim_tests::harness::{self, Suite, Test, needs};
use rocprim_tests::vendor;

pub fn register(suite: &mut Suite) {
    suite.add(known_defects_are_named);
    suite.add_apart(a_newer_runtime_has_fewer_defects, &[("SIMT_RUNTIME_VERSION", "7.15.0")], 1);
}

fn names_defect(device: &Device, text: &str) -> Result<bool> {
    Ok(device.defects()?.iter().any(|defect| defect.contains(text)))
}

fn known_defects_are_named(t: &mut Test) -> Result<()> {
    let device = t.device();
    assert_eq!(names_defect(device, "can hang")?, vendor::partition_may_hang(device));
    assert_eq!(names_defect(device, "radix sorts and scan")?, vendor::look_back_may_hang(device));
    if t.is_simulated() {
        assert_eq!(
            names_defect(device, "registers")?,
            device.architecture().starts_with("gfx1151")
        );
    }
    Ok(())
}

fn a_newer_runtime_has_fewer_defects() -> Result<()> {
    let t = harness::test()?;
    needs(t.is_emulator() && t.device().architecture() == "gfx1151", "the emulator, as gfx1151")?;
    assert!(!names_defect(t.device(), "registers")?);
    Ok(())
}
