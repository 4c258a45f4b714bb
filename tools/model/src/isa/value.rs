//! The types that instructions see in registers.

use half::f16;

use super::float::Float;
use crate::decode::operand::Place;

pub trait Value: Copy + Default + PartialOrd + 'static {
    const BITS: u32;
    const IS_FLOAT: bool;
    const IS_SIGNED: bool;

    /// From the low bits.
    fn from_raw(bits: u64) -> Self;
    /// The high bits are 0.
    fn raw(self) -> u64;

    /// Only a float is changed: it then lies between 0 and 1, and a NaN gives 0.
    fn clamped(self) -> Self {
        self
    }
}

macro_rules! integers {
    ($($type:ty as $unsigned:ty),*) => {$(
        impl Value for $type {
            const BITS: u32 = <$type>::BITS;
            const IS_FLOAT: bool = false;
            const IS_SIGNED: bool = <$type>::MIN != 0;

            fn from_raw(bits: u64) -> Self {
                bits as Self
            }

            fn raw(self) -> u64 {
                (self as $unsigned).into()
            }
        }
    )*};
}

macro_rules! floats {
    ($($type:ty as $unsigned:ty),*) => {$(
        impl Value for $type {
            const BITS: u32 = <$unsigned>::BITS;
            const IS_FLOAT: bool = true;
            const IS_SIGNED: bool = true;

            fn from_raw(bits: u64) -> Self {
                Self::from_bits(bits as $unsigned)
            }

            fn raw(self) -> u64 {
                self.to_bits().into()
            }

            fn clamped(self) -> Self {
                Self::narrow(if self.widen() > 0.0 { self.widen().min(1.0) } else { 0.0 })
            }
        }
    )*};
}

integers!(u16 as u16, i16 as u16, u32 as u32, i32 as u32, u64 as u64, i64 as u64);
floats!(f16 as u16, f32 as u32, f64 as u64);

/// The nearest value of an integer type of up to 32 bits.
pub fn saturated<T: Value>(exact: i64) -> T {
    let least = if T::IS_SIGNED { -1 << (T::BITS - 1) } else { 0 };
    T::from_raw(exact.clamp(least, least + (1 << T::BITS) - 1) as u64)
}

/// The bits that a constant has as an operand of type `T`. `None` for a register.
pub fn constant<T: Value>(place: Place) -> Option<u64> {
    Some(match (place, T::BITS) {
        (Place::Vgpr(_) | Place::Sgpr(_), _) => return None,
        (Place::Nothing, _) => 0,
        (Place::Integer(value), _) => value as u64,
        // A literal has 32 bits: the high half of a 64-bit float, or the low half of an integer.
        (Place::Literal(bits), 64) if T::IS_FLOAT && bits >> 32 == 0 => bits << 32,
        (Place::Literal(bits), 64) if T::IS_SIGNED && !T::IS_FLOAT => bits as i32 as u64,
        (Place::Literal(bits), _) => bits,
        (Place::Float(value), 64) => value.raw(),
        (Place::Float(value), 16) if T::IS_FLOAT => f16::from_f64(value).raw(),
        (Place::Float(value), _) => (value as f32).raw(),
    })
}
