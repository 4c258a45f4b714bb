//! Waits that fail, or meet a capture, and what a thread may do while another waits.
#![cfg(any(feature = "rocm", feature = "cuda"))]

use std::thread;
use std::time::Duration;

use anyhow::Result;
use rocprim_tests::assert_refused;
use rocprim_tests::emulator::Operation;
use rocprim_tests::harness::{self, Suite, Test, needs};
use rocprim_tests::runtime::{CaptureMode, Gate, Graph};

pub fn register(suite: &mut Suite) {
    // A capture, or a stream that is held up, would get in the way of other tests.
    suite.add_apart(other_streams_work_during_a_capture, &[("ROCPRIM_MEMORY_CACHE", "on")], 1);
    suite.add_apart(a_waiting_thread_does_not_block_others_on_the_event, &[], 1);
    suite.add_apart(
        a_busy_stream_does_not_stall_other_allocations,
        &[("ROCPRIM_MEMORY_CACHE", "on")],
        1,
    );
    suite.add_apart(a_full_device_waits_for_a_free_under_way, &[("ROCPRIM_MEMORY_CACHE", "on")], 1);
    suite.add(a_copy_is_over_even_if_its_wait_fails);
    suite.add_for::<u32, _>(a_checked_call_waits_once);
}

fn other_streams_work_during_a_capture() -> Result<()> {
    let t = crate::runtime::graphs::capturing_test()?;
    let other = t.device().stream()?;
    let work = || -> rocprim::Result<()> {
        let buffer = other.upload(&[1u8, 2, 3])?;
        assert_eq!(buffer.to_vec()?, [1, 2, 3]);
        drop((buffer, t.device().pinned::<u8>(1)?));
        other.record()?.synchronize()?;
        other.trim()
    };
    let on_another_thread =
        || thread::scope(|scope| scope.spawn(work).join().expect("it does not panic"));
    for mode in [CaptureMode::ThisThread, CaptureMode::Global] {
        Graph::capture_in(mode, &t.stream, || work().and_then(|()| on_another_thread()))?;
    }
    Ok(())
}

fn a_copy_is_over_even_if_its_wait_fails(t: &mut Test) -> Result<()> {
    needs(t.is_emulator(), "the emulator")?;
    // A short download goes through pinned memory.
    for len in [4, 40_000] {
        let (mut buffer, mut host) = (t.stream.filled(len, 1u8)?, vec![0u8; len]);

        Operation::Wait.fail(0, 1);
        assert_refused!(buffer.copy_to_host(&mut host), Runtime);
        host.fill(2);
        t.stream.synchronize()?;
        assert!(
            std::hint::black_box(&mut host) == &vec![2; len],
            "the copy wrote after its borrow"
        );

        Operation::Wait.fail(0, 1);
        assert_refused!(buffer.copy_from_host(&host), Runtime);
        std::hint::black_box(&mut host).fill(3);
        assert!(buffer.to_vec()? != *std::hint::black_box(&host), "the copy read after its borrow");
    }
    Ok(())
}

fn a_checked_call_waits_once(t: &mut Test) -> Result<()> {
    needs(t.is_emulator(), "the emulator").and(t.needs_cache())?;
    let (stream, keys) = (&t.stream, t.stream.iota::<u32>(300)?);
    let calls: [&dyn Fn() -> rocprim::Result<()>; 5] = [
        &|| stream.gather(&keys, &keys).map(drop),
        &|| stream.scatter(&keys, &keys, &mut stream.zeros(300)?),
        &|| stream.search().lower_bound(&keys, &keys).map(drop),
        &|| stream.merge().keys(&keys, &keys).map(drop),
        &|| stream.bincount(&keys, 300).map(drop),
    ];
    for (number, call) in calls.into_iter().enumerate() {
        // The first call may wait for its memory.
        call()?;
        let before = Operation::Wait.count();
        call()?;
        assert_eq!(Operation::Wait.count() - before, 1, "call {number}");
    }
    Ok(())
}

/// The emulator runs a stream's work under the one lock that every call takes.
fn real_runtime_test() -> Result<Test> {
    let t = harness::test()?;
    needs(!t.is_emulator(), "a real runtime").map(|()| t)
}

fn a_waiting_thread_does_not_block_others_on_the_event() -> Result<()> {
    let t = real_runtime_test()?;
    let other = t.device().stream()?;
    let gate = Gate::close(&t.stream);
    let event = t.stream.record()?;
    thread::scope(|scope| {
        let waiter = scope.spawn(|| event.synchronize());
        // Nothing shows when the waiter is inside the runtime. If it is not yet, this only tests less.
        thread::sleep(Duration::from_millis(200));
        assert!(!event.is_done()?);
        other.wait_for(&event)?;
        gate.open();
        Ok(waiter.join().expect("it does not panic")?)
    })
}

fn a_busy_stream_does_not_stall_other_allocations() -> Result<()> {
    let t = real_runtime_test()?;
    let (busy, evictor, bystander) = (&t.stream, t.device().stream()?, t.device().stream()?);
    busy.zeros::<u8>(1 << 20)?;
    busy.set_cache_limit(0);
    let gate = Gate::close(busy);
    thread::scope(|scope| {
        // It has to free the busy stream's block, and so waits for that stream.
        let evicting = scope.spawn(|| evictor.reserve_scratch(4096));
        while busy.cached_bytes() > 0 {
            thread::yield_now();
        }
        bystander.reserve_scratch(8192)?;
        gate.open();
        Ok(evicting.join().expect("it does not panic")?)
    })
}

fn a_full_device_waits_for_a_free_under_way() -> Result<()> {
    let t = real_runtime_test()?;
    needs(t.is_alone(), "the model, or ROCPRIM_TEST_ALONE")?;
    let over_half = t.device().memory()?.expect("a GPU").free / 5 * 3;
    let (busy, latecomer) = (&t.stream, t.device().stream()?);
    // Scratch is not filled, which spares the model minutes.
    busy.reserve_scratch(over_half)?;
    let gate = Gate::close(busy);
    thread::scope(|scope| {
        let trimming = scope.spawn(|| busy.trim());
        // Nothing shows when a thread has begun to wait. If the second has not, this only tests less.
        thread::sleep(Duration::from_secs(1));
        let allocating = scope.spawn(|| latecomer.reserve_scratch(over_half));
        thread::sleep(Duration::from_millis(200));
        gate.open();
        trimming.join().expect("it does not panic")?;
        Ok(allocating.join().expect("it does not panic")?)
    })
}
