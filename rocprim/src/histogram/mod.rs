//! Counting samples into bins.
//!
//! [`Stream::histogram`] takes [`Bins`], which have equal widths or explicit edges.
//! [`Stream::bincount`] counts small integers. To sum weights into bins, see
//! [`Reduce::run_by_index`](crate::Reduce::run_by_index).

mod even;
#[cfg(gpu)]
pub(crate) mod gpu;
pub(crate) mod host;
mod job;

use std::marker::PhantomData;
use std::ops::{Bound, RangeBounds};
use std::sync::Arc;

use self::job::{EvenBinsJob, HistogramJob};
use crate::runtime::check::Check;
use crate::runtime::memory::{Span, SpanMut, zeroed_vec};
use crate::types::Order;
use crate::{DeviceSlice, DeviceSliceMut, DeviceVec, Element, Error, Integer, Result, Stream};

/// The bins of a histogram of `T`. They belong to one stream. Make them once and reuse them. A
/// clone is cheap.
///
/// A bin includes its lower edge and excludes its upper edge. The edges are exact: no sample is
/// ever rounded into a neighbouring bin. The two zeros are equal, and a NaN is in no bin.
///
/// ```
/// # use rocprim::Bins;
/// # let stream = rocprim::Device::best()?.stream()?;
/// let samples = stream.upload(&[0.0f32, 0.3, 0.5, 1.0, 7.0])?;
/// assert_eq!(stream.histogram(&samples, &Bins::even(&stream, 0.0..1.0, 2)?)?.to_vec()?, [2, 1]);
/// assert_eq!(stream.histogram(&samples, &Bins::even(&stream, 0.0..=1.0, 2)?)?.to_vec()?, [2, 2]);
///
/// let edges = Bins::from_edges(&stream, &[0.25, 1.0, f32::INFINITY])?;
/// assert_eq!(stream.histogram(&samples, &edges)?.to_vec()?, [2, 2]);
/// # Ok::<(), rocprim::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Bins<T> {
    count: usize,
    /// The rank (see `Order::rank`) of the least value in each bin. Bins at the end that can hold
    /// no value have the rank of the histogram's upper edge instead.
    starts: Arc<DeviceVec<u64>>,
    /// The number of bins, not counting the bins at the end that can hold no value.
    used: usize,
    /// The rank of the greatest value in the last of the `used` bins.
    last: u64,
    /// The rank of the histogram's upper edge, or `None` if a bin includes that edge.
    open_edge: Option<u64>,
    sample: PhantomData<T>,
}

fn invalid<T>(why: String) -> Result<T> {
    Err(Error::InvalidArgument(why))
}

fn rank<T: Element>(value: T) -> u64 {
    Order::new(T::TYPE, false).rank(value.to_word())
}

impl<T: Element> Bins<T> {
    /// The most bins there can be.
    pub const LIMIT: usize = 1 << 28;

    fn check_count(count: usize) -> Result<()> {
        Error::check_limit("the number of bins", count as u128, Self::LIMIT as u128)?;
        if count == 0 {
            invalid("a histogram needs at least one bin, and so two edges".into())
        } else {
            Ok(())
        }
    }

    /// Makes `count` bins of equal width over `low..high` or `low..=high`. This call does not wait.
    ///
    /// For integers, `low..=high` means `low..high + 1`. For floats, it means that the last bin
    /// also includes `high`.
    ///
    /// # Errors
    /// [`Error::InvalidArgument`] for no bins, or a range that is not finite or has no width;
    /// [`Error::TooLarge`] past [`LIMIT`](Self::LIMIT); [`Error::OutOfMemory`].
    pub fn even(stream: &Stream, range: impl RangeBounds<T>, count: usize) -> Result<Self> {
        Self::check_count(count)?;
        let (low, high, closed) = match (range.start_bound(), range.end_bound()) {
            (Bound::Included(&low), Bound::Included(&high)) => (low, high, true),
            (Bound::Included(&low), Bound::Excluded(&high)) => (low, high, false),
            _ => return invalid("even bins need a range with both ends, such as 0..10".into()),
        };
        let has_width = low < high || (low == high && closed && !T::TYPE.is_float());
        if !has_width || !low.to_float().is_finite() || !high.to_float().is_finite() {
            return invalid(format!(
                "even bins need a finite range that rises, not {low:?} to {high:?}"
            ));
        }
        let (low, high) = (rank(low), rank(high));
        let starts = stream.produce::<u64>(count, |starts| {
            let starts = starts.span_mut_on(stream, "bins")?;
            stream.run(EvenBinsJob { sample: T::TYPE, low, high, is_closed: closed, starts })
        })?;
        // Bin j of integers holds a value if `width * j / count` is at most `width - 1`.
        let width = u128::from(high - low) + u128::from(closed);
        let used = if T::TYPE.is_float() {
            count
        } else {
            ((width - 1) * count as u128 / width) as usize + 1
        };
        let (starts, last, open_edge) =
            (starts.into(), high - u64::from(!closed), (!closed).then_some(high));
        Ok(Self { starts, used, last, open_edge, count, sample: PhantomData })
    }

    /// Makes n bins from n + 1 edges, which must be in non-decreasing order. Waits.
    ///
    /// # Errors
    /// [`Error::NotSorted`]; [`Error::InvalidArgument`] for a NaN or fewer than two edges;
    /// [`Error::TooLarge`] past [`LIMIT`](Self::LIMIT); [`Error::OutOfMemory`].
    pub fn from_edges(stream: &Stream, edges: &[T]) -> Result<Self> {
        let count = edges.len().saturating_sub(1);
        Self::check_count(count)?;
        if let Some(at) = edges.iter().position(|edge| edge.to_float().is_nan()) {
            return invalid(format!("edge {at} is a NaN"));
        }
        if let Some(before) = edges.windows(2).position(|pair| pair[0] > pair[1]) {
            return Err(Error::NotSorted { operand: "edges", at: before + 1 });
        }
        let mut starts = zeroed_vec(count)?;
        starts.iter_mut().zip(edges).for_each(|(start, &edge)| *start = rank(edge));
        Ok(Self {
            starts: stream.upload(&starts)?.into(),
            used: edges.partition_point(|edge| *edge < edges[count]),
            last: rank(edges[count]).saturating_sub(1),
            open_edge: Some(rank(edges[count])),
            count,
            sample: PhantomData,
        })
    }

    /// Makes the last bin include its upper edge, as in NumPy.
    ///
    /// ```
    /// # let stream = rocprim::Device::best()?.stream()?;
    /// let bins = rocprim::Bins::from_edges(&stream, &[0u32, 1, 4])?.including_last();
    /// assert_eq!(stream.histogram(&stream.upload(&[0u32, 1, 4, 4])?, &bins)?.to_vec()?, [1, 3]);
    /// # Ok::<(), rocprim::Error>(())
    /// ```
    #[must_use]
    pub fn including_last(self) -> Self {
        match self.open_edge {
            Some(last) => Self { used: self.count, last, open_edge: None, ..self },
            None => self,
        }
    }

    /// The number of bins, which is at least 1.
    pub fn count(&self) -> usize {
        self.count
    }

    /// Fills `counts` for these bins. The callback `count` fills the bins that can hold a sample,
    /// and is given their starts and the last rank. This function zeroes the remaining bins.
    pub(crate) fn fill(
        &self,
        stream: &Stream,
        mut counts: DeviceSliceMut<'_, u64>,
        count: impl FnOnce((Span<'_>, u64), SpanMut<'_>) -> Result<()>,
    ) -> Result<()> {
        counts.results_on(stream, "counts", ("the histogram", self.count))?;
        let (mut used, mut empty) = counts.split_at_mut(self.used);
        count(
            (self.starts.slice(..self.used).span_on(stream, "bins")?, self.last),
            used.span_mut_on(stream, "counts")?,
        )?;
        empty.fill(0)
    }
}

/// # Histogram
///
/// Any call may give [`Error::LengthMismatch`], [`Error::WrongStream`], [`Error::TypeNotBuilt`] or
/// [`Error::OutOfMemory`].
impl Stream {
    /// Returns the number of samples in each bin. A sample that is in no bin is not counted. This
    /// call does not wait.
    pub fn histogram<'s, T: Element>(
        &self,
        samples: impl Into<DeviceSlice<'s, T>>,
        bins: &Bins<T>,
    ) -> Result<DeviceVec<u64>> {
        self.produce(bins.count, |counts| self.histogram_into(samples, bins, counts))
    }

    /// Like [`histogram`](Self::histogram), but overwrites `counts`.
    pub fn histogram_into<'s, 'c, T: Element>(
        &self,
        samples: impl Into<DeviceSlice<'s, T>>,
        bins: &Bins<T>,
        counts: impl Into<DeviceSliceMut<'c, u64>>,
    ) -> Result<()> {
        let samples = samples.into();
        self.device().check_supports::<T>()?;
        bins.fill(self, counts.into(), |edges, counts| {
            self.run(HistogramJob {
                samples: samples.numbers_on(self, "samples")?,
                bins: Some(edges),
                counts,
            })
        })
    }

    /// Returns how often each of the values `0..bins` occurs. The call first checks that the
    /// samples are in that range, and waits for the result of the check.
    ///
    /// ```
    /// # let stream = rocprim::Device::best()?.stream()?;
    /// assert_eq!(stream.bincount(&stream.upload(&[2u32, 0, 2])?, 4)?.to_vec()?, [1, 0, 2, 0]);
    /// # Ok::<(), rocprim::Error>(())
    /// ```
    ///
    /// # Errors
    /// Also [`Error::BadIndex`] for a sample outside that range. To ignore such samples, use
    /// [`histogram`](Self::histogram) with [`Bins::even`].
    pub fn bincount<'s, I: Integer>(
        &self,
        samples: impl Into<DeviceSlice<'s, I>>,
        bins: usize,
    ) -> Result<DeviceVec<u64>> {
        let samples = samples.into();
        self.device().check_supports::<I>()?;
        self.produce(bins, |counts| {
            let count = || self.count_integers(samples, counts.into());
            self.index_check(samples, "samples", bins).run_around(count)
        })
    }

    /// Like [`bincount`](Self::bincount), but overwrites `counts`, which has one element for each
    /// bin.
    pub fn bincount_into<'s, 'c, I: Integer>(
        &self,
        samples: impl Into<DeviceSlice<'s, I>>,
        counts: impl Into<DeviceSliceMut<'c, u64>>,
    ) -> Result<()> {
        let (samples, counts) = (samples.into(), counts.into());
        self.device().check_supports::<I>()?;
        self.index_check(samples, "samples", counts.len()).run()?;
        self.count_integers(samples, counts)
    }

    /// On the host, every sample must be the index of a count. A GPU ignores any other sample.
    fn count_integers<I: Integer>(
        &self,
        samples: DeviceSlice<'_, I>,
        mut counts: DeviceSliceMut<'_, u64>,
    ) -> Result<()> {
        self.run(HistogramJob {
            samples: samples.numbers_on(self, "samples")?,
            bins: None,
            counts: counts.span_mut_on(self, "counts")?,
        })
    }
}
