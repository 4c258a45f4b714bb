//! Loads and stores through a buffer descriptor, by which CDNA 2 reaches private memory.
//!
//! Each is rewritten as the `scratch_` instruction of later GPUs. The model has no other kind of buffer.

use anyhow::ensure;

use super::load_store;
use crate::decode::operand::{Operand, Place};
use crate::decode::syntax::Syntax;
use crate::isa::operands::{ScalarDestination, ScalarSource};
use crate::isa::{Decoded, on_memory};
use crate::memory::PRIVATE_BUFFER;
use crate::wave::SCALAR_SPARE;

/// The operands are the data, each lane's offset or `off`, the descriptor, and the wave's offset.
pub fn decode(s: &Syntax<'_>) -> Decoded {
    let Some(action) = s.name.strip_prefix("buffer_") else { return Ok(None) };
    let [data, lane_offset, _, _] = s.operands[..] else { return Ok(None) };
    let descriptor = ScalarDestination::<u32>::new(s, 2)?.register;
    let wave_offset = ScalarSource::<u32>::new(s, 3)?;
    // It says that there is an offset for each lane, as the operand does.
    s.take("offen");

    let name = format!("scratch_{action}");
    let mut scratch = s.take_over_as(&name);
    let base = Operand { place: Place::Sgpr(SCALAR_SPARE), ..data };
    scratch.operands = match action.starts_with("load") {
        true => vec![data, lane_offset, base],
        false => vec![lane_offset, data, base],
    };
    let Some(transfer) = load_store::decode(&scratch)? else { return Ok(None) };
    scratch.take("glc");
    scratch.take("slc");
    scratch.check_all_taken()?;

    on_memory(move |wave, memories| {
        let is_private = wave.sgprs[descriptor + 3] == PRIVATE_BUFFER[3];
        ensure!(is_private, "the model has no buffer but that of private memory");
        // Hardware interleaves the lanes' words, so the wave's offset counts the bytes of all lanes.
        wave.sgprs[SCALAR_SPARE] = wave_offset.read(wave) / wave.width as u32;
        transfer(wave, memories)
    })
}
