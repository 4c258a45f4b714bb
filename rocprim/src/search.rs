//! Order checks and binary search.

use crate::backend::jobs::{FirstUnsortedJob, SearchJob};
use crate::{
    DeviceSlice, DeviceSliceMut, DeviceVec, Element, Error, Integer, Result, Segments, Sort, Stream,
};

impl Sort<'_> {
    fn first_unsorted<K: Element>(
        &self,
        keys: DeviceSlice<'_, K>,
        operand: &'static str,
    ) -> Result<Option<usize>> {
        self.stream.run(FirstUnsortedJob {
            plan: self.plan::<K>(keys.len())?,
            keys: keys.span_on(self.stream, operand)?,
        })
    }

    pub(crate) fn check_sorted<K: Element>(
        &self,
        keys: DeviceSlice<'_, K>,
        operand: &'static str,
    ) -> Result<()> {
        self.first_unsorted(keys, operand)?
            .map_or(Ok(()), |at| Err(Error::NotSorted { operand, at }))
    }

    /// Whether this sort would leave the keys as they are. Waits.
    ///
    /// ```
    /// # let stream = rocprim::Device::best()?.stream()?;
    /// let keys = stream.upload(&[3u32, 2, 2])?;
    /// assert!(stream.sort().descending().is_sorted(&keys)? && !stream.sort().is_sorted(&keys)?);
    /// # Ok::<(), rocprim::Error>(())
    /// ```
    ///
    /// # Errors
    /// Those listed on [`Sort`].
    pub fn is_sorted<'k, K: Element>(&self, keys: impl Into<DeviceSlice<'k, K>>) -> Result<bool> {
        Ok(self.first_unsorted(keys.into(), "keys")?.is_none())
    }
}

/// A binary search of sorted keys for many needles, made by [`Stream::search`]. The order is a
/// [`Sort`]'s.
///
/// A call checks that the keys are sorted, and waits for that, unless told to
/// [`assume_sorted`](Self::assume_sorted).
///
/// ```
/// # let stream = rocprim::Device::best()?.stream()?;
/// let (keys, needles) = (stream.upload(&[1u32, 3, 3, 8])?, stream.upload(&[3u32, 9, 0])?);
/// assert_eq!(stream.search().lower_bound(&keys, &needles)?.to_vec()?, [1, 4, 0]);
/// assert_eq!(stream.search().upper_bound(&keys, &needles)?.to_vec()?, [3, 4, 0]);
/// # Ok::<(), rocprim::Error>(())
/// ```
///
/// # Errors
/// Those listed on [`Sort`], [`Error::NotSorted`], and [`Error::TooLarge`] if a position would not fit.
#[derive(Clone, Copy, Debug)]
#[must_use = "a search does nothing until it is given keys and needles"]
pub struct Search<'a> {
    order: Sort<'a>,
    needle_segments: Option<&'a Segments>,
    check: bool,
}

impl Stream {
    /// A search of a whole ascending buffer, until its options say otherwise.
    pub fn search(&self) -> Search<'_> {
        Search { order: self.sort(), needle_segments: None, check: true }
    }
}

/// The errors are listed on [`Search`].
impl<'a> Search<'a> {
    /// The keys have the greatest first.
    pub fn descending(self) -> Self {
        Self { order: self.order.descending(), ..self }
    }

    /// The keys are in the order of [`Sort::nans_last`].
    pub fn nans_last(self) -> Self {
        Self { order: self.order.nans_last(), ..self }
    }

    /// Seeks the needles of each segment in the keys of the segment with the same number. Positions
    /// count from its start. Every needle must be in a segment.
    pub fn within(self, of_keys: &'a Segments, of_needles: &'a Segments) -> Self {
        Self { order: self.order.within(of_keys), needle_segments: Some(of_needles), ..self }
    }

    /// Skips the check, with its pass over the keys and its wait. If they are not sorted after all,
    /// the positions mean nothing, but are in range.
    pub fn assume_sorted(self) -> Self {
        Self { check: false, ..self }
    }

    fn run<K: Element, I: Integer>(
        &self,
        upper: bool,
        keys: DeviceSlice<'_, K>,
        needles: DeviceSlice<'_, K>,
        mut positions: DeviceSliceMut<'_, I>,
    ) -> Result<()> {
        let (stream, plan) = (self.order.stream, self.order.plan::<K>(keys.len())?);
        let segments = Segments::of_call(self.needle_segments, stream, needles.len())?;
        segments.check_cover("needles", needles.len())?;
        if segments.len() != plan.segments.len() {
            let why = format!(
                "the keys have {} but the needles have {}",
                plan.segments.len(),
                segments.len()
            );
            return Err(Error::InvalidSegments(why));
        }
        I::TYPE.check_holds(plan.segments.longest())?;
        let positions = positions.results_on(stream, "positions", ("needles", needles.len()))?;
        let needles = needles.numbers_on(stream, "needles")?;
        if self.check {
            self.order.check_sorted(keys, "keys")?;
        }
        stream.run(SearchJob {
            plan,
            keys: keys.span_on(stream, "keys")?,
            needles,
            needle_segments: segments,
            upper,
            positions,
        })
    }

    /// For each needle, the first position at which it could be inserted in order. Waits, unless
    /// told to [`assume_sorted`](Self::assume_sorted).
    pub fn lower_bound<'k, 'n, K: Element>(
        &self,
        keys: impl Into<DeviceSlice<'k, K>>,
        needles: impl Into<DeviceSlice<'n, K>>,
    ) -> Result<DeviceVec<u32>> {
        let needles = needles.into();
        self.order
            .stream
            .produce(needles.len(), |positions| self.lower_bound_into(keys, needles, positions))
    }

    /// As [`lower_bound`](Self::lower_bound), to a buffer of any integer type.
    pub fn lower_bound_into<'k, 'n, 'p, K: Element, I: Integer>(
        &self,
        keys: impl Into<DeviceSlice<'k, K>>,
        needles: impl Into<DeviceSlice<'n, K>>,
        positions: impl Into<DeviceSliceMut<'p, I>>,
    ) -> Result<()> {
        self.run(false, keys.into(), needles.into(), positions.into())
    }

    /// For each needle, the last position at which it could be inserted in order. Waits, unless
    /// told to [`assume_sorted`](Self::assume_sorted).
    pub fn upper_bound<'k, 'n, K: Element>(
        &self,
        keys: impl Into<DeviceSlice<'k, K>>,
        needles: impl Into<DeviceSlice<'n, K>>,
    ) -> Result<DeviceVec<u32>> {
        let needles = needles.into();
        self.order
            .stream
            .produce(needles.len(), |positions| self.upper_bound_into(keys, needles, positions))
    }

    /// As [`upper_bound`](Self::upper_bound), to a buffer of any integer type.
    pub fn upper_bound_into<'k, 'n, 'p, K: Element, I: Integer>(
        &self,
        keys: impl Into<DeviceSlice<'k, K>>,
        needles: impl Into<DeviceSlice<'n, K>>,
        positions: impl Into<DeviceSliceMut<'p, I>>,
    ) -> Result<()> {
        self.run(true, keys.into(), needles.into(), positions.into())
    }
}
