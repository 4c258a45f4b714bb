//! Repeating each element.

use super::job::RepeatJob;
use crate::{DeviceSlice, DeviceSliceMut, DeviceVec, Error, Offset, Pod, Result, Segments, Stream};

/// # Movement: repeat
///
/// Any call may give [`Error::LengthMismatch`], [`Error::WrongStream`] or [`Error::OutOfMemory`].
impl Stream {
    /// Returns a buffer in which each `data[i]` is repeated `counts[i]` times. Waits, to learn the
    /// length of the result.
    ///
    /// ```
    /// # let stream = rocprim::Device::best()?.stream()?;
    /// assert_eq!(stream.repeat(&stream.upload(b"abc")?, &stream.upload(&[2u32, 0, 3])?)?.to_vec()?, b"aaccc");
    /// # Ok::<(), rocprim::Error>(())
    /// ```
    ///
    /// # Errors
    /// Also [`Error::InvalidArgument`] if a count is negative, or their sum is past
    /// [`Segments::LIMIT`].
    pub fn repeat<'d, 'c, T: Pod, O: Offset>(
        &self,
        data: impl Into<DeviceSlice<'d, T>>,
        counts: impl Into<DeviceSlice<'c, O>>,
    ) -> Result<DeviceVec<T>> {
        let (data, counts) = (data.into(), counts.into());
        Error::check_len(("counts", counts.len()), ("data", data.len()))?;
        counts.span_on(self, "counts")?;
        let Some(segments) = Segments::fitting(self, counts)? else {
            let why =
                format!("a count is negative, or they add up to more than {}", Segments::LIMIT);
            return Err(Error::InvalidArgument(why));
        };
        self.produce(segments.summary.extent, |output| self.repeat_into(data, &segments, output))
    }

    /// Fills segment `i` of `output` with `data[i]`. Elements outside the segments are unchanged.
    /// This call does not wait.
    ///
    /// To make the segments from counts, use [`Segments::set_lengths`].
    ///
    /// # Errors
    /// Also [`Error::InvalidSegments`] if the segments do not fit the output.
    pub fn repeat_into<'d, 'o, T: Pod>(
        &self,
        data: impl Into<DeviceSlice<'d, T>>,
        segments: &Segments,
        output: impl Into<DeviceSliceMut<'o, T>>,
    ) -> Result<()> {
        let (data, mut output) = (data.into(), output.into());
        Error::check_len(("data", data.len()), ("the list of segments", segments.len()))?;
        let segments = Segments::of_call(Some(segments), self, output.len())?;
        let payload = data.payload_on(self, &mut output, ["data", "output"])?;
        if payload.size == 0 { Ok(()) } else { self.run(RepeatJob { segments, payload }) }
    }
}
