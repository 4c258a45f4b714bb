//! The sorts that are our own: each forced, on what would break it.

use anyhow::Result;
use rocprim::{Method, bf16, f16};
use rocprim_tests::emulator::Operation;
use rocprim_tests::harness::{Suite, Test, needs};
use rocprim_tests::layouts::{Layout, assorted};
use rocprim_tests::sample::{PATTERNS, Pattern, Sample};
use rocprim_tests::{for_types, vendor};

use crate::sort::{Case, FORMS, Form, any_form};

pub fn register(suite: &mut Suite) {
    for_types!(suite, [networks_sort_every_width_and_merge_depth]);
    for_types!(
        suite,
        [i8, f16, u32, f64],
        [
            networks_sort_rows_on_both_sides_of_each_width,
            own_methods_take_any_segments,
            networks_move_values_of_any_size_through_a_spare,
        ]
    );
    for_types!(suite, [u32, i32, f32], [short_segments_are_ordered_by_their_lowest_bits_too]);
    for_types!(suite, [u16, i16, f16, bf16], [counting_keeps_every_key_and_the_order_of_zeros]);
    for_types!(suite, [u64, i64], [unused_bits_are_skipped_even_if_the_sample_misses_one]);
    suite.add_for::<u64, _>(each_forced_method_takes_its_own_path);
}

fn forced<'a, K: Sample>(
    t: &mut Test,
    method: Method,
    keys: Vec<K>,
    layout: &'a Layout,
) -> Case<'a, K> {
    Case::new(keys, layout, t.rng.bool(), None).by(method)
}

#[track_caller]
fn assert_takes(t: &Test, taken: Option<Method>, expected: Method) {
    assert_eq!(taken, t.is_gpu().then_some(expected));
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

fn own_methods_take_any_segments<K: Sample>(t: &mut Test) -> Result<()> {
    for layout in assorted(t, t.scaled(300, 9000, 9000))? {
        for method in [Method::Network, Method::Counting, Method::Prefix, Method::RowByRow] {
            let (case, form) = (Case::<K>::random(t, &layout, None).by(method), any_form(t));
            case.check_pairs::<u32>(t, form)?;
        }
    }
    Ok(())
}

/// A round is 2^15 keys, and a counter has 16 bits.
fn counting_keeps_every_key_and_the_order_of_zeros<K: Sample>(t: &mut Test) -> Result<()> {
    let long = t.scaled(70_000, 70_000, 20_000_000);
    for (len, pattern) in [2, 9, 32_761, 32_768, 32_769, 5000].into_iter().zip(PATTERNS) {
        let (layout, keys) = (Layout::whole(len), pattern.make::<K>(&mut t.rng, len));
        let form = any_form(t);
        forced(t, Method::Counting, keys, &layout).check_keys(t, form)?;
    }
    let layout = Layout::whole(long);
    let zeros = [0, 0x8000];
    // The last fills a counter far from that of the zeros.
    let kinds = [&zeros[..], &zeros[1..], &[1, 0x8001, 0x7FFF], &[0, 0, 0, 0x8000, 9], &[0x3C00]];
    for (choices, form) in kinds.into_iter().zip(FORMS.into_iter().cycle()) {
        let keys = (0..long).map(|_| K::of_bits(choices[t.rng.usize(..choices.len())])).collect();
        let case = forced(t, Method::Counting, keys, &layout);
        assert_takes(t, case.sort(t).method_for_keys::<K>(long)?, Method::Counting);
        case.check_keys(t, form)?;
    }
    Ok(())
}

fn unused_bits_are_skipped_even_if_the_sample_misses_one<K: Sample>(t: &mut Test) -> Result<()> {
    let layout = Layout::whole(t.scaled(3000, 3000, 1 << 22));
    for (varying, stray) in
        [(0, 0), (0, 1 << 63), (0xFFFFF, 0), (0xFF << 56, 0), (0x3FF << 20, 1 << 45), (!0 >> 9, 0)]
    {
        let base = t.rng.u64(..);
        let mut keys: Vec<K> =
            (0..layout.len).map(|_| K::of_bits(base ^ t.rng.u64(..) & varying)).collect();
        keys[layout.len - 1] = K::of_bits(base ^ stray);
        let form = any_form(t);
        let case = forced(t, Method::Prefix, keys, &layout);
        if !vendor::look_back_may_hang(t.device()) {
            assert_takes(t, case.sort(t).method_for_pairs::<K, u64>(layout.len)?, Method::Prefix);
        }
        case.check_pairs::<u64>(t, form)?;
    }
    Ok(())
}

/// All give the same bytes, so only the work shows that a method ran.
fn each_forced_method_takes_its_own_path(t: &mut Test) -> Result<()> {
    needs(t.is_emulator(), "the emulator").and(t.needs::<u16>()).and(t.needs_cache())?;
    t.needs_vendor_sorts()?;
    let (mut wide, mut narrow) = (
        t.stream.upload(&Pattern::Random.make::<u64>(&mut t.rng, 9000))?,
        t.stream.zeros::<u16>(9000)?,
    );
    t.stream.reserve_scratch(1 << 22)?;
    let count = |operation: Operation, call: &mut dyn FnMut() -> rocprim::Result<()>| {
        let before = operation.count();
        call().map(|()| operation.count() - before)
    };
    let by = |method| t.stream.sort().method(method);
    // The sample, which shows that no bit is unused.
    assert_eq!(count(Operation::Wait, &mut || by(Method::Prefix).keys(&mut wide))?, 1);
    assert_eq!(count(Operation::Wait, &mut || by(Method::Distribution).keys(&mut wide))?, 0);
    // The tiles, and two merges of two kernels each.
    assert_eq!(count(Operation::Launch, &mut || by(Method::Network).keys(&mut wide))?, 5);
    // The count, its sums in two, and the output.
    assert_eq!(count(Operation::Launch, &mut || by(Method::Counting).keys(&mut narrow))?, 4);
    // A level of the tree, and the descent.
    assert_eq!(count(Operation::Launch, &mut || by(Method::Select).top(2, &wide).map(drop))?, 2);
    let rows = rocprim::Segments::rows(9, 10)?;
    assert_eq!(
        count(Operation::Launch, &mut || by(Method::RowByRow)
            .within(&rows)
            .keys(wide.slice_mut(..90)))?,
        9
    );
    Ok(())
}
