//! A sort that fails or is refused loses no element.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};

use anyhow::Result;
use rocprim::SliceSorter;
use rocprim_tests::assert_refused;
use rocprim_tests::emulator::Operation;
use rocprim_tests::harness::{Suite, Test, needs};
use rocprim_tests::sample::{Pattern, assert_same};

use super::records::{Record, assert_none_lost, in_chunks, records};

pub fn register(suite: &mut Suite) {
    suite.add(a_closure_that_panics_loses_no_element);
    suite.add(a_key_that_changes_loses_no_element);
    suite.add(a_device_that_fails_loses_no_element);
    suite.add_for::<u32, _>(a_short_slice_is_sorted_with_no_device_memory);
    suite.add_for::<u32, _>(a_short_slice_survives_a_failed_download);
    suite.add(a_sorter_with_no_device_or_memory_is_refused);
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

    // These fit the GPU, and come back on one thread in two copies, of which the second fails.
    let mut wide: Vec<[Record; 2]> = data.iter().map(|&record| [record; 2]).collect();
    let whole = SliceSorter::new(&[t.device().clone()]).memory_limit(usize::MAX);
    let whole = whole.progress(|_| Operation::Copy.fail(1, 1));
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

fn a_short_slice_is_sorted_with_no_device_memory(t: &mut Test) -> Result<()> {
    needs(t.is_emulator(), "the emulator")?;
    let mut got: Vec<u32> = Pattern::Random.make(&mut t.rng, 10_000);
    let sorter = SliceSorter::new(&[t.device().clone()]);
    Operation::Allocation.fail(0, u64::MAX);
    let result = sorter.sort(&mut got);
    Operation::Allocation.fail(0, 0);
    result?;
    assert!(got.is_sorted());
    Ok(())
}

fn a_short_slice_survives_a_failed_download(t: &mut Test) -> Result<()> {
    needs(t.is_emulator(), "the emulator")?;
    needs(!t.device().is_integrated(), "a discrete GPU, to which a short slice is copied")?;
    let data: Vec<u32> = Pattern::Random.make(&mut t.rng, 10_000);
    let (sorter, mut got) = (SliceSorter::new(&[t.device().clone()]), data.clone());
    // The upload is the first copy, and the download is the second.
    Operation::Copy.fail(1, 1);
    let result = sorter.sort(&mut got);
    Operation::Copy.fail(0, 0);
    assert_refused!(result, Runtime);
    assert_same(&got, &data, "after a failed download");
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
