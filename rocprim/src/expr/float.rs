//! The operations of floats.

use super::trace::record;
use super::value::leaf_of;
use super::{Expr, Operand};
use crate::backend::program::{Binary, Op, Unary};
use crate::{Float, Integer, bf16, f16};

/// Every back end gives the same bits, but for those of a NaN, and the last ones of `exp`, `ln`, `tanh` and
/// `powf`. A multiply and an add are fused only by `mul_add`.
impl<T: Float> Expr<T> {
    /// The square root.
    pub fn sqrt(self) -> Self {
        self.unary(Unary::SquareRoot)
    }

    /// `self * factor + addend`, with no rounding between the two.
    pub fn mul_add(self, factor: impl Operand<T>, addend: impl Operand<T>) -> Self {
        let operands = [self.leaf(), leaf_of(factor), leaf_of(addend)];
        Self::new(record(operands, T::TYPE, |[a, b, c]| Op::MultiplyAdd(a, b, c)))
    }

    /// The greatest whole number that is not above it.
    pub fn floor(self) -> Self {
        self.unary(Unary::RoundDown)
    }

    /// The least whole number that is not below it.
    pub fn ceil(self) -> Self {
        self.unary(Unary::RoundUp)
    }

    /// The nearest whole number. A tie goes away from zero.
    pub fn round(self) -> Self {
        self.unary(Unary::RoundHalfAway)
    }

    /// e to this power.
    pub fn exp(self) -> Self {
        self.unary(Unary::Exponential)
    }

    /// The natural logarithm.
    pub fn ln(self) -> Self {
        self.unary(Unary::Logarithm)
    }

    /// The hyperbolic tangent.
    pub fn tanh(self) -> Self {
        self.unary(Unary::HyperbolicTangent)
    }

    /// This to the power of `exponent`.
    pub fn powf(self, exponent: impl Operand<T>) -> Self {
        self.binary(Binary::Power, exponent)
    }

    /// Whether it is a NaN.
    pub fn is_nan(self) -> Expr<bool> {
        self.ne(self)
    }

    /// Whether it is neither infinite nor a NaN.
    pub fn is_finite(self) -> Expr<bool> {
        self.abs().lt(Self::constant(T::from_float(f64::INFINITY)))
    }
}

/// A float whose bits a closure can take.
pub trait FloatBits: Float {
    /// The unsigned integer of its size.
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
    /// The bits.
    pub fn to_bits(self) -> Expr<T::Bits> {
        self.reinterpret()
    }

    /// The float that has these bits.
    pub fn from_bits(bits: impl Operand<T::Bits>) -> Self {
        Expr::<T::Bits>::new(leaf_of(bits).origin).reinterpret()
    }
}
