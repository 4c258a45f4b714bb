//! `if`, and the `&&` and `||` that are made of it.
//!
//! If both arms are short and have no effect, the branch becomes a selection. Nobody can tell that
//! both arms then run, and an operator such as `if a < b { b } else { a }` stays as quick as its form
//! with `select`.

use std::marker::PhantomData;

use super::variable;
use crate::Result;
use crate::closure::expr::flow::Checkpoint;
use crate::closure::expr::plumbing::{Leaves, types_of};
use crate::closure::expr::trace::{Owned, Trace};
use crate::closure::expr::{Expr, Operand, Value};
use crate::closure::program::{Id, Op, Slot, is_cheap_and_pure};

/// The first arm has a region of its own, inside the region of the whole branch.
struct Regions {
    before: Checkpoint,
    condition: Id,
    result: Vec<Slot>,
    whole: Id,
    first_arm: Id,
    /// The results of the arms so far.
    results: Vec<Vec<Id>>,
    /// The number of effects that the branch itself has recorded.
    own_effects: usize,
}

/// A branch whose result is a `T`.
pub struct Branch<T> {
    regions: Owned<Regions>,
    result: PhantomData<T>,
}

impl<T: Value> Branch<T> {
    /// Begins the arm that runs where `condition` is true.
    pub fn begin(condition: Expr<bool>) -> Self {
        let types = types_of::<T>();
        let regions = Owned::new(|trace| {
            let condition = trace.node_of(condition.leaf())?;
            let before = trace.flow.checkpoint();
            let result = trace.declare(&types?);
            let (whole, first_arm) = (trace.begin(false)?, trace.begin(false)?);
            trace.exit(first_arm, Some(condition))?;
            let own_effects = trace.flow.effects_since(before);
            Ok(Regions {
                before,
                condition,
                result,
                whole,
                first_arm,
                results: Vec::new(),
                own_effects,
            })
        });
        Self { regions, result: PhantomData }
    }

    /// Whether the trace goes on. Once it has failed, the arms are skipped, which ends a recursion.
    pub fn is_live(&self) -> bool {
        self.regions.with(|_, _| Ok(())).is_some()
    }

    /// Sets the result, as the last step of an arm. An arm that jumps elsewhere has no result.
    pub fn yields(&mut self, result: impl Operand<T>) {
        let leaves = Leaves::of(result);
        self.record(|trace, regions| {
            regions.results.push(variable::store(trace, &regions.result, leaves, false)?);
            let is_first_arm = trace.flow.open.last() == Some(&regions.first_arm);
            if is_first_arm { trace.exit(regions.whole, None) } else { Ok(()) }
        });
    }

    /// Begins the second arm.
    pub fn otherwise(&mut self) {
        self.record(|trace, regions| trace.end(regions.first_arm));
    }

    /// Takes a step of the branch's own, and counts the step's effects.
    fn record(&mut self, step: impl FnOnce(&mut Trace, &mut Regions) -> Result<()>) {
        self.regions.with_mut(|trace, regions| {
            let before = trace.flow.checkpoint();
            step(trace, regions)?;
            regions.own_effects += trace.flow.effects_since(before);
            Ok(())
        });
    }

    pub fn end(mut self) -> T::Traced {
        self.record(|trace, regions| trace.end(regions.whole));
        let result = self.regions.with(|trace, regions| {
            let is_selection = trace.flow.effects_since(regions.before) == regions.own_effects
                && is_cheap_and_pure(&trace.graph.nodes, regions.whole as usize);
            let ([if_true, if_false], true) = (&regions.results[..], is_selection) else {
                return variable::load(trace, &regions.result);
            };
            trace.flow.roll_back(regions.before);
            let select = |(&a, &b): (&Id, &Id)| {
                trace.graph.push(Op::Select(regions.condition, a, b), trace.graph.type_of(a))
            };
            let selected: Vec<Id> = if_true.iter().zip(if_false).map(select).collect();
            Ok(trace.leaves_of(&selected))
        });
        T::assemble_traced(&mut result.unwrap_or_default())
    }
}
