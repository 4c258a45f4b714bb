//! Traced numbers and `bool`s, with their comparisons and conversions.

use std::marker::PhantomData;

use super::plumbing::{Leaf, Leaves, Origin};
use super::trace::{record, with_trace};
use super::value::leaf_of;
use super::{Operand, Value};
use crate::closure::program::{Binary, Op, Unary};
use crate::types::{Number, Type};
use crate::{Element, Fault};

mod sealed {
    #[doc(hidden)]
    pub trait Sealed: Copy + 'static {
        const STORED_AS: super::Type;
        fn pack(self) -> u64;
        fn unpack(word: u64) -> Self;
    }
}

/// A type that an [`Expr`] can stand for: an [`Element`] or a `bool`.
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

/// A number or a `bool` inside a closure. An `Expr` has no value yet: it records the operations
/// that are applied to it.
///
/// An `Expr` belongs to the closure that made it. If another closure uses the `Expr`, that
/// closure's chain ends with an error. The exception is `Expr::from(value)`, which is a host value,
/// and is valid in every closure.
///
/// An `Expr` cannot leave its thread:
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
    /// The raw pointer makes an `Expr` neither `Send` nor `Sync`, since a trace belongs to one
    /// thread.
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

    /// A constant that is compiled into the program, and not passed as an argument.
    pub(crate) fn constant(value: T) -> Self {
        Self::new(Origin::Constant(value.pack()))
    }

    /// The operand as an `Expr`.
    pub(super) fn of(operand: impl Operand<T>) -> Self {
        Self::new(leaf_of(operand).origin)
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

    /// Reinterprets the bits as another type of the same size.
    pub(super) fn reinterpret<U: Element>(self) -> Expr<U> {
        Expr::new(record([self.leaf()], U::TYPE, |[a]| Op::Reinterpret(a)))
    }

    /// Converts as Rust's `as` does. An integer wraps, and a conversion to a float rounds once. A
    /// float that becomes an integer saturates, and a NaN becomes 0. A `bool` gives 0 or 1.
    pub fn cast<U: Element>(self) -> Expr<U> {
        if T::STORED_AS == U::TYPE {
            return Expr::new(self.origin);
        }
        Expr::new(record([self.leaf()], U::TYPE, |[a]| Op::Cast(a)))
    }
}

/// Comparisons. They are methods because Rust's comparison operators must return a `bool`.
/// [`expr!`](crate::expr!) rewrites the operators into these methods. If
/// either operand is a NaN, only `ne` is true.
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
        Self::of(other).lt(self)
    }

    /// `self >= other`.
    pub fn ge(self, other: impl Operand<T>) -> Expr<bool> {
        Self::of(other).le(self)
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
    /// `if self { if_true } else { if_false }`, for any [`Value`]. Both values are computed. An `if`
    /// inside [`expr!`](crate::expr!) computes only the value that it takes.
    pub fn select<T: Value>(
        self,
        if_true: impl Operand<T>,
        if_false: impl Operand<T>,
    ) -> T::Traced {
        let (mut chosen, mut others) = (Leaves::of(if_true), Leaves::of(if_false));
        for leaf in &mut chosen.0 {
            let other = Leaf { origin: others.take(leaf.ty), ty: leaf.ty };
            let select = |[condition, a, b]: [_; 3]| Op::Select(condition, a, b);
            leaf.origin = record([self.leaf(), *leaf, other], leaf.ty, select);
        }
        T::assemble_traced(&mut chosen)
    }

    /// Records that the closure fails with `fault` wherever this is false.
    pub(super) fn check(self, fault: Fault) {
        with_trace(|trace| trace.node_of(self.leaf()).map(|holds| trace.check(holds, fault)));
    }
}
