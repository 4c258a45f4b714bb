//! The checked arguments of casts and arithmetic, with their types erased.

use crate::Segments;
use crate::runtime::memory::{Numbers, Results, Span};

/// The function that an `ApplyJob` computes. `Arithmetic` holds the right operand. That operand has
/// an element for each segment if there are segments, and otherwise for each element of the left
/// operand.
pub(crate) enum Function<'a> {
    Arithmetic(Arithmetic, Span<'a>, Option<&'a Segments>),
    Exp,
}

/// Applies a function to each element of the left operand.
pub(crate) struct ApplyJob<'a> {
    pub function: Function<'a>,
    /// `None` to change the output in place.
    pub left: Option<Span<'a>>,
    pub output: Results<'a>,
}

/// Converts each element to the output's type.
pub(crate) struct CastJob<'a> {
    /// `None` to convert each element's index.
    pub input: Option<Numbers<'a>>,
    pub output: Results<'a>,
}

/// An operation on two numbers of one type. Integers wrap. Floats round once, and a NaN result has
/// the bits of the type's `NAN`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Arithmetic {
    /// `left + right`
    Add,
    /// `left - right`
    Subtract,
    /// `left * right`
    Multiply,
    /// `left / right`, for floats.
    Divide,
}
