//! Integer arithmetic that wraps, saturates or tells of overflow, under the names that `std` uses.

use super::{Expr, Operand};
use crate::closure::program::Binary;
use crate::types::Kind;
use crate::{Integer, traced};

/// The operators wrap already. These methods let the same code serve on the host.
impl<T: Integer> Expr<T> {
    /// `self + other`.
    pub fn wrapping_add(self, other: impl Operand<T>) -> Self {
        self + other
    }

    /// `self - other`.
    pub fn wrapping_sub(self, other: impl Operand<T>) -> Self {
        self - other
    }

    /// `self * other`.
    pub fn wrapping_mul(self, other: impl Operand<T>) -> Self {
        self * other
    }

    /// `-self`.
    pub fn wrapping_neg(self) -> Self {
        -self
    }
}

/// Each method gives the wrapped result, and whether the operation overflowed.
impl<T: Integer> Expr<T> {
    /// `self + other`.
    pub fn overflowing_add(self, other: impl Operand<T>) -> (Self, Expr<bool>) {
        let other = Self::of(other);
        let sum = self + other;
        (sum, sum.lt(self) ^ other.is_below_zero())
    }

    /// `self - other`.
    pub fn overflowing_sub(self, other: impl Operand<T>) -> (Self, Expr<bool>) {
        let other = Self::of(other);
        let difference = self - other;
        (difference, self.lt(difference) ^ other.is_below_zero())
    }

    /// `self * other`.
    pub fn overflowing_mul(self, other: impl Operand<T>) -> (Self, Expr<bool>) {
        let other = Self::of(other);
        let (low, high): (Self, Self) = (self * other, self.binary(Binary::MultiplyHigh, other));
        (low, high.ne(-low.is_below_zero().cast::<T>()))
    }

    /// `self / other`. A divisor of zero is a [`Fault`](crate::Fault).
    pub fn overflowing_div(self, other: impl Operand<T>) -> (Self, Expr<bool>) {
        let divisor = Self::nonzero(other);
        (self.quotient(divisor), self.overflows_when_divided_by(divisor))
    }

    /// `self % other`. A divisor of zero is a [`Fault`](crate::Fault).
    pub fn overflowing_rem(self, other: impl Operand<T>) -> (Self, Expr<bool>) {
        let divisor = Self::nonzero(other);
        (self.remainder(divisor), self.overflows_when_divided_by(divisor))
    }

    /// `-self`.
    pub fn overflowing_neg(self) -> (Self, Expr<bool>) {
        Self::whole(0).overflowing_sub(self)
    }

    /// The absolute value.
    pub fn overflowing_abs(self) -> (Self, Expr<bool>) {
        let absolute = self.abs();
        (absolute, absolute.is_below_zero())
    }

    /// `self << amount`, which overflows if the amount is the type's width or more.
    pub fn overflowing_shl(self, amount: impl Operand<u32>) -> (Self, Expr<bool>) {
        let amount = Expr::of(amount);
        (self << amount, amount.ge(Self::width()))
    }

    /// `self >> amount`, which overflows if the amount is the type's width or more.
    pub fn overflowing_shr(self, amount: impl Operand<u32>) -> (Self, Expr<bool>) {
        let amount = Expr::of(amount);
        (self >> amount, amount.ge(Self::width()))
    }

    /// `self` to the power of `exponent`.
    pub fn overflowing_pow(self, exponent: impl Operand<u32>) -> (Self, Expr<bool>) {
        overflowing_power(self, Expr::of(exponent))
    }

    /// Only `MIN / -1` overflows.
    fn overflows_when_divided_by(self, divisor: Self) -> Expr<bool> {
        self.abs().is_below_zero() & divisor.eq(-Self::whole(1))
    }
}

#[traced]
fn overflowing_power<T: Integer>(
    mut base: Expr<T>,
    mut exponent: Expr<u32>,
) -> (Expr<T>, Expr<bool>) {
    let (mut power, mut has_overflowed) = (Expr::<T>::whole(1), false);
    while exponent != 0 {
        if exponent % 2 == 1 {
            let (product, overflows) = power.overflowing_mul(base);
            power = product;
            has_overflowed |= overflows;
        }
        exponent /= 2;
        let (square, overflows) = base.overflowing_mul(base);
        base = square;
        // The last square is not a factor of the power.
        has_overflowed |= overflows && exponent != 0;
    }
    (power, has_overflowed)
}

/// Each method gives the type's least or greatest value if the result does not fit.
impl<T: Integer> Expr<T> {
    /// `self + other`.
    pub fn saturating_add(self, other: impl Operand<T>) -> Self {
        Self::saturated(self.overflowing_add(other), self.is_below_zero())
    }

    /// `self - other`.
    pub fn saturating_sub(self, other: impl Operand<T>) -> Self {
        let other = Self::of(other);
        Self::saturated(self.overflowing_sub(other), self.lt(other))
    }

    /// `self * other`.
    pub fn saturating_mul(self, other: impl Operand<T>) -> Self {
        let other = Self::of(other);
        Self::saturated(self.overflowing_mul(other), (self ^ other).is_below_zero())
    }

    /// `self / other`. A divisor of zero is a [`Fault`](crate::Fault).
    pub fn saturating_div(self, other: impl Operand<T>) -> Self {
        Self::saturated(self.overflowing_div(other), Expr::constant(false))
    }

    /// `-self`.
    pub fn saturating_neg(self) -> Self {
        Self::whole(0).saturating_sub(self)
    }

    /// The absolute value.
    pub fn saturating_abs(self) -> Self {
        Self::saturated(self.overflowing_abs(), Expr::constant(false))
    }

    /// `self` to the power of `exponent`.
    pub fn saturating_pow(self, exponent: impl Operand<u32>) -> Self {
        let exponent = Expr::of(exponent);
        let is_odd = (exponent & Expr::constant(1)).eq(Expr::constant(1));
        Self::saturated(self.overflowing_pow(exponent), self.is_below_zero() & is_odd)
    }

    /// `is_negative` is whether the exact result is below zero, if the result overflows.
    fn saturated((wrapped, overflows): (Self, Expr<bool>), is_negative: Expr<bool>) -> Self {
        let greatest = T::TYPE.mask() >> u32::from(T::TYPE.kind == Kind::Signed);
        let [least, greatest] =
            [!greatest, greatest].map(|word| Self::constant(T::from_word(word)));
        overflows.select(is_negative.select::<T>(least, greatest), wrapped)
    }
}
