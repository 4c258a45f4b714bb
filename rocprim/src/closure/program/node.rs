//! The nodes of the IR. Each node is one operation of a traced closure.

use crate::Fault;
use crate::types::Type;

/// The index of a node in its graph or function.
pub(crate) type Id = u32;

/// An operation that yields one number of type `ty`. A `bool` is a `u8` that is 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Node {
    pub op: Op,
    pub ty: Type,
}

/// An element or an item, whose fields a function can read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Place {
    /// The element of this input at the function's index.
    Input(u32),
    /// The element of this input at the index that a node gives. That node is a `u64`, or may be a
    /// `u32` if the input's length fits one. An index that is out of bounds reads as zeros.
    Table(u32, Id),
    /// The element that an in-place update replaces: the first output's element at the function's
    /// index.
    Replaced,
    Left,
    Right,
    /// The result of the chain's earlier pass that has this number. It appears only in a graph, and
    /// is replaced before a program is extracted.
    Pass(u32),
}

/// An operation with one operand. The result has the operand's type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Unary {
    Negate,
    Absolute,
    // For integers only:
    CountOnes,
    LeadingZeros,
    TrailingZeros,
    ReverseBits,
    // For floats only:
    SquareRoot,
    RoundDown,
    RoundUp,
    RoundHalfAway,
    RoundHalfEven,
    RoundTowardsZero,
    CubeRoot,
    Exponential,
    BinaryExponential,
    ExponentialMinusOne,
    Logarithm,
    BinaryLogarithm,
    DecimalLogarithm,
    LogarithmOfOnePlus,
    Sine,
    Cosine,
    Tangent,
    ArcSine,
    ArcCosine,
    ArcTangent,
    HyperbolicSine,
    HyperbolicCosine,
    HyperbolicTangent,
    /// Replaces any NaN with the type's `NAN`.
    CanonicalNan,
    // For `f64` only. These are the two results of C's `frexp`:
    Significand,
    Exponent,
}

/// An operation with two operands of the same type. The result has that type too, except that a
/// comparison gives a `u8`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Binary {
    Add,
    Subtract,
    Multiply,
    /// An integer division by zero gives zero, and so does the remainder.
    Divide,
    Remainder,
    /// A power by repeated squaring. The second operand is a `u32`, whatever the type of the first.
    WholePower,
    Minimum,
    Maximum,
    Less,
    LessOrEqual,
    Equal,
    // For integers only:
    /// The high half of the product.
    MultiplyHigh,
    BitAnd,
    BitOr,
    BitXor,
    ShiftLeft,
    ShiftRight,
    RotateLeft,
    // For floats only:
    Power,
    ArcTangentOfRatio,
    Hypotenuse,
    /// For `f64` only: `a * 2^b`, where `b` is a whole number.
    Scale,
}

/// One number of a variable. A *variable* is a short array that belongs to one run of a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Slot {
    /// The node that declares the variable.
    pub variable: Id,
    pub offset: u32,
    /// A `u32` node that is added to `offset`. The sum is within the variable, unless an earlier
    /// [`Effect::Check`] has failed.
    pub index: Option<Id>,
}

/// A step that has no value. The nodes from a `Begin` to its `End` are a *region*. Regions nest, and
/// no node is an operand after the end of its region.
///
/// ```text
/// while a { b }     Begin (repeats), a, Exit unless a, b, End
/// if a { b }        Begin, Exit unless a, b, End
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Effect {
    /// Makes a variable of `len` zeros of the node's type.
    Declare {
        len: u32,
    },
    Store {
        slot: Slot,
        value: Id,
    },
    /// If the region `repeats`, its `End` goes back to here.
    Begin {
        repeats: bool,
    },
    End,
    /// Goes on after the end of an enclosing region, unless the node `unless` is true. `region` is
    /// that region's `Begin`.
    Exit {
        region: Id,
        unless: Option<Id>,
    },
    /// Unless the node `holds` is true, raises the fault. The function then runs no more loops, and its
    /// results are unspecified.
    Check {
        holds: Id,
        fault: Fault,
    },
}

impl Slot {
    fn with_operands(self, operand: &mut impl FnMut(Id) -> Id) -> Self {
        Self { variable: operand(self.variable), index: self.index.map(operand), ..self }
    }
}

impl Effect {
    fn with_operands(self, operand: &mut impl FnMut(Id) -> Id) -> Self {
        match self {
            Self::Store { slot, value } => {
                Self::Store { slot: slot.with_operands(operand), value: operand(value) }
            }
            Self::Exit { region, unless } => {
                Self::Exit { region: operand(region), unless: unless.map(operand) }
            }
            Self::Check { holds, fault } => Self::Check { holds: operand(holds), fault },
            Self::Declare { .. } | Self::Begin { .. } | Self::End => self,
        }
    }
}

/// A node's operation. Only an [`Effect::Check`] can fail. `shim/device/closure/operations.hpp`
/// implements the operations for a GPU, and `closure/host/operations.rs` for the host. The C++ function
/// for a [`Unary`] or a [`Binary`] has the variant's name, in snake case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Op {
    /// The index at which the function is evaluated.
    Index,
    /// In a reduction's `store`, the index at which the segment begins.
    SegmentBegin,
    /// The bits of a constant that the crate chose. A constant is compiled into the program. A
    /// user's value is always a `Host` argument instead.
    Constant(u64),
    Host(u32),
    /// The number of elements in this input, as a `u64` or a `u32`.
    Length(u32),
    /// Reads the field at this byte offset of an element or an item.
    Field(Place, u32),
    Unary(Unary, Id),
    Binary(Binary, Id, Id),
    MultiplyAdd(Id, Id, Id),
    /// Chooses between two values. The operands are the condition, the value if true, and the value
    /// if false.
    Select(Id, Id, Id),
    /// Converts a number as Rust's `as` does.
    Cast(Id),
    /// Gives the same bits as another type of the same size.
    Reinterpret(Id),
    /// The unsigned number that a sort compares, for the key that has these bits. `key` is the tag
    /// of the key's type.
    SortRank {
        bits: Id,
        key: rocprim_sys::rocprim_shim_type,
        is_descending: bool,
        nans_last: bool,
    },
    /// `after` is the closure's previous effect. A node that needs an effect therefore needs all the
    /// earlier effects of that closure.
    Effect {
        effect: Effect,
        after: Option<Id>,
    },
    /// Reads a variable. `after` is the last effect before the read that is in no open region.
    Load {
        slot: Slot,
        after: Id,
    },
    /// The same as `value`, but also needs the node `needs`. It keeps a check whose closure's result
    /// is not used.
    Keep {
        value: Id,
        needs: Id,
    },
}

impl Op {
    /// Returns this operation with each operand's id mapped through `operand`.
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
            Self::SortRank { bits, key, is_descending, nans_last } => {
                Self::SortRank { bits: operand(bits), key, is_descending, nans_last }
            }
            Self::Reinterpret(a) => Self::Reinterpret(operand(a)),
            Self::Effect { effect, after } => Self::Effect {
                effect: effect.with_operands(&mut operand),
                after: after.map(operand),
            },
            Self::Load { slot, after } => {
                Self::Load { slot: slot.with_operands(&mut operand), after: operand(after) }
            }
            Self::Keep { value, needs } => {
                Self::Keep { value: operand(value), needs: operand(needs) }
            }
            other => other,
        }
    }

    /// Returns this operation with its input number, if it has one, mapped through `input`.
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

    pub(crate) fn effect(self) -> Option<Effect> {
        if let Self::Effect { effect, .. } = self { Some(effect) } else { None }
    }

    /// Whether the operation has no operands and no effect, and so only reads something.
    pub(crate) fn is_leaf(self) -> bool {
        let mut has_operands = false;
        self.for_each_operand(|_| has_operands = true);
        !has_operands && self.effect().is_none()
    }

    pub(crate) fn for_each_operand(self, mut visit: impl FnMut(Id)) {
        self.with_operands(|operand| {
            visit(operand);
            operand
        });
    }
}
