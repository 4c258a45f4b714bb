//! Vector comparisons, which give a bit for each lane.

use half::f16;

use crate::decode::syntax::Syntax;
use crate::isa::condition::Condition;
use crate::isa::float::Float;
use crate::isa::operands::{MaskDestination, Source};
use crate::isa::value::Value;
use crate::isa::{Decoded, on_registers};
use crate::wave::{EXEC, mask_of};

/// `v_cmpx` sets EXEC. On gfx9 it also has a destination.
pub fn writes_only_exec(s: &Syntax<'_>) -> bool {
    s.name.starts_with("v_cmpx_") && !s.generation.is_cdna()
}

/// `v_cmp_CONDITION_TYPE` and `v_cmpx_CONDITION_TYPE`.
pub fn decode(s: &Syntax<'_>) -> Decoded {
    let parts: Vec<&str> = s.name.split('_').collect();
    let ["v", "cmp" | "cmpx", condition, operands] = parts[..] else { return Ok(None) };
    match (condition, operands) {
        ("class", "f16") => test(s, is_in_classes::<f16>),
        ("class", "f32") => test(s, is_in_classes::<f32>),
        ("class", "f64") => test(s, is_in_classes::<f64>),
        (_, "u16") => compare::<u16>(s, condition),
        (_, "i16") => compare::<i16>(s, condition),
        (_, "f16") => compare::<f16>(s, condition),
        (_, "u32") => compare::<u32>(s, condition),
        (_, "i32") => compare::<i32>(s, condition),
        (_, "f32") => compare::<f32>(s, condition),
        (_, "u64") => compare::<u64>(s, condition),
        (_, "i64") => compare::<i64>(s, condition),
        (_, "f64") => compare::<f64>(s, condition),
        _ => Ok(None),
    }
}

fn compare<T: Value>(s: &Syntax<'_>, condition: &str) -> Decoded {
    let Some(condition) = Condition::named(condition) else { return Ok(None) };
    test(s, move |a: T, b| condition.holds(a, b))
}

fn test<A: Value, B: Value>(s: &Syntax<'_>, holds: impl Fn(A, B) -> bool + 'static) -> Decoded {
    let first = super::first_source(s);
    let (a, b) = (Source::new(s, first)?, Source::new(s, first + 1)?);
    let to = if writes_only_exec(s) { MaskDestination(EXEC) } else { MaskDestination::new(s, 0)? };
    let sets_exec = s.name.starts_with("v_cmpx_");
    on_registers(move |wave| {
        let (a, b) = (a.read(wave), b.read(wave));
        let mask = mask_of(|lane| holds(a[lane], b[lane]));
        to.write(wave, mask);
        if sets_exec {
            MaskDestination(EXEC).write(wave, mask);
        }
    })
}

/// The bits of `classes` are: signalling NaN, quiet NaN, and then from -infinity through the negative
/// normals, denormals and zero up to +infinity.
fn is_in_classes<T: Float>(value: T, classes: u32) -> bool {
    let steps_from_zero = match value.exponent() {
        0 => u32::from(value.is_denormal()),
        exponent if exponent < T::TOP_EXPONENT => 2,
        _ => 3,
    };
    let class = if value.is_a_nan() {
        u32::from(!value.is_signalling())
    } else if value.has_sign() {
        5 - steps_from_zero
    } else {
        6 + steps_from_zero
    };
    classes >> class & 1 == 1
}
