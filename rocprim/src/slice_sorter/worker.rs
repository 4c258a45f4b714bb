//! Sorting one chunk on one device.

use std::cmp::Ordering;
use std::ops::Range;

use super::SliceSorter;
use crate::runtime::host::with_word;
use crate::runtime::memory::{Destination, bytes_of, bytes_of_mut, staging};
use crate::sort::host::{Resources, buffer_len_for, sort_bare, suits_counting};
use crate::types::Order;
use crate::{DeviceSliceMut, DeviceVec, Element, Error, Pod, Result, Stream};

/// A host worker's scratch is the chunk's length divided by this number. The host's sort works with
/// any amount of scratch, and gains little from more.
pub(super) const HOST_SCRATCH_PARTS: usize = 8;

/// A sorter, and how it gets an element's key.
pub(super) struct Keyed<'a, F> {
    pub sorter: &'a SliceSorter<'a>,
    pub key_of: F,
    /// Whether the elements are numbers, and their own keys.
    pub is_own_key: bool,
}

impl<F> Keyed<'_, F> {
    pub(super) fn rank<T, K: Element>(&self, element: &T) -> u64
    where
        F: Fn(&T) -> K,
    {
        self.sorter.rank((self.key_of)(element))
    }

    /// Whether only equal elements tie, apart from a float's zeros.
    pub(super) fn are_bare(&self) -> bool {
        self.is_own_key && !self.sorter.nans_last
    }

    /// Sorts elements that [`are_bare`](Self::are_bare), on this thread. With `scratch`, the sort allocates no
    /// double buffer.
    pub(super) fn sort_bare<T: Pod, K: Element>(
        &self,
        elements: &mut [T],
        scratch: Option<&mut [T]>,
    ) {
        let order = Order::new(K::TYPE, self.sorter.descending);
        with_word!(K::TYPE.size, W => {
            let buffer = scratch.map(|scratch| Resources::Buffer(bytemuck::cast_slice_mut(scratch)));
            sort_bare::<W>(order.in_words(), bytemuck::cast_slice_mut(elements), buffer.unwrap_or(Resources::ThisThread));
        });
    }

    pub(super) fn compare<T, K: Element>(&self, a: &T, b: &T) -> Ordering
    where
        F: Fn(&T) -> K,
    {
        if K::TYPE.is_float() {
            return self.rank(a).cmp(&self.rank(b));
        }
        let (first, second) = if self.sorter.descending { (b, a) } else { (a, b) };
        (self.key_of)(first).partial_cmp(&(self.key_of)(second)).expect("integers")
    }
}

/// The resources with which one thread sorts one chunk at a time.
pub(super) enum Worker<T: Pod, K: Element> {
    /// A host worker. The vector is empty, and its capacity is the scratch for the worker's sorts.
    /// `std`'s sort is not used, since it aborts if it cannot allocate scratch.
    Host(Vec<T>),
    Gpu(GpuWorker<T, K>),
}

impl<T: Pod + Sync, K: Element> Worker<T, K> {
    pub(super) fn on_host(chunk_len: usize) -> Result<Self> {
        let (mut scratch, len) = (Vec::new(), chunk_len.div_ceil(HOST_SCRATCH_PARTS));
        scratch
            .try_reserve_exact(len)
            .map_err(|_| Error::OutOfMemory { bytes: len * size_of::<T>() })?;
        Ok(Self::Host(scratch))
    }

    /// Concatenates the pieces, and sorts them into `output`.
    pub(super) fn sort(
        &mut self,
        keyed: &Keyed<'_, impl Fn(&T) -> K + Sync>,
        pieces: &[&[T]],
        output: &mut [T],
    ) -> Result<()> {
        match self {
            Self::Host(scratch) => {
                Joined::bytes_of(pieces).copy_to(0, bytes_of_mut(output));
                // Several pieces are each sorted already, and only a count is quicker than merging them.
                if keyed.are_bare()
                    && (pieces.len() == 1 || suits_counting(size_of::<K>(), output.len()))
                {
                    scratch.resize(buffer_len_for(scratch.capacity()), T::zeroed());
                    keyed.sort_bare::<T, K>(output, Some(scratch));
                    scratch.clear();
                } else {
                    let scratch = scratch.spare_capacity_mut();
                    glidesort::sort_with_buffer_by(output, scratch, |a, b| keyed.compare(a, b));
                }
                Ok(())
            }
            Self::Gpu(gpu) => {
                gpu.upload_and_sort(keyed, pieces)?;
                gpu.download(output)
            }
        }
    }
}

/// A GPU worker. It has its own stream, and buffers with room for one chunk.
pub(super) struct GpuWorker<T: Pod, K: Element> {
    keys: DeviceVec<K>,
    /// `None` if the elements are their own keys.
    records: Option<DeviceVec<T>>,
}

impl<T: Pod + Sync, K: Element> GpuWorker<T, K> {
    /// Allocates all the device memory that the worker will need.
    pub(super) fn new(
        stream: &Stream,
        chunk_len: usize,
        scratch_bytes: usize,
        has_records: bool,
    ) -> Result<Self> {
        stream.reserve_scratch(scratch_bytes)?;
        Ok(Self {
            keys: stream.zeros(chunk_len)?,
            records: has_records.then(|| stream.zeros(chunk_len)).transpose()?,
        })
    }

    pub(super) fn upload_and_sort(
        &mut self,
        keyed: &Keyed<'_, impl Fn(&T) -> K + Sync>,
        pieces: &[&[T]],
    ) -> Result<()> {
        let len: usize = pieces.iter().map(|piece| piece.len()).sum();
        let stream = self.keys.stream().clone();
        let sort = keyed.sorter.sort_on(&stream);
        let mut keys = self.keys.slice_mut(..len);
        let Some(records) = &mut self.records else {
            Joined::bytes_of(pieces).upload(keys.view_as_mut()?)?;
            return sort.keys(&mut keys);
        };
        let mut records = records.slice_mut(..len);
        Joined::new(pieces.iter().copied()).upload_keys(&keyed.key_of, &mut keys)?;
        Joined::bytes_of(pieces).upload(records.view_as_mut()?)?;
        sort.pairs(&mut keys, &mut records)
    }

    /// Downloads the sorted elements. `output` must be as long as the input of the last sort.
    pub(super) fn download(&self, output: &mut [T]) -> Result<()> {
        let bytes = match &self.records {
            Some(records) => records.view_as::<u8>()?,
            None => self.keys.view_as()?,
        };
        staging::download(bytes.slice(..size_of_val(output)), Destination::of(output))
    }
}

/// Several slices, viewed as their concatenation. Each slice is paired with the position at which
/// it starts.
struct Joined<'a, T>(Vec<(usize, &'a [T])>);

impl<'a, T: Sync> Joined<'a, T> {
    fn new(pieces: impl Iterator<Item = &'a [T]>) -> Self {
        let mut end = 0;
        let with_start = |piece: &'a [T]| {
            end += piece.len();
            (end - piece.len(), piece)
        };
        Self(pieces.map(with_start).collect())
    }

    /// The part of each slice that falls in `range`, with that part's offset from the start of
    /// `range`.
    fn parts(&self, range: Range<usize>) -> impl Iterator<Item = (usize, &'a [T])> {
        let first = self.0.partition_point(|(start, piece)| start + piece.len() <= range.start);
        let overlapping = self.0[first..].iter().take_while(move |(start, _)| *start < range.end);
        overlapping.map(move |&(start, piece)| {
            let (from, to) = (range.start.max(start), range.end.min(start + piece.len()));
            (from - range.start, &piece[from - start..to - start])
        })
    }

    fn upload_keys<K: Element>(
        &self,
        key_of: &(impl Fn(&T) -> K + Sync),
        keys: &mut DeviceSliceMut<'_, K>,
    ) -> Result<()> {
        staging::upload(keys.view_as_mut()?, &|offset, bytes| {
            let size = size_of::<K>();
            for (at, part) in self.parts(offset / size..(offset + bytes.len()) / size) {
                for (key, element) in bytes[at * size..].chunks_exact_mut(size).zip(part) {
                    key.copy_from_slice(bytemuck::bytes_of(&key_of(element)));
                }
            }
            Ok(())
        })
    }
}

impl<'a> Joined<'a, u8> {
    fn bytes_of<T: Pod>(pieces: &[&'a [T]]) -> Self {
        Self::new(pieces.iter().map(|piece| bytes_of(piece)))
    }

    fn copy_to(&self, offset: usize, bytes: &mut [u8]) {
        for (at, part) in self.parts(offset..offset + bytes.len()) {
            bytes[at..][..part.len()].copy_from_slice(part);
        }
    }

    fn upload(&self, to: DeviceSliceMut<'_, u8>) -> Result<()> {
        staging::upload(to, &|offset, bytes| {
            self.copy_to(offset, bytes);
            Ok(())
        })
    }
}
