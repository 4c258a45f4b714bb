//! Float accumulators with more precision or more range than an `f64`. Some have device
//! counterparts in `shim/device/block/floats.hpp`.

use bytemuck::{Pod, Zeroable};

/// A compensated sum (Neumaier, 1974), which also tracks the rounding error of its additions.
/// Adding a non-negative number never lowers its value.
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct CompensatedSum {
    rounded: f64,
    /// The amount by which `rounded` exceeds the exact sum. The error is stored with this sign so
    /// that it can be subtracted: adding +0 would turn a sum of -0 into +0.
    excess: f64,
}

impl CompensatedSum {
    /// The identity of addition. It is -0, because adding +0 would change -0.
    pub(crate) const NOTHING: Self = Self::of(-0.0);

    pub(crate) const fn of(number: f64) -> Self {
        Self { rounded: number, excess: 0.0 }
    }

    #[inline]
    pub(crate) fn plus(self, other: Self) -> Self {
        let (a, b) = (self.rounded, other.rounded);
        let rounded = a + b;
        let taken_of_b = rounded - a;
        let excess = ((rounded - taken_of_b) - a) + (taken_of_b - b);
        Self { rounded, excess: self.excess + (other.excess + excess) }
    }

    /// Two numbers that add up to the sum. The second is the small correction.
    #[inline]
    pub(crate) fn terms(self) -> (f64, f64) {
        // Once the sum has been infinite, `excess` is a NaN and must be ignored.
        (self.rounded, if self.excess.is_finite() { -self.excess } else { -0.0 })
    }

    #[inline]
    pub(crate) fn value(self) -> f64 {
        let (rounded, correction) = self.terms();
        rounded + correction
    }
}

/// A number stored as significand × 2^exponent, so that a partial product may be outside the range
/// of an `f64`.
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct SplitFloat {
    /// The magnitude is in [0.5, 1), unless the number is a zero, an infinity or a NaN.
    pub significand: f64,
    pub exponent: i64,
}

impl SplitFloat {
    pub(crate) fn of(number: f64) -> Self {
        let (significand, exponent) = libm::frexp(number);
        Self { significand, exponent: exponent.into() }
    }

    #[inline]
    pub(crate) fn times(self, other: Self) -> Self {
        let product = self.significand * other.significand;
        let is_small = product.abs() < 0.5;
        Self {
            significand: if is_small { 2.0 * product } else { product },
            exponent: self.exponent + other.exponent - i64::from(is_small),
        }
    }

    #[inline]
    pub(crate) fn value(self) -> f64 {
        const PAST_EVERY_FLOAT: i64 = 4096;
        libm::ldexp(
            self.significand,
            self.exponent.clamp(-PAST_EVERY_FLOAT, PAST_EVERY_FLOAT) as i32,
        )
    }
}
