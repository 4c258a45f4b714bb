//! Vector moves and selections, within each lane.

use super::unary;
use crate::decode::syntax::Syntax;
use crate::isa::operands::{Destination, ScalarSource, Source};
use crate::isa::value::Value;
use crate::isa::{Decoded, on_registers};
use crate::wave::{VCC, blend};

pub fn decode(s: &Syntax<'_>) -> Decoded {
    match s.name {
        "v_mov_b16" => unary(s, |a: u16| a),
        "v_mov_b32" => unary(s, |a: u32| a),
        "v_mov_b64" => unary(s, |a: u64| a),
        "v_accvgpr_read_b32" | "v_accvgpr_write_b32" | "v_accvgpr_mov_b32" => unary(s, |a: u32| a),
        // As floats, because their sources can be negated.
        "v_cndmask_b16" => select::<half::f16>(s),
        "v_cndmask_b32" => select::<f32>(s),
        "v_swap_b16" => swap::<u16>(s),
        "v_swap_b32" => swap::<u32>(s),
        _ => Ok(None),
    }
}

/// Lanes in the mask take the second source. Under dual issue the mask is VCC, and is not printed.
fn select<T: Value>(s: &Syntax<'_>) -> Decoded {
    let (to, a, b) = (Destination::<T>::new(s)?, Source::new(s, 1)?, Source::new(s, 2)?);
    let has_mask = s.operands.len() > 3;
    let mask = if has_mask { ScalarSource::new(s, 3)? } else { ScalarSource::Register(VCC) };
    on_registers(move |wave| {
        let mut values = a.read(wave);
        blend(&mut values, &b.read(wave), mask.read(wave));
        to.write(wave, &values);
    })
}

fn swap<T: Value>(s: &Syntax<'_>) -> Decoded {
    let mut reversed = s.take_over();
    reversed.operands.reverse();
    let (to_a, a) = (Destination::<T>::new(s)?, Source::new(s, 0)?);
    let (to_b, b) = (Destination::<T>::new(&reversed)?, Source::new(s, 1)?);
    reversed.check_all_taken()?;
    on_registers(move |wave| {
        let (a, b) = (a.read(wave), b.read(wave));
        to_a.write(wave, &b);
        to_b.write(wave, &a);
    })
}
