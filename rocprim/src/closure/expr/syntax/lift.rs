//! Operands, whose types a macro cannot see. Where the right conversion depends on the type, method
//! lookup makes the choice: an inherent method comes first, then a trait's method on the value, and
//! then a trait's method on a reference.

use std::marker::PhantomData;
use std::ops::{Div, Rem};

use crate::Element;
use crate::closure::expr::plumbing::{Leaves, Origin};
use crate::closure::expr::{Expr, Operand, Scalar, Value};

/// *Lifts* an operand to its traced form, so that each operation on the operand is traced.
pub struct Lift<A, T> {
    operand: A,
    is_constant: bool,
    value: PhantomData<T>,
}

impl<A, T> Lift<A, T> {
    pub fn of(operand: A) -> Self {
        Self { operand, is_constant: false, value: PhantomData }
    }

    /// For a literal or a `const`, which is compiled into the program.
    pub fn constant(operand: A) -> Self {
        Self { is_constant: true, ..Self::of(operand) }
    }

    fn map<B>(self, convert: impl FnOnce(A) -> B) -> Lift<B, B> {
        Lift { operand: convert(self.operand), is_constant: self.is_constant, value: PhantomData }
    }
}

impl<A: Operand<T>, T: Value> Lift<A, T> {
    pub fn lifted(self) -> T::Traced {
        let mut leaves = Leaves::of(self.operand);
        for leaf in leaves.0.iter_mut().filter(|_| self.is_constant) {
            if let Origin::Host(word) = leaf.origin {
                leaf.origin = Origin::Constant(word);
            }
        }
        T::assemble_traced(&mut leaves)
    }
}

/// A `usize` or an `isize` has 64 bits in a closure. It cannot be an [`Operand`], since rustc could
/// then no longer infer the type of an integer literal.
pub trait LiftSize {
    type Lifted;
    fn lifted(self) -> Self::Lifted;
}

impl LiftSize for Lift<usize, ()> {
    type Lifted = Expr<u64>;

    fn lifted(self) -> Expr<u64> {
        self.map(|size| size as u64).lifted()
    }
}

impl LiftSize for Lift<isize, ()> {
    type Lifted = Expr<i64>;

    fn lifted(self) -> Expr<i64> {
        self.map(|size| size as i64).lifted()
    }
}

/// Any other type stays as it is, such as a user's struct of `Expr`s with operators of its own.
pub trait LiftOther {
    type Lifted;
    fn lifted(self) -> Self::Lifted;
}

impl<A: Copy> LiftOther for &Lift<A, ()> {
    type Lifted = A;

    fn lifted(self) -> A {
        self.operand
    }
}

/// The left operand of `/` or `%`.
pub struct Dividend<A>(pub A);

impl<T: Element> Dividend<Expr<T>> {
    pub fn divided_by(self, divisor: impl Operand<T>) -> Expr<T> {
        self.0.quotient(Expr::nonzero(divisor))
    }

    pub fn remainder_by(self, divisor: impl Operand<T>) -> Expr<T> {
        self.0.remainder(Expr::nonzero(divisor))
    }
}

/// A type that is not an `Expr` is divided by its own operators.
pub trait DivideOther<A> {
    fn divided_by<B>(self, divisor: B) -> A::Output
    where
        A: Div<B>;

    fn remainder_by<B>(self, divisor: B) -> A::Output
    where
        A: Rem<B>;
}

impl<A> DivideOther<A> for Dividend<A> {
    fn divided_by<B>(self, divisor: B) -> A::Output
    where
        A: Div<B>,
    {
        self.0 / divisor
    }

    fn remainder_by<B>(self, divisor: B) -> A::Output
    where
        A: Rem<B>,
    {
        self.0 % divisor
    }
}

/// Converts a value to the type of a struct's field, which may or may not be traced.
#[diagnostic::on_unimplemented(
    message = "a field of type `{Field}` cannot hold `{Self}`",
    note = "for a record `Name` with traced fields, write `NameExpr {{ .. }}`"
)]
pub trait Fits<Field> {
    fn fitted(self) -> Field;
}

impl<T> Fits<T> for T {
    fn fitted(self) -> T {
        self
    }
}

impl<T: Scalar> Fits<Expr<T>> for T {
    fn fitted(self) -> Expr<T> {
        self.into()
    }
}

impl<T: Scalar, const N: usize> Fits<[Expr<T>; N]> for [T; N] {
    fn fitted(self) -> [Expr<T>; N] {
        self.map(Expr::from)
    }
}
