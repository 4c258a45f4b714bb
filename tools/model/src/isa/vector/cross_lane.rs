//! Instructions that move data between lanes, or between a lane and the scalar unit.

use anyhow::{Context, Result, bail};

use crate::decode::syntax::Syntax;
use crate::isa::operands::{ScalarDestination, ScalarSource, vgpr};
use crate::isa::{Decoded, on_registers};
use crate::settings::Generation;
use crate::wave::{Wave, has_lane, lanes};

pub fn decode(s: &Syntax<'_>) -> Decoded {
    match s.name {
        "v_readfirstlane_b32" => {
            let (to, from) = (ScalarDestination::new(s, 0)?, vgpr(s, 1)?);
            on_registers(move |wave| {
                let lane = wave.active_lanes().next().unwrap_or(0);
                to.write(wave, wave.vgprs[from][lane]);
            })
        }
        // These two ignore EXEC.
        "v_readlane_b32" => {
            let (to, from) = (ScalarDestination::new(s, 0)?, vgpr(s, 1)?);
            let lane = ScalarSource::new(s, 2)?;
            on_registers(move |wave| to.write(wave, wave.vgprs[from][chosen_lane(wave, lane)]))
        }
        "v_writelane_b32" => {
            let (to, value, lane) =
                (vgpr(s, 0)?, ScalarSource::new(s, 1)?, ScalarSource::new(s, 2)?);
            on_registers(move |wave| {
                let lane = chosen_lane(wave, lane);
                wave.vgprs[to][lane] = value.read(wave);
            })
        }
        _ => Ok(None),
    }
}

fn chosen_lane(wave: &Wave, lane: ScalarSource<u32>) -> usize {
    lane.read(wave) as usize % wave.width
}

/// The shuffles that go through the LDS crossbar. They touch no LDS memory.
pub fn decode_shuffle(s: &Syntax<'_>) -> Decoded {
    match s.name {
        "ds_bpermute_b32" => {
            let (to, addresses, from) = (vgpr(s, 0)?, vgpr(s, 1)?, vgpr(s, 2)?);
            let offset = s.take_number("offset")?.unwrap_or(0) as u32;
            // gfx11 shuffles each 32 lanes by themselves.
            let widest = if s.generation == Generation::Rdna3 { 32 } else { 64 };
            on_registers(move |wave| {
                let within = wave.width.min(widest) - 1;
                let addresses = wave.vgprs[addresses];
                let wanted = |lane: usize| addresses[lane].wrapping_add(offset) as usize / 4;
                gather(wave, to, from, |lane| lane & !within | wanted(lane) & within);
            })
        }
        "ds_swizzle_b32" => {
            let (to, from) = (vgpr(s, 0)?, vgpr(s, 1)?);
            let source_lane = swizzle(s.take("offset").context("the pattern is missing")?)?;
            on_registers(move |wave| gather(wave, to, from, &source_lane))
        }
        _ => Ok(None),
    }
}

/// A lane that reads an inactive one gets 0.
fn gather(wave: &mut Wave, to: usize, from: usize, source_lane: impl Fn(usize) -> usize) {
    let (exec, source) = (wave.exec(), &wave.vgprs[from]);
    let offered = lanes(|lane| if has_lane(exec, lane) { source[lane] } else { 0 });
    wave.set_vgpr(to, &lanes(|lane| offered[source_lane(lane)]));
}

/// The lane that each lane reads. A pattern keeps some bits of the lane's number, and then flips some.
fn swizzle(pattern: &str) -> Result<impl Fn(usize) -> usize + use<>> {
    let parts: Vec<&str> = pattern.split(['(', ',', ')']).collect();
    let (kept, flipped): (usize, usize) = match parts[..] {
        ["swizzle", "BROADCAST", group, chosen, ""] => {
            (!(group.parse::<usize>()? - 1), chosen.parse()?)
        }
        // A letter for each of the low five bits: 0, 1, preserve or invert.
        ["swizzle", "BITMASK_PERM", letters, ""] => {
            let bits_of = |wanted: &str| {
                let letters = letters.trim_matches('"').chars();
                letters.fold(0, |bits, letter| bits << 1 | usize::from(wanted.contains(letter)))
            };
            (!bits_of("01"), bits_of("1i"))
        }
        _ => bail!("`{pattern}` is unknown"),
    };
    Ok(move |lane| lane & kept ^ flipped)
}
