//! cudarc's streams and buffers.
#![cfg(feature = "cuda")]

use std::cell::RefCell;

use ::cudarc::driver::CudaContext;
use anyhow::Result;
use rocprim::{Device, Stream};
use rocprim_tests::assert_refused;
use rocprim_tests::harness::{Suite, Test};

pub fn register(suite: &mut Suite) {
    suite.add_for::<u32, _>(work_is_ordered_with_any_of_their_streams);
    suite.add_for::<u32, _>(a_stream_keeps_theirs_alive);
    suite.add_for::<u32, _>(each_thread_works_on_its_own_per_thread_stream);
    suite.add(a_chain_may_outlast_the_loan_of_a_buffer);
    suite.add(another_device_or_context_is_refused);
    suite.add_apart(what_is_made_under_another_context_outlives_it, &[], 1);
    suite.add_apart(a_loan_does_not_spoil_their_capture, &[], 1);
}

/// Each side's work takes long enough for a missing event to show.
fn work_is_ordered_with_any_of_their_streams(t: &mut Test) -> Result<()> {
    const LEN: usize = 1 << 25;
    let context = CudaContext::new(0)?;
    for theirs in [context.default_stream(), context.per_thread_stream(), context.new_stream()?] {
        let source = theirs.clone_htod(&(0..LEN as u32).rev().collect::<Vec<_>>())?;
        let (mut keys, mut sorted) =
            (theirs.alloc_zeros::<u32>(LEN)?, theirs.alloc_zeros::<u32>(LEN + 1)?);
        theirs.memcpy_dtod(&source, &mut keys)?;
        t.stream.with_cudarc(&keys, |keys| {
            t.stream.with_cudarc_mut(&mut sorted.slice_mut(1..), |sorted| {
                t.stream.sort().keys_into(keys, sorted)
            })
        })?;
        drop(keys);
        assert_eq!(theirs.clone_dtoh(&sorted.slice(LEN - 1..))?, [LEN as u32 - 2, LEN as u32 - 1]);
    }
    Ok(())
}

/// The copies are long enough to be shared among threads on any other stream.
fn each_thread_works_on_its_own_per_thread_stream(t: &mut Test) -> Result<()> {
    const LEN: u32 = 1 << 24;
    let device = t.stream.device();
    let work = || -> Result<()> {
        let theirs = CudaContext::new(0)?.per_thread_stream();
        // SAFETY: it stays in this closure.
        let ours = unsafe { Stream::per_thread(device) }?;
        let mut keys = theirs.clone_htod(&(0..LEN).rev().collect::<Vec<_>>())?;
        let copy = ours.with_cudarc_mut(&mut keys, |mut keys| {
            ours.sort().keys(&mut keys)?;
            keys.to_vec()
        })?;
        assert!(copy.into_iter().eq(0..LEN));
        assert!(theirs.clone_dtoh(&keys)?.into_iter().eq(0..LEN));
        Ok(())
    };
    std::thread::scope(|scope| {
        let threads = [scope.spawn(work), scope.spawn(work)];
        threads.into_iter().try_for_each(|thread| thread.join().expect("no panic"))
    })
}

fn a_chain_may_outlast_the_loan_of_a_buffer(t: &mut Test) -> Result<()> {
    let theirs = CudaContext::new(0)?.default_stream();
    let table = RefCell::new(theirs.clone_htod(&[7u32, 8])?);
    let stream = &t.stream;
    let read = |i| stream.with_cudarc(&*table.borrow(), |table| Ok(table.get_or(i, 0)));
    let chain = stream.indices(2).map(|i| read(i).expect("a loan"));
    theirs.memset_zeros(&mut *table.borrow_mut())?;
    assert_eq!(chain.sum()?, 15);
    Ok(())
}

fn a_stream_keeps_theirs_alive(_: &mut Test) -> Result<()> {
    // SAFETY: nothing captures it.
    let stream = unsafe { Stream::from_cudarc(&CudaContext::new(0)?.new_stream()?) }?;
    assert_eq!(stream.sort().indices(&stream.upload(&[5u32, 4])?)?.to_vec()?, [1, 0]);
    Ok(())
}

fn another_device_or_context_is_refused(t: &mut Test) -> Result<()> {
    let context = CudaContext::new(0)?;
    let keys = context.default_stream().alloc_zeros::<u32>(1)?;
    assert_refused!(Device::host().stream()?.with_cudarc(&keys, |_| Ok(())), WrongDevice, "CUDA");
    // SAFETY: it is refused.
    let per_thread = unsafe { Stream::from_cudarc(&context.per_thread_stream()) };
    assert_refused!(per_thread, InvalidArgument, "per-thread");
    let apart = CudaContext::new_non_primary(0, 0)?.default_stream().alloc_zeros::<u32>(1)?;
    assert_refused!(t.stream.with_cudarc(&apart, |_| Ok(())), InvalidArgument, "primary");
    drop(apart);
    Ok(context.bind_to_thread()?)
}

fn what_is_made_under_another_context_outlives_it() -> Result<()> {
    let apart = CudaContext::new_non_primary(0, 0)?;
    let device = Device::gpu(0)?;
    let (stream, mut host) = (device.stream()?, device.pinned::<u8>(1 << 20)?);
    drop(apart);
    CudaContext::new(0)?.bind_to_thread()?;
    host.fill(7);
    assert_eq!(stream.upload(&host)?.read(99)?, 7);
    Ok(())
}

fn a_loan_does_not_spoil_their_capture() -> Result<()> {
    use ::cudarc::driver::sys::{CUgraphInstantiate_flags as Flags, CUstreamCaptureMode as Mode};
    let (ours, theirs) = (Device::gpu(0)?.stream()?, CudaContext::new(0)?.new_stream()?);
    let keys = theirs.alloc_zeros::<u32>(1)?;
    theirs.begin_capture(Mode::CU_STREAM_CAPTURE_MODE_THREAD_LOCAL)?;
    assert_refused!(ours.with_cudarc(&keys, |_| Ok(())), Capturing, "events");
    theirs.end_capture(Flags::CUDA_GRAPH_INSTANTIATE_FLAG_AUTO_FREE_ON_LAUNCH)?;
    Ok(())
}
