//! Casts and arithmetic on the CPU.

use super::job::{ApplyJob, CastJob, Function};
use crate::runtime::job::HostJob;
use crate::segments::host::Ranges;
use crate::types::{Order, with_type};
use crate::{Arithmetic, Element, Result};

/// Rounds to the nearest value of `T`. Any NaN becomes `T::NAN`, because CPUs differ in the NaNs
/// that they produce. If `T` is an integer, the rules are those of `as`.
pub(crate) fn rounded<T: Element>(float: f64) -> T {
    // Choose between bit patterns, not floats. The compiler may treat all NaNs as interchangeable,
    // and could optimise away a choice between floats.
    let nan = Order::new(T::TYPE, false).canonical_nan();
    T::from_word(if float.is_nan() { nan } else { T::from_float(float).to_word() })
}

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

pub(crate) fn cast<T: Element, U: Element>(input: &[T], output: &mut [U]) {
    if T::TYPE == U::TYPE {
        return output.copy_from_slice(bytemuck::cast_slice(input));
    }
    output.iter_mut().zip(input).for_each(|(y, &x)| *y = convert(x));
}

/// Computes one result. Floats are computed in `f64`, which has more than twice the precision of
/// the narrower floats. So rounding first to `f64` and then to `T` gives the same result as
/// rounding once.
fn arithmetic<T: Element>(op: Arithmetic, left: T, right: T) -> T {
    let ((a, b), (x, y)) = ((left.to_word(), right.to_word()), (left.to_float(), right.to_float()));
    let (word, float) = match op {
        Arithmetic::Add => (a.wrapping_add(b), x + y),
        Arithmetic::Subtract => (a.wrapping_sub(b), x - y),
        Arithmetic::Multiply => (a.wrapping_mul(b), x * y),
        Arithmetic::Divide => (0, x / y),
    };
    if T::TYPE.is_float() { rounded(float) } else { T::from_word(word) }
}

fn apply<T: Element>(function: Function<'_>, data: &mut [T]) {
    match function {
        Function::Exp => data.iter_mut().for_each(|x| *x = rounded(x.to_float().exp())),
        Function::Arithmetic(op, right, None) => {
            data.iter_mut().zip(right.host()).for_each(|(x, &y)| *x = arithmetic(op, *x, y));
        }
        Function::Arithmetic(op, right, Some(segments)) => {
            for (segment, &y) in right.host().iter().enumerate() {
                data[Ranges::new(segments).get(segment)]
                    .iter_mut()
                    .for_each(|x| *x = arithmetic(op, *x, y));
            }
        }
    }
}

impl HostJob for CastJob<'_> {
    fn run_on_host(self) -> Result<()> {
        let Self { input, output } = self;
        with_type!(output.element, U => match (input, output.span.host::<U>()) {
            (Some(input), output) => with_type!(input.element, T => cast::<T, U>(input.span.host(), output)),
            (None, output) => output.iter_mut().zip(0u64..).for_each(|(y, i)| *y = convert(i)),
        });
        Ok(())
    }
}

impl HostJob for ApplyJob<'_> {
    fn run_on_host(self) -> Result<()> {
        let Self { function, left, output } = self;
        with_type!(output.element, T => {
            let data = output.span.host::<T>();
            if let Some(left) = left {
                data.copy_from_slice(left.host());
            }
            apply(function, data);
        });
        Ok(())
    }
}
