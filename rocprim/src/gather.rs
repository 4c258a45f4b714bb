//! Gathers of rows, and gathers that never wait.

use crate::backend::jobs::GatherOrJob;
use crate::memory::{Payload, bytes_of};
use crate::{DeviceSlice, DeviceSliceMut, DeviceVec, Error, Integer, Pod, Result, Stream};

/// The number of rows in `len` elements.
fn row_count(len: usize, width: usize) -> Result<usize> {
    if len.checked_rem(width) != Some(0) {
        let why =
            format!("the data has {len} elements, which are not a whole number of rows of {width}");
        return Err(Error::InvalidArgument(why));
    }
    Ok(len / width)
}

/// The length of the result, once the data is found to be rows.
fn gathered_len(data_len: usize, width: usize, index_count: usize) -> Result<usize> {
    row_count(data_len, width)?;
    let len = index_count as u128 * width as u128;
    Error::check_limit("the length of the gathered rows", len, isize::MAX as u128)?;
    Ok(len as usize)
}

/// More gathers. In those with `_or`, an index that is negative or past the end gives the default, so they never wait.
///
/// Any call may give [`Error::LengthMismatch`], [`Error::WrongStream`] or [`Error::OutOfMemory`]; and for rows,
/// [`Error::InvalidArgument`] unless the data is a whole number of them.
impl Stream {
    /// `data[indices[i]]` for each `i`, or else `default`.
    ///
    /// ```
    /// # let stream = rocprim::Device::best()?.stream()?;
    /// let (letters, indices) = (stream.upload(b"abcdef")?, stream.upload(&[2i32, -1, 0])?);
    /// assert_eq!(stream.gather_or(&letters, &indices, b'.')?.to_vec()?, b"c.a");
    /// assert_eq!(stream.gather_rows_or(&letters, 2, &indices, b'.')?.to_vec()?, b"ef..ab");
    /// # Ok::<(), rocprim::Error>(())
    /// ```
    pub fn gather_or<'d, 'i, T: Pod, I: Integer>(
        &self,
        data: impl Into<DeviceSlice<'d, T>>,
        indices: impl Into<DeviceSlice<'i, I>>,
        default: T,
    ) -> Result<DeviceVec<T>> {
        self.gather_rows_or(data, 1, indices, default)
    }

    /// As [`gather_or`](Self::gather_or), to a buffer.
    pub fn gather_or_into<'d, 'i, 'o, T: Pod, I: Integer>(
        &self,
        data: impl Into<DeviceSlice<'d, T>>,
        indices: impl Into<DeviceSlice<'i, I>>,
        default: T,
        output: impl Into<DeviceSliceMut<'o, T>>,
    ) -> Result<()> {
        self.gather_rows_or_into(data, 1, indices, default, output)
    }

    /// Row `indices[i]` for each `i`, where the data is rows of `width` elements. As [`gather`](Self::gather) does, it
    /// checks the indices, and waits for that.
    ///
    /// # Errors
    /// Also [`Error::BadIndex`].
    pub fn gather_rows<'d, 'i, T: Pod, I: Integer>(
        &self,
        data: impl Into<DeviceSlice<'d, T>>,
        width: usize,
        indices: impl Into<DeviceSlice<'i, I>>,
    ) -> Result<DeviceVec<T>> {
        let (data, indices) = (data.into(), indices.into());
        let len = gathered_len(data.len(), width, indices.len())?;
        self.produce(len, |output| self.gather_rows_into(data, width, indices, output))
    }

    /// As [`gather_rows`](Self::gather_rows), to a buffer. Waits.
    pub fn gather_rows_into<'d, 'i, 'o, T: Pod, I: Integer>(
        &self,
        data: impl Into<DeviceSlice<'d, T>>,
        width: usize,
        indices: impl Into<DeviceSlice<'i, I>>,
        output: impl Into<DeviceSliceMut<'o, T>>,
    ) -> Result<()> {
        let (data, indices) = (data.into(), indices.into());
        self.check_indices(indices, "indices", row_count(data.len(), width)?)?;
        self.gather_rows_or_into(data, width, indices, T::zeroed(), output)
    }

    /// Row `indices[i]` for each `i`, or else a row that is filled with `default`.
    pub fn gather_rows_or<'d, 'i, T: Pod, I: Integer>(
        &self,
        data: impl Into<DeviceSlice<'d, T>>,
        width: usize,
        indices: impl Into<DeviceSlice<'i, I>>,
        default: T,
    ) -> Result<DeviceVec<T>> {
        let (data, indices) = (data.into(), indices.into());
        let len = gathered_len(data.len(), width, indices.len())?;
        self.produce(len, |output| self.gather_rows_or_into(data, width, indices, default, output))
    }

    /// As [`gather_rows_or`](Self::gather_rows_or), to a buffer.
    pub fn gather_rows_or_into<'d, 'i, 'o, T: Pod, I: Integer>(
        &self,
        data: impl Into<DeviceSlice<'d, T>>,
        width: usize,
        indices: impl Into<DeviceSlice<'i, I>>,
        default: T,
        output: impl Into<DeviceSliceMut<'o, T>>,
    ) -> Result<()> {
        let (data, indices, mut output) = (data.into(), indices.into(), output.into());
        let len = gathered_len(data.len(), width, indices.len())?;
        Error::check_len(("output", output.len()), ("the result", len))?;
        let elements = data.payload_on(self, &mut output, ["data", "output"])?;
        let indices = indices.numbers_on(self, "indices")?;
        if elements.output.bytes() == 0 {
            return Ok(());
        }
        let payload = Payload { size: width * elements.size, ..elements };
        self.run(GatherOrJob { indices, payload, default: bytes_of(&[default]) })
    }
}
