//! Loads, stores and atomics.
//!
//! A mnemonic is a space, an action and a format, as in `global_load_dwordx2` or `ds_store_b8_d16_hi`.

mod address;
mod atomic;
mod load_store;
mod scalar;

use super::{Decoded, first_of};
use crate::decode::syntax::Syntax;
use crate::memory::Space;

/// These choose how caches treat an access.
const CACHE_POLICIES: [&str; 8] = ["glc", "slc", "dlc", "sc0", "sc1", "nt", "scope", "th"];

pub fn decode(s: &Syntax<'_>) -> Decoded {
    let operation = first_of(&[scalar::decode, load_store::decode, atomic::decode], s)?;
    if operation.is_some() {
        for policy in CACHE_POLICIES {
            s.take(policy);
        }
    }
    Ok(operation)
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
