//! `let mut`: a value that assignments change as the closure runs on the device.

use std::marker::PhantomData;

use super::index::Position;
use crate::closure::expr::plumbing::{Leaf, Leaves, Origin, misdescribed, types_of};
use crate::closure::expr::trace::{Owned, Trace};
use crate::closure::expr::{Expr, Operand, Value};
use crate::closure::program::{Binary, Id, Op, Slot};
use crate::types::Number;
use crate::{Integer, Result};

/// A variable of type `T`, or a field or an element of a variable.
pub struct Variable<T> {
    /// The slot of each leaf.
    slots: Owned<Vec<Slot>>,
    value: PhantomData<T>,
}

/// Stores each leaf to its slot. With `skips_zeros`, the slots must hold zeros already.
pub(super) fn store(
    trace: &mut Trace,
    slots: &[Slot],
    leaves: Leaves,
    skips_zeros: bool,
) -> Result<Vec<Id>> {
    if leaves.0.len() != slots.len() {
        return Err(misdescribed());
    }
    let mut stored: Vec<Id> = Vec::new();
    let mut previous = None;
    for (&slot, leaf) in slots.iter().zip(leaves.0) {
        if skips_zeros && leaf.origin == Origin::Constant(0) {
            continue;
        }
        // A constant that fills an array is one node. Equal host values stay apart, so that the
        // trace does not depend on them.
        let is_repeated = previous == Some(leaf) && matches!(leaf.origin, Origin::Constant(_));
        let value = match stored.last() {
            Some(&last) if is_repeated => last,
            _ => trace.node_of(leaf)?,
        };
        trace.store(slot, value)?;
        stored.push(value);
        previous = Some(leaf);
    }
    Ok(stored)
}

pub(super) fn load(trace: &mut Trace, slots: &[Slot]) -> Result<Leaves> {
    let loaded: Result<Vec<Id>> = slots.iter().map(|&slot| trace.load(slot)).collect();
    Ok(trace.leaves_of(&loaded?))
}

impl<T: Value> Variable<T> {
    fn of(slots: Owned<Vec<Slot>>) -> Self {
        Self { slots, value: PhantomData }
    }

    pub fn new(initial: impl Operand<T>) -> Self {
        let (leaves, types) = (Leaves::of(initial), types_of::<T>());
        Self::of(Owned::new(|trace| {
            let slots = trace.declare(&types?);
            store(trace, &slots, leaves, true)?;
            Ok(slots)
        }))
    }

    pub fn get(&self) -> T::Traced {
        T::assemble_traced(
            &mut self.slots.with(|trace, slots| load(trace, slots)).unwrap_or_default(),
        )
    }

    pub fn set(&self, value: impl Operand<T>) {
        let leaves = Leaves::of(value);
        self.slots.with(|trace, slots| store(trace, slots, leaves, false));
    }

    /// The field that `project` picks. `project` is given a value whose leaves are their own
    /// positions.
    pub fn field<F: Value, R: Operand<F>>(
        &self,
        project: impl FnOnce(T::Traced) -> R,
    ) -> Variable<F> {
        let types = types_of::<T>().unwrap_or_default();
        let numbered =
            (0..).zip(types).map(|(position, ty)| Leaf { origin: Origin::Host(position), ty });
        let picked = Leaves::of(project(T::assemble_traced(&mut Leaves(numbered.collect()))));
        Variable::of(self.slots.derive(|_, slots| {
            let slot_of = |leaf: &Leaf| match leaf.origin {
                Origin::Host(position) => slots.get(position as usize).copied(),
                _ => None,
            };
            picked.0.iter().map(slot_of).collect::<Option<_>>().ok_or_else(misdescribed)
        }))
    }
}

impl<T: Value, const N: usize> Variable<[T; N]> {
    pub fn element<I: Integer>(&self, index: Expr<I>) -> Variable<T> {
        let (position, types) = (Position::checked(index, N), types_of::<T>());
        Variable::of(self.slots.derive(|trace, slots| {
            let types = types?;
            if slots.len() != N * types.len() {
                return Err(misdescribed());
            }
            let element = |number: usize| &slots[number * types.len()..][..types.len()];
            match position {
                Position::Known(number) => Ok(element(number).to_vec()),
                // The check is certain to fail, so this new variable only stands in.
                Position::Nowhere => Ok(trace.declare(&types)),
                Position::Traced(index) => {
                    // A new node ends with the check's region, so no slot outlives its check.
                    let (value, check) = (trace.node_of(index.leaf())?, trace.flow.last_effect);
                    let index = trace
                        .graph
                        .push(Op::Keep { value, needs: check.unwrap_or(value) }, u32::TYPE);
                    let mut scaled = ScaledIndices { index, sums: Vec::new() };
                    let leaf_at_index = |leaf: usize| {
                        let stride = stride_of((0..N).map(|number| element(number)[leaf]))?;
                        let first = element(0)[leaf];
                        Ok(Slot {
                            index: Some(scaled.added_to(trace, first.index, stride)?),
                            ..first
                        })
                    };
                    (0..types.len()).map(leaf_at_index).collect()
                }
            }
        }))
    }
}

/// The distance between these slots, of which there are at least two. They must be evenly spaced in
/// one variable, since that is what keeps a checked index within the variable.
fn stride_of(slots: impl Iterator<Item = Slot>) -> Result<u32> {
    let slots: Vec<Slot> = slots.collect();
    let stride = slots[1].offset.saturating_sub(slots[0].offset);
    let is_next = |pair: &[Slot]| pair[1] == Slot { offset: pair[0].offset + stride, ..pair[0] };
    if slots.windows(2).all(is_next) { Ok(stride) } else { Err(misdescribed()) }
}

/// The nodes `outer + index * stride` that one access needs. The leaves of an element share them.
struct ScaledIndices {
    index: Id,
    sums: Vec<((Option<Id>, u32), Id)>,
}

impl ScaledIndices {
    fn added_to(&mut self, trace: &mut Trace, outer: Option<Id>, stride: u32) -> Result<Id> {
        if let Some(&(_, sum)) = self.sums.iter().find(|(terms, _)| *terms == (outer, stride)) {
            return Ok(sum);
        }
        let mut sum = self.index;
        if stride != 1 {
            let stride = trace.graph.push(Op::Constant(stride.into()), u32::TYPE);
            sum = trace.graph.push(Op::Binary(Binary::Multiply, sum, stride), u32::TYPE);
        }
        if let Some(outer) = outer {
            trace.check_in_scope(outer)?;
            sum = trace.graph.push(Op::Binary(Binary::Add, outer, sum), u32::TYPE);
        }
        self.sums.push(((outer, stride), sum));
        Ok(sum)
    }
}
