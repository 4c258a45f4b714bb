//! Atomic updates of global memory and LDS. One wave runs at a time, so each is a read and a write.

use anyhow::ensure;

use super::address::Address;
use super::split_space;
use crate::decode::syntax::Syntax;
use crate::isa::operands::vgpr;
use crate::isa::{Decoded, on_memory};
use crate::memory::{Access, Space};
use crate::wave::{Wave, join};

/// The new value, from the old one, the data, and what a compare-and-swap compares with.
type Update = fn(u64, u64, u64) -> u64;

/// Such as `global_atomic_umax_x2`, `global_atomic_max_u64` or `ds_add_rtn_u32`.
pub fn decode(s: &Syntax<'_>) -> Decoded {
    let Some((space, rest)) = split_space(s.name) else { return Ok(None) };
    let words: Vec<&str> =
        rest.split('_').filter(|&word| word != "atomic" && word != "rtn").collect();
    let (action, size) = match words[..] {
        [action] | [action, "u32" | "b32"] => (action, 4),
        [action, "x2" | "u64" | "b64"] => (action, 8),
        ["add", "f32"] => return atomic::<4>(s, space, add_f32),
        _ => return Ok(None),
    };
    let update: Update = match action {
        "add" => |old, data, _| old.wrapping_add(data),
        "sub" => |old, data, _| old.wrapping_sub(data),
        "and" => |old, data, _| old & data,
        "or" => |old, data, _| old | data,
        "min" | "umin" => |old, data, _| old.min(data),
        "max" | "umax" => |old, data, _| old.max(data),
        "swap" => |_, data, _| data,
        "cmpswap" | "cmpstore" | "cmpst" => {
            |old, data, expected| if old == expected { data } else { old }
        }
        _ => return Ok(None),
    };
    if size == 4 { atomic::<4>(s, space, update) } else { atomic::<8>(s, space, update) }
}

fn add_f32(old: u64, data: u64, _: u64) -> u64 {
    let sum = f32::from_bits(old as u32) + f32::from_bits(data as u32);
    sum.to_bits().into()
}

/// The operands are a register for the old value if that is wanted, the address, and the data. What a
/// compare-and-swap compares with is in the data's next registers; or for LDS, in an operand of its own.
fn atomic<const N: usize>(s: &Syntax<'_>, space: Space, update: Update) -> Decoded {
    let has_two_data = s.name.starts_with("ds_cmpst");
    let without_result = if space == Space::Global || has_two_data { 3 } else { 2 };
    let first = s.operands.len() - without_result;
    let result = (first == 1).then(|| vgpr(s, 0)).transpose()?;
    let (address, data) = (Address::new(s, space, first)?, vgpr(s, first + 1)?);
    // CDNA's `ds_cmpst` has its two the other way round from RDNA's `ds_cmpstore`.
    let (data, expected) = match has_two_data {
        true if s.name.starts_with("ds_cmpstore") => (data, vgpr(s, first + 2)?),
        true => (vgpr(s, first + 2)?, data),
        false => (data, data + N / 4),
    };
    let read = |wave: &Wave, register: usize, lane: usize| {
        join(wave.vgprs[register][lane], if N == 8 { wave.vgprs[register + 1][lane] } else { 0 })
    };
    on_memory(move |wave, memories| {
        let addresses = address.of_lanes(wave);
        for lane in wave.active_lanes() {
            ensure!(addresses[lane] % N as u64 == 0, "an atomic update is misaligned");
            let (data, expected) = (read(wave, data, lane), read(wave, expected, lane));
            let bytes =
                memories.bytes::<N>(wave, lane, (space, addresses[lane]), Access::Atomic)?;
            let mut old = [0; 8];
            old[..N].copy_from_slice(bytes);
            let new = update(u64::from_le_bytes(old), data, expected);
            bytes.copy_from_slice(&new.to_le_bytes()[..N]);
            if let Some(result) = result {
                for (register, word) in (result..).zip(old[..N].as_chunks().0) {
                    wave.vgprs[register][lane] = u32::from_le_bytes(*word);
                }
            }
        }
        Ok(())
    })
}
