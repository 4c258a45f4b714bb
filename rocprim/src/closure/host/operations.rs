//! The operations of a closure, on columns of numbers. `shim/device/closure/operations.hpp`
//! implements the same operations for a GPU.

use std::cell::RefCell;
use std::mem;

use bytemuck::{Pod, Zeroable, cast_slice_mut};
use half::{bf16, f16};
use num_traits::{
    CheckedRem, PrimInt, WrappingAdd, WrappingMul, WrappingNeg, WrappingShl, WrappingShr,
    WrappingSub,
};

use super::evaluator::LANES;
use super::lanes::Lanes;
use crate::closure::program::{Binary, Unary};
use crate::convert::exponential::{exponential, short_exponential};
use crate::convert::host::{self as convert, Widening, with_cast};
use crate::fold::host::floats::SplitFloat;
use crate::runtime::host::{vectorised, with_word};
use crate::types::{Number, Order, Type, with_type};
use crate::{Element, Integer};

/// A cache line, so that no vector of a column straddles two.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Line([u64; 8]);

/// A thread keeps this many columns for its later calls, which spares each call their allocation.
const MOST_IDLE_COLUMNS: usize = 64;

thread_local! {
    static IDLE_COLUMNS: RefCell<Vec<Vec<Line>>> = const { RefCell::new(Vec::new()) };
}

/// Room for one number in each lane. The column does not record the numbers' type.
#[derive(Default)]
pub(super) struct Column {
    lines: Vec<Line>,
    pub is_uniform: bool,
}

impl Drop for Column {
    #[inline]
    fn drop(&mut self) {
        if self.lines.is_empty() {
            return;
        }
        _ = IDLE_COLUMNS.try_with(|idle| {
            let mut idle = idle.borrow_mut();
            if idle.len() < MOST_IDLE_COLUMNS {
                idle.push(mem::take(&mut self.lines));
            }
        });
    }
}

impl Column {
    /// A column of [`LANES`] lanes, whose contents are unspecified.
    pub(super) fn new() -> Self {
        let allocate = || vec![Line::zeroed(); LANES * size_of::<u64>() / size_of::<Line>()];
        let idle = IDLE_COLUMNS.try_with(|idle| idle.borrow_mut().pop());
        let lines = idle.ok().flatten().unwrap_or_else(allocate);
        Self { lines, is_uniform: false }
    }

    /// The column's lanes. The slice may go on past the lanes that were filled.
    pub(super) fn lanes<T: Pod>(&self) -> &[T] {
        bytemuck::cast_slice(&self.lines)
    }

    pub(super) fn lanes_mut<T: Pod>(&mut self) -> &mut [T] {
        cast_slice_mut(&mut self.lines)
    }

    pub(super) fn as_source(&self) -> Source<'_> {
        Source { bytes: self.lanes(), is_uniform: self.is_uniform }
    }
}

/// The numbers that an operation reads: a column, or as many aligned elements of an input.
#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    pub bytes: &'a [u8],
    pub is_uniform: bool,
}

impl<'a> Source<'a> {
    pub(super) fn lanes<T: Pod>(self) -> &'a [T] {
        bytemuck::cast_slice(self.bytes)
    }
}

/// The lanes that an operation fills, of a column or of aligned elements of an output.
pub(super) struct Target<'a> {
    pub bytes: &'a mut [u8],
    pub lanes: Lanes<'a>,
}

impl Target<'_> {
    /// Sets each lane from the lane's number.
    pub(super) fn set<U: Pod>(self, f: impl Fn(usize) -> U) {
        let results = cast_slice_mut(self.bytes);
        match self.lanes {
            Lanes::Range(range) => {
                results[range.clone()]
                    .iter_mut()
                    .zip(range)
                    .for_each(|(result, lane)| *result = f(lane));
            }
            Lanes::Listed(lanes) => {
                lanes.iter().for_each(|&lane| results[usize::from(lane)] = f(lane.into()))
            }
        }
    }

    /// Sets each lane from the same lane of three columns. A range has a loop with no bounds checks, which
    /// the compiler can vectorise.
    #[inline]
    fn zip_three<A: Pod, B: Pod, C: Pod, U: Pod>(
        self,
        [a, b, c]: [Source<'_>; 3],
        f: impl Fn(A, B, C) -> U,
    ) {
        let (a, b, c) = (a.lanes(), b.lanes(), c.lanes());
        let range = match self.lanes {
            Lanes::Range(range) => range,
            Lanes::Listed(lanes) => {
                // With slices of one length, a lane needs only one check of its bounds.
                let (a, b, c, results) = (
                    &a[..LANES],
                    &b[..LANES],
                    &c[..LANES],
                    &mut cast_slice_mut(self.bytes)[..LANES],
                );
                for lane in lanes.iter().map(|&lane| usize::from(lane)) {
                    results[lane] = f(a[lane], b[lane], c[lane]);
                }
                return;
            }
        };
        let (a, b, c) = (&a[range.clone()], &b[range.clone()], &c[range.clone()]);
        let results = &mut cast_slice_mut(self.bytes)[range];
        // The narrow types are rare, and a second copy of their loops would lengthen the build.
        if const { size_of::<B>() >= 4 } {
            vectorised!(set_each(results, (a, b, c), f));
        } else {
            set_each(results, (a, b, c), f);
        }
    }

    pub(super) fn map<T: Pod, U: Pod>(self, a: Source<'_>, f: impl Fn(T) -> U) {
        self.zip_three(
            [a; 3],
            #[inline(always)]
            move |a: T, _: T, _: T| f(a),
        );
    }

    fn zip<T: Pod, U: Pod>(self, a: Source<'_>, b: Source<'_>, f: impl Fn(T, T) -> U) {
        self.zip_three(
            [a, b, b],
            #[inline(always)]
            move |a: T, b: T, _: T| f(a, b),
        );
    }

    /// Shifts or rotates each lane. A uniform amount has a loop of its own, since a CPU may have no
    /// vector instruction that shifts each lane by a different amount.
    fn shift<T: Integer>(self, a: Source<'_>, amounts: Source<'_>, f: impl Fn(T, u32) -> T) {
        if amounts.is_uniform {
            let amount = amounts.lanes::<T>()[0].to_word() as u32;
            self.map(a, move |a: T| f(a, amount));
        } else {
            self.zip(a, amounts, |a: T, amount| f(a, amount.to_word() as u32));
        }
    }
}

#[inline(always)]
fn set_each<A: Pod, B: Pod, C: Pod, U>(
    results: &mut [U],
    (a, b, c): (&[A], &[B], &[C]),
    f: impl Fn(A, B, C) -> U,
) {
    for (result, ((&a, &b), &c)) in results.iter_mut().zip(a.iter().zip(b).zip(c)) {
        *result = f(a, b, c);
    }
}

pub(super) fn unary(op: Unary, ty: Type, a: Source<'_>, result: Target<'_>) {
    if ty.is_float() {
        with_type!(ty, T => float_unary::<T>(op, a, result); f16, bf16, f32, f64);
    } else if op == Unary::Absolute {
        with_type!(ty, T => result.map(a, absolute::<T>); u8, i8, u16, i16, u32, i32, u64, i64);
    } else {
        with_word!(ty.size, W => word_unary::<W>(op, a, result));
    }
}

/// `ty` is the type of the operands.
pub(super) fn binary(op: Binary, ty: Type, a: Source<'_>, b: Source<'_>, result: Target<'_>) {
    use Binary::{Divide, Maximum, Minimum, MultiplyHigh, Remainder, ShiftRight};
    if matches!(op, Binary::Less | Binary::LessOrEqual | Binary::Equal) {
        with_type!(ty, T => compare::<T>(op, a, b, result));
    } else if matches!(op, Divide | Remainder)
        && ty == u32::TYPE
        && b.is_uniform
        && b.lanes::<u32>()[0] > 1
    {
        divide_by_uniform(op, a, b.lanes::<u32>()[0], result);
    } else if ty.is_float() {
        with_type!(ty, T => float_binary::<T>(op, a, b, result); f16, bf16, f32, f64);
    } else if matches!(op, MultiplyHigh | Divide | Remainder | Minimum | Maximum | ShiftRight) {
        with_type!(ty, T => integer_binary::<T>(op, a, b, result); u8, i8, u16, i16, u32, i32, u64, i64);
    } else {
        with_word!(ty.size, W => word_binary::<W>(op, a, b, result));
    }
}

/// Divides by multiplying with a reciprocal, which is exact for 32 bits (Lemire, Kaser and Kurz, 2019).
fn divide_by_uniform(op: Binary, a: Source<'_>, divisor: u32, result: Target<'_>) {
    let reciprocal = u64::MAX / u64::from(divisor) + 1;
    let (low, high) = (reciprocal as u32, (reciprocal >> 32) as u32);
    let times = |a: u32, b: u32| u64::from(a) * u64::from(b);
    let quotient = move |a: u32| ((times(a, high) + (times(a, low) >> 32)) >> 32) as u32;
    match op {
        Binary::Divide => result.map(a, quotient),
        _ => result.map(a, move |a: u32| a - quotient(a) * divisor),
    }
}

pub(super) fn multiply_add(ty: Type, operands: [Source<'_>; 3], result: Target<'_>) {
    with_type!(ty, T => {
        result.zip_three(operands, |a: T, b: T, c: T| T::narrow(a.widen().mul_add(b.widen(), c.widen())));
    }; f16, bf16, f32, f64);
}

pub(super) fn select(ty: Type, operands: [Source<'_>; 3], result: Target<'_>) {
    with_word!(ty.size, W => result.zip_three(operands, |condition: u8, a: W, b: W| if condition != 0 { a } else { b }));
}

pub(super) fn cast(from: Type, to: Type, a: Source<'_>, result: Target<'_>) {
    match result.lanes {
        Lanes::Range(range) => {
            let bytes_of = |ty: Type| range.start * ty.size..range.end * ty.size;
            convert::cast_part(
                (from, &a.bytes[bytes_of(from)]),
                (to, &mut result.bytes[bytes_of(to)]),
            );
        }
        Lanes::Listed(lanes) => with_cast!(from, to, T, U => {
            let (a, results) = (a.lanes::<T>(), cast_slice_mut::<u8, U>(result.bytes));
            for &lane in lanes {
                results[usize::from(lane)] = convert::convert(a[usize::from(lane)]);
            }
        }),
    }
}

pub(super) fn fill(ty: Type, word: u64, result: Target<'_>) {
    with_word!(ty.size, W => match result.lanes {
        Lanes::Range(range) => cast_slice_mut(result.bytes)[range].fill(W::from_word(word)),
        Lanes::Listed(_) => result.set(|_| W::from_word(word)),
    });
}

pub(super) fn sort_rank(order: Order, ty: Type, bits: Source<'_>, result: Target<'_>) {
    with_word!(ty.size, W => result.map(bits, |bits: W| W::from_word(order.rank(bits.to_word()))));
}

pub(super) fn copy(ty: Type, a: Source<'_>, result: Target<'_>) {
    with_word!(ty.size, W => result.map(a, |word: W| word));
}

fn compare<T: Element>(op: Binary, a: Source<'_>, b: Source<'_>, result: Target<'_>) {
    match op {
        Binary::Less => result.zip(a, b, |a: T, b| u8::from(a < b)),
        Binary::LessOrEqual => result.zip(a, b, |a: T, b| u8::from(a <= b)),
        _ => result.zip(a, b, |a: T, b| u8::from(a == b)),
    }
}

fn absolute<T: PrimInt + WrappingNeg>(a: T) -> T {
    if a < T::zero() { a.wrapping_neg() } else { a }
}

/// The operations on one integer that do not depend on its sign.
fn word_unary<T: Integer + PrimInt + WrappingNeg>(op: Unary, a: Source<'_>, result: Target<'_>) {
    let count = |count: u32| T::from_word(count.into());
    match op {
        Unary::Negate => result.map(a, |a: T| a.wrapping_neg()),
        Unary::CountOnes => result.map(a, |a: T| count(a.count_ones())),
        Unary::LeadingZeros => result.map(a, |a: T| count(a.leading_zeros())),
        Unary::TrailingZeros => result.map(a, |a: T| count(a.trailing_zeros())),
        Unary::ReverseBits => result.map(a, T::reverse_bits),
        _ => unreachable!("{op:?} is of floats"),
    }
}

/// The operations on two integers that do not depend on their signs.
fn word_binary<T>(op: Binary, a: Source<'_>, b: Source<'_>, result: Target<'_>)
where
    T: Integer + PrimInt + WrappingAdd + WrappingSub + WrappingMul + WrappingShl,
{
    match op {
        Binary::Add => result.zip(a, b, |a: T, b| a.wrapping_add(&b)),
        Binary::Subtract => result.zip(a, b, |a: T, b| a.wrapping_sub(&b)),
        Binary::Multiply => result.zip(a, b, |a: T, b| a.wrapping_mul(&b)),
        Binary::WholePower => result.zip_three([a, b, b], |base: T, exponent: u32, _: u32| {
            whole_power(base, exponent, T::one(), |a, b| a.wrapping_mul(&b))
        }),
        Binary::BitAnd => result.zip(a, b, |a: T, b| a & b),
        Binary::BitOr => result.zip(a, b, |a: T, b| a | b),
        Binary::BitXor => result.zip(a, b, |a: T, b| a ^ b),
        Binary::ShiftLeft => result.shift(a, b, |a: T, amount| a.wrapping_shl(amount)),
        Binary::RotateLeft => result.shift(a, b, T::rotate_left),
        _ => unreachable!("{op:?} does not give an integer of its operands' type"),
    }
}

fn integer_binary<T>(op: Binary, a: Source<'_>, b: Source<'_>, result: Target<'_>)
where
    T: Integer + PrimInt + CheckedRem + WrappingShr,
{
    // With a divisor that is not 0, only `MIN / -1` fails, and that wraps to `MIN`.
    let divide = |a: T, b: T| if b == T::zero() { b } else { a.checked_div(&b).unwrap_or(a) };
    match op {
        Binary::MultiplyHigh => result.zip(a, b, |a: T, b: T| {
            let [a, b] = [a, b].map(|factor| T::TYPE.integer(factor.to_word()));
            T::from_word((a.wrapping_mul(b) >> T::TYPE.bits()) as u64)
        }),
        Binary::Divide => result.zip(a, b, divide),
        Binary::Remainder => result.zip(a, b, |a: T, b| a.checked_rem(&b).unwrap_or_default()),
        Binary::Minimum => result.zip(a, b, T::min),
        Binary::Maximum => result.zip(a, b, T::max),
        Binary::ShiftRight => result.shift(a, b, |a: T, amount| a.wrapping_shr(amount)),
        _ => unreachable!("{op:?} does not depend on the signs"),
    }
}

fn float_unary<T: Widening>(op: Unary, a: Source<'_>, result: Target<'_>) {
    use num_traits::Float;
    fn widened<T: Widening>(f: impl Fn(T::Wide) -> T::Wide) -> impl Fn(T) -> T {
        move |a| T::narrow(f(a.widen()))
    }
    /// A loop of calls to the C library cannot be vectorised, so all such functions share one loop.
    fn by_library<T: Widening>(f: fn(T::Wide) -> T::Wide) -> impl Fn(T) -> T {
        widened(f)
    }
    let sign = 1 << (T::TYPE.bits() - 1);
    match op {
        Unary::Negate => result.map(a, |a: T| T::from_word(a.to_word() ^ sign)),
        Unary::Absolute => result.map(a, |a: T| T::from_word(a.to_word() & !sign)),
        Unary::SquareRoot => result.map(a, widened::<T>(Float::sqrt)),
        Unary::RoundDown => result.map(a, widened::<T>(Float::floor)),
        Unary::RoundUp => result.map(a, widened::<T>(Float::ceil)),
        Unary::RoundHalfAway => result.map(a, widened::<T>(Float::round)),
        Unary::RoundHalfEven => result.map(a, |a: T| T::from_float(a.to_float().round_ties_even())),
        Unary::RoundTowardsZero => result.map(a, widened::<T>(Float::trunc)),
        Unary::CubeRoot => result.map(a, by_library::<T>(Float::cbrt)),
        Unary::BinaryExponential => result.map(a, by_library::<T>(Float::exp2)),
        Unary::ExponentialMinusOne => result.map(a, by_library::<T>(Float::exp_m1)),
        Unary::BinaryLogarithm => result.map(a, by_library::<T>(Float::log2)),
        Unary::DecimalLogarithm => result.map(a, by_library::<T>(Float::log10)),
        Unary::LogarithmOfOnePlus => result.map(a, by_library::<T>(Float::ln_1p)),
        Unary::Sine => result.map(a, by_library::<T>(Float::sin)),
        Unary::Cosine => result.map(a, by_library::<T>(Float::cos)),
        Unary::Tangent => result.map(a, by_library::<T>(Float::tan)),
        Unary::ArcSine => result.map(a, by_library::<T>(Float::asin)),
        Unary::ArcCosine => result.map(a, by_library::<T>(Float::acos)),
        Unary::ArcTangent => result.map(a, by_library::<T>(Float::atan)),
        Unary::HyperbolicSine => result.map(a, by_library::<T>(Float::sinh)),
        Unary::HyperbolicCosine => result.map(a, by_library::<T>(Float::cosh)),
        Unary::Exponential if const { size_of::<T>() == 2 } => {
            result.map(a, short_exponential::<T>())
        }
        Unary::Exponential => result.map(a, widened::<T>(exponential)),
        Unary::Logarithm => result.map(a, by_library::<T>(Float::ln)),
        Unary::HyperbolicTangent => result.map(a, by_library::<T>(Float::tanh)),
        Unary::CanonicalNan => {
            let nan = convert::rounded::<T>(f64::NAN);
            result.map(a, move |a: T| if a.widen().is_nan() { nan } else { a });
        }
        Unary::Significand => result.map(a, |a: f64| SplitFloat::of(a).significand),
        Unary::Exponent => result.map(a, |a: f64| SplitFloat::of(a).exponent as f64),
        _ => unreachable!("{op:?} is of integers"),
    }
}

fn float_binary<T: Widening>(op: Binary, a: Source<'_>, b: Source<'_>, result: Target<'_>) {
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
        Binary::Remainder => result.zip(a, b, widened::<T>(|a, b| a % b)),
        Binary::WholePower => result.zip_three([a, b, b], |base: T, exponent: u32, _: u32| {
            T::narrow(whole_power(base.widen(), exponent, num_traits::one(), |a, b| a * b))
        }),
        Binary::Power => result.zip(a, b, widened::<T>(power)),
        Binary::ArcTangentOfRatio => result.zip(a, b, widened::<T>(num_traits::Float::atan2)),
        Binary::Hypotenuse => result.zip(a, b, widened::<T>(hypotenuse)),
        Binary::Scale => result.zip(a, b, |significand: f64, exponent| {
            SplitFloat { significand, exponent: exponent as i64 }.value()
        }),
        _ => unreachable!("{op:?} does not give a float"),
    }
}

/// The lesser of two floats, with -0 below +0. Rust's `min` may return either zero. This function
/// has no branch, so the compiler can vectorise it.
#[inline]
fn minimum<F: num_traits::Float>(a: F, b: F) -> F {
    let is_lesser_zero = (a == b) & a.is_sign_negative();
    if (a < b) | b.is_nan() | is_lesser_zero { a } else { b }
}

/// `powf`, except that 1 to any power is 1, and so is anything to the power of 0. C's `pow` returns
/// a NaN in those cases if the other operand is a signalling NaN.
fn power<F: num_traits::Float>(base: F, exponent: F) -> F {
    if base == F::one() || exponent.is_zero() { F::one() } else { base.powf(exponent) }
}

/// `hypot`, except that an infinity wins over a signalling NaN too.
fn hypotenuse<F: num_traits::Float>(a: F, b: F) -> F {
    if a.is_infinite() || b.is_infinite() { F::infinity() } else { a.hypot(b) }
}

fn whole_power<T: Copy>(mut base: T, mut exponent: u32, one: T, multiply: impl Fn(T, T) -> T) -> T {
    let mut power = one;
    while exponent != 0 {
        if exponent % 2 == 1 {
            power = multiply(power, base);
        }
        (base, exponent) = (multiply(base, base), exponent / 2);
    }
    power
}
