//! The sorting networks, forced, on the data that would break them.

use anyhow::Result;
use rocprim::{Method, f16};
use rocprim_tests::for_types;
use rocprim_tests::harness::{Suite, Test};
use rocprim_tests::layouts::Layout;
use rocprim_tests::sample::{PATTERNS, Pattern, Sample};

use super::case::{Case, FORMS, Form, any_form, assert_takes, forced};

pub fn register(suite: &mut Suite) {
    for_types!(suite, [networks_sort_every_width_and_merge_depth]);
    for_types!(
        suite,
        [i8, f16, u32, f64],
        [
            networks_sort_rows_on_both_sides_of_each_width,
            networks_move_values_of_any_size_through_a_spare
        ]
    );
    for_types!(suite, [u32, i32, f32], [short_segments_are_ordered_by_their_lowest_bits_too]);
}

/// The long segments end in each of the two buffers.
fn networks_move_values_of_any_size_through_a_spare<K: Sample>(t: &mut Test) -> Result<()> {
    let layouts =
        [Layout::with_gaps(t, &[1, 5, 7, 0, 300, 4097, 8193], 3)?, Layout::rows(250, 19)?];
    for layout in &layouts {
        let keys = Pattern::Special.make::<K>(&mut t.rng, layout.len);
        let case = forced(t, Method::Network, keys, layout);
        assert_takes(t, case.sort(t).method_for_spare::<K, u8>(layout.len)?, Method::Network);
        case.check_pairs::<u8>(t, Form::WithSpare)?;
        case.check_pairs::<[u32; 11]>(t, Form::WithSpare)?;
    }
    Ok(())
}

fn networks_sort_every_width_and_merge_depth<K: Sample>(t: &mut Test) -> Result<()> {
    let widths = 0..t.scaled(14, 14, 18);
    let mut lengths: Vec<usize> = widths.flat_map(|bits| [1 << bits, (1 << bits) + 1]).collect();
    lengths.extend((0..t.scaled(300, 300, 20_000)).map(|_| t.rng.usize(..40)));
    t.rng.shuffle(&mut lengths);
    let layout = Layout::with_gaps(t, &lengths, 3)?;
    for round in 0..t.scaled(1, 1, 4) {
        let bits = (!K::FLOAT && round % 2 == 1).then_some(3..K::BITS - 1);
        let case = Case::<K>::random(t, &layout, bits).by(Method::Network);
        assert_takes(t, case.sort(t).method_for_pairs::<K, u32>(layout.len)?, Method::Network);
        let form = any_form(t);
        case.check_pairs::<u32>(t, form)?;
        if !t.is_simulated() {
            case.check_all(t, &FORMS)?;
        }
    }
    Ok(())
}

fn networks_sort_rows_on_both_sides_of_each_width<K: Sample>(t: &mut Test) -> Result<()> {
    let edges = (1..t.scaled(13, 13, 16)).flat_map(|bits| [1 << bits, (1 << bits) + 1]);
    for (len, pattern) in
        edges.chain([18, 21, 22, 23, 100, 6143, 20_481]).zip(PATTERNS.into_iter().cycle())
    {
        let (count, padding) =
            (t.scaled(2200, 9000, 50_000) / len + 1, t.rng.usize(..2) * usize::from(len > 22));
        let layout = Layout::strided(count, len, len + padding)?;
        let keys = pattern.make::<K>(&mut t.rng, layout.len);
        let (case, form) = (forced(t, Method::Network, keys, &layout), any_form(t));
        match t.rng.u8(..3) {
            0 => case.check_keys(t, form)?,
            1 => case.check_pairs::<u32>(t, form)?,
            _ => case.check_pairs::<u64>(t, form)?,
        }
    }
    Ok(())
}

/// The first pass leaves out as many low bits as an index has. One pair of keys that differ only there, anywhere
/// in a wave, must bring on the second; and so must keys that tie with the padding.
fn short_segments_are_ordered_by_their_lowest_bits_too<K: Sample>(t: &mut Test) -> Result<()> {
    for len in [9, 16, 17, 32, 64, 100, 256, 511, 512, 1000, 1024] {
        let layout = Layout::strided(2200 / len, len, len + 1)?;
        let spread: Vec<u64> = (0..layout.len).map(|_| t.rng.u64(..1 << 30)).collect();
        let mut one_pair = spread.clone();
        let at = t.rng.usize(..2200 / len) * (len + 1);
        (one_pair[at], one_pair[at + len - 1]) = (spread[at] | 1, spread[at] & !1);
        let near = |base: u64| spread.iter().map(|bits| base ^ (bits % 2000)).collect();
        for bits in [one_pair, near(0), near(u32::MAX.into()), near(i32::MAX as u64)] {
            let case =
                forced(t, Method::Network, bits.into_iter().map(K::of_bits).collect(), &layout);
            case.check_pairs::<u32>(t, Form::InPlace)?;
        }
    }
    Ok(())
}
