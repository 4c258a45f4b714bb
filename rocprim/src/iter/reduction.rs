//! Reductions that have been traced and not yet run. `totals.rs` makes the ends of a chain of them.

use super::chain::Fold;
use super::columns::{Outputs, Room};
use super::{All, Columns, Destination, Iter};
use crate::backend::order::Order;
use crate::backend::program::{Op, Place};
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
    commutes: bool,
}

impl<'a, T: Value> Reduction<'a, T> {
    pub(super) fn map<U: Value, R: Operand<U>>(
        self,
        closure: impl FnOnce(T::Traced) -> R + 'a,
    ) -> Reduction<'a, U> {
        Reduction { result: self.result.map(closure), fold: self.fold, commutes: self.commutes }
    }

    fn commuting(self) -> Self {
        Self { commutes: true, ..self }
    }

    fn with_segment_begin(self) -> Reduction<'a, (T, u64)> {
        let mut chain = self.result.chain;
        let begin = chain.graph.push(Op::SegmentBegin, u64::TYPE);
        chain.item.push(begin);
        Reduction { result: Iter::new(chain), fold: self.fold, commutes: self.commutes }
    }

    pub(super) fn write_to(self, mut output: impl Destination<T>) -> Result<()> {
        let chain = self.result.chain;
        let outputs = Outputs::of(
            &mut output,
            chain.stream,
            ("the result", chain.checked_segments()?.len()),
        )?;
        chain.reduce(&self.fold, self.commutes, outputs)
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
            chain.reduce(&self.fold, self.commutes, Outputs::single(words, stream, &layout.fields)?)
        })?;
        Ok(value_from_bytes(bytemuck::cast_slice(&words.to_vec()?), &layout.fields))
    }
}

impl<'a, T: Value, P, S> Iter<'a, T, P, S> {
    pub(super) fn reduction<R: Operand<T>>(
        mut self,
        identity: impl Operand<T>,
        operator: impl FnOnce(T::Traced, T::Traced) -> R,
    ) -> Reduction<'a, T> {
        let fold = self.trace_fold(identity, operator);
        let mut chain = self.chain;
        chain.item = chain.graph.read(Place::Left, &fold.accumulator.fields);
        Reduction { result: Iter::new(chain), fold, commutes: false }
    }

    pub(super) fn counting(self) -> Reduction<'a, u64> {
        self.map(|_| Expr::constant(1u64)).summing()
    }
}

impl<'a, P, S> Iter<'a, bool, P, S> {
    pub(super) fn finding_any(self) -> Reduction<'a, bool> {
        self.reduction(Expr::constant(false), |a, b| a | b).commuting()
    }

    pub(super) fn finding_all(self) -> Reduction<'a, bool> {
        self.reduction(Expr::constant(true), |a, b| a & b).commuting()
    }
}

impl<'a, S> Iter<'a, bool, All, S> {
    /// The first that is true, from the start of its segment.
    pub(super) fn finding_position(self) -> Reduction<'a, u64> {
        let none = Expr::constant(NO_POSITION);
        let indices = self.enumerate().map(move |(index, passes)| passes.select(index, none));
        let first = indices.reduction(none, |a, b| a.min(b)).commuting();
        first
            .with_segment_begin()
            .map(move |(first, begin)| first.eq(none).select(none, first - begin))
    }
}

impl<'a, T: Element, P, S> Iter<'a, T, P, S> {
    pub(super) fn summing(self) -> Reduction<'a, T> {
        let is_short_float = T::TYPE.is_float() && T::TYPE.size == 2;
        if is_short_float { self.summing_as::<f32>() } else { self.summing_as::<T>() }
    }

    fn summing_as<Sum: Element>(self) -> Reduction<'a, T> {
        let zero = Expr::constant(Sum::default());
        let sum = self.map(|x| x.cast::<Sum>()).reduction(zero, |a, b| a + b).commuting();
        // A back end may or may not add the identity. Adding it here gives each the same sum of -0s.
        sum.map(move |sum| (sum + zero).cast::<T>())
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
            a.ne(a).select(a, b.ne(b).select(b, number))
        };
        let identity = (Expr::constant(never_wins), Expr::constant(false));
        let found = self.map(|x| (x, Expr::constant(true)));
        found.reduction(identity, |a, b| (winner(a.0, b.0), a.1 | b.1)).commuting()
    }
}
