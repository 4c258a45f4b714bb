//! Division, and what becomes of a zero divisor.

use std::ops::{Div, DivAssign, Rem, RemAssign};

use super::arithmetic::{host_on_the_left, operator};
use super::plumbing::Origin;
use super::trace::fail;
use super::{Expr, Operand};
use crate::closure::program::{Binary, Unary};
use crate::types::Kind;
use crate::{Element, Error, Fault, Float, Integer, bf16, f16};

/// A type that an `Expr<T>` can be divided by outside [`expr!`](crate::expr!): a host value, or for
/// floats also an `Expr`. If an integer is divided by zero, the chain ends with an error.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be the divisor of an `Expr<{T}>`",
    note = "to divide an integer by an `Expr` or by a `usize`, such as a `len()`, wrap the closure in `expr!`"
)]
pub trait Divisor<T>: Operand<T> {}

#[diagnostic::do_not_recommend]
impl<T: Element> Divisor<T> for T {}
#[diagnostic::do_not_recommend]
impl<T: Float> Divisor<T> for Expr<T> {}

/// Fails the trace if the divisor is an integer zero.
fn refusing_zero<T: Element>(divisor: impl Divisor<T>) -> Expr<T> {
    let divisor = Expr::of(divisor);
    if divisor.leaf().origin == Origin::Host(0) && !T::TYPE.is_float() {
        return Expr::new(fail(Error::InvalidArgument(
            "a closure divides an integer by zero".into(),
        )));
    }
    divisor
}

operator!(Div div, DivAssign div_assign, T: Element, Divisor<T>, |a, b| a.quotient(refusing_zero(b)));
operator!(Rem rem, RemAssign rem_assign, T: Element, Divisor<T>, |a, b| a.remainder(refusing_zero(b)));
host_on_the_left!(Div div: f16, bf16, f32, f64);
host_on_the_left!(Rem rem: f16, bf16, f32, f64);

/// Euclidean division. An integer divisor of zero is a [`Fault`].
impl<T: Element> Expr<T> {
    /// The whole number `q` for which `self - q * divisor` is the result of
    /// [`rem_euclid`](Self::rem_euclid).
    pub fn div_euclid(self, divisor: impl Operand<T>) -> Self {
        let divisor = Self::nonzero(divisor);
        let mut quotient = self.quotient(divisor);
        if T::TYPE.is_float() {
            quotient = quotient.unary(Unary::RoundTowardsZero);
        }
        let one = Self::whole(1);
        let adjusted = divisor.gt(Self::whole(0)).select(quotient - one, quotient + one);
        self.remainder(divisor).is_below_zero().select(adjusted, quotient)
    }

    /// The least remainder that is not negative.
    pub fn rem_euclid(self, divisor: impl Operand<T>) -> Self {
        let divisor = Self::nonzero(divisor);
        let remainder = self.remainder(divisor);
        remainder.is_below_zero().select(remainder + divisor.abs(), remainder)
    }

    /// Returns the divisor, and records the check that an integer is not zero.
    pub(super) fn nonzero(divisor: impl Operand<T>) -> Self {
        let divisor = Self::of(divisor);
        let is_known_nonzero =
            matches!(divisor.leaf().origin, Origin::Host(1..) | Origin::Constant(1..));
        if !T::TYPE.is_float() && !is_known_nonzero {
            divisor.ne(Self::whole(0)).check(Fault::DivisionByZero);
        }
        divisor
    }

    /// An integer divisor of zero gives zero.
    pub(super) fn quotient(self, divisor: Self) -> Self {
        match divisor.leaf().origin {
            // The host's interpreter would make a real division.
            Origin::Constant(word) if T::TYPE.kind == Kind::Unsigned && word.is_power_of_two() => {
                self.binary(Binary::ShiftRight, Self::whole(word.ilog2() as u8))
            }
            _ => self.binary(Binary::Divide, divisor),
        }
    }

    /// An integer divisor of zero gives zero.
    pub(super) fn remainder(self, divisor: Self) -> Self {
        self.binary(Binary::Remainder, divisor)
    }
}

/// Division that cannot fail.
impl<T: Integer> Expr<T> {
    /// The quotient, rounded towards zero, or `if_zero` if the divisor is zero. `MIN / -1` wraps.
    pub fn div_or(self, divisor: impl Operand<T>, if_zero: impl Operand<T>) -> Self {
        let divisor = Self::of(divisor);
        divisor.eq(Self::whole(0)).select(if_zero, self.quotient(divisor))
    }

    /// The remainder of the division in [`div_or`](Self::div_or), or `if_zero` if the divisor is
    /// zero.
    pub fn rem_or(self, divisor: impl Operand<T>, if_zero: impl Operand<T>) -> Self {
        let divisor = Self::of(divisor);
        divisor.eq(Self::whole(0)).select(if_zero, self.remainder(divisor))
    }
}
