//! The first argument of a scan or a reduction is a starting value, and the operator needs no identity.

use anyhow::Result;
use rocprim::expr::Expr;
use rocprim::{Segments, f16};
use rocprim_tests::assert_refused;
use rocprim_tests::harness::{Suite, Test};
use rocprim_tests::layouts::{Layout, mixed_lengths};
use rocprim_tests::sample::{assert_same, noise};

use super::needs_closures;

pub fn register(suite: &mut Suite) {
    suite.add(a_start_is_used_once);
    suite.add(an_operator_needs_no_identity_after_a_filter);
    suite.add(each_plain_operation_passes_over_filtered_items);
    suite.add(an_item_in_no_segment_keeps_its_bits);
    suite.add(an_operator_that_is_not_associative_is_refused);
}

fn a_start_is_used_once(t: &mut Test) -> Result<()> {
    needs_closures(t)?;
    let data = t.stream.upload(&[1i32, 2, 3, 4])?;
    assert_eq!(data.iter().reduce(100, |a, b| a + b)?, 110);
    assert_eq!(data.iter().scan(100, |a, b| a + b).collect()?.to_vec()?, [101, 103, 106, 110]);
    assert_eq!(
        data.iter().exclusive_scan(100, |a, b| a + b).collect()?.to_vec()?,
        [100, 101, 103, 106]
    );
    let segments = Segments::from_offsets(&t.stream, &[0, 3, 3, 4])?;
    assert_eq!(data.iter().within(&segments).reduce(100, |a, b| a + b)?.to_vec()?, [106, 100, 104]);
    Ok(())
}

/// The operator keeps the first number of its operands and the last, so no value is its identity.
fn an_operator_needs_no_identity_after_a_filter(t: &mut Test) -> Result<()> {
    needs_closures(t)?;
    let ends = |a: [Expr<u32>; 2], b: [Expr<u32>; 2]| [a[0], b[1]];
    let lengths = mixed_lengths(t, 300, t.scaled(9000, 70_000, 1_500_000));
    let layout = Layout::of_lengths(t, &lengths)?;
    let data = noise::<u32>(&mut t.rng, layout.len);
    let input = t.stream.upload(&data)?;
    for share_kept in [0, u32::MAX / 3000, u32::MAX / 2] {
        let chain = input.iter().within(layout.segments.as_ref().expect("offsets"));
        let chain = chain.filter(|x| x.lt(share_kept)).map(|x| [x, x]);
        let (mut exclusive, mut totals) = (Vec::new(), Vec::new());
        for range in &layout.ranges {
            let kept = data[range.clone()].iter().filter(|&&x| x < share_kept);
            totals.push(kept.fold([7, 8], |before, &x| {
                exclusive.push(before);
                [before[0], x]
            }));
        }
        assert_same(&chain.clone().reduce([7, 8], ends)?.to_vec()?, &totals, share_kept);
        assert_same(
            &chain.exclusive_scan([7, 8], ends).collect()?.to_vec()?,
            &exclusive,
            share_kept,
        );
    }
    Ok(())
}

fn each_plain_operation_passes_over_filtered_items(t: &mut Test) -> Result<()> {
    needs_closures(t)?;
    let data = t.stream.upload(&[-3i8, 0, -5, 0, -7])?;
    let kept = data.iter().filter(|x| x.ne(0));
    let integers = kept.clone().map(|x| [x; 7]).reduce([1, 2, 100, -100, -1, 0, 0], |a, b| {
        [
            a[0] + b[0],
            a[1] * b[1],
            a[2].min(b[2]),
            a[3].max(b[3]),
            a[4] & b[4],
            a[5] | b[5],
            a[6] ^ b[6],
        ]
    })?;
    assert_eq!(integers, [-14, 46, -7, -3, -7, -1, -1]);
    let floats = kept.map(|x| [x.cast::<f32>(); 4]).reduce([1.0, 2.0, 100.0, -100.0], |a, b| {
        [a[0] + b[0], a[1] * b[1], a[2].min(b[2]), a[3].max(b[3])]
    })?;
    assert_eq!(floats, [-14.0, -210.0, -7.0, -3.0]);
    Ok(())
}

fn an_item_in_no_segment_keeps_its_bits(t: &mut Test) -> Result<()> {
    needs_closures(t)?;
    let (odd_nan, infinity) = (f16::from_bits(0xFC01), f16::INFINITY);
    let data = t.stream.upload(&[infinity, -infinity, odd_nan, f16::ONE, f16::ONE, odd_nan])?;
    let rows = Segments::strided_rows(2, 2, 3)?;
    let sums = data.iter().within(&rows).scan(f16::ONE, |a, b| a + b).collect()?.to_vec()?;
    assert_same(
        &sums,
        &[infinity, f16::NAN, odd_nan, f16::from_f32(2.0), f16::from_f32(3.0), odd_nan],
        "sums",
    );
    Ok(())
}

fn an_operator_that_is_not_associative_is_refused(t: &mut Test) -> Result<()> {
    needs_closures(t)?;
    let (integers, floats) = (t.stream.upload(&[1u32, 2, 3])?, t.stream.upload(&[1.0f32, 2.0])?);
    assert_refused!(
        integers.iter().reduce(0, |sum, x| sum + x * x),
        InvalidArgument,
        "associative",
        "`map`"
    );
    assert_refused!(
        integers.iter().reduce(9, |a, b| a - b),
        InvalidArgument,
        "f(f(1, 1), 1) is 4294967295"
    );
    assert_refused!(
        integers.iter().scan(0, |hash, x| hash * 31 + x).collect(),
        InvalidArgument,
        "associative"
    );
    assert_refused!(
        floats.iter().scan(0.0, |mean, x| mean * 0.5 + x * 0.5).collect(),
        InvalidArgument
    );
    let sum_and_count =
        floats.iter().map(|x| (x, 1u32)).reduce((0.0, 0), |a, b| (a.0 + b.0, a.1 + 1));
    assert_refused!(sum_and_count, InvalidArgument, "associative");

    let log_of_sum = floats.iter().reduce(0.0, |a, b| (a.exp() + b.exp()).ln())?;
    assert!((log_of_sum - (1.0 + 1f32.exp() + 2f32.exp()).ln()).abs() < 1e-5);
    assert_eq!(integers.iter().reduce(4, |a, b| a * b % 7)?, 3);
    // This is associative on 0 and 1 alone.
    let parities =
        t.stream.upload(&[1u8, 1, 0, 1])?.iter().scan(0, |a, b| a.ne(b).cast()).collect()?;
    assert_eq!(parities.to_vec()?, [1, 0, 0, 1]);
    Ok(())
}
