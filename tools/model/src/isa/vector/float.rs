//! Vector float arithmetic.

use half::f16;

use super::{binary, ternary, unary};
use crate::decode::operand::Field;
use crate::decode::syntax::Syntax;
use crate::isa::float::{Float, mantissa_and_exponent};
use crate::isa::float_arithmetic::{self, Unit};
use crate::isa::operands::{Destination, Source};
use crate::isa::two_over_pi::bits_of_two_over_pi;
use crate::isa::value::Value;
use crate::isa::{Decoded, on_registers};
use crate::wave::{Lanes, Wave, lanes};

pub fn decode(s: &Syntax<'_>) -> Decoded {
    match s.name {
        "v_frexp_exp_i16_f16" => unary(s, |a: f16| mantissa_and_exponent(a.into()).1 as i16),
        "v_frexp_exp_i32_f32" => unary(s, |a: f32| mantissa_and_exponent(a.into()).1),
        "v_frexp_exp_i32_f64" => unary(s, |a| mantissa_and_exponent(a).1),
        "v_ldexp_f16" => binary(s, |a: f16, exponent: i16| a.scaled(exponent.into())),
        "v_ldexp_f32" => binary(s, f32::scaled),
        "v_ldexp_f64" => binary(s, f64::scaled),
        "v_trig_preop_f64" => binary(s, bits_of_two_over_pi),
        name => float_arithmetic::decode::<VectorUnit>(s, name.trim_start_matches("v_")),
    }
}

struct VectorUnit;

impl Unit for VectorUnit {
    fn unary<A: Value, R: Value>(s: &Syntax<'_>, f: impl Fn(A) -> R + 'static) -> Decoded {
        unary(s, f)
    }

    fn binary<T: Value>(s: &Syntax<'_>, f: impl Fn(T, T) -> T + 'static) -> Decoded {
        binary(s, f)
    }

    fn ternary<T: Value>(s: &Syntax<'_>, f: impl Fn(T, T, T) -> T + 'static) -> Decoded {
        ternary(s, f)
    }
}

/// A fused multiply-add in `f32`, of which any source may be an `f16`.
pub fn decode_mixed(s: &Syntax<'_>) -> Decoded {
    match s.name {
        "v_fma_mix_f32" => mixed::<f32>(s, None),
        "v_fma_mixlo_f16" => mixed::<f16>(s, Some(Field::LOW_HALF)),
        "v_fma_mixhi_f16" => mixed::<f16>(s, Some(Field::HIGH_HALF)),
        _ => Ok(None),
    }
}

enum MixedSource {
    Whole(Source<f32>),
    Half(Source<f16>),
}

impl MixedSource {
    fn read(&self, wave: &Wave) -> Lanes<f32> {
        match self {
            Self::Whole(source) => source.read(wave),
            Self::Half(source) => source.read(wave).map(f16::to_f32),
        }
    }
}

/// `op_sel_hi` lists the sources that are an `f16`, and `op_sel` those of them that are the high half.
fn mixed<T: Float>(s: &Syntax<'_>, result_field: Option<Field>) -> Decoded {
    let mut plain = s.take_over();
    let list = |key| plain.take_list(key).unwrap_or_else(|| vec![0; 3]);
    let (is_half, is_high) = (list("op_sel_hi"), list("op_sel"));
    plain.operands[0].modifiers.field = result_field;
    let mut source = |position: usize| {
        if is_half[position] == 0 {
            return Source::new(&plain, position + 1).map(MixedSource::Whole);
        }
        plain.operands[position + 1].modifiers.field =
            (is_high[position] == 1).then_some(Field::HIGH_HALF);
        Source::new(&plain, position + 1).map(MixedSource::Half)
    };
    let sources = [source(0)?, source(1)?, source(2)?];
    let to = Destination::<T>::new(&plain)?;
    plain.check_all_taken()?;
    on_registers(move |wave| {
        let [a, b, c] = sources.each_ref().map(|source| source.read(wave));
        to.write(wave, &lanes(|lane| T::narrow(a[lane].mul_add(b[lane], c[lane]).into())));
    })
}
