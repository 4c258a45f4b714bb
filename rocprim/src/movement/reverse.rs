//! Reversing a buffer.

use super::job::ReverseJob;
use crate::{DeviceSlice, DeviceSliceMut, DeviceVec, Error, Pod, Result, Stream};

/// # Movement: reverse
///
/// No call waits, and any may give [`Error::LengthMismatch`], [`Error::WrongStream`] or
/// [`Error::OutOfMemory`].
impl Stream {
    /// Returns the elements in reverse order.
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

    /// Writes the elements to another buffer in reverse order.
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

    /// Reverses the elements in place.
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
