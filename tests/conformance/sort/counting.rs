//! The counting sort of 16-bit keys, forced.

use anyhow::Result;
use rocprim::{Method, bf16, f16};
use rocprim_tests::for_types;
use rocprim_tests::harness::{Suite, Test};
use rocprim_tests::layouts::Layout;
use rocprim_tests::sample::{PATTERNS, Sample};

use super::case::{FORMS, any_form, assert_takes, forced};

pub fn register(suite: &mut Suite) {
    for_types!(suite, [u16, i16, f16, bf16], [counting_keeps_every_key_and_the_order_of_zeros]);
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
