//! Sums over the equal parts of two words: dot products, and sums of absolute differences.

use half::{bf16, f16};

use super::ternary;
use crate::decode::syntax::Syntax;
use crate::isa::Decoded;
use crate::isa::bits::extract;

pub fn decode(s: &Syntax<'_>) -> Decoded {
    match s.name {
        "v_dot2_f32_f16" | "v_dot2c_f32_f16" | "v_dot2acc_f32_f16" => {
            float_dot(s, |bits| f16::from_bits(bits).to_f32())
        }
        "v_dot2_f32_bf16" | "v_dot2c_f32_bf16" => {
            float_dot(s, |bits| bf16::from_bits(bits).to_f32())
        }
        "v_dot2_u32_u16" => dot(s, 16, [false; 2]),
        "v_dot4_u32_u8" => dot(s, 8, [false; 2]),
        "v_dot8_u32_u4" => dot(s, 4, [false; 2]),
        "v_dot2_i32_i16" | "v_dot2c_i32_i16" => dot(s, 16, [true; 2]),
        "v_dot4_i32_i8" | "v_dot4c_i32_i8" => dot(s, 8, [true; 2]),
        "v_dot8_i32_i4" | "v_dot8c_i32_i4" => dot(s, 4, [true; 2]),
        "v_dot4_i32_iu8" => dot(s, 8, signed_sources(s)),
        "v_dot8_i32_iu4" => dot(s, 4, signed_sources(s)),

        "v_sad_u8" => sum_of_parts(s, 8, [false; 2], distance),
        "v_sad_u16" => sum_of_parts(s, 16, [false; 2], distance),
        "v_sad_u32" => sum_of_parts(s, 32, [false; 2], distance),
        "v_sad_hi_u8" => sum_of_parts(s, 8, [false; 2], |a, b| distance(a, b) << 16),
        "v_msad_u8" => {
            sum_of_parts(s, 8, [false; 2], |a, b| if b == 0 { 0 } else { distance(a, b) })
        }
        _ => Ok(None),
    }
}

fn distance(a: i128, b: i128) -> i128 {
    (a - b).abs()
}

/// In these instructions, `neg_lo` lists the sources that are signed.
fn signed_sources(s: &Syntax<'_>) -> [bool; 2] {
    s.take_list("neg_lo").map_or([false; 2], |list| [list[0] == 1, list[1] == 1])
}

fn dot(s: &Syntax<'_>, bits: u32, is_signed: [bool; 2]) -> Decoded {
    sum_of_parts(s, bits, is_signed, |a, b| a * b)
}

/// Adds to the third source a term for each pair of parts of the first two.
fn sum_of_parts(
    s: &Syntax<'_>,
    bits: u32,
    is_signed: [bool; 2],
    term: fn(i128, i128) -> i128,
) -> Decoded {
    ternary(s, move |a: u32, b: u32, sum: u32| {
        let terms = (0..32 / bits).map(|part| {
            let part_of = |word: u32, is_signed| extract(word.into(), part * bits, bits, is_signed);
            term(part_of(a, is_signed[0]), part_of(b, is_signed[1]))
        });
        sum.wrapping_add(terms.sum::<i128>() as u32)
    })
}

fn float_dot(s: &Syntax<'_>, widen: fn(u16) -> f32) -> Decoded {
    let adds_sum_last = s.name == "v_dot2_f32_bf16" && s.generation.is_cdna();
    ternary(s, move |a: u32, b: u32, sum: f32| {
        let product = |shift: u32| widen((a >> shift) as u16) * widen((b >> shift) as u16);
        if adds_sum_last { product(0) + product(16) + sum } else { sum + product(0) + product(16) }
    })
}
