//! Buffers that count up from zero.

use anyhow::Result;
use rocprim_tests::harness::{Suite, Test};
use rocprim_tests::sample::Sample;
use rocprim_tests::{assert_refused, for_types};

pub fn register(suite: &mut Suite) {
    for_types!(suite, [iota_counts_as_far_as_it_is_exact]);
}

fn iota_counts_as_far_as_it_is_exact<T: Sample>(t: &mut Test) -> Result<()> {
    let len = (0..70_000).take_while(|&i| T::of_int(i).int() == i).count();
    assert!(t.stream.iota::<T>(len)?.to_vec()?.into_iter().map(T::int).eq(0..len as i128));
    if len < 70_000 {
        assert_refused!(t.stream.iota::<T>(len + 1), TooLarge);
    }
    Ok(())
}
