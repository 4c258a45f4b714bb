//! The types that closures take and return.

use std::array;
use std::cmp::Reverse;
use std::mem::offset_of;

use super::plumbing::{Field, Fields, Leaf, Leaves, Origin, misdescribed};
use super::{Expr, Scalar};
use crate::{Complex, Element, Pod};

/// A type that a closure can work with: a number, a `bool` or a [`Record`](trait@Record); or a
/// tuple, an array or a [`Reverse`] of values. Its hidden methods are not a part of the API.
#[diagnostic::on_unimplemented(note = "for a struct, add `#[derive(rocprim::expr::Record)]`")]
pub trait Value: Operand<Self> + 'static {
    /// The type that stands for this type in a closure. It has the same shape, with an [`Expr`] in
    /// place of each number.
    type Traced: Operand<Self>;

    #[doc(hidden)]
    fn describe(fields: &mut Fields, offset: usize);
    #[doc(hidden)]
    fn assemble_traced(leaves: &mut Leaves) -> Self::Traced;
    #[doc(hidden)]
    fn assemble(leaves: &mut Leaves) -> Self;
}

/// The type that stands for a `T` in a closure.
pub type Traced<T> = <T as Value>::Traced;

/// Whatever can stand for a `T` in a closure: its traced form, a host value, or a tuple or an array
/// that mixes the two.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot stand for `{T}` in a closure",
    note = "numbers of two types need `cast`, or `as` inside `expr!`",
    note = "for a `usize`, such as a `len()`, write `as u64`, or wrap the closure in `expr!`"
)]
pub trait Operand<T>: Copy {
    #[doc(hidden)]
    fn flatten(self, leaves: &mut Leaves);
}

/// A [`Value`] that a buffer can hold: a number, a [`Complex`], an array of records, or a struct of
/// them that derives this trait.
///
/// The derive also defines the struct's traced form. The traced struct has the same fields, and its
/// name is the struct's name followed by `Expr`. `Pod` and `Zeroable` come from the crate `bytemuck`,
/// with its feature `derive`. [`view_as`](crate::Buffer::view_as) views numbers as records.
///
/// ```
/// use bytemuck::{Pod, Zeroable};
/// use rocprim::expr::Record;
///
/// #[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable, Record)]
/// #[repr(C)]
/// struct Hit {
///     score: f32,
///     id: u32,
/// }
///
/// # let stream = rocprim::Device::best()?.stream()?;
/// let scores = stream.upload(&[0.5f32, 2.0])?;
/// let hits = scores.iter().enumerate().map(|(i, score)| HitExpr { score, id: i.cast() }).collect()?;
/// assert_eq!(hits.read(1)?, Hit { score: 2.0, id: 1 });
/// # Ok::<(), rocprim::Error>(())
/// ```
#[diagnostic::on_unimplemented(note = "for a struct, add `#[derive(rocprim::expr::Record)]`")]
pub trait Record: Value + Pod {}

impl<T: Element> Record for T {}
impl<T: Record, const N: usize> Record for [T; N] {}
impl<T: Record> Record for Complex<T> {}

impl<T: Scalar> Operand<T> for T {
    fn flatten(self, leaves: &mut Leaves) {
        leaves.0.push_back(Expr::from(self).leaf());
    }
}

impl<T: Scalar> Operand<T> for Expr<T> {
    fn flatten(self, leaves: &mut Leaves) {
        leaves.0.push_back(self.leaf());
    }
}

/// The single leaf of a scalar operand.
pub(super) fn leaf_of<T: Scalar>(operand: impl Operand<T>) -> Leaf {
    Leaf { origin: Leaves::of(operand).take(T::STORED_AS), ty: T::STORED_AS }
}

impl<T: Scalar> Value for T {
    type Traced = Expr<T>;

    fn describe(fields: &mut Fields, offset: usize) {
        fields.0.push(Field::new(T::STORED_AS, offset));
    }

    fn assemble_traced(leaves: &mut Leaves) -> Expr<T> {
        Expr::new(leaves.take(T::STORED_AS))
    }

    fn assemble(leaves: &mut Leaves) -> T {
        match leaves.take(T::STORED_AS) {
            Origin::Host(word) => T::unpack(word),
            _ => panic!("{}", misdescribed()),
        }
    }
}

impl Operand<()> for () {
    fn flatten(self, _leaves: &mut Leaves) {}
}

impl Value for () {
    type Traced = ();

    fn describe(_fields: &mut Fields, _offset: usize) {}

    fn assemble_traced(_leaves: &mut Leaves) {}

    fn assemble(_leaves: &mut Leaves) {}
}

impl<T, A: Operand<T>, const N: usize> Operand<[T; N]> for [A; N] {
    fn flatten(self, leaves: &mut Leaves) {
        self.into_iter().for_each(|element| element.flatten(leaves));
    }
}

impl<T: Value, const N: usize> Value for [T; N] {
    type Traced = [T::Traced; N];

    fn describe(fields: &mut Fields, offset: usize) {
        (0..N).for_each(|i| T::describe(fields, offset + i * size_of::<T>()));
    }

    fn assemble_traced(leaves: &mut Leaves) -> Self::Traced {
        array::from_fn(|_| T::assemble_traced(leaves))
    }

    fn assemble(leaves: &mut Leaves) -> Self {
        array::from_fn(|_| T::assemble(leaves))
    }
}

impl<T, A: Operand<T>> Operand<Reverse<T>> for Reverse<A> {
    fn flatten(self, leaves: &mut Leaves) {
        self.0.flatten(leaves);
    }
}

impl<T: Value> Value for Reverse<T> {
    type Traced = Reverse<T::Traced>;

    fn describe(fields: &mut Fields, offset: usize) {
        let first = fields.0.len();
        T::describe(fields, offset);
        fields.0[first..].iter_mut().for_each(|field| field.is_reversed = !field.is_reversed);
    }

    fn assemble_traced(leaves: &mut Leaves) -> Self::Traced {
        Reverse(T::assemble_traced(leaves))
    }

    fn assemble(leaves: &mut Leaves) -> Self {
        Reverse(T::assemble(leaves))
    }
}

impl<T, A: Operand<T>> Operand<Complex<T>> for Complex<A> {
    fn flatten(self, leaves: &mut Leaves) {
        [self.re, self.im].flatten(leaves);
    }
}

impl<T: Value> Value for Complex<T> {
    type Traced = Complex<T::Traced>;

    fn describe(fields: &mut Fields, offset: usize) {
        <[T; 2]>::describe(fields, offset);
    }

    fn assemble_traced(leaves: &mut Leaves) -> Self::Traced {
        Complex { re: T::assemble_traced(leaves), im: T::assemble_traced(leaves) }
    }

    fn assemble(leaves: &mut Leaves) -> Self {
        Complex { re: T::assemble(leaves), im: T::assemble(leaves) }
    }
}

/// Calls `$implement!` for tuples of 1 to 12 elements. For each element it passes two type
/// parameters and the element's index.
macro_rules! for_tuples {
    ($implement:ident) => {
        $crate::closure::expr::for_tuples!($implement, [] T0 A0 0, T1 A1 1, T2 A2 2, T3 A3 3, T4 A4 4, T5 A5 5,
            T6 A6 6, T7 A7 7, T8 A8 8, T9 A9 9, T10 A10 10, T11 A11 11,);
    };
    ($implement:ident, [$($done:tt)*]) => {};
    ($implement:ident, [$($done:tt)*] $T:ident $A:ident $index:tt, $($rest:tt)*) => {
        $implement!($($done)* $T $A $index,);
        $crate::closure::expr::for_tuples!($implement, [$($done)* $T $A $index,] $($rest)*);
    };
}
pub(crate) use for_tuples;

macro_rules! tuple_value {
    ($($T:ident $A:ident $index:tt,)*) => {
        impl<$($T, $A: Operand<$T>),*> Operand<($($T,)*)> for ($($A,)*) {
            fn flatten(self, leaves: &mut Leaves) {
                $(self.$index.flatten(leaves);)*
            }
        }

        impl<$($T: Value),*> Value for ($($T,)*) {
            type Traced = ($($T::Traced,)*);

            fn describe(fields: &mut Fields, offset: usize) {
                $($T::describe(fields, offset + offset_of!(Self, $index));)*
            }

            fn assemble_traced(leaves: &mut Leaves) -> Self::Traced {
                ($($T::assemble_traced(leaves),)*)
            }

            fn assemble(leaves: &mut Leaves) -> Self {
                ($($T::assemble(leaves),)*)
            }
        }
    };
}
for_tuples!(tuple_value);
