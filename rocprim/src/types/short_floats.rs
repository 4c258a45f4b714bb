//! Conversions between `f16` and `f32` that have no branch, so that a loop of them can be vectorised. The
//! `half` crate makes a call for each number, or for each eight numbers of a slice.

use std::hint::select_unpredictable;

use half::f16;

/// The fraction of an `f32` has this many more bits than that of an `f16`.
const EXTRA_BITS: u32 = f32::MANTISSA_DIGITS - f16::MANTISSA_DIGITS;
/// The lowest bit of the exponent of an `f32`.
const EXPONENT_UNIT: u32 = 1 << (f32::MANTISSA_DIGITS - 1);
/// The difference between the two types' biases, at the place of an `f32`'s exponent.
const EXTRA_BIAS: u32 = (f32::MAX_EXP - f16::MAX_EXP) as u32 * EXPONENT_UNIT;
const LEAST_NORMAL: f32 = f16::MIN_POSITIVE.to_f32_const();
const SIGN: u32 = f16::NEG_ZERO.to_bits() as u32;
const INFINITY: u32 = f16::INFINITY.to_bits() as u32;

#[inline(always)]
pub(super) fn f16_to_f32(number: f16) -> f32 {
    let bits = u32::from(number.to_bits());
    let normal = ((bits & !SIGN) << EXTRA_BITS) + EXTRA_BIAS;
    // Under the least normal exponent, a subnormal's fraction gains a leading 1, which is then subtracted.
    let subnormal = (f32::from_bits(normal + EXPONENT_UNIT) - LEAST_NORMAL).to_bits();
    let finite = select_unpredictable(bits & INFINITY == 0, subnormal, normal);
    let magnitude = select_unpredictable(bits & INFINITY == INFINITY, normal + EXTRA_BIAS, finite);
    f32::from_bits(magnitude | (bits & SIGN) << 16)
}

/// Rounds to nearest, ties to even. A NaN keeps only its sign.
#[inline(always)]
pub(super) fn f32_to_f16(number: f32) -> f16 {
    /// The last place of this `f32` is the least subnormal `f16`, so an addition to it does the rounding.
    const ROUNDER: f32 = 0.5;
    const JUST_UNDER_HALF: u32 = (1 << (EXTRA_BITS - 1)) - 1;
    let (magnitude, bits) = (number.abs(), number.abs().to_bits());
    let subnormal = (magnitude + ROUNDER).to_bits().wrapping_sub(ROUNDER.to_bits());
    let rounded = bits + JUST_UNDER_HALF + (bits >> EXTRA_BITS & 1);
    let normal = (rounded.wrapping_sub(EXTRA_BIAS) >> EXTRA_BITS).min(INFINITY);
    let short = select_unpredictable(magnitude < LEAST_NORMAL, subnormal, normal);
    let short = select_unpredictable(number.is_nan(), f16::NAN.to_bits().into(), short);
    f16::from_bits((short | number.to_bits() >> 16 & SIGN) as u16)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_f16_widens_as_in_the_half_crate() {
        for number in (0..=u16::MAX).map(f16::from_bits) {
            let (wide, expected) = (f16_to_f32(number), number.to_f32());
            assert!(wide.to_bits() == expected.to_bits() || wide.is_nan() && expected.is_nan());
        }
    }

    #[test]
    fn floats_around_every_tie_round_as_in_the_half_crate() {
        let at_ties = (0..=u32::MAX).step_by(1 << (EXTRA_BITS - 1));
        for bits in at_ties.flat_map(|bits| [bits.wrapping_sub(1), bits, bits + 1]) {
            let number = f32::from_bits(bits);
            let (short, expected) = (f32_to_f16(number), f16::from_f32(number));
            let are_nans = short.is_nan() && expected.is_nan();
            assert!(short.to_bits() == expected.to_bits() || are_nans, "{number:e}");
        }
    }
}
