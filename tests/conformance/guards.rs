//! Vendor defects that give a wrong result only now and then, or only on a card. These tests check that
//! the faulty code is not reached.

use std::time::{Duration, Instant};
use std::{env, thread};

use anyhow::{Result, ensure};
use fastrand::Rng;
use rocprim::op::{Max, Sum};
use rocprim::{Device, Method};
use rocprim_tests::harness::{self, Suite, Test, needs};
use rocprim_tests::layouts::Layout;
use rocprim_tests::sample::noise;
use rocprim_tests::{emulator, vendor};

use crate::sort::{Case, Form};

pub fn register(suite: &mut Suite) {
    suite.add_for::<u32, _>(an_old_radix_sort_takes_no_merge_steps);
    suite.add_for::<u64, _>(an_old_scan_has_no_wide_look_back);
    suite.add_for::<u32, _>(no_method_reaches_a_kernel_that_may_hang);
    suite.add_for::<u64, _>(a_prefix_sort_reaches_no_kernel_that_may_hang);
    suite.add(known_defects_are_named);
    suite.add_apart(a_newer_runtime_has_fewer_defects, &[("SIMT_RUNTIME_VERSION", "7.15.0")], 1);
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

/// The emulator ends the program at the launch of such a kernel, in this test and in every other.
fn no_method_reaches_a_kernel_that_may_hang(t: &mut Test) -> Result<()> {
    needs(
        t.is_emulator() && vendor::partition_may_hang(t.device()),
        "the emulator, as a GPU with a known hang",
    )?;
    // rocPRIM groups segments from 3000, and sorts by digits from 100,000 short keys.
    for layout in [Layout::rows(3100, 3)?, Layout::rows(2, 5000)?, Layout::whole(100_001)] {
        let keys = noise::<u32>(&mut t.rng, layout.len);
        for method in [Method::Auto, Method::Radix, Method::Merge, Method::Prefix, Method::Counting]
        {
            Case::new(keys.clone(), &layout, false, None)
                .by(method)
                .check_pairs::<u32>(t, Form::InPlace)?;
        }
    }
    let numbers = t.stream.upload(&[5u32, 6, 7])?;
    assert_eq!(t.stream.select(&t.stream.upload(&[1u8, 0, 1])?).run(&numbers)?.to_vec()?, [5, 7]);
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

fn a_prefix_sort_reaches_no_kernel_that_may_hang(t: &mut Test) -> Result<()> {
    needs(
        t.is_emulator() && vendor::look_back_may_hang(t.device()),
        "the emulator, as an MI300 with old ROCm",
    )?;
    let sort = t.stream.sort().method(Method::Prefix);
    assert_eq!(sort.method_for_keys::<u64>(1 << 21)?, Some(Method::Distribution));
    assert_eq!(sort.sorted_keys(&t.stream.upload(&[3u64, 1, 2])?)?.to_vec()?, [1, 2, 3]);
    Ok(())
}

fn names_defect(device: &Device, text: &str) -> Result<bool> {
    Ok(device.defects()?.iter().any(|defect| defect.contains(text)))
}

fn known_defects_are_named(t: &mut Test) -> Result<()> {
    let device = t.device();
    assert_eq!(names_defect(device, "can hang")?, vendor::partition_may_hang(device));
    assert_eq!(names_defect(device, "radix sorts, scan")?, vendor::look_back_may_hang(device));
    if t.is_simulated() {
        assert_eq!(
            names_defect(device, "registers")?,
            device.architecture().starts_with("gfx1151")
        );
    }
    Ok(())
}

fn a_newer_runtime_has_fewer_defects() -> Result<()> {
    let t = harness::test()?;
    needs(t.is_emulator() && t.device().architecture() == "gfx1151", "the emulator, as gfx1151")?;
    assert!(!names_defect(t.device(), "registers")?);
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
