//! Merges of two sorted inputs.

use anyhow::Result;
use rocprim_tests::for_types;
use rocprim_tests::guarded::Guarded;
use rocprim_tests::harness::{Suite, Test};
use rocprim_tests::layouts::Layout;
use rocprim_tests::oracle::{gather, sort_order};
use rocprim_tests::sample::{PATTERNS, Pattern, Sample, assert_same, noise};

pub fn register(suite: &mut Suite) {
    for_types!(suite, [merges_are_stable]);
    suite.add_for::<u32, _>(tiny_merges_stay_in_bounds);
    suite.add_for::<u32, _>(wide_values_are_merged_whole);
    suite.add_for::<u32, _>(an_unchecked_merge_of_unsorted_keys_gives_only_its_inputs);
}

fn sorted<K: Sample>(keys: Vec<K>, layout: &Layout, descending: bool) -> Vec<K> {
    gather(&keys, &sort_order(&keys, layout, descending, None))
}

fn merges_are_stable<K: Sample>(t: &mut Test) -> Result<()> {
    let long = t.scaled(6000, 50_000, 500_000);
    for (lens, pattern) in [
        [0, 0],
        [0, 9],
        [9, 0],
        [1, long],
        [long, 1],
        [long, long + 3],
        [700, 900],
        [long, 40],
        [3000, 2000],
    ]
    .into_iter()
    .zip(PATTERNS.into_iter().cycle())
    {
        let descending = t.rng.bool();
        let [a, b] = lens
            .map(|len| sorted::<K>(pattern.make(&mut t.rng, len), &Layout::whole(len), descending));
        let (keys, values) =
            ([&a[..], &b].concat(), noise::<[u16; 3]>(&mut t.rng, a.len() + b.len()));
        let order = sort_order(&keys, &Layout::whole(keys.len()), descending, None);
        let (first, second) = (Guarded::new(t, &a)?, Guarded::new(t, &b)?);
        let (mut merged, both) = (Guarded::output(t, keys.len())?, t.stream.upload(&values)?);
        let merge = if descending { t.stream.merge().descending() } else { t.stream.merge() };
        merge.keys_into(first.view(), second.view(), merged.view_mut())?;
        assert_same(&merged.read()?, &gather(&keys, &order), (lens, pattern));
        let pairs = merge
            .pairs((first.view(), both.slice(..a.len())), (second.view(), both.slice(a.len()..)))?;
        assert_same(&pairs.0.to_vec()?, &gather(&keys, &order), (lens, pattern));
        assert_same(&pairs.1.to_vec()?, &gather(&values, &order), (lens, pattern));
    }
    Ok(())
}

/// Several threads share the copying of each value.
fn wide_values_are_merged_whole(t: &mut Test) -> Result<()> {
    let [a, b] = [700, 900]
        .map(|len| sorted::<u32>(Pattern::Ties.make(&mut t.rng, len), &Layout::whole(len), false));
    let (keys, values) = ([&a[..], &b].concat(), noise::<[u8; 100]>(&mut t.rng, 1600));
    let order = sort_order(&keys, &Layout::whole(keys.len()), false, None);
    let (keys, both) = (t.stream.upload(&keys)?, t.stream.upload(&values)?);
    let (first, second) =
        ((keys.slice(..700), both.slice(..700)), (keys.slice(700..), both.slice(700..)));
    assert_same(
        &t.stream.merge().pairs(first, second)?.1.to_vec()?,
        &gather(&values, &order),
        "values",
    );
    Ok(())
}

/// <https://github.com/ROCm/rocPRIM/pull/597>
fn tiny_merges_stay_in_bounds(t: &mut Test) -> Result<()> {
    for (a, b, expected) in [(&[1u32][..], &[0u32][..], &[0u32, 1][..]), (&[], &[5], &[5])] {
        assert_eq!(
            t.stream.merge().keys(&t.stream.upload(a)?, &t.stream.upload(b)?)?.to_vec()?,
            expected
        );
    }
    Ok(())
}

fn an_unchecked_merge_of_unsorted_keys_gives_only_its_inputs(t: &mut Test) -> Result<()> {
    let long = t.scaled(9000, 60_000, 3_000_000);
    for (first_len, len) in [(3, 8), (5, long), (long / 2, long), (long - 5, long)] {
        let random = noise::<u32>(&mut t.rng, len);
        let falling = (0..len as u32).rev().collect();
        for keys in [random, falling] {
            let (input, positions) = (Guarded::new(t, &keys)?, t.stream.iota::<u32>(len)?);
            let (mut merged, mut sources) = (Guarded::output(t, len)?, Guarded::output(t, len)?);
            let first = (input.view().into_slice(..first_len)?, positions.slice(..first_len));
            let second = (input.view().into_slice(first_len..)?, positions.slice(first_len..));
            t.stream.merge().pairs_into_unchecked(
                first,
                second,
                (merged.view_mut(), sources.view_mut()),
            )?;
            let sources: Vec<usize> =
                sources.read()?.into_iter().map(|source| source as usize).collect();
            assert_same(&merged.read()?, &gather(&keys, &sources), (first_len, len));
        }
    }
    Ok(())
}
