//! The float arithmetic that both the scalar and the vector unit have.

use std::f64::consts::TAU;
use std::ops::{Add, Mul, Sub};

use half::f16;

use super::Decoded;
use super::float::{Float, approximation, fractional_part, mantissa_and_exponent};
use super::float_order::Order;
use super::value::Value;
use crate::decode::syntax::Syntax;

/// How a unit runs a function of an instruction's sources.
pub trait Unit {
    fn unary<A: Value, R: Value>(s: &Syntax<'_>, f: impl Fn(A) -> R + 'static) -> Decoded;
    fn binary<T: Value>(s: &Syntax<'_>, f: impl Fn(T, T) -> T + 'static) -> Decoded;
    fn ternary<T: Value>(s: &Syntax<'_>, f: impl Fn(T, T, T) -> T + 'static) -> Decoded;
}

/// `name` is the mnemonic without the unit's prefix, such as `add_f32`.
pub fn decode<U: Unit>(s: &Syntax<'_>, name: &str) -> Decoded {
    match name.rsplit_once('_') {
        Some((operation, "f16")) => decode_for::<U, f16>(s, operation),
        Some((operation, "f32")) => decode_for::<U, f32>(s, operation),
        Some((operation, "f64")) => decode_for::<U, f64>(s, operation),
        _ => Ok(None),
    }
}

fn decode_for<U: Unit, T>(s: &Syntax<'_>, operation: &str) -> Decoded
where
    T: Float + Add<Output = T> + Sub<Output = T> + Mul<Output = T>,
{
    if let Some(exact) = exact_function(operation) {
        return U::unary(s, move |a: T| T::narrow(exact(a.widen())));
    }
    if let Some(exact) = approximated_function(operation) {
        return U::unary(s, approximation::<T>(exact));
    }
    match operation {
        "add" => U::binary(s, T::add),
        "sub" => U::binary(s, T::sub),
        "subrev" => U::binary(s, |a: T, b: T| b - a),
        "mul" => U::binary(s, T::mul),
        "fma" | "fmac" | "fmamk" | "fmaak" | "fma_legacy" => U::ternary(s, T::fma),
        "mad" | "mac" | "madmk" | "madak" | "mad_legacy" => U::ternary(s, |a: T, b, c| a * b + c),
        "fract" => U::unary(s, fractional_part::<T>),
        _ => match Order::named(operation) {
            Some(order) if order.takes_three() => {
                U::ternary(s, move |a: T, b, c| order.of(a, b, c))
            }
            Some(order) => U::binary(s, move |a: T, b| order.of(a, b, b)),
            None => Ok(None),
        },
    }
}

/// The functions whose result needs no rounding.
fn exact_function(operation: &str) -> Option<fn(f64) -> f64> {
    Some(match operation {
        "trunc" => f64::trunc,
        "floor" => f64::floor,
        "ceil" => f64::ceil,
        "rndne" => f64::round_ties_even,
        "frexp_mant" => |a| mantissa_and_exponent(a).0,
        _ => return None,
    })
}

fn approximated_function(operation: &str) -> Option<fn(f64) -> f64> {
    Some(match operation {
        "rcp" | "rcp_iflag" => f64::recip,
        "sqrt" => f64::sqrt,
        "rsq" => |a| a.sqrt().recip(),
        "exp" => f64::exp2,
        "log" => f64::log2,
        // Their angles are in turns.
        "sin" => |a| (a % 1.0 * TAU).sin(),
        "cos" => |a| (a % 1.0 * TAU).cos(),
        _ => return None,
    })
}
