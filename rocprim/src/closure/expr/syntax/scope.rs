//! Loops, and the blocks that `break`, `continue` and `return` leave.

use std::marker::PhantomData;

use super::variable::{self, Variable};
use crate::Integer;
use crate::closure::expr::plumbing::{Leaves, types_of};
use crate::closure::expr::trace::Owned;
use crate::closure::expr::{Expr, Operand, Value};
use crate::closure::program::{Id, Slot};

struct Region {
    begin: Id,
    result: Vec<Slot>,
}

/// A region whose result is a `T`.
pub struct Scope<T> {
    region: Owned<Region>,
    result: PhantomData<T>,
}

impl<T: Value> Scope<T> {
    /// If the scope `repeats`, only `leave` ends it on the device.
    pub fn begin(repeats: bool) -> Self {
        let types = types_of::<T>();
        let region = Owned::new(|trace| {
            let result = trace.declare(&types?);
            Ok(Region { begin: trace.begin(repeats)?, result })
        });
        Self { region, result: PhantomData }
    }

    /// Whether the trace goes on. Once it has failed, the scope's body is skipped, which ends a
    /// recursion.
    pub fn is_live(&self) -> bool {
        self.region.with(|_, _| Ok(())).is_some()
    }

    /// Sets the result, as the last step of the scope.
    pub fn yields(&self, result: impl Operand<T>) {
        let leaves = Leaves::of(result);
        self.region.with(|trace, region| variable::store(trace, &region.result, leaves, true));
    }

    pub fn leave(&self, result: impl Operand<T>) {
        self.yields(result);
        self.region.with(|trace, region| trace.exit(region.begin, None));
    }

    pub fn end(self) -> T::Traced {
        let loaded = self.region.with(|trace, region| {
            trace.end(region.begin)?;
            variable::load(trace, &region.result)
        });
        T::assemble_traced(&mut loaded.unwrap_or_default())
    }
}

impl Scope<()> {
    pub fn leave_unless(&self, condition: Expr<bool>) {
        self.region.with(|trace, region| {
            let condition = trace.node_of(condition.leaf())?;
            trace.exit(region.begin, Some(condition))
        });
    }
}

/// How a [`CountedLoop`] knows that it is done.
enum Bound<T> {
    /// The counter rises, and stops before this number.
    Below(Expr<T>),
    /// The counter's last value may be the greatest or the least of its type. So a flag says whether
    /// there is another value.
    Through { last: Expr<T>, step: Expr<T>, has_more: Variable<bool> },
}

/// `for` over a range.
pub struct CountedLoop<T> {
    pub scope: Scope<()>,
    /// The counter's value in the loop's body.
    pub current: Expr<T>,
    counter: Variable<T>,
    bound: Bound<T>,
}

impl<T: Integer> CountedLoop<T> {
    pub fn begin(start: Expr<T>, end: Expr<T>, is_inclusive: bool, is_reversed: bool) -> Self {
        let one = Expr::constant(T::from_word(1));
        let (first, bound) = if is_inclusive || is_reversed {
            let (has_any, highest) =
                if is_inclusive { (start.le(end), end) } else { (start.lt(end), end - one) };
            let (first, last, step) =
                if is_reversed { (highest, start, -one) } else { (start, highest, one) };
            (first, Bound::Through { last, step, has_more: Variable::new(has_any) })
        } else {
            (start, Bound::Below(end))
        };
        let counter = Variable::<T>::new(first);
        let scope = Scope::begin(true);
        let current = counter.get();
        scope.leave_unless(match &bound {
            Bound::Below(end) => current.lt(*end),
            Bound::Through { has_more, .. } => has_more.get(),
        });
        Self { scope, current, counter, bound }
    }

    pub fn end(self) {
        let step = match self.bound {
            Bound::Below(_) => Expr::constant(T::from_word(1)),
            Bound::Through { last, step, has_more } => {
                has_more.set(self.current.ne(last));
                step
            }
        };
        self.counter.set(self.current + step);
        self.scope.end();
    }
}
