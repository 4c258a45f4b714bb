//! Segments whose lengths stay on the device.

use std::sync::Arc;

use super::job::{SetLengthsJob, Summary};
use super::{Layout, Segments, check_count};
use crate::runtime::memory::Numbers;
use crate::{DeviceSlice, DeviceVec, Error, Offset, Result, Stream};

/// Writes the empty segment that follows the last of `count` segments.
fn set_sentinel(offsets: &mut DeviceVec<u32>, count: usize, capacity: usize) -> Result<()> {
    [count, 2 * count + 1]
        .into_iter()
        .try_for_each(|after_last| offsets.slice_mut(after_last..=after_last).fill(capacity as u32))
}

/// Segments whose lengths are set on the device. Setting the lengths does not wait, and works under
/// graph capture.
///
/// These segments are contiguous and start at 0. The host knows only their capacity, which is the
/// most elements that they can hold in all. Every algorithm accepts them, with these rules:
/// - Elements past the last segment pass through a sort or a scan unchanged. An argsort gives such
///   an element its own index, and a search gives such a needle the position 0. For an argsort or a
///   search, the data must be exactly as long as the capacity.
/// - [`Sort::top`](crate::Sort::top) and `nth` pad the results of a short segment, as
///   [`top_padded`](crate::Sort::top_padded) does.
/// - A sort mostly uses [`Method::Distribution`](crate::Method::Distribution). Its scratch is about
///   the size of the data at full capacity. A spare buffer saves that scratch only if keys and values
///   have 4 or 8 bytes.
///
/// ```
/// # use rocprim::Segments;
/// # let stream = rocprim::Device::best()?.stream()?;
/// let (mut keys, loads) = (stream.upload(&[9u32, 8, 7, 6, 5, 4])?, stream.upload(&[2u32, 3])?);
/// let mut groups = Segments::with_capacity(&stream, 2, keys.len())?;
/// groups.set_lengths(&loads)?;
/// stream.sort().within(&groups).keys(&mut keys)?;
/// assert_eq!(keys.to_vec()?, [8, 9, 5, 6, 7, 4]);
/// assert!(!groups.overflowed()?);
/// # Ok::<(), rocprim::Error>(())
/// ```
impl Segments {
    /// Makes `count` empty segments, with room for `capacity` elements in all. The data must have
    /// at least `capacity` elements. This call does not wait.
    ///
    /// # Errors
    /// [`Error::TooLarge`] past [`LIMIT`](Self::LIMIT), or [`Error::OutOfMemory`].
    pub fn with_capacity(stream: &Stream, count: usize, capacity: usize) -> Result<Self> {
        check_count(count)?;
        Error::check_narrow("the capacity of segments", capacity)?;
        let mut offsets = stream.zeros(2 * (count + 1) + 1)?;
        set_sentinel(&mut offsets, count, capacity)?;
        let bound = if count == 0 { 0 } else { capacity };
        let summary = Summary { shortest: 0, longest: bound, covered: bound, extent: bound };
        Ok(Self { count, summary, layout: Layout::Lengths(Arc::new(offsets)) })
    }

    /// Sets the length of each segment. This call neither waits nor allocates.
    ///
    /// A segment that would end past the capacity is cut short. A negative length is treated as a
    /// length that exceeds the capacity.
    ///
    /// To work on the first n elements of a buffer, where n is the count that an `_into` call
    /// wrote, make one segment and pass that count as its length.
    ///
    /// # Errors
    /// [`Error::LengthMismatch`], [`Error::WrongStream`], or [`Error::InvalidArgument`] if these
    /// segments are not from [`with_capacity`](Self::with_capacity) or have a clone.
    pub fn set_lengths<'l, O: Offset>(
        &mut self,
        lengths: impl Into<DeviceSlice<'l, O>>,
    ) -> Result<()> {
        let lengths = lengths.into();
        let Layout::Lengths(offsets) = &mut self.layout else {
            let why = "these segments are fixed: make them with `Segments::with_capacity` to set their lengths";
            return Err(Error::InvalidArgument(why.into()));
        };
        let Some(offsets) = Arc::get_mut(offsets) else {
            let why = "segments cannot change while a clone of them is alive: drop that first";
            return Err(Error::InvalidArgument(why.into()));
        };
        Error::check_len(("lengths", lengths.len()), ("the list of segments", self.count))?;
        let stream = offsets.stream().clone();
        let span = lengths.span_on(&stream, "lengths")?;
        stream.run(SetLengthsJob {
            lengths: Numbers { span, element: O::TYPE, len: self.count },
            capacity: self.summary.extent,
            offsets: offsets.span_mut_on(&stream, "segments")?,
        })
    }

    /// Whether the last [`set_lengths`](Self::set_lengths) had to cut a segment short. Waits.
    ///
    /// # Errors
    /// [`Error::Runtime`] if queued work failed.
    pub fn overflowed(&self) -> Result<bool> {
        let Layout::Lengths(offsets) = &self.layout else { return Ok(false) };
        Ok(offsets.read(offsets.len() - 1)? != 0)
    }

    /// Makes segments of these lengths, whose capacity is the sum of the lengths. Returns `None` if
    /// that sum is past [`LIMIT`](Self::LIMIT). Waits.
    pub(crate) fn fitting<O: Offset>(
        stream: &Stream,
        lengths: DeviceSlice<'_, O>,
    ) -> Result<Option<Self>> {
        let count = lengths.len();
        let mut segments = Self::with_capacity(stream, count, Self::LIMIT)?;
        segments.set_lengths(lengths)?;
        let Layout::Lengths(offsets) = &mut segments.layout else {
            unreachable!("they have a capacity")
        };
        let offsets = Arc::get_mut(offsets).expect("the segments are new");
        // The last end, the sentinel's end and the flag are neighbours.
        let mut tail = [0u32; 3];
        offsets.slice(2 * count..).copy_to_host(&mut tail)?;
        let [last_end, _, has_overflowed] = tail;
        if has_overflowed != 0 {
            return Ok(None);
        }
        let total = if count == 0 { 0 } else { last_end as usize };
        set_sentinel(offsets, count, total)?;
        segments.summary = Summary { shortest: 0, longest: total, covered: total, extent: total };
        Ok(Some(segments))
    }

    /// Whether only the device knows the lengths. The summary then holds only bounds.
    pub(crate) fn has_unknown_lengths(&self) -> bool {
        matches!(self.layout, Layout::Lengths(_)) && self.count != 0
    }
}
