//! About how many instructions a step takes on a GPU. The time to compile a kernel follows that, so it decides which
//! code is copied into its callers.

use super::{Algorithm, Binary, Function, Node, Op, Place, Program, Unary};
use crate::element::Type;

/// A kernel calls a function in several places. A costlier one is not copied into them.
pub(super) const MOST_INLINED_COST: usize = 192;
/// The same for a function of two items, which is called in dozens.
const MOST_INLINED_OPERATOR_COST: usize = 128;
/// A function that is compiled once may have copies of its heavy operations up to this cost.
const MOST_COPIED_COST: usize = 2048;
/// An operation that costs more is heavy. A call of it costs this much.
const CALL_COST: usize = 8;

/// How one function of a program is compiled.
#[derive(Clone, Copy)]
pub(super) struct Inlining {
    /// Whether its heavy operations are calls of functions that the kernel has once.
    pub calls_heavy_operations: bool,
    pub is_inlined: bool,
    /// Of the function's own code.
    pub cost: usize,
}

/// `operand` is the type of its first operand.
fn operation_cost(Node { op, ty }: Node, operand: Type) -> usize {
    let for_width = |narrow: usize, wide: usize| if ty.size == 8 { wide } else { narrow };
    match op {
        Op::Unary(Unary::SquareRoot, _) => for_width(16, 32),
        Op::Unary(Unary::RoundHalfAway, _) => 10,
        Op::Unary(Unary::Exponential, _) => for_width(16, 48),
        Op::Unary(Unary::Logarithm | Unary::HyperbolicTangent, _) => for_width(32, 128),
        Op::Binary(Binary::Power, ..) => for_width(160, 320),
        Op::Binary(Binary::Divide | Binary::Remainder, ..) if !ty.is_float() => for_width(32, 160),
        Op::Binary(Binary::Divide, ..) => for_width(16, 32),
        Op::Cast(_) if operand.is_float() && !ty.is_float() => for_width(10, 20),
        Op::Cast(_) if ty.is_float() && ty.size == 2 && operand.size > 2 => 16,
        _ => light_cost(op, ty).min(CALL_COST),
    }
}

fn light_cost(op: Op, ty: Type) -> usize {
    match op {
        Op::Index | Op::SegmentBegin | Op::Constant(_) | Op::Host(_) | Op::Length(_) => 0,
        Op::Reinterpret(_) => 0,
        Op::Field(Place::Table(..), _) => 6,
        Op::Field(..) => usize::from(ty.size < 4),
        Op::Unary(Unary::Significand | Unary::Exponent, _) | Op::Binary(Binary::Scale, ..) => 8,
        // A 16-bit float is converted before and after each step.
        _ if ty.is_float() && ty.size == 2 => 6,
        Op::Binary(Binary::Multiply | Binary::RotateLeft, ..) if !ty.is_float() && ty.size == 8 => {
            4
        }
        Op::Unary(..) => 2,
        _ => 1,
    }
}

impl Function {
    fn cost_of(&self, node: Node) -> usize {
        let mut first_operand = None;
        node.op.for_each_operand(|operand| _ = first_operand.get_or_insert(operand));
        operation_cost(node, first_operand.map_or(node.ty, |id| self.nodes[id as usize].ty))
    }

    pub(super) fn is_heavy(&self, node: Node) -> bool {
        self.cost_of(node) > CALL_COST
    }

    pub(super) fn cost_if_called(&self, node: Node) -> usize {
        self.cost_of(node).min(CALL_COST)
    }

    /// With every operation copied in.
    pub(crate) fn cost(&self) -> usize {
        self.nodes.iter().map(|&node| self.cost_of(node)).sum()
    }

    pub(super) fn inlining(&self) -> Inlining {
        let limit =
            if self.reads(Place::Right) { MOST_INLINED_OPERATOR_COST } else { MOST_INLINED_COST };
        let with_copies = self.cost();
        if with_copies <= limit {
            return Inlining { calls_heavy_operations: false, is_inlined: true, cost: with_copies };
        }
        let cost = self.nodes.iter().map(|&node| self.cost_if_called(node)).sum();
        let is_inlined = cost <= limit;
        Inlining {
            calls_heavy_operations: is_inlined || with_copies > MOST_COPIED_COST,
            is_inlined,
            cost,
        }
    }
}

impl Program {
    /// Of the functions that a kernel runs for each item.
    pub(crate) fn cost(&self) -> usize {
        let functions = [&self.load, &self.store, &self.combine, &self.test];
        functions.iter().map(|function| function.inlining().cost).sum()
    }

    /// Whether it is a fold whose accumulator would not fit a thread's registers. `packed.hpp` has the same bound.
    pub(super) fn has_wide_accumulator(&self) -> bool {
        const MOST_BYTES_IN_REGISTERS: u32 = 128;
        self.algorithm.folds() && self.item_bytes > MOST_BYTES_IN_REGISTERS
    }

    /// Whether the compiler's slowest passes would take seconds on it. A fold's kernels have dozens of copies of its operator,
    /// and of the moves of its accumulator. Those of a reduction have twice as many if the operator does not commute.
    pub(crate) fn is_slow_to_optimise(&self) -> bool {
        const MOST_COST_OF_A_FOLD: usize = 40;
        let is_in_order = self.algorithm == Algorithm::Reduce && !self.operator.commutes;
        let step = self.combine.inlining().cost + self.item_bytes as usize / 2;
        self.algorithm.folds() && step << u32::from(is_in_order) > MOST_COST_OF_A_FOLD
    }
}
