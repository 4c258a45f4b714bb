//! Maps the bits of a key to an unsigned *code*, such that codes compare as their keys do.

use super::{Kind, Type, Word};

/// Keys and codes are held in words of type `W`, which must be at least as wide as the key.
#[derive(Clone, Copy)]
pub(crate) struct Order<W = u64> {
    /// A mask of all the key's bits.
    pub all: W,
    /// The bits that are inverted in every key.
    flip: W,
    /// The sign bit of a float. It is 0 for an integer.
    sign: W,
    /// A mask of a float's other bits, which are inverted in negative keys. It is 0 for an integer.
    pub magnitude: W,
    pub infinity: W,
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

    /// The same order on narrower words.
    #[inline]
    pub(crate) fn in_words<W: Word>(self) -> Order<W> {
        let [all, flip, sign, magnitude, infinity] =
            [self.all, self.flip, self.sign, self.magnitude, self.infinity].map(W::from_word);
        Order { all, flip, sign, magnitude, infinity, nans_last: self.nans_last }
    }
}

impl<W: Word> Order<W> {
    /// With `nans_last`, every NaN has the greatest [`rank`](Self::rank).
    #[inline]
    pub(crate) fn with_nans_last(self, nans_last: bool) -> Self {
        Self { nans_last, ..self }
    }

    /// This order, which must be of integers. The compiler can then see that no step for floats is needed.
    #[inline(always)]
    pub(crate) fn of_integers(self) -> Self {
        debug_assert!(!self.is_of_floats());
        Self { sign: W::zero(), magnitude: W::zero(), infinity: W::zero(), ..self }
    }

    #[inline]
    pub(crate) fn is_of_floats(self) -> bool {
        self.sign != W::zero()
    }

    #[inline]
    fn reflect(self, bits: W) -> W {
        // The sign bit less one is `magnitude`. A choice of masks would often compile to a branch on the sign.
        bits ^ (bits & self.sign).saturating_sub(W::one())
    }

    /// The code of a key. The mapping is one to one, so -0 comes just before +0. Bits above the
    /// key's width are ignored.
    #[inline]
    pub(crate) fn encode(self, bits: W) -> W {
        self.reflect(bits & self.all) ^ self.flip
    }

    /// Like `encode`, but every NaN has the greatest code.
    #[inline(always)]
    pub(crate) fn encode_nans_last(self, bits: W) -> W {
        if self.is_nan(bits) { self.all } else { self.encode(bits) }
    }

    #[inline]
    pub(crate) fn decode(self, code: W) -> W {
        self.reflect(code ^ self.flip)
    }

    /// The code by which a sort compares keys. Unlike in `encode`, -0 and +0 are equal.
    #[inline]
    pub(crate) fn rank(self, bits: W) -> W {
        let code = self.encode(if bits == self.sign { W::zero() } else { bits });
        if self.nans_last & self.is_nan(bits) { self.all } else { code }
    }

    #[inline]
    pub(crate) fn is_float_zero(self, bits: W) -> bool {
        self.is_of_floats() && bits & self.magnitude == W::zero()
    }

    #[inline]
    pub(crate) fn is_nan(self, bits: W) -> bool {
        bits & self.magnitude > self.infinity
    }

    #[inline]
    pub(crate) fn canonical_nan(self) -> W {
        self.infinity | self.infinity >> 1
    }

    /// The lowest code that does not belong to a NaN.
    pub(crate) fn lowest_number(self) -> W {
        self.magnitude ^ self.infinity
    }
}
