//! The check that keys are sorted.

use anyhow::Result;
use rocprim_tests::for_types;
use rocprim_tests::harness::{Suite, Test};
use rocprim_tests::layouts::{Layout, assorted};
use rocprim_tests::oracle::{gather, sort_order};
use rocprim_tests::sample::Sample;

use crate::sort::case::Case;

pub fn register(suite: &mut Suite) {
    for_types!(suite, [is_sorted_agrees_with_the_sort]);
}

fn is_sorted_agrees_with_the_sort<K: Sample>(t: &mut Test) -> Result<()> {
    for layout in assorted(t, 3000)?.into_iter().chain([0, 1, 5000].map(Layout::whole)) {
        let bits = (!K::FLOAT && t.rng.bool()).then_some(2..K::BITS);
        let case = Case::<K>::random(t, &layout, bits.clone());
        let mut keys = gather(&case.keys, &case.order);
        for _ in 0..4 {
            let expected = sort_order(&keys, &layout, case.descending, bits.clone()).is_sorted();
            assert_eq!(case.sort(t).is_sorted(&t.stream.upload(&keys)?)?, expected, "{case:?}");
            if layout.len > 1 {
                let i = t.rng.usize(1..layout.len);
                keys.swap(i - 1, i);
            }
        }
    }
    Ok(())
}
