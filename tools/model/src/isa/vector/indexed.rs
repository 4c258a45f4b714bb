//! Moves to and from a register whose number is known only at run time, as for an array in registers.
//!
//! RDNA has an instruction for each direction. CDNA has a mode in which any vector instruction adds an index. LLVM
//! puts only `v_mov_b32` in that mode, so the model indexes no other instruction.

use anyhow::{Result, bail, ensure};

use super::moves;
use crate::decode::operand::Place;
use crate::decode::syntax::Syntax;
use crate::isa::operands::{ScalarSource, Source, vgpr};
use crate::isa::{Decoded, on_memory, on_registers};
use crate::wave::{ACCUMULATION, Indexed, M0, Wave};

/// The bits of M0 that hold CDNA's index.
const INDEX_BITS: u32 = 0xff;

pub fn decode(s: &Syntax<'_>) -> Decoded {
    match s.name {
        "v_movrels_b32" => {
            let (to, base) = (vgpr(s, 0)?, vgpr(s, 1)?);
            on_memory(move |wave, _| move_from(wave, to, base, wave.sgprs[M0]))
        }
        "v_movreld_b32" => {
            let (base, from) = (vgpr(s, 0)?, Source::new(s, 1)?);
            on_memory(move |wave, _| move_to(wave, base, from, wave.sgprs[M0]))
        }
        "v_mov_b32" if s.generation.is_cdna() => move_by_mode(s),
        _ => Ok(None),
    }
}

/// The scalar instructions that start and end CDNA's mode.
pub fn decode_mode(s: &Syntax<'_>) -> Decoded {
    match s.name {
        "s_set_gpr_idx_on" => {
            let index = ScalarSource::<u32>::new(s, 0)?;
            let indexed = if s.take_flag("gpr_idx(SRC0)") {
                Indexed::Source
            } else if s.take_flag("gpr_idx(DST)") {
                Indexed::Destination
            } else {
                bail!("its mode is unknown");
            };
            on_registers(move |wave| {
                wave.sgprs[M0] = wave.sgprs[M0] & !INDEX_BITS | index.read(wave) & INDEX_BITS;
                wave.indexed = Some(indexed);
            })
        }
        "s_set_gpr_idx_off" => on_registers(|wave| wave.indexed = None),
        _ => Ok(None),
    }
}

fn move_by_mode(s: &Syntax<'_>) -> Decoded {
    let (Ok(to), from) = (vgpr(s, 0), Source::new(s, 1)?) else { return Ok(None) };
    let from_place = s.operand(1)?.place;
    let Some(plain_move) = moves::decode(s)? else { return Ok(None) };
    on_memory(move |wave, memories| {
        let index = wave.sgprs[M0] & INDEX_BITS;
        match (wave.indexed, from_place) {
            (Some(Indexed::Source), Place::Vgpr(base)) => move_from(wave, to, base, index),
            (Some(Indexed::Destination), _) => move_to(wave, to, from, index),
            _ => plain_move(wave, memories),
        }
    })
}

fn move_from(wave: &mut Wave, to: usize, base: usize, index: u32) -> Result<()> {
    let values = wave.vgprs[register_at(base, index)?];
    wave.set_vgpr(to, &values);
    Ok(())
}

fn move_to(wave: &mut Wave, base: usize, from: Source<u32>, index: u32) -> Result<()> {
    wave.set_vgpr(register_at(base, index)?, &from.read(wave));
    Ok(())
}

fn register_at(base: usize, index: u32) -> Result<usize> {
    let register = base + index as usize;
    ensure!(register < ACCUMULATION, "an index reaches past the vector registers");
    Ok(register)
}
