//! The functions of floats that a device only approximates.

use super::{Expr, Operand};
use crate::Float;
use crate::closure::program::{Binary, Unary};

/// Each back end takes these functions from its own maths library, so their last bits may differ
/// between back ends. Angles are in radians.
impl<T: Float> Expr<T> {
    /// e to the power of `self`.
    pub fn exp(self) -> Self {
        self.unary(Unary::Exponential)
    }

    /// 2 to the power of `self`.
    pub fn exp2(self) -> Self {
        self.unary(Unary::BinaryExponential)
    }

    /// `self.exp() - 1`, accurate even near 0.
    pub fn exp_m1(self) -> Self {
        self.unary(Unary::ExponentialMinusOne)
    }

    /// The natural logarithm.
    pub fn ln(self) -> Self {
        self.unary(Unary::Logarithm)
    }

    /// `(1 + self).ln()`, accurate even near 0.
    pub fn ln_1p(self) -> Self {
        // AMD's `log1p` of doubles gives +0 for -0, and for the negative number next to it.
        let is_own_result = self.abs().le(Self::constant(T::from_word(1)));
        is_own_result.select(self, self.unary(Unary::LogarithmOfOnePlus))
    }

    /// The logarithm to base 2.
    pub fn log2(self) -> Self {
        self.unary(Unary::BinaryLogarithm)
    }

    /// The logarithm to base 10.
    pub fn log10(self) -> Self {
        self.unary(Unary::DecimalLogarithm)
    }

    /// The cube root.
    pub fn cbrt(self) -> Self {
        self.unary(Unary::CubeRoot)
    }

    /// The sine.
    pub fn sin(self) -> Self {
        self.unary(Unary::Sine)
    }

    /// The cosine.
    pub fn cos(self) -> Self {
        self.unary(Unary::Cosine)
    }

    /// The tangent.
    pub fn tan(self) -> Self {
        self.unary(Unary::Tangent)
    }

    /// The arcsine.
    pub fn asin(self) -> Self {
        self.unary(Unary::ArcSine)
    }

    /// The arccosine.
    pub fn acos(self) -> Self {
        self.unary(Unary::ArcCosine)
    }

    /// The arctangent.
    pub fn atan(self) -> Self {
        self.unary(Unary::ArcTangent)
    }

    /// The hyperbolic sine.
    pub fn sinh(self) -> Self {
        self.unary(Unary::HyperbolicSine)
    }

    /// The hyperbolic cosine.
    pub fn cosh(self) -> Self {
        self.unary(Unary::HyperbolicCosine)
    }

    /// The hyperbolic tangent.
    pub fn tanh(self) -> Self {
        self.unary(Unary::HyperbolicTangent)
    }

    /// The sine and the cosine.
    pub fn sin_cos(self) -> (Self, Self) {
        (self.sin(), self.cos())
    }

    /// The angle of the point `(x, self)`, from -π to π.
    pub fn atan2(self, x: impl Operand<T>) -> Self {
        self.binary(Binary::ArcTangentOfRatio, x)
    }

    /// The distance from the origin to the point `(self, other)`.
    pub fn hypot(self, other: impl Operand<T>) -> Self {
        self.binary(Binary::Hypotenuse, other)
    }

    /// `self` to the power of `exponent`.
    pub fn powf(self, exponent: impl Operand<T>) -> Self {
        self.binary(Binary::Power, exponent)
    }
}
