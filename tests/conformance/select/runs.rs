//! Runs of equal keys, whole and within segments.

use std::ops::Range;

use anyhow::Result;
use rocprim::{Segments, bf16};
use rocprim_tests::guarded::Guarded;
use rocprim_tests::harness::{Suite, Test};
use rocprim_tests::layouts::{Layout, assorted, mixed_lengths};
use rocprim_tests::oracle::nans_last;
use rocprim_tests::sample::{Pattern, Sample, assert_same, noise, specials};
use rocprim_tests::{for_types, within};

pub fn register(suite: &mut Suite) {
    for_types!(suite, [runs_are_what_a_sort_ties]);
    suite.add_for::<f32, _>(a_run_of_zeros_is_positive_and_a_nan_is_one_run);
    for_types!(suite, [u8, bf16, f32, i64], [runs_end_with_their_segments]);
    suite.add_for::<u32, _>(runs_are_counted_within_rows);
    suite.add(the_first_value_of_each_run_follows_the_options);
}

/// Keys in runs, among them mixed zeros and NaNs, and where the runs lie.
pub fn keys_in_runs<K: Sample>(t: &mut Test, lengths: &[usize]) -> (Vec<K>, Layout) {
    let values = Pattern::Special.make::<K>(&mut t.rng, lengths.len());
    let mut keys: Vec<K> =
        values.iter().zip(lengths).flat_map(|(&key, &len)| vec![key; len]).collect();
    keys.iter_mut()
        .filter(|key| K::FLOAT && key.float() == 0.0)
        .for_each(|key| *key = specials()[t.rng.usize(..2)]);
    let (mut layout, mut at) = (Layout::whole(keys.len()), 0);
    let next = |run: &[K]| {
        at += run.len();
        at - run.len()..at
    };
    layout.ranges = keys.chunk_by(|a, b| a.order(b).is_eq()).map(next).collect();
    (keys, layout)
}

pub fn run_lengths(t: &mut Test) -> [Vec<usize>; 4] {
    [
        vec![],
        vec![1],
        vec![t.scaled(7000, 70_000, 1 << 20)],
        mixed_lengths(t, t.scaled(3000, 10_000, 200_000), 9000),
    ]
}

pub fn run_keys<K: Sample>(keys: &[K], runs: &Layout) -> Vec<K> {
    runs.ranges
        .iter()
        .map(|run| keys[run.start])
        .map(|key| if key.float() == 0.0 { K::of_int(0) } else { key })
        .collect()
}

fn runs_are_what_a_sort_ties<K: Sample>(t: &mut Test) -> Result<()> {
    for lengths in run_lengths(t) {
        let (keys, runs) = keys_in_runs::<K>(t, &lengths);
        let (expected, values) = (run_keys(&keys, &runs), noise::<u64>(&mut t.rng, keys.len()));
        let (input, stream) = (Guarded::new(t, &keys)?, &t.stream);
        assert_same(&stream.unique(input.view())?.to_vec()?, &expected, &runs);
        let (unique, first) = stream.unique_by_key(input.view(), &stream.upload(&values)?)?;
        assert_same(&unique.to_vec()?, &expected, &runs);
        assert!(first.to_vec()?.into_iter().eq(runs.ranges.iter().map(|run| values[run.start])));
        let (unique, lengths) = stream.run_lengths(input.view())?;
        assert_same(&unique.to_vec()?, &expected, &runs);
        assert!(lengths.to_vec()?.into_iter().eq(runs.ranges.iter().map(|run| run.len() as u32)));
        let segments = Segments::from_runs(input.view())?;
        let longest = runs.ranges.iter().map(|run| run.len()).max().unwrap_or(0);
        assert_eq!((segments.len(), segments.longest()), (expected.len(), longest));
    }
    Ok(())
}

/// <https://github.com/NVIDIA/cccl/issues/10962>
fn a_run_of_zeros_is_positive_and_a_nan_is_one_run(t: &mut Test) -> Result<()> {
    for (keys, key) in [(&[-0.0f32, 0.0][..], 0.0), (&[-0.0], 0.0), (&[f32::NAN], f32::NAN)] {
        let (unique, lengths) = t.stream.run_lengths(&t.stream.upload(keys)?)?;
        assert_same(&unique.to_vec()?, &[key], keys);
        assert_eq!(lengths.to_vec()?, [keys.len() as u32]);
    }
    Ok(())
}

pub fn key_of_run<K: Sample>(first: K) -> K {
    if first == K::default() { K::default() } else { first }
}

fn runs_end_with_their_segments<K: Sample>(t: &mut Test) -> Result<()> {
    let long = t.scaled(5000, 40_000, 2_000_000);
    let mut layouts = assorted(t, long)?;
    layouts.extend([
        Layout::whole(long),
        Layout::on_device(t, &[3, 0, long], 2 * long, 2 * long + 1)?,
    ]);
    for (layout, nans_equal) in layouts.iter().zip([true, false].into_iter().cycle()) {
        let mut data = Pattern::Special.make::<K>(&mut t.rng, layout.len);
        (1..data.len()).filter(|_| t.rng.bool()).for_each(|i| data[i] = data[i - 1]);
        let are_equal =
            |a: &K, b: &K| if nans_equal { nans_last(a, b, false) } else { a.order(b) }.is_eq();
        let (mut expected, mut counts) = (Vec::<Range<usize>>::new(), Vec::new());
        for range in &layout.ranges {
            let (before, mut start) = (expected.len(), range.start);
            for run in data[range.clone()].chunk_by(are_equal) {
                expected.push(start..start + run.len());
                start += run.len();
            }
            counts.push((expected.len() - before) as u32);
        }
        let column = |field: fn(&Range<usize>) -> usize| {
            expected.iter().map(|run| field(run) as u32).collect::<Vec<_>>()
        };
        let expected_keys: Vec<K> =
            expected.iter().map(|run| key_of_run(data[run.start])).collect();

        let runs = within!(t.stream.runs(), layout);
        let (runs, mut keys) =
            (if nans_equal { runs.nans_equal() } else { runs }, t.stream.upload(&data)?);
        let (unique, lengths) = runs.lengths(&keys)?;
        assert_same(&unique.to_vec()?, &expected_keys, layout);
        assert_same(&lengths.to_vec()?, &column(Range::len), layout);
        assert_same(&runs.counts(&keys)?.to_vec()?, &counts, layout);
        assert_same(
            &runs.segments(&keys)?.begins(&t.stream)?.to_vec()?,
            &column(|run| run.start),
            layout,
        );
        let mut count = t.stream.zeros(1)?;
        runs.keys_in_place(&mut keys, &mut count)?;
        assert_eq!(count.read(0)?, expected.len() as u64);
        assert_same(&keys.to_vec()?, &[&expected_keys, &data[expected.len()..]].concat(), layout);
    }
    Ok(())
}

/// <https://github.com/pytorch/pytorch/issues/148743>
fn runs_are_counted_within_rows(t: &mut Test) -> Result<()> {
    let (mut keys, rows) = (t.stream.upload(&[7u32, 1, 1, 9, 7, 7])?, Segments::rows(2, 3)?);
    t.stream.sort().within(&rows).keys(&mut keys)?;
    assert_eq!(t.stream.runs().within(&rows).lengths(&keys)?.1.to_vec()?, [2, 1, 2, 1]);
    Ok(())
}

fn the_first_value_of_each_run_follows_the_options(t: &mut Test) -> Result<()> {
    let keys = t.stream.upload(&[f32::NAN, -f32::NAN, 7.0, 7.0, 7.0, 1.0])?;
    let (values, rows) = (t.stream.upload(b"abcdef")?, rocprim::Segments::rows(2, 3)?);
    let (_, first_values) =
        t.stream.runs().nans_equal().within(&rows).unique_by_key(&keys, &values)?;
    assert_eq!(first_values.to_vec()?, b"acdf");
    Ok(())
}
