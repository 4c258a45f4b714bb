//! Scalar comparisons, which set SCC.

use half::f16;

use crate::decode::syntax::Syntax;
use crate::isa::condition::Condition;
use crate::isa::operands::ScalarSource;
use crate::isa::value::Value;
use crate::isa::{Decoded, on_registers};

pub fn decode(s: &Syntax<'_>) -> Decoded {
    match s.name {
        "s_bitcmp0_b32" => test(s, |a: u32, bit| a.wrapping_shr(bit) & 1 == 0),
        "s_bitcmp1_b32" => test(s, |a: u32, bit| a.wrapping_shr(bit) & 1 == 1),
        "s_bitcmp0_b64" => test(s, |a: u64, bit| a.wrapping_shr(bit) & 1 == 0),
        "s_bitcmp1_b64" => test(s, |a: u64, bit| a.wrapping_shr(bit) & 1 == 1),
        _ => decode_comparison(s),
    }
}

/// `s_cmp_CONDITION_TYPE`, and `s_cmpk_CONDITION_TYPE` with a constant of 16 bits.
fn decode_comparison(s: &Syntax<'_>) -> Decoded {
    let parts: Vec<&str> = s.name.split('_').collect();
    let ["s", form, condition, operands] = parts[..] else { return Ok(None) };
    let Some(condition) = Condition::named(condition) else { return Ok(None) };
    match (form, operands) {
        ("cmp", "u32") => test(s, move |a: u32, b| condition.holds(a, b)),
        ("cmp", "i32") => test(s, move |a: i32, b| condition.holds(a, b)),
        ("cmp", "u64") => test(s, move |a: u64, b| condition.holds(a, b)),
        ("cmp", "f16") => test(s, move |a: f16, b| condition.holds(a, b)),
        ("cmp", "f32") => test(s, move |a: f32, b| condition.holds(a, b)),
        ("cmpk", "u32") => test(s, move |a: u32, k: u16| condition.holds(a, k.into())),
        ("cmpk", "i32") => test(s, move |a: i32, k: i16| condition.holds(a, k.into())),
        _ => Ok(None),
    }
}

fn test<A: Value, B: Value>(s: &Syntax<'_>, holds: impl Fn(A, B) -> bool + 'static) -> Decoded {
    let (a, b) = (ScalarSource::new(s, 0)?, ScalarSource::new(s, 1)?);
    on_registers(move |wave| wave.scc = holds(a.read(wave), b.read(wave)))
}
