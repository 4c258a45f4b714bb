//! How much memory results and caches may hold. Each test has the device's budget to itself.

use anyhow::Result;
use rocprim::op::Sum;
use rocprim::{Compare, DeviceVec, Stream};
use rocprim_tests::emulator::Operation;
use rocprim_tests::harness::{self, Suite, Test, needs};

pub fn register(suite: &mut Suite) {
    const ON: &[(&str, &str)] = &[("ROCPRIM_MEMORY_CACHE", "on")];
    suite.add_apart(a_short_result_holds_little_memory, ON, 1);
    suite.add_apart(the_caches_stay_within_four_times_what_was_live, ON, 1);
    suite.add_apart(a_loop_over_many_sizes_and_streams_allocates_only_once, ON, 1);
    suite.add_apart(a_loop_that_holds_similar_sizes_allocates_only_once, ON, 1);
    suite.add_apart(a_block_changes_streams_after_its_old_work, ON, 1);
    suite.add_apart(trimming_forgets_an_old_peak, ON, 1);
    suite.add_apart(trimming_spares_the_caches_of_other_streams, ON, 1);
    suite.add_apart(a_chosen_limit_takes_the_place_of_the_bound, ON, 1);
    suite.add_apart(a_loop_beside_a_fixed_stream_allocates_only_once, ON, 1);
    suite.add_apart(a_loop_over_the_callers_streams_allocates_only_once, ON, 1);
    suite.add_apart(a_short_result_stays_put_if_there_is_no_memory, ON, 1);
}

fn gpu_test() -> Result<Test> {
    let t = harness::test()?;
    t.needs_gpu().map(|()| t)
}

fn emulator_test() -> Result<Test> {
    let t = harness::test()?;
    needs(t.is_emulator(), "the emulator").map(|()| t)
}

fn streams(t: &Test, count: usize) -> Result<Vec<Stream>> {
    (0..count).map(|_| Ok(t.device().stream()?)).collect()
}

/// The most that a buffer of `bytes` counts as.
fn rounded(bytes: usize) -> usize {
    bytes + bytes / 32 + 512
}

fn a_short_result_holds_little_memory() -> Result<()> {
    let t = gpu_test()?;
    t.needs::<u32>()?;
    let (s, len) = (&t.stream, t.scaled(20_000, 0, 1 << 26));
    let (equal, rising) = (s.zeros::<u32>(len)?, s.iota::<u32>(len)?);
    let first = |count: usize| s.select_where(&rising, Compare::Less, count as u32);
    let mut results = vec![
        s.unique(&equal)?,
        first(0).indices()?,
        first(1).run(&rising)?,
        first(len / 5).indices()?,
    ];
    for (keys, values) in [
        s.run_lengths(&equal)?,
        s.unique_by_key(&equal, &rising)?,
        s.reduce(Sum).run_by_key(&equal, &equal)?,
    ] {
        results.extend([keys, values]);
    }
    assert!(results[3].to_vec()?.into_iter().eq(0..len as u32 / 5));
    for result in results {
        let (bytes, before) = (4 * result.len(), s.cached_bytes());
        drop(result);
        let held = s.cached_bytes() - before;
        assert!(held <= (4 * bytes).max(512), "{bytes} bytes held {held}");
    }
    Ok(())
}

fn the_caches_stay_within_four_times_what_was_live() -> Result<()> {
    let mut t = gpu_test()?;
    let (streams, longest) = (streams(&t, 6)?, t.scaled(200_000, 0, 1 << 30));
    let (mut live, mut most_live) = (Vec::<(DeviceVec<u8>, u8)>::new(), 0);
    for _ in 0..600 {
        let (stream, value) = (&streams[t.rng.usize(..6)], t.rng.u8(..));
        live.push((stream.filled(t.rng.usize(1..longest), value)?, value));
        most_live = most_live.max(live.iter().map(|(buffer, _)| rounded(buffer.len())).sum());
        while live.len() > t.rng.usize(..3) {
            let (buffer, value) = live.swap_remove(t.rng.usize(..live.len()));
            let buffer = buffer.into_stream(&streams[t.rng.usize(..6)])?;
            assert_eq!(buffer.read(buffer.len() - 1)?, value);
        }
        let cached = t.device().cached_bytes();
        assert_eq!(cached, streams.iter().map(Stream::cached_bytes).sum());
        assert!(cached <= 4 * most_live, "{cached} bytes are cached, and {most_live} were live");
    }
    Ok(())
}

/// Asserts that later rounds neither allocate nor wait.
fn settles(round: impl Fn() -> rocprim::Result<()>) -> Result<()> {
    let counts = || [Operation::Allocation.count(), Operation::Wait.count()];
    round()?;
    let after_first = counts();
    round().and_then(|()| round())?;
    assert_eq!(counts(), after_first);
    Ok(())
}

/// One buffer is live at a time, and their sum is far over the budget.
fn a_loop_over_many_sizes_and_streams_allocates_only_once() -> Result<()> {
    let mut t = emulator_test()?;
    let rising: Vec<usize> = (1..=70).map(|step| 200 * step * step).collect();
    let mut shuffled = rising.clone();
    t.rng.shuffle(&mut shuffled);
    for sizes in [rising.iter().rev().copied().collect(), rising, shuffled, vec![50_000; 6]] {
        for count in [1, 6] {
            t.stream.trim()?;
            let streams = streams(&t, count)?;
            let jobs = || sizes.iter().zip(streams.iter().cycle());
            settles(|| jobs().try_for_each(|(&len, stream)| stream.zeros::<u8>(len).map(drop)))?;
        }
    }
    Ok(())
}

/// If `a` took the block of `b` in the second round, then `b` would take the one that `c` needs.
fn a_loop_that_holds_similar_sizes_allocates_only_once() -> Result<()> {
    let t = emulator_test()?;
    let buffer = |kib: usize| t.stream.zeros::<u8>(kib << 10);
    // These meet the bound, which must not affect larger sizes.
    (9..=16).try_for_each(|kib| buffer(kib).map(drop))?;
    settles(|| {
        buffer(120)?;
        let (a, _b) = (buffer(70)?, buffer(80)?);
        drop(a);
        let _c = buffer(120)?;
        Ok(())
    })
}

fn a_block_changes_streams_after_its_old_work() -> Result<()> {
    let t = gpu_test()?;
    let (streams, len) = (streams(&t, 12)?, t.scaled(100_000, 0, 1 << 28));
    let (mut tails, mut addresses) = (Vec::new(), Vec::new());
    for (stream, value) in streams.iter().zip(1u8..) {
        let buffer = stream.filled(len, value)?;
        if t.is_emulator() {
            // It runs work only at a wait, so this fill overtakes the last owner's copy unless it
            // is held back.
            stream.synchronize()?;
        }
        tails.push(buffer.slice(len - 1..).to_device_vec()?);
        addresses.push(buffer.as_ptr());
    }
    assert!(addresses[..11].contains(&addresses[11]), "no block changed streams");
    for (tail, value) in tails.iter().zip(1u8..) {
        assert_eq!(tail.read(0)?, value);
    }
    Ok(())
}

fn trimming_forgets_an_old_peak() -> Result<()> {
    let t = gpu_test()?;
    t.stream.zeros::<u8>(10 << 20)?;
    t.stream.trim()?;
    for kib in 1..=100 {
        t.stream.zeros::<u8>(kib << 10)?;
    }
    assert!(t.stream.cached_bytes() <= 4 * rounded(100 << 10));
    Ok(())
}

fn trimming_spares_the_caches_of_other_streams() -> Result<()> {
    let t = gpu_test()?;
    let other = t.device().stream()?;
    other.zeros::<u8>(1 << 20)?;
    t.stream.trim()?;
    t.stream.zeros::<u8>(1)?;
    assert_eq!(other.cached_bytes(), 1 << 20);
    Ok(())
}

fn a_chosen_limit_takes_the_place_of_the_bound() -> Result<()> {
    let t = gpu_test()?;
    t.stream.set_cache_limit(usize::MAX);
    for kib in 1..=20 {
        t.stream.zeros::<u8>(kib << 10)?;
    }
    t.device().stream()?.zeros::<u8>(20 << 10)?;
    assert_eq!(t.stream.cached_bytes(), (1..=20).sum::<usize>() << 10);
    Ok(())
}

fn a_loop_beside_a_fixed_stream_allocates_only_once() -> Result<()> {
    let t = emulator_test()?;
    let fixed = t.device().stream()?;
    // SAFETY: no graph is launched.
    unsafe { fixed.fix_scratch() }?;
    for kib in [64, 62, 60, 58] {
        fixed.zeros::<u8>(kib << 10)?;
    }
    settles(|| [64, 16].into_iter().try_for_each(|kib| t.stream.zeros::<u8>(kib << 10).map(drop)))
}

fn a_loop_over_the_callers_streams_allocates_only_once() -> Result<()> {
    let t = emulator_test()?;
    let owners = streams(&t, 6)?;
    // SAFETY: each owner outlives the stream that is made of it.
    let borrow = |owner: &Stream| unsafe { Stream::from_raw(t.device(), owner.as_raw()) };
    let borrowed = owners.iter().map(borrow).collect::<rocprim::Result<Vec<_>>>()?;
    settles(|| borrowed.iter().try_for_each(|stream| stream.zeros::<u8>(50_000).map(drop)))
}

fn a_short_result_stays_put_if_there_is_no_memory() -> Result<()> {
    let t = emulator_test()?;
    t.needs::<u32>()?;
    let keys = t.stream.iota::<u32>(20_000)?;
    let first = |count: u32| t.stream.select_where(&keys, Compare::Less, count).run(&keys);
    // This leaves all that a call needs in the cache, but for the shorter block.
    first(20_000)?;
    Operation::Allocation.fail(0, u64::MAX);
    assert!(first(2000)?.to_vec()?.into_iter().eq(0..2000));
    Ok(())
}
