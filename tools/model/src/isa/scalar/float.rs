//! The scalar float arithmetic of gfx11.5 and gfx12.

use half::f16;

use super::{binary, unary};
use crate::decode::syntax::Syntax;
use crate::isa::float::pack_towards_zero;
use crate::isa::float_arithmetic::{self, Unit};
use crate::isa::operands::{ScalarDestination, ScalarSource};
use crate::isa::value::Value;
use crate::isa::{Decoded, on_registers};

pub fn decode(s: &Syntax<'_>) -> Decoded {
    match s.name {
        "s_cvt_f32_u32" => unary(s, |a: u32| a as f32),
        "s_cvt_f32_i32" => unary(s, |a: i32| a as f32),
        "s_cvt_u32_f32" => unary(s, |a: f32| a as u32),
        "s_cvt_i32_f32" => unary(s, |a: f32| a as i32),
        "s_cvt_f32_f16" => unary(s, f16::to_f32),
        "s_cvt_hi_f32_f16" => unary(s, |a: u32| f16::from_bits((a >> 16) as u16).to_f32()),
        "s_cvt_f16_f32" => unary(s, f16::from_f32),
        "s_cvt_pk_rtz_f16_f32" => binary(s, pack_towards_zero),
        // The vector unit runs those that begin `v_s_`, on scalar registers.
        name => match name.trim_start_matches("v_").strip_prefix("s_") {
            Some(name) => float_arithmetic::decode::<ScalarUnit>(s, name),
            None => Ok(None),
        },
    }
}

struct ScalarUnit;

impl Unit for ScalarUnit {
    fn unary<A: Value, R: Value>(s: &Syntax<'_>, f: impl Fn(A) -> R + 'static) -> Decoded {
        unary(s, f)
    }

    fn binary<T: Value>(s: &Syntax<'_>, f: impl Fn(T, T) -> T + 'static) -> Decoded {
        binary(s, f)
    }

    fn ternary<T: Value>(s: &Syntax<'_>, f: impl Fn(T, T, T) -> T + 'static) -> Decoded {
        let to = ScalarDestination::new(s, 0)?;
        let source = |index| ScalarSource::new(s, index);
        let (a, b, c) = (source(1)?, source(2)?, source(s.third_source())?);
        on_registers(move |wave| to.write(wave, f(a.read(wave), b.read(wave), c.read(wave))))
    }
}
