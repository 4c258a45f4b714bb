//! Scalar moves, integer arithmetic and bit operations.

use super::{binary, unary, with_scc};
use crate::decode::syntax::Syntax;
use crate::isa::bits::{first_set_from_bottom, first_set_from_top, first_unlike_sign};
use crate::isa::operands::{ScalarDestination, ScalarSource};
use crate::isa::value::Value;
use crate::isa::{Decoded, on_registers};
use crate::wave::EXEC;

/// The operands of most instructions, and of those that update their first.
const SOURCES: [usize; 2] = [1, 2];
const IN_PLACE: [usize; 2] = [0, 1];

pub fn decode(s: &Syntax<'_>) -> Decoded {
    match s.name {
        "s_mov_b32" => unary(s, |a: u32| a),
        "s_mov_b64" => unary(s, |a: u64| a),
        "s_movk_i32" | "s_sext_i32_i16" => unary(s, |a: i16| i32::from(a)),
        "s_sext_i32_i8" => unary(s, |a: u32| i32::from(a as i8)),
        "s_cselect_b32" => with_scc(s, SOURCES, |a: u32, b, scc| if *scc { a } else { b }),
        "s_cselect_b64" => with_scc(s, SOURCES, |a: u64, b, scc| if *scc { a } else { b }),
        "s_cmov_b32" => with_scc(s, IN_PLACE, |old: u32, a, scc| if *scc { a } else { old }),
        "s_cmov_b64" => with_scc(s, IN_PLACE, |old: u64, a, scc| if *scc { a } else { old }),
        "s_cmovk_i32" => {
            with_scc(s, IN_PLACE, |old: i32, k: i16, scc| if *scc { k.into() } else { old })
        }
        "s_pack_ll_b32_b16" => binary(s, |a: u32, b: u32| a & 0xffff | b << 16),
        "s_pack_lh_b32_b16" => binary(s, |a: u32, b: u32| a & 0xffff | b & 0xffff_0000),
        "s_pack_hl_b32_b16" => binary(s, |a: u32, b: u32| a >> 16 | b << 16),
        "s_pack_hh_b32_b16" => binary(s, |a: u32, b: u32| a >> 16 | b & 0xffff_0000),

        "s_add_u32" | "s_add_co_u32" => carrying(s, |a, b, _| a + b),
        "s_addc_u32" | "s_add_co_ci_u32" => carrying(s, |a, b, carry| a + b + carry),
        "s_sub_u32" | "s_sub_co_u32" => carrying(s, |a, b, _| a - b),
        "s_subb_u32" | "s_sub_co_ci_u32" => carrying(s, |a, b, borrow| a - b - borrow),
        "s_lshl1_add_u32" => carrying(s, |a, b, _| (a << 1) + b),
        "s_lshl2_add_u32" => carrying(s, |a, b, _| (a << 2) + b),
        "s_lshl3_add_u32" => carrying(s, |a, b, _| (a << 3) + b),
        "s_lshl4_add_u32" => carrying(s, |a, b, _| (a << 4) + b),
        "s_add_i32" | "s_add_co_i32" => flagged(s, SOURCES, i32::overflowing_add),
        "s_sub_i32" | "s_sub_co_i32" => flagged(s, SOURCES, i32::overflowing_sub),
        "s_addk_i32" | "s_addk_co_i32" => {
            flagged(s, IN_PLACE, |a: i32, k: i16| a.overflowing_add(k.into()))
        }
        "s_add_nc_u64" => binary(s, u64::wrapping_add),
        "s_sub_nc_u64" => binary(s, u64::wrapping_sub),
        "s_mul_i32" => binary(s, i32::wrapping_mul),
        "s_mul_u64" => binary(s, u64::wrapping_mul),
        "s_mulk_i32" => with_scc(s, IN_PLACE, |a: i32, k: i16, _| a.wrapping_mul(k.into())),
        "s_mul_hi_u32" => binary(s, |a: u32, b: u32| ((u64::from(a) * u64::from(b)) >> 32) as u32),
        "s_mul_hi_i32" => binary(s, |a: i32, b: i32| ((i64::from(a) * i64::from(b)) >> 32) as i32),
        "s_min_u32" => flagged(s, SOURCES, |a: u32, b| (a.min(b), a < b)),
        "s_min_i32" => flagged(s, SOURCES, |a: i32, b| (a.min(b), a < b)),
        "s_max_u32" => flagged(s, SOURCES, |a: u32, b| (a.max(b), a >= b)),
        "s_max_i32" => flagged(s, SOURCES, |a: i32, b| (a.max(b), a >= b)),
        "s_abs_i32" => tested_unary(s, i32::wrapping_abs),
        "s_absdiff_i32" => tested(s, |a: i32, b| a.wrapping_sub(b).wrapping_abs()),

        "s_not_b32" => tested_unary(s, |a: u32| !a),
        "s_not_b64" => tested_unary(s, |a: u64| !a),
        "s_lshl_b32" => tested(s, u32::wrapping_shl),
        "s_lshl_b64" => tested(s, u64::wrapping_shl),
        "s_lshr_b32" => tested(s, u32::wrapping_shr),
        "s_lshr_b64" => tested(s, u64::wrapping_shr),
        "s_ashr_i32" => tested(s, i32::wrapping_shr),
        "s_ashr_i64" => tested(s, i64::wrapping_shr),
        "s_bfe_u32" => tested(s, |a: u32, field| extract(a.into(), field, 32, false) as u32),
        "s_bfe_i32" => tested(s, |a: i32, field| extract(a.into(), field, 32, true) as i32),
        "s_bfe_u64" => tested(s, |a: u64, field| extract(a.into(), field, 64, false) as u64),
        "s_bfe_i64" => tested(s, |a: i64, field| extract(a.into(), field, 64, true) as i64),
        "s_bfm_b32" => binary(s, |bits, at| (1u32.wrapping_shl(bits) - 1).wrapping_shl(at)),
        "s_bfm_b64" => binary(s, |bits, at| (1u64.wrapping_shl(bits) - 1).wrapping_shl(at)),
        "s_bitset0_b32" => with_scc(s, IN_PLACE, |a: u32, at, _| a & !1u32.wrapping_shl(at)),
        "s_bitset1_b32" => with_scc(s, IN_PLACE, |a: u32, at, _| a | 1u32.wrapping_shl(at)),
        "s_bitset0_b64" => with_scc(s, IN_PLACE, |a: u64, at, _| a & !1u64.wrapping_shl(at)),
        "s_bitset1_b64" => with_scc(s, IN_PLACE, |a: u64, at, _| a | 1u64.wrapping_shl(at)),
        "s_brev_b32" => unary(s, u32::reverse_bits),
        "s_brev_b64" => unary(s, u64::reverse_bits),
        "s_bcnt0_i32_b32" => tested_unary(s, u32::count_zeros),
        "s_bcnt0_i32_b64" => tested_unary(s, u64::count_zeros),
        "s_bcnt1_i32_b32" => tested_unary(s, u32::count_ones),
        "s_bcnt1_i32_b64" => tested_unary(s, u64::count_ones),
        "s_ff0_i32_b32" => unary(s, |a: u32| first_set_from_bottom(!a)),
        "s_ff0_i32_b64" => unary(s, |a: u64| first_set_from_bottom(!a)),
        "s_ff1_i32_b32" | "s_ctz_i32_b32" => unary(s, first_set_from_bottom::<u32>),
        "s_ff1_i32_b64" | "s_ctz_i32_b64" => unary(s, first_set_from_bottom::<u64>),
        "s_flbit_i32_b32" | "s_clz_i32_u32" => unary(s, first_set_from_top::<u32>),
        "s_flbit_i32_b64" | "s_clz_i32_u64" => unary(s, first_set_from_top::<u64>),
        "s_flbit_i32" | "s_cls_i32" => unary(s, first_unlike_sign),
        "s_flbit_i32_i64" | "s_cls_i32_i64" => unary(s, |a: i64| first_set_from_top(a ^ a >> 63)),
        _ => decode_logic(s),
    }
}

/// `s_OPERATION_bSIZE`, `s_OPERATION_saveexec_bSIZE` and `s_OPERATION_wrexec_bSIZE`.
fn decode_logic(s: &Syntax<'_>) -> Decoded {
    let Some((name, size)) = s.name.rsplit_once('_') else { return Ok(None) };
    let sets_exec = name.ends_with("exec");
    let logic: fn(u64, u64) -> u64 =
        match name.trim_end_matches("_saveexec").trim_end_matches("_wrexec") {
            "s_and" => |a, b| a & b,
            "s_or" => |a, b| a | b,
            "s_xor" => |a, b| a ^ b,
            "s_nand" => |a, b| !(a & b),
            "s_nor" => |a, b| !(a | b),
            "s_xnor" => |a, b| !(a ^ b),
            "s_andn1" | "s_and_not0" => |a, b| !a & b,
            "s_orn1" | "s_or_not0" => |a, b| !a | b,
            "s_andn2" | "s_and_not1" => |a, b| a & !b,
            "s_orn2" | "s_or_not1" => |a, b| a | !b,
            _ => return Ok(None),
        };
    match (size, sets_exec) {
        ("b32", false) => tested(s, move |a: u32, b: u32| logic(a.into(), b.into()) as u32),
        ("b64", false) => tested(s, logic),
        ("b32", true) => set_exec::<u32>(s, logic),
        ("b64", true) => set_exec::<u64>(s, logic),
        _ => Ok(None),
    }
}

/// Combines the source with EXEC into EXEC, and gives the old EXEC, or for `wrexec` the new one.
fn set_exec<T: Value>(s: &Syntax<'_>, logic: fn(u64, u64) -> u64) -> Decoded {
    let (saved, source) = (ScalarDestination::new(s, 0)?, ScalarSource::<T>::new(s, 1)?);
    let gives_new = s.name.contains("_wrexec_");
    on_registers(move |wave| {
        let old = wave.exec();
        wave.set_lane_mask(EXEC, logic(source.read(wave).raw(), old));
        wave.scc = wave.exec() != 0;
        saved.write(wave, T::from_raw(if gives_new { wave.exec() } else { old }));
    })
}

/// `f` gives the result and SCC.
fn flagged<A: Value, B: Value, R: Value>(
    s: &Syntax<'_>,
    sources: [usize; 2],
    f: impl Fn(A, B) -> (R, bool) + 'static,
) -> Decoded {
    with_scc(s, sources, move |a, b, scc| {
        let result;
        (result, *scc) = f(a, b);
        result
    })
}

/// SCC says whether the result is other than 0.
fn tested<A: Value, B: Value, R: Value>(
    s: &Syntax<'_>,
    f: impl Fn(A, B) -> R + 'static,
) -> Decoded {
    flagged(s, SOURCES, move |a, b| with_test(f(a, b)))
}

fn tested_unary<A: Value, R: Value>(s: &Syntax<'_>, f: impl Fn(A) -> R + 'static) -> Decoded {
    flagged(s, [1, 1], move |a, _: A| with_test(f(a)))
}

fn with_test<R: Value>(result: R) -> (R, bool) {
    (result, result.raw() != 0)
}

/// `exact` takes two unsigned words and SCC. Then SCC says whether its result is outside a word.
fn carrying(s: &Syntax<'_>, exact: impl Fn(i64, i64, i64) -> i64 + 'static) -> Decoded {
    with_scc(s, SOURCES, move |a: u32, b: u32, scc| {
        let result = exact(a.into(), b.into(), (*scc).into());
        *scc = u32::try_from(result).is_err();
        result as u32
    })
}

/// `field` has the position in its low bits, and the width in bits 16 to 22.
fn extract(value: i128, field: u32, size: u32, is_signed: bool) -> i128 {
    let (position, width) = (field % size, field >> 16 & 0x7f);
    crate::isa::bits::extract(value, position, width, is_signed)
}
