//! Canonicalises NaNs: each NaN that an operation produces becomes the type's `NAN`. A NaN that is
//! only moved keeps its bits.
//!
//! Devices differ in the sign and the payload of the NaNs that they produce, and the sign decides
//! where a NaN sorts. Arithmetic treats all NaNs alike. So a result is canonicalised only where its
//! bits can be observed: where it is written, reinterpreted or selected.

use super::{Function, Id, Node, Op, Place, Program, Unary, Write};

impl Program {
    pub(crate) fn make_nans_canonical(&mut self) {
        // A field that `combine` computes may hold any NaN while it stays in an item. `store` then
        // canonicalises the field once.
        let computed_fields = self.combine.computed_writes();
        for function in [&mut self.load, &mut self.start, &mut self.identity, &mut self.combine] {
            *function = function.with_canonical_nans(&computed_fields, &computed_fields);
        }
        for function in [&mut self.store, &mut self.pass, &mut self.test] {
            *function = function.with_canonical_nans(&computed_fields, &[]);
        }
    }
}

impl Function {
    fn may_make_nan(&self, Node { op, ty }: Node) -> bool {
        match op {
            Op::Unary(..) | Op::Binary(..) | Op::MultiplyAdd(..) => ty.is_float(),
            Op::Cast(operand) => ty.is_float() && self.nodes[operand as usize].ty.is_float(),
            _ => false,
        }
    }

    /// The offsets of the writes whose value may be a NaN that an operation made.
    fn computed_writes(&self) -> Vec<u32> {
        let is_computed = |write: &&Write| self.may_make_nan(self.nodes[write.node as usize]);
        self.writes.iter().filter(is_computed).map(|write| write.offset).collect()
    }

    /// Returns this function with `CanonicalNan` nodes inserted. `raw_reads` are the offsets at
    /// which the operand items may hold a non-canonical NaN. `raw_writes` are the offsets at which
    /// the function may write such a NaN.
    fn with_canonical_nans(&self, raw_reads: &[u32], raw_writes: &[u32]) -> Self {
        let mut rewriter = Rewriter { function: Self::default(), values: Vec::new() };
        for &node in &self.nodes {
            let shows_bits = matches!(node.op, Op::Reinterpret(_) | Op::Select(..));
            let op = node.op.with_operands(|operand| rewriter.operand(operand, shows_bits));
            let id = rewriter.function.push(Node { op, ty: node.ty });
            let is_raw = match op {
                Op::Field(Place::Left | Place::Right, offset) => raw_reads.contains(&offset),
                _ => self.may_make_nan(node),
            };
            rewriter.values.push(Value { raw: id, canonical: (!is_raw).then_some(id) });
        }
        for write in &self.writes {
            let node = rewriter.operand(write.node, !raw_writes.contains(&write.offset));
            rewriter.function.writes.push(Write { node, ..*write });
        }
        rewriter.function
    }
}

/// The nodes of the new function that stand for one node of the old function.
struct Value {
    raw: Id,
    /// The canonical form of `raw`. If that needs a node of its own, this is `None` until the first
    /// use.
    canonical: Option<Id>,
}

struct Rewriter {
    function: Function,
    /// One entry for each node of the old function.
    values: Vec<Value>,
}

impl Rewriter {
    fn operand(&mut self, old: Id, shows_bits: bool) -> Id {
        let Value { raw, ref mut canonical } = self.values[old as usize];
        if !shows_bits {
            return raw;
        }
        let ty = self.function.nodes[raw as usize].ty;
        let node = Node { op: Op::Unary(Unary::CanonicalNan, raw), ty };
        *canonical.get_or_insert_with(|| self.function.push(node))
    }
}
