//! Scans and reductions along an axis of an array.

use anyhow::Result;
use rocprim::op::{Extremum, Max, Min, Operator, Product, Sum};
use rocprim::{Segments, bf16};
use rocprim_tests::harness::{Suite, Test};
use rocprim_tests::layouts::Layout;
use rocprim_tests::oracle::Op;
use rocprim_tests::sample::{Pattern, Sample, assert_same};
use rocprim_tests::{assert_refused, for_types};

pub fn register(suite: &mut Suite) {
    for_types!(suite, [i8, bf16, u32, f32, u64, f64], [each_column_is_folded]);
    suite.add_for::<u32, _>(a_tall_and_wide_matrix_is_scanned);
    suite.add_for::<f32, _>(a_running_sum_of_a_column_is_monotone);
    suite.add_for::<u32, _>(a_running_sum_of_a_column_widens);
    suite.add_for::<u32, _>(a_shape_must_fit_its_buffer);
}

/// The indices of each column of an array of three dimensions, along the middle axis.
fn columns_of([outer, len, inner]: [usize; 3]) -> Vec<Vec<usize>> {
    let column = |number: usize| {
        (0..len).map(move |row| (number / inner * len + row) * inner + number % inner)
    };
    (0..outer * inner).map(|number| column(number).collect()).collect()
}

fn elements_at<T: Copy>(data: &[T], indices: &[usize]) -> Vec<T> {
    indices.iter().map(|&index| data[index]).collect()
}

fn check<T: Sample>(
    t: &mut Test,
    (operator, op): (impl Operator<T, Output = T>, Op),
    shape: [usize; 3],
) -> Result<()> {
    let len = shape.iter().product();
    let data: Vec<T> = match op {
        // These are exact in every type.
        Op::Sum => (0..len).map(|_| T::of_int((t.rng.usize(..shape[1]) < 30).into())).collect(),
        Op::Product => (0..len).map(|_| T::of_int(t.rng.i128(0..2) * 2 - 1)).collect(),
        Op::Min | Op::Max => Pattern::Random.make(&mut t.rng, len),
    };
    let (input, columns, case) = (t.stream.upload(&data)?, columns_of(shape), (op, shape));
    let totals: Vec<T> =
        columns.iter().map(|column| op.reduce(&elements_at(&data, column))).collect();
    assert_same(&t.stream.reduce(operator).along(&shape, 1).run(&input)?.to_vec()?, &totals, case);

    let (initial, is_reversed) = (t.rng.bool().then(|| T::of_int(1)), t.rng.bool());
    let mut expected = data.clone();
    for mut column in columns {
        if is_reversed {
            column.reverse();
        }
        let scanned = op.scan(&elements_at(&data, &column), &Layout::whole(column.len()), initial);
        column.into_iter().zip(scanned).for_each(|(index, total)| expected[index] = total);
    }
    let scan = t.stream.scan(operator).along(&shape, 1);
    let scan = if is_reversed { scan.reverse() } else { scan };
    let scanned = match initial {
        Some(initial) => {
            let mut data = input;
            scan.exclusive_in_place(&mut data, initial)?;
            data
        }
        None => scan.inclusive(&input)?,
    };
    assert_same(&scanned.to_vec()?, &expected, (case, initial, is_reversed));
    Ok(())
}

/// On the host, threads share the columns of one tile of the matrix after another.
fn a_tall_and_wide_matrix_is_scanned(t: &mut Test) -> Result<()> {
    let rows = t.scaled(300, 9000, 9000);
    check::<u32>(t, (Sum, Op::Sum), [1, 2, 70_000])?;
    (0..6).try_for_each(|_| check::<u32>(t, (Sum, Op::Sum), [1, rows, 130]))
}

fn check_arg<T: Sample>(
    t: &mut Test,
    (operator, op): (impl Operator<T> + Extremum, Op),
    shape: [usize; 3],
) -> Result<()> {
    let pattern = [Pattern::Ties, Pattern::Special, Pattern::Sorted][t.rng.usize(..3)];
    let data: Vec<T> = pattern.make(&mut t.rng, shape.iter().product());
    let winner_of = |column: &Vec<usize>| match op.arg(&elements_at(&data, column)) {
        Some(row) => (row as u32, data[column[row]]),
        None => (u32::MAX, op.identity()),
    };
    let (rows, winners): (Vec<u32>, Vec<T>) = columns_of(shape).iter().map(winner_of).unzip();
    let found = t.stream.reduce(operator).along(&shape, 1).arg(&t.stream.upload(&data)?)?;
    assert_same(&found.0.to_vec()?, &rows, (op, shape, pattern));
    assert_same(&found.1.to_vec()?, &winners, (op, shape, pattern));
    Ok(())
}

fn each_column_is_folded<T: Sample>(t: &mut Test) -> Result<()> {
    let (tall, wide) = (t.scaled(4500, 100_003, 1_000_003), t.scaled(300, 2500, 300_001));
    for shape in [
        [1, tall, 3],
        // A GPU scans such long columns as the rows of the transpose.
        [2, 4100, 3],
        [1, 3000, 5],
        [2, 9, wide],
        [5, 70, 7],
        [4, 33, 1],
        [3, 1, 2],
        [2, 0, 3],
        [0, 4, 2],
        [2, 4, 0],
    ] {
        check::<T>(t, (Sum, Op::Sum), shape)?;
        check::<T>(t, (Product, Op::Product), shape)?;
        check::<T>(t, (Min, Op::Min), shape)?;
        check_arg::<T>(t, (Max, Op::Max), shape)?;
    }
    Ok(())
}

fn a_running_sum_of_a_column_is_monotone(t: &mut Test) -> Result<()> {
    for rows in [3000, t.scaled(9000, 100_000, 3_000_000)] {
        let data: Vec<f32> = (0..2 * rows).map(|_| t.rng.f32().powi(20)).collect();
        let sums = t.stream.scan(Sum).along(&[rows, 2], 0).inclusive(&t.stream.upload(&data)?)?;
        let sums = sums.to_vec()?;
        assert!(sums.iter().zip(&sums[2..]).all(|(earlier, later)| earlier <= later));
        let exact: f64 = data.iter().step_by(2).map(|&x| f64::from(x)).sum();
        assert!((f64::from(sums[2 * rows - 2]) / exact - 1.0).abs() < 1e-6);
    }
    Ok(())
}

fn a_running_sum_of_a_column_widens(t: &mut Test) -> Result<()> {
    t.needs::<u64>()?;
    for rows in [100, 5000] {
        let data = t.stream.filled(3 * rows, u32::MAX)?;
        let sums = t.stream.scan(Sum.widen::<u64>()).along(&[rows, 3], 0).inclusive(&data)?;
        let expected = (0..3 * rows as u64).map(|i| (i / 3 + 1) * u64::from(u32::MAX));
        assert_same(&sums.to_vec()?, &expected.collect::<Vec<_>>(), rows);
    }
    Ok(())
}

fn a_shape_must_fit_its_buffer(t: &mut Test) -> Result<()> {
    let (sum, data, rows) =
        (t.stream.reduce(Sum), t.stream.iota::<u32>(12)?, Segments::rows(3, 4)?);
    assert_eq!(sum.along(&[2, 1, 3, 2], 2).run(&data)?.to_vec()?, [6, 9, 24, 27]);
    assert_refused!(sum.along(&[3, 5], 0).run(&data), InvalidArgument, "15 elements", "has 12");
    assert_refused!(sum.along(&[3, 4], 2).run(&data), InvalidArgument, "no axis 2");
    assert_refused!(sum.along(&[usize::MAX; 3], 1).run(&data), InvalidArgument, "has 12");
    assert_refused!(sum.along(&[usize::MAX, 0, 2], 1).run(data.slice(..0)), TooLarge);
    assert_refused!(sum.along(&[3, 4], 0).within(&rows).run(&data), InvalidArgument, "not both");
    assert_refused!(
        sum.along(&[3, 4], 0).run_by_index(&data, &data, 12),
        InvalidArgument,
        "not both"
    );
    assert_refused!(
        t.stream.scan(Sum).along(&[3, 4], 1).by_key(&data).inclusive(&data),
        InvalidArgument,
        "not both"
    );
    Ok(())
}
