//! Turns the bits of a key into an unsigned code that orders as the key does.

use crate::element::{Kind, Type};

#[derive(Clone, Copy)]
pub(crate) struct Order {
    /// Every bit of the key.
    pub all: u64,
    /// Inverted in every key.
    flip: u64,
    /// A float's sign bit, or 0.
    sign: u64,
    /// A float's other bits, which are inverted in negative keys; or 0.
    pub magnitude: u64,
    pub infinity: u64,
    nans_last: bool,
}

impl Order {
    #[inline]
    pub(crate) fn new(key: Type, descending: bool) -> Self {
        let (all, top) = (key.mask(), 1u64 << (key.bits() - 1));
        let flip =
            if key.kind == Kind::Unsigned { 0 } else { top } ^ if descending { all } else { 0 };
        match key.kind {
            Kind::Float(fraction) => {
                let infinity = (top - 1) >> fraction << fraction;
                Self { all, flip, sign: top, magnitude: top - 1, infinity, nans_last: false }
            }
            _ => Self { all, flip, sign: 0, magnitude: 0, infinity: 0, nans_last: false },
        }
    }

    /// If so, every NaN has the greatest [`rank`](Self::rank).
    #[inline]
    pub(crate) fn with_nans_last(self, nans_last: bool) -> Self {
        Self { nans_last, ..self }
    }

    #[inline]
    fn reflect(self, bits: u64) -> u64 {
        bits ^ if bits & self.sign == 0 { 0 } else { self.magnitude }
    }

    /// One to one: -0 comes just before +0. Bits above the key's are ignored.
    #[inline]
    pub(crate) fn encode(self, bits: u64) -> u64 {
        self.reflect(bits & self.all) ^ self.flip
    }

    pub(crate) fn decode(self, code: u64) -> u64 {
        self.reflect(code ^ self.flip)
    }

    /// The order of a sort, in which the zeros are equal.
    #[inline]
    pub(crate) fn rank(self, bits: u64) -> u64 {
        if self.nans_last && self.is_nan(bits) {
            return self.all;
        }
        self.encode(if bits == self.sign { 0 } else { bits })
    }

    pub(crate) fn is_float_zero(self, bits: u64) -> bool {
        self.sign != 0 && bits & self.magnitude == 0
    }

    #[inline]
    pub(crate) fn is_nan(self, bits: u64) -> bool {
        bits & self.magnitude > self.infinity
    }

    pub(crate) fn canonical_nan(self) -> u64 {
        self.infinity | self.infinity >> 1
    }

    /// The lowest code that is not a NaN's.
    pub(crate) fn lowest_number(self) -> u64 {
        self.magnitude ^ self.infinity
    }
}
