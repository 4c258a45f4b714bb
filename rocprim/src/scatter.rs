//! Scatters that never wait, and repeating elements.

use crate::backend::jobs::{InvertJob, RepeatJob, ScatterJob};
use crate::{
    DeviceSlice, DeviceSliceMut, DeviceVec, Error, Integer, Offset, Pod, Result, Segments, Stream,
};

/// Any call may give [`Error::LengthMismatch`], [`Error::WrongStream`] or [`Error::OutOfMemory`].
impl Stream {
    /// As [`scatter`](Self::scatter), with no wait. An index that is negative or past the end is left out. It is quickest
    /// where the indices all differ, but of repeated ones the last still wins.
    ///
    /// ```
    /// # let stream = rocprim::Device::best()?.stream()?;
    /// let mut output = stream.upload(b"....")?;
    /// stream.scatter_distinct(&stream.upload(b"abc")?, &stream.upload(&[2i32, -1, 0])?, &mut output)?;
    /// assert_eq!(output.to_vec()?, b"c.a.");
    /// # Ok::<(), rocprim::Error>(())
    /// ```
    ///
    /// # Errors
    /// Also [`Error::TooLarge`] past [`Segments::LIMIT`] indices.
    pub fn scatter_distinct<'d, 'i, 'o, T: Pod, I: Integer>(
        &self,
        data: impl Into<DeviceSlice<'d, T>>,
        indices: impl Into<DeviceSlice<'i, I>>,
        output: impl Into<DeviceSliceMut<'o, T>>,
    ) -> Result<()> {
        let (data, indices, mut output) = (data.into(), indices.into(), output.into());
        Error::check_len(("data", data.len()), ("indices", indices.len()))?;
        Error::check_narrow("the number of indices to scatter", indices.len())?;
        let payload = data.payload_on(self, &mut output, ["data", "output"])?;
        let indices = indices.numbers_on(self, "indices")?;
        if payload.size == 0 { Ok(()) } else { self.run(ScatterJob { indices, payload }) }
    }

    /// For each index, its position in `permutation`. It does not wait.
    ///
    /// If that is no permutation, an index that it lacks gives `u32::MAX`, and one that it repeats gives its first
    /// position.
    ///
    /// ```
    /// # let stream = rocprim::Device::best()?.stream()?;
    /// assert_eq!(stream.inverse_permutation(&stream.upload(&[2u32, 0, 1])?)?.to_vec()?, [1, 2, 0]);
    /// # Ok::<(), rocprim::Error>(())
    /// ```
    ///
    /// # Errors
    /// Also [`Error::TooLarge`] if a position would not fit.
    pub fn inverse_permutation<'p, I: Integer>(
        &self,
        permutation: impl Into<DeviceSlice<'p, I>>,
    ) -> Result<DeviceVec<u32>> {
        let permutation = permutation.into();
        self.produce(permutation.len(), |inverse| {
            self.inverse_permutation_into(permutation, inverse)
        })
    }

    /// As [`inverse_permutation`](Self::inverse_permutation), to a buffer of any integer type. An index that is
    /// lacking has every bit set.
    pub fn inverse_permutation_into<'p, 'i, I: Integer, J: Integer>(
        &self,
        permutation: impl Into<DeviceSlice<'p, I>>,
        inverse: impl Into<DeviceSliceMut<'i, J>>,
    ) -> Result<()> {
        let (permutation, mut inverse) = (permutation.into(), inverse.into());
        J::TYPE.check_holds(permutation.len().saturating_sub(1))?;
        self.run(InvertJob {
            permutation: permutation.numbers_on(self, "permutation")?,
            inverse: inverse.results_on(self, "inverse", ("permutation", permutation.len()))?,
        })
    }

    /// Each element, as many times as its count says. Waits, to learn the length.
    ///
    /// ```
    /// # let stream = rocprim::Device::best()?.stream()?;
    /// assert_eq!(stream.repeat(&stream.upload(b"abc")?, &stream.upload(&[2u32, 0, 3])?)?.to_vec()?, b"aaccc");
    /// # Ok::<(), rocprim::Error>(())
    /// ```
    ///
    /// # Errors
    /// Also [`Error::InvalidArgument`] if a count is negative, or their sum is past [`Segments::LIMIT`].
    pub fn repeat<'d, 'c, T: Pod, O: Offset>(
        &self,
        data: impl Into<DeviceSlice<'d, T>>,
        counts: impl Into<DeviceSlice<'c, O>>,
    ) -> Result<DeviceVec<T>> {
        let (data, counts) = (data.into(), counts.into());
        Error::check_len(("counts", counts.len()), ("data", data.len()))?;
        counts.span_on(self, "counts")?;
        let with_capacity = |capacity| {
            let mut segments = Segments::with_capacity(self, counts.len(), capacity)?;
            segments.set_lengths(counts).map(|()| segments)
        };
        let unbounded = with_capacity(Segments::LIMIT)?;
        if unbounded.overflowed()? {
            let why =
                format!("a count is negative, or they add up to more than {}", Segments::LIMIT);
            return Err(Error::InvalidArgument(why));
        }
        let len = unbounded.read_extent()?;
        self.produce(len, |output| self.repeat_into(data, &with_capacity(len)?, output))
    }

    /// Fills each segment of the output with its element of the data, and leaves the rest as it is. It does not wait.
    /// [`Segments::set_lengths`] makes the segments from counts.
    ///
    /// # Errors
    /// Also [`Error::InvalidSegments`] if they do not fit the output.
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
