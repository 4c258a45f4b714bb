//! Checking the order of keys.

use super::job::FirstUnsortedJob;
use crate::{DeviceSlice, Element, Error, Result, Sort};

impl Sort<'_> {
    fn first_unsorted<K: Element>(
        &self,
        keys: DeviceSlice<'_, K>,
        operand: &'static str,
    ) -> Result<Option<usize>> {
        let job = FirstUnsortedJob {
            options: self.options::<K>(keys.len())?,
            keys: keys.span_on(self.stream, operand)?,
        };
        self.stream.waiting(|| self.stream.run(job))
    }

    pub(crate) fn check_sorted<K: Element>(
        &self,
        keys: DeviceSlice<'_, K>,
        operand: &'static str,
    ) -> Result<()> {
        self.first_unsorted(keys, operand)?
            .map_or(Ok(()), |at| Err(Error::NotSorted { operand, at }))
    }

    /// Whether the keys are already in this sort's order. Waits.
    ///
    /// ```
    /// # let stream = rocprim::Device::best()?.stream()?;
    /// let keys = stream.upload(&[3u32, 2, 2])?;
    /// assert!(stream.sort().descending().is_sorted(&keys)? && !stream.sort().is_sorted(&keys)?);
    /// # Ok::<(), rocprim::Error>(())
    /// ```
    ///
    /// # Errors
    /// The errors listed on [`Sort`].
    pub fn is_sorted<'k, K: Element>(&self, keys: impl Into<DeviceSlice<'k, K>>) -> Result<bool> {
        Ok(self.first_unsorted(keys.into(), "keys")?.is_none())
    }
}
