//! The distribution sort, forced, on the data that takes each of its turns.

use anyhow::Result;
use rocprim::{Method, Segments};
use rocprim_tests::for_types;
use rocprim_tests::harness::{Suite, Test};
use rocprim_tests::layouts::Layout;
use rocprim_tests::sample::{PATTERNS, Pattern, Sample};

use super::case::{Case, FORMS, Form, any_form, assert_takes, forced};

pub fn register(suite: &mut Suite) {
    for_types!(
        suite,
        [u32, i32, f32, u64, f64],
        [any_pattern_is_split_stably, segments_around_a_leaf_and_a_tile]
    );
    for_types!(
        suite,
        [u32, u64],
        [
            two_levels_start_in_the_output,
            nested_clusters_need_every_level,
            hostile_keys_fit_the_lists_of_work,
            bins_of_every_length_are_ordered,
            the_lowest_bit_counts_in_any_range,
            offsets_just_fit_beside_an_index,
            a_power_law_takes_splitters,
            equal_keys_in_one_warp_keep_their_order,
            keys_share_most_bits_but_for_one_stray,
            keys_that_tie_in_a_bit_range_keep_their_order,
        ]
    );
    for_types!(suite, [f32, f64], [zeros_of_both_signs_keep_their_order]);
    suite.add_for::<u32, _>(short_segments_need_no_copy_of_the_data);
}

/// No build has a longer leaf.
const LEAF: usize = 5120;

/// Alone and with values, in one form and direction; and on a card, in all forms.
fn check<K: Sample>(t: &mut Test, keys: Vec<K>, layout: &Layout) -> Result<()> {
    let case = Case::new(keys, layout, t.rng.bool(), None).by(Method::Distribution);
    let taken = case.sort(t).method_for_pairs::<K, u32>(layout.len)?;
    assert_eq!(taken, t.is_gpu().then_some(Method::Distribution));
    if !t.is_simulated() {
        return case.check_all(t, &FORMS);
    }
    let forms = [any_form(t), any_form(t)];
    case.check_keys(t, forms[0])?;
    match t.rng.u8(..3) {
        0 if !layout.has_gaps() => case.check_indices::<u32>(t),
        1 => case.check_pairs::<u64>(t, forms[1]),
        _ => case.check_pairs::<u32>(t, forms[1]),
    }
}

fn check_shuffled<K: Sample>(t: &mut Test, mut keys: Vec<K>) -> Result<()> {
    t.rng.shuffle(&mut keys);
    let layout = Layout::whole(keys.len());
    check(t, keys, &layout)
}

fn any_pattern_is_split_stably<K: Sample>(t: &mut Test) -> Result<()> {
    for pattern in PATTERNS {
        let layout = Layout::whole(t.scaled(5000, 13_000, 300_000) + t.rng.usize(..1000));
        let keys = pattern.make::<K>(&mut t.rng, layout.len);
        check(t, keys, &layout)?;
    }
    // These are neither uniform nor tied.
    let len = t.scaled(5000, 13_000, 3_000_000);
    let skewed = (0..len).map(|_| K::of_float((t.rng.f64() - 0.3).powi(3) * 1e9)).collect();
    check_shuffled::<K>(t, skewed)
}

/// The first edge is AMD's longest leaf.
fn segments_around_a_leaf_and_a_tile<K: Sample>(t: &mut Test) -> Result<()> {
    let leaf = if K::BITS == 32 { 4096 } else { 3072 };
    let edges = t.scaled(vec![leaf], vec![leaf], vec![leaf, LEAF, 8192, 16_384, 100_000]);
    let mut lengths = vec![0, 1, 2, 15, 17, 511, 513];
    lengths.extend(edges.into_iter().flat_map(|edge| [edge - 1, edge, edge + 1, edge + 600]));
    t.rng.shuffle(&mut lengths);
    let layout = Layout::with_gaps(t, &lengths, 3)?;
    let keys = Case::<K>::random(t, &layout, None).keys;
    check(t, keys, &layout)
}

/// So many keys are expected to need two levels, so the first writes to the output. Its short parts must then go
/// through the spare: some leaves, a long run of one key, and a part so sparse that a tile has a key of it or none.
fn two_levels_start_in_the_output<K: Sample>(t: &mut Test) -> Result<()> {
    let len = t.scaled(if K::BITS == 32 { 950_000 } else { 720_000 }, 20_000, 3_000_000);
    let key = |t: &mut Test| match t.rng.u32(..10_000) {
        0..3 => t.rng.u64(..),
        3..5000 => 1 << 20,
        5000..5100 => t.rng.u64(..1 << 30),
        _ => t.rng.u64(..1 << 24),
    };
    let keys = (0..len).map(|_| K::of_bits(key(t))).collect();
    let layout = Layout::whole(len);
    let (case, form) =
        (Case::<K>::new(keys, &layout, t.rng.bool(), None).by(Method::Distribution), any_form(t));
    case.check_pairs::<u32>(t, form)?;
    // A whole array of equal keys would only be copied.
    let segments = Layout::of_lengths(t, &[len - 1, 1])?;
    let equal =
        Case::new(vec![K::of_bits(7); len], &segments, false, None).by(Method::Distribution);
    equal.check_keys(t, Form::InPlace)
}

/// The two least keys stay in one bucket while the others leave it, a few bits at a time.
fn nested_clusters_need_every_level<K: Sample>(t: &mut Test) -> Result<()> {
    let len = t.scaled(4200, 9000, 40 * LEAF);
    let mut keys: Vec<K> = (0..len).map(|_| K::of_bits(t.rng.u64(..2))).collect();
    keys.extend((1..=K::BITS).map(|bits| K::of_bits(u64::MAX >> (64 - bits))));
    t.rng.shuffle(&mut keys);
    check(t, keys.clone(), &Layout::whole(keys.len()))?;
    let layout = Layout::of_lengths(t, &[keys.len(), 1])?;
    keys.push(K::LOWEST);
    check(t, keys, &layout)
}

/// The lists are fullest when every part is just too long for a leaf, or just too long to be joined, and has a lone key on
/// each side. With `ROCPRIM_SCRATCH_APART`, the model or a sanitizer sees an entry past a list's capacity.
fn hostile_keys_fit_the_lists_of_work<K: Sample>(t: &mut Test) -> Result<()> {
    let amd_leaf = if K::BITS == 32 { 4096 } else { 3072 };
    let count = t.scaled(12, 3, 120);
    for leaf in t.scaled(vec![amd_leaf], vec![amd_leaf], vec![amd_leaf, 4096, LEAF]) {
        // Each level sheds a key from both ends of each segment.
        let middle = 1 << (K::BITS - 1);
        let mut segment = vec![K::of_bits(middle); leaf + 1];
        for distance in (0..K::BITS - 1).rev().step_by(8).map(|bit| 1 << bit) {
            segment.extend([middle - distance, middle + distance].map(K::of_bits));
        }
        check(t, segment.repeat(count), &Layout::rows(count, segment.len())?)?;

        for part_len in [leaf + 1, leaf / 2 + 1] {
            let part = |number: usize| {
                let len = if number.is_multiple_of(2) { 1 } else { part_len };
                vec![K::of_bits((number as u64) << (K::BITS - 8)); len]
            };
            check_shuffled::<K>(t, (0..=2 * count).flat_map(part).collect())?;
        }
    }
    Ok(())
}

/// One leaf, with runs of keys that tie or nearly do. They take one round of the windows, several, too
/// many, or are too long for words with an index.
fn bins_of_every_length_are_ordered<K: Sample>(t: &mut Test) -> Result<()> {
    for (longest, noise) in [(8, 1), (20, 4), (40, 1), (40, 64), (41, 64), (300, 1), (300, 64)] {
        // The range is too wide for offsets to fit beside an index.
        let shift = K::BITS - 21;
        let mut keys = Vec::new();
        while keys.len() < t.scaled(600, 1500, 3700) {
            let (run, shortest) = (keys.len() as u64, longest / 2);
            let len = if run == 0 { longest } else { t.rng.usize(shortest..=longest) };
            keys.extend((0..len).map(|_| K::of_bits(run << shift | t.rng.u64(..noise))));
        }
        check_shuffled::<K>(t, keys)?;
    }
    Ok(())
}

/// A word with an index has no room for the 7 lowest bits of the widest range.
fn the_lowest_bit_counts_in_any_range<K: Sample>(t: &mut Test) -> Result<()> {
    for unused_bits in [0, 6, 7, 8] {
        let greatest = u64::MAX >> (64 - K::BITS + unused_bits);
        let mut bits = vec![0, greatest];
        bits.extend((0..300).map(|_| t.rng.u64(..=greatest)));
        let keys = bits.iter().flat_map(|&bits| [bits, bits ^ 1]).map(K::of_bits).collect();
        check_shuffled::<K>(t, keys)?;
    }
    Ok(())
}

/// Most keys share the sample's first cell. The least keys are frequent, and so is the greatest possible key.
fn a_power_law_takes_splitters<K: Sample>(t: &mut Test) -> Result<()> {
    let len = t.scaled(20_000, 20_000, 5_000_000);
    let key = |t: &mut Test| {
        if t.rng.u8(..20) == 0 { u64::MAX } else { t.rng.u64(..) >> (64 - t.rng.u32(1..=K::BITS)) }
    };
    let keys: Vec<K> = (0..len).map(|_| K::of_bits(key(t))).collect();
    let (whole, rows) = (Layout::whole(len), Layout::rows(2, len / 2)?);
    check(t, keys.clone(), &whole)?;
    check(t, keys, &rows)
}

/// An index has 12 or 13 bits.
fn offsets_just_fit_beside_an_index<K: Sample>(t: &mut Test) -> Result<()> {
    for range in
        [12, 13].map(|bits| 1u64 << (K::BITS - bits)).into_iter().flat_map(|end| [end - 1, end])
    {
        let least = t.rng.u64(..1 << (K::BITS - 1));
        let mut offsets = vec![0, range];
        offsets.extend((0..500).map(|_| t.rng.u64(..=range)));
        let keys = offsets.repeat(2).into_iter().map(|offset| K::of_bits(least + offset)).collect();
        check_shuffled::<K>(t, keys)?;
    }
    Ok(())
}

/// Each key comes several times within 32 neighbours, but too seldom for a warp to count by ballots at once.
fn equal_keys_in_one_warp_keep_their_order<K: Sample>(t: &mut Test) -> Result<()> {
    let layout = Layout::whole(t.scaled(9600, 9600, 3_000_000 / 96 * 96));
    for copies in [2, 3] {
        let mut keys = Vec::new();
        while keys.len() < layout.len {
            let distinct: Vec<K> = Pattern::Random.make(&mut t.rng, 96 / copies);
            let mut neighbours = distinct.repeat(copies);
            t.rng.shuffle(&mut neighbours);
            keys.extend(neighbours);
        }
        Case::new(keys, &layout, t.rng.bool(), None)
            .by(Method::Distribution)
            .check_pairs::<u32>(t, Form::Into)?;
    }
    Ok(())
}

/// `Prefix` is another name for this sort.
fn keys_share_most_bits_but_for_one_stray<K: Sample>(t: &mut Test) -> Result<()> {
    let layout = Layout::whole(t.scaled(6000, 6000, 1 << 22));
    let top = K::BITS - 8;
    for (varying, stray) in [(0, 1 << top), (0xFFFFF, 0), (0xFF << top, 0), (0x3FF << 10, 1 << 25)]
    {
        let base = t.rng.u64(..);
        let mut keys: Vec<K> =
            (0..layout.len).map(|_| K::of_bits(base ^ t.rng.u64(..) & varying)).collect();
        keys[layout.len / 2] = K::of_bits(base ^ stray);
        let (case, form) = (forced(t, Method::Prefix, keys, &layout), any_form(t));
        assert_takes(t, case.sort(t).method_for_pairs::<K, u64>(layout.len)?, Method::Distribution);
        case.check_pairs::<u64>(t, form)?;
    }
    Ok(())
}

fn keys_that_tie_in_a_bit_range_keep_their_order<K: Sample>(t: &mut Test) -> Result<()> {
    let layout = Layout::whole(t.scaled(5000, 9000, 300_000));
    for bits in [3..5, 9..22, K::BITS - 9..K::BITS] {
        let keys = Pattern::Random.make::<K>(&mut t.rng, layout.len);
        let case = Case::new(keys, &layout, t.rng.bool(), Some(bits)).by(Method::Distribution);
        case.check_keys(t, Form::InPlace)?;
    }
    Ok(())
}

/// A few zeros end in a leaf with other keys, and many in a bucket of their own.
fn zeros_of_both_signs_keep_their_order<K: Sample>(t: &mut Test) -> Result<()> {
    let len = t.scaled(6000, 13_000, 300_000);
    for (zeros, others_are_tiny) in [(30, false), (30, true), (len * 3 / 4, false)] {
        let mut keys = Vec::new();
        for i in 0..len {
            let magnitude = match (i < zeros, others_are_tiny) {
                (true, _) => 0,
                (false, true) => t.rng.u64(1..100_000),
                (false, false) => K::of_float(t.rng.f64()).bits(),
            };
            keys.push(K::of_bits(t.rng.u64(..2) << (K::BITS - 1) | magnitude));
        }
        check_shuffled::<K>(t, keys)?;
    }
    Ok(())
}

fn short_segments_need_no_copy_of_the_data(t: &mut Test) -> Result<()> {
    t.needs_gpu()?;
    let (len, rows) = (1 << 26, Segments::rows(1 << 14, 1 << 12)?);
    let sort = t.stream.sort().method(Method::Distribution).within(&rows);
    let bytes = sort.scratch_for_pairs::<u32, u32>(len)?;
    assert!(bytes < len / 100, "{bytes}");
    Ok(())
}
