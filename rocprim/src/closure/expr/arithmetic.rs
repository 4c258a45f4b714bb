//! Arithmetic that applies to every number type.

use std::ops::{Add, AddAssign, Mul, MulAssign, Neg, Sub, SubAssign};

use super::trace::record;
use super::{Expr, Operand};
use crate::closure::program::{Binary, Op, Unary};
use crate::{Element, bf16, f16};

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

    /// 1 or -1, by the sign. An integer 0 gives 0, and a NaN gives a NaN.
    pub fn signum(self) -> Self {
        let one = Self::whole(1);
        if T::TYPE.is_float() {
            return self.ne(self).select(
                Self::constant(T::from_float(f64::NAN)),
                self.has_sign_bit().select::<T>(-one, one),
            );
        }
        self.gt(Self::whole(0)).cast::<T>() - self.is_below_zero().cast::<T>()
    }

    /// A constant whole number.
    pub(crate) fn whole(number: u8) -> Self {
        Self::constant(T::from_float(number.into()))
    }

    pub(crate) fn is_below_zero(self) -> Expr<bool> {
        self.lt(Self::whole(0))
    }

    pub(super) fn has_sign_bit(self) -> Expr<bool> {
        match size_of::<T>() {
            1 => self.reinterpret::<i8>().is_below_zero(),
            2 => self.reinterpret::<i16>().is_below_zero(),
            4 => self.reinterpret::<i32>().is_below_zero(),
            _ => self.reinterpret::<i64>().is_below_zero(),
        }
    }

    /// `self` to a power, by repeated squaring.
    pub(super) fn whole_power(self, exponent: Expr<u32>) -> Self {
        let power = |[base, exponent]: [_; 2]| Op::Binary(Binary::WholePower, base, exponent);
        Self::new(record([self.leaf(), exponent.leaf()], T::TYPE, power))
    }
}

impl<T: Element> Neg for Expr<T> {
    type Output = Self;

    fn neg(self) -> Self {
        self.unary(Unary::Negate)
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
host_on_the_left!(Add add: u8, i8, u16, i16, u32, i32, u64, i64, f16, bf16, f32, f64);
host_on_the_left!(Sub sub: u8, i8, u16, i16, u32, i32, u64, i64, f16, bf16, f32, f64);
host_on_the_left!(Mul mul: u8, i8, u16, i16, u32, i32, u64, i64, f16, bf16, f32, f64);
