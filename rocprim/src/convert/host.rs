//! Casts and arithmetic on the CPU.

use std::ops::Range;

use half::{bf16, f16};

use super::exponential::{exponential, short_exponential};
use super::job::{ApplyJob, CastJob, Function};
use crate::runtime::host::{
    Elements, GRAIN, LONG_GRAIN, Parts, combine_into, map_into, update_from, vectorised, with_word,
};
use crate::runtime::job::HostJob;
use crate::runtime::memory::Numbers;
use crate::segments::host::Ranges;
use crate::types::{Number, Order, Type, with_type};
use crate::{Arithmetic, Element, Result};

/// A float type, and the type in which its arithmetic is done. An `f32` has more than twice the precision of a
/// 16-bit float. So rounding first to `f32` and then to 16 bits gives the same result as rounding once.
pub(crate) trait Widening: Element {
    type Wide: Element + num_traits::Float;

    #[inline(always)]
    fn widen(self) -> Self::Wide {
        Self::Wide::from_float(self.to_float())
    }

    #[inline(always)]
    fn narrow(wide: Self::Wide) -> Self {
        Self::from_float(wide.to_float())
    }
}

impl Widening for f16 {
    type Wide = f32;
}

impl Widening for bf16 {
    type Wide = f32;
}

impl Widening for f32 {
    type Wide = f32;
}

impl Widening for f64 {
    type Wide = f64;
}

/// Rounds to the nearest value of `T`. Any NaN becomes `T::NAN`, because CPUs differ in the NaNs
/// that they produce. If `T` is an integer, the rules are those of `as`.
#[inline(always)]
pub(crate) fn rounded<T: Element>(float: f64) -> T {
    // Choose between bit patterns, not floats. The compiler may treat all NaNs as interchangeable,
    // and could optimise away a choice between floats.
    let nan = Order::new(T::TYPE, false).canonical_nan();
    T::from_word(if float.is_nan() { nan } else { T::from_float(float).to_word() })
}

#[inline(always)]
pub(crate) fn convert<T: Element, U: Element>(x: T) -> U {
    match (T::TYPE.is_float(), U::TYPE.is_float()) {
        (true, _) => rounded(x.to_float()),
        (false, false) => U::from_word(x.to_word()),
        // An `f64` holds every integer of up to 32 bits exactly.
        (false, true) if T::TYPE.size < 8 => U::from_float(x.to_float()),
        (false, true) => {
            let value = T::TYPE.integer(x.to_word());
            let mut magnitude = value.unsigned_abs() as u64;
            if U::TYPE.size < 8 && magnitude >> 53 != 0 {
                // Avoid double rounding. Truncate to 53 bits with a sticky last bit, so that the
                // conversion to `f64` is exact and only the conversion to `U` rounds.
                magnitude = (magnitude >> 11 | u64::from(magnitude & 0x7FF != 0)) << 11;
            }
            U::from_float(if value < 0 { -(magnitude as f64) } else { magnitude as f64 })
        }
    }
}

/// Two types between which a cast changes the bits as a cast from `from` to `to` does. Only such pairs have code,
/// which shortens the build. An integer's sign matters only if the integer is widened, or meets a float.
pub(crate) const fn plainest_cast(from: Type, to: Type) -> (Type, Type) {
    if from.tag != to.tag && (from.is_float() || to.is_float()) {
        (from, to)
    } else if to.size > from.size {
        (from, Type::unsigned(to.size))
    } else {
        (Type::unsigned(from.size), Type::unsigned(to.size))
    }
}

/// Evaluates `$body` with `$T` and `$U` naming the [`plainest_cast`] from the type `$from` to the type `$to`.
macro_rules! with_cast {
    ($from:expr, $to:expr, $T:ident, $U:ident => $body:expr) => {{
        use $crate::convert::host::plainest_cast;
        use $crate::types::{Number, with_type};
        let (from, to) = plainest_cast($from, $to);
        with_type!(from, $T => with_type!(to, $U => {
            if const {
                let (from, to) = plainest_cast($T::TYPE, $U::TYPE);
                from.tag == $T::TYPE.tag && to.tag == $U::TYPE.tag
            } {
                $body
            } else {
                unreachable!("a plainest cast is its own plainest cast")
            }
        }))
    }};
}
pub(crate) use with_cast;

/// Converts aligned elements, on this thread.
pub(crate) fn cast_part((from, input): (Type, &[u8]), (to, output): (Type, &mut [u8])) {
    with_cast!(from, to, T, U => if const { T::TYPE.tag == U::TYPE.tag } {
        output.copy_from_slice(input);
    } else {
        update_from(
            bytemuck::cast_slice_mut::<u8, U>(output),
            bytemuck::cast_slice::<u8, T>(input),
            #[inline(always)]
            |_, x| convert(x),
        );
    });
}

/// Converts each element of `input` to the type `to`. The output has as many elements.
pub(crate) fn cast(input: Numbers<'_>, to: Type, output: &mut [u8]) {
    let output = Elements { bytes: output, size: to.size };
    Parts::new(input.len, LONG_GRAIN).for_each(output, |range, part| {
        let bytes = range.start * input.element.size..range.end * input.element.size;
        cast_part((input.element, &input.span.host()[bytes]), (to, part.bytes));
    });
}

/// The left operands, unless the output holds them, and the right operands.
type Operands<'a, T> = (Option<&'a [T]>, &'a [T]);

/// Combines the operands, or takes the exponential of the left operands if there is no operation.
fn compute_floats<F: Widening>(
    op: Option<Arithmetic>,
    output: &mut [F],
    operands: Operands<'_, F>,
) {
    fn widened<F: Widening>(
        output: &mut [F],
        operands: Operands<'_, F>,
        f: impl Fn(F::Wide, F::Wide) -> F::Wide,
    ) {
        combine_into(
            output,
            operands,
            #[inline(always)]
            move |a, b| rounded(f(a.widen(), b.widen()).to_float()),
        );
    }
    match op {
        Some(Arithmetic::Add) => widened(output, operands, |a, b| a + b),
        Some(Arithmetic::Subtract) => widened(output, operands, |a, b| a - b),
        Some(Arithmetic::Multiply) => widened(output, operands, |a, b| a * b),
        Some(Arithmetic::Divide) => widened(output, operands, |a, b| a / b),
        None if const { size_of::<F>() == 2 } => map_into(output, operands.0, short_exponential()),
        None => map_into(
            output,
            operands.0,
            #[inline(always)]
            |x| rounded(exponential(x.widen()).to_float()),
        ),
    }
}

fn compute_integers<W: Element>(
    op: Option<Arithmetic>,
    output: &mut [W],
    operands: Operands<'_, W>,
) {
    fn on_words<W: Element>(
        output: &mut [W],
        operands: Operands<'_, W>,
        f: impl Fn(u64, u64) -> u64,
    ) {
        combine_into(output, operands, |a, b| W::from_word(f(a.to_word(), b.to_word())));
    }
    match op {
        Some(Arithmetic::Add) => on_words(output, operands, u64::wrapping_add),
        Some(Arithmetic::Subtract) => on_words(output, operands, u64::wrapping_sub),
        Some(Arithmetic::Multiply) => on_words(output, operands, u64::wrapping_mul),
        _ => unreachable!("{op:?} is of floats"),
    }
}

/// The form of the two functions above.
type Compute<T> = fn(Option<Arithmetic>, &mut [T], Operands<'_, T>);

/// Combines a part of the data with the right operand of each element's segment. Elements in no segment are
/// left as they are.
#[inline(always)]
fn compute_by_segment<T: Element>(
    compute: impl Fn(&mut [T], Operands<'_, T>),
    (data, left): (&mut [T], Option<&[T]>),
    segments: impl Iterator<Item = (usize, Range<usize>)>,
    right: &[T],
) {
    const OPERANDS_LEN: usize = 1024;
    let mut operands = [T::default(); OPERANDS_LEN];
    let mut flush = |range: Range<usize>, operands: &[T]| {
        let left = left.map(|left| &left[range.clone()]);
        compute(&mut data[range.clone()], (left, &operands[..range.len()]));
    };
    // Neighbouring segments are computed together, so that short segments fill the vectors too.
    let mut pending = 0..0;
    for (segment, mut range) in segments {
        while !range.is_empty() {
            if range.start != pending.end || pending.len() == OPERANDS_LEN {
                flush(pending, &operands);
                pending = range.start..range.start;
            }
            let count = range.len().min(OPERANDS_LEN - pending.len());
            operands[pending.len()..][..count].fill(right[segment]);
            range.start += count;
            pending.end += count;
        }
    }
    flush(pending, &operands);
}

fn apply<T: Element>(ApplyJob { function, left, output }: ApplyJob<'_>, compute: Compute<T>) {
    let data = output.span.host::<T>();
    let is_plain = matches!(function, Function::Arithmetic(..));
    let len = data.len();
    let parts = Parts::new(len, if is_plain { LONG_GRAIN } else { GRAIN });
    parts.for_each(data, |range, data| {
        let left = left.map(|left| &left.host()[range.clone()]);
        match function {
            Function::Exp => compute(None, data, (left, &[])),
            Function::Arithmetic(op, right, None) => {
                compute(Some(op), data, (left, &right.host()[range]));
            }
            Function::Arithmetic(op, right, Some(segments)) => {
                if let Some(left) = left.filter(|_| !segments.cover(len)) {
                    data.copy_from_slice(left);
                }
                let compute =
                    |data: &mut [T], operands: Operands<'_, T>| compute(Some(op), data, operands);
                let segments = Ranges::new(segments).within(range);
                vectorised!(compute_by_segment(compute, (data, left), segments, right.host()));
            }
        }
    });
}

impl HostJob for CastJob<'_> {
    fn run_on_host(self) -> Result<()> {
        let (to, output) = (self.output.element, self.output.span.host::<u8>());
        if let Some(input) = self.input {
            cast(input, to, output);
            return Ok(());
        }
        let parts = Parts::new(output.len() / to.size, LONG_GRAIN);
        parts.for_each(Elements { bytes: output, size: to.size }, |range, part| {
            with_type!(to, U => vectorised!(for (element, index) in part.typed::<U>().iter_mut().zip(range) {
                // Every index is a value of the type.
                *element = if U::TYPE.is_float() { U::from_float(index as i64 as f64) } else { U::from_word(index as u64) };
            }));
        });
        Ok(())
    }
}

impl HostJob for ApplyJob<'_> {
    fn run_on_host(self) -> Result<()> {
        let ty = self.output.element;
        if ty.is_float() {
            with_type!(ty, T => apply::<T>(self, compute_floats); f16, bf16, f32, f64);
        } else {
            with_word!(ty.size, W => apply::<W>(self, compute_integers));
        }
        Ok(())
    }
}
