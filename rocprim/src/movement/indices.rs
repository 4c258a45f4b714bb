//! Checking that indices are in range.

use super::job::FirstOutOfRangeJob;
use crate::{DeviceSlice, Error, Integer, Result, Stream};

impl Stream {
    /// Fails with [`Error::BadIndex`] unless every index is within `0..len`. Waits.
    pub(crate) fn check_indices<I: Integer>(
        &self,
        indices: DeviceSlice<'_, I>,
        operand: &'static str,
        len: usize,
    ) -> Result<()> {
        let job = FirstOutOfRangeJob { indices: indices.numbers_on(self, operand)?, len };
        match self.waiting(|| self.run(job))? {
            Some(at) => Err(Error::BadIndex {
                operand,
                at,
                index: I::TYPE.integer(indices.read(at)?.to_word()),
                len,
            }),
            None => Ok(()),
        }
    }
}
