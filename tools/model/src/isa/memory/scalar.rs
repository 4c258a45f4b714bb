//! Loads by the scalar unit, of arguments and other data that is the same for the whole wave.

use super::{extend, format};
use crate::decode::operand::Place;
use crate::decode::syntax::Syntax;
use crate::isa::operands::{ScalarDestination, ScalarSource};
use crate::isa::{Decoded, on_memory};
use crate::memory::Access;

pub fn decode(s: &Syntax<'_>) -> Decoded {
    let Some((size, is_signed)) = s.name.strip_prefix("s_load_").and_then(format) else {
        return Ok(None);
    };
    match size {
        1 => load::<1>(s, is_signed),
        2 => load::<2>(s, is_signed),
        4 => load::<4>(s, is_signed),
        8 => load::<8>(s, is_signed),
        12 => load::<12>(s, is_signed),
        16 => load::<16>(s, is_signed),
        32 => load::<32>(s, is_signed),
        64 => load::<64>(s, is_signed),
        _ => Ok(None),
    }
}

/// The address is a pair of registers, plus a constant, an unsigned register, or both.
fn load<const N: usize>(s: &Syntax<'_>, is_signed: bool) -> Decoded {
    let first = ScalarDestination::<u32>::new(s, 0)?.register;
    let base = ScalarSource::<u64>::new(s, 1)?;
    let (variable, constant) = match s.operand(2)?.place {
        Place::Integer(constant) => (ScalarSource::Constant(0), constant),
        _ => (ScalarSource::<u32>::new(s, 2)?, s.take_number("offset")?.unwrap_or(0)),
    };
    // Hardware ignores the low bits of the address.
    let alignment = N.min(4) as u64;
    on_memory(move |wave, memories| {
        let address = base.read(wave).wrapping_add(variable.read(wave).into());
        let address = address.wrapping_add_signed(constant) / alignment * alignment;
        let bytes = *memories.global.bytes::<N>(address, Access::Read)?;
        wave.sgprs[first] = extend(bytes, is_signed);
        for (register, word) in (first..).zip(bytes.as_chunks().0) {
            wave.sgprs[register] = u32::from_le_bytes(*word);
        }
        Ok(())
    })
}
