//! What a scan or a reduction computes.

use crate::backend::order::Order;
use crate::backend::plans::FoldPlan;
use crate::op::Op;
use crate::{Element, Pod};

/// An operator on an accumulator.
pub(super) trait Fold: Copy + Send + Sync {
    type Total: Pod + PartialEq + Send + Sync;
    /// Changes nothing that it is joined to.
    fn identity(self) -> Self::Total;
    /// What a reduction starts from.
    fn empty(self) -> Self::Total {
        self.identity()
    }
    fn join(self, a: Self::Total, b: Self::Total) -> Self::Total;
    fn load<T: Element>(self, element: T) -> Self::Total;
    fn store<T: Element>(self, total: Self::Total) -> T;
}

/// Integer sums and products. The low bits are right for every narrower type, signed or not.
#[derive(Clone, Copy)]
pub(super) struct Wrapping {
    pub multiply: bool,
}

impl Fold for Wrapping {
    type Total = u64;
    fn identity(self) -> u64 {
        self.multiply.into()
    }
    fn join(self, a: u64, b: u64) -> u64 {
        if self.multiply { a.wrapping_mul(b) } else { a.wrapping_add(b) }
    }
    fn load<T: Element>(self, element: T) -> u64 {
        element.to_word()
    }
    fn store<T: Element>(self, total: u64) -> T {
        T::from_word(total)
    }
}

/// Float sums and products. One running `f32` would stop growing long before a GPU's tree of sums
/// does, so every type accumulates in `f64`.
#[derive(Clone, Copy)]
pub(super) struct Rounding {
    pub multiply: bool,
}

impl Fold for Rounding {
    type Total = f64;
    fn identity(self) -> f64 {
        if self.multiply { 1.0 } else { -0.0 }
    }
    fn empty(self) -> f64 {
        self.identity().abs()
    }
    fn join(self, a: f64, b: f64) -> f64 {
        if self.multiply { a * b } else { a + b }
    }
    fn load<T: Element>(self, element: T) -> f64 {
        element.to_float()
    }
    fn store<T: Element>(self, total: f64) -> T {
        T::from_float(total)
    }
}

/// Min and max, on codes in which the winner is the greatest and every NaN beats all else.
#[derive(Clone, Copy)]
pub(super) struct Winning(Order);

impl Winning {
    pub(super) fn new(plan: &FoldPlan) -> Self {
        Self(Order::new(plan.input, plan.op == Op::Min))
    }

    /// As `load`, but the zeros tie.
    pub(super) fn rank<T: Element>(self, element: T) -> u64 {
        let bits = element.to_word();
        if self.0.is_nan(bits) { self.0.all } else { self.0.rank(bits) }
    }
}

impl Fold for Winning {
    type Total = u64;
    fn identity(self) -> u64 {
        self.0.lowest_number()
    }
    fn join(self, a: u64, b: u64) -> u64 {
        a.max(b)
    }
    fn load<T: Element>(self, element: T) -> u64 {
        let bits = element.to_word();
        if self.0.is_nan(bits) { self.0.all } else { self.0.encode(bits) }
    }
    fn store<T: Element>(self, code: u64) -> T {
        let bits = self.0.decode(code);
        T::from_word(if self.0.is_nan(bits) { self.0.canonical_nan() } else { bits })
    }
}

/// Evaluates `$body` with `$fold` as the [`Fold`] of a plan.
macro_rules! with_fold {
    ($plan:expr, $fold:ident => $body:expr) => {{
        use $crate::backend::host::fold::{Rounding, Winning, Wrapping};
        use $crate::op::Op;
        let multiply = $plan.op == Op::Product;
        if matches!($plan.op, Op::Min | Op::Max) {
            let $fold = Winning::new($plan);
            $body
        } else if $plan.output.is_float() {
            let $fold = Rounding { multiply };
            $body
        } else {
            let $fold = Wrapping { multiply };
            $body
        }
    }};
}
pub(super) use with_fold;
