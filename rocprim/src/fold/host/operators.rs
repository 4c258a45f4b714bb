//! The operators of scans and reductions on the CPU, each with its accumulator type.

use super::floats::{CompensatedSum, SplitFloat};
use crate::convert::host::rounded;
use crate::fold::job::FoldOptions;
use crate::fold::op::Op;
use crate::types::Order;
use crate::{Element, Pod};

/// An operator, with the accumulator type `Total` that it works in.
pub(super) trait Fold: Copy + Send + Sync {
    type Total: Pod + PartialEq + Send + Sync;
    /// The total that leaves any other total unchanged when the two are joined.
    fn identity(self) -> Self::Total;
    /// The total that a reduction starts from, and so the result of an empty segment. For a float
    /// sum it is +0, whereas the identity is -0.
    fn empty(self) -> Self::Total {
        self.identity()
    }
    fn join(self, a: Self::Total, b: Self::Total) -> Self::Total;
    fn load<T: Element>(self, element: T) -> Self::Total;
    fn store<T: Element>(self, total: Self::Total) -> T;
}

/// Integer sums and products, in a wrapping `u64`. Its low bits are the right result for every
/// narrower type, signed or not.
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

/// Sums of floats of up to 32 bits, accumulated in `f64`. A sequential sum in `f32` would stop
/// growing long before a GPU's tree of partial sums does.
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

/// Sums of `f64`. There is no wider type to accumulate in, so the sum is compensated.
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

/// Min and max. Each element is encoded as an unsigned integer, so that the winning element has the
/// greatest code. Every NaN gets the greatest possible code.
#[derive(Clone, Copy)]
pub(super) struct Winning(Order);

impl Winning {
    pub(super) fn new(options: &FoldOptions) -> Self {
        Self(Order::new(options.input, options.op == Op::Min))
    }

    /// Like `load`, but the two zeros get the same code.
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

/// Evaluates `$body` with `$fold` bound to the [`Fold`] for the operator and types in `$options`.
macro_rules! with_fold {
    ($options:expr, $fold:ident => $body:expr) => {{
        use $crate::fold::host::operators::{
            FloatProduct, NarrowFloatSum, WideFloatSum, Winning, Wrapping,
        };
        use $crate::fold::op::Op;
        let multiply = $options.op == Op::Product;
        if matches!($options.op, Op::Min | Op::Max) {
            let $fold = Winning::new($options);
            $body
        } else if !$options.output.is_float() {
            let $fold = Wrapping { multiply };
            $body
        } else if multiply {
            let $fold = FloatProduct;
            $body
        } else if $options.output.size == 8 {
            let $fold = WideFloatSum;
            $body
        } else {
            let $fold = NarrowFloatSum;
            $body
        }
    }};
}
pub(super) use with_fold;
