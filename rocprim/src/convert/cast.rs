//! Converting elements to another type, and filling a buffer with its own indices.

use super::job::CastJob;
use crate::storage::Storage;
use crate::{Buffer, DeviceSliceMut, DeviceVec, Element, Result, Stream};

/// Conversions. They do not wait, and may give
/// [`Error::LengthMismatch`](crate::Error::LengthMismatch),
/// [`Error::WrongStream`](crate::Error::WrongStream) or
/// [`Error::OutOfMemory`](crate::Error::OutOfMemory).
impl<T: Element, S: Storage> Buffer<T, S> {
    /// Returns the elements converted to another type, by the rules of `as`.
    ///
    /// A cast between integers wraps. A cast from a float to an integer saturates, and a NaN gives
    /// zero. A cast to a float rounds once, to the nearest value, and a NaN becomes the new type's
    /// `NAN`. A cast to the same type is a copy, which keeps every bit.
    ///
    /// ```
    /// # let stream = rocprim::Device::best()?.stream()?;
    /// assert_eq!(stream.upload(&[-1.5f32, 7.9, 300.0])?.cast::<u8>()?.to_vec()?, [0, 7, 255]);
    /// # Ok::<(), rocprim::Error>(())
    /// ```
    pub fn cast<U: Element>(&self) -> Result<DeviceVec<U>> {
        self.stream().produce(self.len(), |output| self.cast_into(output))
    }

    /// Like [`cast`](Self::cast), but writes to `output`.
    pub fn cast_into<'o, U: Element>(
        &self,
        output: impl Into<DeviceSliceMut<'o, U>>,
    ) -> Result<()> {
        let (stream, mut output) = (self.stream(), output.into());
        let output = output.results_on(stream, "output", ("the buffer", self.len()))?;
        stream.run(CastJob { input: Some(self.numbers_on(stream, "the buffer")?), output })
    }
}

/// # Convert: indices as elements
impl Stream {
    /// Returns a new buffer of the `len` numbers 0, 1, 2 and so on.
    ///
    /// ```
    /// # let stream = rocprim::Device::best()?.stream()?;
    /// assert_eq!(stream.iota::<u32>(3)?.to_vec()?, [0, 1, 2]);
    /// # Ok::<(), rocprim::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::TooLarge`](crate::Error::TooLarge) if `T` cannot hold each of the numbers exactly,
    /// or [`Error::OutOfMemory`](crate::Error::OutOfMemory).
    pub fn iota<T: Element>(&self, len: usize) -> Result<DeviceVec<T>> {
        T::TYPE.check_holds(len.saturating_sub(1))?;
        self.produce(len, |output| self.iota_into(output))
    }

    /// Sets each element to its index, as [`iota`](Self::iota) does.
    pub fn iota_into<'o, T: Element>(
        &self,
        output: impl Into<DeviceSliceMut<'o, T>>,
    ) -> Result<()> {
        let mut output = output.into();
        let len = output.len();
        T::TYPE.check_holds(len.saturating_sub(1))?;
        self.run(CastJob {
            input: None,
            output: output.results_on(self, "output", ("itself", len))?,
        })
    }
}
