//! The operators of scans and reductions.
//!
//! | Operator | Identity | Integers | Floats |
//! |---|---|---|---|
//! | [`Sum`], [`Product`] | 0, 1 | Wrap in the output type | `f16` and `bf16` accumulate in at least `f32`, and round once for each output |
//! | [`Min`], [`Max`] | The type's greatest, least value | | A NaN wins, and comes out as the type's `NAN`; -0 is below +0; the identities are the infinities |
//!
//! On one device, a scan or a reduction always gives the same bits for the same input. The order of
//! float operations differs between devices, so the rounding may differ too.
//!
//! - A running sum of floats never falls at a non-negative element, and never rises at a
//!   non-positive element. So it does not change at a zero.
//! - A product of floats keeps its exponent in a separate integer, so it overflows or underflows
//!   only if the final result does.
//! - If a sum or a product is a NaN, it has the bits of the type's `NAN`.

use std::marker::PhantomData;

use crate::Element;

pub(crate) use sealed::Op;

mod sealed {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub enum Op {
        Sum,
        Product,
        Min,
        Max,
    }

    pub trait Sealed: Copy {
        const OP: Op;
    }
}

/// An operator on elements of type `T`.
pub trait Operator<T: Element>: sealed::Sealed {
    /// The type of its results.
    type Output: Element;
}

/// [`Min`] or [`Max`]: an operator whose result is one of the elements, and so has an index.
pub trait Extremum: sealed::Sealed {}

/// Addition.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sum;

/// Multiplication.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Product;

/// The least element.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Min;

/// The greatest element.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Max;

/// An operator that first converts each element to `W`. It accepts an element type only if `W` can
/// hold every value of that type:
///
/// ```compile_fail,E0277
/// # use rocprim::{Device, op::Sum};
/// let stream = Device::host().stream()?;
/// let signed = stream.upload(&[-1i32])?;
/// stream.scan(Sum.widen::<u64>()).inclusive(&signed)?;
/// # Ok::<(), rocprim::Error>(())
/// ```
///
/// Only [`Sum::widen`] and [`Product::widen`] make a `Widened`:
///
/// ```compile_fail,E0599
/// # use rocprim::op::{Min, Widened};
/// Widened::<Min, i32>::default();
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Widened<O, W>(PhantomData<(O, W)>);

impl Sum {
    /// The sum in the type `W`, to which each element is first converted without loss.
    pub fn widen<W: Element>(self) -> Widened<Self, W> {
        Widened(PhantomData)
    }
}

impl Product {
    /// The product in the type `W`, to which each element is first converted without loss.
    pub fn widen<W: Element>(self) -> Widened<Self, W> {
        Widened(PhantomData)
    }
}

macro_rules! operators {
    ($($name:ident),*) => {$(
        impl sealed::Sealed for $name {
            const OP: Op = Op::$name;
        }
        impl<T: Element> Operator<T> for $name {
            type Output = T;
        }
    )*};
}
operators!(Sum, Product, Min, Max);

impl Extremum for Min {}
impl Extremum for Max {}

impl<O: sealed::Sealed, W: Element> sealed::Sealed for Widened<O, W> {
    const OP: Op = O::OP;
}

impl<T: Element, O: sealed::Sealed, W: Element + From<T>> Operator<T> for Widened<O, W> {
    type Output = W;
}
