//! Sums and products of floats: they repeat, a running sum is monotone, and little is lost to rounding.

use anyhow::Result;
use rocprim::expr::Expr;
use rocprim::op::{Product, Sum};
use rocprim::{DeviceVec, Segments, bf16, f16};
use rocprim_tests::harness::{Suite, Test, needs};
use rocprim_tests::sample::{Sample, assert_same};
use rocprim_tests::{for_types, within};

use super::float_checks::{
    FORWARDS, Form, assert_running_sums, layouts, repeated, up_and_down, weights,
};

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
    suite.add_for::<f32, _>(a_running_sum_by_key_or_widened_is_monotone);
    suite.add_for::<f32, _>(every_reduction_repeats);
    suite.add_for::<f32, _>(a_whole_sum_does_not_depend_on_the_address);
    suite.add_for::<f32, _>(long_sums_of_one_number_do_not_drift);
    suite.add_for::<f64, _>(long_sums_of_doubles_keep_their_last_digits);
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

/// A tile has 4096 elements, and is read in vectors only if it is whole and aligned.
fn a_whole_sum_does_not_depend_on_the_address(t: &mut Test) -> Result<()> {
    for len in [4095, 4096, 4097, t.scaled(30_001, 30_001, 9_000_001)] {
        let data: Vec<f32> = (0..len).map(|_| t.rng.f32() - 0.3).collect();
        let exact: f64 = data.iter().copied().map(f64::from).sum();
        let aligned = t.stream.sum(&t.stream.upload(&data)?)?;
        assert!((f64::from(aligned) / exact - 1.0).abs() < 1e-6, "{aligned} for {exact}");
        let shifted = t.stream.upload(&[&[9.0][..], &data].concat())?;
        assert_eq!(t.stream.sum(shifted.slice(1..))?, aligned, "{len}");
    }
    Ok(())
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
