//! Long copies between a GPU and pageable host memory.
//!
//! The GPU runtime stages pageable memory through a pinned buffer on one thread, which is several
//! times slower than the PCIe link. This module splits the copy into chunks, which several threads
//! take in turn. Each thread has a double buffer of pinned memory, and fills or drains one half
//! while the GPU copies the other.

use std::collections::{BTreeMap, VecDeque};
use std::mem;

use parking_lot::{Mutex, MutexGuard};

use super::{Destination, DeviceSlice, DeviceSliceMut, PinnedVec, Transfer, zeroed_vec};
use crate::runtime::backend::PER_THREAD_HANDLE;
use crate::runtime::threads::{share_tasks, threads_to_copy};
use crate::{Backend, Device, Result, Stream};

/// The shortest upload that is staged. It has a chunk for each of four threads.
pub(super) const LEAST_UPLOAD_BYTES: usize = 8 << 20;
/// The runtime downloads faster than it uploads, so the threads pay only for a longer download.
pub(super) const LEAST_DOWNLOAD_BYTES: usize = 16 << 20;
const CHUNK_BYTES: usize = 2 << 20;
/// The most double buffers for each GPU. They are enough for one copy in each direction, and take
/// 64 MiB in all.
const MOST_DOUBLE_BUFFERS: usize = 16;

/// Whether to stage a copy. The copy must be long enough for several threads, and the stream must
/// be a GPU stream that other threads can use.
pub(super) fn suits(stream: &Stream, bytes: usize, least_bytes: usize) -> bool {
    let is_gpu = stream.device().backend() != Backend::Host;
    let has_threads = bytes >= least_bytes && threads_to_copy(bytes) > 1;
    is_gpu && has_threads && stream.as_raw().addr() != PER_THREAD_HANDLE
}

#[derive(Default)]
struct Pool {
    idle: Vec<PinnedVec<u8>>,
    /// The number of double buffers in use.
    lent: usize,
}

/// The pool of each GPU, by index. Pinning is slow, so the buffers are kept for the life of the
/// process.
fn pools() -> MutexGuard<'static, BTreeMap<Option<usize>, Pool>> {
    static POOLS: Mutex<BTreeMap<Option<usize>, Pool>> = Mutex::new(BTreeMap::new());
    POOLS.lock()
}

/// One thread's two pinned buffers.
struct DoubleBuffer {
    gpu: Option<usize>,
    /// The buffers that no copy is using. A buffer whose copy fails is not returned here.
    idle: Vec<PinnedVec<u8>>,
}

impl DoubleBuffer {
    /// Takes a double buffer from the device's pool. Returns `None` if the pool's limit is reached,
    /// or memory cannot be pinned.
    fn take(device: &Device) -> Option<Self> {
        let mut taken = {
            let mut pools = pools();
            let pool = pools.entry(device.index()).or_default();
            if pool.lent == MOST_DOUBLE_BUFFERS {
                return None;
            }
            pool.lent += 1;
            Self {
                gpu: device.index(),
                idle: pool.idle.split_off(pool.idle.len().saturating_sub(2)),
            }
        };
        while taken.idle.len() < 2 {
            taken.idle.push(device.pinned(CHUNK_BYTES).ok()?);
        }
        Some(taken)
    }

    fn upload<'a>(
        &mut self,
        chunks: impl Iterator<Item = (usize, DeviceSliceMut<'a, u8>)>,
        fill: &Fill<'_>,
    ) -> Result<()> {
        let mut running = VecDeque::<Transfer<u8>>::new();
        for (offset, mut chunk) in chunks {
            let mut buffer = match self.idle.pop() {
                Some(buffer) => buffer,
                None => running.pop_front().expect("both buffers are in use").wait()?,
            };
            fill(offset, &mut buffer[..chunk.len()])?;
            running.push_back(chunk.copy_from_pinned_at(buffer, 0)?);
        }
        for transfer in running {
            self.idle.push(transfer.wait()?);
        }
        Ok(())
    }

    fn download<'a>(
        &mut self,
        chunks: impl Iterator<Item = (DeviceSlice<'a, u8>, Destination<'a>)>,
    ) -> Result<()> {
        let mut running = None;
        for (chunk, to) in chunks {
            let buffer = self.idle.pop().expect("at most one buffer is in use");
            let earlier = running.replace((chunk.copy_to_pinned_at(buffer, 0)?, to));
            self.finish_download(earlier)?;
        }
        self.finish_download(running)
    }

    fn finish_download(&mut self, download: Option<(Transfer<u8>, Destination<'_>)>) -> Result<()> {
        let Some((transfer, to)) = download else { return Ok(()) };
        let buffer = transfer.wait()?;
        let len = to.len();
        to.write(&buffer[..len]);
        self.idle.push(buffer);
        Ok(())
    }
}

impl Drop for DoubleBuffer {
    fn drop(&mut self) {
        let mut pools = pools();
        let pool = pools.entry(self.gpu).or_default();
        pool.idle.extend(mem::take(&mut self.idle));
        pool.lent -= 1;
    }
}

/// A function `(offset, chunk)` that fills `chunk` with the bytes of an upload from `offset` on.
/// The offset is a multiple of every number type's size.
pub(crate) type Fill<'a> = dyn Fn(usize, &mut [u8]) -> Result<()> + Sync + 'a;

/// Uploads the bytes that `fill` produces, and waits for the copy.
pub(crate) fn upload(to: DeviceSliceMut<'_, u8>, fill: &Fill<'_>) -> Result<()> {
    let (stream, bytes) = (to.stream().clone(), to.len());
    stream.synchronize()?;
    let mut chunks = (0..).step_by(CHUNK_BYTES).zip(to.into_chunks(CHUNK_BYTES));
    share_tasks(0..threads_to_copy(bytes), &mut chunks, |_, chunks| {
        DoubleBuffer::take(stream.device()).map_or(Ok(()), |mut pair| pair.upload(chunks, fill))
    })?;
    // Chunks remain only if no thread got a double buffer. Copy those chunks without staging.
    for (offset, mut chunk) in chunks {
        let mut unpinned = zeroed_vec(chunk.len())?;
        fill(offset, &mut unpinned)?;
        chunk.copy_from_host_unstaged(&unpinned)?;
    }
    Ok(())
}

/// Downloads `from` into `to`, which must have the same length, and waits for the copy. On success,
/// every byte has been written.
pub(crate) fn download(from: DeviceSlice<'_, u8>, to: Destination<'_>) -> Result<()> {
    let stream = from.stream();
    stream.synchronize()?;
    let mut chunks = to.chunks(CHUNK_BYTES).enumerate().map(|(number, to)| {
        let start = number * CHUNK_BYTES;
        (from.slice(start..start + to.len()), to)
    });
    share_tasks(0..threads_to_copy(from.len()), &mut chunks, |_, chunks| {
        DoubleBuffer::take(stream.device()).map_or(Ok(()), |mut pair| pair.download(chunks))
    })?;
    chunks.try_for_each(|(chunk, to)| chunk.download_unstaged(to))
}
