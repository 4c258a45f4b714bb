//! Checking the order of keys.

use super::job::FirstUnsortedJob;
use crate::runtime::check::Check;
use crate::runtime::mailbox::Alarm;
use crate::{DeviceSlice, Element, Error, Result, Sort, Stream};

/// Some keys, and their name for an error.
type Operand<'a, K> = (DeviceSlice<'a, K>, &'static str);

/// A check that each operand is in a sort's order.
#[must_use]
pub(crate) struct OrderCheck<'a, K: Element, const OPERANDS: usize> {
    order: &'a Sort<'a>,
    operands: [Operand<'a, K>; OPERANDS],
}

impl<K: Element, const OPERANDS: usize> OrderCheck<'_, K, OPERANDS> {
    fn first_unsorted(
        &self,
        (keys, operand): Operand<'_, K>,
        alarm: Option<Alarm<'_>>,
    ) -> Result<Option<usize>> {
        let options = self.order.options::<K>(keys.len())?;
        let keys = keys.span_on(self.stream(), operand)?;
        self.stream().run(FirstUnsortedJob { options, keys, alarm })
    }
}

impl<K: Element, const OPERANDS: usize> Check for OrderCheck<'_, K, OPERANDS> {
    fn stream(&self) -> &Stream {
        self.order.stream
    }

    fn queue(&self, alarm: Alarm<'_>) -> Result<()> {
        let queue = |&operand| self.first_unsorted(operand, Some(alarm)).map(drop);
        self.operands.iter().try_for_each(queue)
    }

    fn find_fault(&self) -> Result<()> {
        self.operands.iter().try_for_each(|&(keys, operand)| {
            let first = self.first_unsorted((keys, operand), None)?;
            first.map_or(Ok(()), |at| Err(Error::NotSorted { operand, at }))
        })
    }
}

impl Sort<'_> {
    pub(crate) fn order_check<'a, K: Element, const OPERANDS: usize>(
        &'a self,
        operands: [Operand<'a, K>; OPERANDS],
    ) -> OrderCheck<'a, K, OPERANDS> {
        OrderCheck { order: self, operands }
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
        let check = self.order_check([(keys.into(), "keys")]);
        Ok(!self.stream.is_alarmed_by(|alarm| check.queue(alarm))?)
    }
}
