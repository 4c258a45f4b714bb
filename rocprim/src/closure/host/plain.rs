//! Folds ranges of accumulators with no interpreter, where the operator applies one exact operation to each
//! field. Sums of integers, minima and maxima are such operators.

use std::ops::Range;

use bytemuck::{bytes_of, pod_read_unaligned};
use num_traits::{PrimInt, WrappingAdd};

use crate::Element;
use crate::closure::program::{Binary, Function, Node, Op, Place, Write};
use crate::runtime::host::{vectorised, with_word};
use crate::types::{Order, Type, Word, with_type};

/// A field that the operator computes from the same field of its operands, by an operation whose result does
/// not depend on the order of a fold.
#[derive(Clone, Copy)]
pub(super) struct PlainField {
    offset: usize,
    ty: Type,
    operation: Binary,
}

/// The accumulators to fold, and a total for each range. Each total starts as the identity.
struct Folds<'a> {
    accumulators: &'a [u8],
    size: usize,
    ranges: &'a [Range<usize>],
    totals: &'a mut [u8],
}

impl PlainField {
    pub(super) fn of(combine: &Function, write: &Write) -> Option<Self> {
        use Binary::{Add, BitAnd, BitOr, Maximum, Minimum};
        let Node { op: Op::Binary(operation, a, b), ty } = combine.nodes[write.node as usize]
        else {
            return None;
        };
        let operands = [a, b].map(|id| combine.nodes[id as usize].op);
        let reads = |place| operands.contains(&Op::Field(place, write.offset));
        let is_exact = match operation {
            Minimum | Maximum => !ty.is_float() || ty.size >= 4,
            Add | BitAnd | BitOr => !ty.is_float(),
            _ => false,
        };
        let field = Self { offset: write.offset as usize, ty, operation };
        (is_exact && reads(Place::Left) && reads(Place::Right)).then_some(field)
    }

    /// Folds this field of each range of `accumulators` into a total. Both arrays have items of `size` bytes.
    pub(super) fn fold_into(
        self,
        (accumulators, size): (&[u8], usize),
        ranges: &[Range<usize>],
        totals: &mut [u8],
    ) {
        let folds = Folds { accumulators, size, ranges, totals };
        if self.ty.is_float() {
            with_word!(self.ty.size, W => self.fold_floats::<W>(folds));
        } else {
            with_type!(self.ty, T => self.fold_integers::<T>(folds); u8, i8, u16, i16, u32, i32, u64, i64);
        }
    }

    /// A minimum or a maximum skips NaNs, and puts -0 below +0. So the result is the float with the least code.
    fn fold_floats<W: Word>(self, folds: Folds<'_>) {
        let order = Order::new(self.ty, self.operation == Binary::Maximum).in_words::<W>();
        let code_of = move |bits: W| order.encode_nans_last(bits);
        self.fold_each(
            folds,
            #[inline(always)]
            move |total: W, numbers| {
                let least = numbers.iter().fold(order.all, |least, &bits| least.min(code_of(bits)));
                if least < code_of(total) { order.decode(least) } else { total }
            },
        );
    }

    fn fold_integers<T: Element + PrimInt + WrappingAdd>(self, folds: Folds<'_>) {
        match self.operation {
            Binary::Add => self.fold_by(folds, |a: T, b| a.wrapping_add(&b)),
            Binary::Minimum => self.fold_by(folds, T::min),
            Binary::Maximum => self.fold_by(folds, T::max),
            Binary::BitAnd => self.fold_by(folds, |a: T, b| a & b),
            _ => self.fold_by(folds, |a: T, b| a | b),
        }
    }

    fn fold_by<T: Element>(self, folds: Folds<'_>, join: impl Fn(T, T) -> T + Copy) {
        self.fold_each(
            folds,
            #[inline(always)]
            move |total: T, numbers| numbers.iter().copied().fold(total, join),
        );
    }

    /// Replaces each total by `fold(total, numbers)`, with this field's numbers in the total's range.
    fn fold_each<T: Element>(self, folds: Folds<'_>, fold: impl Fn(T, &[T]) -> T) {
        let Folds { accumulators, size, ranges, totals } = folds;
        let field = self.offset..self.offset + size_of::<T>();
        let gathered: Vec<T>;
        let numbers = match bytemuck::try_cast_slice(accumulators) {
            Ok(numbers) if size == size_of::<T>() => numbers,
            _ => {
                let items = accumulators.chunks_exact(size);
                gathered = items.map(|item| pod_read_unaligned(&item[field.clone()])).collect();
                &gathered
            }
        };
        vectorised!(for (total, range) in totals.chunks_exact_mut(size).zip(ranges) {
            let total = &mut total[field.clone()];
            let folded = fold(pod_read_unaligned(total), &numbers[range.clone()]);
            total.copy_from_slice(bytes_of(&folded));
        });
    }
}
