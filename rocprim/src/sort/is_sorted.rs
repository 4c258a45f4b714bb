//! Checking the order of keys.

use super::job::FirstUnsortedJob;
use crate::runtime::mailbox::Alarm;
use crate::{DeviceSlice, Element, Error, Result, Sort};

/// Some keys, and their name for an error.
type Operand<'a, K> = (DeviceSlice<'a, K>, &'static str);

impl Sort<'_> {
    fn first_unsorted<K: Element>(
        &self,
        (keys, operand): Operand<'_, K>,
        alarm: Option<Alarm<'_>>,
    ) -> Result<Option<usize>> {
        let options = self.options::<K>(keys.len())?;
        self.stream.run(FirstUnsortedJob {
            options,
            keys: keys.span_on(self.stream, operand)?,
            alarm,
        })
    }

    /// Queues the checks and then `work`. If a check fails, `work` may not run.
    fn queue_checks<K: Element>(
        &self,
        operands: &[Operand<'_, K>],
        alarm: Alarm<'_>,
        work: impl FnOnce() -> Result<()>,
    ) -> Result<()> {
        for &operand in operands {
            if self.first_unsorted(operand, Some(alarm))?.is_some() {
                alarm.raise();
            }
        }
        if alarm.is_raised() { Ok(()) } else { work() }
    }

    /// Fails unless every operand is sorted. `work` must raise the alarm if an operand is not. Waits.
    pub(crate) fn check_sorted_by<K: Element>(
        &self,
        operands: &[Operand<'_, K>],
        work: impl FnOnce(Alarm<'_>) -> Result<()>,
    ) -> Result<()> {
        if !self.stream.is_alarmed_by(work)? {
            return Ok(());
        }
        operands.iter().try_for_each(|&(keys, operand)| {
            let first = self.first_unsorted((keys, operand), None)?;
            first.map_or(Ok(()), |at| Err(Error::NotSorted { operand, at }))
        })
    }

    /// Fails unless every operand is sorted. `work` may run on unsorted keys, so it must write only to
    /// a buffer that an error discards. Waits.
    pub(crate) fn check_sorted_around<K: Element>(
        &self,
        operands: &[Operand<'_, K>],
        work: impl FnOnce() -> Result<()>,
    ) -> Result<()> {
        self.check_sorted_by(operands, |alarm| self.queue_checks(operands, alarm, work))
    }

    pub(crate) fn check_sorted<K: Element>(&self, operands: &[Operand<'_, K>]) -> Result<()> {
        self.check_sorted_around(operands, || Ok(()))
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
        let check =
            |alarm: Alarm<'_>| self.queue_checks(&[(keys.into(), "keys")], alarm, || Ok(()));
        Ok(!self.stream.is_alarmed_by(check)?)
    }
}
