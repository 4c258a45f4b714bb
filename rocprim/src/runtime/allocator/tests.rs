//! Tests of the allocator's policy, on a fake driver that only records its calls.

use std::ptr::NonNull;

use super::scratch::Scratch;
use super::*;

const MIB: usize = 1 << 20;

/// What the streams of one fake device have done. Sizes are in MiB.
#[derive(Default)]
struct FakeGpu {
    capacity: usize,
    blocks: Vec<usize>,
    allocations: usize,
    waits_between_streams: usize,
    device_waits: usize,
    has_failed: bool,
}

impl Driver for Arc<Mutex<FakeGpu>> {
    fn check_not_capturing(&self) -> Result<()> {
        Ok(())
    }

    fn allocate(&self, bytes: usize) -> Result<Block> {
        let mut gpu = self.lock();
        if gpu.blocks.iter().sum::<usize>() + bytes / MIB > gpu.capacity {
            return Err(Error::OutOfMemory { bytes });
        }
        gpu.blocks.push(bytes / MIB);
        gpu.allocations += 1;
        Ok(Block::new(NonNull::dangling(), bytes, None))
    }

    unsafe fn free(&self, block: &Block) -> Result<()> {
        let mut gpu = self.lock();
        let position = gpu.blocks.iter().position(|&size| size == block.bytes / MIB).unwrap();
        gpu.blocks.remove(position);
        Ok(())
    }

    fn synchronize(&self) -> Result<()> {
        if self.lock().has_failed { Err(Error::Runtime("a fault".into())) } else { Ok(()) }
    }

    fn synchronize_device(&self) -> Result<()> {
        self.lock().device_waits += 1;
        Ok(())
    }

    fn order_after(&self, _other: &Self) -> Result<()> {
        self.lock().waits_between_streams += 1;
        Ok(())
    }
}

type FakeStream = Allocator<Arc<Mutex<FakeGpu>>>;

fn device_with_two_streams(capacity: usize) -> (Arc<Mutex<FakeGpu>>, [FakeStream; 2]) {
    let gpu = Arc::new(Mutex::new(FakeGpu { capacity, ..FakeGpu::default() }));
    let ledger = Arc::default();
    let policy = CachePolicy { is_caching: true, is_shared: true, limit: capacity * MIB / 4 };
    let streams = [(); 2].map(|()| Allocator::new(Arc::clone(&ledger), Arc::clone(&gpu), policy));
    (gpu, streams)
}

/// Makes and drops a buffer of each size in turn. Returns the size of the last buffer's block.
fn use_briefly(stream: &FakeStream, sizes: &[usize]) -> usize {
    let mut block_size = 0;
    for size in sizes {
        let block = stream.allocate(size * MIB, Fit::Loose).unwrap();
        block_size = block.bytes / MIB;
        stream.release(block);
    }
    block_size
}

#[test]
fn the_example_of_the_module_holds() {
    let (gpu, [stream, _]) = device_with_two_streams(1000);
    use_briefly(&stream, &[16, 16]);
    assert_eq!(gpu.lock().allocations, 1);
    use_briefly(&stream, &[15, 14, 13]);
    assert_eq!(use_briefly(&stream, &[12]), 13);
    assert_eq!(gpu.lock().blocks, [16, 15, 14, 13]);
    use_briefly(&stream, &[8]);
    assert_eq!(gpu.lock().blocks, [16, 14, 13, 8]);
}

#[test]
fn another_streams_block_is_taken_only_at_the_budget_and_after_its_work() {
    let (gpu, [first, second]) = device_with_two_streams(1000);
    use_briefly(&first, &[16, 15, 14]);
    use_briefly(&second, &[13]);
    assert_eq!(gpu.lock().waits_between_streams, 0);
    use_briefly(&second, &[16]);
    assert_eq!(gpu.lock().waits_between_streams, 1);
    assert_eq!(gpu.lock().allocations, 4);
}

#[test]
fn a_block_is_taken_from_a_stream_while_another_thread_frees_there() {
    let (gpu, [first, second]) = device_with_two_streams(1000);
    use_briefly(&first, &[16, 15, 14, 13]);
    let _freeing = first.claim(&first.own);
    use_briefly(&second, &[16]);
    assert_eq!(gpu.lock().allocations, 4);
}

#[test]
fn a_miss_shrinks_every_cache_to_its_limit() {
    let (gpu, [first, second]) = device_with_two_streams(1000);
    use_briefly(&first, &[16, 4]);
    first.set_limit(5 * MIB);
    use_briefly(&second, &[1]);
    assert_eq!(gpu.lock().blocks, [4, 1]);
}

#[test]
fn a_full_device_frees_idle_scratch_but_not_reserved_scratch() {
    let (gpu, [first, second]) = device_with_two_streams(100);
    let mut scratch = Scratch::default();
    let block = scratch.take(&first, 60 * MIB).unwrap();
    scratch.give_back(&first, block);
    use_briefly(&second, &[64]);
    assert_eq!(gpu.lock().blocks, [64]);

    scratch.reserve(&first, 60 * MIB).unwrap();
    assert!(matches!(second.allocate(64 * MIB, Fit::Loose), Err(Error::OutOfMemory { .. })));
    assert_eq!(gpu.lock().blocks, [60]);
}

#[test]
fn no_other_stream_touches_a_stream_whose_scratch_is_fixed() {
    let (gpu, [fixed, other]) = device_with_two_streams(100);
    use_briefly(&fixed, &[16]);
    Scratch::default().fix(&fixed).unwrap();
    other.empty_all_caches();
    assert!(gpu.lock().blocks.contains(&16));
}

#[test]
fn an_exported_block_is_reused_only_after_a_wait_for_the_device() {
    let (gpu, [stream, _]) = device_with_two_streams(100);
    let mut block = stream.allocate(MIB, Fit::Loose).unwrap();
    block.is_exported = true;
    stream.release(block);
    use_briefly(&stream, &[1]);
    let gpu = gpu.lock();
    assert_eq!((gpu.device_waits, gpu.allocations), (1, 1));
}

#[test]
fn a_block_is_not_freed_after_a_failed_wait() {
    let (gpu, [stream, _]) = device_with_two_streams(1000);
    use_briefly(&stream, &[16, 15, 14, 13]);
    gpu.lock().has_failed = true;
    use_briefly(&stream, &[8]);
    assert!(stream.trim().is_err());
    assert_eq!(gpu.lock().blocks.len(), 5);
    assert_eq!(stream.cached_bytes(), 66 * MIB);
}

#[test]
fn random_requests_stay_within_the_budget_and_are_all_freed_in_the_end() {
    let (gpu, streams) = device_with_two_streams(1 << 20);
    let mut rng = fastrand::Rng::with_seed(1);
    let (mut buffers, mut peak) = (Vec::<Block>::new(), 0);
    for _ in 0..2000 {
        let stream = &streams[rng.usize(..2)];
        if buffers.len() > rng.usize(..4) {
            stream.release(buffers.swap_remove(rng.usize(..buffers.len())));
        } else {
            buffers.push(stream.allocate(rng.usize(1..=64) * MIB, Fit::Loose).unwrap());
        }
        peak = peak.max(buffers.iter().map(|block| block.asked_for / MIB).sum());
        assert!(gpu.lock().blocks.iter().sum::<usize>() <= 4 * peak);
    }
    buffers.into_iter().for_each(|block| streams[0].release(block));
    drop(streams);
    assert_eq!(gpu.lock().blocks, []);
}
