//! Reading elements or rows by index.

use super::job::GatherJob;
use crate::runtime::check::Check;
use crate::runtime::mailbox::Alarm;
use crate::runtime::memory::{Payload, bytes_of};
use crate::{DeviceSlice, DeviceSliceMut, DeviceVec, Error, Integer, Pod, Result, Stream};

/// The number of rows in `len` elements.
pub(crate) fn row_count(operand: &str, len: usize, width: usize) -> Result<usize> {
    if len.checked_rem(width) != Some(0) {
        let why = format!(
            "the {operand} has {len} elements, which are not a whole number of rows of {width}"
        );
        return Err(Error::InvalidArgument(why));
    }
    Ok(len / width)
}

/// Checks that the data is a whole number of rows, and returns the length of the result.
fn gathered_len(data_len: usize, width: usize, index_count: usize) -> Result<usize> {
    row_count("data", data_len, width)?;
    let len = index_count as u128 * width as u128;
    Error::check_limit("the length of the gathered rows", len, isize::MAX as u128)?;
    Ok(len as usize)
}

/// # Movement: gather
///
/// A gather first checks its indices, and waits for the result of that check. An index that is
/// negative or past the end gives [`Error::BadIndex`]. The `_or` calls return a default value for
/// such an index instead, so they never wait.
///
/// Any call may give [`Error::LengthMismatch`], [`Error::WrongStream`] or [`Error::OutOfMemory`]. A
/// gather of rows gives [`Error::InvalidArgument`] unless the data is a whole number of rows.
impl Stream {
    /// Returns `data[indices[i]]` for each `i`. Waits.
    ///
    /// A call within segments returns indices that count from their segment's start. To gather by
    /// such indices, first add [`Segments::begins`](crate::Segments::begins) to them.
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
        self.gather_rows(data, 1, indices)
    }

    /// Sets `output[i]` to `data[indices[i]]`. Waits.
    pub fn gather_into<'d, 'i, 'o, T: Pod, I: Integer>(
        &self,
        data: impl Into<DeviceSlice<'d, T>>,
        indices: impl Into<DeviceSlice<'i, I>>,
        output: impl Into<DeviceSliceMut<'o, T>>,
    ) -> Result<()> {
        let (data, indices) = (data.into(), indices.into());
        self.index_check(indices, "indices", data.len()).run()?;
        // SAFETY: the check found every index in range, and the indices cannot change while
        // they are borrowed.
        unsafe { self.gather_into_unchecked(data, indices, output) }
    }

    /// Like [`gather_into`](Self::gather_into), but does not check the indices and does not wait.
    ///
    /// # Safety
    /// Every index must be in `0..data.len()`.
    pub unsafe fn gather_into_unchecked<'d, 'i, 'o, T: Pod, I: Integer>(
        &self,
        data: impl Into<DeviceSlice<'d, T>>,
        indices: impl Into<DeviceSlice<'i, I>>,
        output: impl Into<DeviceSliceMut<'o, T>>,
    ) -> Result<()> {
        let (indices, output) = (indices.into(), output.into());
        Error::check_len(("output", output.len()), ("indices", indices.len()))?;
        self.gather_or_into(data, indices, T::zeroed(), output)
    }

    /// Returns `data[indices[i]]` for each `i`, or `default` where the index is out of range.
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

    /// Like [`gather_or`](Self::gather_or), but writes to `output`.
    pub fn gather_or_into<'d, 'i, 'o, T: Pod, I: Integer>(
        &self,
        data: impl Into<DeviceSlice<'d, T>>,
        indices: impl Into<DeviceSlice<'i, I>>,
        default: T,
        output: impl Into<DeviceSliceMut<'o, T>>,
    ) -> Result<()> {
        self.gather_rows_or_into(data, 1, indices, default, output)
    }

    /// Returns row `indices[i]` of the data for each `i`, where a row has `width` elements. Like
    /// [`gather`](Self::gather), it checks the indices. Waits.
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
        let check = self.index_check(indices, "indices", row_count("data", data.len(), width)?);
        // An error discards the new buffer, so the gather itself can make the check.
        self.produce(len, |output| {
            if size_of::<T>() == 0 {
                return self.gather_rows_into(data, width, indices, output);
            }
            check.run_by(|alarm| {
                self.move_rows((data, width), indices, T::zeroed(), output.into(), Some(alarm))
            })
        })
    }

    /// Like [`gather_rows`](Self::gather_rows), but writes to `output`. Waits.
    pub fn gather_rows_into<'d, 'i, 'o, T: Pod, I: Integer>(
        &self,
        data: impl Into<DeviceSlice<'d, T>>,
        width: usize,
        indices: impl Into<DeviceSlice<'i, I>>,
        output: impl Into<DeviceSliceMut<'o, T>>,
    ) -> Result<()> {
        let (data, indices) = (data.into(), indices.into());
        self.index_check(indices, "indices", row_count("data", data.len(), width)?).run()?;
        self.gather_rows_or_into(data, width, indices, T::zeroed(), output)
    }

    /// Returns row `indices[i]` of the data for each `i`, or a row filled with `default` where the
    /// index is out of range.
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

    /// Like [`gather_rows_or`](Self::gather_rows_or), but writes to `output`.
    pub fn gather_rows_or_into<'d, 'i, 'o, T: Pod, I: Integer>(
        &self,
        data: impl Into<DeviceSlice<'d, T>>,
        width: usize,
        indices: impl Into<DeviceSlice<'i, I>>,
        default: T,
        output: impl Into<DeviceSliceMut<'o, T>>,
    ) -> Result<()> {
        self.move_rows((data.into(), width), indices.into(), default, output.into(), None)
    }

    fn move_rows<T: Pod, I: Integer>(
        &self,
        (data, width): (DeviceSlice<'_, T>, usize),
        indices: DeviceSlice<'_, I>,
        default: T,
        mut output: DeviceSliceMut<'_, T>,
        alarm: Option<Alarm<'_>>,
    ) -> Result<()> {
        let len = gathered_len(data.len(), width, indices.len())?;
        Error::check_len(("output", output.len()), ("the result", len))?;
        let elements = data.payload_on(self, &mut output, ["data", "output"])?;
        let indices = indices.numbers_on(self, "indices")?;
        if elements.output.bytes() == 0 {
            return Ok(());
        }
        let payload = Payload { size: width * elements.size, ..elements };
        self.run(GatherJob { indices, payload, default: bytes_of(&[default]), alarm })
    }
}
