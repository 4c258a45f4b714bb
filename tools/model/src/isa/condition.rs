//! The conditions of comparisons, which both the scalar and the vector unit have.

use super::value::Value;

// The four ways in which two values can compare.
const LESS: u32 = 1;
const EQUAL: u32 = 2;
const GREATER: u32 = 4;
const UNORDERED: u32 = 8;

/// The outcomes for which a comparison is true.
#[derive(Clone, Copy)]
pub struct Condition(u32);

impl Condition {
    pub fn named(name: &str) -> Option<Self> {
        Some(Self(match name {
            "lt" => LESS,
            "eq" => EQUAL,
            "gt" => GREATER,
            "le" => LESS | EQUAL,
            "ge" => GREATER | EQUAL,
            // Only integers have `ne`.
            "lg" | "ne" => LESS | GREATER,
            "f" => 0,
            "t" | "tru" => !0,
            "o" => !UNORDERED,
            "u" => UNORDERED,
            _ => !Self::named(name.strip_prefix('n')?)?.0,
        }))
    }

    #[inline(always)]
    pub fn holds<T: Value>(self, a: T, b: T) -> bool {
        let outcome = if a < b {
            LESS
        } else if a == b {
            EQUAL
        } else if a > b {
            GREATER
        } else {
            UNORDERED
        };
        self.0 & outcome != 0
    }
}
