//! Vendor defects that give a wrong result only now and then, or only on a card. These tests check that
//! the faulty code is not reached.

use std::time::{Duration, Instant};
use std::{env, thread};

use anyhow::{Result, ensure};
use fastrand::Rng;
use rocprim::Method;
use rocprim::op::Sum;
use rocprim_tests::harness::{self, Suite, Test, needs};
use rocprim_tests::sample::noise;
use rocprim_tests::{emulator, vendor};

pub fn register(suite: &mut Suite) {
    suite.add_for::<u32, _>(an_old_radix_sort_takes_no_merge_steps);
    suite.add_for::<u64, _>(an_old_scan_has_no_wide_look_back);
    #[cfg(feature = "cuda")]
    suite.add_apart(an_old_cub_makes_no_dependent_launch, &[], 1);
    suite.add_apart(middling_sorts_on_sixteen_threads_are_right, &[], 1);
}

fn an_old_radix_sort_takes_no_merge_steps(t: &mut Test) -> Result<()> {
    let is_affected = vendor::is_rocprim_before([3, 3]) && !vendor::is_rocprim_before([2, 13]);
    needs(t.is_emulator() && is_affected, "the emulator, with ROCm 5.6 to 6.2")?;
    t.stream.sort().method(Method::Radix).keys(&mut t.stream.zeros::<u32>(20_000)?)?;
    assert_eq!(emulator::kernel_launches(c"merge"), 0);
    assert_ne!(emulator::kernel_launches(c"onesweep"), 0);
    Ok(())
}

fn an_old_scan_has_no_wide_look_back(t: &mut Test) -> Result<()> {
    let is_affected = vendor::is_rocprim_before([3, 2]);
    needs(t.is_emulator() && is_affected, "the emulator, with ROCm before 6.2")?;
    t.needs::<u32>()?;
    t.stream.scan(Sum).inclusive_in_place(&mut t.stream.zeros::<u64>(20_000)?)?;
    assert_eq!(emulator::kernel_launches(c"lookback"), 0);
    t.stream.scan(Sum).inclusive_in_place(&mut t.stream.zeros::<u32>(20_000)?)?;
    assert_ne!(emulator::kernel_launches(c"lookback"), 0);
    Ok(())
}

#[cfg(feature = "cuda")]
fn an_old_cub_makes_no_dependent_launch() -> Result<()> {
    needs(vendor::is_cub_before([3, 3, 4]), "CUB before 3.3.4")?;
    let t = harness::test()?;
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

/// The longer sort leaves keys in the scratch, where CUB's merge sort then keeps its partitions.
fn sort_until(end: Instant, mut rng: Rng) -> Result<()> {
    const LONGEST: usize = 500_000;
    let stream = harness::device()?.stream()?;
    let keys = stream.upload(&noise::<u64>(&mut rng, 2 * LONGEST))?;
    let mut sorted = stream.zeros::<u64>(2 * LONGEST)?;
    while Instant::now() < end {
        let len = rng.usize(8192..LONGEST);
        let radix = stream.sort().method(Method::Radix);
        radix.keys_into(keys.slice(..2 * len), sorted.slice_mut(..2 * len))?;
        stream.sort().keys_into(keys.slice(..len), sorted.slice_mut(..len))?;
        ensure!(stream.sort().is_sorted(sorted.slice(..len))?, "{len} keys are out of order");
    }
    Ok(())
}

fn middling_sorts_on_sixteen_threads_are_right() -> Result<()> {
    let mut t = harness::test()?;
    needs(t.is_card(), "a real GPU").and(t.needs::<u64>())?;
    let seconds = env::var("ROCPRIM_TEST_SECONDS").map_or(Ok(3), |text| text.trim().parse())?;
    let end = Instant::now() + Duration::from_secs(seconds);
    thread::scope(|scope| {
        let spawn = |rng| scope.spawn(move || sort_until(end, rng));
        let threads: Vec<_> = (0..16).map(|_| spawn(t.rng.fork())).collect();
        threads.into_iter().try_for_each(|thread| thread.join().expect("it does not panic"))
    })
}
