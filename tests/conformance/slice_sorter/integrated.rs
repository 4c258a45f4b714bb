//! Sorting slices on an integrated GPU, and on a GPU whose driver will not say how much memory is free.

use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::Result;
use rocprim::{Device, SliceSorter};
use rocprim_tests::harness::{Suite, Test, needs};
use rocprim_tests::sample::noise;
use rocprim_tests::{assert_refused, emulator};

use crate::runtime::integrated::{FIRST_IS_INTEGRATED, Host};

pub fn register(suite: &mut Suite) {
    suite.add_apart(a_sorter_leaves_the_host_room_for_its_copy, FIRST_IS_INTEGRATED, 1);
    suite.add_for::<u32, _>(a_sorter_does_not_need_the_query_of_free_memory);
}

/// Sorts the keys, checks them, and says whether they went to the GPU in several chunks.
fn sorts_in_chunks(sorter: SliceSorter<'_>, keys: &[u32]) -> Result<bool> {
    let (mut sorted, mut expected, reports) = (keys.to_vec(), keys.to_vec(), AtomicUsize::new(0));
    sorter.progress(|_| _ = reports.fetch_add(1, Ordering::Relaxed)).sort(&mut sorted)?;
    expected.sort_unstable();
    assert!(sorted == expected);
    // One chunk is reported on its way up and on its way down.
    Ok(reports.into_inner() > 2)
}

fn a_sorter_leaves_the_host_room_for_its_copy() -> Result<()> {
    let host = Host::with_available(1 << 30)?;
    let device = Device::gpu(0)?;
    needs(device.supports::<u32>(), "the type u32")?;
    let keys = noise::<u32>(&mut fastrand::Rng::with_seed(1), SliceSorter::SHORT);
    let bytes = size_of_val(&keys[..]);
    let on_gpu = bytes + device.stream()?.sort().scratch_for_keys::<u32>(keys.len())?;
    let sorter = SliceSorter::new(&[device]);
    assert!(!sorts_in_chunks(sorter.clone(), &keys)?);

    // The GPU's part would fit, but not beside the copy.
    host.set_available(on_gpu + bytes - 4096)?;
    assert!(sorts_in_chunks(sorter.clone(), &keys)?);

    host.set_available(bytes - 4096)?;
    let mut unsorted = keys.clone();
    assert_refused!(sorter.sort(&mut unsorted), OutOfMemory);
    assert!(unsorted == keys);
    Ok(())
}

fn a_sorter_does_not_need_the_query_of_free_memory(t: &mut Test) -> Result<()> {
    needs(t.is_emulator(), "the emulator")?;
    emulator::Operation::MemoryQuery.fail(0, u64::MAX);
    let keys = noise::<u32>(&mut t.rng, SliceSorter::SHORT);
    let sorter = SliceSorter::new(&[t.device().clone()]);
    assert!(!sorts_in_chunks(sorter.clone(), &keys)?);
    assert!(sorts_in_chunks(sorter.memory_limit(size_of_val(&keys[..])), &keys)?);
    Ok(())
}
