//! Arithmetic that applies to every number type.

use std::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};

use super::plumbing::{Leaf, Origin};
use super::trace::fail;
use super::value::leaf_of;
use super::{Expr, Operand};
use crate::closure::program::{Binary, Unary};
use crate::{Element, Error, Float, bf16, f16};

/// Arithmetic. Integers wrap. [`f16`](struct@f16) and [`bf16`] compute as `f32`, and are rounded
/// after each operation.
impl<T: Element> Expr<T> {
    /// The lesser of two numbers. If only one operand is a NaN, the result is the other operand. -0
    /// is below +0.
    pub fn min(self, other: impl Operand<T>) -> Self {
        self.binary(Binary::Minimum, other)
    }

    /// The greater of two numbers. NaNs and zeros are treated as in [`min`](Self::min).
    pub fn max(self, other: impl Operand<T>) -> Self {
        self.binary(Binary::Maximum, other)
    }

    /// The absolute value. A signed integer's `MIN` stays unchanged.
    pub fn abs(self) -> Self {
        self.unary(Unary::Absolute)
    }

    /// Raises `self` to at least `low`, and then lowers the result to at most `high`. A NaN stays a
    /// NaN.
    pub fn clamp(self, low: impl Operand<T>, high: impl Operand<T>) -> Self {
        let raised = self.lt(low).select(low, self);
        raised.gt(high).select(high, raised)
    }
}

impl<T: Element> Neg for Expr<T> {
    type Output = Self;

    fn neg(self) -> Self {
        self.unary(Unary::Negate)
    }
}

/// A type that an `Expr<T>` can be divided by: a host value, or for floats also an `Expr`. If an
/// integer is divided by zero, the chain ends with an error.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be the divisor of an `Expr<{T}>`",
    note = "to divide an integer by an `Expr`, use `div_or` or `rem_or`"
)]
pub trait Divisor<T>: Operand<T> {}

impl<T: Element> Divisor<T> for T {}
impl<T: Float> Divisor<T> for Expr<T> {}

pub(super) fn checked_divisor<T: Element>(divisor: impl Divisor<T>) -> Expr<T> {
    match leaf_of(divisor) {
        Leaf { origin: Origin::Host(0), ty } if !ty.is_float() => {
            Expr::new(fail(Error::InvalidArgument("a closure divides an integer by zero".into())))
        }
        leaf => Expr::new(leaf.origin),
    }
}

/// Implements an operator and its compound assignment, with an `Expr` on the left. `$right` is the
/// trait that the right operand implements.
macro_rules! operator {
    ($Op:ident $op:ident, $Assign:ident $assign:ident, $T:ident: $bound:path, $right:path, $body:expr) => {
        impl<$T: $bound, R: $right> $Op<R> for Expr<$T> {
            type Output = Self;

            fn $op(self, other: R) -> Self {
                let apply: fn(Self, R) -> Self = $body;
                apply(self, other)
            }
        }

        impl<$T: $bound, R: $right> $Assign<R> for Expr<$T> {
            fn $assign(&mut self, other: R) {
                *self = $Op::$op(*self, other);
            }
        }
    };
}
pub(super) use operator;

/// Implements an operator with a host value on the left, for each of these types.
macro_rules! host_on_the_left {
    ($Op:ident $op:ident: $($t:ty),*) => {$(
        impl $Op<Expr<$t>> for $t {
            type Output = Expr<$t>;

            fn $op(self, other: Expr<$t>) -> Expr<$t> {
                $Op::$op(Expr::from(self), other)
            }
        }
    )*};
}
pub(super) use host_on_the_left;

operator!(Add add, AddAssign add_assign, T: Element, Operand<T>, |a, b| a.binary(Binary::Add, b));
operator!(Sub sub, SubAssign sub_assign, T: Element, Operand<T>, |a, b| a.binary(Binary::Subtract, b));
operator!(Mul mul, MulAssign mul_assign, T: Element, Operand<T>, |a, b| a.binary(Binary::Multiply, b));
operator!(Div div, DivAssign div_assign, T: Element, Divisor<T>, |a, b| {
    a.binary(Binary::Divide, checked_divisor(b))
});

host_on_the_left!(Add add: u8, i8, u16, i16, u32, i32, u64, i64, f16, bf16, f32, f64);
host_on_the_left!(Sub sub: u8, i8, u16, i16, u32, i32, u64, i64, f16, bf16, f32, f64);
host_on_the_left!(Mul mul: u8, i8, u16, i16, u32, i32, u64, i64, f16, bf16, f32, f64);
host_on_the_left!(Div div: f16, bf16, f32, f64);
