//! Sorts a host slice of any size.
//!
//! 1. The slice is cut into *chunks* that fit the devices. Each chunk is sorted into a *run*, which
//!    is stored in a second host array, the *copy*.
//! 2. Exact splitters cut the runs into *pieces*. One piece from each run makes up a *range* of the
//!    sorted order, which is as long as a chunk.
//! 3. A range's pieces are concatenated in the order of their runs, and sorted into the range's
//!    place in the slice.
//!
//! The time to find a range's splitters grows with the number of runs. So if the chunks are many
//! and short, steps 2 and 3 run twice: first to merge the runs in groups, and then to merge the
//! groups.
//!
//! Each pass reads the slice and writes the copy, or the reverse. A pass never changes the array
//! that it reads, so a failure loses no element.

mod direct;
mod plan;
mod splitters;
mod worker;

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::{fmt, mem};

use memmap2::MmapMut;
use parking_lot::Mutex;

use self::plan::Plan;
use self::splitters::{merge_widths, take_first};
use self::worker::{GpuWorker, Keyed, Worker};
use crate::runtime::memory::{bytes_of, bytes_of_mut, layout_of};
use crate::runtime::threads::{both, copy_in_parallel, share_tasks};
use crate::types::Order;
use crate::{Device, Element, Error, Pod, Result, Sort, Stream};

/// `std` sorts this many elements in about the time that a GPU takes to upload, sort and download them.
const LEAST_LEN_FOR_DEVICE: usize = 1 << 10;

/// A stable sort of a slice in host memory, on one or more devices. The slice may be larger than
/// the devices' memory.
///
/// The order is the same as for [`Sort`]. A call blocks until the slice is sorted, and needs host
/// memory for one more copy of the slice. A [short](Self::SHORT) slice may be sorted on
/// the calling thread.
///
/// With no [memory limit](Self::memory_limit), the process keeps the memory in which a GPU has sorted
/// slices of up to 32 MiB. For each GPU, that is at most about 128 MiB there, and 32 MiB of pinned
/// host memory. The sorter holds no other memory between calls.
///
/// ```
/// use rocprim::{Device, SliceSorter};
///
/// let sorter = SliceSorter::new(&[Device::best()?]).memory_limit(8 << 30);
/// let mut numbers = vec![3u64, 1, 2];
/// sorter.sort(&mut numbers)?;
/// assert_eq!(numbers, [1, 2, 3]);
///
/// let mut points = vec![[0.0f32, 1.5], [1.0, 4.0], [2.0, 1.5]];
/// sorter.descending().sort_by_key(&mut points, |point| point[1])?;
/// assert_eq!(points, [[1.0, 4.0], [0.0, 1.5], [2.0, 1.5]]);
/// # Ok::<(), rocprim::Error>(())
/// ```
///
/// # Errors
/// [`Error::InvalidArgument`] if there is no device, or if the devices have so little memory that
/// the slice would need more than [`MOST_CHUNKS`](Self::MOST_CHUNKS) chunks. A sort can also fail
/// with [`Error::TypeNotBuilt`], [`Error::OutOfMemory`] or [`Error::Runtime`]. After any error, or
/// a panic in a closure, the slice still holds all its elements, but perhaps in another order.
#[derive(Clone)]
#[must_use = "a sorter does nothing until it is given a slice"]
pub struct SliceSorter<'a> {
    devices: Vec<Device>,
    memory_limit: Option<usize>,
    sharers: usize,
    descending: bool,
    nans_last: bool,
    progress: Option<Arc<dyn Fn(f64) + Send + Sync + 'a>>,
}

impl<'a> SliceSorter<'a> {
    /// A slice shorter than this is never cut into chunks. From 1024 elements, it goes to the first device,
    /// if that is a discrete GPU with free memory, no memory limit and no sharers. Otherwise the calling
    /// thread sorts it.
    pub const SHORT: usize = 1 << 17;

    /// The most chunks that a slice is cut into. A chunk takes about a fifth of a device's memory.
    pub const MOST_CHUNKS: usize = 4096;

    /// Makes an ascending sorter that shares its work among `devices`. A device that is listed more
    /// than once has more chunks in progress at a time.
    pub fn new(devices: &[Device]) -> Self {
        Self {
            devices: devices.to_vec(),
            memory_limit: None,
            sharers: 1,
            descending: false,
            nans_last: false,
            progress: None,
        }
    }

    /// Uses at most `bytes` of memory on each device, however often the device is listed. The
    /// sorter never takes more than seven eighths of a GPU's free memory. If the driver cannot
    /// report the free memory, the sorter assumes that `bytes` are free. With no limit set, it
    /// assumes that half of the GPU's memory is free.
    pub fn memory_limit(self, bytes: usize) -> Self {
        Self { memory_limit: Some(bytes), ..self }
    }

    /// Sets how many sorters, including this one, may use the same GPU at once, as the processes of
    /// one job do. This sorter then takes only its share of each GPU's free memory. All the
    /// integrated GPUs of a machine count as one GPU here, since they share the host's memory.
    pub fn sharing_gpus_among(self, sorters: usize) -> Self {
        Self { sharers: sorters.max(1), ..self }
    }

    /// The devices that the sorter was made with.
    pub fn devices(&self) -> &[Device] {
        &self.devices
    }

    /// As [`Sort::descending`].
    pub fn descending(self) -> Self {
        Self { descending: true, ..self }
    }

    /// As [`Sort::nans_last`], for a slice of any length.
    pub fn nans_last(self) -> Self {
        Self { nans_last: true, ..self }
    }

    /// Calls `report` with the fraction of the work that is done, which rises to 1. The calls may
    /// come from any thread, but come one at a time. If the sort was called from a rayon pool,
    /// `report` must not wait for that pool.
    pub fn progress(self, report: impl Fn(f64) + Send + Sync + 'a) -> Self {
        Self { progress: Some(Arc::new(report)), ..self }
    }

    /// Maps a key to a number, such that the numbers compare as this sorter orders the keys. Keys
    /// that tie get the same number. Use it to search or merge sorted slices.
    pub fn rank<K: Element>(&self, key: K) -> u64 {
        Order::new(K::TYPE, self.descending).with_nans_last(self.nans_last).rank(key.to_word())
    }

    /// Sorts numbers.
    pub fn sort<K: Element>(&self, keys: &mut [K]) -> Result<()> {
        self.run(keys, &Keyed { sorter: self, key_of: |&key: &K| key, is_own_key: true })
    }

    /// Sorts records by a key. `key_of` is an ordinary closure that runs on the host. It may run on
    /// any thread, and several times for one record. If the sort was called from a rayon pool,
    /// `key_of` must not wait for that pool.
    pub fn sort_by_key<T: Pod + Send + Sync, K: Element>(
        &self,
        records: &mut [T],
        key_of: impl Fn(&T) -> K + Sync,
    ) -> Result<()> {
        self.run(records, &Keyed { sorter: self, key_of, is_own_key: false })
    }

    fn sort_on<'s>(&self, stream: &'s Stream) -> Sort<'s> {
        Sort { descending: self.descending, nans_last: self.nans_last, ..stream.sort() }
    }

    fn report(&self, share: f64) {
        if let Some(report) = &self.progress {
            report(share);
        }
    }

    fn run<T: Pod + Send + Sync, K: Element>(
        &self,
        data: &mut [T],
        keyed: &Keyed<'_, impl Fn(&T) -> K + Sync>,
    ) -> Result<()> {
        if self.devices.is_empty() {
            return Err(Error::InvalidArgument("a `SliceSorter` needs at least one device".into()));
        }
        self.devices.iter().try_for_each(Device::check_supports::<K>)?;
        layout_of::<T>(data.len())?;
        if !self.sort_directly(data, keyed)? {
            if data.len() >= Self::SHORT && size_of::<T>() != 0 {
                return self.sort_in_chunks(data, keyed);
            }
            if keyed.are_bare() {
                keyed.sort_bare::<T, K>(data, None);
            } else {
                data.sort_by(|a, b| keyed.compare(a, b));
            }
        }
        self.report(1.0);
        Ok(())
    }

    /// Returns false, with the slice unchanged, unless the slice suits a direct sort and memory allows one.
    fn sort_directly<T: Pod + Sync, K: Element>(
        &self,
        data: &mut [T],
        keyed: &Keyed<'_, impl Fn(&T) -> K + Sync>,
    ) -> Result<bool> {
        let (device, len) = (&self.devices[0], data.len());
        let key_size = if keyed.is_own_key { 0 } else { size_of::<K>() };
        let bytes = len.saturating_mul(size_of::<T>() + key_size);
        let suits_slice = len >= LEAST_LEN_FOR_DEVICE
            && size_of::<T>() != 0
            && bytes <= direct::MOST_BYTES
            && (self.devices.len() == 1 || len < Self::SHORT);
        // A direct sort keeps to no budget. On the host it would wait in rayon: see `runtime::threads`.
        let has_budget = self.memory_limit.is_some() || self.sharers > 1 || device.is_integrated();
        if !suits_slice || has_budget || device.index().is_none() {
            return Ok(false);
        }
        match direct::sort(device, keyed, data) {
            Err(Error::OutOfMemory { .. }) => direct::trim(device).map(|()| false),
            outcome => outcome.map(|()| true),
        }
    }

    /// Sorts a slice that fits one GPU as a single chunk. The slice is copied to `backup` during
    /// the upload, and is restored from there if the download fails part of the way through.
    fn sort_whole<T: Pod + Send + Sync, K: Element>(
        &self,
        gpu: &mut GpuWorker<T, K>,
        keyed: &Keyed<'_, impl Fn(&T) -> K + Sync>,
        data: &mut [T],
        backup: &mut [T],
    ) -> Result<()> {
        both(&mut || gpu.upload_and_sort(keyed, &[data]), &mut || {
            copy_in_parallel(bytes_of(data), bytes_of_mut(backup))
        })?;
        self.report(0.5);
        gpu.download(data).inspect_err(|_| data.copy_from_slice(backup))?;
        self.report(1.0);
        Ok(())
    }

    fn sort_in_chunks<T: Pod + Send + Sync, K: Element>(
        &self,
        data: &mut [T],
        keyed: &Keyed<'_, impl Fn(&T) -> K + Sync>,
    ) -> Result<()> {
        let Plan { chunk_len, mut workers } = Plan::new(keyed, data.len())?;
        let mut copy = zeroed_pages(size_of_val(data))?;
        let runs: &mut [T] = bytemuck::cast_slice_mut(&mut copy);
        if let [Worker::Gpu(gpu)] = &mut workers[..]
            && chunk_len == data.len()
        {
            return self.sort_whole(gpu, keyed, data, runs);
        }

        let merge_widths = merge_widths(data.len().div_ceil(chunk_len), chunk_len);
        let (elements_done, all_passes) = (Mutex::new(0), (1 + merge_widths.len()) * data.len());
        let count_done = |elements: usize| {
            let mut done = elements_done.lock();
            *done += elements;
            self.report(*done as f64 / all_passes as f64);
        };
        let sort_each = |worker: &mut Worker<T, K>,
                         tasks: &mut dyn Iterator<Item = Task<'_, T>>| {
            for Task { pieces, are_sorted, output } in tasks {
                match pieces[..] {
                    [piece] if are_sorted => {
                        copy_in_parallel(bytes_of(piece), bytes_of_mut(output))
                    }
                    _ => worker.sort(keyed, &pieces, output),
                }?;
                count_done(output.len());
            }
            Ok(())
        };

        let chunks = data.chunks(chunk_len).zip(runs.chunks_mut(chunk_len));
        let chunks =
            chunks.map(|(chunk, output)| Task { pieces: vec![chunk], are_sorted: false, output });
        share_tasks(&mut workers, chunks, sort_each)?;

        let (mut source, mut target) = (runs, data);
        let (mut run_len, mut is_source_the_copy) = (chunk_len, true);
        let mut outcome = Ok(Ok(()));
        for width in merge_widths {
            let ranges = ranges_to_merge(keyed, source, target, (run_len, width), chunk_len);
            outcome =
                catch_unwind(AssertUnwindSafe(|| share_tasks(&mut workers, ranges, sort_each)));
            if !matches!(outcome, Ok(Ok(()))) {
                break;
            }
            mem::swap(&mut source, &mut target);
            (run_len, is_source_the_copy) = (run_len * width, !is_source_the_copy);
        }
        if is_source_the_copy {
            copy_in_parallel(bytes_of(source), bytes_of_mut(target))?;
        }
        outcome.unwrap_or_else(|panic| resume_unwind(panic))
    }
}

/// The tasks of one merge pass. The source holds runs of `run_len` elements, and each group of
/// `width` runs is merged into one run of the target.
fn ranges_to_merge<'t, T: Send + Sync, K: Element>(
    keyed: &'t Keyed<'_, impl Fn(&T) -> K + Sync>,
    source: &'t [T],
    target: &'t mut [T],
    (run_len, width): (usize, usize),
    chunk_len: usize,
) -> impl Iterator<Item = Task<'t, T>> + Send {
    let groups = source.chunks(run_len * width).zip(target.chunks_mut(run_len * width));
    groups.flat_map(move |(group, merged)| {
        let mut rests: Vec<&[T]> = group.chunks(run_len).collect();
        merged.chunks_mut(chunk_len).map(move |output| {
            let pieces =
                take_first(&mut rests, output.len(), K::TYPE.bits(), |element| keyed.rank(element));
            Task { pieces, are_sorted: true, output }
        })
    })
}

/// The sort of one chunk or one range: `pieces` are concatenated, and sorted into `output`.
struct Task<'a, T> {
    pieces: Vec<&'a [T]>,
    /// Whether each piece is sorted by itself.
    are_sorted: bool,
    output: &'a mut [T],
}

/// Maps zeroed memory, and asks for huge pages. With small pages, the page faults would take longer
/// than the rest of the sort.
fn zeroed_pages(bytes: usize) -> Result<MmapMut> {
    let pages = MmapMut::map_anon(bytes).map_err(|_| Error::OutOfMemory { bytes })?;
    #[cfg(target_os = "linux")]
    let _ = pages.advise(memmap2::Advice::HugePage);
    Ok(pages)
}

impl fmt::Debug for SliceSorter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SliceSorter")
            .field("devices", &self.devices)
            .field("memory_limit", &self.memory_limit)
            .field("sharers", &self.sharers)
            .field("descending", &self.descending)
            .field("nans_last", &self.nans_last)
            .finish_non_exhaustive()
    }
}
