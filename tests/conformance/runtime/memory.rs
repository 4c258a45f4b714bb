//! The memory cache.

use anyhow::Result;
use rocprim::op::{Max, Sum};
use rocprim::{Segments, Stream};
use rocprim_tests::assert_refused;
use rocprim_tests::emulator::Operation;
use rocprim_tests::harness::{self, Suite, needs};

const CACHE: &str = "ROCPRIM_MEMORY_CACHE";

pub fn register(suite: &mut Suite) {
    suite.add_apart(dropped_memory_is_reused_until_trimmed, &[(CACHE, " On ")], 1);
    suite.add_apart(the_host_keeps_its_latest_blocks_within_the_limit, &[(CACHE, "on")], 1);
    suite.add_apart(a_miss_shrinks_the_cache_to_its_limit, &[(CACHE, "")], 1);
    suite.add_apart(with_the_cache_off_nothing_is_kept, &[(CACHE, " OFF")], 1);
    suite.add_apart(a_mistyped_setting_is_named, &[(CACHE, "of")], 1);
    suite.add_apart(running_out_empties_every_cache_of_the_device, &[(CACHE, "on")], 1);
    suite.add_apart(a_steady_loop_neither_allocates_nor_waits, &[(CACHE, "on")], 1);
}

fn gpu_stream() -> Result<Stream> {
    let t = harness::test()?;
    t.needs_gpu().map(|()| t.stream)
}

fn dropped_memory_is_reused_until_trimmed() -> Result<()> {
    let stream = gpu_stream()?;
    let address = stream.zeros::<u8>(1_000_000)?.as_ptr();
    assert!((1_000_000..1_032_000).contains(&stream.cached_bytes()));
    let again = stream.zeros::<u16>(500_001)?;
    assert_eq!((again.as_ptr().cast(), stream.cached_bytes()), (address, 0));
    drop(again);
    stream.reserve_scratch(5000)?;
    assert!(stream.scratch_bytes() >= 5000);
    stream.trim()?;
    assert_eq!((stream.cached_bytes(), stream.scratch_bytes()), (0, 0));
    Ok(())
}

fn the_host_keeps_its_latest_blocks_within_the_limit() -> Result<()> {
    let stream = rocprim::Device::host().stream()?;
    let address = stream.filled(1_000_000, 7u8)?.as_ptr();
    let again = stream.zeros::<u16>(499_000)?;
    assert_eq!((again.as_ptr().cast(), stream.cached_bytes()), (address, 0));
    assert_eq!(stream.max(&again)?, Some(0));
    stream.set_cache_limit(5 << 20);
    drop([1 << 20, 2 << 20, 3 << 20, 6 << 20].map(|len| stream.zeros::<u8>(len)));
    assert_eq!(stream.cached_bytes(), 5 << 20);
    stream.trim()?;
    assert_eq!(stream.cached_bytes(), 0);
    Ok(())
}

fn a_miss_shrinks_the_cache_to_its_limit() -> Result<()> {
    let stream = gpu_stream()?;
    stream.set_cache_limit(3 << 20);
    drop([1 << 20, 2 << 20, 4 << 20].map(|len| stream.zeros::<u8>(len)));
    stream.zeros::<u8>(4 << 20)?;
    assert_eq!(stream.cached_bytes(), 7 << 20);
    let _miss = stream.zeros::<u8>(100)?;
    assert_eq!(stream.cached_bytes(), 3 << 20);

    // This stream only receives buffers, and never misses.
    let uploads = stream.device().stream()?;
    for _ in 0..10 {
        uploads.zeros::<u8>(1 << 20)?.into_stream(&stream)?;
    }
    assert!(stream.cached_bytes() <= 4 << 20);
    Ok(())
}

fn with_the_cache_off_nothing_is_kept() -> Result<()> {
    let t = harness::test()?;
    t.needs::<u32>()?;
    t.stream.zeros::<u8>(100_000)?;
    let sorted = t.stream.sort().sorted_keys(&t.stream.upload(&[2u32, 1])?)?;
    assert_eq!((t.stream.cached_bytes(), t.stream.scratch_bytes()), (0, 0));
    assert_eq!(sorted.to_vec()?, [1, 2]);
    Ok(())
}

fn a_mistyped_setting_is_named() -> Result<()> {
    assert_refused!(harness::device()?.stream(), InvalidArgument, CACHE, "\"of\"", "on or off");
    Ok(())
}

fn running_out_empties_every_cache_of_the_device() -> Result<()> {
    let t = harness::test()?;
    needs(t.is_emulator(), "the emulator")?;
    let (other, reserved) = (t.device().stream()?, t.device().stream()?);
    other.zeros::<u8>(5000)?;
    reserved.reserve_scratch(5000)?;
    Operation::Allocation.fail(0, 1);
    assert_eq!(t.stream.zeros::<u8>(3)?.to_vec()?, [0; 3]);
    assert!(other.cached_bytes() == 0 && reserved.scratch_bytes() >= 5000);

    drop((t.stream.trim(), other, reserved));
    let memory = t.device().memory()?.expect("a GPU");
    assert_eq!(memory.free, memory.total);
    Ok(())
}

fn a_steady_loop_neither_allocates_nor_waits() -> Result<()> {
    let t = harness::test()?;
    needs(t.is_emulator(), "the emulator").and(t.needs::<u32>())?;
    let (stream, rows) = (&t.stream, Segments::rows(3, 1000)?);
    let round = || -> Result<[u64; 2]> {
        let mut keys = stream.filled(3000, 7u32)?;
        let order = stream.sort().indices(&keys)?;
        stream.scan(Sum).within(&rows).inclusive_into(&order, &mut keys)?;
        stream.reduce(Max).within(&rows).arg(&keys)?;
        Ok([Operation::Allocation.count(), Operation::Wait.count()])
    };
    assert_eq!(round()?, round()?);
    Ok(())
}
