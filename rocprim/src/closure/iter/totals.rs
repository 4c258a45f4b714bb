//! The calls that end a chain by reducing its items.

use super::reduction::NO_POSITION;
use super::{All, Columns, Destination, Iter, Segmented, Whole};
use crate::closure::expr::{Operand, Value};
use crate::closure::lowering::fold::Purpose;
use crate::op::{Max, Min};
use crate::{DeviceVec, Element, Result};

/// Reductions to a host value. Each call waits. The errors are listed on [`Iter`].
impl<'a, T: Value, P> Iter<'a, T, P, Whole> {
    /// The fold of `start` and all the items. The operator follows the rules of
    /// [`scan`](Self::scan).
    ///
    /// ```
    /// # let stream = rocprim::Device::best()?.stream()?;
    /// let x = stream.upload(&[3i32, -4, 1])?;
    /// let range = x.iter().map(|x| (x, x)).reduce((i32::MAX, i32::MIN), |a, b| (a.0.min(b.0), a.1.max(b.1)))?;
    /// assert_eq!(range, (-4, 3));
    /// # Ok::<(), rocprim::Error>(())
    /// ```
    pub fn reduce<R: Operand<T>>(
        self,
        start: T,
        operator: impl FnOnce(T::Traced, T::Traced) -> R,
    ) -> Result<T> {
        self.reduction(Purpose::Reduction, start, operator).read()
    }

    /// The number of items.
    pub fn count(self) -> Result<usize> {
        Ok(self.counting().read()? as usize)
    }

    /// Whether the closure is true for some item.
    pub fn any<R: Operand<bool>>(self, closure: impl FnOnce(T::Traced) -> R + 'a) -> Result<bool> {
        self.map(closure).finding_any().read()
    }

    /// Whether the closure is true for every item.
    pub fn all<R: Operand<bool>>(self, closure: impl FnOnce(T::Traced) -> R + 'a) -> Result<bool> {
        self.map(closure).finding_all().read()
    }
}

impl<'a, T: Value> Iter<'a, T, All, Whole> {
    /// The index of the first item for which the closure is true. The call waits.
    pub fn position<R: Operand<bool>>(
        self,
        closure: impl FnOnce(T::Traced) -> R + 'a,
    ) -> Result<Option<usize>> {
        let first = self.map(closure).finding_position().read()?;
        Ok((first != NO_POSITION).then_some(first as usize))
    }
}

/// Reductions of numbers to a host value. Each call waits.
impl<T: Element, P> Iter<'_, T, P, Whole> {
    /// The sum of the items, or 0 if there are none. Integers wrap, and 16-bit floats are added as
    /// `f32`.
    pub fn sum(self) -> Result<T> {
        self.summing().read()
    }

    /// The least item, or `None` if there are no items. If any item is a NaN, the result is a NaN,
    /// as in [`Stream::min`](crate::Stream::min).
    pub fn min(self) -> Result<Option<T>> {
        let (least, exists) = self.finding(Min).read()?;
        Ok(exists.then_some(least))
    }

    /// The greatest item, or `None` if there are no items. If any item is a NaN, the result is a
    /// NaN.
    pub fn max(self) -> Result<Option<T>> {
        let (greatest, exists) = self.finding(Max).read()?;
        Ok(exists.then_some(greatest))
    }
}

/// Reductions of each segment, to a new buffer. These calls do not wait. Each returns the values
/// that its `_into` twin writes.
impl<'a, T: Value, P> Iter<'a, T, P, Segmented> {
    /// The fold of `start` and the items of each segment.
    pub fn reduce<R: Operand<T>>(
        self,
        start: T,
        operator: impl FnOnce(T::Traced, T::Traced) -> R,
    ) -> Result<T::Buffers>
    where
        T: Columns,
    {
        self.reduction(Purpose::Reduction, start, operator).collect()
    }

    /// The number of items in each segment.
    pub fn count(self) -> Result<DeviceVec<u64>> {
        self.counting().collect()
    }

    /// Whether the closure is true for some item of each segment.
    pub fn any<R: Operand<bool>>(
        self,
        closure: impl FnOnce(T::Traced) -> R + 'a,
    ) -> Result<DeviceVec<u8>> {
        self.map(closure).finding_any().collect()
    }

    /// Whether the closure is true for every item of each segment.
    pub fn all<R: Operand<bool>>(
        self,
        closure: impl FnOnce(T::Traced) -> R + 'a,
    ) -> Result<DeviceVec<u8>> {
        self.map(closure).finding_all().collect()
    }
}

impl<'a, T: Value> Iter<'a, T, All, Segmented> {
    /// For each segment, the index of the first item for which the closure is true. See
    /// [`position_into`](Self::position_into) for the details. The call does not wait.
    pub fn position<R: Operand<bool>>(
        self,
        closure: impl FnOnce(T::Traced) -> R + 'a,
    ) -> Result<DeviceVec<u64>> {
        self.map(closure).finding_position().collect()
    }
}

/// Reductions of each segment's numbers, to a new buffer. These calls do not wait.
impl<T: Element, P> Iter<'_, T, P, Segmented> {
    /// The sum of each segment.
    pub fn sum(self) -> Result<DeviceVec<T>> {
        self.summing().collect()
    }

    /// The least item of each segment, by the rules of [`min_into`](Self::min_into).
    pub fn min(self) -> Result<DeviceVec<T>> {
        self.finding(Min).map(|(least, _)| least).collect()
    }

    /// The greatest item of each segment, by the rules of [`max_into`](Self::max_into).
    pub fn max(self) -> Result<DeviceVec<T>> {
        self.finding(Max).map(|(greatest, _)| greatest).collect()
    }
}

/// Reductions that leave their results on the device, and do not wait. The output must have one
/// element for each segment, or a single element if the chain has no segments.
impl<'a, T: Value, P, S> Iter<'a, T, P, S> {
    /// Writes the fold of `start` and the items.
    pub fn reduce_into<R: Operand<T>>(
        self,
        start: T,
        operator: impl FnOnce(T::Traced, T::Traced) -> R,
        output: impl Destination<T>,
    ) -> Result<()> {
        self.reduction(Purpose::Reduction, start, operator).write_to(output)
    }

    /// Writes the number of items.
    pub fn count_into(self, output: impl Destination<u64>) -> Result<()> {
        self.counting().write_to(output)
    }

    /// Writes a `u8`: 1 if the closure is true for some item, or else 0.
    pub fn any_into<R: Operand<bool>>(
        self,
        closure: impl FnOnce(T::Traced) -> R + 'a,
        output: impl Destination<bool>,
    ) -> Result<()> {
        self.map(closure).finding_any().write_to(output)
    }

    /// Writes a `u8`: 1 if the closure is true for every item, or else 0.
    pub fn all_into<R: Operand<bool>>(
        self,
        closure: impl FnOnce(T::Traced) -> R + 'a,
        output: impl Destination<bool>,
    ) -> Result<()> {
        self.map(closure).finding_all().write_to(output)
    }
}

impl<'a, T: Value, S> Iter<'a, T, All, S> {
    /// Writes the index of the first item for which the closure is true, or `u64::MAX` if there is
    /// no such item. The index counts from the start of the segment. The call does not wait.
    pub fn position_into<R: Operand<bool>>(
        self,
        closure: impl FnOnce(T::Traced) -> R + 'a,
        output: impl Destination<u64>,
    ) -> Result<()> {
        self.map(closure).finding_position().write_to(output)
    }
}

/// Reductions of numbers that leave their results on the device, and do not wait.
impl<T: Element, P, S> Iter<'_, T, P, S> {
    /// Writes the sum.
    pub fn sum_into(self, output: impl Destination<T>) -> Result<()> {
        self.summing().write_to(output)
    }

    /// Writes the least item, or a NaN if any item is a NaN. With no items, writes the type's
    /// greatest value, which is +∞ for a float.
    pub fn min_into(self, output: impl Destination<T>) -> Result<()> {
        self.finding(Min).map(|(least, _)| least).write_to(output)
    }

    /// Writes the greatest item, or a NaN if any item is a NaN. With no items, writes the type's
    /// least value, which is -∞ for a float.
    pub fn max_into(self, output: impl Destination<T>) -> Result<()> {
        self.finding(Max).map(|(greatest, _)| greatest).write_to(output)
    }
}
