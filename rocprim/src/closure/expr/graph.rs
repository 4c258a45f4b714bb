//! The graph of operations that a chain's closures have recorded.

use std::mem;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::plumbing::Field;
use super::{MAX_BUFFERS, MAX_STEPS};
use crate::closure::program::{Id, Ids, Node, Op, Place};
use crate::runtime::memory::{Loan, Span};
use crate::types::{Number, Type};
use crate::{Error, Result};

/// Most chains have fewer nodes than this.
const USUAL_NODES: usize = 128;

/// A list with an entry for each node of a graph.
type PerNode<T> = SmallVec<[T; USUAL_NODES]>;

/// A buffer that the graph's nodes read.
#[derive(Clone)]
pub(crate) struct Input {
    /// The buffer's memory. It is valid while `loan` is held. If there is no loan, it is valid for
    /// the lifetime of the chain that owns the graph.
    pub span: Span<'static>,
    /// The size of an element in bytes.
    pub size: usize,
    pub loan: Option<Arc<Loan>>,
}

/// The recorded operations, with the host values and the buffers that they read. Each node comes
/// after its operands. After an error the graph has *failed*: it stops growing, and its nodes mean
/// nothing.
#[derive(Clone, Default)]
pub(crate) struct Graph {
    pub nodes: Vec<Node>,
    /// The bits of each host value, in a `u64`.
    pub host_values: Vec<u64>,
    pub inputs: Vec<Input>,
    /// Nodes that must run even if no result needs them, because they can raise a fault.
    pub checks: Ids,
    /// The number of nodes that the crate has added for its own needs. They do not count towards
    /// [`MAX_STEPS`].
    uncounted: usize,
    is_adding_uncounted: bool,
    error: Option<Error>,
}

impl Graph {
    /// Marks the graph as failed. The first error is kept, for the call that ends the chain to
    /// return.
    pub(crate) fn fail(&mut self, error: Error) {
        self.error.get_or_insert(error);
    }

    /// Unwraps `result`. On an error, marks the graph as failed and returns a default value.
    pub(crate) fn unless_failed<T: Default>(&mut self, result: Result<T>) -> T {
        result.map_err(|error| self.fail(error)).unwrap_or_default()
    }

    pub(crate) fn check(&self) -> Result<()> {
        self.error.clone().map_or(Ok(()), Err)
    }

    pub(crate) fn has_failed(&self) -> bool {
        self.error.is_some()
    }

    pub(crate) fn push(&mut self, op: Op, ty: Type) -> Id {
        let id = self.nodes.len();
        self.uncounted += usize::from(self.is_adding_uncounted);
        let steps = (id + 1).saturating_sub(self.uncounted);
        if steps > MAX_STEPS {
            let what = "the number of steps in a chain's closures";
            self.unless_failed(Error::check_limit(what, steps as u128, MAX_STEPS as u128));
        }
        if self.has_failed() {
            return 0;
        }
        if id == 0 {
            self.nodes.reserve(USUAL_NODES);
        }
        self.nodes.push(Node { op, ty });
        id as Id
    }

    /// The nodes that `add` pushes do not count towards [`MAX_STEPS`].
    pub(crate) fn without_counting<R>(&mut self, add: impl FnOnce(&mut Self) -> R) -> R {
        let was_counting = self.set_counting(false);
        let added = add(self);
        self.set_counting(was_counting);
        added
    }

    /// Sets whether new nodes count towards [`MAX_STEPS`], and returns the previous setting.
    pub(super) fn set_counting(&mut self, is_counting: bool) -> bool {
        !mem::replace(&mut self.is_adding_uncounted, !is_counting)
    }

    /// Makes the first of these nodes need the graph's `checks`, and empties that list. Returns
    /// whether there was any check.
    pub(crate) fn keep_checks(&mut self, nodes: &mut [Id]) -> bool {
        let Some(first) = nodes.first_mut() else { return false };
        let checks = mem::take(&mut self.checks);
        for &needs in &checks {
            *first = self.push(Op::Keep { value: *first, needs }, self.type_of(*first));
        }
        !checks.is_empty()
    }

    pub(crate) fn type_of(&self, id: Id) -> Type {
        self.nodes.get(id as usize).map_or(u8::TYPE, |node| node.ty)
    }

    pub(crate) fn push_host_value(&mut self, word: u64, ty: Type) -> Id {
        let id = self.push(Op::Host(self.host_values.len() as u32), ty);
        if !self.has_failed() {
            self.host_values.push(word);
        }
        id
    }

    /// Adds an input, and returns its number.
    pub(crate) fn push_input(&mut self, input: Input) -> u32 {
        let number = self.inputs.len();
        self.unless_failed(check_buffer_count(number + 1));
        if !self.has_failed() {
            self.inputs.push(input);
        }
        number as u32
    }

    /// Adds an input with no loan, and returns its number.
    ///
    /// # Safety
    /// Whenever this graph, or a graph made from it, is run, the span's elements must be alive and
    /// nothing else may be writing them. That is the contract of [`Span::outliving_its_borrow`].
    pub(crate) unsafe fn push_borrowed(&mut self, span: Span<'_>, size: usize) -> u32 {
        // SAFETY: the elements are read only when the graph is run. The caller promises that they
        // are then alive, and that nothing else is writing them.
        self.push_input(Input { span: unsafe { span.outliving_its_borrow() }, size, loan: None })
    }

    /// Whether the span is within an input that has no loan.
    pub(crate) fn borrows(&self, span: Span<'_>) -> bool {
        let wanted = span.addresses();
        let borrowed = self.inputs.iter().filter(|input| input.loan.is_none());
        borrowed
            .map(|input| input.span.addresses())
            .any(|addresses| addresses.start <= wanted.start && wanted.end <= addresses.end)
    }

    /// Makes every node that reads `from` read `to` instead.
    pub(crate) fn redirect(&mut self, from: Place, to: Place) {
        for node in &mut self.nodes {
            match &mut node.op {
                Op::Field(place, _) if *place == from => *place = to,
                _ => {}
            }
        }
    }

    /// Returns nodes that compute `results` with each node in `replacements` replaced by its value
    /// there. The graph must not have failed.
    ///
    /// Every node between the two is copied, even if its operands stay the same, so that a region is
    /// copied whole.
    pub(crate) fn substitute(&mut self, results: &[Id], replacements: &FxHashMap<Id, Id>) -> Ids {
        let is_needed =
            self.needed_down_to(results.iter().copied(), |id| replacements.contains_key(&id));
        let mut new_ids: PerNode<Id> = (0..self.nodes.len() as Id).collect();
        for id in (0..is_needed.len()).filter(|&id| is_needed[id]) {
            let Node { op, ty } = self.nodes[id];
            if let Some(&replacement) = replacements.get(&(id as Id)) {
                new_ids[id] = replacement;
            } else if !op.is_leaf() {
                let op = op.with_operands(|operand| new_ids[operand as usize]);
                new_ids[id] = self.without_counting(|graph| graph.push(op, ty));
            }
        }
        results.iter().map(|&id| new_ids[id as usize]).collect()
    }

    /// Whether any of `results` needs an effect.
    pub(crate) fn has_effects(&self, results: &[Id]) -> bool {
        let is_effect = |node: &Node| node.op.effect().is_some();
        if !self.nodes.iter().any(is_effect) {
            return false;
        }
        let is_needed = self.needed_by(results.iter().copied());
        self.nodes.iter().zip(is_needed).any(|(node, is_needed)| is_needed && is_effect(node))
    }

    pub(crate) fn is_read_by(&self, place: Place, results: &[Id]) -> bool {
        let is_needed = self.needed_by(results.iter().copied());
        let reads_it = |node: &Node| matches!(node.op, Op::Field(read, _) if read == place);
        self.nodes.iter().zip(is_needed).any(|(node, is_needed)| is_needed && reads_it(node))
    }

    /// Adds a node that reads each field of an element or an item.
    pub(crate) fn read(&mut self, place: Place, fields: &[Field]) -> Ids {
        fields
            .iter()
            .map(|field| self.push(Op::Field(place, field.offset as u32), field.ty))
            .collect()
    }

    /// Appends another graph, and renumbers its passes to start at `first_pass`. Returns the offset
    /// that was added to the ids of the other graph's nodes.
    pub(crate) fn append(&mut self, other: Self, first_pass: u32) -> Id {
        self.unless_failed(other.check());
        let first_node = self.nodes.len() as Id;
        let first_input = self.inputs.len() as u32;
        let first_host_value = self.host_values.len() as u32;
        self.uncounted += other.uncounted;
        self.host_values.extend(other.host_values);
        self.checks.extend(other.checks.iter().map(|id| first_node + id));
        for input in other.inputs {
            self.push_input(input);
        }
        for Node { op, ty } in other.nodes {
            let op = match op {
                Op::Host(number) => Op::Host(first_host_value + number),
                Op::Field(Place::Pass(pass), offset) => {
                    Op::Field(Place::Pass(first_pass + pass), offset)
                }
                op => {
                    op.with_operands(|id| first_node + id).with_input(|input| first_input + input)
                }
            };
            self.push(op, ty);
        }
        first_node
    }

    /// For each node, whether any of `results` depends on it.
    pub(crate) fn needed_by(&self, results: impl IntoIterator<Item = Id>) -> PerNode<bool> {
        self.needed_down_to(results, |_| false)
    }

    /// Like [`needed_by`](Self::needed_by), but a node that `is_cut` needs none of its operands.
    fn needed_down_to(
        &self,
        results: impl IntoIterator<Item = Id>,
        is_cut: impl Fn(Id) -> bool,
    ) -> PerNode<bool> {
        let mut is_needed: PerNode<bool> = smallvec![false; self.nodes.len()];
        results.into_iter().for_each(|id| is_needed[id as usize] = true);
        for (id, node) in self.nodes.iter().enumerate().rev() {
            if is_needed[id] && !is_cut(id as Id) {
                node.op.for_each_operand(|operand| is_needed[operand as usize] = true);
            }
        }
        is_needed
    }
}

pub(crate) fn check_buffer_count(count: usize) -> Result<()> {
    Error::check_limit("the number of buffers in a chain", count as u128, MAX_BUFFERS as u128)
}
