//! The element types for which a fold's loops are compiled. Each further type lengthens the build.

use half::{bf16, f16};

use crate::types::{Kind, Number, Type};

#[derive(Clone, Copy)]
pub(super) enum TypeSet {
    /// Every type, for code that depends only on a type's size and on whether the type is a float.
    Bits,
    /// The integers, for code that depends only on their size.
    Words,
    Integers,
    Floats,
    NarrowFloats,
    WideFloats,
    /// The types whose every value is an `f32`.
    WithinF32,
    /// The types whose every value is an `f64`.
    WithinF64,
}

impl TypeSet {
    /// Whether code is compiled for this type.
    pub(super) const fn has_code_for(self, ty: Type) -> bool {
        let is_unsigned = matches!(ty.kind, Kind::Unsigned);
        match self {
            Self::Bits => is_unsigned || ty.is_float() && ty.tag != bf16::TYPE.tag,
            Self::Words => is_unsigned,
            Self::Integers => !ty.is_float(),
            Self::Floats => ty.is_float(),
            Self::NarrowFloats => ty.is_float() && ty.size < 8,
            Self::WideFloats => ty.is_float() && ty.size == 8,
            Self::WithinF32 => ty.size < 4 || ty.is_float() && ty.size == 4,
            Self::WithinF64 => ty.size < 8 || ty.is_float(),
        }
    }

    /// The type whose code serves `ty`.
    #[inline]
    pub(super) fn stand_in_for(self, ty: Type) -> Type {
        match self {
            Self::Bits | Self::Words if !ty.is_float() => Type::unsigned(ty.size),
            Self::Bits if ty == bf16::TYPE => f16::TYPE,
            _ => ty,
        }
    }
}

/// Like `with_type`, but `$T` is the type that stands in for `$ty` in the [`TypeSet`] `$set`.
macro_rules! with_type_in {
    ($set:expr, $ty:expr, $T:ident => $body:expr) => {
        $crate::types::with_type!($set.stand_in_for($ty), $T => {
            if const { $set.has_code_for(<$T as $crate::types::Number>::TYPE) } {
                $body
            } else {
                unreachable!("the fold has no code for {}", $ty.name())
            }
        })
    };
}
pub(super) use with_type_in;
