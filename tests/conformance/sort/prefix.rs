//! The prefix sort, forced, which skips the bits that all keys share.

use anyhow::Result;
use rocprim::Method;
use rocprim_tests::harness::{Suite, Test};
use rocprim_tests::layouts::Layout;
use rocprim_tests::sample::Sample;
use rocprim_tests::{for_types, vendor};

use super::case::{any_form, assert_takes, forced};

pub fn register(suite: &mut Suite) {
    for_types!(suite, [u64, i64], [unused_bits_are_skipped_even_if_the_sample_misses_one]);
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
