//! Chooses the length of a slice's chunks, and makes the workers that sort them.

use std::collections::BTreeSet;
use std::marker::PhantomData;

use super::SliceSorter;
use super::worker::{GpuWorker, HOST_SCRATCH_PARTS, Keyed, Worker};
use crate::runtime::host_memory;
use crate::runtime::threads::core_count;
use crate::{Backend, Device, Element, Error, Pod, Result, Segments, Stream};

/// While one worker copies, the other sorts or copies in the other direction.
const WORKERS_FOR_EACH_GPU: usize = 2;
/// Fewer elements take less time to sort than a thread takes to start for each pass.
const LEAST_LEN_FOR_EACH_CORE: usize = 1 << 16;

pub(super) struct Plan<T: Pod, K: Element> {
    pub chunk_len: usize,
    pub workers: Vec<Worker<T, K>>,
}

/// One device's memory allowance and number of workers. A device has one `Share`, however often it
/// is listed.
struct Share {
    /// A stream that is used only to query scratch sizes. It holds no memory.
    stream: Stream,
    bytes: usize,
    workers: usize,
}

/// The host memory that each of the sorter's integrated GPUs may take. Those GPUs share the host's
/// memory with each other, and with the copy of the slice, which is not allocated yet.
fn host_memory_for_each_gpu(sorter: &SliceSorter<'_>, slice_bytes: usize) -> Result<usize> {
    let integrated = sorter.devices.iter().filter(|device| device.is_integrated());
    let gpus = integrated.map(Device::index).collect::<BTreeSet<_>>().len();
    if gpus == 0 {
        return Ok(usize::MAX);
    }
    let sorts_on_host = sorter.devices.iter().any(|device| device.backend() == Backend::Host);
    let on_host = slice_bytes + if sorts_on_host { slice_bytes / HOST_SCRATCH_PARTS } else { 0 };
    let left = host_memory::available()
        .checked_sub(on_host)
        .ok_or(Error::OutOfMemory { bytes: on_host })?;
    // Each other sorter needs `on_host` bytes too, but may have allocated them already. So the
    // estimate may be too low, and at least an eighth of `left` is assumed to remain.
    let after_others = left.saturating_sub(on_host.saturating_mul(sorter.sharers - 1));
    Ok(after_others.max(left / 8) / sorter.sharers / gpus)
}

fn shares_of(sorter: &SliceSorter<'_>, len: usize, slice_bytes: usize) -> Result<Vec<Share>> {
    let of_host = host_memory_for_each_gpu(sorter, slice_bytes)?;
    let cores = (len / LEAST_LEN_FOR_EACH_CORE).clamp(1, core_count());
    let mut shares: Vec<Share> = Vec::new();
    for device in &sorter.devices {
        let workers = if device.backend() == Backend::Host { cores } else { WORKERS_FOR_EACH_GPU };
        match shares.iter_mut().find(|share| share.stream.device() == device) {
            Some(share) => share.workers += workers,
            None => {
                let own =
                    device.0.likely_free_bytes(sorter.memory_limit.is_some()) / sorter.sharers;
                let free = if device.is_integrated() { own.min(of_host) } else { own };
                let bytes = (free / 8 * 7).min(sorter.memory_limit.unwrap_or(usize::MAX));
                shares.push(Share { stream: device.stream()?, bytes, workers });
            }
        }
    }
    Ok(shares)
}

/// An upper bound on the size of the block that the GPU allocator gives for `bytes`.
fn rounded(bytes: usize) -> usize {
    bytes + (bytes / 32).max(512)
}

/// Computes the memory that a worker needs for the chunks of one slice.
struct Needs<'a, T, K> {
    sorter: &'a SliceSorter<'a>,
    len: usize,
    has_records: bool,
    elements: PhantomData<(T, K)>,
}

impl<T: Pod + Sync, K: Element> Needs<'_, T, K> {
    fn scratch(&self, stream: &Stream, chunk_len: usize) -> Result<usize> {
        let sort = self.sorter.sort_on(stream);
        let for_len = |len| match self.has_records {
            true => sort.scratch_for_pairs::<K, T>(len),
            false => sort.scratch_for_keys::<K>(len),
        };
        // The last chunk is shorter, and may take a method that needs more.
        Ok(for_len(chunk_len)?.max(for_len(self.len % chunk_len)?))
    }

    fn bytes(&self, stream: &Stream, chunk_len: usize) -> Result<usize> {
        let (keys, records) = (chunk_len * size_of::<K>(), chunk_len * size_of::<T>());
        if stream.device().backend() == Backend::Host {
            return Ok(records);
        }
        let records = if self.has_records { rounded(records) } else { 0 };
        Ok(rounded(keys) + records + rounded(self.scratch(stream, chunk_len)?))
    }

    /// The first device that has no room for its workers' chunks.
    fn too_small<'s>(&self, shares: &'s [Share], chunk_len: usize) -> Result<Option<&'s Share>> {
        for share in shares {
            if self.bytes(&share.stream, chunk_len)? > share.bytes / share.workers {
                return Ok(Some(share));
            }
        }
        Ok(None)
    }

    fn fits_whole(&self, share: &Share) -> Result<bool> {
        Ok(self.len <= Segments::LIMIT && self.bytes(&share.stream, self.len)? <= share.bytes)
    }

    /// A chunk length that fits every device and gives every worker a chunk. The result is close to
    /// the longest such length.
    fn chunk_len(&self, shares: &[Share]) -> Result<usize> {
        let workers: usize = shares.iter().map(|share| share.workers).sum();
        let mut count = workers.max(self.len.div_ceil(Segments::LIMIT));
        loop {
            let chunk_len = self.len.div_ceil(count);
            let Some(share) = self.too_small(shares, chunk_len)? else { return Ok(chunk_len) };
            if count >= SliceSorter::MOST_CHUNKS {
                return Err(Error::InvalidArgument(format!(
                    "{} has {} bytes to sort in, and a slice of {} needs {}: raise `memory_limit`, or free some",
                    share.stream.device(),
                    share.bytes,
                    self.len,
                    self.bytes(&share.stream, chunk_len)? * share.workers
                )));
            }
            count = (count + count.div_ceil(16)).min(SliceSorter::MOST_CHUNKS);
        }
    }

    fn worker(&self, device: &Device, chunk_len: usize) -> Result<Worker<T, K>> {
        if device.backend() == Backend::Host {
            return Worker::on_host(chunk_len);
        }
        let stream = device.stream()?;
        let scratch = self.scratch(&stream, chunk_len)?;
        GpuWorker::new(&stream, chunk_len, scratch, self.has_records).map(Worker::Gpu)
    }
}

impl<T: Pod + Sync, K: Element> Plan<T, K> {
    pub(super) fn new<F>(keyed: &Keyed<'_, F>, len: usize) -> Result<Self> {
        let sorter = keyed.sorter;
        let needs = Needs { sorter, len, has_records: !keyed.is_own_key, elements: PhantomData };
        let shares = shares_of(sorter, len, len * size_of::<T>())?;
        // Prefer a single chunk. The data then crosses the PCIe link half as often, since there is
        // no merge pass.
        if let [device] = &sorter.devices[..]
            && device.backend() != Backend::Host
            && needs.fits_whole(&shares[0])?
        {
            return Ok(Self { chunk_len: len, workers: vec![needs.worker(device, len)?] });
        }
        let chunk_len = needs.chunk_len(&shares)?;
        let mut workers = Vec::new();
        for share in &shares {
            for _ in 0..share.workers {
                workers.push(needs.worker(share.stream.device(), chunk_len)?);
            }
        }
        Ok(Self { chunk_len, workers })
    }
}
