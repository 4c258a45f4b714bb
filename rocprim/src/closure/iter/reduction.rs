//! Reductions that have been traced but not yet run. `totals.rs` builds the public calls from them.

use super::columns::{Outputs, Room};
use super::{All, Columns, Destination, Iter};
use crate::closure::expr::plumbing::value_from_bytes;
use crate::closure::expr::{Expr, Operand, Value};
use crate::closure::lowering::fold::{Fold, Purpose};
use crate::closure::lowering::item::ItemLayout;
use crate::closure::program::Op;
use crate::op::{self, Extremum};
use crate::types::{Number, Order};
use crate::{Element, Result};

/// The value that [`position_into`](Iter::position_into) writes if no item passes the test.
pub(super) const NO_POSITION: u64 = u64::MAX;

/// A traced reduction whose result for each segment is a `T`.
pub(super) struct Reduction<'a, T> {
    /// A chain whose item is computed from the fold's result.
    result: Iter<'a, T>,
    fold: Fold,
}

impl<'a, T: Value> Reduction<'a, T> {
    pub(super) fn map<U: Value, R: Operand<U>>(
        self,
        closure: impl FnOnce(T::Traced) -> R + 'a,
    ) -> Reduction<'a, U> {
        Reduction { result: self.result.map(closure), fold: self.fold }
    }

    fn with_segment_begin(self) -> Reduction<'a, (T, u64)> {
        let mut chain = self.result.chain;
        let begin = chain.graph.push(Op::SegmentBegin, u64::TYPE);
        chain.item.push(begin);
        Reduction { result: Iter::new(chain), fold: self.fold }
    }

    fn result_count(&self) -> Result<usize> {
        Ok(self.result.chain.checked_segments()?.len())
    }

    pub(super) fn write_to(self, mut output: impl Destination<T>) -> Result<()> {
        let count = self.result_count()?;
        let chain = self.result.chain;
        let outputs = Outputs::of(&mut output, chain.stream, ("the result", count))?;
        chain.reduce(&self.fold, outputs)
    }

    pub(super) fn collect(self) -> Result<T::Buffers>
    where
        T: Columns,
    {
        let room = Room { stream: self.result.chain.stream, len: self.result_count()? };
        let mut buffers = T::allocate(&room)?;
        self.write_to(&mut buffers)?;
        Ok(buffers)
    }

    /// Runs the reduction of a chain that has no segments, waits, and returns the result.
    pub(super) fn read(self) -> Result<T> {
        let chain = self.result.chain;
        let (stream, layout) = (chain.stream, ItemLayout::of_nodes(&chain.graph, &chain.item));
        let words = stream.produce(layout.bytes / 4, |words| {
            chain.reduce(&self.fold, Outputs::single(words, stream, &layout)?)
        })?;
        Ok(value_from_bytes(bytemuck::cast_slice(&words.to_vec()?), &layout.fields))
    }
}

impl<'a, T: Value, P, S> Iter<'a, T, P, S> {
    /// Traces a reduction. With [`Purpose::OwnReduction`], the operator must commute, and `start`
    /// must be its identity.
    pub(super) fn reduction<R: Operand<T>>(
        mut self,
        purpose: Purpose,
        start: impl Operand<T>,
        operator: impl FnOnce(T::Traced, T::Traced) -> R,
    ) -> Reduction<'a, T> {
        let fold = self.chain.trace_fold(start, operator, purpose);
        self.chain.item.clone_from(&fold.result);
        Reduction { result: Iter::new(self.chain), fold }
    }

    pub(super) fn counting(self) -> Reduction<'a, u64> {
        self.map(|_| Expr::constant(1u64)).summing()
    }
}

impl<'a, P, S> Iter<'a, bool, P, S> {
    pub(super) fn finding_any(self) -> Reduction<'a, bool> {
        self.reduction(Purpose::OwnReduction, Expr::constant(false), |a, b| a | b)
    }

    pub(super) fn finding_all(self) -> Reduction<'a, bool> {
        self.reduction(Purpose::OwnReduction, Expr::constant(true), |a, b| a & b)
    }
}

impl<'a, S> Iter<'a, bool, All, S> {
    /// Finds the index of the first true item, counted from the start of its segment.
    pub(super) fn finding_position(self) -> Reduction<'a, u64> {
        let none = Expr::constant(NO_POSITION);
        let indices = self.enumerate().map(move |(index, passes)| passes.select(index, none));
        let first = indices.reduction(Purpose::OwnReduction, none, |a, b| a.min(b));
        first
            .with_segment_begin()
            .map(move |(first, begin)| first.eq(none).select(none, first - begin))
    }
}

impl<'a, T: Element, P, S> Iter<'a, T, P, S> {
    pub(super) fn summing(self) -> Reduction<'a, T> {
        self.reduction(Purpose::OwnReduction, Expr::constant(T::default()), |a, b| a + b)
    }

    /// Finds the least or the greatest item, and whether there is any item at all.
    pub(super) fn finding<O: Extremum>(self, _extreme: O) -> Reduction<'a, (T, bool)> {
        let is_least = O::OP == op::Op::Min;
        let winner_last = Order::new(T::TYPE, is_least);
        let never_wins = T::from_word(winner_last.decode(winner_last.lowest_number()));
        let winner = move |a: Expr<T>, b: Expr<T>| {
            let number = if is_least { a.min(b) } else { a.max(b) };
            if !T::TYPE.is_float() {
                return number;
            }
            // Only a NaN differs from itself.
            let nan = Expr::constant(T::from_word(winner_last.canonical_nan()));
            (a.ne(a) | b.ne(b)).select(nan, number)
        };
        let identity = (Expr::constant(never_wins), Expr::constant(false));
        let found = self.map(|x| (x, Expr::constant(true)));
        found.reduction(Purpose::OwnReduction, identity, |a, b| (winner(a.0, b.0), a.1 | b.1))
    }
}
