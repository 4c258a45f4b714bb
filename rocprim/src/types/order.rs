//! Maps the bits of a key to an unsigned *code*, such that codes compare as their keys do.

use super::{Kind, Type};

#[derive(Clone, Copy)]
pub(crate) struct Order {
    /// A mask of all the key's bits.
    pub all: u64,
    /// The bits that are inverted in every key.
    flip: u64,
    /// The sign bit of a float. It is 0 for an integer.
    sign: u64,
    /// A mask of a float's other bits, which are inverted in negative keys. It is 0 for an integer.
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

    /// With `nans_last`, every NaN has the greatest [`rank`](Self::rank).
    #[inline]
    pub(crate) fn with_nans_last(self, nans_last: bool) -> Self {
        Self { nans_last, ..self }
    }

    #[inline]
    fn reflect(self, bits: u64) -> u64 {
        bits ^ if bits & self.sign == 0 { 0 } else { self.magnitude }
    }

    /// The code of a key. The mapping is one to one, so -0 comes just before +0. Bits above the
    /// key's width are ignored.
    #[inline]
    pub(crate) fn encode(self, bits: u64) -> u64 {
        self.reflect(bits & self.all) ^ self.flip
    }

    pub(crate) fn decode(self, code: u64) -> u64 {
        self.reflect(code ^ self.flip)
    }

    /// The code by which a sort compares keys. Unlike in `encode`, -0 and +0 are equal.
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

    /// The lowest code that does not belong to a NaN.
    pub(crate) fn lowest_number(self) -> u64 {
        self.magnitude ^ self.infinity
    }
}
