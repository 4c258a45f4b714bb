//! Each path of top-k, forced, on the data that would break it.
//!
//! The shapes choose among the paths as `shim/src/top/top.cpp` does, on both vendors.

use std::ops::Range;

use anyhow::Result;
use rocprim::{Method, f16};
use rocprim_tests::for_types;
use rocprim_tests::harness::{Suite, Test};
use rocprim_tests::layouts::Layout;
use rocprim_tests::sample::{PATTERNS, Pattern, Sample};

use crate::sort::case::Case;

pub fn register(suite: &mut Suite) {
    for_types!(suite, [selection_is_exact_on_any_data]);
    for_types!(
        suite,
        [i8, f16, u32, f64],
        [
            insertion_takes_segments_of_any_mix_of_lengths,
            a_descent_takes_each_number_of_levels,
            a_block_selects_whole_and_in_slices,
            a_misleading_sample_changes_no_result,
            a_large_k_narrows_the_keys_first,
            a_radix_select_keeps_the_first_ties,
            nth_selects_at_any_position,
        ]
    );
    suite.add_for::<u32, _>(clustered_keys_are_still_sorted);
}

/// Checks that these sorted positions are selected, with no sort of all the keys, and are right.
fn check<K: Sample>(t: &mut Test, case: Case<'_, K>, kept: &[Range<usize>]) -> Result<()> {
    let case = case.by(Method::Select);
    for kept in kept {
        if kept.start == 0 {
            let taken = case.sort(t).method_for_top::<K>(kept.end, case.keys.len())?;
            assert_eq!(taken, t.is_gpu().then_some(Method::Select), "{kept:?} of {case:?}");
        }
        case.check_top(t, kept.clone())?;
    }
    Ok(())
}

fn case_of<'a, K: Sample>(t: &mut Test, pattern: Pattern, layout: &'a Layout) -> Case<'a, K> {
    Case::new(pattern.make::<K>(&mut t.rng, layout.len), layout, t.rng.bool(), None)
}

/// Every pattern on a card. Elsewhere, random keys and one pattern with many ties.
fn patterns(t: &mut Test) -> Vec<Pattern> {
    let tied = [Pattern::Equal, Pattern::Ties, Pattern::Special][t.rng.usize(..3)];
    if t.is_card() { PATTERNS.into() } else { vec![Pattern::Random, tied] }
}

fn check_top<K: Sample>(t: &mut Test, layout: &Layout, k: usize) -> Result<()> {
    for pattern in patterns(t) {
        let case = case_of::<K>(t, pattern, layout);
        check(t, case, std::slice::from_ref(&(0..k)))?;
    }
    Ok(())
}

fn selection_is_exact_on_any_data<K: Sample>(t: &mut Test) -> Result<()> {
    let layouts = [Layout::strided(3, 2001, 2002)?, Layout::with_gaps(t, &[700, 40, 1500], 5)?];
    for (pattern, layout) in PATTERNS.into_iter().zip(layouts.iter().cycle()) {
        let case = case_of::<K>(t, pattern, layout);
        check(t, case, &[0..1, 0..30, 7..8])?;
    }
    let case = Case::<K>::random(t, &layouts[0], (!K::FLOAT).then_some(1..6));
    check(t, case, &[0..9, 0..20, 0..200, 1900..1901])
}

/// Among short segments are some that get a warp, and some that get a block.
fn insertion_takes_segments_of_any_mix_of_lengths<K: Sample>(t: &mut Test) -> Result<()> {
    let mut lengths: Vec<usize> =
        (0..t.scaled(600, 600, 50_000)).map(|_| t.rng.usize(16..30)).collect();
    lengths.splice(100..100, (0..10).map(|i| 260 + i));
    lengths.extend([4096, 4097, 17, t.scaled(9000, 9000, 3_000_000)]);
    let layouts =
        [Layout::with_gaps(t, &lengths, 3)?, Layout::rows(300, 16)?, Layout::rows(9, 777)?];
    for layout in &layouts {
        for pattern in patterns(t) {
            let case = case_of::<K>(t, pattern, layout);
            check(t, case, &[0..2, 0..3, 0..16, 8..9])?;
        }
    }
    Ok(())
}

/// With a large k, equal keys overflow the list of candidates. Random keys let a middle level of the tree
/// go unsorted. Many rows take the small block.
fn a_descent_takes_each_number_of_levels<K: Sample>(t: &mut Test) -> Result<()> {
    let all = [
        (1, 20_000, 50),
        (1, 300_000, 1024),
        (257, 600, 17),
        (20, 5000, 300),
        (1, 300_000, 3),
        (1, 300_000, 2048),
        (300, 9000, 600),
        (1, 9_000_000, 100),
    ];
    for &(rows, len, k) in t.scaled(&all[..4], &all[..5], &all) {
        check_top::<K>(t, &Layout::rows(rows, len)?, k)?;
    }
    Ok(())
}

fn a_block_selects_whole_and_in_slices<K: Sample>(t: &mut Test) -> Result<()> {
    let all = [
        (Layout::strided(2, 700, 701)?, 700),
        (Layout::strided(2, 9001, 9003)?, 500),
        (Layout::with_gaps(t, &[70_001, 128], 3)?, 128),
        (Layout::rows(2, 20_001)?, 1024),
        (Layout::rows(40, 128_256)?, 2048),
        (Layout::whole(1 << 18), 4096),
    ];
    t.scaled(&all[..4], &all[..4], &all)
        .iter()
        .try_for_each(|(layout, k)| check_top::<K>(t, layout, *k))
}

/// As `SegmentLister::range_by_sample` takes them.
fn sampled_positions(len: usize) -> impl Iterator<Item = usize> {
    // The smaller sample, which serves for this k and these lengths.
    const SAMPLES: usize = 2048;
    (0..SAMPLES).map(move |i| {
        let hash = (i as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32;
        i * len / SAMPLES + ((hash as usize * (len / SAMPLES)) >> 32)
    })
}

/// The sampled keys are the least, so in one direction too few keys pass the bound, and in the other too many.
fn a_misleading_sample_changes_no_result<K: Sample>(t: &mut Test) -> Result<()> {
    for len in [20_000, 70_000] {
        let layout = Layout::whole(len);
        let mut keys: Vec<K> = (0..len).map(|_| K::of_int(t.rng.i128(50..100))).collect();
        sampled_positions(len).for_each(|i| keys[i] = K::of_int(t.rng.i128(0..50)));
        for descending in [false, true] {
            check(
                t,
                Case::new(keys.clone(), &layout, descending, None),
                std::slice::from_ref(&(0..600)),
            )?;
        }
    }
    Ok(())
}

/// One far key puts all the others in a few buckets of the bucket sort.
fn clustered_keys_are_still_sorted(t: &mut Test) -> Result<()> {
    let layout = Layout::whole(3000);
    let mut keys: Vec<u32> = (0..layout.len).map(|_| t.rng.u32(..9000)).collect();
    keys[77] = u32::MAX;
    check(t, Case::new(keys, &layout, true, None), std::slice::from_ref(&(0..700)))
}

/// A k that is past shared memory on both vendors.
fn large_k<K: Sample>() -> usize {
    if K::BITS == 64 { 2049 } else { 4097 }
}

/// The short segment has fewer chunks than k.
fn a_large_k_narrows_the_keys_first<K: Sample>(t: &mut Test) -> Result<()> {
    let k = large_k::<K>();
    let ragged = Layout::with_gaps(t, &[k * 200, k + 1], 7)?;
    let all = [Layout::whole(k * 64), ragged, Layout::strided(3, 5_000_000, 5_000_001)?];
    for layout in t.scaled(&all[..1], &all[..0], &all) {
        let patterns =
            if t.is_card() && layout.len < 1 << 20 { &PATTERNS[..] } else { &[Pattern::Special] };
        for &pattern in patterns {
            let case = case_of::<K>(t, pattern, layout);
            let count = t.scaled(1, 1, 2);
            check(t, case, &[0..k, k..k + 1][..count])?;
        }
    }
    t.needs_gpu()
}

/// The k are too many to narrow.
fn a_radix_select_keeps_the_first_ties<K: Sample>(t: &mut Test) -> Result<()> {
    let k = large_k::<K>();
    let lengths = [k * t.scaled(9, 9, 50), k];
    let layout = Layout::with_gaps(t, &lengths, 5)?;
    check_top::<K>(t, &layout, k)
}

/// The short segments take a block each, and the long one the whole grid.
fn nth_selects_at_any_position<K: Sample>(t: &mut Test) -> Result<()> {
    for (rows, len) in [(2, 12_345), (1, t.scaled(270_001, 270_001, 9_000_001))] {
        let layout = Layout::strided(rows, len, len + 1)?;
        for pattern in patterns(t) {
            let case = case_of::<K>(t, pattern, &layout);
            check(t, case, &[len / 2..len / 2 + 1, len - 1..len])?;
        }
    }
    Ok(())
}
