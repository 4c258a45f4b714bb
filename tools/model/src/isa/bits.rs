//! Bit operations that both the scalar and the vector unit have.

use super::value::Value;

/// What a search gives if there is no such bit.
const NOT_FOUND: u32 = u32::MAX;

pub fn first_set_from_bottom<T: Value>(value: T) -> u32 {
    if value.raw() == 0 { NOT_FOUND } else { value.raw().trailing_zeros() }
}

pub fn first_set_from_top<T: Value>(value: T) -> u32 {
    if value.raw() == 0 { NOT_FOUND } else { value.raw().leading_zeros() - (64 - T::BITS) }
}

/// The distance from the top to the first bit that differs from the sign.
pub fn first_unlike_sign(value: i32) -> u32 {
    first_set_from_top(value ^ value >> 31)
}

/// `width` bits from `position`, with zeros or their sign above them.
pub fn extract(value: i128, position: u32, width: u32, is_signed: bool) -> i128 {
    if width == 0 {
        return 0;
    }
    let above = 128 - width;
    let at_top = value >> position << above;
    if is_signed { at_top >> above } else { (at_top as u128 >> above) as i128 }
}
