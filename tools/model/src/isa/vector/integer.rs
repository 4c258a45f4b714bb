//! Vector integer arithmetic.

use super::{binary, ternary};
use crate::decode::syntax::Syntax;
use crate::isa::operands::{Destination, MaskDestination, ScalarSource, Source};
use crate::isa::value::{Value, saturated};
use crate::isa::{Decoded, on_registers};
use crate::wave::{has_lane, lanes, mask_of};

pub fn decode(s: &Syntax<'_>) -> Decoded {
    match s.name {
        "v_add3_u32" => ternary(s, |a: u32, b, c| a.wrapping_add(b).wrapping_add(c)),
        "v_xad_u32" => ternary(s, |a: u32, b: u32, c| (a ^ b).wrapping_add(c)),
        "v_lshl_add_u32" => ternary(s, |a: u32, by, c| a.wrapping_shl(by).wrapping_add(c)),
        "v_add_lshl_u32" => ternary(s, |a: u32, b, by| a.wrapping_add(b).wrapping_shl(by)),
        "v_lshl_add_u64" => ternary(s, |a: u64, by: u32, c| (a << (by & 7)).wrapping_add(c)),

        "v_add_co_u32" | "v_addc_co_u32" | "v_add_co_ci_u32" => carrying(s, |a, b, c| a + b + c),
        "v_sub_co_u32" | "v_subb_co_u32" | "v_sub_co_ci_u32" => carrying(s, |a, b, c| a - b - c),
        "v_subrev_co_u32" | "v_subbrev_co_u32" | "v_subrev_co_ci_u32" => {
            carrying(s, |a, b, c| b - a - c)
        }

        "v_mul_lo_u16" => binary(s, u16::wrapping_mul),
        "v_mul_lo_u32" => binary(s, u32::wrapping_mul),
        "v_mul_hi_u32" => binary(s, |a: u32, b: u32| ((u64::from(a) * u64::from(b)) >> 32) as u32),
        "v_mul_hi_i32" => binary(s, |a: i32, b: i32| ((i64::from(a) * i64::from(b)) >> 32) as i32),
        "v_mul_u32_u24" => binary(s, |a, b| (u24(a) * u24(b)) as u32),
        "v_mul_i32_i24" => binary(s, |a, b| (i24(a) * i24(b)) as u32),
        "v_mul_hi_u32_u24" => binary(s, |a, b| ((u24(a) * u24(b)) >> 32) as u32),
        "v_mul_hi_i32_i24" => binary(s, |a, b| ((i24(a) * i24(b)) >> 32) as u32),
        "v_mad_u32_u24" => ternary(s, |a, b, c: u32| c.wrapping_add((u24(a) * u24(b)) as u32)),
        "v_mad_i32_i24" => ternary(s, |a, b, c: u32| c.wrapping_add((i24(a) * i24(b)) as u32)),
        "v_mad_u16" | "v_mad_i16" | "v_mad_legacy_u16" | "v_mad_legacy_i16" => {
            ternary(s, |a: u16, b, c| a.wrapping_mul(b).wrapping_add(c))
        }
        "v_mad_u32_u16" => {
            ternary(s, |a: u16, b: u16, c: u32| c.wrapping_add(u32::from(a) * u32::from(b)))
        }
        "v_mad_i32_i16" => {
            ternary(s, |a: i16, b: i16, c: i32| c.wrapping_add(i32::from(a) * i32::from(b)))
        }
        "v_mad_u64_u32" | "v_mad_co_u64_u32" => wide_mad::<u32, u64>(s),
        "v_mad_i64_i32" | "v_mad_co_i64_i32" => wide_mad::<i32, i64>(s),

        name => match name.rsplit_once('_') {
            Some((operation, "u16")) => decode_for::<u16>(s, operation),
            Some((operation, "i16")) => decode_for::<i16>(s, operation),
            Some((operation, "u32")) => decode_for::<u32>(s, operation),
            Some((operation, "i32")) => decode_for::<i32>(s, operation),
            _ => Ok(None),
        },
    }
}

/// With `clamp`, a sum or a difference saturates.
fn decode_for<T: Value + Ord + Into<i64>>(s: &Syntax<'_>, operation: &str) -> Decoded {
    let wrapped = |exact: i64| T::from_raw(exact as u64);
    match operation.trim_end_matches("_nc") {
        "v_add" if s.take_flag("clamp") => {
            binary(s, |a: T, b: T| saturated::<T>(a.into() + b.into()))
        }
        "v_sub" if s.take_flag("clamp") => {
            binary(s, |a: T, b: T| saturated::<T>(a.into() - b.into()))
        }
        "v_subrev" if s.take_flag("clamp") => {
            binary(s, |a: T, b: T| saturated::<T>(b.into() - a.into()))
        }
        "v_add" => binary(s, move |a: T, b: T| wrapped(a.into() + b.into())),
        "v_sub" => binary(s, move |a: T, b: T| wrapped(a.into() - b.into())),
        "v_subrev" => binary(s, move |a: T, b: T| wrapped(b.into() - a.into())),
        "v_min" => binary(s, T::min),
        "v_max" => binary(s, T::max),
        "v_min3" => ternary(s, |a: T, b, c| a.min(b).min(c)),
        "v_max3" => ternary(s, |a: T, b, c| a.max(b).max(c)),
        "v_minmax" => ternary(s, |a: T, b, c| a.min(b).max(c)),
        "v_maxmin" => ternary(s, |a: T, b, c| a.max(b).min(c)),
        "v_med3" => ternary(s, |a: T, b, c: T| c.clamp(a.min(b), a.max(b))),
        _ => Ok(None),
    }
}

/// The low 24 bits.
fn u24(word: u32) -> u64 {
    (word & 0xff_ffff).into()
}

fn i24(word: u32) -> i64 {
    ((word << 8) as i32 >> 8).into()
}

/// `exact` takes two unsigned words and a carry, which is 0 unless there is a fifth operand. The
/// second operand gets the lanes whose result is outside a word.
fn carrying(s: &Syntax<'_>, exact: impl Fn(i64, i64, i64) -> i64 + 'static) -> Decoded {
    let (to, carry_out) = (Destination::new(s)?, MaskDestination::new(s, 1)?);
    let (a, b) = (Source::<u32>::new(s, 2)?, Source::<u32>::new(s, 3)?);
    let has_carry = s.operands.len() > 4;
    let carry_in = if has_carry { ScalarSource::new(s, 4)? } else { ScalarSource::Constant(0) };
    on_registers(move |wave| {
        let (a, b, carries) = (a.read(wave), b.read(wave), carry_in.read(wave));
        let results =
            lanes(|lane| exact(a[lane].into(), b[lane].into(), has_lane(carries, lane).into()));
        to.write(wave, &lanes(|lane| results[lane] as u32));
        carry_out.write(wave, mask_of(|lane| results[lane] >> 32 != 0));
    })
}

/// The result has 65 bits, of which the second operand gets the top one.
fn wide_mad<Factor, Sum>(s: &Syntax<'_>) -> Decoded
where
    Factor: Value + Into<i128>,
    Sum: Value + Into<i128>,
{
    let (to, top_bits) = (Destination::new(s)?, MaskDestination::new(s, 1)?);
    let (a, b) = (Source::<Factor>::new(s, 2)?, Source::<Factor>::new(s, 3)?);
    let c = Source::<Sum>::new(s, 4)?;
    on_registers(move |wave| {
        let (a, b, c) = (a.read(wave), b.read(wave), c.read(wave));
        let results = lanes(|lane| a[lane].into() * b[lane].into() + c[lane].into());
        to.write(wave, &lanes(|lane| results[lane] as u64));
        top_bits.write(wave, mask_of(|lane| results[lane] >> 64 & 1 == 1));
    })
}
