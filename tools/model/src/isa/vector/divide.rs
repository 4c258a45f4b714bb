//! The steps of float division.
//!
//! The compiler scales both terms away from the ends of the range with `v_div_scale`, refines a
//! reciprocal by Newton-Raphson, undoes the scaling in the last step with `v_div_fmas`, and mends the
//! special cases with `v_div_fixup`. Each step does only its own part, so an exact quotient shows that
//! the compiler's whole sequence is right.
//!
//! Taken to the letter, AMD's pseudocode gives wrong quotients near the ends of the range. Each
//! departure is marked, and `checks/arithmetic.hip` compares the outcome with the CPU's division. What a card
//! does is as tinygrad's tests of RDNA 3 report it.

use half::f16;

use super::ternary;
use crate::decode::syntax::Syntax;
use crate::isa::float::Float;
use crate::isa::operands::{Destination, MaskDestination, Source};
use crate::isa::{Decoded, on_registers};
use crate::wave::{VCC, has_lane, lanes, mask_of};

pub fn decode(s: &Syntax<'_>) -> Decoded {
    match s.name {
        "v_div_scale_f32" => decode_scale::<f32>(s),
        "v_div_scale_f64" => decode_scale::<f64>(s),
        "v_div_fmas_f32" => decode_last_step::<f32>(s),
        "v_div_fmas_f64" => decode_last_step::<f64>(s),
        "v_div_fixup_f16" | "v_div_fixup_legacy_f16" => ternary(s, fix_up::<f16>),
        "v_div_fixup_f32" => ternary(s, fix_up::<f32>),
        "v_div_fixup_f64" => ternary(s, fix_up::<f64>),
        _ => Ok(None),
    }
}

trait Divided: Float {
    /// The power of 2 by which terms are scaled.
    const SCALE: i32;
    /// From this difference of exponents, the quotient is near overflow.
    const LARGE_GAP: i32;
    /// Up to this exponent, the numerator's remainder would be denormal.
    const TINY_EXPONENT: i32;
}

impl Divided for f32 {
    const SCALE: i32 = 64;
    const LARGE_GAP: i32 = 96;
    const TINY_EXPONENT: i32 = 23;
}

impl Divided for f64 {
    const SCALE: i32 = 128;
    const LARGE_GAP: i32 = 768;
    const TINY_EXPONENT: i32 = 53;
}

fn decode_scale<T: Divided>(s: &Syntax<'_>) -> Decoded {
    let (to, is_scaled) = (Destination::new(s)?, MaskDestination::new(s, 1)?);
    let sources = [Source::<T>::new(s, 2)?, Source::new(s, 3)?, Source::new(s, 4)?];
    on_registers(move |wave| {
        let [term, denominator, numerator] = sources.map(|source| source.read(wave));
        let results = lanes(|lane| scale(term[lane], denominator[lane], numerator[lane]));
        to.write(wave, &lanes(|lane| results[lane].0));
        is_scaled.write(wave, mask_of(|lane| results[lane].1));
    })
}

/// Scales `term`, which is one of the other two. Also says whether the quotient changes.
fn scale<T: Divided>(term: T, denominator: T, numerator: T) -> (T, bool) {
    let only = |which: T, by: i32| (if term == which { term.scaled(by) } else { term }, true);
    let both = |by: i32| (term.scaled(by), false);
    let is_tiny = |value: f64| T::narrow(value).exponent() == 0;
    let reciprocal_is_tiny = is_tiny(denominator.widen().recip());
    let gap = numerator.exponent() - denominator.exponent();
    // The pseudocode tests the quotient alone. An RDNA 3 card also takes the least normal number over 1 as tiny.
    let quotient_is_tiny = gap <= 1 - T::BIAS || is_tiny(numerator.widen() / denominator.widen());

    if numerator.widen() == 0.0 || denominator.widen() == 0.0 {
        // The pseudocode leaves VCC clear here. An RDNA 3 card sets it.
        (T::narrow(f64::NAN), true)
    } else if gap >= T::LARGE_GAP {
        only(denominator, T::SCALE)
    } else if denominator.is_denormal() {
        both(T::SCALE)
    } else if reciprocal_is_tiny && quotient_is_tiny {
        // The pseudocode scales up here, which would overflow.
        only(denominator, -T::SCALE)
    } else if reciprocal_is_tiny {
        both(-T::SCALE)
    } else if quotient_is_tiny {
        only(numerator, T::SCALE)
    } else if numerator.exponent() <= T::TINY_EXPONENT {
        both(T::SCALE)
    } else {
        (term, false)
    }
}

fn decode_last_step<T: Divided>(s: &Syntax<'_>) -> Decoded {
    let to = Destination::new(s)?;
    let sources = [Source::<T>::new(s, 1)?, Source::new(s, 2)?, Source::new(s, 3)?];
    on_registers(move |wave| {
        let [a, b, estimate] = sources.map(|source| source.read(wave));
        let scaled = wave.lane_mask(VCC);
        let step = |lane| if has_lane(scaled, lane) { unscaled_fma } else { T::fma };
        to.write(wave, &lanes(|lane| step(lane)(a[lane], b[lane], estimate[lane])));
    })
}

/// Corrects the estimate of a scaled quotient and undoes the scaling, with one rounding.
fn unscaled_fma<T: Divided>(a: T, b: T, estimate: T) -> T {
    let sum = a.fma(b, estimate);
    // The pseudocode has one factor. But a large quotient was scaled down, and a small one up.
    if estimate.exponent() > T::BIAS {
        return sum.scaled(T::SCALE);
    }
    // The result may be denormal. If `sum` lies midway between two of those, its own rounding error
    // says which is nearer.
    let result = sum.scaled(-T::SCALE);
    let error = a.fma(b, T::narrow(estimate.widen() - sum.widen())).widen();
    let half_step = T::from_raw(1).scaled(T::SCALE - 1).widen();
    let is_midway = (sum.widen() - result.scaled(T::SCALE).widen()).abs() == half_step;
    if is_midway && error != 0.0 {
        T::narrow(sum.widen() + half_step.copysign(error)).scaled(-T::SCALE)
    } else {
        result
    }
}

fn fix_up<T: Float>(quotient: T, denominator: T, numerator: T) -> T {
    let (n, d) = (numerator.widen(), denominator.widen());
    let underflow_gap = -(T::BIAS + T::FRACTION_BITS as i32);
    // An `f16` is divided in `f32`, so its quotient needs no test for underflow or overflow.
    let is_scaled = T::BITS > 16;
    let underflows = is_scaled && numerator.exponent() - denominator.exponent() < underflow_gap;
    let magnitude = if numerator.is_a_nan() {
        return numerator.quieted();
    } else if denominator.is_a_nan() {
        return denominator.quieted();
    } else if (n == 0.0 && d == 0.0) || (n.is_infinite() && d.is_infinite()) {
        return T::narrow(f64::NAN).with_sign(true);
    } else if d == 0.0 || n.is_infinite() {
        T::narrow(f64::INFINITY)
    } else if d.is_infinite() || n == 0.0 || underflows {
        T::default()
    } else if is_scaled && quotient.exponent() == T::TOP_EXPONENT {
        // The pseudocode tests the denominator here, which cannot have that exponent by now.
        T::narrow(f64::INFINITY)
    } else {
        quotient
    };
    magnitude.with_sign(numerator.has_sign() != denominator.has_sign())
}
