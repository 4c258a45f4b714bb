//! Top-k, and the k-th element.

use std::ops::Range;

use crate::backend::jobs::{TopJob, TopScratchQuery};
use crate::backend::plans::SortPlan;
use crate::{DeviceSlice, DeviceSliceMut, DeviceVec, Element, Error, Integer, Result, Sort};

/// The start of the sorted order. No call waits, except where a sort does.
///
/// Besides the errors listed on [`Sort`], a segment that is too short is [`Error::InvalidArgument`],
/// and an index that would not fit is [`Error::TooLarge`].
impl Sort<'_> {
    /// The plan, and the number of results.
    pub(crate) fn top_plan<K: Element, I: Integer>(
        &self,
        len: usize,
        kept: &Range<usize>,
    ) -> Result<(SortPlan, usize)> {
        let plan = self.plan::<K>(len)?;
        let (count, shortest) = (plan.segments.len(), plan.segments.summary.shortest);
        if count > 0 && shortest < kept.end {
            let why = format!(
                "{} sorted keys are wanted, but a segment or the input has only {shortest}",
                kept.end
            );
            return Err(Error::InvalidArgument(why));
        }
        I::TYPE.check_holds(plan.segments.longest().saturating_sub(1))?;
        Ok((plan, count * kept.len()))
    }

    fn keep<K: Element>(
        &self,
        kept: Range<usize>,
        keys: DeviceSlice<'_, K>,
    ) -> Result<(DeviceVec<K>, DeviceVec<u32>)> {
        let (_, count) = self.top_plan::<K, u32>(keys.len(), &kept)?;
        self.stream.produce_two(count, |best, indices| {
            self.keep_into(kept, keys, best.into(), indices.into())
        })
    }

    fn keep_into<K: Element, I: Integer>(
        &self,
        kept: Range<usize>,
        keys: DeviceSlice<'_, K>,
        mut best: DeviceSliceMut<'_, K>,
        mut indices: DeviceSliceMut<'_, I>,
    ) -> Result<()> {
        let (stream, (plan, count)) = (self.stream, self.top_plan::<K, I>(keys.len(), &kept)?);
        Error::check_len(("best", best.len()), ("the result", count))?;
        let indices = indices.results_on(stream, "indices", ("the result", count))?;
        stream.run(TopJob {
            plan,
            kept,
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
        self.keep(0..k, keys.into())
    }

    /// As [`top`](Self::top), to the caller's buffers, with indices of any integer type.
    pub fn top_into<'k, 'b, 'i, K: Element, I: Integer>(
        &self,
        k: usize,
        keys: impl Into<DeviceSlice<'k, K>>,
        best: impl Into<DeviceSliceMut<'b, K>>,
        indices: impl Into<DeviceSliceMut<'i, I>>,
    ) -> Result<()> {
        self.keep_into(0..k, keys.into(), best.into(), indices.into())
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
        self.keep(n..n.saturating_add(1), keys.into())
    }

    /// As [`nth`](Self::nth), to the caller's buffers, with indices of any integer type.
    pub fn nth_into<'k, 'b, 'i, K: Element, I: Integer>(
        &self,
        n: usize,
        keys: impl Into<DeviceSlice<'k, K>>,
        best: impl Into<DeviceSliceMut<'b, K>>,
        indices: impl Into<DeviceSliceMut<'i, I>>,
    ) -> Result<()> {
        self.keep_into(n..n.saturating_add(1), keys.into(), best.into(), indices.into())
    }

    /// The bytes of scratch that are enough for [`top_into`](Self::top_into) of `len` keys, and for
    /// [`nth_into`](Self::nth_into) at `k - 1`.
    pub fn scratch_for_top<K: Element>(&self, k: usize, len: usize) -> Result<usize> {
        crate::memory::layout_of::<K>(len)?;
        let (plan, _) = self.top_plan::<K, u64>(len, &(0..k))?;
        self.stream.run_if_gpu(TopScratchQuery { plan, k })
    }
}
