//! The scratch that a sort saves when the caller gives it a spare buffer.

use anyhow::Result;
use rocprim::{Method, Segments};
use rocprim_tests::harness::{Suite, Test};

pub fn register(suite: &mut Suite) {
    suite.add_for::<u32, _>(a_spare_buffer_replaces_the_scratch);
}

/// What is left is the digit counts of each tile: a quarter of the keys' size on ROCm 5.7, and less elsewhere.
fn a_spare_buffer_replaces_the_scratch(t: &mut Test) -> Result<()> {
    t.needs_gpu()?;
    let (len, rows) = (1 << 28, Segments::rows(1 << 14, 1 << 14)?);
    for sort in
        [t.stream.sort(), t.stream.sort().method(Method::Merge), t.stream.sort().within(&rows)]
    {
        assert!(sort.scratch_for_keys::<u32>(len)? >= 4 * len);
        for bytes in [
            sort.scratch_for_spare::<u32, ()>(len)?,
            sort.scratch_for_spare::<u32, u8>(len)?,
            sort.scratch_for_spare::<u32, u64>(len)?,
            sort.scratch_for_spare::<u32, [u32; 5]>(len)?,
        ] {
            assert!(bytes < 4 * len / 3, "{bytes}");
        }
    }
    Ok(())
}
