//! The counting sorts of 8-bit and 16-bit keys, forced.

use anyhow::Result;
use rocprim::{Method, bf16, f16};
use rocprim_tests::for_types;
use rocprim_tests::harness::{Suite, Test};
use rocprim_tests::layouts::Layout;
use rocprim_tests::sample::{PATTERNS, Pattern, Sample};

use super::case::{Case, FORMS, any_form, assert_takes, forced};

pub fn register(suite: &mut Suite) {
    for_types!(suite, [u16, i16, f16, bf16], [counting_keeps_every_key_and_the_order_of_zeros]);
    for_types!(suite, [u8, i8, i16, f16, bf16], [passes_by_bytes_are_stable]);
    for_types!(suite, [u8, i16], [passes_by_bytes_take_any_bit_range]);
    suite.add_for::<u8, _>(the_counts_of_many_tiles_add_up);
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

/// The lengths lie around the tiles of 4096 and 8192 keys.
fn passes_by_bytes_are_stable<K: Sample>(t: &mut Test) -> Result<()> {
    let lengths = [2, 511, 4096, 4097, 8193, t.scaled(13_000, 13_000, 3_000_001)];
    for (len, pattern) in lengths.into_iter().rev().cycle().zip(PATTERNS) {
        let (layout, keys) = (Layout::whole(len), pattern.make::<K>(&mut t.rng, len));
        let case = forced(t, Method::Counting, keys, &layout);
        assert_takes(t, case.sort(t).method_for_pairs::<K, u32>(len)?, Method::Counting);
        let one_form = [any_form(t)];
        case.check_all(t, if t.is_simulated() { &one_form } else { &FORMS })?;
    }
    Ok(())
}

fn passes_by_bytes_take_any_bit_range<K: Sample>(t: &mut Test) -> Result<()> {
    let layout = Layout::whole(t.scaled(5000, 5000, 300_000));
    for (bits, form) in [0..1, 3..8, K::BITS - 8..K::BITS, 1..K::BITS].into_iter().zip(FORMS) {
        let keys = Pattern::Random.make::<K>(&mut t.rng, layout.len);
        Case::new(keys, &layout, t.rng.bool(), Some(bits))
            .by(Method::Counting)
            .check_all(t, &[form])?;
    }
    Ok(())
}

/// A block adds up the counts of 1024 tiles at a time.
fn the_counts_of_many_tiles_add_up(t: &mut Test) -> Result<()> {
    t.needs_gpu().and(t.needs_time())?;
    let layout = Layout::whole(t.scaled(1025 * 4096, 0, 2049 * 8192) + 1);
    let keys = Pattern::Random.make::<u8>(&mut t.rng, layout.len);
    forced(t, Method::Counting, keys, &layout).check_indices::<u32>(t)
}
