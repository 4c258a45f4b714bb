//! The types of keys and numbers.

use std::fmt::Debug;

use bytemuck::Pod;
use half::{bf16, f16};

use super::short_floats::{f16_to_f32, f32_to_f16};
use sealed::{Kind, Type};

use crate::{Error, Result};

/// A type that can be a key or a number: `u8`, `i8`, `u16`, `i16`, `u32`, `i32`, `u64`, `i64`,
/// [`f16`](struct@f16), [`bf16`], `f32` or `f64`. The trait is sealed, and the items of its hidden
/// supertrait are not part of the API.
pub trait Element: sealed::Number + Pod + Default + Debug + PartialOrd + Send + Sync {}

/// An integer [`Element`], which can hold indices.
pub trait Integer: Element + Ord {}

/// An integer that holds the bits of an element. The host back end uses the unsigned integer of the
/// element's size, so that a vector register has as many lanes as it can.
pub(crate) trait Word: Integer + num_traits::PrimInt {}

impl<W: Integer + num_traits::PrimInt> Word for W {}

/// A floating-point [`Element`].
pub trait Float: Element {}

/// A type of segment offsets: an integer of 32 or 64 bits.
pub trait Offset: sealed::Offset + Pod {}

pub(crate) mod sealed {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub enum Kind {
        Unsigned,
        Signed,
        /// A float with this many fraction bits.
        Float(u32),
    }

    /// An element type as a run-time value. The back ends receive types in this form.
    #[derive(Clone, Copy, Debug, Eq)]
    pub struct Type {
        pub(crate) tag: rocprim_sys::rocprim_shim_type,
        pub(crate) size: usize,
        pub(crate) kind: Kind,
    }

    impl PartialEq for Type {
        #[inline]
        fn eq(&self, other: &Self) -> bool {
            self.tag == other.tag
        }
    }

    impl std::hash::Hash for Type {
        fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
            self.tag.hash(state);
        }
    }

    #[doc(hidden)]
    pub trait Number: Sized {
        const TYPE: Type;
        /// The number's *word*: its bits in a `u64`, sign-extended for a signed integer.
        fn to_word(self) -> u64;
        /// The number whose bits are the low bits of `word`.
        fn from_word(word: u64) -> Self;
        fn to_float(self) -> f64;
        /// Converts as an `as` cast does, with a single rounding.
        fn from_float(float: f64) -> Self;
    }

    pub trait Offset {
        const TYPE: Type;
    }
}

/// Users' generic code can see the items of [`sealed::Number`], where this name could clash with their own.
trait Named {
    const NAME: &'static str;
}

impl Type {
    pub(crate) fn name(self) -> &'static str {
        with_type!(self, T => <T as Named>::NAME)
    }

    pub(crate) const fn is_float(self) -> bool {
        matches!(self.kind, Kind::Float(_))
    }

    pub(crate) fn bits(self) -> u32 {
        8 * self.size as u32
    }

    /// The unsigned integer of 1, 2, 4 or 8 bytes.
    #[inline]
    pub(crate) const fn unsigned(size: usize) -> Self {
        use sealed::Number;
        [u8::TYPE, u16::TYPE, u32::TYPE, u64::TYPE][size.ilog2() as usize]
    }

    /// The type that has this tag in the shim.
    pub(crate) fn of_tag(tag: rocprim_sys::rocprim_shim_type) -> Self {
        with_type!(Self { tag, ..Self::unsigned(1) }, T => <T as sealed::Number>::TYPE)
    }

    /// Every element type, in the order of the shim's tags. The range must end at the last tag.
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        (rocprim_sys::ROCPRIM_SHIM_U8..=rocprim_sys::ROCPRIM_SHIM_F64).map(Self::of_tag)
    }

    /// A word with every bit of the type set.
    pub(crate) fn mask(self) -> u64 {
        u64::MAX >> (64 - self.bits())
    }

    /// Converts `float` to this type as an `as` cast does, and returns the result's word.
    pub(crate) fn word_of_float(self, float: f64) -> u64 {
        with_type!(self, T => <T as sealed::Number>::to_word(sealed::Number::from_float(float)))
    }

    /// Reads `word` as a number of this type, and converts the number to `f64`.
    pub(crate) fn float_of_word(self, word: u64) -> f64 {
        with_type!(self, T => <T as sealed::Number>::to_float(sealed::Number::from_word(word)))
    }

    /// Reads `word` as an integer of this type.
    pub(crate) fn integer(self, word: u64) -> i128 {
        if self.kind == Kind::Signed { (word as i64).into() } else { word.into() }
    }

    /// Checks that this type can hold every index below `len`. With `has_none`, the value with
    /// every bit set must also stay free, to mean "no index".
    pub(crate) fn check_holds_indices(self, len: usize, has_none: bool) -> Result<()> {
        let is_last_taken = has_none && self.kind == Kind::Unsigned;
        self.check_holds(len.saturating_sub(usize::from(!is_last_taken)))
    }

    /// Checks that this type holds every whole number up to `index`.
    pub(crate) fn check_holds(self, index: usize) -> Result<()> {
        let max = match self.kind {
            Kind::Float(fraction) => 2 << fraction,
            _ => self.mask() >> u32::from(self.kind == Kind::Signed),
        };
        Error::check_limit(
            format_args!("the largest index needed of the type {}", self.name()),
            index as u128,
            max.into(),
        )
    }
}

/// Rounds to odd: truncates towards zero, and sets the last bit if the result is inexact. Rounding
/// the result to 16 bits then gives the same value as rounding `x` directly.
#[inline(always)]
fn to_odd_f32(x: f64) -> f32 {
    let near = x as f32;
    let bits = near.to_bits() - u32::from(f64::from(near).abs() > x.abs());
    f32::from_bits(bits | u32::from(f64::from(near) != x && !x.is_nan()))
}

macro_rules! element {
    ($t:ident, $tag:ident, $kind:expr, $to_word:expr, $from_word:expr, $to_float:expr, $from_float:expr) => {
        impl Element for $t {}
        impl Named for $t {
            const NAME: &'static str = stringify!($t);
        }
        impl sealed::Number for $t {
            const TYPE: Type = Type { tag: rocprim_sys::$tag, size: size_of::<$t>(), kind: $kind };
            #[inline]
            fn to_word(self) -> u64 {
                $to_word(self)
            }
            #[inline]
            fn from_word(word: u64) -> Self {
                $from_word(word)
            }
            #[inline]
            fn to_float(self) -> f64 {
                $to_float(self)
            }
            #[inline]
            fn from_float(float: f64) -> Self {
                $from_float(float)
            }
        }
    };
    ($t:ident, $tag:ident, $kind:ident) => {
        impl Integer for $t {}
        element!($t, $tag, Kind::$kind, |x| x as u64, |w| w as $t, |x| x as f64, |f| f as $t);
    };
    ($t:ident, $tag:ident, $to_float:expr, $from_float:expr) => {
        impl Float for $t {}
        element!(
            $t,
            $tag,
            Kind::Float($t::MANTISSA_DIGITS - 1),
            |x: $t| u64::from(x.to_bits()),
            |w| $t::from_bits(w as _),
            $to_float,
            $from_float
        );
    };
}

element!(u8, ROCPRIM_SHIM_U8, Unsigned);
element!(i8, ROCPRIM_SHIM_I8, Signed);
element!(u16, ROCPRIM_SHIM_U16, Unsigned);
element!(i16, ROCPRIM_SHIM_I16, Signed);
element!(u32, ROCPRIM_SHIM_U32, Unsigned);
element!(i32, ROCPRIM_SHIM_I32, Signed);
element!(u64, ROCPRIM_SHIM_U64, Unsigned);
element!(i64, ROCPRIM_SHIM_I64, Signed);
element!(f16, ROCPRIM_SHIM_F16, |x| f16_to_f32(x).into(), |f| f32_to_f16(to_odd_f32(f)));
element!(bf16, ROCPRIM_SHIM_BF16, |x| bf16::to_f32(x).into(), |f| bf16::from_f32(to_odd_f32(f)));
element!(f32, ROCPRIM_SHIM_F32, f64::from, |f| f as f32);
element!(f64, ROCPRIM_SHIM_F64, |x| x, |f| f);

/// Evaluates `$body` with `$T` naming the element type that the [`Type`] `$ty` stands for.
macro_rules! with_type {
    ($ty:expr, $T:ident => $body:expr) => {
        $crate::types::with_type!($ty, $T => $body; u8, i8, u16, i16, u32, i32, u64, i64, half::f16, half::bf16, f32, f64)
    };
    ($ty:expr, $T:ident => $body:expr; $($t:ty),*) => {
        match $ty.tag {
            $(tag if tag == <$t as $crate::types::Number>::TYPE.tag => {
                type $T = $t;
                $body
            })*
            _ => unreachable!("{:?} is not among the types listed", $ty),
        }
    };
}
pub(crate) use with_type;

/// Makes each `$t` an offset type, which a back end reads as `$narrow` or `$wide`, by its size.
macro_rules! offset {
    ($($t:ty),* => $narrow:ty, $wide:ty) => {$(
        impl Offset for $t {}
        impl sealed::Offset for $t {
            const TYPE: Type = match size_of::<$t>() {
                4 => <$narrow as sealed::Number>::TYPE,
                _ => <$wide as sealed::Number>::TYPE,
            };
        }
    )*};
}

offset!(u32, u64, usize => u32, u64);
offset!(i32, i64, isize => i32, i64);
