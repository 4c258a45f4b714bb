//! The scalar float arithmetic of gfx12.

use half::f16;

use super::{binary, unary};
use crate::decode::syntax::Syntax;
use crate::isa::float::approximation;
use crate::isa::operands::{ScalarDestination, ScalarSource};
use crate::isa::{Decoded, on_registers};

pub fn decode(s: &Syntax<'_>) -> Decoded {
    match s.name {
        "s_add_f32" => binary(s, |a: f32, b: f32| a + b),
        "s_sub_f32" => binary(s, |a: f32, b: f32| a - b),
        "s_mul_f32" => binary(s, |a: f32, b: f32| a * b),
        "s_fmamk_f32" | "s_fmaak_f32" => fma(s, 3),
        "s_fmac_f32" => fma(s, 0),
        "s_trunc_f32" => unary(s, f32::trunc),
        "v_s_sqrt_f32" => unary(s, approximation(f64::sqrt)),
        "v_s_rcp_f32" => unary(s, approximation(f64::recip)),

        "s_cvt_f32_u32" => unary(s, |a: u32| a as f32),
        "s_cvt_f32_i32" => unary(s, |a: i32| a as f32),
        "s_cvt_u32_f32" => unary(s, |a: f32| a as u32),
        "s_cvt_i32_f32" => unary(s, |a: f32| a as i32),
        "s_cvt_f32_f16" => unary(s, f16::to_f32),
        "s_cvt_f16_f32" => unary(s, f16::from_f32),
        _ => Ok(None),
    }
}

/// `addend` is an operand's number.
fn fma(s: &Syntax<'_>, addend: usize) -> Decoded {
    let to = ScalarDestination::new(s, 0)?;
    let source = |index| ScalarSource::<f32>::new(s, index);
    let (a, b, c) = (source(1)?, source(2)?, source(addend)?);
    on_registers(move |wave| to.write(wave, a.read(wave).mul_add(b.read(wave), c.read(wave))))
}
