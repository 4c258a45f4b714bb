//! Reductions into the bins that indices name.

use anyhow::Result;
use rocprim::op::{Max, Min, Operator, Product, Sum};
use rocprim::{Segments, bf16};
use rocprim_tests::harness::{Suite, Test};
use rocprim_tests::oracle::Op;
use rocprim_tests::sample::{Pattern, Sample, assert_same};
use rocprim_tests::{assert_refused, for_types};

pub fn register(suite: &mut Suite) {
    for_types!(suite, [i8, bf16, u32, f32, i64, f64], [each_bin_gets_its_elements]);
    suite.add_for::<f32, _>(float_sums_repeat);
    suite.add_for::<u32, _>(bad_calls_are_refused);
    suite.add_for::<u32, _>(sums_widen);
}

fn check<T: Sample>(
    t: &mut Test,
    (operator, op): (impl Operator<T, Output = T>, Op),
    len: usize,
    bin_count: usize,
) -> Result<()> {
    // Half go to one bin, and some to none.
    let busy = t.rng.i32(0..=bin_count as i32);
    let indices: Vec<i32> = (0..len)
        .map(|_| if t.rng.bool() { busy } else { t.rng.i32(-2..bin_count as i32 + 2) })
        .collect();
    let mut numbers = |len: usize| match op {
        // These are exact in every type.
        Op::Sum => (0..len).map(|_| T::of_int((t.rng.usize(..len) < 100).into())).collect(),
        Op::Product => (0..len).map(|_| T::of_int(t.rng.i128(0..2) * 2 - 1)).collect(),
        Op::Min | Op::Max => Pattern::Random.make::<T>(&mut t.rng, len),
    };
    let (data, old): (Vec<T>, Vec<T>) = (numbers(len), numbers(bin_count));
    let mut bins = vec![Vec::new(); bin_count];
    for (&index, &element) in indices.iter().zip(&data) {
        bins.get_mut(index as usize).into_iter().for_each(|bin| bin.push(element));
    }
    let totals: Vec<T> = bins.iter().map(|bin| op.reduce(bin)).collect();
    let join = |(&old, &total): (&T, &T)| {
        if total == op.identity() { old } else { op.reduce(&[old, total]) }
    };

    let (reduce, case) = (t.stream.reduce(operator), (op, len, bin_count));
    let (indices, data, mut output) =
        (t.stream.upload(&indices)?, t.stream.upload(&data)?, t.stream.upload(&old)?);
    assert_same(&reduce.run_by_index(&indices, &data, bin_count)?.to_vec()?, &totals, case);
    reduce.scatter(&data, &indices, &mut output)?;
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

fn float_sums_repeat(t: &mut Test) -> Result<()> {
    let len = t.scaled(9000, 100_000, 10_000_000);
    for bins in [100, 3000] {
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

fn bad_calls_are_refused(t: &mut Test) -> Result<()> {
    let (stream, sum) = (&t.stream, t.stream.reduce(Sum));
    let (indices, data) = (stream.upload(&[1i8, -1, 1])?, stream.filled(3, u32::MAX)?);
    let mut expected = vec![0; 300];
    expected[1] = u32::MAX - 1;
    assert_eq!(sum.run_by_index(&indices, &data, 300)?.to_vec()?, expected, "-1 is not 255");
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
