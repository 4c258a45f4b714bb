//! The check that keys are sorted.

use anyhow::Result;
use rocprim::Error;
use rocprim_tests::for_types;
use rocprim_tests::harness::{Suite, Test};
use rocprim_tests::layouts::{Layout, assorted};
use rocprim_tests::oracle::{gather, order_with_nans_last, sort_order};
use rocprim_tests::sample::Sample;

use crate::sort::case::Case;

pub fn register(suite: &mut Suite) {
    for_types!(suite, [is_sorted_agrees_with_the_sort, every_pair_is_compared_at_every_place]);
    for_types!(suite, [u8, f32], [a_fall_between_two_parts_is_found]);
}

fn is_sorted_agrees_with_the_sort<K: Sample>(t: &mut Test) -> Result<()> {
    for layout in assorted(t, 3000)?.into_iter().chain([0, 1, 5000].map(Layout::whole)) {
        let bits = (!K::FLOAT && t.rng.bool()).then_some(2..K::BITS);
        let case = Case::<K>::random(t, &layout, bits.clone());
        let mut keys = gather(&case.keys, &case.order);
        for _ in 0..4 {
            let expected = sort_order(&keys, &layout, case.descending, bits.clone()).is_sorted();
            assert_eq!(case.sort(t).is_sorted(&t.stream.upload(&keys)?)?, expected, "{case:?}");
            if layout.len > 1 {
                let i = t.rng.usize(1..layout.len);
                keys.swap(i - 1, i);
            }
        }
    }
    Ok(())
}

/// The check reads 16 bytes at a time, and compares the keys of a word together. Each array has one key up to some
/// place and another key from there on.
fn every_pair_is_compared_at_every_place<K: Sample>(t: &mut Test) -> Result<()> {
    const LEN: usize = 80;
    let top_bit = 1u64 << (K::BITS - 1);
    let awkward = [0, 1, top_bit - 1, top_bit, top_bit + 1, u64::MAX];
    for round in 0..t.scaled(160, 2000, 2000) {
        let mut key =
            || K::of_bits(awkward.get(t.rng.usize(..9)).copied().unwrap_or(t.rng.u64(..)));
        let (first, second) = (key(), key());
        let (place, skipped) = (1 + round % (LEN - 1), t.rng.usize(..16));
        let (descending, nans_last) = (t.rng.bool(), t.rng.bool());
        let mut keys = vec![first; skipped + LEN];
        keys[..skipped].fill(second);
        keys[skipped + place..].fill(second);
        let keys = t.stream.upload(&keys)?;

        let sort = if descending { t.stream.sort().descending() } else { t.stream.sort() };
        let sort = if nans_last { sort.nans_last() } else { sort };
        let (pair, layout) = ([first, second], Layout::whole(2));
        let expected = match nans_last {
            true => order_with_nans_last(&pair, &layout, descending).is_sorted(),
            false => sort_order(&pair, &layout, descending, None).is_sorted(),
        };
        let case = format!("{first:?} and {second:?} at {place} after {skipped}, {sort:?}");
        assert_eq!(sort.is_sorted(keys.slice(skipped..))?, expected, "{case}");
    }
    Ok(())
}

/// The parts of the host's threads and the tiles of a GPU's blocks begin at powers of two.
fn a_fall_between_two_parts_is_found<K: Sample>(t: &mut Test) -> Result<()> {
    let len = (1 << 18) / size_of::<K>();
    let needle = t.stream.zeros::<K>(1)?;
    for place in (8..len.ilog2()).map(|bits| 1 << bits) {
        let mut keys = t.stream.filled(len, K::of_int(1))?;
        keys.slice_mut(place..).fill(K::of_int(0))?;
        let refusal = t.stream.search().lower_bound(&keys, &needle).map(drop);
        assert!(matches!(refusal, Err(Error::NotSorted { at, .. }) if at == place), "{refusal:?}");
    }
    Ok(())
}
