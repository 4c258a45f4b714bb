//! Scans and reductions.

use std::array;
use std::fmt::Debug;

use anyhow::Result;
use fastrand::Rng;
use rocprim::expr::{Expr, Record, Traced};
use rocprim::iter::Iter;
use rocprim::{Segments, bf16, f16};
use rocprim_tests::guarded::Guarded;
use rocprim_tests::harness::{Suite, Test};
use rocprim_tests::layouts::{Layout, assorted, mixed_lengths};
use rocprim_tests::sample::{Pattern, Sample, assert_same, noise};

use super::{Hit, lengths, needs_closures, random_hits};

pub fn register(suite: &mut Suite) {
    suite.add(operands_keep_their_order::<Nibbles>);
    suite.add(operands_keep_their_order::<Heisenberg>);
    suite.add(operands_keep_their_order::<Affine<2>>);
    suite.add(operands_keep_their_order::<Affine<4>>);
    suite.add(operands_keep_their_order::<Affine<6>>);
    suite.add(operands_keep_their_order::<Matrices>);
    suite.add(scans_follow_filters_and_each_other);
    suite.add(a_scan_may_be_read_long_after_it_ran);
    suite.add(a_reduction_finds_a_bounding_box);
    suite.add(a_recurrence_runs_along_rows);
    suite.add(a_reduction_keeps_the_first_best_record);
    suite.add(extremes_are_those_of_the_built_in_reductions::<i8>);
    suite.add(extremes_are_those_of_the_built_in_reductions::<f32>);
    suite.add(extremes_are_those_of_the_built_in_reductions::<bf16>);
    suite.add(sums_wrap_or_keep_their_precision);
    suite.add(searches_give_a_result_for_each_segment);
    suite.add(a_reverse_scan_starts_from_each_end::<Affine<2>>);
    suite.add(a_reverse_scan_starts_from_each_end::<Affine<6>>);
    suite.add(a_reverse_sum_of_floats_follows_a_filter);
}

/// A group that does not commute, so that no operand can be lost, repeated or moved unseen.
trait Group {
    type Item: Record + Debug;
    fn random(rng: &mut Rng) -> Self::Item;
    fn traced(a: Traced<Self::Item>, b: Traced<Self::Item>) -> Traced<Self::Item>;
    fn plain(a: Self::Item, b: Self::Item) -> Self::Item;
}

/// x ↦ m x + c, modulo 16, in one byte.
struct Nibbles;

impl Group for Nibbles {
    type Item = u8;

    fn random(rng: &mut Rng) -> u8 {
        rng.u8(..) | 0x10
    }

    fn traced(a: Expr<u8>, b: Expr<u8>) -> Expr<u8> {
        ((a & 0xF0) * (b >> 4)) | ((a * (b >> 4) + b) & 15)
    }

    fn plain(a: u8, b: u8) -> u8 {
        (a & 0xF0).wrapping_mul(b >> 4) | (a.wrapping_mul(b >> 4).wrapping_add(b) & 15)
    }
}

/// Upper triangular matrices with ones on the diagonal, in six bytes.
struct Heisenberg;

impl Group for Heisenberg {
    type Item = [u16; 3];

    fn random(rng: &mut Rng) -> [u16; 3] {
        noise(rng, 1)[0]
    }

    fn traced(a: [Expr<u16>; 3], b: [Expr<u16>; 3]) -> [Expr<u16>; 3] {
        [a[0] + b[0], a[1] + b[1], a[2] + b[2] + a[0] * b[1]]
    }

    fn plain(a: [u16; 3], b: [u16; 3]) -> [u16; 3] {
        let corner = a[2].wrapping_add(b[2]).wrapping_add(a[0].wrapping_mul(b[1]));
        [a[0].wrapping_add(b[0]), a[1].wrapping_add(b[1]), corner]
    }
}

/// x ↦ m x + c, for a vector c. The first word is m.
struct Affine<const WORDS: usize>;

impl<const WORDS: usize> Group for Affine<WORDS> {
    type Item = [u32; WORDS];

    fn random(rng: &mut Rng) -> Self::Item {
        array::from_fn(|_| rng.u32(..) | 1)
    }

    fn traced(a: [Expr<u32>; WORDS], b: [Expr<u32>; WORDS]) -> [Expr<u32>; WORDS] {
        array::from_fn(|k| if k == 0 { a[0] * b[0] } else { a[k] * b[0] + b[k] })
    }

    fn plain(a: Self::Item, b: Self::Item) -> Self::Item {
        array::from_fn(|k| a[k].wrapping_mul(b[0]).wrapping_add(if k == 0 { 0 } else { b[k] }))
    }
}

/// Invertible 4 × 4 matrices, in 64 bytes.
struct Matrices;

impl Group for Matrices {
    type Item = [[u32; 4]; 4];

    fn random(rng: &mut Rng) -> Self::Item {
        // Its lowest bits are triangular, so its determinant is odd.
        array::from_fn(|i| {
            array::from_fn(|j| (rng.u32(..) << u32::from(j < i)) | u32::from(i == j))
        })
    }

    fn traced(a: Traced<Self::Item>, b: Traced<Self::Item>) -> Traced<Self::Item> {
        a.map(|row| {
            array::from_fn(|j| (1..4).fold(row[0] * b[0][j], |sum, k| sum + row[k] * b[k][j]))
        })
    }

    fn plain(a: Self::Item, b: Self::Item) -> Self::Item {
        a.map(|row| {
            array::from_fn(|j| {
                (0..4).fold(0u32, |sum, k| sum.wrapping_add(row[k].wrapping_mul(b[k][j])))
            })
        })
    }
}

/// Segments within a tile, and across several.
fn segmentations(t: &mut Test) -> Result<Vec<Layout>> {
    let longest = t.scaled(9000, 70_000, 1_500_000);
    let lengths = mixed_lengths(t, 3000, longest);
    let mut layouts = assorted(t, longest)?;
    layouts.extend([
        Layout::rows(5, 4096)?,
        Layout::rows(3, longest / 2)?,
        Layout::of_lengths(t, &lengths)?,
    ]);
    Ok(layouts)
}

fn operands_keep_their_order<G: Group>(t: &mut Test) -> Result<()> {
    needs_closures(t)?;
    let wholes: Vec<Layout> = lengths(t).into_iter().map(Layout::whole).collect();
    for layout in wholes.into_iter().chain(segmentations(t)?) {
        let data: Vec<G::Item> = (0..layout.len).map(|_| G::random(&mut t.rng)).collect();
        let start = G::random(&mut t.rng);
        let (mut inclusive, mut exclusive, mut totals) = (data.clone(), data.clone(), Vec::new());
        for range in &layout.ranges {
            totals.push(range.clone().fold(start, |before, i| {
                (exclusive[i], inclusive[i]) = (before, G::plain(before, data[i]));
                inclusive[i]
            }));
        }

        let (input, mut output) = (Guarded::new(t, &data)?, Guarded::output(t, layout.len)?);
        let mut results = Guarded::output(t, totals.len())?;
        let whole = Segments::rows(1, layout.len)?;
        let chain = Iter::from(input.view()).within(layout.segments.as_ref().unwrap_or(&whole));
        chain.clone().scan(start, |a, b| G::traced(a, b)).collect_into(output.view_mut())?;
        assert_same(&output.read()?, &inclusive, ("inclusive", &layout));
        chain
            .clone()
            .exclusive_scan(start, |a, b| G::traced(a, b))
            .collect_into(output.view_mut())?;
        assert_same(&output.read()?, &exclusive, ("exclusive", &layout));
        chain.reduce_into(start, G::traced, results.view_mut())?;
        assert_same(&results.read()?, &totals, ("reduction", &layout));
    }
    Ok(())
}

fn scans_follow_filters_and_each_other(t: &mut Test) -> Result<()> {
    needs_closures(t)?;
    fn running(items: impl Iterator<Item = u32>) -> Vec<u32> {
        let add = |sum: &mut u32, x| {
            *sum = sum.wrapping_add(x);
            Some(*sum)
        };
        items.scan(0, add).collect()
    }
    let data = noise::<u32>(&mut t.rng, 20_000);
    let input = t.stream.upload(&data)?;
    let sums = input.iter().scan(0, |a, b| a + b);
    let expected_sums = running(data.iter().copied());

    let twice = sums.clone().scan(0, |a, b| a + b).collect()?;
    assert_same(&twice.to_vec()?, &running(expected_sums.iter().copied()), "a scan of a scan");
    assert_eq!(sums.clone().max()?, expected_sums.iter().copied().max());

    let peaks = input.iter().scan(0, |a, b| a.max(b));
    let mixed = sums.zip(peaks).zip(&input).map(|((sum, peak), x)| sum ^ (peak - x)).collect()?;
    let mut peak = 0;
    let mix = |(&sum, &x): (&u32, &u32)| {
        peak = x.max(peak);
        sum ^ (peak - x)
    };
    assert_same(
        &mixed.to_vec()?,
        &expected_sums.iter().zip(&data).map(mix).collect::<Vec<_>>(),
        "two scans",
    );

    let odd_sums = input.iter().filter(|x| (x & 1).eq(1)).scan(0, |a, b| a + b).collect()?;
    assert_same(
        &odd_sums.to_vec()?,
        &running(data.iter().copied().filter(|x| x & 1 == 1)),
        "after a filter",
    );
    Ok(())
}

/// The buffer of a scan's results is freed once no later step reads it.
fn a_scan_may_be_read_long_after_it_ran(t: &mut Test) -> Result<()> {
    needs_closures(t)?;
    let ones = t.stream.filled(5, 1u32)?;
    let summed = |times| (0..times).fold(ones.iter(), |chain, _| chain.scan(0, |a, b| a + b));
    let (once, four_times) = summed(1).zip(summed(4)).unzip()?;
    assert_eq!(once.to_vec()?, [1, 2, 3, 4, 5]);
    assert_eq!(four_times.to_vec()?, [1, 5, 15, 35, 70]);
    Ok(())
}

fn a_reduction_finds_a_bounding_box(t: &mut Test) -> Result<()> {
    needs_closures(t)?;
    let empty = ([i16::MAX; 3], [i16::MIN; 3]);
    for len in lengths(t) {
        let points = noise::<[i16; 3]>(&mut t.rng, len);
        let corners = t.stream.upload(&points)?.iter().map(|point| (point, point)).reduce(
            empty,
            |a, b| {
                let low: [_; 3] = array::from_fn(|k| a.0[k].min(b.0[k]));
                let high: [_; 3] = array::from_fn(|k| a.1[k].max(b.1[k]));
                (low, high)
            },
        )?;
        let along = |k: usize| points.iter().map(move |point| point[k]);
        assert_eq!(corners.0, array::from_fn(|k| along(k).fold(i16::MAX, i16::min)), "{len}");
        assert_eq!(corners.1, array::from_fn(|k| along(k).fold(i16::MIN, i16::max)), "{len}");
    }
    Ok(())
}

/// Every product and sum here is exact, so their order does not show.
fn a_recurrence_runs_along_rows(t: &mut Test) -> Result<()> {
    needs_closures(t)?;
    let (count, len) = (3, 5000);
    let a: Vec<f32> = (0..count * len).map(|_| [1.0, -1.0][t.rng.usize(..2)]).collect();
    let b: Vec<f32> = (0..count * len).map(|_| t.rng.i8(..).into()).collect();
    let (rows, factors, terms) =
        (Segments::rows(count, len)?, t.stream.upload(&a)?, t.stream.upload(&b)?);
    let steps = factors.iter().zip(terms.iter()).within(&rows);
    let h =
        steps.scan((1.0, 0.0), |p, q| (p.0 * q.0, p.1 * q.0 + q.1)).map(|step| step.1).collect()?;
    let mut expected = b.clone();
    (0..count * len).filter(|i| i % len != 0).for_each(|i| expected[i] += a[i] * expected[i - 1]);
    assert_eq!(h.to_vec()?, expected);
    Ok(())
}

fn a_reduction_keeps_the_first_best_record(t: &mut Test) -> Result<()> {
    needs_closures(t)?;
    let none = Hit { score: f32::NEG_INFINITY, id: 0 };
    for len in lengths(t) {
        let hits = random_hits(t, len);
        let best =
            t.stream.upload(&hits)?.iter().reduce(none, |a, b| b.score.gt(a.score).select(b, a))?;
        assert_eq!(
            best,
            hits.iter().fold(none, |a, &b| if b.score > a.score { b } else { a }),
            "{len}"
        );
    }
    let flags = t.stream.indices(9).map(|i| (i.gt(7), -i.cast::<i8>(), i.cast::<f64>()));
    assert_eq!(
        flags.reduce((false, 0, 0.0), |a, b| (a.0 | b.0, a.1 + b.1, a.2 + b.2))?,
        (true, -36, 36.0)
    );
    Ok(())
}

fn extremes_are_those_of_the_built_in_reductions<T: Sample>(t: &mut Test) -> Result<()> {
    use rocprim_tests::oracle::Op;
    needs_closures(t)?;
    let layout = Layout::of_lengths(t, &[0, 1, 2, 2, 2, 3, 3, 3, 5, 0, 700])?;
    let segments = layout.segments.as_ref().expect("offsets");
    for pattern in [Pattern::Special, Pattern::Ties, Pattern::Random] {
        let data = pattern.make::<T>(&mut t.rng, layout.len);
        let input = t.stream.upload(&data)?;
        let chain = input.iter().within(segments);
        for (got, op) in [(chain.clone().min()?, Op::Min), (chain.max()?, Op::Max)] {
            let expected: Vec<T> =
                layout.ranges.iter().map(|range| op.reduce(&data[range.clone()])).collect();
            assert_same(&got.to_vec()?, &expected, (pattern, op));
        }
        for limit in [T::HIGHEST, T::LOWEST] {
            let below: Vec<T> = data.iter().copied().filter(|&x| x < limit).collect();
            let expected = (!below.is_empty()).then(|| Op::Max.reduce(&below));
            assert_eq!(input.iter().filter(|x| x.lt(limit)).max()?, expected, "{pattern:?}");
        }
    }
    Ok(())
}

fn sums_wrap_or_keep_their_precision(t: &mut Test) -> Result<()> {
    needs_closures(t)?;
    for len in lengths(t) {
        let sum = t.stream.indices(len).map(|i| i.cast::<u16>()).sum()?;
        assert_eq!(sum, (len * len.saturating_sub(1) / 2) as u16, "{len}");
    }
    // A running `f16` would stop at 2048.
    assert_eq!(t.stream.indices(10_000).map(|_| f16::ONE).sum()?, f16::from_f32(10_000.0));
    assert_eq!(t.stream.indices(3).map(|_| -0.0f32).sum()?.to_bits(), 0);
    let len = t.scaled(100_000, 30_000_000, 1 << 33);
    let tenths = t.stream.indices(len).map(|_| 0.1f32).sum()?;
    assert!((f64::from(tenths) / len as f64 / 0.1 - 1.0).abs() < 1e-6, "{tenths} from {len}");
    Ok(())
}

fn searches_give_a_result_for_each_segment(t: &mut Test) -> Result<()> {
    needs_closures(t)?;
    for layout in segmentations(t)? {
        let data = noise::<u8>(&mut t.rng, layout.len);
        let input = t.stream.upload(&data)?;
        let (is_rare, is_common) = (|x: Expr<u8>| x.lt(9), |x: Expr<u8>| x.ge(9));
        let position = |part: &[u8]| part.iter().position(|&x| x < 9);
        let count = |part: &[u8]| part.iter().filter(|&&x| x < 9).count();

        assert_eq!(input.iter().position(is_rare)?, position(&data));
        assert_eq!(input.iter().filter(is_rare).count()?, count(&data));
        assert_eq!(input.iter().any(is_rare)?, count(&data) != 0);
        assert_eq!(input.iter().all(is_common)?, count(&data) == 0);

        let chain = input.iter().within(layout.segments.as_ref().expect("segments"));
        let each = |result: &dyn Fn(&[u8]) -> u64| -> Vec<u64> {
            layout.ranges.iter().map(|range| result(&data[range.clone()])).collect()
        };
        let widened = |flags: Vec<u8>| flags.into_iter().map(u64::from).collect::<Vec<_>>();
        let positions = each(&|part| position(part).map_or(u64::MAX, |at| at as u64));
        assert_same(&chain.clone().position(is_rare)?.to_vec()?, &positions, &layout);
        assert_same(
            &chain.clone().filter(is_rare).count()?.to_vec()?,
            &each(&|part| count(part) as u64),
            &layout,
        );
        assert_same(
            &widened(chain.clone().any(is_rare)?.to_vec()?),
            &each(&|part| (count(part) != 0).into()),
            &layout,
        );
        assert_same(
            &widened(chain.all(is_common)?.to_vec()?),
            &each(&|part| (count(part) == 0).into()),
            &layout,
        );
    }
    Ok(())
}

/// The two groups take the two kernels of a scan within segments.
fn a_reverse_scan_starts_from_each_end<G: Group>(t: &mut Test) -> Result<()> {
    needs_closures(t)?;
    let mut layouts: Vec<Layout> = lengths(t).into_iter().map(Layout::whole).collect();
    layouts.extend(segmentations(t)?);
    layouts.push(Layout::on_device(t, &[5, 0, 20_000, 70], 30_000, 30_100)?);
    for layout in layouts {
        let data: Vec<G::Item> = (0..layout.len).map(|_| G::random(&mut t.rng)).collect();
        let start = G::random(&mut t.rng);
        let (mut inclusive, mut exclusive) = (data.clone(), data.clone());
        for range in &layout.ranges {
            range.clone().rev().fold(start, |after, i| {
                (exclusive[i], inclusive[i]) = (after, G::plain(after, data[i]));
                inclusive[i]
            });
        }

        let (input, mut output) = (Guarded::new(t, &data)?, Guarded::output(t, layout.len)?);
        let whole = Segments::rows(1, layout.len)?;
        let chain = Iter::from(input.view()).within(layout.segments.as_ref().unwrap_or(&whole));
        chain
            .clone()
            .reverse_scan(start, |a, b| G::traced(a, b))
            .collect_into(output.view_mut())?;
        assert_same(&output.read()?, &inclusive, ("inclusive", &layout));
        chain
            .reverse_exclusive_scan(start, |a, b| G::traced(a, b))
            .collect_into(output.view_mut())?;
        assert_same(&output.read()?, &exclusive, ("exclusive", &layout));
    }
    Ok(())
}

/// Every sum here is exact, so the order of additions does not show.
fn a_reverse_sum_of_floats_follows_a_filter(t: &mut Test) -> Result<()> {
    needs_closures(t)?;
    let data: Vec<f32> = (0..40_000).map(|_| t.rng.i8(..).into()).collect();
    let mut expected: Vec<f32> = data.iter().copied().filter(|&x| x > 0.0).collect();
    expected.iter_mut().rev().fold(1.0, |after, x| {
        *x += after;
        *x
    });
    let input = t.stream.upload(&data)?;
    let sums = input.iter().filter(|x| x.gt(0.0)).reverse_scan(1.0, |a, b| a + b).collect()?;
    assert_same(&sums.to_vec()?, &expected, "the sums");
    Ok(())
}
