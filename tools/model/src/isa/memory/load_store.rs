//! Vector loads and stores, in every space.

use anyhow::Result;

use super::address::Address;
use super::{extend, format, split_space};
use crate::decode::operand::{Field, Place};
use crate::decode::syntax::Syntax;
use crate::isa::{Decoded, on_memory};
use crate::memory::{Access, Space};

/// A run of registers, and where it is in memory from the lane's address.
#[derive(Clone, Copy)]
struct Part {
    register: usize,
    offset: u64,
}

struct Transfer {
    address: Address,
    /// One, or two for the instructions of LDS that take two offsets.
    parts: Vec<Part>,
    is_signed: bool,
    /// A `d16` instruction moves half of a register.
    half: Option<Field>,
    /// The bits that such a load leaves. With ECC on, as on the gfx9 cards, it clears the other half.
    kept: u32,
}

pub fn decode(s: &Syntax<'_>) -> Decoded {
    let Some((space, rest)) = split_space(s.name) else { return Ok(None) };
    let words: Vec<&str> = rest.split('_').collect();
    let (is_load, is_double) = match words[0] {
        "load" | "read" => (true, words.contains(&"2addr")),
        "store" | "write" => (false, words.contains(&"2addr")),
        "read2" | "read2st64" => (true, true),
        "write2" | "write2st64" => (false, true),
        _ => return Ok(None),
    };
    let is_option = |word: &&&str| ["2addr", "stride64", "d16", "hi"].contains(word);
    let formats: Vec<_> = words[1..].iter().filter(|word| !is_option(word)).collect();
    let [size] = formats[..] else { return Ok(None) };
    let Some((size, is_signed)) = format(size) else { return Ok(None) };

    let half = words.contains(&"d16").then_some(Field::LOW_HALF);
    let half = if words.contains(&"hi") { Some(Field::HIGH_HALF) } else { half };
    let keeps_other_half = !s.generation.is_cdna();
    let transfer = Transfer {
        address: Address::new(s, space, usize::from(is_load))?,
        parts: parts(s, is_load, is_double, size)?,
        is_signed,
        half,
        kept: half.filter(|_| keeps_other_half).map_or(0, |half| !half.mask()),
    };
    match size {
        1 => transfer.operation::<1>(is_load),
        2 => transfer.operation::<2>(is_load),
        4 => transfer.operation::<4>(is_load),
        8 => transfer.operation::<8>(is_load),
        12 => transfer.operation::<12>(is_load),
        16 => transfer.operation::<16>(is_load),
        _ => Ok(None),
    }
}

/// A load's data is its first operand. A store's follows its address.
fn parts(s: &Syntax<'_>, is_load: bool, is_double: bool, size: usize) -> Result<Vec<Part>> {
    // The mnemonic says which half of a register is meant, if LLVM prints one.
    let register = |index| match s.operand(index)?.place {
        Place::Vgpr(register) => Ok(register),
        _ => Err(anyhow::anyhow!("the data should be in vector registers")),
    };
    let first = register(usize::from(!is_load))?;
    if !is_double {
        return Ok(vec![Part { register: first, offset: 0 }]);
    }
    let second = if is_load { first + size / 4 } else { register(2)? };
    let is_strided = s.name.contains("st64") || s.name.contains("stride64");
    let unit = size as u64 * if is_strided { 64 } else { 1 };
    let part = |register, key| -> Result<Part> {
        Ok(Part { register, offset: s.take_number(key)?.unwrap_or(0) as u64 * unit })
    };
    Ok(vec![part(first, "offset0")?, part(second, "offset1")?])
}

impl Transfer {
    fn operation<const N: usize>(self, is_load: bool) -> Decoded {
        if is_load { self.load::<N>() } else { self.store::<N>() }
    }

    fn place(&self, address: u64, part: Part) -> (Space, u64) {
        (self.address.space, address.wrapping_add(part.offset))
    }

    fn load<const N: usize>(self) -> Decoded {
        let field = self.half.unwrap_or(Field { shift: 0, bits: 32 });
        on_memory(move |wave, memories| {
            let addresses = self.address.of_lanes(wave);
            for &part in &self.parts {
                for lane in wave.active_lanes() {
                    let place = self.place(addresses[lane], part);
                    let bytes = *memories.bytes::<N>(wave, lane, place, Access::Read)?;
                    if N < 4 {
                        let value = extend(bytes, self.is_signed) << field.shift & field.mask();
                        let word = &mut wave.vgprs[part.register][lane];
                        *word = *word & self.kept | value;
                    }
                    for (register, word) in (part.register..).zip(bytes.as_chunks().0) {
                        wave.vgprs[register][lane] = u32::from_le_bytes(*word);
                    }
                }
            }
            Ok(())
        })
    }

    /// Where lanes write the same bytes, the last wins. Hardware does not promise that.
    fn store<const N: usize>(self) -> Decoded {
        let shift = self.half.map_or(0, |half| half.shift);
        on_memory(move |wave, memories| {
            let addresses = self.address.of_lanes(wave);
            for &part in &self.parts {
                for lane in wave.active_lanes() {
                    let mut bytes = [0; N];
                    for (register, chunk) in (part.register..).zip(bytes.chunks_mut(4)) {
                        let word = (wave.vgprs[register][lane] >> shift).to_le_bytes();
                        chunk.copy_from_slice(&word[..chunk.len()]);
                    }
                    let place = self.place(addresses[lane], part);
                    *memories.bytes(wave, lane, place, Access::Write)? = bytes;
                }
            }
            Ok(())
        })
    }
}
