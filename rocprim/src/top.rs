//! Top-k, and the k-th element.

use std::ops::Range;

use crate::backend::jobs::{TopJob, TopScratchQuery};
use crate::backend::plans::SortPlan;
use crate::{DeviceSlice, DeviceSliceMut, DeviceVec, Element, Error, Integer, Result, Sort};

/// The positions to keep of each sorted segment.
pub(crate) struct Kept {
    positions: Range<usize>,
    /// Whether a segment may be too short for them.
    may_pad: bool,
}

impl Kept {
    pub(crate) fn first(k: usize) -> Self {
        Self { positions: 0..k, may_pad: false }
    }

    fn nth(n: usize) -> Self {
        let n = n.min(usize::MAX - 1);
        Self { positions: n..n + 1, may_pad: false }
    }
}

pub(crate) struct TopPlan {
    pub sort: SortPlan,
    is_padded: bool,
    result_count: usize,
}

/// The start of the sorted order. No call waits, except where a sort does.
///
/// Besides the errors listed on [`Sort`], a segment that is too short is [`Error::InvalidArgument`],
/// and an index that would not fit is [`Error::TooLarge`]. Segments whose lengths only the device knows are
/// [padded](Self::top_padded).
impl Sort<'_> {
    pub(crate) fn top_plan<K: Element, I: Integer>(
        &self,
        len: usize,
        kept: &Kept,
    ) -> Result<TopPlan> {
        let sort = self.plan::<K>(len)?;
        let (segments, end) = (&sort.segments, kept.positions.end);
        let is_padded = !segments.is_empty() && segments.shortest() < end;
        if is_padded && !kept.may_pad && !segments.has_unknown_lengths() {
            return Err(Error::InvalidArgument(format!(
                "{end} sorted keys are wanted, but a segment or the input has only {}: see `top_padded`",
                segments.shortest()
            )));
        }
        I::TYPE.check_holds_indices(segments.longest(), is_padded)?;
        let result_count = segments.len() as u128 * kept.positions.len() as u128;
        Error::check_limit("the number of results", result_count, isize::MAX as u128)?;
        Ok(TopPlan { sort, is_padded, result_count: result_count as usize })
    }

    fn keep<K: Element>(
        &self,
        kept: Kept,
        keys: DeviceSlice<'_, K>,
    ) -> Result<(DeviceVec<K>, DeviceVec<u32>)> {
        let count = self.top_plan::<K, u32>(keys.len(), &kept)?.result_count;
        self.stream.produce_two(count, |best, indices| {
            self.keep_into(kept, keys, best.into(), indices.into())
        })
    }

    fn keep_into<K: Element, I: Integer>(
        &self,
        kept: Kept,
        keys: DeviceSlice<'_, K>,
        mut best: DeviceSliceMut<'_, K>,
        mut indices: DeviceSliceMut<'_, I>,
    ) -> Result<()> {
        let (stream, plan) = (self.stream, self.top_plan::<K, I>(keys.len(), &kept)?);
        let result = ("the result", plan.result_count);
        Error::check_len(("best", best.len()), result)?;
        let indices = indices.results_on(stream, "indices", result)?;
        stream.run(TopJob {
            plan: plan.sort,
            kept: kept.positions,
            is_padded: plan.is_padded,
            keys: keys.payload_on(stream, &mut best, ["keys", "best"])?,
            indices,
        })
    }

    /// The first `k` keys of each sorted segment, and their indices in it: the least, or with
    /// [`descending`](Self::descending) the greatest. Ties go to the lowest index.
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

    /// As [`top`](Self::top), to the caller's buffers, with indices of any integer type.
    pub fn top_into<'k, 'b, 'i, K: Element, I: Integer>(
        &self,
        k: usize,
        keys: impl Into<DeviceSlice<'k, K>>,
        best: impl Into<DeviceSliceMut<'b, K>>,
        indices: impl Into<DeviceSliceMut<'i, I>>,
    ) -> Result<()> {
        self.keep_into(Kept::first(k), keys.into(), best.into(), indices.into())
    }

    /// As [`top`](Self::top), but a short segment is filled up, with zero keys and indices that have every bit set.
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
        self.keep(Kept { may_pad: true, ..Kept::first(k) }, keys.into())
    }

    /// As [`top_padded`](Self::top_padded), to the caller's buffers. In a signed type, a missing index is -1.
    pub fn top_padded_into<'k, 'b, 'i, K: Element, I: Integer>(
        &self,
        k: usize,
        keys: impl Into<DeviceSlice<'k, K>>,
        best: impl Into<DeviceSliceMut<'b, K>>,
        indices: impl Into<DeviceSliceMut<'i, I>>,
    ) -> Result<()> {
        self.keep_into(
            Kept { may_pad: true, ..Kept::first(k) },
            keys.into(),
            best.into(),
            indices.into(),
        )
    }

    /// The key at position `n`, counting from 0, of each sorted segment, and its index in it.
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

    /// As [`nth`](Self::nth), to the caller's buffers, with indices of any integer type.
    pub fn nth_into<'k, 'b, 'i, K: Element, I: Integer>(
        &self,
        n: usize,
        keys: impl Into<DeviceSlice<'k, K>>,
        best: impl Into<DeviceSliceMut<'b, K>>,
        indices: impl Into<DeviceSliceMut<'i, I>>,
    ) -> Result<()> {
        self.keep_into(Kept::nth(n), keys.into(), best.into(), indices.into())
    }

    /// The bytes of scratch that are enough for [`top_into`](Self::top_into) of `len` keys, and for
    /// [`nth_into`](Self::nth_into) at `k - 1`.
    pub fn scratch_for_top<K: Element>(&self, k: usize, len: usize) -> Result<usize> {
        crate::memory::layout_of::<K>(len)?;
        let plan = self.top_plan::<K, u64>(len, &Kept::first(k))?.sort;
        self.stream.run_if_gpu(TopScratchQuery { plan, k })
    }
}
