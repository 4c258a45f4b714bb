//! Binary search of sorted keys, for many values at once. Start with [`Stream::search`].

#[cfg(gpu)]
mod gpu;
mod host;
mod job;

use self::job::SearchJob;
use crate::runtime::check::Check;
use crate::runtime::mailbox::Alarm;
use crate::{
    DeviceSlice, DeviceSliceMut, DeviceVec, Element, Error, Integer, Result, Segments, Sort, Stream,
};

/// A binary search of sorted keys, made by [`Stream::search`].
///
/// One call looks up many values, which are called *needles*. Keys and needles compare as in a
/// [`Sort`].
///
/// A call checks that the keys are sorted, and waits for the result of that check.
/// [`assume_sorted`](Self::assume_sorted) skips both the check and the wait.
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
/// The errors listed on [`Sort`], [`Error::NotSorted`], and [`Error::TooLarge`] if a position would
/// not fit.
#[derive(Clone, Copy, Debug)]
#[must_use = "a search does nothing until it is given keys and needles"]
pub struct Search<'a> {
    order: Sort<'a>,
    needle_segments: Option<&'a Segments>,
    check: bool,
}

/// # Search
impl Stream {
    /// Starts a search. By default it searches a whole buffer of ascending keys.
    pub fn search(&self) -> Search<'_> {
        Search { order: self.sort(), needle_segments: None, check: true }
    }
}

/// The errors are listed on [`Search`].
impl<'a> Search<'a> {
    /// Searches keys that are sorted with the greatest first.
    pub fn descending(self) -> Self {
        Self { order: self.order.descending(), ..self }
    }

    /// Searches keys that are in the order of [`Sort::nans_last`].
    pub fn nans_last(self) -> Self {
        Self { order: self.order.nans_last(), ..self }
    }

    /// Looks up the needles of segment `i` of `of_needles` in the keys of segment `i` of `of_keys`.
    /// A position then counts from the start of that segment of keys. Every needle must be in a
    /// segment.
    pub fn within(self, of_keys: &'a Segments, of_needles: &'a Segments) -> Self {
        Self { order: self.order.within(of_keys), needle_segments: Some(of_needles), ..self }
    }

    /// Skips the check that the keys are sorted, which saves a pass over the keys and a wait.
    /// Unsorted keys then give positions that are meaningless, but in range.
    pub fn assume_sorted(self) -> Self {
        Self { check: false, ..self }
    }

    fn run<K: Element, I: Integer>(
        &self,
        upper: bool,
        keys: DeviceSlice<'_, K>,
        needles: DeviceSlice<'_, K>,
        mut positions: DeviceSliceMut<'_, I>,
        alarm: Option<Alarm<'_>>,
    ) -> Result<()> {
        let (stream, options) = (self.order.stream, self.order.options::<K>(keys.len())?);
        let segments = Segments::of_call(self.needle_segments, stream, needles.len())?;
        segments.check_cover("needles", needles.len())?;
        if segments.len() != options.segments.len() {
            let why = format!(
                "the keys have {} but the needles have {}",
                options.segments.len(),
                segments.len()
            );
            return Err(Error::InvalidSegments(why));
        }
        I::TYPE.check_holds(options.segments.longest())?;
        let positions = positions.results_on(stream, "positions", ("needles", needles.len()))?;
        let needles = needles.numbers_on(stream, "needles")?;
        if self.check && alarm.is_none() {
            self.order.order_check([(keys, "keys")]).run()?;
        }
        stream.run(SearchJob {
            options,
            keys: keys.span_on(stream, "keys")?,
            needles,
            needle_segments: segments,
            upper,
            positions,
            alarm,
        })
    }

    /// An error discards the new buffer, so the search itself can make the check.
    fn run_to_new<K: Element>(
        &self,
        upper: bool,
        keys: DeviceSlice<'_, K>,
        needles: DeviceSlice<'_, K>,
    ) -> Result<DeviceVec<u32>> {
        self.order.stream.produce(needles.len(), |positions| {
            let mut search =
                |alarm: Option<Alarm<'_>>| self.run(upper, keys, needles, positions.into(), alarm);
            if self.check {
                self.order.order_check([(keys, "keys")]).run_by(|alarm| search(Some(alarm)))
            } else {
                search(None)
            }
        })
    }

    /// Returns, for each needle, the first position at which inserting it would keep the keys
    /// sorted. Waits, except with [`assume_sorted`](Self::assume_sorted).
    pub fn lower_bound<'k, 'n, K: Element>(
        &self,
        keys: impl Into<DeviceSlice<'k, K>>,
        needles: impl Into<DeviceSlice<'n, K>>,
    ) -> Result<DeviceVec<u32>> {
        self.run_to_new(false, keys.into(), needles.into())
    }

    /// Like [`lower_bound`](Self::lower_bound), but writes to a buffer of any integer type.
    pub fn lower_bound_into<'k, 'n, 'p, K: Element, I: Integer>(
        &self,
        keys: impl Into<DeviceSlice<'k, K>>,
        needles: impl Into<DeviceSlice<'n, K>>,
        positions: impl Into<DeviceSliceMut<'p, I>>,
    ) -> Result<()> {
        self.run(false, keys.into(), needles.into(), positions.into(), None)
    }

    /// Returns, for each needle, the last position at which inserting it would keep the keys
    /// sorted. Waits, except with [`assume_sorted`](Self::assume_sorted).
    pub fn upper_bound<'k, 'n, K: Element>(
        &self,
        keys: impl Into<DeviceSlice<'k, K>>,
        needles: impl Into<DeviceSlice<'n, K>>,
    ) -> Result<DeviceVec<u32>> {
        self.run_to_new(true, keys.into(), needles.into())
    }

    /// Like [`upper_bound`](Self::upper_bound), but writes to a buffer of any integer type.
    pub fn upper_bound_into<'k, 'n, 'p, K: Element, I: Integer>(
        &self,
        keys: impl Into<DeviceSlice<'k, K>>,
        needles: impl Into<DeviceSlice<'n, K>>,
        positions: impl Into<DeviceSliceMut<'p, I>>,
    ) -> Result<()> {
        self.run(true, keys.into(), needles.into(), positions.into(), None)
    }
}
