//! Operations on integers, and bitwise operations.

use std::ops::{
    BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not, Rem, RemAssign, Shl,
    ShlAssign, Shr, ShrAssign,
};

use super::arithmetic::{checked_divisor, host_on_the_left, operator};
use super::value::leaf_of;
use super::{Divisor, Expr, Operand, Scalar};
use crate::Integer;
use crate::closure::program::{Binary, Unary};

/// A type with `&`, `|`, `^` and `!`: an integer or a `bool`.
pub trait Bitwise: Scalar {}

impl<T: Integer> Bitwise for T {}
impl Bitwise for bool {}

/// An integer of any type, either an [`Expr`] or a host value. Indices and shift amounts take this
/// trait.
pub trait AnyInteger: Copy {
    #[doc(hidden)]
    fn converted<T: Integer>(self) -> Expr<T>;
}

impl<I: Integer> AnyInteger for I {
    fn converted<T: Integer>(self) -> Expr<T> {
        T::from_word(self.to_word()).into()
    }
}

impl AnyInteger for usize {
    fn converted<T: Integer>(self) -> Expr<T> {
        (self as u64).converted()
    }
}

impl<I: Integer> AnyInteger for Expr<I> {
    fn converted<T: Integer>(self) -> Expr<T> {
        self.cast()
    }
}

/// Operations on integers. Shifts and rotations take their amount modulo the type's width.
impl<T: Integer> Expr<T> {
    /// The number of bits that are set.
    pub fn count_ones(self) -> Expr<u32> {
        self.unary(Unary::CountOnes).cast()
    }

    /// The number of zeros above the highest bit that is set.
    pub fn leading_zeros(self) -> Expr<u32> {
        self.unary(Unary::LeadingZeros).cast()
    }

    /// The number of zeros below the lowest bit that is set.
    pub fn trailing_zeros(self) -> Expr<u32> {
        self.unary(Unary::TrailingZeros).cast()
    }

    /// Rotates the bits to the left: the bits that are shifted out come back in on the right.
    pub fn rotate_left(self, amount: impl AnyInteger) -> Self {
        self.binary(Binary::RotateLeft, amount.converted::<T>())
    }

    /// The quotient, rounded towards zero, or `if_zero` if the divisor is zero. `MIN / -1` wraps.
    pub fn div_or(self, divisor: impl Operand<T>, if_zero: impl Operand<T>) -> Self {
        self.unless_by_zero(Binary::Divide, Self::new(leaf_of(divisor).origin), if_zero)
    }

    /// The remainder of the division in [`div_or`](Self::div_or), or `if_zero` if the divisor is
    /// zero.
    pub fn rem_or(self, divisor: impl Operand<T>, if_zero: impl Operand<T>) -> Self {
        self.unless_by_zero(Binary::Remainder, Self::new(leaf_of(divisor).origin), if_zero)
    }

    fn unless_by_zero(self, op: Binary, divisor: Self, if_zero: impl Operand<T>) -> Self {
        let result: Self = self.binary(op, divisor);
        divisor.eq(Self::constant(T::default())).select(if_zero, result)
    }
}

impl<T: Bitwise> Not for Expr<T> {
    type Output = Self;

    fn not(self) -> Self {
        self ^ Self::constant(T::unpack(u64::MAX))
    }
}

operator!(BitAnd bitand, BitAndAssign bitand_assign, T: Bitwise, Operand<T>, |a, b| a.binary(Binary::BitAnd, b));
operator!(BitOr bitor, BitOrAssign bitor_assign, T: Bitwise, Operand<T>, |a, b| a.binary(Binary::BitOr, b));
operator!(BitXor bitxor, BitXorAssign bitxor_assign, T: Bitwise, Operand<T>, |a, b| a.binary(Binary::BitXor, b));
operator!(Rem rem, RemAssign rem_assign, T: Integer, Divisor<T>, |a, b| {
    a.binary(Binary::Remainder, checked_divisor(b))
});
operator!(Shl shl, ShlAssign shl_assign, T: Integer, AnyInteger, |a, b| {
    a.binary(Binary::ShiftLeft, b.converted::<T>())
});
operator!(Shr shr, ShrAssign shr_assign, T: Integer, AnyInteger, |a, b| {
    a.binary(Binary::ShiftRight, b.converted::<T>())
});

host_on_the_left!(BitAnd bitand: bool, u8, i8, u16, i16, u32, i32, u64, i64);
host_on_the_left!(BitOr bitor: bool, u8, i8, u16, i16, u32, i32, u64, i64);
host_on_the_left!(BitXor bitxor: bool, u8, i8, u16, i16, u32, i32, u64, i64);
host_on_the_left!(Shl shl: u8, i8, u16, i16, u32, i32, u64, i64);
host_on_the_left!(Shr shr: u8, i8, u16, i16, u32, i32, u64, i64);
