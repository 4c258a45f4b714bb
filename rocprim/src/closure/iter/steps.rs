//! The nodes that a chain's source and its adaptors add to the chain's graph.

use std::mem;

use super::chain::Chain;
use super::passes::{Pass, PassKind};
use crate::closure::expr::plumbing::fields_of;
use crate::closure::expr::trace::{trace, trace_value};
use crate::closure::expr::{MAX_ACCUMULATOR_BYTES, Operand, Value};

use crate::closure::lowering::fold::{Fold, OperandFlags, Purpose, TracedOperator};
use crate::closure::lowering::item::ItemLayout;
use crate::closure::program::{Binary, Id, Op, Place};
use crate::types::Number;
use crate::{Error, Result};

impl Chain<'_> {
    /// Sets the chain's item to the element of `input` at each index.
    pub(super) fn read_input<T: Value>(&mut self, input: u32) {
        let fields = self.graph.unless_failed(fields_of::<T>());
        self.item = self.graph.read(Place::Input(input), &fields);
    }

    /// Sets the chain's item to the element that an in-place update will replace.
    pub(super) fn read_replaced<T: Value>(&mut self) -> Result<()> {
        self.item = self.graph.read(Place::Replaced, &fields_of::<T>()?);
        Ok(())
    }

    pub(super) fn put_index_first(&mut self) {
        self.item.insert(0, self.graph.push(Op::Index, u64::TYPE));
    }

    /// Adds a filter. `passes` is `None` if the graph has failed.
    pub(super) fn keep_where(&mut self, passes: Option<Id>) {
        self.is_kept = match (self.is_kept, passes) {
            (Some(earlier), Some(passes)) => {
                Some(self.graph.push(Op::Binary(Binary::BitAnd, earlier, passes), u8::TYPE))
            }
            _ => passes,
        };
    }

    /// Adds a pass over the chain's item, and sets the item to the pass's result.
    pub(super) fn push_pass(&mut self, fold: Fold, kind: PassKind) {
        let layout = ItemLayout::of_nodes(&self.graph, &self.item);
        self.item = self.graph.read(Place::Pass(self.passes.len() as u32), &layout.fields);
        self.graph.checks.extend(self.item.first().copied().filter(|_| fold.can_fail));
        let result = self.item.clone();
        self.passes.push(Pass { fold, layout, result, segments: self.segments, kind });
    }

    /// Traces an operator, and builds the fold of the items that have passed every filter.
    pub(super) fn trace_fold<T: Value, R: Operand<T>>(
        &mut self,
        start: impl Operand<T>,
        operator: impl FnOnce(T::Traced, T::Traced) -> R,
        purpose: Purpose,
    ) -> Fold {
        let Chain { stream, graph, item, is_kept, .. } = self;
        let items_can_fail = graph.keep_checks(item);
        let layout = ItemLayout::of_nodes(graph, item);
        let what = "the size in bytes of a scan's or a reduction's value";
        graph.unless_failed(Error::check_limit(
            what,
            layout.bytes as u128,
            MAX_ACCUMULATOR_BYTES as u128,
        ));

        let start = trace_value::<T>(graph, stream, start);
        let [left, right] =
            [Place::Left, Place::Right].map(|place| graph.read(place, &layout.fields));
        let operands = [&left[..], &right[..]].concat();
        let flags = graph.without_counting(OperandFlags::push);
        let combined =
            trace::<(T, T), T, R>(graph, stream, &operands, Some(flags.both), |(a, b)| {
                operator(a, b)
            });
        // The results of a guarded operator need all its checks already.
        let operator_can_fail = !mem::take(&mut graph.checks).is_empty();
        let traced = TracedOperator {
            item: item.clone(),
            is_kept: *is_kept,
            start,
            left,
            right,
            flags,
            combined,
        };
        let fold = graph.check().and_then(|()| Fold::of(graph, &traced, purpose));
        let mut fold = graph.unless_failed(fold);
        fold.can_fail = items_can_fail || operator_can_fail;
        fold
    }
}
