//! Sorting on several devices, each within its memory limit.

use std::collections::HashSet;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Condvar, Mutex};
use std::thread;
use std::time::Duration;

use anyhow::Result;
use rocprim::{Device, SliceSorter};
use rocprim_tests::harness::{self, Suite, Test, needs};
use rocprim_tests::sample::assert_same;

use super::records::{records, sorted_by_key};

pub fn register(suite: &mut Suite) {
    suite.add(every_listed_device_takes_chunks);
    suite.add_apart(each_gpu_keeps_to_the_limit, &[], 1);
    suite.add_apart(sorters_that_share_a_gpu_take_a_share_each, &[], 1);
}

/// A GPU has two workers each time that it is listed. None goes on until all have begun a chunk.
fn every_listed_device_takes_chunks(t: &mut Test) -> Result<()> {
    t.needs_gpu()?;
    let devices = [t.device().clone(), Device::gpu(Device::gpu_count()?.min(2) - 1)?];
    let mut data = records(t, |t| t.rng.u32(..));
    // Each chunk is then copied by one thread.
    data.truncate(SliceSorter::SHORT);
    let (threads, more_threads) = (Mutex::new(HashSet::new()), Condvar::new());
    let mut got = data.clone();
    SliceSorter::new(&devices).sort_by_key(&mut got, |record| {
        let mut seen = threads.lock().unwrap();
        if seen.insert(thread::current().id()) {
            more_threads.notify_all();
            let minute = Duration::from_secs(60);
            let waited = more_threads.wait_timeout_while(seen, minute, |seen| seen.len() < 4);
            assert!(!waited.unwrap().1.timed_out(), "a worker took no chunk");
        }
        record[0]
    })?;
    assert_same(&got, &sorted_by_key(&data), devices);
    Ok(())
}

fn each_gpu_keeps_to_the_limit() -> Result<()> {
    let t = &mut harness::test()?;
    needs(t.is_emulator(), "the emulator, whose count of free memory is exact")?;
    let gpus = [Device::gpu(0)?, Device::gpu(1)?];
    let free = |gpu: &Device| gpu.memory().unwrap().unwrap().free;
    let (before, most_used) = (gpus.each_ref().map(free), [0, 0].map(AtomicUsize::new));
    let mut data = records(t, |t| t.rng.u32(..8));
    let (limit, expected) = (size_of_val(&data[..]), sorted_by_key(&data));
    let note_use = |_| {
        for ((gpu, before), most) in gpus.iter().zip(before).zip(&most_used) {
            most.fetch_max(before - free(gpu), Relaxed);
        }
    };
    SliceSorter::new(&[gpus[0].clone(), gpus[1].clone(), gpus[0].clone()])
        .memory_limit(limit)
        .progress(note_use)
        .sort_by_key(&mut data, |record| record[0])?;
    assert_same(&data, &expected, "the records");
    assert!(
        most_used.iter().all(|most| (1..=limit).contains(&most.load(Relaxed))),
        "{most_used:?}"
    );
    assert_eq!(gpus.each_ref().map(free), before);
    Ok(())
}

fn sorters_that_share_a_gpu_take_a_share_each() -> Result<()> {
    let t = &mut harness::test()?;
    needs(t.is_emulator(), "the emulator, whose count of free memory is exact")?;
    assert_ne!(Device::gpu(0)?.pci_address()?, Device::gpu(1)?.pci_address()?);
    let gpu = t.device().clone();
    let free = || gpu.memory().unwrap().unwrap().free;
    let mut data = records(t, |t| t.rng.u32(..8));
    let (before, most_used) = (free(), AtomicUsize::new(0));
    let sorters = before / size_of_val(&data[..]);
    SliceSorter::new(std::slice::from_ref(&gpu))
        .sharing_gpus_among(sorters)
        .progress(|_| _ = most_used.fetch_max(before - free(), Relaxed))
        .sort_by_key(&mut data, |record| record[0])?;
    assert!(data.is_sorted_by_key(|record| record[0]));
    assert!((1..=before / sorters).contains(&most_used.load(Relaxed)), "{most_used:?}");
    Ok(())
}
