//! Gather, scatter and reverse.

use crate::backend::jobs::{FirstOutOfRangeJob, GatherJob, Promise, ReverseJob};
use crate::{DeviceSlice, DeviceSliceMut, DeviceVec, Error, Integer, Pod, Result, Stream};

/// Moving elements of any type. Any call may give [`Error::LengthMismatch`], [`Error::WrongStream`] or
/// [`Error::OutOfMemory`].
///
/// Gather and scatter check their indices first, and wait for that: one that is negative or past the
/// end is [`Error::BadIndex`]. Only the `_unchecked` twins do neither.
impl Stream {
    pub(crate) fn check_indices<I: Integer>(
        &self,
        indices: DeviceSlice<'_, I>,
        operand: &'static str,
        len: usize,
    ) -> Result<()> {
        match self.run(FirstOutOfRangeJob { indices: indices.numbers_on(self, operand)?, len })? {
            Some(at) => Err(Error::BadIndex {
                operand,
                at,
                index: I::TYPE.integer(indices.read(at)?.to_word()),
                len,
            }),
            None => Ok(()),
        }
    }

    /// `data[indices[i]]` for each `i`. Waits.
    ///
    /// Indices from a call within segments count from their segment's start: first add
    /// [`Segments::begins`](crate::Segments::begins) to them.
    ///
    /// ```
    /// # let stream = rocprim::Device::best()?.stream()?;
    /// let (letters, indices) = (stream.upload(b"abc")?, stream.upload(&[2u32, 0, 2])?);
    /// assert_eq!(stream.gather(&letters, &indices)?.to_vec()?, b"cac");
    /// # Ok::<(), rocprim::Error>(())
    /// ```
    pub fn gather<'d, 'i, T: Pod, I: Integer>(
        &self,
        data: impl Into<DeviceSlice<'d, T>>,
        indices: impl Into<DeviceSlice<'i, I>>,
    ) -> Result<DeviceVec<T>> {
        let indices = indices.into();
        self.produce(indices.len(), |output| self.gather_into(data, indices, output))
    }

    /// Sets `output[i]` to `data[indices[i]]`. Waits.
    pub fn gather_into<'d, 'i, 'o, T: Pod, I: Integer>(
        &self,
        data: impl Into<DeviceSlice<'d, T>>,
        indices: impl Into<DeviceSlice<'i, I>>,
        output: impl Into<DeviceSliceMut<'o, T>>,
    ) -> Result<()> {
        let (data, indices) = (data.into(), indices.into());
        self.check_indices(indices, "indices", data.len())?;
        // SAFETY: they are in range, and their borrow keeps them so.
        unsafe { self.gather_into_unchecked(data, indices, output) }
    }

    /// As [`gather_into`](Self::gather_into), with no check of the indices and no wait.
    ///
    /// # Safety
    /// Every index is within `data`.
    pub unsafe fn gather_into_unchecked<'d, 'i, 'o, T: Pod, I: Integer>(
        &self,
        data: impl Into<DeviceSlice<'d, T>>,
        indices: impl Into<DeviceSlice<'i, I>>,
        output: impl Into<DeviceSliceMut<'o, T>>,
    ) -> Result<()> {
        let (data, indices, mut output) = (data.into(), indices.into(), output.into());
        Error::check_len(("output", output.len()), ("indices", indices.len()))?;
        let payload = data.payload_on(self, &mut output, ["data", "output"])?;
        let indices = indices.numbers_on(self, "indices")?;
        // SAFETY: the caller promises the range.
        let indices_are_within_input = unsafe { Promise::new() };
        self.run(GatherJob { indices, payload, indices_are_within_input })
    }

    /// Sets `output[indices[i]]` to `data[i]`, and leaves the rest of `output` as it is. Of repeated
    /// indices the last wins, as in a loop. It takes up to 8 bytes of scratch for each index. Waits.
    ///
    /// ```
    /// # let stream = rocprim::Device::best()?.stream()?;
    /// let mut output = stream.upload(b"....")?;
    /// stream.scatter(&stream.upload(b"abc")?, &stream.upload(&[2u32, 0, 2])?, &mut output)?;
    /// assert_eq!(output.to_vec()?, b"b.c.");
    /// # Ok::<(), rocprim::Error>(())
    /// ```
    ///
    /// # Errors
    /// Also [`Error::TooLarge`] past [`Segments::LIMIT`](crate::Segments::LIMIT) indices.
    pub fn scatter<'d, 'i, 'o, T: Pod, I: Integer>(
        &self,
        data: impl Into<DeviceSlice<'d, T>>,
        indices: impl Into<DeviceSlice<'i, I>>,
        output: impl Into<DeviceSliceMut<'o, T>>,
    ) -> Result<()> {
        let (indices, output) = (indices.into(), output.into());
        self.check_indices(indices, "indices", output.len())?;
        self.scatter_distinct(data, indices, output)
    }

    /// As [`scatter`](Self::scatter), with no check of the indices and no wait.
    ///
    /// # Safety
    /// Every index is within `output`.
    pub unsafe fn scatter_unchecked<'d, 'i, 'o, T: Pod, I: Integer>(
        &self,
        data: impl Into<DeviceSlice<'d, T>>,
        indices: impl Into<DeviceSlice<'i, I>>,
        output: impl Into<DeviceSliceMut<'o, T>>,
    ) -> Result<()> {
        self.scatter_distinct(data, indices, output)
    }

    /// The elements, last first.
    ///
    /// ```
    /// # let stream = rocprim::Device::best()?.stream()?;
    /// assert_eq!(stream.reverse(&stream.upload(b"abc")?)?.to_vec()?, b"cba");
    /// # Ok::<(), rocprim::Error>(())
    /// ```
    pub fn reverse<'d, T: Pod>(&self, data: impl Into<DeviceSlice<'d, T>>) -> Result<DeviceVec<T>> {
        let data = data.into();
        self.produce(data.len(), |output| self.reverse_into(data, output))
    }

    /// Writes the elements, last first, to another buffer.
    pub fn reverse_into<'d, 'o, T: Pod>(
        &self,
        data: impl Into<DeviceSlice<'d, T>>,
        output: impl Into<DeviceSliceMut<'o, T>>,
    ) -> Result<()> {
        let (data, mut output) = (data.into(), output.into());
        Error::check_len(("output", output.len()), ("data", data.len()))?;
        let moved = data.payload_on(self, &mut output, ["data", "output"])?;
        if moved.size == 0 {
            Ok(())
        } else {
            self.run(ReverseJob {
                input: Some(moved.input),
                output: moved.output,
                size: moved.size,
            })
        }
    }

    /// Reverses the elements where they are.
    pub fn reverse_in_place<'d, T: Pod>(
        &self,
        data: impl Into<DeviceSliceMut<'d, T>>,
    ) -> Result<()> {
        let mut data = data.into();
        let data = data.span_mut_on(self, "data")?;
        if size_of::<T>() == 0 {
            Ok(())
        } else {
            self.run(ReverseJob { input: None, output: data, size: size_of::<T>() })
        }
    }
}
