//! What a scan or a reduction computes.

use super::floats::{CompensatedSum, SplitFloat, rounded};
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

/// Sums of floats of up to 32 bits. One running `f32` would stop growing long before a GPU's tree of sums does.
#[derive(Clone, Copy)]
pub(super) struct NarrowFloatSum;

impl Fold for NarrowFloatSum {
    type Total = f64;
    fn identity(self) -> f64 {
        -0.0
    }
    fn empty(self) -> f64 {
        0.0
    }
    fn join(self, a: f64, b: f64) -> f64 {
        a + b
    }
    fn load<T: Element>(self, element: T) -> f64 {
        element.to_float()
    }
    fn store<T: Element>(self, total: f64) -> T {
        rounded(total)
    }
}

/// Sums in `f64`, which has no wider type to accumulate in.
#[derive(Clone, Copy)]
pub(super) struct WideFloatSum;

impl Fold for WideFloatSum {
    type Total = CompensatedSum;
    fn identity(self) -> CompensatedSum {
        CompensatedSum::NOTHING
    }
    fn empty(self) -> CompensatedSum {
        CompensatedSum::of(0.0)
    }
    fn join(self, a: CompensatedSum, b: CompensatedSum) -> CompensatedSum {
        a.plus(b)
    }
    fn load<T: Element>(self, element: T) -> CompensatedSum {
        CompensatedSum::of(element.to_float())
    }
    fn store<T: Element>(self, total: CompensatedSum) -> T {
        rounded(total.value())
    }
}

#[derive(Clone, Copy)]
pub(super) struct FloatProduct;

impl Fold for FloatProduct {
    type Total = SplitFloat;
    fn identity(self) -> SplitFloat {
        SplitFloat::of(1.0)
    }
    fn join(self, a: SplitFloat, b: SplitFloat) -> SplitFloat {
        a.times(b)
    }
    fn load<T: Element>(self, element: T) -> SplitFloat {
        SplitFloat::of(element.to_float())
    }
    fn store<T: Element>(self, total: SplitFloat) -> T {
        rounded(total.value())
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
        use $crate::backend::host::fold::{
            FloatProduct, NarrowFloatSum, WideFloatSum, Winning, Wrapping,
        };
        use $crate::op::Op;
        let multiply = $plan.op == Op::Product;
        if matches!($plan.op, Op::Min | Op::Max) {
            let $fold = Winning::new($plan);
            $body
        } else if !$plan.output.is_float() {
            let $fold = Wrapping { multiply };
            $body
        } else if multiply {
            let $fold = FloatProduct;
            $body
        } else if $plan.output.size == 8 {
            let $fold = WideFloatSum;
            $body
        } else {
            let $fold = NarrowFloatSum;
            $body
        }
    }};
}
pub(super) use with_fold;
