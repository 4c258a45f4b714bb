//! Totals of floats that keep more than an `f64` does. `shim/device/elementwise/floats.hpp` has the twins of some.

use bytemuck::{Pod, Zeroable};

use crate::Element;

/// The nearest number of the type. A NaN is the type's `NAN`, since CPUs differ in the NaNs that they make.
pub(super) fn rounded<T: Element>(float: f64) -> T {
    // It chooses between words. The compiler may take any NaN for another, and so drop a choice between floats.
    let [nan, number] = [f64::NAN, float].map(|float| T::from_float(float).to_word());
    T::from_word(if float.is_nan() { nan } else { number })
}

/// A sum, with what its additions rounded away (Neumaier, 1974). Its value never falls as a number that is not negative
/// is added.
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct CompensatedSum {
    rounded: f64,
    /// How much too great that is. It is subtracted, since adding +0 would turn -0 into +0.
    excess: f64,
}

impl CompensatedSum {
    /// It changes nothing that it is added to.
    pub(super) const NOTHING: Self = Self::of(-0.0);

    pub(super) const fn of(number: f64) -> Self {
        Self { rounded: number, excess: 0.0 }
    }

    pub(super) fn plus(self, other: Self) -> Self {
        let (a, b) = (self.rounded, other.rounded);
        let rounded = a + b;
        let taken_of_b = rounded - a;
        let excess = ((rounded - taken_of_b) - a) + (taken_of_b - b);
        Self { rounded, excess: self.excess + (other.excess + excess) }
    }

    pub(super) fn value(self) -> f64 {
        // After an infinity, the excess is a NaN.
        if self.excess.is_finite() { self.rounded - self.excess } else { self.rounded }
    }
}

/// A number as significand × 2^exponent, so that a part of a product can be outside the range of an `f64`.
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct SplitFloat {
    /// Its magnitude is in [0.5, 1), unless it is a zero, an infinity or a NaN.
    pub significand: f64,
    pub exponent: i64,
}

impl SplitFloat {
    pub(super) fn of(number: f64) -> Self {
        let (significand, exponent) = libm::frexp(number);
        Self { significand, exponent: exponent.into() }
    }

    pub(super) fn times(self, other: Self) -> Self {
        let product = self.significand * other.significand;
        let is_small = product.abs() < 0.5;
        Self {
            significand: if is_small { 2.0 * product } else { product },
            exponent: self.exponent + other.exponent - i64::from(is_small),
        }
    }

    pub(super) fn value(self) -> f64 {
        const PAST_EVERY_FLOAT: i64 = 4096;
        libm::ldexp(
            self.significand,
            self.exponent.clamp(-PAST_EVERY_FLOAT, PAST_EVERY_FLOAT) as i32,
        )
    }
}
