//! Runs with options, and the unique keys of an unsorted buffer.

use std::ops::Range;

use anyhow::Result;
use rocprim::{Segments, bf16};
use rocprim_tests::harness::{Suite, Test};
use rocprim_tests::layouts::{Layout, assorted};
use rocprim_tests::sample::{Pattern, Sample, assert_same};
use rocprim_tests::{assert_refused, for_types, within};

use crate::options::nans_last;

pub fn register(suite: &mut Suite) {
    for_types!(
        suite,
        [u8, bf16, f32, i64],
        [runs_end_with_their_segments, unsorted_keys_are_found_once_each]
    );
}

fn key_of_run<K: Sample>(first: K) -> K {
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

fn unsorted_keys_are_found_once_each<K: Sample>(t: &mut Test) -> Result<()> {
    let long = t.scaled(5000, 40_000, 2_000_000);
    for (len, pattern, descending) in [
        (0, Pattern::Ties, false),
        (1, Pattern::Ties, false),
        (long, Pattern::Special, true),
        (long, Pattern::Random, false),
    ] {
        let data = pattern.make::<K>(&mut t.rng, len);
        let compare = |&i: &usize, &j: &usize| nans_last(&data[i], &data[j], descending);
        let mut order: Vec<usize> = (0..len).collect();
        order.sort_by(compare);
        let (mut keys, mut firsts, mut counts, mut inverse) =
            (Vec::new(), Vec::new(), Vec::new(), vec![0; len]);
        for run in order.chunk_by(|i, j| compare(i, j).is_eq()) {
            run.iter().for_each(|&i| inverse[i] = keys.len() as u32);
            keys.push(key_of_run(data[run[0]]));
            firsts.push(run[0] as u32);
            counts.push(run.len() as u32);
        }
        let sort = t.stream.sort().nans_last();
        let found =
            if descending { sort.descending() } else { sort }.unique(&t.stream.upload(&data)?)?;
        assert_same(&found.keys.to_vec()?, &keys, pattern);
        assert_same(&found.first_indices.to_vec()?, &firsts, pattern);
        assert_same(&found.counts.to_vec()?, &counts, pattern);
        assert_same(&found.inverse.to_vec()?, &inverse, pattern);
    }
    let (keys, rows) = (t.stream.zeros::<K>(4)?, Segments::rows(2, 2)?);
    assert_refused!(t.stream.sort().within(&rows).unique(&keys), InvalidArgument, "segments");
    Ok(())
}
