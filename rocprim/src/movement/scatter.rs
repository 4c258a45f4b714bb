//! Writing elements by index.

use super::job::{InvertJob, ScatterJob};
use crate::runtime::check::Check;
use crate::runtime::mailbox::Alarm;
use crate::{DeviceSlice, DeviceSliceMut, DeviceVec, Error, Integer, Pod, Result, Stream};

/// # Movement: scatter
///
/// Any call may give [`Error::LengthMismatch`], [`Error::WrongStream`] or [`Error::OutOfMemory`].
impl Stream {
    /// Sets `output[indices[i]]` to `data[i]`, and leaves the rest of `output` unchanged. Waits.
    ///
    /// If an index is repeated, its last element wins, as in a sequential loop. To combine such
    /// elements instead, use [`Reduce::scatter`](crate::Reduce::scatter). The call needs up to 8
    /// bytes of scratch for each index.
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
    /// Also [`Error::BadIndex`] for an index that is negative or past the end, and
    /// [`Error::TooLarge`] past [`Segments::LIMIT`](crate::Segments::LIMIT) indices.
    pub fn scatter<'d, 'i, 'o, T: Pod, I: Integer>(
        &self,
        data: impl Into<DeviceSlice<'d, T>>,
        indices: impl Into<DeviceSlice<'i, I>>,
        output: impl Into<DeviceSliceMut<'o, T>>,
    ) -> Result<()> {
        let (data, indices, output) = (data.into(), indices.into(), output.into());
        let check = self.index_check(indices, "indices", output.len());
        if size_of::<T>() == 0 {
            return check.run_around(|| self.move_to_indices(data, indices, output, None));
        }
        check.run_by(|alarm| self.move_to_indices(data, indices, output, Some(alarm)))
    }

    /// Like [`scatter`](Self::scatter), but does not check the indices and does not wait.
    ///
    /// # Safety
    /// Every index must be in `0..output.len()`.
    pub unsafe fn scatter_unchecked<'d, 'i, 'o, T: Pod, I: Integer>(
        &self,
        data: impl Into<DeviceSlice<'d, T>>,
        indices: impl Into<DeviceSlice<'i, I>>,
        output: impl Into<DeviceSliceMut<'o, T>>,
    ) -> Result<()> {
        self.scatter_distinct(data, indices, output)
    }

    /// Like [`scatter`](Self::scatter), but ignores an index that is negative or past the end, and
    /// does not wait.
    ///
    /// The call is fastest if the indices are distinct. If an index is repeated, its last element
    /// still wins.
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
    /// Also [`Error::TooLarge`] past [`Segments::LIMIT`](crate::Segments::LIMIT) indices.
    pub fn scatter_distinct<'d, 'i, 'o, T: Pod, I: Integer>(
        &self,
        data: impl Into<DeviceSlice<'d, T>>,
        indices: impl Into<DeviceSlice<'i, I>>,
        output: impl Into<DeviceSliceMut<'o, T>>,
    ) -> Result<()> {
        self.move_to_indices(data.into(), indices.into(), output.into(), None)
    }

    fn move_to_indices<T: Pod, I: Integer>(
        &self,
        data: DeviceSlice<'_, T>,
        indices: DeviceSlice<'_, I>,
        mut output: DeviceSliceMut<'_, T>,
        alarm: Option<Alarm<'_>>,
    ) -> Result<()> {
        Error::check_len(("data", data.len()), ("indices", indices.len()))?;
        Error::check_narrow("the number of indices to scatter", indices.len())?;
        let payload = data.payload_on(self, &mut output, ["data", "output"])?;
        let indices = indices.numbers_on(self, "indices")?;
        if payload.size == 0 { Ok(()) } else { self.run(ScatterJob { indices, payload, alarm }) }
    }

    /// Returns the inverse of a permutation: element `i` of the result is the position of `i` in
    /// `permutation`. This call does not wait.
    ///
    /// The input is not checked to be a permutation. A missing index gives `u32::MAX`, and a
    /// repeated index gives its first position.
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

    /// Like [`inverse_permutation`](Self::inverse_permutation), but writes to a buffer of any
    /// integer type. A missing index gives a value with every bit set.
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
}
