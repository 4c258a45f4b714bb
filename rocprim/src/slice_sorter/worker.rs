//! Sorting one chunk on one device.

use std::ops::Range;

use super::SliceSorter;
use crate::memory::{bytes_of, bytes_of_mut, staging};
use crate::{DeviceSliceMut, DeviceVec, Element, Pod, Result, Stream};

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

    pub(super) fn sort_on_this_thread<T, K: Element>(&self, data: &mut [T])
    where
        F: Fn(&T) -> K,
    {
        if K::TYPE.is_float() || self.sorter.descending {
            data.sort_by_key(|element| self.rank(element));
        } else {
            data.sort_by(|a, b| (self.key_of)(a).partial_cmp(&(self.key_of)(b)).expect("integers"));
        }
    }
}

/// One thread's means of sorting a chunk at a time.
pub(super) enum Worker<T: Pod, K: Element> {
    Host,
    /// Both are of a stream of its own, and have room for a chunk. There are no records if the keys are all there is.
    Gpu {
        keys: DeviceVec<K>,
        records: Option<DeviceVec<T>>,
    },
}

impl<T: Pod + Sync, K: Element> Worker<T, K> {
    /// It takes all the memory that it will need.
    pub(super) fn on_gpu(
        stream: &Stream,
        chunk_len: usize,
        scratch_bytes: usize,
        has_records: bool,
    ) -> Result<Self> {
        stream.reserve_scratch(scratch_bytes)?;
        Ok(Self::Gpu {
            keys: stream.zeros(chunk_len)?,
            records: has_records.then(|| stream.zeros(chunk_len)).transpose()?,
        })
    }

    /// Joins the pieces, and sorts them into the output.
    pub(super) fn sort(
        &mut self,
        keyed: &Keyed<'_, impl Fn(&T) -> K + Sync>,
        pieces: &[&[T]],
        output: &mut [T],
    ) -> Result<()> {
        let bytes = Joined::new(pieces.iter().map(|piece| bytes_of(piece)));
        let Self::Gpu { keys, records } = self else {
            bytes.copy_to(0, bytes_of_mut(output));
            keyed.sort_on_this_thread(output);
            return Ok(());
        };
        let stream = keys.stream().clone();
        let sort = keyed.sorter.sort_on(&stream);
        let mut keys = keys.slice_mut(..output.len());
        let Some(records) = records else {
            bytes.upload(keys.view_as_mut()?)?;
            sort.keys(&mut keys)?;
            return staging::download(keys.view_as()?, bytes_of_mut(output));
        };
        let mut records = records.slice_mut(..output.len());
        Joined::new(pieces.iter().copied()).upload_keys(&keyed.key_of, &mut keys)?;
        bytes.upload(records.view_as_mut()?)?;
        sort.pairs(&mut keys, &mut records)?;
        staging::download(records.view_as()?, bytes_of_mut(output))
    }
}

/// Slices, taken as one. Each has the position at which it starts.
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

    /// What each piece has of a range, and where that lies in the range.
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

impl Joined<'_, u8> {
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
