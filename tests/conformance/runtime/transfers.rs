//! Long copies of ordinary memory, copies of part of a pinned buffer, and moves between GPUs.

use std::thread;

use anyhow::Result;
use rocprim::Device;
use rocprim_tests::assert_refused;
use rocprim_tests::emulator::Operation;
use rocprim_tests::harness::{Suite, Test, needs};

pub fn register(suite: &mut Suite) {
    suite.add(a_long_copy_moves_just_its_own_bytes);
    suite.add(more_long_copies_than_pinned_buffers_run_at_once);
    suite.add(a_long_copy_that_fails_leaves_later_ones_right);
    suite.add(a_transfer_takes_part_of_a_pinned_buffer);
    suite.add(a_buffer_moves_to_another_gpu);
}

/// Long enough to be staged, and not a whole number of chunks.
const LONG: usize = (33 << 20) + 5;

fn long_bytes(t: &mut Test) -> Vec<u8> {
    let mut bytes = vec![0; LONG];
    t.rng.fill(&mut bytes);
    bytes
}

fn a_long_copy_moves_just_its_own_bytes(t: &mut Test) -> Result<()> {
    let data = long_bytes(t);
    let mut buffer = t.stream.filled(LONG + 4, 7u8)?;
    buffer.slice_mut(3..LONG + 3).copy_from_host(&data)?;
    let mut back = vec![9; LONG + 6];
    buffer.copy_to_host(&mut back[1..LONG + 5])?;
    assert!(back == [&[9, 7, 7, 7][..], &data, &[7, 9]].concat());
    Ok(())
}

fn more_long_copies_than_pinned_buffers_run_at_once(t: &mut Test) -> Result<()> {
    let (data, device) = (long_bytes(t), t.device());
    let round_trip = |start: usize| -> Result<()> {
        assert!(device.stream()?.upload(&data[start..])?.to_vec()? == data[start..]);
        Ok(())
    };
    thread::scope(|scope| {
        let threads: Vec<_> = (0..20).map(|i| scope.spawn(move || round_trip(i))).collect();
        threads.into_iter().try_for_each(|thread| thread.join().expect("the bytes come back"))
    })
}

fn a_long_copy_that_fails_leaves_later_ones_right(t: &mut Test) -> Result<()> {
    needs(t.is_emulator(), "the emulator")?;
    let data = long_bytes(t);
    let mut buffer = t.stream.zeros::<u8>(LONG)?;
    // A fault hits this thread alone, and the others may take every chunk. It is more faults than there are buffers.
    let mut failures = 0;
    for _ in 0..1000 {
        Operation::Copy.fail(0, 1);
        if let Err(error) = buffer.copy_from_host(&data) {
            assert_refused!(Err::<(), _>(error), Runtime);
            failures += 1;
        }
        if failures == 20 {
            break;
        }
    }
    assert_eq!(failures, 20);
    buffer.copy_from_host(&data)?;
    assert!(buffer.to_vec()? == data);
    Ok(())
}

fn a_transfer_takes_part_of_a_pinned_buffer(t: &mut Test) -> Result<()> {
    let mut host = t.device().pinned::<u32>(5)?;
    host.copy_from_slice(&[1, 2, 3, 4, 5]);
    let mut buffer = t.stream.zeros(2)?;
    let host = buffer.copy_from_pinned_at(host, 3)?.wait()?;
    let mut host = buffer.copy_to_pinned_at(host, 1)?.wait()?;
    assert_eq!(*host, [1, 4, 5, 4, 5]);

    for start in [4, 6, usize::MAX] {
        let refused = buffer.copy_to_pinned_at(host, start).expect_err("it does not fit");
        assert_refused!(Err::<(), _>(refused.error), OutOfRange, "5 elements");
        host = buffer.copy_from_pinned_at(refused.buffer, start).expect_err("nor here").buffer;
    }
    assert_eq!((&*host, buffer.to_vec()?), (&[1, 4, 5, 4, 5][..], vec![4, 5]));
    Ok(())
}

fn a_buffer_moves_to_another_gpu(t: &mut Test) -> Result<()> {
    needs(t.is_gpu() && Device::gpu_count()? > 1, "two GPUs")?;
    let (data, other) = (long_bytes(t), Device::gpu(1)?.stream()?);
    for len in [0, 3, LONG] {
        let moved = t.stream.upload(&data[..len])?.into_stream(&other)?;
        assert!(moved.stream() == &other && moved.to_vec()? == data[..len]);
    }
    let queued = t.stream.iota::<u32>(1000)?.into_stream(&other)?;
    assert_eq!(other.sum(&queued)?, 499_500);
    Ok(())
}
