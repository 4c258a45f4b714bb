//! The digits of 2 / π, with which the device library reduces a large angle.

use super::float::Float;

/// The first 1216 bits after the binary point.
const FRACTION: [u64; 19] = [
    0xA2F9_836E_4E44_1529,
    0xFC27_57D1_F534_DDC0,
    0xDB62_9599_3C43_9041,
    0xFE51_63AB_DEBB_C561,
    0xB724_6E3A_424D_D2E0,
    0x0649_2EEA_09D1_921C,
    0xFE1D_EB1C_B129_A73E,
    0xE882_35F5_2EBB_4484,
    0xE99C_7026_B45F_7E41,
    0x3991_D639_8353_39F4,
    0x9C84_5F8B_BDF9_283B,
    0x1FF8_97FF_DE05_980F,
    0xEF2F_118B_5A0A_6D1F,
    0x6D36_7ECF_27CB_09B7,
    0x4F46_3F66_9E5F_EA2D,
    0x7527_BAC7_EBE5_F17B,
    0x3D07_39F7_8A52_92EA,
    0x6BFB_5FB1_1F8D_5D08,
    0x5603_3046_FC7B_6BAB,
];
/// The GPU's table has this many of those bits.
const TABLE_BITS: i32 = 1201;

/// `v_trig_preop_f64`: one run of 53 bits of 2 / π, at its own magnitude. The runs start past the bits whose
/// product with `angle` is a whole number of turns. For the largest angles, the result is scaled up, so
/// that it does not underflow.
pub fn bits_of_two_over_pi(angle: f64, run: u32) -> f64 {
    let exponent = (angle.to_bits() >> 52 & 0x7FF) as i32;
    let skipped = (run % 32) as i32 * 53 + (exponent - 1077).max(0);
    let bit = |position: i32| {
        if position < TABLE_BITS {
            FRACTION[position as usize / 64] >> (63 - position % 64) & 1
        } else {
            0
        }
    };
    let bits = (skipped..skipped + 53).fold(0, |bits, position| bits << 1 | bit(position));
    (bits as f64).scaled(if exponent >= 1968 { 128 } else { 0 } - 53 - skipped)
}
