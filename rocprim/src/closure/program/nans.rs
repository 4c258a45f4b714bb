//! Canonicalises NaNs: each NaN that an operation produces becomes the type's `NAN`. A NaN that is
//! only moved keeps its bits.
//!
//! Devices differ in the sign and the payload of the NaNs that they produce, and the sign decides
//! where a NaN sorts. Arithmetic treats all NaNs alike. So a result is canonicalised only where its
//! bits can be observed: where it is written, reinterpreted, selected or stored. A value that
//! is not yet canonical is *raw*.

use rustc_hash::FxHashSet;

use super::{Effect, Function, Id, Node, Op, Place, Program, Unary, Write};

impl Program {
    pub(crate) fn make_nans_canonical(&mut self) {
        // A field that `combine` computes may hold any NaN while it stays in an item. `store` then
        // canonicalises the field once.
        let raw = self.combine.computed_writes();
        for function in [&mut self.load, &mut self.start, &mut self.identity, &mut self.combine] {
            function.make_nans_canonical([&raw, &raw], &raw);
        }
        for function in [&mut self.store, &mut self.pass, &mut self.test] {
            function.make_nans_canonical([&raw, &raw], &[]);
        }
        for stage in &mut self.stages {
            let raw = stage.combine.computed_writes();
            for function in [&mut stage.start, &mut stage.identity, &mut stage.combine] {
                function.make_nans_canonical([&raw, &raw], &raw);
            }
            stage.value.make_nans_canonical([&[], &[]], &raw);
            stage.step.make_nans_canonical([&[], &raw], &[]);
        }
    }
}

/// Whether an operation's result can have the very bits of an operand.
fn shows_bits(op: Op) -> bool {
    let is_store = matches!(op.effect(), Some(Effect::Store { .. }));
    is_store || matches!(op, Op::Reinterpret(_) | Op::Select(..) | Op::Keep { .. })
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

    /// The variables that may hold raw values, which spares a loop the canonicalising of each store.
    /// Either such a variable never holds a NaN that was only moved, or its bits are never observed.
    fn raw_variables(&self) -> FxHashSet<Id> {
        let (mut observed, mut with_moved_nans) = (FxHashSet::default(), FxHashSet::default());
        let mut observe = |id: Id| {
            if let Op::Load { slot, .. } = self.nodes[id as usize].op {
                observed.insert(slot.variable);
            }
        };
        self.writes.iter().for_each(|write| observe(write.node));
        for node in self.nodes.iter().filter(|node| shows_bits(node.op)) {
            node.op.for_each_operand(&mut observe);
        }
        let mut with_raw_values = FxHashSet::default();
        for effect in self.effects() {
            let Effect::Store { slot, value } = effect else { continue };
            match self.nodes[value as usize] {
                value if self.may_make_nan(value) => _ = with_raw_values.insert(slot.variable),
                Node { op: Op::Constant(word), ty } if !ty.float_of_word(word).is_nan() => {}
                _ => _ = with_moved_nans.insert(slot.variable),
            }
        }
        &with_raw_values - &(&observed & &with_moved_nans)
    }

    /// Inserts `CanonicalNan` nodes. `raw_left` and `raw_right` are the
    /// offsets at which the operand items may be raw. `raw_writes` are the offsets at which the
    /// function may write raw values.
    fn make_nans_canonical(&mut self, [raw_left, raw_right]: [&[u32]; 2], raw_writes: &[u32]) {
        let is_raw_source = |node: Node| match node.op {
            Op::Field(Place::Left, offset) => raw_left.contains(&offset),
            Op::Field(Place::Right, offset) => raw_right.contains(&offset),
            _ => self.may_make_nan(node),
        };
        if !self.nodes.iter().copied().any(is_raw_source) {
            return;
        }
        let raw_variables = self.raw_variables();
        let mut rewriter = Rewriter::default();
        rewriter.function.nodes.reserve(self.nodes.len() + self.writes.len());
        rewriter.values.reserve(self.nodes.len());
        for &node in &self.nodes {
            let shows_bits = match node.op.effect() {
                Some(Effect::Store { slot, .. }) => !raw_variables.contains(&slot.variable),
                _ => shows_bits(node.op),
            };
            let op = node.op.with_operands(|operand| rewriter.operand(operand, shows_bits));
            let id = rewriter.function.push(Node { op, ty: node.ty });
            if op.effect() == Some(Effect::End) {
                rewriter.forget_canonical_forms();
            }
            let is_raw = match node.op {
                Op::Load { slot, .. } => raw_variables.contains(&slot.variable),
                _ => is_raw_source(node),
            };
            rewriter.values.push(Value { raw: id, canonical: (!is_raw).then_some(id) });
        }
        for write in &self.writes {
            let node = rewriter.operand(write.node, !raw_writes.contains(&write.offset));
            rewriter.function.writes.push(Write { node, ..*write });
        }
        *self = rewriter.function;
    }
}

/// The nodes of the new function that stand for one node of the old function.
struct Value {
    raw: Id,
    /// The canonical form of `raw`. If that needs a node of its own, this is `None` until the first
    /// use.
    canonical: Option<Id>,
}

#[derive(Default)]
struct Rewriter {
    function: Function,
    /// One entry for each node of the old function.
    values: Vec<Value>,
    /// The old nodes whose canonical form is a node of its own.
    canonicalised: Vec<Id>,
}

impl Rewriter {
    /// Call this at the end of a region, since a node that was added in the region ends with it.
    fn forget_canonical_forms(&mut self) {
        for old in self.canonicalised.drain(..) {
            self.values[old as usize].canonical = None;
        }
    }

    fn operand(&mut self, old: Id, shows_bits: bool) -> Id {
        let Value { raw, ref mut canonical } = self.values[old as usize];
        if !shows_bits {
            return raw;
        }
        let ty = self.function.nodes[raw as usize].ty;
        let node = Node { op: Op::Unary(Unary::CanonicalNan, raw), ty };
        *canonical.get_or_insert_with(|| {
            self.canonicalised.push(old);
            self.function.push(node)
        })
    }
}
