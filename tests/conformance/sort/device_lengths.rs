//! Sorts within segments whose lengths stay on the device.

use anyhow::Result;
use rocprim::{Method, bf16};
use rocprim_tests::for_types;
use rocprim_tests::harness::{Suite, Test};
use rocprim_tests::oracle::{argsort_of, gather, sort_order};
use rocprim_tests::sample::{Pattern, Sample, assert_same, noise};

use crate::segments::device_lengths::{layouts, segments_of};

pub fn register(suite: &mut Suite) {
    for_types!(suite, [u8, u32, i64, bf16, f32], [sorts_leave_the_rest]);
}

fn sorts_leave_the_rest<K: Sample>(t: &mut Test) -> Result<()> {
    for (number, layout) in layouts(t)?.iter().enumerate() {
        let (stream, descending) = (&t.stream, number % 2 == 1);
        let data = [Pattern::Random, Pattern::Special, Pattern::Ties][number % 3]
            .make::<K>(&mut t.rng, layout.len);
        let (wide, order) =
            (noise::<[u8; 3]>(&mut t.rng, layout.len), sort_order(&data, layout, descending, None));
        let sort = stream
            .sort()
            .within(segments_of(layout))
            .method([Method::Auto, Method::Radix][number / 4]);
        let sort = if descending { sort.descending() } else { sort };
        let mut keys = stream.upload(&data)?;
        assert!(sort.is_sorted(&keys)? == order.iter().copied().eq(0..layout.len), "{layout:?}");
        assert_eq!(sort.indices(&keys)?.to_vec()?, argsort_of(&order, layout), "{layout:?}");
        assert_same(&sort.sorted_keys(&keys)?.to_vec()?, &gather(&data, &order), layout);
        let mut values = stream.upload(&wide)?;
        sort.pairs(&mut keys, &mut values)?;
        assert_same(&keys.to_vec()?, &gather(&data, &order), layout);
        assert_same(&values.to_vec()?, &gather(&wide, &order), layout);
        assert!(sort.is_sorted(&keys)?);
    }
    Ok(())
}
