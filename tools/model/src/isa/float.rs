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

/// What is left above the floor. Rounding never makes it 1.
pub fn fractional_part<T: Float>(value: T) -> T {
    let part = T::narrow(value.widen() - value.widen().floor());
    T::from_raw(part.raw() - u64::from(part.widen() == 1.0))
}

/// Two `f16`s in a word, each rounded towards zero.
pub fn pack_towards_zero(low: f32, high: f32) -> u32 {
    let half = |value: f32| {
        let nearest = f16::from_f32(value);
        u32::from(nearest.to_bits()) - u32::from(nearest.to_f32().abs() > value.abs())
    };
    half(low) | half(high) << 16
}

/// An instruction such as `v_rcp_f32`. In `f32`, it takes denormals for 0 going in and coming out.
///
/// Hardware is within about 1 ulp, and the model rounds correctly. So a result that rests on one of these
/// alone may differ from a card's in its last bit. In `f64` hardware gives about half of the bits, and
/// compilers refine them.
pub fn approximation<T: Float>(exact: fn(f64) -> f64) -> impl Fn(T) -> T {
    let flush = |value: T| {
        let is_flushed = T::BITS == 32 && value.is_denormal();
        if is_flushed { T::default().with_sign(value.has_sign()) } else { value }
    };
    move |value| flush(T::narrow(exact(flush(value).widen())))
}
