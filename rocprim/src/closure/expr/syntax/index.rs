//! `base[index]`, for a buffer or for an array that is not a variable.

use crate::closure::expr::plumbing::{Leaves, Origin, types_of};
use crate::closure::expr::{AnyInteger, Expr, Operand, Record, Value};
use crate::storage::Storage;
use crate::{Buffer, Fault, Integer};

/// An index into an array, after its check.
#[derive(Clone, Copy)]
pub(super) enum Position {
    /// The host knows the position, which is within the array.
    Known(usize),
    /// The check is certain to fail.
    Nowhere,
    /// The array has at least two elements, and the position is within the array unless the check fails.
    Traced(Expr<u32>),
}

impl Position {
    /// Records the check that `index` is within `0..len`.
    pub(super) fn checked<I: Integer>(index: Expr<I>, len: usize) -> Self {
        // A negative index is sign-extended, and so is past the end.
        let known = match index.leaf().origin {
            Origin::Host(word) | Origin::Constant(word) => Some(word),
            _ => None,
        };
        if let Some(position) = known.filter(|&position| position < len as u64) {
            return Self::Known(position as usize);
        }
        if known.is_some() || len == 0 {
            Expr::constant(false).check(Fault::IndexOutOfBounds);
            return Self::Nowhere;
        }
        let narrow = index.narrowed().filter(|_| i32::try_from(len).is_ok());
        let is_within = match narrow {
            Some(index) => index.lt(Expr::constant(len as u32)),
            None => index.cast::<u64>().lt(Expr::constant(len as u64)),
        };
        is_within.check(Fault::IndexOutOfBounds);
        if len == 1 { Self::Known(0) } else { Self::Traced(narrow.unwrap_or_else(|| index.cast())) }
    }
}

/// What a closure can index. `T` is the type of an element.
pub trait Indexed<T: Value> {
    fn traced_element<I: Integer>(&self, index: Expr<I>) -> T::Traced;
}

impl<T: Record, S: Storage> Indexed<T> for Buffer<T, S> {
    fn traced_element<I: Integer>(&self, index: Expr<I>) -> T::Traced {
        let read = self.read_within(index, |is_within| is_within.check(Fault::IndexOutOfBounds));
        read.1
    }
}

impl<T: Value, A: Operand<T>> Indexed<T> for [A] {
    fn traced_element<I: Integer>(&self, index: Expr<I>) -> T::Traced {
        match Position::checked(index, self.len()) {
            Position::Known(position) => T::assemble_traced(&mut Leaves::of(self[position])),
            Position::Nowhere => {
                T::assemble_traced(&mut Leaves::zeros(&types_of::<T>().unwrap_or_default()))
            }
            Position::Traced(index) => select_by_bits(self, index),
        }
    }
}

/// Picks an element by a tree of selections, with a level for each bit of the index. An array that
/// nothing writes can then stay in a GPU's registers.
fn select_by_bits<T: Value>(elements: &[impl Operand<T>], index: Expr<u32>) -> T::Traced {
    let traced = |&element| T::assemble_traced(&mut Leaves::of(element));
    let mut level: Vec<T::Traced> = elements.iter().map(traced).collect();
    let mut bit = 1u32;
    while level.len() > 1 {
        let is_clear = (index & Expr::constant(bit)).eq(Expr::constant(0));
        let pick = |pair: &[T::Traced]| match *pair {
            [even, odd] => is_clear.select::<T>(even, odd),
            _ => pair[0],
        };
        level = level.chunks(2).map(pick).collect();
        bit <<= 1;
    }
    level[0]
}
