//! Traced numbers and truth values, their tests, and their conversions.

use std::marker::PhantomData;

use super::plumbing::{Leaf, Leaves, Origin};
use super::trace::record;
use super::value::leaf_of;
use super::{Operand, Value};
use crate::Element;
use crate::backend::program::{Binary, Op, Unary};
use crate::element::Type;
use crate::element::sealed::Number;

mod sealed {
    #[doc(hidden)]
    pub trait Sealed: Copy + 'static {
        const STORED_AS: super::Type;
        fn pack(self) -> u64;
        fn unpack(word: u64) -> Self;
    }
}

/// What an [`Expr`] can be: an [`Element`] or a `bool`.
pub trait Scalar: sealed::Sealed {}

impl<T: Element> Scalar for T {}
impl<T: Element> sealed::Sealed for T {
    const STORED_AS: Type = T::TYPE;

    fn pack(self) -> u64 {
        self.to_word()
    }

    fn unpack(word: u64) -> Self {
        Self::from_word(word)
    }
}

impl Scalar for bool {}
impl sealed::Sealed for bool {
    const STORED_AS: Type = u8::TYPE;

    fn pack(self) -> u64 {
        self.into()
    }

    fn unpack(word: u64) -> Self {
        word != 0
    }
}

/// A number or a truth value inside a closure. It has no value yet: it records what is done to it.
///
/// It belongs to the closure that made it. If another closure uses it, that one's chain ends with an error.
/// The exception is `Expr::from(value)`, which is a host value, and is valid in all.
///
/// It cannot leave its thread:
///
/// ```compile_fail,E0277
/// # let stream = rocprim::Device::host().stream()?;
/// stream.indices(2).map(|i| std::thread::spawn(move || i + 1).join().unwrap()).collect()?;
/// # Ok::<(), rocprim::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Expr<T> {
    origin: Origin,
    /// A pointer, since a trace belongs to one thread.
    value: PhantomData<*const T>,
}

impl<T: Scalar> From<T> for Expr<T> {
    fn from(value: T) -> Self {
        Self::new(Origin::Host(value.pack()))
    }
}

impl<T: Scalar> Expr<T> {
    pub(super) fn new(origin: Origin) -> Self {
        Self { origin, value: PhantomData }
    }

    /// A value that is a part of the program.
    pub(crate) fn constant(value: T) -> Self {
        Self::new(Origin::Constant(value.pack()))
    }

    pub(super) fn leaf(self) -> Leaf {
        Leaf { origin: self.origin, ty: T::STORED_AS }
    }

    pub(super) fn unary(self, op: Unary) -> Self {
        Self::new(record([self.leaf()], T::STORED_AS, |[a]| Op::Unary(op, a)))
    }

    pub(super) fn binary<U: Scalar>(self, op: Binary, other: impl Operand<T>) -> Expr<U> {
        Expr::new(record([self.leaf(), leaf_of(other)], U::STORED_AS, |[a, b]| {
            Op::Binary(op, a, b)
        }))
    }

    /// The same bits, as a type of the same size.
    pub(super) fn reinterpret<U: Element>(self) -> Expr<U> {
        Expr::new(record([self.leaf()], U::TYPE, |[a]| Op::Reinterpret(a)))
    }

    /// As `as`: an integer wraps, a float is rounded once, and a float that becomes an integer saturates,
    /// with 0 for a NaN. A `bool` gives 0 or 1.
    pub fn cast<U: Element>(self) -> Expr<U> {
        if T::STORED_AS == U::TYPE {
            return Expr::new(self.origin);
        }
        Expr::new(record([self.leaf()], U::TYPE, |[a]| Op::Cast(a)))
    }
}

/// Tests. Rust's operators must give a `bool`, so these are methods. A NaN passes only `ne`.
impl<T: Scalar> Expr<T> {
    /// `self < other`.
    pub fn lt(self, other: impl Operand<T>) -> Expr<bool> {
        self.binary(Binary::Less, other)
    }

    /// `self <= other`.
    pub fn le(self, other: impl Operand<T>) -> Expr<bool> {
        self.binary(Binary::LessOrEqual, other)
    }

    /// `self > other`.
    pub fn gt(self, other: impl Operand<T>) -> Expr<bool> {
        Self::new(leaf_of(other).origin).lt(self)
    }

    /// `self >= other`.
    pub fn ge(self, other: impl Operand<T>) -> Expr<bool> {
        Self::new(leaf_of(other).origin).le(self)
    }

    /// `self == other`.
    pub fn eq(self, other: impl Operand<T>) -> Expr<bool> {
        self.binary(Binary::Equal, other)
    }

    /// `self != other`.
    pub fn ne(self, other: impl Operand<T>) -> Expr<bool> {
        !self.eq(other)
    }
}

impl Expr<bool> {
    /// `if self { if_true } else { if_false }`, for any [`Value`]. Both are computed, which is harmless,
    /// since no operation can fail.
    pub fn select<T: Value>(
        self,
        if_true: impl Operand<T>,
        if_false: impl Operand<T>,
    ) -> T::Traced {
        let (mut chosen, mut others) = (Leaves::default(), Leaves::default());
        if_true.flatten(&mut chosen);
        if_false.flatten(&mut others);
        for leaf in &mut chosen.0 {
            let other = Leaf { origin: others.take(leaf.ty), ty: leaf.ty };
            let select = |[condition, a, b]: [_; 3]| Op::Select(condition, a, b);
            leaf.origin = record([self.leaf(), *leaf, other], leaf.ty, select);
        }
        T::assemble_traced(&mut chosen)
    }
}
