//! Reductions into the bins that indices name.

use anyhow::Result;
use rocprim::op::{Max, Min, Operator, Product, Sum};
use rocprim::{Segments, bf16};
use rocprim_tests::harness::{Suite, Test};
use rocprim_tests::oracle::Op;
use rocprim_tests::sample::{Pattern, Sample, assert_same};
use rocprim_tests::{assert_refused, for_types};

pub fn register(suite: &mut Suite) {
    for_types!(
        suite,
        [i8, bf16, u32, f32, i64, f64],
        [each_bin_gets_its_elements, each_bin_gets_its_rows]
    );
    for_types!(suite, [u32, i64], [atomics_take_runs_and_colliding_bins]);
    suite.add_for::<f32, _>(float_sums_repeat);
    suite.add_for::<f32, _>(float_sums_take_every_exponent);
    suite.add_for::<f32, _>(a_busy_bin_of_floats_does_not_overflow);
    suite.add_for::<u32, _>(bad_calls_are_refused);
    suite.add_for::<u32, _>(sums_widen);
}

fn check<T: Sample>(
    t: &mut Test,
    (operator, op): (impl Operator<T, Output = T>, Op),
    len: usize,
    bin_count: usize,
) -> Result<()> {
    let indices = skewed_indices(t, len, bin_count);
    check_rows(t, (operator, op), &indices, (bin_count, 1))
}

/// Half go to one bin, and some to none.
fn skewed_indices(t: &mut Test, len: usize, bin_count: usize) -> Vec<i32> {
    let busy = t.rng.i32(0..=bin_count as i32);
    (0..len)
        .map(|_| if t.rng.bool() { busy } else { t.rng.i32(-2..bin_count as i32 + 2) })
        .collect()
}

fn check_rows<T: Sample>(
    t: &mut Test,
    (operator, op): (impl Operator<T, Output = T>, Op),
    indices: &[i32],
    (bin_count, width): (usize, usize),
) -> Result<()> {
    let mut numbers = |len: usize| match op {
        // These are exact in every type.
        Op::Sum => (0..len).map(|_| T::of_int((t.rng.usize(..len) < 100).into())).collect(),
        Op::Product => (0..len).map(|_| T::of_int(t.rng.i128(0..2) * 2 - 1)).collect(),
        Op::Min | Op::Max => Pattern::Random.make::<T>(&mut t.rng, len),
    };
    let (data, old): (Vec<T>, Vec<T>) =
        (numbers(indices.len() * width), numbers(bin_count * width));
    let mut bins = vec![Vec::new(); old.len()];
    for (&index, row) in indices.iter().zip(data.chunks(width)) {
        let columns = bins.chunks_mut(width).nth(index as usize).into_iter().flatten();
        columns.zip(row).for_each(|(column, &element)| column.push(element));
    }
    let totals: Vec<T> = bins.iter().map(|bin| op.reduce(bin)).collect();
    let join = |(&old, &total): (&T, &T)| {
        if total == op.identity() { old } else { op.reduce(&[old, total]) }
    };

    let (reduce, case) = (t.stream.reduce(operator), (op, indices.len(), bin_count, width));
    let (indices, data, mut output) =
        (t.stream.upload(indices)?, t.stream.upload(&data)?, t.stream.upload(&old)?);
    if width == 1 {
        assert_same(&reduce.run_by_index(&indices, &data, bin_count)?.to_vec()?, &totals, case);
        reduce.scatter(&data, &indices, &mut output)?;
    } else {
        reduce.scatter_rows(&data, width, &indices, &mut output)?;
    }
    assert_same(&output.to_vec()?, &old.iter().zip(&totals).map(join).collect::<Vec<_>>(), case);
    Ok(())
}

fn each_bin_gets_its_elements<T: Sample>(t: &mut Test) -> Result<()> {
    let long = t.scaled(4500, 50_000, 3_000_000);
    for (len, bins) in [
        (0, 3),
        (0, 2000),
        (9, 0),
        (1, 1),
        (long, 100),
        (long, 255),
        (3000, 256),
        (3000, 512),
        (3000, 1024),
        (long, 1025),
        (70, 9000),
        (70, 70_000),
        (3000, 70_000),
    ] {
        check::<T>(t, (Sum, Op::Sum), len, bins)?;
    }
    for bins in [40, 1500] {
        check::<T>(t, (Product, Op::Product), 2100, bins)?;
        check::<T>(t, (Min, Op::Min), 2100, bins)?;
        check::<T>(t, (Max, Op::Max), 2100, bins)?;
    }
    Ok(())
}

fn each_bin_gets_its_rows<T: Sample>(t: &mut Test) -> Result<()> {
    let long = t.scaled(1100, 20_000, 600_000);
    for (len, shape) in [
        (0, (3, 2)),
        (5, (0, 2)),
        (1, (1, 7)),
        (32, (4, 3)),
        (33, (90, 2)),
        (long, (50, 3)),
        (40, (9, 300)),
        // A sum of `f64` into this many elements sorts the rows.
        (32, (600, 3)),
        (33, (900, 2)),
        (long, (400, 3)),
        // So does a sum of any floats into this many.
        (200, (32_000, 2)),
        // A thread looks at several rows, which may each be a bin's only row.
        (t.scaled(4100, 4100, 200_000), (3000, 13)),
        (t.scaled(1, 1, 270_000), (50, 33)),
    ] {
        let indices = skewed_indices(t, len, shape.0);
        check_rows::<T>(t, (Sum, Op::Sum), &indices, shape)?;
    }
    let indices = skewed_indices(t, 200, 30);
    check_rows::<T>(t, (Product, Op::Product), &indices, (30, 5))?;
    check_rows::<T>(t, (Min, Op::Min), &indices, (30, 5))?;
    check_rows::<T>(t, (Max, Op::Max), &indices, (30, 5))
}

/// Bins that are 2048 apart want one slot of a block's cache.
fn atomics_take_runs_and_colliding_bins<T: Sample>(t: &mut Test) -> Result<()> {
    let (len, mut indices) = (t.scaled(5000, 50_000, 3_000_000), Vec::new());
    while indices.len() < len {
        let run_len = [1, 1, 2, 7, 40, 100][t.rng.usize(..6)];
        indices.extend(std::iter::repeat_n(t.rng.i32(0..5) * 2048 + t.rng.i32(-1..3), run_len));
    }
    check_rows::<T>(t, (Sum, Op::Sum), &indices, (8000, 1))?;
    check_rows::<T>(t, (Min, Op::Min), &indices, (8000, 1))
}

fn float_sums_repeat(t: &mut Test) -> Result<()> {
    let len = t.scaled(9000, 100_000, 10_000_000);
    for bins in [100, 3000, 65_000] {
        let (indices, data): (Vec<u16>, Vec<f32>) =
            (0..len).map(|_| (t.rng.u16(..bins), t.rng.f32())).unzip();
        let mut exact = vec![0.0; bins.into()];
        indices.iter().zip(&data).for_each(|(&bin, &x)| exact[usize::from(bin)] += f64::from(x));
        let (indices, data) = (t.stream.upload(&indices)?, t.stream.upload(&data)?);
        let sums = || t.stream.reduce(Sum).run_by_index(&indices, &data, bins.into())?.to_vec();
        let first = sums()?;
        assert!(
            first
                .iter()
                .zip(exact)
                .all(|(&sum, exact)| (f64::from(sum) - exact).abs() <= 1e-5 * exact)
        );
        assert_same(&sums()?, &first, bins);
    }
    Ok(())
}

/// Each bin gets a few numbers whose sum is exact in any order.
fn float_sums_take_every_exponent(t: &mut Test) -> Result<()> {
    let (inf, nan) = (f32::INFINITY, f32::NAN);
    let mut bins =
        vec![vec![inf, 1.0, inf], vec![-inf, f32::MAX], vec![inf, -inf], vec![-nan, 2.0]];
    bins.extend([vec![f32::MAX; 2], vec![f32::MIN; 2], vec![-0.0], vec![-3.0, 3.0]]);
    for exponent in 0..254 {
        for _ in 0..5 {
            let mut number = |exponent: u32| {
                f32::from_bits(t.rng.u32(..2) << 31 | exponent << 23 | t.rng.u32(..1 << 19) << 4)
            };
            bins.push(vec![number(exponent), number(exponent + 1), number(exponent)]);
        }
    }
    let sum_of = |bin: &Vec<f32>| bin.iter().fold(0.0, |sum, &x| sum + f64::from(x)) as f32;
    let expected: Vec<f32> =
        bins.iter().map(sum_of).map(|sum| if sum.is_nan() { nan } else { sum }).collect();
    let mut elements: Vec<(u32, f32)> =
        (0..).zip(&bins).flat_map(|(index, bin)| bin.iter().map(move |&x| (index, x))).collect();
    t.rng.shuffle(&mut elements);
    let (indices, data): (Vec<u32>, Vec<f32>) = elements.into_iter().unzip();
    let (indices, data) = (t.stream.upload(&indices)?, t.stream.upload(&data)?);
    let sums = t.stream.reduce(Sum).run_by_index(&indices, &data, bins.len())?;
    assert_same(&sums.to_vec()?, &expected, ());
    Ok(())
}

/// A GPU sums each band of exponents as integers. This number has the greatest significand, and the top
/// exponent of its band. The bands are narrower from 2²⁴ elements.
fn a_busy_bin_of_floats_does_not_overflow(t: &mut Test) -> Result<()> {
    let number = 4f32.next_down();
    for len in [t.scaled(5000, 5000, (1 << 24) - 1), t.scaled(9000, 9000, 1 << 28)] {
        let (indices, data) = (t.stream.filled(len, 7u32)?, t.stream.filled(len, -number)?);
        let sum = t.stream.reduce(Sum).run_by_index(&indices, &data, 2000)?.read(7)?;
        assert_eq!(sum, (f64::from(-number) * len as f64) as f32);
    }
    Ok(())
}

fn bad_calls_are_refused(t: &mut Test) -> Result<()> {
    let (stream, sum) = (&t.stream, t.stream.reduce(Sum));
    let (indices, data) = (stream.upload(&[1i8, -1, 1])?, stream.filled(3, u32::MAX)?);
    let mut expected = vec![0; 300];
    expected[1] = u32::MAX - 1;
    assert_eq!(sum.run_by_index(&indices, &data, 300)?.to_vec()?, expected, "-1 is not 255");
    let mut output = stream.filled(5, 7)?;
    assert_refused!(
        sum.scatter_rows(&data, 0, &indices, &mut output),
        InvalidArgument,
        "rows of 0"
    );
    assert_refused!(
        sum.scatter_rows(&data, 3, indices.slice(..1), &mut output),
        InvalidArgument,
        "output has 5"
    );
    assert_refused!(
        sum.scatter_rows(&data, 3, &indices, output.slice_mut(..3)),
        LengthMismatch,
        "rows has 1"
    );
    // No rows are not an error, even at a width that does not fit 32 bits.
    sum.scatter_rows(data.slice(..0), 1 << 32, indices.slice(..0), output.slice_mut(..0))?;
    assert_eq!(output.to_vec()?, [7; 5]);
    assert_refused!(sum.run_by_index(indices.slice(1..), &data, 2), LengthMismatch);
    assert_refused!(sum.run_by_index(&indices, &data, Segments::LIMIT + 1), TooLarge, "bins");
    assert_refused!(
        sum.within(&Segments::rows(1, 3)?).run_by_index(&indices, &data, 2),
        InvalidArgument
    );
    Ok(())
}

fn sums_widen(t: &mut Test) -> Result<()> {
    t.needs::<u64>()?;
    let (indices, data) = (t.stream.upload(&[1i8, -1, 1])?, t.stream.filled(3, u32::MAX)?);
    for bins in [2, 2000] {
        let sums = t.stream.reduce(Sum.widen::<u64>()).run_by_index(&indices, &data, bins)?;
        assert_eq!(sums.read(1)?, 2 * u64::from(u32::MAX));
    }
    Ok(())
}
