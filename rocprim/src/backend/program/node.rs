//! The steps of a traced closure.

use crate::element::Type;

/// A node's position in its list.
pub(crate) type Id = u32;

/// One number. A truth value is a `u8` of 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Node {
    pub op: Op,
    pub ty: Type,
}

/// An element or an item, whose fields a function can read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Place {
    /// This input's element at the function's index.
    Input(u32),
    /// This input's element at the `u64` that a node gives. It is zeros if there is none.
    Table(u32, Id),
    /// The element that is being replaced: that of the first output, at the function's index.
    Replaced,
    Left,
    Right,
    /// The result of one of a chain's scans. No program has it.
    Scan(u32),
}

/// Each gives the type that it takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Unary {
    Negate,
    Absolute,
    // Of integers:
    CountOnes,
    LeadingZeros,
    TrailingZeros,
    // Of floats:
    SquareRoot,
    RoundDown,
    RoundUp,
    RoundHalfAway,
    Exponential,
    Logarithm,
    HyperbolicTangent,
    /// Any NaN becomes the type's `NAN`.
    CanonicalNan,
    // Of `f64`, as from C's `frexp`:
    Significand,
    Exponent,
}

/// Both operands have one type, which all but the comparisons give too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Binary {
    Add,
    Subtract,
    Multiply,
    /// An integer divided by zero gives zero, and so does the remainder.
    Divide,
    Minimum,
    Maximum,
    Less,
    LessOrEqual,
    Equal,
    // Of integers:
    Remainder,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    RotateLeft,
    // Of floats:
    Power,
    /// Of `f64`: the first times 2 to the power of the second, which is a whole number.
    Scale,
}

/// None can fail. `shim/device/closure/operations.hpp` and `backend/host/closure/operations.rs` compute them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Op {
    /// The function's index.
    Index,
    /// In a reduction's `store`, where the segment begins.
    SegmentBegin,
    /// A word that the crate chose. It is a part of the program, as a user's value never is.
    Constant(u64),
    Host(u32),
    /// Of an input.
    Length(u32),
    /// At this offset in bytes.
    Field(Place, u32),
    Unary(Unary, Id),
    Binary(Binary, Id, Id),
    MultiplyAdd(Id, Id, Id),
    /// The condition comes first.
    Select(Id, Id, Id),
    /// As `as`.
    Cast(Id),
    /// The same bits.
    Reinterpret(Id),
}

impl Op {
    /// The same step, with `operand` applied to each node that it reads.
    pub(crate) fn with_operands(self, mut operand: impl FnMut(Id) -> Id) -> Self {
        match self {
            Self::Field(Place::Table(input, index), offset) => {
                Self::Field(Place::Table(input, operand(index)), offset)
            }
            Self::Unary(op, a) => Self::Unary(op, operand(a)),
            Self::Binary(op, a, b) => Self::Binary(op, operand(a), operand(b)),
            Self::MultiplyAdd(a, b, c) => Self::MultiplyAdd(operand(a), operand(b), operand(c)),
            Self::Select(a, b, c) => Self::Select(operand(a), operand(b), operand(c)),
            Self::Cast(a) => Self::Cast(operand(a)),
            Self::Reinterpret(a) => Self::Reinterpret(operand(a)),
            other => other,
        }
    }

    /// The same step, with `input` applied to the number of any input that it reads.
    pub(crate) fn with_input(self, input: impl FnOnce(u32) -> u32) -> Self {
        match self {
            Self::Length(number) => Self::Length(input(number)),
            Self::Field(Place::Input(number), offset) => {
                Self::Field(Place::Input(input(number)), offset)
            }
            Self::Field(Place::Table(number, index), offset) => {
                Self::Field(Place::Table(input(number), index), offset)
            }
            other => other,
        }
    }

    pub(crate) fn for_each_operand(self, mut visit: impl FnMut(Id)) {
        self.with_operands(|operand| {
            visit(operand);
            operand
        });
    }
}
