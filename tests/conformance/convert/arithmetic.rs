//! Arithmetic on each element, adjacent differences and `exp`.

use anyhow::Result;
use rocprim::{Arithmetic, Float, Segments, bf16, f16};
use rocprim_tests::guarded::Guarded;
use rocprim_tests::harness::{Suite, Test};
use rocprim_tests::layouts::Layout;
use rocprim_tests::oracle::canonical;
use rocprim_tests::sample::{Sample, assert_same, awkward};
use rocprim_tests::{assert_refused, for_types};

pub fn register(suite: &mut Suite) {
    for_types!(suite, [arithmetic_wraps_or_rounds_once]);
    for_types!(suite, [f16, bf16, f32, f64], [exp_is_within_a_few_bits]);
    suite.add(bad_operands_are_refused);
}

fn arithmetic_wraps_or_rounds_once<T: Sample>(t: &mut Test) -> Result<()> {
    type Exact = (fn(i128, i128) -> i128, fn(f64, f64) -> f64);
    let operations: [(Arithmetic, Exact); 4] = [
        (Arithmetic::Subtract, (i128::wrapping_sub, |a, b| a - b)),
        (Arithmetic::Add, (i128::wrapping_add, |a, b| a + b)),
        (Arithmetic::Multiply, (i128::wrapping_mul, |a, b| a * b)),
        (Arithmetic::Divide, (i128::wrapping_div, |a, b| a / b)),
    ];
    let (left, mut right) = (awkward::<T>(&mut t.rng), awkward::<T>(&mut t.rng));
    t.rng.shuffle(&mut right);
    let layouts = [
        Layout::with_gaps(t, &[500, 0, 1, 2100], 9)?,
        Layout::rows(800, 3)?,
        Layout::strided(60, 1, 37)?,
        Layout::strided(9, 0, 2)?,
    ];
    for (op, (int, float)) in operations.into_iter().take(3 + usize::from(T::FLOAT)) {
        let exact = |a: T, b: T| {
            canonical(if T::FLOAT {
                T::of_float(float(a.float(), b.float()))
            } else {
                T::of_int(int(a.int(), b.int()))
            })
        };
        let (mut a, b, apply) =
            (Guarded::new(t, &left)?, Guarded::new(t, &right)?, t.stream.apply(op));
        let mut expected: Vec<T> = left.iter().zip(&right).map(|(&a, &b)| exact(a, b)).collect();
        assert_same(&apply.run(a.view(), b.view())?.to_vec()?, &expected, op);
        expected = left.iter().map(|&a| exact(a, right[0])).collect();
        assert_same(&apply.run(a.view(), b.view().slice(..1))?.to_vec()?, &expected, op);
        if op == Arithmetic::Subtract {
            expected = [left[0]]
                .into_iter()
                .chain(left.windows(2).map(|pair| exact(pair[1], pair[0])))
                .collect();
            for len in [0, 1, 2, left.len()] {
                assert_same(
                    &t.stream.adjacent_difference(a.view().slice(..len))?.to_vec()?,
                    &expected[..len],
                    len,
                );
            }
        }
        expected.clone_from(&left);
        for layout in &layouts {
            for (range, &b) in layout.ranges.iter().zip(&right) {
                expected[range.clone()].iter_mut().for_each(|a| *a = exact(*a, b));
            }
            let within = apply.within(layout.segments.as_ref().expect("segments"));
            let operands = b.view();
            let operands = operands.slice(..layout.ranges.len());
            let results = within.run(a.view().slice(..layout.len), operands)?;
            assert_same(&results.to_vec()?, &expected[..layout.len], (op, layout));
            within.run_in_place(a.view_mut().slice_mut(..layout.len), operands)?;
            assert_same(&a.read()?, &expected, (op, layout));
        }
    }
    Ok(())
}

fn exp_is_within_a_few_bits<T: Sample + Float>(t: &mut Test) -> Result<()> {
    let mut data: Vec<T> = (0..3000).map(|_| T::of_float(t.rng.f64() * 16.0 - 8.0)).collect();
    data.extend([T::LOWEST, T::HIGHEST].into_iter().chain(T::NAN));
    for (x, got) in data.iter().zip(t.stream.exp(&t.stream.upload(&data)?)?.to_vec()?) {
        assert!(
            got.bits().abs_diff(canonical(T::of_float(x.float().exp())).bits()) <= 3,
            "{x:?} gave {got:?}"
        );
    }
    Ok(())
}

fn bad_operands_are_refused(t: &mut Test) -> Result<()> {
    let (stream, mut four, two) = (&t.stream, t.stream.filled(4, 7i32)?, t.stream.zeros::<i32>(2)?);
    let (add, rows) = (stream.apply(Arithmetic::Add), Segments::rows(4, 1)?);
    assert_refused!(stream.apply(Arithmetic::Divide).run(&two, &two), InvalidArgument, "i32");
    assert_refused!(add.run_in_place(&mut four, &two), LengthMismatch, "right has 2");
    assert_refused!(
        add.within(&rows).run_in_place(&mut four, &two),
        LengthMismatch,
        "segments has 4"
    );
    assert_refused!(add.run_into(&two, &two, &mut four), LengthMismatch, "output");
    assert_refused!(two.cast_into(&mut four), LengthMismatch);
    assert_refused!(stream.adjacent_difference_into(&two, &mut four), LengthMismatch);
    assert_refused!(t.device().stream()?.iota_into(&mut four), WrongStream);
    assert_eq!(four.to_vec()?, [7; 4]);
    Ok(())
}
