//! Sorts within segments whose lengths stay on the device.

use anyhow::Result;
use rocprim::{Method, bf16};
use rocprim_tests::for_types;
use rocprim_tests::harness::{Suite, Test};
use rocprim_tests::layouts::Layout;
use rocprim_tests::oracle::{argsort_of, gather, sort_order};
use rocprim_tests::sample::{Pattern, Sample, assert_same, noise};

use crate::segments::device_lengths::{layouts, segments_of};

pub fn register(suite: &mut Suite) {
    for_types!(suite, [u8, u32, i64, bf16, f32], [sorts_leave_the_rest]);
    for_types!(suite, [u32, i64, bf16], [very_many_short_segments_are_sorted_beside_long_ones]);
}

fn sorts_leave_the_rest<K: Sample>(t: &mut Test) -> Result<()> {
    let layouts = layouts(t)?;
    check_layouts::<K>(t, &layouts)
}

/// The largest GPUs take the network from about 10,000 segments.
fn very_many_short_segments_are_sorted_beside_long_ones<K: Sample>(t: &mut Test) -> Result<()> {
    let end = t.scaled(3, 40, 40);
    let mut lengths: Vec<usize> = (0..10_000).map(|_| t.rng.usize(..end)).collect();
    let capacity = lengths.iter().sum::<usize>() + 5;
    let short = Layout::on_device(t, &lengths, capacity, capacity)?;
    for (segment, len) in
        [(0, 4096), (9, 70), (10, 600), (5000, 4097), (9999, t.scaled(6000, 6000, 900_000))]
    {
        lengths[segment] = len;
    }
    let total = lengths.iter().sum();
    let mixed = Layout::on_device(t, &lengths, total, total)?;
    check_layouts::<K>(t, &[mixed, short])
}

fn check_layouts<K: Sample>(t: &mut Test, layouts: &[Layout]) -> Result<()> {
    // `Auto` sorts a small capacity as a whole array.
    let of_method = |method| layouts.iter().map(move |layout| (method, layout));
    let cases = of_method(Method::Auto).chain(of_method(Method::Distribution));
    for (number, (method, layout)) in cases.enumerate() {
        let (stream, descending) = (&t.stream, number % 2 == 1);
        let data = [Pattern::Random, Pattern::Special, Pattern::Ties][number % 3]
            .make::<K>(&mut t.rng, layout.len);
        let (wide, order) =
            (noise::<[u8; 3]>(&mut t.rng, layout.len), sort_order(&data, layout, descending, None));
        let sort = stream.sort().within(segments_of(layout)).method(if number % 7 == 5 {
            Method::Radix
        } else {
            method
        });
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
