//! Sums and products of floats: they repeat, a running sum is monotone, and little is lost to rounding.

use std::ops::Range;

use anyhow::Result;
use rocprim::expr::{Expr, Value};
use rocprim::iter::Columns;
use rocprim::op::{Product, Sum};
use rocprim::{DeviceVec, Segments, bf16, f16};
use rocprim_tests::harness::{Suite, Test, needs};
use rocprim_tests::layouts::{Layout, mixed_lengths};
use rocprim_tests::sample::{Sample, assert_same};
use rocprim_tests::{for_types, within};

use crate::closures::{add_for_each, needs_closures};

pub fn register(suite: &mut Suite) {
    for_types!(
        suite,
        [f16, bf16, f32, f64],
        [
            a_running_sum_is_monotone_and_repeats,
            no_part_of_a_product_overflows_alone,
            a_nan_total_is_the_types_nan
        ]
    );
    add_for_each!(suite, a_closures_running_sum_is_monotone_and_repeats: f16, bf16, f32, f64);
    suite.add(a_sum_beside_other_fields_is_monotone);
    suite.add_for::<f32, _>(a_running_sum_by_key_or_widened_is_monotone);
    suite.add_for::<f32, _>(every_reduction_repeats);
    suite.add_for::<f32, _>(long_sums_of_one_number_do_not_drift);
    suite.add_for::<f64, _>(long_sums_of_doubles_keep_their_last_digits);
    suite.add(a_closures_long_sums_do_not_drift);
    suite.add(no_part_of_a_closures_product_overflows_alone);
}

/// Numbers of very different sizes, of which many are zeros. With `has_negatives`, a few are below zero.
fn weights<T: Sample>(t: &mut Test, len: usize, has_negatives: bool) -> Vec<T> {
    let mut weight = || match t.rng.u8(..10) {
        0..3 => 0.0,
        3 if has_negatives => -t.rng.f64() / 64.0,
        _ => (-20.0 * t.rng.f64()).exp() / 64.0,
    };
    (0..len).map(|_| T::of_float(weight())).collect()
}

/// Within a tile, across tiles, and across groups of tiles.
fn layouts(t: &mut Test) -> Result<Vec<Layout>> {
    let long = t.scaled(140_001, 100_003, 1 << 22);
    let lengths = mixed_lengths(t, 200, long / 2);
    Ok(vec![
        Layout::whole(100),
        Layout::whole(long),
        Layout::rows(3, long / 3)?,
        Layout::rows(300, 77)?,
        Layout::with_gaps(t, &lengths, 30)?,
    ])
}

#[derive(Clone, Copy, Debug)]
struct Form {
    is_reversed: bool,
    is_exclusive: bool,
}

const FORWARDS: [Form; 2] = [
    Form { is_reversed: false, is_exclusive: false },
    Form { is_reversed: false, is_exclusive: true },
];

/// Each sum is near the exact one from `start`, and moves from the one before it only in the direction of its element.
#[track_caller]
fn assert_running_sums<T: Sample, W: Sample>(
    data: &[T],
    sums: &[W],
    ranges: &[Range<usize>],
    start: f64,
    form: Form,
) {
    let epsilon = W::of_bits(W::of_int(1).bits() + 1).float() - 1.0;
    for range in ranges {
        let mut order: Vec<usize> = range.clone().collect();
        if form.is_reversed {
            order.reverse();
        }
        let results = order.iter().skip(form.is_exclusive.into()).map(|&i| sums[i].float());
        let (mut before, mut exact, mut magnitude) = (start, start, start.abs());
        for (&i, sum) in order.iter().zip(results) {
            let element = data[i].float();
            (exact, magnitude) = (exact + element, magnitude + element.abs());
            let is_monotone = (element < 0.0 || sum >= before) && (element > 0.0 || sum <= before);
            assert!(
                is_monotone,
                "{before:e} and {element:e} gave {sum:e}, at {i} in {range:?}, {form:?}"
            );
            // The plain `f64` sum here drifts too.
            let tolerance =
                magnitude * if W::BITS == 16 { epsilon } else { (16.0 * epsilon).max(1e-11) };
            let is_near = (sum - exact).abs() <= tolerance + W::of_bits(1).float();
            assert!(is_near, "{sum:e} is not {exact:e}, at {i} in {range:?}, {form:?}");
            before = sum;
        }
    }
}

/// Gives the result, once it has come out with the same bits several times.
#[track_caller]
fn repeated<T: Sample>(
    t: &Test,
    call: impl Fn() -> rocprim::Result<DeviceVec<T>>,
) -> Result<Vec<T>> {
    let first = call()?.to_vec()?;
    for _ in 0..t.scaled(0, 1, 5) {
        assert_same(&call()?.to_vec()?, &first, "another run");
    }
    Ok(first)
}

fn a_running_sum_is_monotone_and_repeats<T: Sample>(t: &mut Test) -> Result<()> {
    for (number, layout) in layouts(t)?.iter().enumerate() {
        let data = weights::<T>(t, layout.len, number % 2 == 1);
        let input = t.stream.upload(&data)?;
        for form in
            FORWARDS.into_iter().chain(FORWARDS.map(|form| Form { is_reversed: true, ..form }))
        {
            let scan = within!(t.stream.scan(Sum), layout);
            let scan = if form.is_reversed { scan.reverse() } else { scan };
            let start = if form.is_exclusive { 0.25 } else { 0.0 };
            let sums = repeated(t, || match form.is_exclusive {
                true => scan.exclusive(&input, T::of_float(start)),
                false => scan.inclusive(&input),
            })?;
            assert_running_sums(&data, &sums, &layout.ranges, start, form);
        }
    }
    Ok(())
}

fn a_running_sum_by_key_or_widened_is_monotone(t: &mut Test) -> Result<()> {
    t.needs::<f16>()?;
    // On a simulated GPU too, one run has many groups of tiles.
    let (len, run_len) = (500_000, 450_000);
    let keys: Vec<f32> = (0..len).map(|i| (i / run_len) as f32).collect();
    let data = weights::<f16>(t, len, false);
    let (keys, input) = (t.stream.upload(&keys)?, t.stream.upload(&data)?);
    let sums = repeated(t, || t.stream.scan(Sum.widen::<f32>()).by_key(&keys).inclusive(&input))?;
    assert_running_sums(&data, &sums, &[0..run_len, run_len..len], 0.0, FORWARDS[0]);
    Ok(())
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

fn every_reduction_repeats(t: &mut Test) -> Result<()> {
    needs(!t.is_simulated(), "a device whose threads race").and(t.needs::<u32>())?;
    let len = t.scaled(0, 300_000, 1 << 22);
    let data: Vec<f32> = (0..len).map(|_| 1.0 + (t.rng.f32() - 0.5) / 64.0).collect();
    let keys: Vec<u32> = (0..len as u32).map(|i| i / 100_000).collect();
    let indices: Vec<u32> = (0..len).map(|_| t.rng.u32(..2000)).collect();
    let (stream, rows) = (&t.stream, Segments::rows(4, len / 4)?);
    let (data, keys, indices) =
        (stream.upload(&data)?, stream.upload(&keys)?, stream.upload(&indices)?);
    macro_rules! check {
        ($($op:expr),*) => {$(
            let reduce = stream.reduce($op);
            repeated(t, || reduce.run(&data))?;
            repeated(t, || reduce.within(&rows).run(&data))?;
            repeated(t, || Ok(reduce.run_by_key(&keys, &data)?.1))?;
            repeated(t, || reduce.run_by_index(&indices, &data, 100))?;
            repeated(t, || reduce.run_by_index(&indices, &data, 2000))?;
            repeated(t, || stream.scan($op).inclusive(&data))?;
        )*};
    }
    check!(Sum, Product);
    let steps = data.iter().zip(&data);
    let recurrence =
        |p: (Expr<f32>, Expr<f32>), q: (Expr<f32>, Expr<f32>)| (p.0 * q.0, p.1 * q.0 + q.1);
    repeated(t, || steps.clone().scan((1.0, 0.0), recurrence).map(|step| step.1).collect())?;
    repeated(t, || {
        steps.clone().within(&rows).scan((1.0, 0.0), recurrence).map(|step| step.1).collect()
    })?;
    repeated(t, || Ok(steps.clone().within(&rows).reduce((1.0, 0.0), recurrence)?.1))?;
    Ok(())
}

/// The totals of a whole array, by each built-in way to get one.
fn totals<T: Sample>(t: &Test, data: &DeviceVec<T>) -> Result<[T; 6]> {
    let (stream, len) = (&t.stream, data.len());
    let (zeros, twice) = (stream.zeros::<u8>(len)?, Segments::from_offsets(stream, &[0, 0, len])?);
    let keys = stream.zeros::<T>(len)?;
    Ok([
        stream.scan(Sum).inclusive(data)?.read(len - 1)?,
        stream.scan(Sum).reverse().inclusive(data)?.read(0)?,
        stream.reduce(Sum).within(&twice).run(data)?.read(1)?,
        stream.reduce(Sum).run_by_key(&keys, data)?.1.read(0)?,
        stream.reduce(Sum).run_by_index(&zeros, data, 1)?.read(0)?,
        stream.sum(data)?,
    ])
}

/// Rounding the same sum the same way, thousands of times, must not add up.
fn long_sums_of_one_number_do_not_drift(t: &mut Test) -> Result<()> {
    let len = t.scaled(600_000, 10_000_000, 100_000_000);
    let exact = f64::from(0.1f32) * len as f64;
    for (way, total) in totals(t, &t.stream.filled(len, 0.1f32)?)?.into_iter().enumerate() {
        assert!(
            (f64::from(total) / exact - 1.0).abs() < 1e-6,
            "way {way} gives {total}, not {exact}"
        );
    }
    Ok(())
}

fn long_sums_of_doubles_keep_their_last_digits(t: &mut Test) -> Result<()> {
    let len = t.scaled(200_000, 2_000_000, 2_000_000);
    for (way, total) in totals(t, &t.stream.filled(len, 15_000.1f64)?)?.into_iter().enumerate() {
        assert!((total - 15_000.1 * len as f64).abs() < 0.001, "way {way} gives {total}");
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

/// The great factors come first, and the small ones then undo them.
fn up_and_down<T: Sample>(len: usize) -> Vec<T> {
    (0..2 * len).map(|i| T::of_float(if i < len { 1024.0 } else { 1.0 / 1024.0 })).collect()
}

fn no_part_of_a_product_overflows_alone<T: Sample>(t: &mut Test) -> Result<()> {
    let (stream, zero, one) = (&t.stream, T::of_int(0), T::of_int(1));
    let counting = stream.upload(&(0..20_000).map(T::of_int).collect::<Vec<T>>())?;
    assert_eq!(stream.product(&counting)?, zero);
    assert_same(&stream.scan(Product).inclusive(&counting)?.to_vec()?, &[zero; 20_000], "a scan");

    let factors = stream.upload(&up_and_down::<T>(5000))?;
    let (keys, indices) = (stream.zeros::<T>(10_000)?, stream.zeros::<u8>(10_000)?);
    let products = stream.scan(Product).inclusive(&factors)?.to_vec()?;
    assert_eq!(
        [products[5000], products[9998], products[9999]],
        [T::HIGHEST, T::of_int(1024), one]
    );
    assert_eq!(stream.product(&factors)?, one);
    assert_eq!(stream.reduce(Product).run_by_key(&keys, &factors)?.1.to_vec()?, [one]);
    for bins in [1, 300] {
        assert_eq!(stream.reduce(Product).run_by_index(&indices, &factors, bins)?.read(0)?, one);
        let mut zeros = stream.zeros::<T>(bins)?;
        stream.reduce(Product).scatter(factors.slice(..5000), indices.slice(..5000), &mut zeros)?;
        assert_eq!(zeros.read(0)?, zero);
    }
    let least = T::of_bits(1);
    assert_eq!(stream.product(&stream.upload(&[least, T::of_float(0.25), T::of_int(4)])?)?, least);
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

fn a_nan_total_is_the_types_nan<T: Sample>(t: &mut Test) -> Result<()> {
    let nan = T::NAN.expect("a float");
    let odd_nan = T::of_bits(u64::MAX);
    for pair in [[T::HIGHEST, T::LOWEST], [odd_nan, T::of_int(1)]] {
        assert_same(&totals(t, &t.stream.upload(&pair)?)?, &[nan; 6], pair);
    }
    assert_same(
        &[t.stream.product(&t.stream.upload(&[T::LOWEST, T::of_int(0)])?)?],
        &[nan],
        "a product",
    );
    Ok(())
}
