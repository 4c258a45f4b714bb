//! Loads, stores and atomics.
//!
//! A mnemonic is a space, an action and a format, as in `global_load_dwordx2` or `ds_store_b8_d16_hi`.

mod address;
mod atomic;
mod buffer;
mod load_store;
mod scalar;

use super::{Decoded, first_of, on_memory};
use crate::decode::syntax::Syntax;
use crate::memory::Space;
use crate::memory::races::Coherence;
use crate::settings::Generation;

/// These choose how caches treat an access.
const CACHE_POLICIES: [&str; 8] = ["glc", "slc", "dlc", "sc0", "sc1", "nt", "scope", "th"];

pub fn decode(s: &Syntax<'_>) -> Decoded {
    let Some(operation) =
        first_of(&[scalar::decode, buffer::decode, load_store::decode, atomic::decode], s)?
    else {
        return Ok(None);
    };
    let coherence = take_coherence(s);
    for policy in CACHE_POLICIES {
        s.take(policy);
    }
    on_memory(move |wave, memories| {
        memories.global.coherence = coherence;
        operation(wave, memories)
    })
}

/// It follows the code for each scope in "Memory Model", in LLVM's guide to the AMDGPU back end. Where that code
/// is the same for a plain access, the access counts as coherent.
fn take_coherence(s: &Syntax<'_>) -> Coherence {
    let is_update = s.name.contains("_atomic_");
    let is_coherent = match s.generation {
        Generation::Cdna3 => is_update || s.take_flag("sc1"),
        Generation::Cdna2 | Generation::Rdna3 => {
            is_update || s.name.contains("_store_") || s.take_flag("glc")
        }
        Generation::Rdna4 => matches!(s.take("scope"), Some("SCOPE_DEV" | "SCOPE_SYS")),
    };
    if is_coherent { Coherence::Coherent } else { Coherence::Plain }
}

/// The space of a vector access, and the rest of the mnemonic.
fn split_space(name: &str) -> Option<(Space, &str)> {
    let (space, rest) = name.split_once('_')?;
    let space = match space {
        "global" => Space::Global,
        "flat" => Space::Flat,
        "scratch" => Space::Private,
        "ds" => Space::Lds,
        _ => return None,
    };
    Some((space, rest))
}

/// The size of what is moved, and whether a load extends its sign.
fn format(name: &str) -> Option<(usize, bool)> {
    Some(match name {
        "sbyte" | "i8" => (1, true),
        "sshort" | "i16" => (2, true),
        "byte" | "ubyte" | "b8" | "u8" => (1, false),
        "short" | "ushort" | "b16" | "u16" => (2, false),
        "dword" | "b32" => (4, false),
        "dwordx2" | "b64" => (8, false),
        "dwordx3" | "b96" => (12, false),
        "dwordx4" | "b128" => (16, false),
        "dwordx8" | "b256" => (32, false),
        "dwordx16" | "b512" => (64, false),
        _ => return None,
    })
}

/// A byte or a half as a word.
fn extend<const N: usize>(bytes: [u8; N], is_signed: bool) -> u32 {
    let is_negative = is_signed && (bytes[N - 1] as i8) < 0;
    let mut word = [if is_negative { 0xff } else { 0 }; 4];
    let len = N.min(4);
    word[..len].copy_from_slice(&bytes[..len]);
    u32::from_le_bytes(word)
}
