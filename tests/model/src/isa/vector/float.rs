//! Vector float arithmetic.

use std::ops::{Add, Mul, Sub};

use half::f16;

use super::{binary, ternary, unary};
use crate::decode::syntax::Syntax;
use crate::isa::Decoded;
use crate::isa::float::{
    Float, approximation, mantissa_and_exponent, max_number, min_number, unless_signalling,
};

pub fn decode(s: &Syntax<'_>) -> Decoded {
    match s.name {
        "v_rcp_f32" | "v_rcp_iflag_f32" => unary(s, approximation(f64::recip)),
        "v_exp_f32" => unary(s, approximation(f64::exp2)),
        "v_log_f32" => unary(s, approximation(f64::log2)),
        // Hardware gives about half of the bits of these two, and compilers refine them.
        "v_sqrt_f32" => unary(s, approximation(f64::sqrt)),
        "v_rcp_f64" => unary(s, f64::recip),
        "v_rsq_f64" => unary(s, |a: f64| a.sqrt().recip()),
        "v_frexp_mant_f32" => unary(s, |a: f32| mantissa_and_exponent(a.into()).0 as f32),
        "v_frexp_mant_f64" => unary(s, |a| mantissa_and_exponent(a).0),
        "v_frexp_exp_i32_f64" => unary(s, |a| mantissa_and_exponent(a).1),
        "v_ldexp_f32" => binary(s, f32::scaled),
        "v_ldexp_f64" => binary(s, f64::scaled),
        name => match name.rsplit_once('_') {
            Some((operation, "f16")) => decode_for::<f16>(s, operation),
            Some((operation, "f32")) => decode_for::<f32>(s, operation),
            Some((operation, "f64")) => decode_for::<f64>(s, operation),
            _ => Ok(None),
        },
    }
}

fn decode_for<T>(s: &Syntax<'_>, operation: &str) -> Decoded
where
    T: Float + Add<Output = T> + Sub<Output = T> + Mul<Output = T>,
{
    match operation {
        "v_add" => binary(s, T::add),
        "v_sub" => binary(s, T::sub),
        "v_subrev" => binary(s, |a: T, b: T| b - a),
        "v_mul" => binary(s, T::mul),
        "v_fma" | "v_fmac" | "v_fmamk" | "v_fmaak" => ternary(s, T::fma),
        "v_min" => binary(s, unless_signalling(min_number::<T>)),
        "v_max" => binary(s, unless_signalling(max_number::<T>)),
        "v_min3" => ternary(s, of_three(unless_signalling(min_number::<T>))),
        "v_max3" => ternary(s, of_three(unless_signalling(max_number::<T>))),
        "v_min_num" => binary(s, min_number::<T>),
        "v_max_num" => binary(s, max_number::<T>),
        "v_trunc" => unary(s, |a: T| T::narrow(a.widen().trunc())),
        "v_floor" => unary(s, |a: T| T::narrow(a.widen().floor())),
        "v_ceil" => unary(s, |a: T| T::narrow(a.widen().ceil())),
        "v_rndne" => unary(s, |a: T| T::narrow(a.widen().round_ties_even())),
        _ => Ok(None),
    }
}

fn of_three<T>(of_two: impl Fn(T, T) -> T) -> impl Fn(T, T, T) -> T {
    move |a, b, c| of_two(of_two(a, b), c)
}
