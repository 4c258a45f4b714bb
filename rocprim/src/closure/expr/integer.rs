//! Operations on integers, and bitwise operations.

use std::ops::{
    BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not, Shl, ShlAssign, Shr,
    ShrAssign,
};

use super::arithmetic::{host_on_the_left, operator};
use super::plumbing::Origin;
use super::trace::with_trace;
use super::{Expr, Operand, Scalar};
use crate::Integer;
use crate::closure::program::{Binary, Op, Unary};
use crate::types::Number;

/// A type with `&`, `|`, `^` and `!`: an integer or a `bool`.
pub trait Bitwise: Scalar {}

impl<T: Integer> Bitwise for T {}
impl Bitwise for bool {}

/// An integer of any type, either an [`Expr`] or a host value. Indices and shift amounts take this
/// trait.
pub trait AnyInteger: Copy {
    /// The integer as a `u32`, if it has at most 32 bits or was widened from such an integer. A negative
    /// integer becomes 2^31 or more.
    #[doc(hidden)]
    fn narrowed(self) -> Option<Expr<u32>>;
    #[doc(hidden)]
    fn converted<T: Integer>(self) -> Expr<T>;
}

impl<I: Integer> AnyInteger for I {
    fn narrowed(self) -> Option<Expr<u32>> {
        Expr::from(self).narrowed()
    }

    fn converted<T: Integer>(self) -> Expr<T> {
        T::from_word(self.to_word()).into()
    }
}

impl AnyInteger for usize {
    fn narrowed(self) -> Option<Expr<u32>> {
        None
    }

    fn converted<T: Integer>(self) -> Expr<T> {
        (self as u64).converted()
    }
}

impl<I: Integer> AnyInteger for Expr<I> {
    fn narrowed(self) -> Option<Expr<u32>> {
        if size_of::<I>() <= size_of::<u32>() {
            return Some(self.cast());
        }
        // Code that also runs on the host writes `as usize` at every index.
        let Origin::Node { .. } = self.leaf().origin else { return None };
        let narrow = with_trace(|trace| {
            let id = trace.node_of(self.leaf())?;
            let Op::Cast(operand) = trace.graph.nodes[id as usize].op else { return Ok(None) };
            let is_narrow = [u32::TYPE, i32::TYPE].contains(&trace.graph.type_of(operand));
            let narrow = is_narrow.then(|| trace.graph.push(Op::Reinterpret(operand), u32::TYPE));
            Ok(narrow.map(|id| trace.origin_of(id)))
        });
        narrow.flatten().map(Expr::new)
    }

    fn converted<T: Integer>(self) -> Expr<T> {
        self.cast()
    }
}

/// Operations on integers. Shifts and rotations take their amount modulo the type's width.
impl<T: Integer> Expr<T> {
    /// The number of bits that are set.
    pub fn count_ones(self) -> Expr<u32> {
        self.unary(Unary::CountOnes).cast()
    }

    /// The number of bits that are clear.
    pub fn count_zeros(self) -> Expr<u32> {
        (!self).count_ones()
    }

    /// The number of zeros above the highest bit that is set.
    pub fn leading_zeros(self) -> Expr<u32> {
        self.unary(Unary::LeadingZeros).cast()
    }

    /// The number of zeros below the lowest bit that is set.
    pub fn trailing_zeros(self) -> Expr<u32> {
        self.unary(Unary::TrailingZeros).cast()
    }

    /// Rotates the bits to the left: the bits that are shifted out come back in on the right.
    pub fn rotate_left(self, amount: impl AnyInteger) -> Self {
        self.binary(Binary::RotateLeft, amount.converted::<T>())
    }

    /// Rotates the bits to the right.
    pub fn rotate_right(self, amount: impl AnyInteger) -> Self {
        self.binary(Binary::RotateLeft, -amount.converted::<T>())
    }

    /// `self << amount`, but 0 if the amount is the type's width or more.
    pub fn unbounded_shl(self, amount: impl Operand<u32>) -> Self {
        let amount = Expr::of(amount);
        amount.lt(Self::width()).select(self << amount, Self::whole(0))
    }

    /// `self >> amount`, but an amount of the type's width or more shifts every bit out.
    pub fn unbounded_shr(self, amount: impl Operand<u32>) -> Self {
        let amount = Expr::of(amount);
        amount.lt(Self::width()).select(self >> amount, -self.is_below_zero().cast::<T>())
    }

    /// The bits in the opposite order.
    pub fn reverse_bits(self) -> Self {
        self.unary(Unary::ReverseBits)
    }

    /// The bytes in the opposite order.
    pub fn swap_bytes(self) -> Self {
        let last = size_of::<T>() as u8 - 1;
        let byte_moved = |byte: u8| {
            let lowest = (self >> Self::whole(8 * byte)) & Self::constant(T::from_word(0xFF));
            lowest << Self::whole(8 * (last - byte))
        };
        (1..=last).map(byte_moved).fold(byte_moved(0), BitOr::bitor)
    }

    /// `self` to the power of `exponent`. The result wraps.
    pub fn pow(self, exponent: impl Operand<u32>) -> Self {
        self.whole_power(Expr::of(exponent))
    }

    pub(super) fn width() -> Expr<u32> {
        Expr::constant(T::TYPE.bits())
    }
}

/// An integer type, with the type that holds the distance between any two of its values.
pub trait Magnitude: Integer {
    /// The unsigned integer type of the same size.
    type Unsigned: Integer;
}

macro_rules! magnitudes {
    ($($t:ty: $unsigned:ty),*) => {$(
        impl Magnitude for $t {
            type Unsigned = $unsigned;
        }
    )*};
}
magnitudes!(u8: u8, i8: u8, u16: u16, i16: u16, u32: u32, i32: u32, u64: u64, i64: u64);

impl<T: Magnitude> Expr<T> {
    /// The distance between two integers.
    pub fn abs_diff(self, other: impl Operand<T>) -> Expr<T::Unsigned> {
        let other = Self::of(other);
        (self.max(other) - self.min(other)).cast()
    }

    /// The absolute value, which cannot overflow in the unsigned type.
    pub fn unsigned_abs(self) -> Expr<T::Unsigned> {
        self.abs().cast()
    }
}

impl<T: Bitwise> Not for Expr<T> {
    type Output = Self;

    fn not(self) -> Self {
        self ^ Self::constant(T::unpack(u64::MAX))
    }
}

operator!(BitAnd bitand, BitAndAssign bitand_assign, T: Bitwise, Operand<T>, |a, b| a.binary(Binary::BitAnd, b));
operator!(BitOr bitor, BitOrAssign bitor_assign, T: Bitwise, Operand<T>, |a, b| a.binary(Binary::BitOr, b));
operator!(BitXor bitxor, BitXorAssign bitxor_assign, T: Bitwise, Operand<T>, |a, b| a.binary(Binary::BitXor, b));
operator!(Shl shl, ShlAssign shl_assign, T: Integer, AnyInteger, |a, b| {
    a.binary(Binary::ShiftLeft, b.converted::<T>())
});
operator!(Shr shr, ShrAssign shr_assign, T: Integer, AnyInteger, |a, b| {
    a.binary(Binary::ShiftRight, b.converted::<T>())
});

host_on_the_left!(BitAnd bitand: bool, u8, i8, u16, i16, u32, i32, u64, i64);
host_on_the_left!(BitOr bitor: bool, u8, i8, u16, i16, u32, i32, u64, i64);
host_on_the_left!(BitXor bitxor: bool, u8, i8, u16, i16, u32, i32, u64, i64);
host_on_the_left!(Shl shl: u8, i8, u16, i16, u32, i32, u64, i64);
host_on_the_left!(Shr shr: u8, i8, u16, i16, u32, i32, u64, i64);
