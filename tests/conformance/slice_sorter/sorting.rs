//! Sorting the host's slices, whole and in chunks.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Mutex;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;

use anyhow::Result;
use rayon::prelude::*;
use rocprim::{Device, SliceSorter, f16};
use rocprim_tests::for_types;
use rocprim_tests::harness::{Suite, Test};
use rocprim_tests::sample::{PATTERNS, Pattern, Sample, assert_same};

use super::records::{Record, assert_none_lost, in_chunks, long_len, records, sorted_by_key};

pub fn register(suite: &mut Suite) {
    for_types!(suite, [u32, i64, f16, f32], [numbers_sort_whole_and_in_chunks]);
    suite.add(nans_go_last_in_their_order);
    suite.add(records_keep_their_order_within_a_key);
    suite.add(equal_and_skewed_keys_split_evenly);
    suite.add(thousands_of_chunks_merge_in_two_passes);
    suite.add(a_short_slice_stays_on_the_calling_thread);
    suite.add(a_sort_under_a_lock_runs_no_other_job_of_its_pool);
}

fn numbers_sort_whole_and_in_chunks<K: Sample>(t: &mut Test) -> Result<()> {
    let (len, devices) = (long_len(t), [t.device().clone()]);
    let patterns = if t.is_simulated() { &[Pattern::Special][..] } else { &PATTERNS };
    for &pattern in patterns {
        let data: Vec<K> = pattern.make(&mut t.rng, len);
        let (mut got, mut expected) = (data.clone(), data.clone());
        expected.sort_by(K::order);
        for sorter in [SliceSorter::new(&devices), SliceSorter::new(&devices).memory_limit(1 << 30)]
        {
            got.copy_from_slice(&data);
            sorter.sort(&mut got)?;
            assert_same(&got, &expected, (pattern, sorter));
        }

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
    for sorter in [
        SliceSorter::new(&devices),
        SliceSorter::new(&devices).memory_limit(1 << 30),
        in_chunks(&with_the_host, &data),
    ] {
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
    for (len, sorter) in [
        (0, &sorter),
        (1, &sorter),
        (1023, &sorter),
        (1024, &sorter),
        (SliceSorter::SHORT - 1, &sorter.clone().memory_limit(0)),
    ] {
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

/// A thread that waits in rayon runs other jobs meanwhile. Such a job would wait for the lock for ever.
fn a_sort_under_a_lock_runs_no_other_job_of_its_pool(t: &mut Test) -> Result<()> {
    let sorter = SliceSorter::new(&[t.device().clone()]);
    let len = t.scaled(20_000, 200_000, 4_000_000);
    let data: Vec<u32> = Pattern::Random.make(&mut t.rng, len);
    let holder = Mutex::new(());
    let threads_in_a_sort = Mutex::new(Vec::new());
    let pool = rayon::ThreadPoolBuilder::new().num_threads(4).build()?;
    pool.install(|| {
        (1..9).into_par_iter().with_max_len(1).try_for_each(|eighths| {
            let own = thread::current().id();
            let is_nested = threads_in_a_sort.lock().expect("no panic").contains(&own);
            anyhow::ensure!(!is_nested, "a job started within a sort");
            let _held = holder.lock().expect("no panic");
            threads_in_a_sort.lock().expect("no panic").push(own);
            let mut keys = data[..data.len() / 8 * eighths].to_vec();
            sorter.sort(&mut keys)?;
            threads_in_a_sort.lock().expect("no panic").clear();
            assert!(keys.is_sorted());
            Ok(())
        })
    })
}
