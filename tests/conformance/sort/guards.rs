//! Known defects of the vendors' sorts, which show only now and then or only on a card, are avoided.

use std::time::{Duration, Instant};
use std::{env, thread};

use anyhow::{Result, ensure};
use fastrand::Rng;
use rocprim::Method;
use rocprim_tests::harness::{self, Suite, Test, needs};
use rocprim_tests::sample::noise;
use rocprim_tests::{emulator, vendor};

pub fn register(suite: &mut Suite) {
    suite.add_for::<u32, _>(an_old_radix_sort_takes_no_merge_steps);

    suite.add_apart(middling_sorts_on_sixteen_threads_are_right, &[], 1);
    suite.add_apart(processes_can_share_the_gpu, &[], 4);
}

fn an_old_radix_sort_takes_no_merge_steps(t: &mut Test) -> Result<()> {
    let is_affected = vendor::is_rocprim_before([3, 3]) && !vendor::is_rocprim_before([2, 13]);
    needs(t.is_emulator() && is_affected, "the emulator, with ROCm 5.6 to 6.2")?;
    t.stream.sort().method(Method::Radix).keys(&mut t.stream.zeros::<u32>(20_000)?)?;
    assert_eq!(emulator::kernel_launches(c"merge"), 0);
    assert_ne!(emulator::kernel_launches(c"onesweep"), 0);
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
        stream
            .sort()
            .method(Method::Merge)
            .keys_into(keys.slice(..len), sorted.slice_mut(..len))?;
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

/// <https://github.com/ROCm/rocm-libraries/pull/1368>
fn processes_can_share_the_gpu() -> Result<()> {
    let t = harness::test()?;
    needs(t.is_card(), "a real GPU")?;
    t.needs::<u32>()?;
    let sorted: Vec<u32> = (0..1 << 22).collect();
    let reversed = t.stream.upload(&sorted.iter().rev().copied().collect::<Vec<_>>())?;
    for _ in 0..100 {
        let (keys, values) =
            t.stream.sort().method(Method::Radix).sorted_pairs(&reversed, &reversed)?;
        assert!(keys.to_vec()? == sorted && values.to_vec()? == sorted);
    }
    Ok(())
}
