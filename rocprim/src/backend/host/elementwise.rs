//! Conversions and arithmetic on each element.

use super::HostJob;
use super::segments::Ranges;
use crate::backend::jobs::{ApplyJob, CastJob, Function};
use crate::backend::order::Order;
use crate::element::with_type;
use crate::{Arithmetic, Element, Result};

/// As `from_float`, with the canonical NaN.
fn nearest<T: Element>(x: f64) -> T {
    if x.is_nan() {
        T::from_word(Order::new(T::TYPE, false).canonical_nan())
    } else {
        T::from_float(x)
    }
}

fn convert<T: Element, U: Element>(x: T) -> U {
    match (T::TYPE.is_float(), U::TYPE.is_float()) {
        (true, _) => nearest(x.to_float()),
        (false, false) => U::from_word(x.to_word()),
        // An `f64` holds these exactly.
        (false, true) if T::TYPE.size < 8 => U::from_float(x.to_float()),
        (false, true) => {
            let value = T::TYPE.integer(x.to_word());
            let mut magnitude = value.unsigned_abs() as u64;
            if U::TYPE.size < 8 && magnitude >> 53 != 0 {
                // Cut, with a last bit that notes the loss, so that only the second rounding rounds.
                magnitude = (magnitude >> 11 | u64::from(magnitude & 0x7FF != 0)) << 11;
            }
            U::from_float(if value < 0 { -(magnitude as f64) } else { magnitude as f64 })
        }
    }
}

pub(super) fn cast<T: Element, U: Element>(input: &[T], output: &mut [U]) {
    if T::TYPE == U::TYPE {
        return output.copy_from_slice(bytemuck::cast_slice(input));
    }
    output.iter_mut().zip(input).for_each(|(y, &x)| *y = convert(x));
}

/// An `f64` has more than twice the digits of the narrower floats, so its rounding does not show.
fn arithmetic<T: Element>(op: Arithmetic, left: T, right: T) -> T {
    let ((a, b), (x, y)) = ((left.to_word(), right.to_word()), (left.to_float(), right.to_float()));
    let (word, float) = match op {
        Arithmetic::Add => (a.wrapping_add(b), x + y),
        Arithmetic::Subtract => (a.wrapping_sub(b), x - y),
        Arithmetic::Multiply => (a.wrapping_mul(b), x * y),
        Arithmetic::Divide => (0, x / y),
    };
    if T::TYPE.is_float() { nearest(float) } else { T::from_word(word) }
}

fn apply<T: Element>(function: Function<'_>, data: &mut [T]) {
    match function {
        Function::Exp => data.iter_mut().for_each(|x| *x = nearest(x.to_float().exp())),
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
