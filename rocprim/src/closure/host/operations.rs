//! The operations of a closure, on columns of numbers. `shim/device/closure/operations.hpp`
//! implements the same operations for a GPU.

use bytemuck::Pod;
use half::{bf16, f16};
use num_traits::{
    CheckedRem, PrimInt, WrappingAdd, WrappingMul, WrappingNeg, WrappingShl, WrappingShr,
    WrappingSub,
};

use crate::closure::program::{Binary, Unary};
use crate::convert::host as convert;
use crate::fold::host::floats::SplitFloat;
use crate::runtime::host::with_word;
use crate::types::{Number, Order, Type, with_type};
use crate::{Element, Integer};

/// One number for each lane. The column does not record the numbers' type.
#[derive(Default)]
pub(super) struct Column {
    words: Vec<u64>,
    /// The number of lanes that an operation fills.
    pub len: usize,
    pub is_uniform: bool,
}

impl Column {
    /// Makes a column of `len` lanes. If `word` is given, the column is uniform: every lane holds
    /// those bits.
    pub(super) fn new(len: usize, word: Option<u64>, ty: Type) -> Self {
        let mut column = Self { words: vec![0; len], len, is_uniform: word.is_some() };
        if let Some(word) = word {
            with_word!(ty.size, W => column.lanes_mut().fill(W::from_word(word)));
        }
        column
    }

    /// The column's lanes. The slice may go on past the lanes that were filled.
    pub(super) fn lanes<T: Pod>(&self) -> &[T] {
        bytemuck::cast_slice(&self.words)
    }

    pub(super) fn lanes_mut<T: Pod>(&mut self) -> &mut [T] {
        &mut bytemuck::cast_slice_mut(&mut self.words)[..self.len]
    }

    fn map<T: Pod>(&mut self, a: &Self, f: impl Fn(T) -> T) {
        self.lanes_mut().iter_mut().zip(a.lanes()).for_each(|(result, &a)| *result = f(a));
    }

    fn zip<T: Pod, U: Pod>(&mut self, a: &Self, b: &Self, f: impl Fn(T, T) -> U) {
        let operands = a.lanes().iter().zip(b.lanes());
        self.lanes_mut().iter_mut().zip(operands).for_each(|(result, (&a, &b))| *result = f(a, b));
    }

    /// Shifts or rotates each lane. A uniform amount has a loop of its own, since a CPU may have no
    /// vector instruction that shifts each lane by a different amount.
    fn shift<T: Integer>(&mut self, a: &Self, amounts: &Self, f: impl Fn(T, u32) -> T) {
        if amounts.is_uniform {
            let amount = amounts.lanes::<T>()[0].to_word() as u32;
            self.map(a, |a| f(a, amount));
        } else {
            self.zip(a, amounts, |a: T, amount| f(a, amount.to_word() as u32));
        }
    }
}

/// A float type, and the type in which its arithmetic is done.
trait Widening: Element {
    type Wide: num_traits::Float;
    fn widen(self) -> Self::Wide;
    fn narrow(wide: Self::Wide) -> Self;
}

macro_rules! widening {
    ($($t:ty: $wide:ty, $narrow:expr;)*) => {$(
        impl Widening for $t {
            type Wide = $wide;

            fn widen(self) -> $wide {
                self.into()
            }

            fn narrow(wide: $wide) -> Self {
                $narrow(wide)
            }
        }
    )*};
}

widening! {
    f16: f32, f16::from_f32;
    bf16: f32, bf16::from_f32;
    f32: f32, f32::from;
    f64: f64, f64::from;
}

pub(super) fn unary(op: Unary, ty: Type, a: &Column, result: &mut Column) {
    if ty.is_float() {
        with_type!(ty, T => float_unary::<T>(op, a, result); f16, bf16, f32, f64);
    } else {
        with_type!(ty, T => integer_unary::<T>(op, a, result); u8, i8, u16, i16, u32, i32, u64, i64);
    }
}

/// `ty` is the type of the operands.
pub(super) fn binary(op: Binary, ty: Type, a: &Column, b: &Column, result: &mut Column) {
    if matches!(op, Binary::Less | Binary::LessOrEqual | Binary::Equal) {
        with_type!(ty, T => compare::<T>(op, a, b, result));
    } else if ty.is_float() {
        with_type!(ty, T => float_binary::<T>(op, a, b, result); f16, bf16, f32, f64);
    } else {
        with_type!(ty, T => integer_binary::<T>(op, a, b, result); u8, i8, u16, i16, u32, i32, u64, i64);
    }
}

pub(super) fn multiply_add(ty: Type, [a, b, c]: [&Column; 3], result: &mut Column) {
    with_type!(ty, T => {
        let operands = a.lanes::<T>().iter().zip(b.lanes::<T>()).zip(c.lanes::<T>());
        for (result, ((a, b), c)) in result.lanes_mut().iter_mut().zip(operands) {
            *result = T::narrow(a.widen().mul_add(b.widen(), c.widen()));
        }
    }; f16, bf16, f32, f64);
}

pub(super) fn select(ty: Type, [condition, a, b]: [&Column; 3], result: &mut Column) {
    with_word!(ty.size, W => {
        let operands = condition.lanes::<u8>().iter().zip(a.lanes::<W>()).zip(b.lanes::<W>());
        for (result, ((&condition, &a), &b)) in result.lanes_mut().iter_mut().zip(operands) {
            *result = if condition != 0 { a } else { b };
        }
    });
}

pub(super) fn cast(from: Type, to: Type, a: &Column, result: &mut Column) {
    let len = result.len;
    with_type!(from, T => with_type!(to, U => convert::cast::<T, U>(&a.lanes()[..len], result.lanes_mut())));
}

pub(super) fn sort_rank(order: Order, ty: Type, bits: &Column, result: &mut Column) {
    with_word!(ty.size, W => result.map(bits, |bits: W| W::from_word(order.rank(bits.to_word()))));
}

pub(super) fn copy(ty: Type, a: &Column, result: &mut Column) {
    let words = (result.len * ty.size).div_ceil(8);
    result.words[..words].copy_from_slice(&a.words[..words]);
}

fn compare<T: Element>(op: Binary, a: &Column, b: &Column, result: &mut Column) {
    match op {
        Binary::Less => result.zip(a, b, |a: T, b| u8::from(a < b)),
        Binary::LessOrEqual => result.zip(a, b, |a: T, b| u8::from(a <= b)),
        _ => result.zip(a, b, |a: T, b| u8::from(a == b)),
    }
}

fn integer_unary<T: Integer + PrimInt + WrappingNeg>(op: Unary, a: &Column, result: &mut Column) {
    let count = |count: u32| T::from_word(count.into());
    match op {
        Unary::Negate => result.map(a, |a: T| a.wrapping_neg()),
        Unary::Absolute => result.map(a, |a: T| if a < T::zero() { a.wrapping_neg() } else { a }),
        Unary::CountOnes => result.map(a, |a: T| count(a.count_ones())),
        Unary::LeadingZeros => result.map(a, |a: T| count(a.leading_zeros())),
        Unary::TrailingZeros => result.map(a, |a: T| count(a.trailing_zeros())),
        _ => unreachable!("{op:?} is of floats"),
    }
}

fn integer_binary<T>(op: Binary, a: &Column, b: &Column, result: &mut Column)
where
    T: Integer + PrimInt + CheckedRem,
    T: WrappingAdd + WrappingSub + WrappingMul + WrappingShl + WrappingShr,
{
    // With a divisor that is not 0, only `MIN / -1` fails, and that wraps to `MIN`.
    let divide = |a: T, b: T| if b == T::zero() { b } else { a.checked_div(&b).unwrap_or(a) };
    match op {
        Binary::Add => result.zip(a, b, |a: T, b| a.wrapping_add(&b)),
        Binary::Subtract => result.zip(a, b, |a: T, b| a.wrapping_sub(&b)),
        Binary::Multiply => result.zip(a, b, |a: T, b| a.wrapping_mul(&b)),
        Binary::Divide => result.zip(a, b, divide),
        Binary::Remainder => result.zip(a, b, |a: T, b| a.checked_rem(&b).unwrap_or_default()),
        Binary::Minimum => result.zip(a, b, T::min),
        Binary::Maximum => result.zip(a, b, T::max),
        Binary::BitAnd => result.zip(a, b, |a: T, b| a & b),
        Binary::BitOr => result.zip(a, b, |a: T, b| a | b),
        Binary::BitXor => result.zip(a, b, |a: T, b| a ^ b),
        Binary::ShiftLeft => result.shift(a, b, |a: T, amount| a.wrapping_shl(amount)),
        Binary::ShiftRight => result.shift(a, b, |a: T, amount| a.wrapping_shr(amount)),
        Binary::RotateLeft => result.shift(a, b, T::rotate_left),
        _ => unreachable!("{op:?} does not give an integer of its operands' type"),
    }
}

fn float_unary<T: Widening>(op: Unary, a: &Column, result: &mut Column) {
    use num_traits::Float;
    fn widened<T: Widening>(f: impl Fn(T::Wide) -> T::Wide) -> impl Fn(T) -> T {
        move |a| T::narrow(f(a.widen()))
    }
    let sign = 1 << (T::TYPE.bits() - 1);
    match op {
        Unary::Negate => result.map(a, |a: T| T::from_word(a.to_word() ^ sign)),
        Unary::Absolute => result.map(a, |a: T| T::from_word(a.to_word() & !sign)),
        Unary::SquareRoot => result.map(a, widened::<T>(Float::sqrt)),
        Unary::RoundDown => result.map(a, widened::<T>(Float::floor)),
        Unary::RoundUp => result.map(a, widened::<T>(Float::ceil)),
        Unary::RoundHalfAway => result.map(a, widened::<T>(Float::round)),
        Unary::Exponential => result.map(a, widened::<T>(Float::exp)),
        Unary::Logarithm => result.map(a, widened::<T>(Float::ln)),
        Unary::HyperbolicTangent => result.map(a, widened::<T>(Float::tanh)),
        Unary::CanonicalNan => {
            let nan = convert::rounded::<T>(f64::NAN);
            result.map(a, |a: T| if a.widen().is_nan() { nan } else { a });
        }
        Unary::Significand => result.map(a, |a: f64| SplitFloat::of(a).significand),
        Unary::Exponent => result.map(a, |a: f64| SplitFloat::of(a).exponent as f64),
        _ => unreachable!("{op:?} is of integers"),
    }
}

fn float_binary<T: Widening>(op: Binary, a: &Column, b: &Column, result: &mut Column) {
    fn widened<T: Widening>(f: impl Fn(T::Wide, T::Wide) -> T::Wide) -> impl Fn(T, T) -> T {
        move |a, b| T::narrow(f(a.widen(), b.widen()))
    }
    match op {
        Binary::Add => result.zip(a, b, widened::<T>(|a, b| a + b)),
        Binary::Subtract => result.zip(a, b, widened::<T>(|a, b| a - b)),
        Binary::Multiply => result.zip(a, b, widened::<T>(|a, b| a * b)),
        Binary::Divide => result.zip(a, b, widened::<T>(|a, b| a / b)),
        Binary::Minimum => result.zip(a, b, widened::<T>(minimum)),
        Binary::Maximum => result.zip(a, b, widened::<T>(|a, b| -minimum(-a, -b))),
        Binary::Power => result.zip(a, b, widened::<T>(power)),
        Binary::Scale => result.zip(a, b, |significand: f64, exponent| {
            SplitFloat { significand, exponent: exponent as i64 }.value()
        }),
        _ => unreachable!("{op:?} does not give a float"),
    }
}

/// The lesser of two floats, with -0 below +0. Rust's `min` may return either zero. This function
/// has no branch, so the compiler can vectorise it.
fn minimum<F: num_traits::Float>(a: F, b: F) -> F {
    let is_lesser_zero = (a == b) & a.is_sign_negative();
    if (a < b) | b.is_nan() | is_lesser_zero { a } else { b }
}

/// `powf`, except that 1 to any power is 1, and so is anything to the power of 0. C's `pow` returns
/// a NaN in those cases if the other operand is a signalling NaN.
fn power<F: num_traits::Float>(base: F, exponent: F) -> F {
    if base == F::one() || exponent.is_zero() { F::one() } else { base.powf(exponent) }
}
