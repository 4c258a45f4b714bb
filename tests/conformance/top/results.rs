//! `top` and `nth` give what a stable sort puts at those positions.

use anyhow::Result;
use rocprim_tests::for_types;
use rocprim_tests::harness::{Suite, Test};
use rocprim_tests::layouts::Layout;
use rocprim_tests::sample::Sample;

use crate::sort::case::Case;

pub fn register(suite: &mut Suite) {
    for_types!(suite, [top_is_the_start_of_the_stable_sort]);
}

fn top_is_the_start_of_the_stable_sort<K: Sample>(t: &mut Test) -> Result<()> {
    let whole = Layout::whole(t.scaled(3000, 30_000, 300_000));
    for layout in [
        whole,
        Layout::rows(0, 3)?,
        Layout::strided(5, 70, 75)?,
        Layout::with_gaps(t, &[9, 300, 12], 4)?,
    ] {
        let case = Case::<K>::random(t, &layout, None);
        let shortest = layout.ranges.iter().map(|range| range.len()).min().unwrap_or(2);
        for kept in [0..0, 0..1, 0..shortest.min(50), 0..shortest, shortest / 2..shortest / 2 + 1] {
            case.check_top(t, kept)?;
        }
    }
    Ok(())
}
