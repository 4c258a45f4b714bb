//! Finding the first k keys of the sorted order, or the k-th key, without a full sort.
//!
//! Set the order and the segments on a [`Sort`]. Then call [`top`](Sort::top),
//! [`top_padded`](Sort::top_padded), [`nth`](Sort::nth) or [`nth_each`](Sort::nth_each).

#[cfg(gpu)]
mod gpu;
mod host;
mod job;

use std::ops::Range;

use self::job::{TopJob, TopQuery};
use crate::runtime::check::Check;
use crate::runtime::memory::{Numbers, layout_of};
use crate::sort::job::{DryRun, SortOptions};
use crate::{
    DeviceSlice, DeviceSliceMut, DeviceVec, Element, Error, Integer, Method, Result, Sort,
};

/// The positions to keep of each sorted segment.
struct Kept<'a> {
    positions: Range<usize>,
    /// A position for each segment, if each segment keeps a different one. `positions` is then `0..1`.
    own_positions: Option<Numbers<'a>>,
    /// Whether the caller accepts padding for a segment that is too short to have all the
    /// positions.
    may_pad: bool,
}

impl Kept<'_> {
    fn first(k: usize) -> Self {
        Self { positions: 0..k, own_positions: None, may_pad: false }
    }

    fn padded(k: usize) -> Self {
        Self { may_pad: true, ..Self::first(k) }
    }

    fn nth(n: usize) -> Self {
        let n = n.min(usize::MAX - 1);
        Self { positions: n..n + 1, ..Self::first(0) }
    }
}

struct CheckedTop {
    sort: SortOptions,
    is_padded: bool,
    result_count: usize,
}

/// Top-k and the k-th key. Apart from [`nth_each`](Self::nth_each), these calls wait only in the cases where a sort waits.
///
/// Besides the errors listed on [`Sort`], a call gives [`Error::InvalidArgument`] if a segment is
/// too short, and [`Error::TooLarge`] if an index would not fit. If only the device knows the
/// segments' lengths, a short segment is always [padded](Self::top_padded).
impl Sort<'_> {
    fn top_options<K: Element, I: Integer>(
        &self,
        len: usize,
        kept: &Kept<'_>,
    ) -> Result<CheckedTop> {
        let sort = self.options::<K>(len)?;
        let (segments, end) = (&sort.segments, kept.positions.end);
        let is_padded = !segments.is_empty() && segments.shortest() < end;
        if is_padded && !kept.may_pad && !segments.has_unknown_lengths() {
            return Err(Error::InvalidArgument(format!(
                "{end} sorted keys are wanted, but a segment or the input has only {}: see `top_padded`",
                segments.shortest()
            )));
        }
        I::TYPE
            .check_holds_indices(segments.longest(), is_padded && kept.own_positions.is_none())?;
        let result_count = segments.len() as u128 * kept.positions.len() as u128;
        Error::check_limit("the number of results", result_count, isize::MAX as u128)?;
        Ok(CheckedTop { sort, is_padded, result_count: result_count as usize })
    }

    fn keep<K: Element>(
        &self,
        kept: Kept<'_>,
        keys: DeviceSlice<'_, K>,
    ) -> Result<(DeviceVec<K>, DeviceVec<u32>)> {
        let count = self.top_options::<K, u32>(keys.len(), &kept)?.result_count;
        self.stream.produce_two(count, |best, indices| {
            self.keep_into(kept, keys, best.into(), indices.into())
        })
    }

    fn keep_into<K: Element, I: Integer>(
        &self,
        kept: Kept<'_>,
        keys: DeviceSlice<'_, K>,
        mut best: DeviceSliceMut<'_, K>,
        mut indices: DeviceSliceMut<'_, I>,
    ) -> Result<()> {
        let (stream, options) = (self.stream, self.top_options::<K, I>(keys.len(), &kept)?);
        let result = ("the result", options.result_count);
        Error::check_len(("best", best.len()), result)?;
        let indices = indices.results_on(stream, "indices", result)?;
        stream.run(TopJob {
            options: options.sort,
            kept: kept.positions,
            own_positions: kept.own_positions,
            is_padded: options.is_padded,
            keys: keys.payload_on(stream, &mut best, ["keys", "best"])?,
            indices,
        })
    }

    /// Returns the `k` least keys of each segment in sorted order, and their indices in the
    /// segment. With [`descending`](Self::descending), it returns the `k` greatest. Ties go to the
    /// lowest index.
    ///
    /// The result is `(keys, indices)`. [`Reduce::arg`](crate::Reduce::arg) returns its pair in the
    /// opposite order.
    ///
    /// ```
    /// # let stream = rocprim::Device::best()?.stream()?;
    /// let scores = stream.upload(&[0.1f32, 0.7, 0.2, 0.9, 0.9, 0.0])?;
    /// let rows = rocprim::Segments::rows(2, 3)?;
    /// let (best, at) = stream.sort().descending().within(&rows).top(2, &scores)?;
    /// assert_eq!((best.to_vec()?, at.to_vec()?), (vec![0.7, 0.2, 0.9, 0.9], vec![1, 2, 0, 1]));
    /// # Ok::<(), rocprim::Error>(())
    /// ```
    pub fn top<'k, K: Element>(
        &self,
        k: usize,
        keys: impl Into<DeviceSlice<'k, K>>,
    ) -> Result<(DeviceVec<K>, DeviceVec<u32>)> {
        self.keep(Kept::first(k), keys.into())
    }

    /// Like [`top`](Self::top), but writes to the caller's buffers. The indices may have any
    /// integer type.
    pub fn top_into<'k, 'b, 'i, K: Element, I: Integer>(
        &self,
        k: usize,
        keys: impl Into<DeviceSlice<'k, K>>,
        best: impl Into<DeviceSliceMut<'b, K>>,
        indices: impl Into<DeviceSliceMut<'i, I>>,
    ) -> Result<()> {
        self.keep_into(Kept::first(k), keys.into(), best.into(), indices.into())
    }

    /// Like [`top`](Self::top), but pads the results of a segment that has fewer than `k` keys. A
    /// padding key is zero, and its index has every bit set.
    ///
    /// ```
    /// # let stream = rocprim::Device::best()?.stream()?;
    /// let (best, at) = stream.sort().top_padded(3, &stream.upload(&[8u32, 5])?)?;
    /// assert_eq!((best.to_vec()?, at.to_vec()?), (vec![5, 8, 0], vec![1, 0, u32::MAX]));
    /// # Ok::<(), rocprim::Error>(())
    /// ```
    pub fn top_padded<'k, K: Element>(
        &self,
        k: usize,
        keys: impl Into<DeviceSlice<'k, K>>,
    ) -> Result<(DeviceVec<K>, DeviceVec<u32>)> {
        self.keep(Kept::padded(k), keys.into())
    }

    /// Like [`top_padded`](Self::top_padded), but writes to the caller's buffers. If the index type
    /// is signed, a padding index is -1.
    pub fn top_padded_into<'k, 'b, 'i, K: Element, I: Integer>(
        &self,
        k: usize,
        keys: impl Into<DeviceSlice<'k, K>>,
        best: impl Into<DeviceSliceMut<'b, K>>,
        indices: impl Into<DeviceSliceMut<'i, I>>,
    ) -> Result<()> {
        self.keep_into(Kept::padded(k), keys.into(), best.into(), indices.into())
    }

    /// Returns the key at position `n` of each sorted segment, and the key's original index in the
    /// segment. Positions count from 0.
    ///
    /// ```
    /// # let stream = rocprim::Device::best()?.stream()?;
    /// let (median, at) = stream.sort().nth(2, &stream.upload(&[9u32, 1, 8, 2, 5])?)?;
    /// assert_eq!((median.read(0)?, at.read(0)?), (5, 4));
    /// # Ok::<(), rocprim::Error>(())
    /// ```
    pub fn nth<'k, K: Element>(
        &self,
        n: usize,
        keys: impl Into<DeviceSlice<'k, K>>,
    ) -> Result<(DeviceVec<K>, DeviceVec<u32>)> {
        self.keep(Kept::nth(n), keys.into())
    }

    /// Like [`nth`](Self::nth), but writes to the caller's buffers. The indices may have any
    /// integer type.
    pub fn nth_into<'k, 'b, 'i, K: Element, I: Integer>(
        &self,
        n: usize,
        keys: impl Into<DeviceSlice<'k, K>>,
        best: impl Into<DeviceSliceMut<'b, K>>,
        indices: impl Into<DeviceSliceMut<'i, I>>,
    ) -> Result<()> {
        self.keep_into(Kept::nth(n), keys.into(), best.into(), indices.into())
    }

    /// Like [`nth`](Self::nth), with a position for each segment. That gives the medians or the quantiles
    /// of groups of different lengths. The call checks the positions, and waits for that check. A GPU sorts
    /// the segments, and needs the scratch for that sort.
    ///
    /// ```
    /// # let stream = rocprim::Device::best()?.stream()?;
    /// let keys = stream.upload(&[9u32, 1, 5, 40, 10, 50, 30, 20])?;
    /// let groups = rocprim::Segments::from_offsets(&stream, &[0u32, 3, 8])?;
    /// let (medians, at) = stream.sort().within(&groups).nth_each(&stream.upload(&[1u32, 2])?, &keys)?;
    /// assert_eq!((medians.to_vec()?, at.to_vec()?), (vec![5, 30], vec![2, 3]));
    /// # Ok::<(), rocprim::Error>(())
    /// ```
    ///
    /// # Errors
    /// Also [`Error::BadIndex`] for a position outside its segment. An empty segment has no position.
    pub fn nth_each<'p, 'k, P: Integer, K: Element>(
        &self,
        positions: impl Into<DeviceSlice<'p, P>>,
        keys: impl Into<DeviceSlice<'k, K>>,
    ) -> Result<(DeviceVec<K>, DeviceVec<u32>)> {
        let (positions, keys) = (positions.into(), keys.into());
        let (segments, kept) = (self.options::<K>(keys.len())?.segments, self.kept_at(&positions)?);
        let check = self.stream.index_check_within(positions, "positions", &segments)?;
        self.stream.produce_two(segments.len(), |best, indices| {
            check.run_around(|| self.keep_into(kept, keys, best.into(), indices.into()))
        })
    }

    /// Like [`nth_each`](Self::nth_each), but writes to the caller's buffers. The indices may have any
    /// integer type.
    pub fn nth_each_into<'p, 'k, 'b, 'i, P: Integer, K: Element, I: Integer>(
        &self,
        positions: impl Into<DeviceSlice<'p, P>>,
        keys: impl Into<DeviceSlice<'k, K>>,
        best: impl Into<DeviceSliceMut<'b, K>>,
        indices: impl Into<DeviceSliceMut<'i, I>>,
    ) -> Result<()> {
        let (positions, keys) = (positions.into(), keys.into());
        let segments = self.options::<K>(keys.len())?.segments;
        self.stream.index_check_within(positions, "positions", &segments)?.run()?;
        self.keep_into(self.kept_at(&positions)?, keys, best.into(), indices.into())
    }

    fn kept_at<'p, P: Integer>(&self, positions: &'p DeviceSlice<'_, P>) -> Result<Kept<'p>> {
        Ok(Kept {
            own_positions: Some(positions.numbers_on(self.stream, "positions")?),
            ..Kept::padded(1)
        })
    }

    fn dry_run_top<K: Element>(&self, kept: Range<usize>, len: usize) -> Result<DryRun> {
        layout_of::<K>(len)?;
        let options = &self.top_options::<K, u64>(len, &Kept::first(kept.end))?.sort;
        self.stream.run_if_gpu(TopQuery { options, kept })
    }

    /// The bytes of scratch that are enough for [`top_into`](Self::top_into) on `len` keys, and for
    /// [`nth_into`](Self::nth_into) with `n = k - 1`.
    pub fn scratch_for_top<K: Element>(&self, k: usize, len: usize) -> Result<usize> {
        let top = self.dry_run_top::<K>(0..k, len)?;
        let nth = self.dry_run_top::<K>(k.saturating_sub(1)..k, len)?;
        Ok(top.scratch_bytes.max(nth.scratch_bytes))
    }

    /// The method that [`top`](Self::top) would use: [`Select`](Method::Select), or the method of
    /// the sort that `top` falls back to. The rules of [`method_for_keys`](Self::method_for_keys)
    /// apply.
    ///
    /// [`nth`](Self::nth) with `n = k - 1` uses the same method, except that it may select where
    /// `top` would sort.
    pub fn method_for_top<K: Element>(&self, k: usize, len: usize) -> Result<Option<Method>> {
        Ok(self.dry_run_top::<K>(0..k, len)?.method)
    }
}
