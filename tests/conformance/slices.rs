//! Sorting the host's slices, in chunks and on several devices.

use std::collections::HashSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize};
use std::sync::{Condvar, Mutex};
use std::thread;
use std::time::Duration;

use anyhow::Result;
use rocprim::{Device, SliceSorter, f16};
use rocprim_tests::emulator::Operation;
use rocprim_tests::harness::{self, Suite, Test, needs};
use rocprim_tests::sample::{PATTERNS, Pattern, Sample, assert_same};
use rocprim_tests::{assert_refused, for_types};

pub fn register(suite: &mut Suite) {
    for_types!(suite, [u32, i64, f16, f32], [numbers_sort_whole_and_in_chunks]);
    suite.add(nans_go_last_in_their_order);
    suite.add(records_keep_their_order_within_a_key);
    suite.add(equal_and_skewed_keys_split_evenly);
    suite.add(thousands_of_chunks_merge_in_two_passes);
    suite.add(a_short_slice_stays_on_the_calling_thread);
    suite.add(every_listed_device_takes_chunks);
    suite.add(a_closure_that_panics_loses_no_element);
    suite.add(a_key_that_changes_loses_no_element);
    suite.add(a_device_that_fails_loses_no_element);
    suite.add(a_sorter_with_no_device_or_memory_is_refused);
    suite.add_apart(each_gpu_keeps_to_the_limit, &[], 1);
    suite.add_apart(sorters_that_share_a_gpu_take_a_share_each, &[], 1);
}

/// Its key, where it began, and more.
type Record = [u32; 3];

fn long_len(t: &Test) -> usize {
    t.scaled(1, 2, 100) * SliceSorter::SHORT + 77
}

/// One for which the data is some five chunks.
fn in_chunks<T>(devices: &[Device], data: &[T]) -> SliceSorter<'static> {
    SliceSorter::new(devices).memory_limit(size_of_val(data))
}

fn records(t: &mut Test, mut key: impl FnMut(&mut Test) -> u32) -> Vec<Record> {
    (0..long_len(t) as u32).map(|i| [key(t), i, !i]).collect()
}

fn sorted_by_key(records: &[Record]) -> Vec<Record> {
    let mut sorted = records.to_vec();
    sorted.sort_by_key(|record| record[0]);
    sorted
}

#[track_caller]
fn assert_none_lost(mut got: Vec<Record>, original: &[Record]) {
    got.sort_unstable_by_key(|record| record[1]);
    assert_same(&got, original, "the elements, put back in their first order");
}

fn numbers_sort_whole_and_in_chunks<K: Sample>(t: &mut Test) -> Result<()> {
    let (len, devices) = (long_len(t), [t.device().clone()]);
    let patterns = if t.is_simulated() { &[Pattern::Special][..] } else { &PATTERNS };
    for &pattern in patterns {
        let data: Vec<K> = pattern.make(&mut t.rng, len);
        let (mut got, mut expected) = (data.clone(), data.clone());
        SliceSorter::new(&devices).sort(&mut got)?;
        expected.sort_by(K::order);
        assert_same(&got, &expected, (pattern, "whole"));

        got.copy_from_slice(&data);
        SliceSorter::new(&devices).memory_limit(8 * len).descending().sort(&mut got)?;
        expected.copy_from_slice(&data);
        expected.sort_by(|a, b| b.order(a));
        assert_same(&got, &expected, (pattern, "in chunks"));
    }
    Ok(())
}

fn nans_go_last_in_their_order(t: &mut Test) -> Result<()> {
    t.needs::<f16>()?;
    for len in [100, long_len(t)] {
        let data: Vec<f16> = Pattern::Special.make(&mut t.rng, len);
        let (nans, mut expected): (Vec<f16>, Vec<f16>) = data.iter().partition(|x| x.is_nan());
        expected.sort_by(|a, b| b.order(a));
        expected.extend(nans);
        let mut got = data;
        let sorter = SliceSorter::new(&[t.device().clone()]).memory_limit(8 * len);
        sorter.descending().nans_last().sort(&mut got)?;
        assert_same(&got, &expected, len);
    }
    Ok(())
}

fn records_keep_their_order_within_a_key(t: &mut Test) -> Result<()> {
    let data = records(t, |t| t.rng.u32(..1000).wrapping_mul(0x9E37_79B9));
    let (devices, expected) = ([t.device().clone()], sorted_by_key(&data));
    let with_the_host = [t.device().clone(), Device::host()];
    for sorter in [SliceSorter::new(&devices), in_chunks(&with_the_host, &data)] {
        let mut got = data.clone();
        sorter.sort_by_key(&mut got, |record| record[0])?;
        assert_same(&got, &expected, sorter);
    }
    Ok(())
}

/// Each step of the progress is a chunk or a range.
fn equal_and_skewed_keys_split_evenly(t: &mut Test) -> Result<()> {
    let equal = records(t, |_| u32::MAX);
    let skewed = records(t, |t| if t.rng.u32(..10) == 0 { t.rng.u32(..) } else { 1 << 31 });
    for data in [equal, skewed] {
        let (mut got, shares) = (data.clone(), Mutex::new(vec![0.0]));
        in_chunks(&[t.device().clone()], &data)
            .progress(|share| shares.lock().unwrap().push(share))
            .sort_by_key(&mut got, |record| record[0])?;
        assert_same(&got, &sorted_by_key(&data), "the records");

        let shares = shares.into_inner()?;
        assert_eq!(shares.last(), Some(&1.0));
        let even_step = 1.0 / (shares.len() - 1) as f64;
        let is_even = |pair: &[f64]| pair[0] < pair[1] && pair[1] - pair[0] < 1.01 * even_step;
        assert!(shares.len() > 4 && shares.windows(2).all(is_even), "{shares:?}");
    }
    Ok(())
}

/// With one pass, the search for splitters would call the closure thousands of times for each record. The host is the
/// device, since a simulated GPU is slow to take so many chunks.
fn thousands_of_chunks_merge_in_two_passes(t: &mut Test) -> Result<()> {
    let data: Vec<Record> =
        (0..SliceSorter::SHORT as u32 + 5).map(|i| [t.rng.u32(..5000), i, !i]).collect();
    let workers = thread::available_parallelism()?.get();
    let sorter =
        SliceSorter::new(&[Device::host()]).memory_limit(workers * size_of_val(&data[..]) / 2000);
    let (mut got, calls) = (data.clone(), AtomicUsize::new(0));
    sorter.sort_by_key(&mut got, |record| {
        calls.fetch_add(1, Relaxed);
        record[0]
    })?;
    assert_same(&got, &sorted_by_key(&data), "the records");
    assert!(calls.load(Relaxed) < 600 * data.len(), "{calls:?}");

    for share_to_fail_at in [0.5, 0.8] {
        let mut got = data.clone();
        let failing = sorter.clone().progress(|share| assert!(share < share_to_fail_at));
        assert!(
            catch_unwind(AssertUnwindSafe(|| failing.sort_by_key(&mut got, |record| record[0])))
                .is_err()
        );
        assert_none_lost(got, &data);
    }
    Ok(())
}

fn a_short_slice_stays_on_the_calling_thread(t: &mut Test) -> Result<()> {
    let (caller, sorter) = (thread::current().id(), SliceSorter::new(&[t.device().clone()]));
    let data = records(t, |t| t.rng.u32(..100));
    for len in [0, 1, SliceSorter::SHORT - 1] {
        let mut got = data[..len].to_vec();
        sorter.sort_by_key(&mut got, |record| {
            assert_eq!(thread::current().id(), caller);
            record[0]
        })?;
        assert_same(&got, &sorted_by_key(&data[..len]), len);
    }
    sorter.sort_by_key(&mut [(); 2 * SliceSorter::SHORT], |()| 0u32)?;
    Ok(())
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

fn a_closure_that_panics_loses_no_element(t: &mut Test) -> Result<()> {
    let data = records(t, |t| t.rng.u32(..));
    let sorter = in_chunks(&[t.device().clone()], &data);
    for share_to_fail_at in [0.1, 0.6] {
        let (mut got, fails) = (data.clone(), AtomicBool::new(false));
        let sorter =
            sorter.clone().progress(|share| fails.store(share > share_to_fail_at, Relaxed));
        let key = |record: &Record| if fails.load(Relaxed) { panic!("no key") } else { record[0] };
        let panic = catch_unwind(AssertUnwindSafe(|| sorter.sort_by_key(&mut got, key)));
        assert_eq!(panic.expect_err("the key panics").downcast_ref(), Some(&"no key"));
        assert_none_lost(got, &data);
    }
    Ok(())
}

fn a_key_that_changes_loses_no_element(t: &mut Test) -> Result<()> {
    let data = records(t, |_| 0);
    let (mut got, calls) = (data.clone(), AtomicU32::new(0));
    let sorter = in_chunks(&[t.device().clone()], &data);
    let key = |_: &Record| calls.fetch_add(1, Relaxed).wrapping_mul(0x9E37_79B9);
    // On the host, `std` may notice, and panic.
    if let Ok(result) = catch_unwind(AssertUnwindSafe(|| sorter.sort_by_key(&mut got, key))) {
        result?;
    }
    assert_none_lost(got, &data);
    Ok(())
}

fn a_device_that_fails_loses_no_element(t: &mut Test) -> Result<()> {
    needs(t.is_emulator(), "the emulator")?;
    let data = records(t, |t| t.rng.u32(..8));
    let sorter = in_chunks(&[t.device().clone()], &data);
    for (operation, skipped, share_to_fail_at) in
        [(Operation::Launch, 0, 0.0), (Operation::Copy, 1, 0.6), (Operation::Wait, 5, 0.6)]
    {
        let mut got = data.clone();
        let fail_this_thread = |share| {
            if share > share_to_fail_at {
                operation.fail(skipped, 1);
            }
        };
        let result = sorter.clone().progress(fail_this_thread).sort_by_key(&mut got, |r| r[0]);
        operation.fail(0, 0);
        assert_refused!(result, Runtime);
        assert_none_lost(got, &data);
    }

    // These fit the GPU, and come back in three copies, of which the last fails.
    let mut wide: Vec<[Record; 3]> = data.iter().map(|&record| [record; 3]).collect();
    let whole = SliceSorter::new(&[t.device().clone()]).progress(|_| Operation::Copy.fail(2, 1));
    let result = whole.sort_by_key(&mut wide, |records| records[0][0]);
    Operation::Copy.fail(0, 0);
    assert_refused!(result, Runtime);
    assert_none_lost(wide.into_iter().map(|records| records[0]).collect(), &data);

    let mut got = data.clone();
    Operation::Allocation.fail(1, u64::MAX);
    let result = sorter.sort_by_key(&mut got, |record| record[0]);
    Operation::Allocation.fail(0, 0);
    assert_refused!(result, OutOfMemory);
    assert_same(&got, &data, "with no memory");
    Ok(())
}

fn a_sorter_with_no_device_or_memory_is_refused(t: &mut Test) -> Result<()> {
    let data: Vec<u32> = Pattern::Random.make(&mut t.rng, SliceSorter::SHORT);
    let mut got = data.clone();
    assert_refused!(SliceSorter::new(&[]).sort(&mut got), InvalidArgument, "at least one device");
    let cramped = SliceSorter::new(&[t.device().clone()]).memory_limit(100);
    assert_refused!(cramped.sort(&mut got), InvalidArgument, "100 bytes", "memory_limit");
    assert_same(&got, &data, "after a refusal");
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
