//! Records a closure's effects: its variables, regions and checks. `syntax/` builds Rust's control
//! flow from these steps.

use std::ops::Range;

use super::MAX_NESTING;
use super::trace::Trace;
use crate::closure::program::{Effect, Id, Ids, Op, Slot};
use crate::types::{Number, Type};
use crate::{Error, Fault, Result};

/// How far a closure's trace has got in its control flow.
#[derive(Default)]
pub(super) struct Flow {
    pub last_effect: Option<Id>,
    effect_count: usize,
    /// The last effect before the outermost open region.
    before_regions: Option<Id>,
    /// The `Begin` of each open region, from the outermost.
    pub open: Vec<Id>,
    /// The nodes of the regions that have ended, as ordered and disjoint ranges.
    ended: Vec<Range<Id>>,
    pub has_check: bool,
}

/// A state to which a [`Flow`] can be rolled back.
#[derive(Clone, Copy)]
pub(super) struct Checkpoint {
    last_effect: Option<Id>,
    effect_count: usize,
    open_count: usize,
    ended_count: usize,
}

impl Flow {
    /// Whether a node is in a region that has ended, and so can no longer be an operand.
    pub(super) fn has_ended(&self, id: Id) -> bool {
        let next = self.ended.partition_point(|nodes| nodes.end <= id);
        self.ended.get(next).is_some_and(|nodes| nodes.contains(&id))
    }

    pub(super) fn checkpoint(&self) -> Checkpoint {
        let (open_count, ended_count) = (self.open.len(), self.ended.len());
        Checkpoint {
            last_effect: self.last_effect,
            effect_count: self.effect_count,
            open_count,
            ended_count,
        }
    }

    pub(super) fn effects_since(&self, checkpoint: Checkpoint) -> usize {
        self.effect_count.saturating_sub(checkpoint.effect_count)
    }

    /// Forgets the effects since `checkpoint`. Their nodes stay in the graph, but no later node
    /// needs them. The other nodes since `checkpoint` then run unconditionally.
    pub(super) fn roll_back(&mut self, checkpoint: Checkpoint) {
        (self.last_effect, self.effect_count) = (checkpoint.last_effect, checkpoint.effect_count);
        self.open.truncate(checkpoint.open_count);
        self.ended.truncate(checkpoint.ended_count);
    }
}

/// The error for steps that come in an order that no macro generates.
pub(super) fn out_of_order() -> Error {
    Error::InvalidArgument(
        "a closure leaves a branch or a loop in a way that cannot be traced".into(),
    )
}

impl Trace {
    fn perform(&mut self, effect: Effect, ty: Type) -> Id {
        let id = self.graph.push(Op::Effect { effect, after: self.flow.last_effect }, ty);
        self.flow.last_effect = Some(id);
        self.flow.effect_count += 1;
        id
    }

    /// Declares a zero of each of these types. The numbers of one type share a variable, in order.
    pub(super) fn declare(&mut self, types: &[Type]) -> Vec<Slot> {
        let mut next_slots: Vec<(Type, Slot)> = Vec::new();
        let slot_for = |&ty: &Type| {
            let known = next_slots.iter().position(|&(listed, _)| listed == ty);
            let position = known.unwrap_or_else(|| {
                let len = types.iter().filter(|&&other| other == ty).count() as u32;
                let variable = self.perform(Effect::Declare { len }, ty);
                next_slots.push((ty, Slot { variable, offset: 0, index: None }));
                next_slots.len() - 1
            });
            let slot = next_slots[position].1;
            next_slots[position].1.offset += 1;
            slot
        };
        types.iter().map(slot_for).collect()
    }

    /// Checks that a slot is still in scope, and returns its type.
    fn type_of_slot(&self, slot: Slot) -> Result<Type> {
        self.check_in_scope(slot.variable)?;
        slot.index.map_or(Ok(()), |index| self.check_in_scope(index))?;
        Ok(self.graph.type_of(slot.variable))
    }

    pub(super) fn store(&mut self, slot: Slot, value: Id) -> Result<()> {
        if self.type_of_slot(slot)? != self.graph.type_of(value) {
            return Err(super::plumbing::misdescribed());
        }
        self.perform(Effect::Store { slot, value }, u8::TYPE);
        Ok(())
    }

    pub(super) fn load(&mut self, slot: Slot) -> Result<Id> {
        let Flow { last_effect, before_regions, ref open, .. } = self.flow;
        let after = if open.is_empty() { last_effect } else { before_regions };
        let ty = self.type_of_slot(slot)?;
        Ok(self.graph.push(Op::Load { slot, after: after.unwrap_or(slot.variable) }, ty))
    }

    /// Opens a region, and returns its `Begin`.
    pub(super) fn begin(&mut self, repeats: bool) -> Result<Id> {
        let what = "the depth of a closure's nested branches, loops and calls";
        Error::check_limit(what, self.flow.open.len() as u128 + 1, MAX_NESTING as u128)?;
        if self.flow.open.is_empty() {
            self.flow.before_regions = self.flow.last_effect;
        }
        let region = self.perform(Effect::Begin { repeats }, u8::TYPE);
        self.flow.open.push(region);
        Ok(region)
    }

    /// Closes `region`, which must be the innermost open region.
    pub(super) fn end(&mut self, region: Id) -> Result<()> {
        self.flow.open.pop_if(|&mut innermost| innermost == region).ok_or_else(out_of_order)?;
        let end = self.perform(Effect::End, u8::TYPE);
        let ended = &mut self.flow.ended;
        ended.truncate(ended.partition_point(|nodes| nodes.start < region));
        ended.push(region..end + 1);
        Ok(())
    }

    /// Leaves an open region, unless the node `unless` is true.
    pub(super) fn exit(&mut self, region: Id, unless: Option<Id>) -> Result<()> {
        if !self.flow.open.contains(&region) {
            return Err(out_of_order());
        }
        self.perform(Effect::Exit { region, unless }, u8::TYPE);
        Ok(())
    }

    /// Raises `fault`, unless the node `holds` is true.
    pub(super) fn check(&mut self, holds: Id, fault: Fault) {
        self.flow.has_check = true;
        self.perform(Effect::Check { holds, fault }, u8::TYPE);
    }
}

/// Makes a whole closure run only where a condition holds. Elsewhere its results are zeros.
///
/// A kernel computes the items that a filter has dropped, and applies an operator to padding. That is
/// harmless, unless the closure can fail or loop. So only a closure with effects keeps its guard.
pub(super) struct Guard {
    before: Checkpoint,
    results: Vec<Slot>,
    region: Id,
    /// The last effect before the closure's own.
    entry: Option<Id>,
}

impl Guard {
    pub(super) fn begin(trace: &mut Trace, condition: Id, result_types: &[Type]) -> Result<Self> {
        let before = trace.flow.checkpoint();
        let was_counting = trace.graph.set_counting(false);
        let results = trace.declare(result_types);
        let region = trace.begin(false)?;
        trace.exit(region, Some(condition))?;
        trace.graph.set_counting(was_counting);
        Ok(Self { before, results, region, entry: trace.flow.last_effect })
    }

    /// Returns the nodes that stand for the closure's `results` outside the guard.
    pub(super) fn end(self, trace: &mut Trace, results: Ids) -> Result<Ids> {
        if trace.flow.last_effect == self.entry {
            trace.flow.roll_back(self.before);
            return Ok(results);
        }
        self.results.iter().zip(results).try_for_each(|(&slot, value)| trace.store(slot, value))?;
        trace.end(self.region)?;
        self.results.iter().map(|&slot| trace.load(slot)).collect()
    }
}
