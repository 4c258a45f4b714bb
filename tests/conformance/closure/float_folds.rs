//! A closure's float sums and products are as monotone and as precise as the built-in ones.

use anyhow::Result;
use rocprim::expr::{Expr, Value};
use rocprim::iter::Columns;
use rocprim::{DeviceVec, Segments, bf16, f16};
use rocprim_tests::harness::{Suite, Test};
use rocprim_tests::sample::Sample;

use super::{add_for_each, needs_closures};
use crate::fold::float_checks::{
    FORWARDS, assert_running_sums, layouts, repeated, up_and_down, weights,
};

pub fn register(suite: &mut Suite) {
    add_for_each!(suite, a_closures_running_sum_is_monotone_and_repeats: f16, bf16, f32, f64);
    suite.add(a_sum_beside_other_fields_is_monotone);
    suite.add(a_closures_long_sums_do_not_drift);
    suite.add(no_part_of_a_closures_product_overflows_alone);
}

fn a_closures_running_sum_is_monotone_and_repeats<T>(t: &mut Test) -> Result<()>
where
    T: Sample + Value<Traced = Expr<T>> + Columns<Buffers = DeviceVec<T>>,
{
    needs_closures(t)?;
    for (number, layout) in layouts(t)?.iter().enumerate() {
        let data = weights::<T>(t, layout.len, number % 2 == 0);
        let (input, whole) = (t.stream.upload(&data)?, Segments::rows(1, layout.len)?);
        let chain = input.iter().within(layout.segments.as_ref().unwrap_or(&whole));
        for form in FORWARDS {
            let sums = repeated(t, || match form.is_exclusive {
                true => chain.clone().exclusive_scan(T::of_float(0.25), |a, b| a + b).collect(),
                false => chain.clone().scan(T::of_float(0.25), |a, b| b + a).collect(),
            })?;
            assert_running_sums(&data, &sums, &layout.ranges, 0.25, form);
        }
    }
    Ok(())
}

/// The other fields are the last index, which does not commute, and a count.
fn a_sum_beside_other_fields_is_monotone(t: &mut Test) -> Result<()> {
    needs_closures(t)?;
    for layout in layouts(t)? {
        let data = weights::<f32>(t, layout.len, true);
        let (input, whole) = (t.stream.upload(&data)?, Segments::rows(1, layout.len)?);
        let items = input.iter().enumerate().map(|(i, x)| (x, i, 1u32));
        let items = items.within(layout.segments.as_ref().unwrap_or(&whole));
        let (sums, last, counts) =
            items.scan((0.0, 0, 5), |a, b| (a.0 + b.0, b.1, a.2 + b.2)).collect()?;
        assert_running_sums(&data, &sums.to_vec()?, &layout.ranges, 0.0, FORWARDS[0]);
        assert!(last.to_vec()?.into_iter().eq(0..layout.len as u64));
        let counts = counts.to_vec()?;
        assert!(
            layout
                .ranges
                .iter()
                .all(|range| counts[range.clone()].iter().copied().eq((6..).take(range.len())))
        );
    }
    Ok(())
}

fn a_closures_long_sums_do_not_drift(t: &mut Test) -> Result<()> {
    needs_closures(t)?;
    let len = t.scaled(600_000, 10_000_000, 100_000_000);
    let tenths =
        t.stream.indices(len).map(|_| 0.1f32).scan(0.0, |a, b| a + b).collect()?.read(len - 1)?;
    assert!((f64::from(tenths) / (f64::from(0.1f32) * len as f64) - 1.0).abs() < 3e-7, "{tenths}");

    let len = t.scaled(1 << 17, 1 << 22, 1 << 22);
    let ones = t.stream.indices(len).map(|_| bf16::ONE);
    let sums = ones.clone().scan(bf16::ZERO, |a, b| a + b).collect()?.to_vec()?;
    assert!(sums.into_iter().eq((1..=len).map(|count| bf16::from_f32(count as f32))));
    assert_eq!(ones.reduce(bf16::ZERO, |a, b| a + b)?.to_f32(), len as f32);
    Ok(())
}

fn no_part_of_a_closures_product_overflows_alone(t: &mut Test) -> Result<()> {
    needs_closures(t)?;
    let counting = t.stream.indices(20_000).map(|i| i.cast::<f32>());
    assert_eq!(counting.clone().reduce(1.0, |a, b| a * b)?, 0.0);
    assert_eq!(counting.scan(1.0, |a, b| a * b).collect()?.to_vec()?, [0.0; 20_000]);
    assert_eq!(t.stream.upload(&up_and_down::<f32>(5000))?.iter().reduce(3.0, |a, b| a * b)?, 3.0);
    Ok(())
}
