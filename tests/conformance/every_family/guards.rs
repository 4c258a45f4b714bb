//! No algorithm reaches a vendor kernel that can hang, or a kind of launch that can race.

use anyhow::Result;
use rocprim::Method;
use rocprim::op::{Max, Sum};
use rocprim_tests::harness::{Suite, Test, needs};
use rocprim_tests::layouts::Layout;
use rocprim_tests::sample::noise;
use rocprim_tests::{emulator, vendor};

use crate::sort::case::{Case, Form};

pub fn register(suite: &mut Suite) {
    suite.add_for::<u32, _>(no_method_reaches_a_kernel_that_may_hang);
    #[cfg(feature = "cuda")]
    suite.add_apart(an_old_cub_makes_no_dependent_launch, &[], 1);
}

/// The emulator ends the program at the launch of such a kernel, in this test and in every other.
fn no_method_reaches_a_kernel_that_may_hang(t: &mut Test) -> Result<()> {
    needs(
        t.is_emulator() && vendor::partition_may_hang(t.device()),
        "the emulator, as a GPU with a known hang",
    )?;
    // rocPRIM groups segments from 3000, and sorts by digits from 100,000 short keys.
    for layout in [Layout::rows(3100, 3)?, Layout::rows(2, 5000)?, Layout::whole(100_001)] {
        let keys = noise::<u32>(&mut t.rng, layout.len);
        for method in [Method::Auto, Method::Radix, Method::Merge, Method::Counting] {
            Case::new(keys.clone(), &layout, false, None)
                .by(method)
                .check_pairs::<u32>(t, Form::InPlace)?;
        }
    }
    assert_eq!(emulator::kernel_launches(c"lookback"), 0);
    assert_eq!(
        t.stream.scan(Sum).inclusive(&t.stream.upload(&[1u32; 20_000])?)?.read(19_999)?,
        20_000
    );
    assert_eq!(t.stream.scan(Max).inclusive(&t.stream.upload(&[1u32; 20_000])?)?.read(19_999)?, 1);
    assert_eq!(emulator::kernel_launches(c"lookback") == 0, vendor::look_back_may_hang(t.device()));

    let method_for = |len| t.stream.sort().method(Method::Radix).method_for_pairs::<u32, u32>(len);
    let expected = match vendor::look_back_may_hang(t.device()) {
        true => [Method::Merge, Method::Distribution],
        false => [Method::Radix; 2],
    };
    assert_eq!([method_for(5000)?, method_for(1 << 21)?], expected.map(Some));
    Ok(())
}

#[cfg(feature = "cuda")]
fn an_old_cub_makes_no_dependent_launch() -> Result<()> {
    needs(vendor::is_cub_before([3, 3, 4]), "CUB before 3.3.4")?;
    let t = rocprim_tests::harness::test()?;
    t.needs::<u32>()?;
    let (stream, mut keys) = (&t.stream, t.stream.zeros::<u32>(100_000)?);
    let mut calls = || {
        stream.sort().method(Method::Merge).keys(&mut keys)?;
        stream.scan(Sum).inclusive_in_place(&mut keys)
    };
    stream.reserve_scratch(0).and_then(|()| calls())?;
    // SAFETY: no graph is launched.
    unsafe { stream.fix_scratch() }?;
    let (edges, dependent) = rocprim_tests::runtime::Graph::capture(stream, calls)?.edges();
    assert!(edges > 4 && dependent == 0, "{dependent} of {edges} launches are dependent");
    Ok(())
}
