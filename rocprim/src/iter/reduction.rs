//! Reductions that have been traced and not yet run. `totals.rs` makes the ends of a chain of them.

use super::columns::{Outputs, Room};
use super::fold::{Fold, Purpose};
use super::{All, Columns, Destination, Iter};
use crate::backend::order::Order;
use crate::backend::program::Op;
use crate::element::sealed::Number;
use crate::expr::item::ItemLayout;
use crate::expr::plumbing::value_from_bytes;
use crate::expr::{Expr, Operand, Value};
use crate::{Element, Result};

/// What [`position_into`](Iter::position_into) writes where no item passes.
pub(super) const NO_POSITION: u64 = u64::MAX;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Extreme {
    Least,
    Greatest,
}

/// Its result for each segment is a `T`.
pub(super) struct Reduction<'a, T> {
    /// Its item is made from the fold's result.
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

    pub(super) fn write_to(self, mut output: impl Destination<T>) -> Result<()> {
        let chain = self.result.chain;
        let outputs = Outputs::of(
            &mut output,
            chain.stream,
            ("the result", chain.checked_segments()?.len()),
        )?;
        chain.reduce(&self.fold, outputs)
    }

    pub(super) fn collect(self) -> Result<T::Buffers>
    where
        T: Columns,
    {
        let chain = &self.result.chain;
        let mut buffers =
            T::allocate(&Room { stream: chain.stream, len: chain.checked_segments()?.len() })?;
        self.write_to(&mut buffers)?;
        Ok(buffers)
    }

    /// The one result of a chain that has no segments. Waits.
    pub(super) fn read(self) -> Result<T> {
        let chain = self.result.chain;
        let (stream, layout) = (chain.stream, ItemLayout::of_nodes(&chain.graph, &chain.item));
        let words = stream.produce(layout.bytes / 4, |words| {
            chain.reduce(&self.fold, Outputs::single(words, stream, &layout.fields)?)
        })?;
        Ok(value_from_bytes(bytemuck::cast_slice(&words.to_vec()?), &layout.fields))
    }
}

impl<'a, T: Value, P, S> Iter<'a, T, P, S> {
    pub(super) fn reduction<R: Operand<T>>(
        self,
        start: impl Operand<T>,
        operator: impl FnOnce(T::Traced, T::Traced) -> R,
    ) -> Reduction<'a, T> {
        self.reduction_for(Purpose::Reduction, start, operator)
    }

    /// The operator commutes.
    fn own_reduction<R: Operand<T>>(
        self,
        identity: impl Operand<T>,
        operator: impl FnOnce(T::Traced, T::Traced) -> R,
    ) -> Reduction<'a, T> {
        self.reduction_for(Purpose::OwnReduction, identity, operator)
    }

    fn reduction_for<R: Operand<T>>(
        mut self,
        purpose: Purpose,
        start: impl Operand<T>,
        operator: impl FnOnce(T::Traced, T::Traced) -> R,
    ) -> Reduction<'a, T> {
        let fold = self.trace_fold(start, operator, purpose);
        self.chain.item.clone_from(&fold.result);
        Reduction { result: Iter::new(self.chain), fold }
    }

    pub(super) fn counting(self) -> Reduction<'a, u64> {
        self.map(|_| Expr::constant(1u64)).summing()
    }
}

impl<'a, P, S> Iter<'a, bool, P, S> {
    pub(super) fn finding_any(self) -> Reduction<'a, bool> {
        self.own_reduction(Expr::constant(false), |a, b| a | b)
    }

    pub(super) fn finding_all(self) -> Reduction<'a, bool> {
        self.own_reduction(Expr::constant(true), |a, b| a & b)
    }
}

impl<'a, S> Iter<'a, bool, All, S> {
    /// The first that is true, from the start of its segment.
    pub(super) fn finding_position(self) -> Reduction<'a, u64> {
        let none = Expr::constant(NO_POSITION);
        let indices = self.enumerate().map(move |(index, passes)| passes.select(index, none));
        let first = indices.own_reduction(none, |a, b| a.min(b));
        first
            .with_segment_begin()
            .map(move |(first, begin)| first.eq(none).select(none, first - begin))
    }
}

impl<'a, T: Element, P, S> Iter<'a, T, P, S> {
    pub(super) fn summing(self) -> Reduction<'a, T> {
        self.own_reduction(Expr::constant(T::default()), |a, b| a + b)
    }

    /// The extreme, and whether there is any item.
    pub(super) fn finding(self, extreme: Extreme) -> Reduction<'a, (T, bool)> {
        let winner_last = Order::new(T::TYPE, extreme == Extreme::Least);
        let never_wins = T::from_word(winner_last.decode(winner_last.lowest_number()));
        let winner = move |a: Expr<T>, b: Expr<T>| {
            let number = if extreme == Extreme::Least { a.min(b) } else { a.max(b) };
            if !T::TYPE.is_float() {
                return number;
            }
            // Only a NaN differs from itself.
            let nan = Expr::constant(T::from_word(winner_last.canonical_nan()));
            (a.ne(a) | b.ne(b)).select(nan, number)
        };
        let identity = (Expr::constant(never_wins), Expr::constant(false));
        let found = self.map(|x| (x, Expr::constant(true)));
        found.own_reduction(identity, |a, b| (winner(a.0, b.0), a.1 | b.1))
    }
}
