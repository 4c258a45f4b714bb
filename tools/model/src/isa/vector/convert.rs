//! Conversions between types. Like Rust's `as`, they round to nearest even into a float, and from a
//! float they truncate, saturate and make 0 of a NaN.

use half::{bf16, f16};

use super::{binary, ternary, unary};
use crate::decode::syntax::Syntax;
use crate::isa::Decoded;
use crate::isa::float::pack_towards_zero;
use crate::isa::value::saturated;

pub fn decode(s: &Syntax<'_>) -> Decoded {
    match s.name {
        "v_cvt_f32_u32" => unary(s, |a: u32| a as f32),
        "v_cvt_f32_i32" => unary(s, |a: i32| a as f32),
        "v_cvt_f64_u32" => unary(s, |a: u32| f64::from(a)),
        "v_cvt_f64_i32" => unary(s, |a: i32| f64::from(a)),
        "v_cvt_f16_u16" => unary(s, |a: u16| f16::from_f32(a.into())),
        "v_cvt_f16_i16" => unary(s, |a: i16| f16::from_f32(a.into())),
        "v_cvt_f32_ubyte0" => from_byte(s, 0),
        "v_cvt_f32_ubyte1" => from_byte(s, 1),
        "v_cvt_f32_ubyte2" => from_byte(s, 2),
        "v_cvt_f32_ubyte3" => from_byte(s, 3),

        "v_cvt_u32_f32" => unary(s, |a: f32| a as u32),
        "v_cvt_i32_f32" => unary(s, |a: f32| a as i32),
        "v_cvt_u32_f64" => unary(s, |a: f64| a as u32),
        "v_cvt_i32_f64" => unary(s, |a: f64| a as i32),
        "v_cvt_u16_f16" => unary(s, |a: f16| a.to_f32() as u16),
        "v_cvt_i16_f16" => unary(s, |a: f16| a.to_f32() as i16),
        "v_cvt_flr_i32_f32" | "v_cvt_floor_i32_f32" => unary(s, |a: f32| a.floor() as i32),
        "v_cvt_rpi_i32_f32" | "v_cvt_nearest_i32_f32" => {
            unary(s, |a: f32| (a + 0.5).floor() as i32)
        }

        "v_cvt_u32_u16" => unary(s, |a: u16| u32::from(a)),
        "v_cvt_i32_i16" => unary(s, |a: i16| i32::from(a)),
        "v_cvt_pk_u16_u32" => {
            binary(s, |a: u32, b: u32| pack(saturated(a.into()), saturated(b.into())))
        }
        "v_cvt_pk_i16_i32" => binary(s, |a: i32, b: i32| {
            pack(saturated::<i16>(a.into()) as u16, saturated::<i16>(b.into()) as u16)
        }),
        "v_sat_pk_u8_i16" => unary(s, |a: i32| pack_bytes([(a as i16).into(), a >> 16], 0)),
        "v_ashr_pk_u8_i32" => shift_into_bytes(s, 0),
        "v_ashr_pk_i8_i32" => shift_into_bytes(s, i8::MIN.into()),

        "v_cvt_f32_f16" => unary(s, f16::to_f32),
        "v_cvt_f32_bf16" => unary(s, |a: u16| bf16::from_bits(a).to_f32()),
        "v_cvt_f16_f32" => unary(s, f16::from_f32),
        "v_cvt_f64_f32" => unary(s, |a: f32| f64::from(a)),
        "v_cvt_f32_f64" => unary(s, |a: f64| a as f32),
        "v_pack_b32_f16" => binary(s, |a: f16, b: f16| pack(a.to_bits(), b.to_bits())),
        "v_cvt_pk_f16_f32" => {
            binary(s, |a, b| pack(f16::from_f32(a).to_bits(), f16::from_f32(b).to_bits()))
        }
        "v_cvt_pkrtz_f16_f32" | "v_cvt_pk_rtz_f16_f32" => binary(s, pack_towards_zero),
        "v_cvt_pk_bf16_f32" => {
            binary(s, |a, b| pack(bf16::from_f32(a).to_bits(), bf16::from_f32(b).to_bits()))
        }
        _ => Ok(None),
    }
}

fn from_byte(s: &Syntax<'_>, byte: usize) -> Decoded {
    unary(s, move |a: u32| f32::from(a.to_le_bytes()[byte]))
}

fn pack(low: u16, high: u16) -> u32 {
    u32::from(low) | u32::from(high) << 16
}

/// Each value is saturated to the 256 numbers from `least`.
fn pack_bytes(values: [i32; 2], least: i32) -> u16 {
    u16::from_le_bytes(values.map(|value| value.clamp(least, least + 255) as u8))
}

fn shift_into_bytes(s: &Syntax<'_>, least: i32) -> Decoded {
    ternary(s, move |a: i32, b: i32, by| {
        pack_bytes([a.wrapping_shr(by), b.wrapping_shr(by)], least)
    })
}
