//! One operand, as LLVM prints it: `v[4:5]`, `-|v3|`, `v7.h`, `sext(v2)`, `vcc_lo`, `0x7f`, `0.5`.

use crate::memory::{LDS_APERTURE, PRIVATE_APERTURE};
use crate::wave::{ACCUMULATION, EXEC, FLAT_SCRATCH, M0, TTMP, VCC};

/// A range of registers is known by its first, since the instruction implies the count.
#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Vgpr(usize),
    Sgpr(usize),
    /// `null` or `off`: it reads as 0, and a write to it is dropped.
    Nothing,
    /// A number that LLVM prints in decimal, or the base of an aperture.
    Integer(i64),
    /// The bits that follow the instruction, which LLVM prints in hexadecimal.
    Literal(u64),
    /// One of the few floats that the encoding has a code for.
    Float(f64),
}

/// Some bits of a register.
#[derive(Clone, Copy, PartialEq)]
pub struct Field {
    pub shift: u32,
    pub bits: u32,
}

impl Field {
    pub const LOW_HALF: Self = Self { shift: 0, bits: 16 };
    pub const HIGH_HALF: Self = Self { shift: 16, bits: 16 };

    pub fn mask(self) -> u32 {
        u32::MAX >> (32 - self.bits) << self.shift
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Modifiers {
    pub field: Option<Field>,
    pub sign_extend: bool,
    pub absolute: bool,
    pub negate: bool,
}

#[derive(Clone, Copy)]
pub struct Operand {
    pub place: Place,
    pub modifiers: Modifiers,
}

impl Operand {
    /// `None` if the word is no operand.
    pub fn parse(mut word: &str) -> Option<Self> {
        let mut unwrap = |open: &str, close: &str| {
            let inner = word.strip_prefix(open).and_then(|rest| rest.strip_suffix(close));
            // A minus before a digit belongs to the number.
            let inner = inner.filter(|rest| open != "-" || !rest.starts_with(char::is_numeric));
            word = inner.unwrap_or(word);
            inner.is_some()
        };
        let negate = unwrap("neg(", ")") || unwrap("-", "");
        let absolute = unwrap("|", "|");
        let sign_extend = unwrap("sext(", ")");
        let field = unwrap("", ".h").then_some(Field::HIGH_HALF);
        unwrap("", ".l");
        // It marks a literal that the encoding has a shorter form for.
        unwrap("lit(", ")");
        let place = named(word).or_else(|| register(word)).or_else(|| number(word))?;
        Some(Self { place, modifiers: Modifiers { field, sign_extend, absolute, negate } })
    }
}

fn named(word: &str) -> Option<Place> {
    Some(match word {
        "vcc" | "vcc_lo" => Place::Sgpr(VCC),
        "vcc_hi" => Place::Sgpr(VCC + 1),
        "exec" | "exec_lo" => Place::Sgpr(EXEC),
        "exec_hi" => Place::Sgpr(EXEC + 1),
        "flat_scratch" | "flat_scratch_lo" => Place::Sgpr(FLAT_SCRATCH),
        "flat_scratch_hi" => Place::Sgpr(FLAT_SCRATCH + 1),
        "m0" => Place::Sgpr(M0),
        "null" | "off" => Place::Nothing,
        "src_shared_base" => Place::Integer(LDS_APERTURE as i64),
        "src_private_base" => Place::Integer(PRIVATE_APERTURE as i64),
        _ => return None,
    })
}

fn register(word: &str) -> Option<Place> {
    let (file, numbers) = word.split_at(word.find(|c: char| !c.is_ascii_lowercase())?);
    let first: usize = numbers.trim_start_matches('[').split(':').next()?.parse().ok()?;
    Some(match file {
        "v" => Place::Vgpr(first),
        "a" => Place::Vgpr(ACCUMULATION + first),
        "s" => Place::Sgpr(first),
        "ttmp" => Place::Sgpr(TTMP + first),
        _ => return None,
    })
}

fn number(word: &str) -> Option<Place> {
    if let Some(digits) = word.strip_prefix("0x") {
        u64::from_str_radix(digits, 16).ok().map(Place::Literal)
    } else if word.contains('.') {
        word.parse().ok().map(Place::Float)
    } else {
        integer(word).map(Place::Integer)
    }
}

/// In decimal or hexadecimal, with or without a minus.
pub fn integer(word: &str) -> Option<i64> {
    match word.split_once("0x") {
        Some((sign, digits)) => i64::from_str_radix(&format!("{sign}{digits}"), 16).ok(),
        None => word.parse().ok(),
    }
}
