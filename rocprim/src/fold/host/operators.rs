//! The operators of scans and reductions on the CPU, each with its accumulator type.

use std::hint::select_unpredictable;

use super::floats::{CompensatedSum, SplitFloat};
use super::type_sets::TypeSet;
use crate::convert::host::rounded;
use crate::fold::job::FoldOptions;
use crate::fold::op::Op;
use crate::runtime::host::{first_where, fold_in_lanes, with_word};
use crate::types::{Number, Order, Word};
use crate::{Element, Pod};

/// An operator, with the accumulator type `Total` that it works in.
pub(super) trait Fold: Copy + Send + Sync {
    type Total: Pod + PartialEq + Send + Sync;
    const INPUTS: TypeSet;
    const OUTPUTS: TypeSet;
    /// Whether a total is the same however its elements are grouped.
    const IS_EXACT: bool = false;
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

    /// The total of a few elements of a column. A sum of them may overflow where a running sum would not.
    #[inline(always)]
    fn total_of_few<T: Element>(self, [a, b, c, d]: [T; 4]) -> Self::Total {
        let pair = |a, b| self.join(self.load::<T>(a), self.load::<T>(b));
        self.join(pair(a, b), pair(c, d))
    }

    /// Whether a total may have overflowed only because its elements were grouped.
    fn may_have_overflowed(self, _total: Self::Total) -> bool {
        false
    }

    /// The total of a slice, by a loop that can be vectorised.
    #[inline(always)]
    fn total_of<T: Element>(self, elements: &[T]) -> Self::Total {
        fold_in_lanes::<LANES, _, _>(
            elements,
            self.identity(),
            |element| self.load(element),
            |a, b| self.join(a, b),
        )
    }
}

/// Enough independent totals to hide the latency of an addition.
const LANES: usize = 16;

/// Integer sums and products, in a wrapping `u64`. Its low bits are the right result for every
/// narrower type, signed or not.
#[derive(Clone, Copy)]
pub(super) struct Wrapping {
    pub multiply: bool,
}

impl Fold for Wrapping {
    type Total = u64;
    const INPUTS: TypeSet = TypeSet::Integers;
    const OUTPUTS: TypeSet = TypeSet::Words;
    const IS_EXACT: bool = true;
    #[inline]
    fn identity(self) -> u64 {
        self.multiply.into()
    }
    #[inline]
    fn join(self, a: u64, b: u64) -> u64 {
        if self.multiply { a.wrapping_mul(b) } else { a.wrapping_add(b) }
    }
    #[inline]
    fn load<T: Element>(self, element: T) -> u64 {
        element.to_word()
    }
    #[inline]
    fn store<T: Element>(self, total: u64) -> T {
        T::from_word(total)
    }
    #[inline(always)]
    fn total_of<T: Element>(self, elements: &[T]) -> u64 {
        let words = elements.iter().map(|element| element.to_word());
        if self.multiply {
            words.fold(1, u64::wrapping_mul)
        } else {
            words.fold(0, u64::wrapping_add)
        }
    }
}

/// Sums of floats of up to 32 bits, accumulated in `f64`. A sequential sum in `f32` would stop
/// growing long before a GPU's tree of partial sums does.
#[derive(Clone, Copy)]
pub(super) struct NarrowFloatSum;

impl Fold for NarrowFloatSum {
    type Total = f64;
    const INPUTS: TypeSet = TypeSet::WithinF32;
    const OUTPUTS: TypeSet = TypeSet::NarrowFloats;
    #[inline]
    fn identity(self) -> f64 {
        -0.0
    }
    fn empty(self) -> f64 {
        0.0
    }
    #[inline]
    fn join(self, a: f64, b: f64) -> f64 {
        a + b
    }
    #[inline]
    fn load<T: Element>(self, element: T) -> f64 {
        element.to_float()
    }
    #[inline]
    fn store<T: Element>(self, total: f64) -> T {
        rounded(total)
    }
}

/// Sums of `f64`. There is no wider type to accumulate in, so a sum is compensated.
#[derive(Clone, Copy)]
pub(super) struct WideFloatSum;

impl Fold for WideFloatSum {
    type Total = CompensatedSum;
    const INPUTS: TypeSet = TypeSet::WithinF64;
    const OUTPUTS: TypeSet = TypeSet::WideFloats;
    #[inline]
    fn identity(self) -> CompensatedSum {
        CompensatedSum::NOTHING
    }
    fn empty(self) -> CompensatedSum {
        CompensatedSum::of(0.0)
    }
    #[inline]
    fn join(self, a: CompensatedSum, b: CompensatedSum) -> CompensatedSum {
        a.plus(b)
    }
    #[inline]
    fn load<T: Element>(self, element: T) -> CompensatedSum {
        CompensatedSum::of(element.to_float())
    }
    #[inline]
    fn store<T: Element>(self, total: CompensatedSum) -> T {
        rounded(total.value())
    }
    #[inline(always)]
    fn total_of_few<T: Element>(self, elements: [T; 4]) -> CompensatedSum {
        CompensatedSum::of(NarrowFloatSum.total_of_few(elements))
    }
    fn may_have_overflowed(self, total: CompensatedSum) -> bool {
        !total.value().is_finite()
    }
    /// Only the sum of the blocks is compensated. Within a block, the error is that of a GPU's tree.
    #[inline(always)]
    fn total_of<T: Element>(self, elements: &[T]) -> CompensatedSum {
        const BLOCK_LEN: usize = LANES * LANES;
        let mut total = self.identity();
        for block in elements.chunks(BLOCK_LEN) {
            total = total.plus(CompensatedSum::of(NarrowFloatSum.total_of(block)));
        }
        if !self.may_have_overflowed(total) {
            return total;
        }
        // A lane can overflow where the sum in order does not, as with huge numbers of alternating signs.
        elements.iter().fold(self.identity(), |total, &element| total.plus(self.load(element)))
    }
}

#[derive(Clone, Copy)]
pub(super) struct FloatProduct;

impl Fold for FloatProduct {
    type Total = SplitFloat;
    const INPUTS: TypeSet = TypeSet::WithinF64;
    const OUTPUTS: TypeSet = TypeSet::Floats;
    #[inline]
    fn identity(self) -> SplitFloat {
        SplitFloat::of(1.0)
    }
    #[inline]
    fn join(self, a: SplitFloat, b: SplitFloat) -> SplitFloat {
        a.times(b)
    }
    #[inline]
    fn load<T: Element>(self, element: T) -> SplitFloat {
        SplitFloat::of(element.to_float())
    }
    #[inline]
    fn store<T: Element>(self, total: SplitFloat) -> T {
        rounded(total.value())
    }
    #[inline(always)]
    fn total_of<T: Element>(self, elements: &[T]) -> SplitFloat {
        // The product of this many elements is within the range of an `f64`.
        let group_len = if T::TYPE.size == 8 { 1 } else { 6 };
        let products =
            elements.chunks(group_len).map(|group| group.iter().map(|x| x.to_float()).product());
        products.map(SplitFloat::of).fold(self.identity(), SplitFloat::times)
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

    /// The order whose greatest rank wins an argmin or an argmax. The two zeros tie.
    #[inline]
    pub(super) fn ranking<W: Word>(self) -> Order<W> {
        self.0.with_nans_last(true).in_words()
    }

    /// The same order, in which the compiler can see whether `T` is a float.
    #[inline(always)]
    fn order_of<T: Element>(self) -> Order {
        if T::TYPE.is_float() { self.0 } else { self.0.of_integers() }
    }
}

/// The greatest rank among some words, and its first position. There must be a word.
#[inline(always)]
pub(super) fn first_winner<W: Word>(order: Order<W>, words: &[W]) -> (W, usize) {
    const BLOCK_LEN: usize = 512;
    let (mut best, mut position) = (order.rank(words[0]), 0);
    if words.len() < LANES {
        for (index, &word) in words.iter().enumerate() {
            position = select_unpredictable(order.rank(word) > best, index, position);
            best = best.max(order.rank(word));
        }
        return (best, position);
    }
    // Only the first block that holds the best rank is read twice.
    for (number, block) in words.chunks(BLOCK_LEN).enumerate() {
        let own_best = block.iter().fold(W::zero(), |best, &word| best.max(order.rank(word)));
        if own_best > best {
            (best, position) = (own_best, number * BLOCK_LEN);
        }
    }
    let in_block = first_where(&words[position..], |word| order.rank(word) == best);
    (best, position + in_block.expect("a word is the best"))
}

impl Fold for Winning {
    type Total = u64;
    const INPUTS: TypeSet = TypeSet::Bits;
    const OUTPUTS: TypeSet = TypeSet::Bits;
    const IS_EXACT: bool = true;
    #[inline]
    fn identity(self) -> u64 {
        self.0.lowest_number()
    }
    #[inline]
    fn join(self, a: u64, b: u64) -> u64 {
        a.max(b)
    }
    #[inline]
    fn load<T: Element>(self, element: T) -> u64 {
        self.order_of::<T>().encode_nans_last(element.to_word())
    }
    #[inline(always)]
    fn total_of<T: Element>(self, elements: &[T]) -> u64 {
        with_word!(T::TYPE.size, W => {
            let (order, words) = (self.order_of::<T>().in_words::<W>(), bytemuck::cast_slice::<T, W>(elements));
            words.iter().fold(order.lowest_number(), |best, &bits| best.max(order.encode_nans_last(bits))).to_word()
        })
    }
    /// `T` may be the unsigned type that holds a float's bits.
    #[inline]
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn huge_numbers_of_alternating_signs_cancel() {
        assert_eq!(WideFloatSum.total_of(&[f64::MAX, -f64::MAX].repeat(100)).value(), 0.0);
    }
}
