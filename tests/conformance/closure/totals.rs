//! `with_total` and `with_segment`, in one kernel and in separate passes.

use anyhow::Result;
use rocprim::expr::Expr;
use rocprim::iter::{All, Iter};
use rocprim::{Segments, bf16};
use rocprim_tests::harness::{Suite, Test};
use rocprim_tests::layouts::{Layout, assorted, mixed_lengths};
use rocprim_tests::sample::{assert_same, noise};

use super::needs_closures;

pub fn register(suite: &mut Suite) {
    suite.add(each_item_gets_its_segments_total);
    suite.add(an_operator_that_does_not_commute_folds_in_order);
    suite.add(totals_mix_with_filters_scans_zips_and_reductions);
    suite.add(softmax_is_within_rounding);
    suite.add(a_total_of_short_floats_does_not_drift);
    suite.add(each_item_gets_its_segments_number);
}

/// Rows on each side of the lengths at which a group grows, stops holding its items, or is not used.
fn layouts(t: &mut Test) -> Result<Vec<Layout>> {
    let mut layouts = assorted(t, 700)?;
    for len in [2, 8, 9, 17, 101, 256, 257, 1001, 2049, 8192, 8193, 65_537] {
        layouts.push(Layout::rows(t.scaled(4000, 40_000, 400_000) / len + 1, len)?);
    }
    if !t.is_gpu() {
        layouts.push(Layout::rows(8, 65_537)?);
    }
    let skewed = mixed_lengths(t, 900, 3000);
    layouts.extend([Layout::of_lengths(t, &skewed)?, Layout::on_device(t, &[5, 0, 70], 90, 100)?]);
    Ok(layouts)
}

/// The fold of `start` and its segment's values, for each index.
fn totals<T: Copy>(
    layout: &Layout,
    values: &[T],
    start: T,
    operator: impl Fn(T, T) -> T,
) -> Vec<T> {
    let mut totals = vec![start; layout.len];
    for range in &layout.ranges {
        totals[range.clone()].fill(values[range.clone()].iter().copied().fold(start, &operator));
    }
    totals
}

fn two_stages<S>(chain: Iter<'_, u32, All, S>) -> Iter<'_, (u32, u8), All, S> {
    let less_greatest = chain.with_total(7, |x| x, |a, b| a.max(b)).map(|(x, top)| top - x);
    less_greatest.with_total(3, |x| x.cast::<u8>(), |a, b| a + b)
}

fn each_item_gets_its_segments_total(t: &mut Test) -> Result<()> {
    needs_closures(t)?;
    for layout in layouts(t)?.into_iter().chain([0, 1, 500, 70_000].map(Layout::whole)) {
        let numbers = noise::<u32>(&mut t.rng, layout.len);
        let buffer = t.stream.upload(&numbers)?;
        let (gaps, sums) = match &layout.segments {
            Some(segments) => two_stages(buffer.iter().within(segments)).collect()?,
            None => two_stages(buffer.iter()).collect()?,
        };
        let tops = totals(&layout, &numbers, 7, u32::max);
        let expected: Vec<u32> =
            tops.iter().zip(numbers).map(|(top, x)| top.wrapping_sub(x)).collect();
        assert_same(&gaps.to_vec()?, &expected, &layout);
        let bytes: Vec<u8> = expected.iter().map(|&x| x as u8).collect();
        assert_same(&sums.to_vec()?, &totals(&layout, &bytes, 3, u8::wrapping_add), &layout);
    }
    Ok(())
}

fn an_operator_that_does_not_commute_folds_in_order(t: &mut Test) -> Result<()> {
    needs_closures(t)?;
    let compose = |p: [u32; 2], q: [u32; 2]| {
        [p[0].wrapping_mul(q[0]), p[1].wrapping_mul(q[0]).wrapping_add(q[1])]
    };
    for layout in layouts(t)? {
        let maps: Vec<[u32; 2]> =
            (0..layout.len).map(|_| [t.rng.u32(..) | 1, t.rng.u32(..)]).collect();
        let (buffer, segments) =
            (t.stream.upload(&maps)?, layout.segments.as_ref().expect("segments"));
        let chain = buffer.iter().within(segments).with_total(
            [3, 4],
            |p| p,
            |p, q| [p[0] * q[0], p[1] * q[0] + q[1]],
        );
        let results = chain.map(|(_, total)| total).collect()?;
        assert_same(&results.to_vec()?, &totals(&layout, &maps, [3, 4], compose), &layout);
    }
    Ok(())
}

fn totals_mix_with_filters_scans_zips_and_reductions(t: &mut Test) -> Result<()> {
    needs_closures(t)?;
    let add = |a: Expr<u32>, b| a + b;
    for layout in [
        Layout::of_lengths(t, &[3, 0, 40, 1])?,
        Layout::rows(2, 9000)?,
        Layout::with_gaps(t, &[5, 0, 9], 4)?,
    ] {
        let numbers: Vec<u32> = (0..layout.len).map(|_| t.rng.u32(..100)).collect();
        let (buffer, segments) =
            (t.stream.upload(&numbers)?, layout.segments.as_ref().expect("segments"));
        let chain = || buffer.iter().within(segments);
        let odd: Vec<u32> = numbers.iter().map(|x| x % 2 * x).collect();
        let [sums, odd_sums] =
            [&numbers, &odd].map(|values| totals(&layout, values, 0, |a, b| a + b));

        let of_odd =
            || chain().filter(|x| (x & 1).eq(1)).with_total(0, |x| x, add).map(|(x, sum)| sum ^ x);
        let kept = |range: std::ops::Range<usize>| {
            range.filter(|&i| odd[i] != 0).map(|i| odd_sums[i] ^ odd[i])
        };
        assert_same(
            &of_odd().collect()?.to_vec()?,
            &kept(0..layout.len).collect::<Vec<_>>(),
            &layout,
        );
        let expected: Vec<u32> =
            layout.ranges.iter().map(|range| kept(range.clone()).sum()).collect();
        assert_same(&of_odd().sum()?.to_vec()?, &expected, &layout);

        // The second chain's total is of all the items, and so is no stage of the first chain.
        let (whole, shares) =
            (buffer.iter().with_total(0, |x| x, add), chain().with_total(0, |x| x, add));
        let zipped =
            shares.clone().zip(whole).map(|((x, sum), (_, all))| all - sum + x).collect()?;
        let all: u32 = numbers.iter().sum();
        let expected: Vec<u32> = sums.iter().zip(&numbers).map(|(sum, x)| all - sum + x).collect();
        assert_same(&zipped.to_vec()?, &expected, &layout);
        let twice = shares
            .clone()
            .zip(shares.clone())
            .enumerate()
            .map(|(i, (a, b))| a.1 + b.1 + i.cast::<u32>());
        let expected: Vec<u32> = sums.iter().zip(0..).map(|(sum, i)| 2 * sum + i).collect();
        assert_same(&twice.collect()?.to_vec()?, &expected, &layout);

        let last = chain().scan(0, add).with_total(0, |x| x, |a, b| a.max(b)).map(|(_, last)| last);
        assert_same(&last.collect()?.to_vec()?, &sums, &layout);
        let running = shares.map(|(_, sum)| sum).scan(0, |a, b| a.max(b));
        assert_same(&running.collect()?.to_vec()?, &sums, &layout);
    }
    Ok(())
}

fn softmax_is_within_rounding(t: &mut Test) -> Result<()> {
    needs_closures(t)?;
    for len in [3, 1001, 20_011] {
        let logits: Vec<f32> = (0..3 * len).map(|_| t.rng.f32() * 20.0 + 500.0).collect();
        let (x, rows) = (t.stream.upload(&logits)?, Segments::rows(3, len)?);
        let weights = x
            .iter()
            .within(&rows)
            .with_total(f32::NEG_INFINITY, |x| x, |a, b| a.max(b))
            .map(|(x, top)| (x - top).exp());
        let softmax =
            weights.with_total(0.0, |w| w, |a, b| a + b).map(|(w, sum)| w / sum).collect()?;
        for (got, row) in softmax.to_vec()?.chunks(len).zip(logits.chunks(len)) {
            let weight = |x: &f32| (f64::from(*x) - 520.0).exp();
            let sum: f64 = row.iter().map(weight).sum();
            let is_close =
                |(&got, x): (&f32, &f32)| (f64::from(got) * sum / weight(x) - 1.0).abs() < 2e-6;
            assert!(got.iter().zip(row).all(is_close), "rows of {len}");
        }
    }
    Ok(())
}

fn a_total_of_short_floats_does_not_drift(t: &mut Test) -> Result<()> {
    needs_closures(t)?;
    for len in [1024, 32_768] {
        let ones = t.stream.filled(len, bf16::ONE)?;
        let sums = ones
            .iter()
            .with_total(bf16::ZERO, |x| x, |a, b| a + b)
            .map(|(_, sum)| sum)
            .collect()?;
        assert_eq!(sums.read(len - 1)?, bf16::from_f32(len as f32));
    }
    Ok(())
}

fn each_item_gets_its_segments_number(t: &mut Test) -> Result<()> {
    needs_closures(t)?;
    let mut layouts = assorted(t, 700)?;
    layouts.push(Layout::on_device(t, &[5, 0, 70], 90, 100)?);
    for layout in layouts {
        let chain =
            t.stream.indices(layout.len).within(layout.segments.as_ref().expect("segments"));
        let mut expected = vec![u64::MAX; layout.len];
        layout
            .ranges
            .iter()
            .zip(0..)
            .for_each(|(range, number)| expected[range.clone()].fill(number));
        assert_same(&chain.with_segment().collect()?.0.to_vec()?, &expected, &layout);
    }
    Ok(())
}
