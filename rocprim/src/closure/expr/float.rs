//! Operations on floats.

use super::trace::record;
use super::value::leaf_of;
use super::{Expr, Operand};
use crate::closure::program::{Op, Unary};
use crate::{Float, Integer, bf16, f16};

/// Operations on floats. Every back end gives the same bits. A multiply and an add are fused only by
/// `mul_add`.
impl<T: Float> Expr<T> {
    /// The square root.
    pub fn sqrt(self) -> Self {
        self.unary(Unary::SquareRoot)
    }

    /// `self * factor + addend`, with no rounding between the multiply and the add.
    pub fn mul_add(self, factor: impl Operand<T>, addend: impl Operand<T>) -> Self {
        let operands = [self.leaf(), leaf_of(factor), leaf_of(addend)];
        Self::new(record(operands, T::TYPE, |[a, b, c]| Op::MultiplyAdd(a, b, c)))
    }

    /// The greatest whole number that is not above `self`.
    pub fn floor(self) -> Self {
        self.unary(Unary::RoundDown)
    }

    /// The least whole number that is not below `self`.
    pub fn ceil(self) -> Self {
        self.unary(Unary::RoundUp)
    }

    /// The nearest whole number. A tie goes away from zero.
    pub fn round(self) -> Self {
        self.unary(Unary::RoundHalfAway)
    }

    /// The nearest whole number. A tie goes to the even number.
    pub fn round_ties_even(self) -> Self {
        self.unary(Unary::RoundHalfEven)
    }

    /// The whole part, rounded towards zero.
    pub fn trunc(self) -> Self {
        self.unary(Unary::RoundTowardsZero)
    }

    /// `self - self.trunc()`.
    pub fn fract(self) -> Self {
        self - self.trunc()
    }

    /// `1 / self`.
    pub fn recip(self) -> Self {
        Self::whole(1) / self
    }

    /// `self` to a whole power, by repeated squaring.
    pub fn powi(self, exponent: impl Operand<i32>) -> Self {
        let exponent = Expr::of(exponent);
        if size_of::<T>() == 2 {
            return self.cast::<f32>().powi(exponent).cast();
        }
        let power = self.whole_power(exponent.unsigned_abs());
        exponent.is_below_zero().select(power.recip(), power)
    }

    /// The magnitude of `self`, with the sign of `sign`.
    pub fn copysign(self, sign: impl Operand<T>) -> Self {
        let magnitude = self.abs();
        Self::of(sign).has_sign_bit().select(-magnitude, magnitude)
    }

    /// Whether the sign bit is set, as it is in -0.
    pub fn is_sign_negative(self) -> Expr<bool> {
        self.has_sign_bit()
    }

    /// Whether the sign bit is clear.
    pub fn is_sign_positive(self) -> Expr<bool> {
        !self.has_sign_bit()
    }

    /// Whether `self` is +∞ or -∞.
    pub fn is_infinite(self) -> Expr<bool> {
        self.abs().eq(Self::constant(T::from_float(f64::INFINITY)))
    }

    /// Whether `self` is a NaN.
    pub fn is_nan(self) -> Expr<bool> {
        self.ne(self)
    }

    /// Whether `self` is neither infinite nor a NaN.
    pub fn is_finite(self) -> Expr<bool> {
        self.abs().lt(Self::constant(T::from_float(f64::INFINITY)))
    }
}

/// A float type that a closure can convert to and from its bits.
pub trait FloatBits: Float {
    /// The unsigned integer type of the same size.
    type Bits: Integer;
}

impl FloatBits for f16 {
    type Bits = u16;
}

impl FloatBits for bf16 {
    type Bits = u16;
}

impl FloatBits for f32 {
    type Bits = u32;
}

impl FloatBits for f64 {
    type Bits = u64;
}

impl<T: FloatBits> Expr<T> {
    /// The float's bits, as an unsigned integer.
    pub fn to_bits(self) -> Expr<T::Bits> {
        self.reinterpret()
    }

    /// The float that has these bits.
    pub fn from_bits(bits: impl Operand<T::Bits>) -> Self {
        Expr::<T::Bits>::new(leaf_of(bits).origin).reinterpret()
    }
}
