//! Float arithmetic that several families share.
//!
//! Every kernel is taken to round to nearest even and to keep denormals, as HIP's do.

use half::f16;

use super::value::Value;

pub trait Float: Value {
    const FRACTION_BITS: u32;
    const SIGN: u64 = 1 << (Self::BITS - 1);
    const QUIET: u64 = 1 << (Self::FRACTION_BITS - 1);
    /// The exponent field of an infinity or a NaN.
    const TOP_EXPONENT: i32 = (1 << (Self::BITS - 1 - Self::FRACTION_BITS)) - 1;
    const BIAS: i32 = Self::TOP_EXPONENT / 2;

    fn widen(self) -> f64;
    /// Rounds once.
    fn narrow(value: f64) -> Self;
    fn fma(self, factor: Self, addend: Self) -> Self;

    /// The biased field.
    fn exponent(self) -> i32 {
        (self.raw() >> Self::FRACTION_BITS) as i32 & Self::TOP_EXPONENT
    }

    fn fraction(self) -> u64 {
        self.raw() & ((1 << Self::FRACTION_BITS) - 1)
    }

    fn has_sign(self) -> bool {
        self.raw() & Self::SIGN != 0
    }

    fn with_sign(self, negative: bool) -> Self {
        Self::from_raw(self.raw() & !Self::SIGN | if negative { Self::SIGN } else { 0 })
    }

    fn is_a_nan(self) -> bool {
        self.exponent() == Self::TOP_EXPONENT && self.fraction() != 0
    }

    fn is_signalling(self) -> bool {
        self.is_a_nan() && self.raw() & Self::QUIET == 0
    }

    fn is_denormal(self) -> bool {
        self.exponent() == 0 && self.fraction() != 0
    }

    fn quieted(self) -> Self {
        Self::from_raw(self.raw() | Self::QUIET)
    }

    /// Times 2 to the power `exponent`, rounded once.
    fn scaled(self, exponent: i32) -> Self {
        unsafe extern "C" {
            safe fn ldexp(value: f64, exponent: i32) -> f64;
        }
        Self::narrow(ldexp(self.widen(), exponent))
    }
}

impl Float for f16 {
    const FRACTION_BITS: u32 = 10;

    fn widen(self) -> f64 {
        self.into()
    }

    /// `f16::from_f64` rounds twice. Rounding to odd first makes the second rounding the only one
    /// that counts (Boldo and Melquiond, "When double rounding is odd").
    fn narrow(value: f64) -> Self {
        let nearest = value as f32;
        let is_inexact = value.is_finite() && f64::from(nearest) != value;
        let towards_zero = nearest.to_bits() - u32::from(f64::from(nearest).abs() > value.abs());
        Self::from_f32(f32::from_bits(towards_zero | u32::from(is_inexact)))
    }

    fn fma(self, factor: Self, addend: Self) -> Self {
        Self::narrow(self.widen().mul_add(factor.widen(), addend.widen()))
    }
}

impl Float for f32 {
    const FRACTION_BITS: u32 = 23;

    fn widen(self) -> f64 {
        self.into()
    }

    fn narrow(value: f64) -> Self {
        value as Self
    }

    fn fma(self, factor: Self, addend: Self) -> Self {
        self.mul_add(factor, addend)
    }
}

impl Float for f64 {
    const FRACTION_BITS: u32 = 52;

    fn widen(self) -> f64 {
        self
    }

    fn narrow(value: f64) -> Self {
        value
    }

    fn fma(self, factor: Self, addend: Self) -> Self {
        self.mul_add(factor, addend)
    }
}

/// As C's `frexp`. An infinity or a NaN is its own mantissa, with an exponent of 0.
pub fn mantissa_and_exponent(value: f64) -> (f64, i32) {
    if value == 0.0 || !value.is_finite() {
        return (value, 0);
    }
    let lift = if value.is_denormal() { f64::FRACTION_BITS as i32 } else { 0 };
    let exponent = value.scaled(lift).exponent() - lift - f64::BIAS + 1;
    (value.scaled(-exponent), exponent)
}

/// The lesser, with -0 below +0. A NaN loses to a number.
pub fn min_number<T: Float>(a: T, b: T) -> T {
    choose(a, b, a < b || (a == b && a.has_sign()))
}

pub fn max_number<T: Float>(a: T, b: T) -> T {
    choose(a, b, a > b || (a == b && !a.has_sign()))
}

fn choose<T: Float>(a: T, b: T, a_wins: bool) -> T {
    match (a.is_a_nan(), b.is_a_nan()) {
        (true, true) => a.quieted(),
        (false, is_b_nan) if a_wins || is_b_nan => a,
        _ => b,
    }
}

/// Before gfx12, a signalling NaN wins a minimum or a maximum, and comes out quiet.
pub fn unless_signalling<T: Float>(choose: impl Fn(T, T) -> T) -> impl Fn(T, T) -> T {
    move |a, b| match [a, b].into_iter().find(|value| value.is_signalling()) {
        Some(nan) => nan.quieted(),
        None => choose(a, b),
    }
}

/// An instruction such as `v_rcp_f32`, which takes denormals for 0 going in and coming out.
///
/// Hardware is within 1 ulp, and the model rounds correctly. So a result that rests on one of these
/// alone may differ from a card's in its last bit.
pub fn approximation(exact: impl Fn(f64) -> f64) -> impl Fn(f32) -> f32 {
    let flush = |value: f32| if value.is_denormal() { 0.0f32.copysign(value) } else { value };
    move |value| flush(exact(flush(value).into()) as f32)
}
