//! Order within and between streams, events, and threads.

use std::task::{Context, Waker};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;
use rayon::prelude::*;
use rocprim::op::Sum;
use rocprim::{Device, DeviceVec, Stream};
use rocprim_tests::assert_refused;
use rocprim_tests::harness::{Suite, Test};

pub fn register(suite: &mut Suite) {
    suite.add_for::<u32, _>(events_and_transfers_can_be_awaited);
    suite.add(each_stream_is_new_and_a_clone_is_the_same);
    suite.add_for::<u32, _>(a_moved_buffer_arrives_after_its_old_work);
    suite.add_for::<u32, _>(a_moved_buffer_is_not_reused_by_its_old_stream);
    suite.add_for::<u32, _>(a_buffer_outlives_its_stream_handle);
    suite.add_for::<u32, _>(events_and_transfers_outlive_their_stream);
    suite.add_for::<u32, _>(events_order_and_time_work);
    suite.add_for::<u32, _>(threads_can_share_a_stream);
    suite.add_for::<u32, _>(calls_work_from_inside_rayon);
    suite.add(buffers_do_not_move_between_devices);
    suite.add_for::<u32, _>(buffers_keep_their_contents_across_streams);
}

/// `1..=len`, from work that is still queued on return.
fn counting(stream: &Stream, len: usize) -> Result<DeviceVec<u32>> {
    let mut data = stream.filled(len, 1u32)?;
    stream.scan(Sum).inclusive_in_place(&mut data)?;
    Ok(data)
}

fn each_stream_is_new_and_a_clone_is_the_same(t: &mut Test) -> Result<()> {
    assert_ne!(t.stream, t.device().stream()?);
    assert_eq!(&t.stream.clone(), t.stream.zeros::<u8>(0)?.stream());
    Ok(())
}

fn a_moved_buffer_arrives_after_its_old_work(t: &mut Test) -> Result<()> {
    let (second, third, len) =
        (t.device().stream()?, t.device().stream()?, t.scaled(5000, 5000, 1 << 26));
    let data = counting(&t.stream, len)?.into_stream(&second)?.into_stream(&third)?;
    assert_eq!(data.stream(), &third);
    assert_eq!(third.max(&data)?, Some(len as u32));
    Ok(())
}

fn a_moved_buffer_is_not_reused_by_its_old_stream(t: &mut Test) -> Result<()> {
    let second = t.device().stream()?;
    let moved = counting(&t.stream, 1000)?.into_stream(&second)?;
    let copy = moved.to_device_vec()?;
    drop(moved);
    assert_eq!(t.stream.filled(1000, 9u32)?.read(0)?, 9);
    assert!(copy.to_vec()?.into_iter().eq(1..=1000));
    Ok(())
}

fn a_buffer_outlives_its_stream_handle(t: &mut Test) -> Result<()> {
    let data = counting(&t.device().stream()?, 1000)?;
    assert_eq!(data.read(999)?, 1000);
    // The old stream's last handle goes here, with its scratch in use by queued work.
    assert_eq!(counting(&t.device().stream()?, 9000)?.into_stream(&t.stream)?.read(8999)?, 9000);
    Ok(())
}

fn events_and_transfers_outlive_their_stream(t: &mut Test) -> Result<()> {
    let stream = t.device().stream()?;
    let start = stream.record()?;
    let transfer = counting(&stream, 3)?.copy_to_pinned(t.device().pinned(3)?)?;
    let end = stream.record()?;
    drop(stream);
    t.stream.wait_for(&end)?;
    end.duration_since(&start)?;
    assert!(end.is_done()?);
    assert_eq!(*transfer.wait()?, [1, 2, 3]);
    Ok(())
}

fn events_order_and_time_work(t: &mut Test) -> Result<()> {
    let (clock, start) = (Instant::now(), t.stream.record()?);
    let _data = counting(&t.stream, 100_000)?;
    let end = t.stream.record()?;
    for waiter in [t.device().stream()?, Device::host().stream()?] {
        waiter.wait_for(&end)?;
        waiter.synchronize()?;
        assert!(end.is_done()? && start.is_done()?);
    }
    let took = end.duration_since(&start)?;
    assert!(Duration::ZERO < took && took <= clock.elapsed(), "{took:?}");
    assert_eq!(start.duration_since(&end)?, Duration::ZERO);

    let polled = counting(&t.stream, 1000)?.stream().record()?;
    while !polled.is_done()? {
        thread::yield_now();
    }
    Ok(())
}

fn events_and_transfers_can_be_awaited(t: &mut Test) -> Result<()> {
    let len = t.scaled(3000, 3000, 1 << 26);
    let mut keys = counting(&t.stream, len)?;
    t.stream.sort().descending().keys(&mut keys)?;
    let (event, mut polls) = (t.stream.record()?, 0);
    let mut done = (&event).into_future();
    pollster::block_on(std::future::poll_fn(|context| {
        polls += 1;
        done.as_mut().poll(context)
    }))?;
    assert!(event.is_done()? && polls <= 2, "it was polled {polls} times");

    let transfer = keys.slice(len - 2..).copy_to_pinned(t.device().pinned(2)?)?.into_future();
    let last =
        std::thread::spawn(|| pollster::block_on(transfer)).join().expect("it does not panic")?;
    assert_eq!(*last, keys.slice(len - 2..).to_vec()?);
    // One that is dropped half-way does no harm.
    let _ = t.stream.record()?.into_future().as_mut().poll(&mut Context::from_waker(Waker::noop()));
    Ok(())
}

fn sort_and_check(stream: &Stream, len: usize) -> Result<()> {
    let mut keys = counting(stream, len)?;
    stream.sort().descending().keys(&mut keys)?;
    assert!(keys.to_vec()?.into_iter().eq((1..=len as u32).rev()));
    Ok(())
}

fn threads_can_share_a_stream(t: &mut Test) -> Result<()> {
    let (stream, rounds) = (&t.stream, t.scaled(2usize, 10, 50));
    thread::scope(|scope| {
        let work = |id: usize| {
            scope.spawn(move || {
                (0..rounds).try_for_each(|i| sort_and_check(stream, 1500 * id + 7 * i))
            })
        };
        let threads: Vec<_> = (0..4).map(work).collect();
        threads
            .into_iter()
            .try_for_each(|thread| thread.join().expect("the thread checks its results"))
    })
}

fn calls_work_from_inside_rayon(t: &mut Test) -> Result<()> {
    let len = t.scaled(500, 60_000, 60_000);
    (0..16).into_par_iter().try_for_each(|i| sort_and_check(&t.stream, len + i))
}

fn buffers_do_not_move_between_devices(t: &mut Test) -> Result<()> {
    t.needs_gpu()?;
    let host = Device::host().stream()?;
    let refused = t.stream.upload(&[5u8])?.into_stream(&host).expect_err("the devices differ");
    assert_eq!(refused.buffer.to_vec()?, [5]);
    assert_refused!(Err::<(), _>(refused), WrongDevice, "CPU", t.device().name());
    assert_refused!(host.record()?.duration_since(&t.stream.record()?), WrongDevice);
    Ok(())
}

/// <https://github.com/ROCm/rocm-systems/issues/10943>
fn buffers_keep_their_contents_across_streams(t: &mut Test) -> Result<()> {
    let second = t.device().stream()?;
    second.set_cache_limit(8 << 20);
    for round in 0..600 {
        let buffer = t.stream.filled(1 << 20, 0xA5u8)?.into_stream(&second)?;
        assert!(buffer.to_vec()? == [0xA5; 1 << 20], "round {round}");
    }
    Ok(())
}
