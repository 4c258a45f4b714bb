//! Estimates the cost of each operation, in GPU instructions. A kernel's compile time grows with
//! its instruction count, so the cost decides which code is inlined.

use super::{Algorithm, Binary, Effect, Function, Id, Node, Op, Place, Program, Unary};
use crate::types::Type;

/// The highest cost of a function that is inlined. A kernel calls each function in several places.
pub(super) const MOST_INLINED_COST: usize = 192;
/// The same limit for a function of two items, which a kernel calls in dozens of places.
const MOST_INLINED_OPERATOR_COST: usize = 128;
/// The same limit for a function with a loop, which no kernel unrolls. A called function would read its
/// buffers' addresses from memory in the loop.
const MOST_INLINED_LOOP_COST: usize = 512;
/// A function that is not inlined still inlines its own heavy operations, if its total cost then
/// stays within this limit.
const MOST_COPIED_COST: usize = 2048;
/// The cost of a function call. An operation that costs more than a call is *heavy*.
const CALL_COST: usize = 8;

/// The highest cost of the two arms of a branch that is replaced by a selection.
const MOST_SELECTED_COST: usize = 24;
/// The cost that a program with a loop reports. It is more than a kernel unrolls, so a thread takes
/// one item at a time, and the loop is compiled as few times as possible.
const LOOP_COST: usize = 1024;

/// How one function of a program is compiled.
#[derive(Clone, Copy)]
pub(super) struct Inlining {
    /// Whether the function's heavy operations are calls to shared, out-of-line functions.
    pub calls_heavy_operations: bool,
    pub is_inlined: bool,
    /// The cost of the function's own code, without the bodies of any functions that it calls.
    pub cost: usize,
}

fn light_cost(op: Op, ty: Type) -> usize {
    match op {
        Op::Index | Op::SegmentBegin | Op::Constant(_) | Op::Host(_) | Op::Length(_) => 0,
        Op::Reinterpret(_) | Op::Keep { .. } | Op::Load { .. } => 0,
        Op::Effect { effect: Effect::Check { .. }, .. } => 2,
        Op::Effect { effect: Effect::Exit { .. }, .. } => 1,
        Op::Effect { effect: Effect::Store { slot, .. }, .. } => usize::from(slot.index.is_some()),
        Op::Effect { .. } => 0,
        Op::Field(Place::Table(..), _) => 6,
        Op::Field(..) => usize::from(ty.size < 4),
        Op::Unary(Unary::Significand | Unary::Exponent, _) | Op::Binary(Binary::Scale, ..) => 8,
        // A 16-bit float is converted before and after each operation.
        _ if ty.is_float() && ty.size == 2 => 6,
        Op::Binary(Binary::Multiply | Binary::MultiplyHigh | Binary::RotateLeft, ..)
            if !ty.is_float() && ty.size == 8 =>
        {
            4
        }
        Op::SortRank { .. } => 4,
        Op::Unary(..) => 2,
        _ => 1,
    }
}

/// The cost of one node, whose operands are among `nodes`.
fn cost_of(nodes: &[Node], Node { op, ty }: Node) -> usize {
    use Unary::*;
    let type_of = |id: Id| nodes[id as usize].ty;
    let for_width = |narrow: usize, wide: usize| if ty.size == 8 { wide } else { narrow };
    match op {
        Op::Unary(SquareRoot, _) => for_width(16, 32),
        Op::Unary(RoundHalfAway, _) => 10,
        Op::Unary(Exponential | BinaryExponential, _) => for_width(16, 48),
        Op::Unary(Sine | Cosine | Tangent, _) => for_width(160, 320),
        Op::Unary(
            CubeRoot | ExponentialMinusOne | Logarithm | BinaryLogarithm | DecimalLogarithm
            | LogarithmOfOnePlus | ArcSine | ArcCosine | ArcTangent | HyperbolicSine
            | HyperbolicCosine | HyperbolicTangent,
            _,
        ) => for_width(32, 128),
        Op::Binary(Binary::ArcTangentOfRatio | Binary::Hypotenuse, ..) => for_width(64, 160),
        Op::Binary(Binary::WholePower, ..) => 12,
        Op::Binary(Binary::Power, ..) => for_width(160, 320),
        Op::Binary(Binary::Divide | Binary::Remainder, _, divisor) if !ty.is_float() => {
            // A compiler turns a division by a constant into a multiplication.
            let is_constant = matches!(nodes[divisor as usize].op, Op::Constant(_));
            if is_constant { CALL_COST } else { for_width(32, 160) }
        }
        Op::Binary(Binary::Divide, ..) => for_width(16, 32),
        Op::Binary(Binary::Remainder, ..) => for_width(64, 128),
        Op::Cast(a) if type_of(a).is_float() && !ty.is_float() => for_width(10, 20),
        Op::Cast(a) if ty.is_float() && ty.size == 2 && type_of(a).size > 2 => 16,
        _ => light_cost(op, ty).min(CALL_COST),
    }
}

/// Whether the values of `nodes[first..]` cost so little that computing them all beats a branch. They
/// must also read no buffer. Effects are not counted.
pub(crate) fn is_cheap_and_pure(nodes: &[Node], first: usize) -> bool {
    let values = || nodes[first..].iter().filter(|node| node.op.effect().is_none());
    let reads_buffer = values().any(|node| matches!(node.op, Op::Field(Place::Table(..), _)));
    !reads_buffer && values().map(|&node| cost_of(nodes, node)).sum::<usize>() <= MOST_SELECTED_COST
}

impl Function {
    fn cost_of(&self, node: Node) -> usize {
        cost_of(&self.nodes, node)
    }

    pub(crate) fn is_heavy(&self, node: Node) -> bool {
        self.cost_of(node) > CALL_COST
    }

    pub(super) fn cost_if_called(&self, node: Node) -> usize {
        self.cost_of(node).min(CALL_COST)
    }

    /// The function's cost with every operation inlined.
    pub(crate) fn cost(&self) -> usize {
        self.nodes.iter().map(|&node| self.cost_of(node)).sum()
    }

    pub(super) fn inlining(&self) -> Inlining {
        let limit = match (self.reads(Place::Right), self.has_loop()) {
            (true, _) => MOST_INLINED_OPERATOR_COST,
            (false, true) => MOST_INLINED_LOOP_COST,
            (false, false) => MOST_INLINED_COST,
        };
        let with_copies = self.cost();
        if with_copies <= limit {
            return Inlining { calls_heavy_operations: false, is_inlined: true, cost: with_copies };
        }
        let cost = self.nodes.iter().map(|&node| self.cost_if_called(node)).sum();
        // A call inside a loop would be made again and again, to save code that is there only once.
        let is_inlined = cost <= limit && !self.has_loop();
        Inlining {
            calls_heavy_operations: is_inlined || with_copies > MOST_COPIED_COST,
            is_inlined,
            cost,
        }
    }
}

impl Program {
    /// The total cost of the functions that a kernel runs for each item.
    pub(crate) fn cost(&self) -> usize {
        let of_stages =
            self.stages.iter().flat_map(|stage| [&stage.value, &stage.combine, &stage.step]);
        let functions =
            [&self.load, &self.store, &self.combine, &self.test].into_iter().chain(of_stages);
        let cost_of = |function: &Function| {
            if function.has_loop() { LOOP_COST } else { function.inlining().cost }
        };
        functions.map(cost_of).sum()
    }

    /// Whether the kernels hold a single copy of `load`, which is then inlined however long it is.
    pub(super) fn loads_in_one_place(&self) -> bool {
        matches!(self.algorithm, Algorithm::Collect | Algorithm::SortByKey) && self.load.has_loop()
    }

    /// Whether the program is a fold whose accumulator would not fit a thread's registers.
    /// `shim/device/closure/packed.hpp` has the same bound.
    pub(super) fn has_wide_accumulator(&self) -> bool {
        const MOST_BYTES_IN_REGISTERS: u32 = 128;
        self.algorithm.folds() && self.item_bytes > MOST_BYTES_IN_REGISTERS
    }

    /// Whether the compiler's slowest passes would take seconds on this program. A fold's kernels
    /// hold dozens of copies of the operator, and of the code that moves the accumulator. A
    /// reduction's kernels hold twice as many copies if the operator does not commute.
    pub(crate) fn is_slow_to_optimise(&self) -> bool {
        const MOST_COST_OF_A_FOLD: usize = 40;
        let is_in_order = self.algorithm == Algorithm::Reduce && !self.operator.commutes;
        let step = self.combine.inlining().cost + self.item_bytes as usize / 2;
        self.algorithm.folds() && step << u32::from(is_in_order) > MOST_COST_OF_A_FOLD
    }
}
