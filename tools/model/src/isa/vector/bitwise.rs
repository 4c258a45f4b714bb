//! Vector logic, shifts and bit fields.

use super::{binary, binary_by_lane, ternary, unary};
use crate::decode::syntax::Syntax;
use crate::isa::Decoded;
use crate::isa::bits::{extract, first_set_from_bottom, first_set_from_top, first_unlike_sign};
use crate::isa::value::Value;
use crate::wave::join;

pub fn decode(s: &Syntax<'_>) -> Decoded {
    match s.name {
        "v_not_b16" => unary(s, |a: u16| !a),
        "v_and_b16" => binary(s, |a: u16, b: u16| a & b),
        "v_or_b16" => binary(s, |a: u16, b: u16| a | b),
        "v_xor_b16" => binary(s, |a: u16, b: u16| a ^ b),
        "v_not_b32" => unary(s, |a: u32| !a),
        "v_and_b32" => binary(s, |a: u32, b: u32| a & b),
        "v_or_b32" => binary(s, |a: u32, b: u32| a | b),
        "v_xor_b32" => binary(s, |a: u32, b: u32| a ^ b),
        "v_xnor_b32" => binary(s, |a: u32, b: u32| !(a ^ b)),
        "v_or3_b32" => ternary(s, |a: u32, b: u32, c: u32| a | b | c),
        "v_xor3_b32" => ternary(s, |a: u32, b: u32, c: u32| a ^ b ^ c),
        "v_and_or_b32" => ternary(s, |a: u32, b: u32, c: u32| a & b | c),
        "v_bfi_b32" => ternary(s, |mask: u32, b: u32, c: u32| mask & b | !mask & c),
        "v_bitop3_b16" => truth_table::<u16>(s),
        "v_bitop3_b32" => truth_table::<u32>(s),

        "v_lshlrev_b16" => binary(s, |by: u16, a: u16| a.wrapping_shl(by.into())),
        "v_lshrrev_b16" => binary(s, |by: u16, a: u16| a.wrapping_shr(by.into())),
        "v_ashrrev_i16" => binary(s, |by: u16, a: i16| a.wrapping_shr(by.into())),
        "v_lshlrev_b32" => binary(s, |by, a: u32| a.wrapping_shl(by)),
        "v_lshrrev_b32" => binary(s, |by, a: u32| a.wrapping_shr(by)),
        "v_ashrrev_i32" => binary(s, |by, a: i32| a.wrapping_shr(by)),
        "v_lshlrev_b64" => binary(s, |by, a: u64| a.wrapping_shl(by)),
        "v_lshrrev_b64" => binary(s, |by, a: u64| a.wrapping_shr(by)),
        "v_ashrrev_i64" => binary(s, |by, a: i64| a.wrapping_shr(by)),
        "v_lshl_or_b32" => ternary(s, |a: u32, by, c: u32| a.wrapping_shl(by) | c),
        "v_alignbit_b32" => ternary(s, |high, low, by: u32| (join(low, high) >> (by & 31)) as u32),
        "v_alignbyte_b32" => {
            ternary(s, |high, low, by: u32| (join(low, high) >> ((by & 3) * 8)) as u32)
        }

        "v_bfe_u32" => ternary(s, |a: u32, at, bits| a.wrapping_shr(at) & low_bits(bits)),
        "v_bfe_i32" => ternary(s, |a: i32, at: u32, bits: u32| {
            extract(a.into(), at & 31, bits & 31, true) as i32
        }),
        "v_bfm_b32" => binary(s, |bits, at| low_bits(bits).wrapping_shl(at)),
        "v_bfrev_b32" => unary(s, u32::reverse_bits),
        "v_perm_b32" => ternary(s, permute_bytes),

        "v_ffbl_b32" | "v_ctz_i32_b32" => unary(s, first_set_from_bottom::<u32>),
        "v_ffbh_u32" | "v_clz_i32_u32" => unary(s, first_set_from_top::<u32>),
        "v_ffbh_i32" | "v_cls_i32" => unary(s, first_unlike_sign),
        "v_bcnt_u32_b32" => binary(s, |a: u32, b: u32| b.wrapping_add(a.count_ones())),
        "v_mbcnt_lo_u32_b32" => count_below(s, 0),
        "v_mbcnt_hi_u32_b32" => count_below(s, 32),
        _ => Ok(None),
    }
}

/// A mask of up to 31 bits.
fn low_bits(count: u32) -> u32 {
    1u32.wrapping_shl(count) - 1
}

/// Adds the number of earlier lanes in a mask of the 32 lanes from `first`.
fn count_below(s: &Syntax<'_>, first: u32) -> Decoded {
    binary_by_lane(s, move |lane, mask: u32, sum: u32| {
        let earlier = (((1u64 << lane) - 1) >> first) as u32;
        sum.wrapping_add((mask & earlier).count_ones())
    })
}

/// Each byte of `selectors` chooses a byte of the two words, the sign of a half, zeros or ones.
fn permute_bytes(high: u32, low: u32, selectors: u32) -> u32 {
    let bytes = join(low, high).to_le_bytes();
    u32::from_le_bytes(selectors.to_le_bytes().map(|selector| match usize::from(selector) {
        byte @ 0..8 => bytes[byte],
        half @ 8..12 => (bytes[(half - 8) * 2 + 1] as i8 >> 7) as u8,
        12 => 0,
        _ => 0xff,
    }))
}

/// Bit `4a + 2b + c` of the table is the result for the bits `a`, `b` and `c`.
fn truth_table<T: Value>(s: &Syntax<'_>) -> Decoded {
    let table = s.take_number("bitop3")?.unwrap_or(0) as u32;
    ternary(s, move |a: T, b: T, c: T| {
        let row = |row: u32| {
            let matching =
                |value: T, bit: u32| value.raw() as u32 ^ (row >> bit & 1).wrapping_sub(1);
            matching(a, 2) & matching(b, 1) & matching(c, 0) & (table >> row & 1).wrapping_neg()
        };
        T::from_raw((0..8).fold(0, |result, index| result | row(index)).into())
    })
}
