//! The binary search that the crate's own closures make.

use crate::closure::expr::Expr;
use crate::{DeviceVec, Integer, traced};

/// The first position in `low..high` whose number is above `value`, or `high`. The numbers must rise.
#[traced]
pub(super) fn first_above<T: Integer>(
    numbers: &DeviceVec<T>,
    value: Expr<u64>,
    mut low: Expr<u32>,
    mut high: Expr<u32>,
) -> Expr<u32> {
    while low < high {
        let middle = low + (high - low) / 2;
        let is_above = numbers.get_or(middle, Expr::whole(0)) as u64 > value;
        (low, high) = if is_above { (low, middle) } else { (middle + 1, high) };
    }
    low
}
