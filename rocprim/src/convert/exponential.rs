//! The exponential function for the CPU. Its series has no branch, so a loop of calls can be vectorised,
//! which a loop of the C library's `exp` cannot.

use std::f64::consts::LOG2_E;
use std::sync::LazyLock;

use half::{bf16, f16};
use num_traits::Float;

use super::host::rounded;
use crate::Element;
use crate::runtime::host::vectorised;
use crate::types::{Kind, Number};

/// ln 2 is the sum of these. The first has 9 significant bits, so its product with an exponent is exact.
const LN_2_HIGH: f64 = 355.0 / 512.0;
const LN_2_LOW: f64 = -2.121_944_400_546_905_8e-4;

/// 1 / k! for each k.
const TAYLOR_COEFFICIENTS: [f64; 14] = {
    let (mut coefficients, mut factorial, mut k) = ([1.0; 14], 1.0, 1);
    while k < coefficients.len() {
        factorial *= k as f64;
        coefficients[k] = 1.0 / factorial;
        k += 1;
    }
    coefficients
};

/// e to the power of an `f32` or an `f64`, within 2 units in the last place.
///
/// With x = n ln 2 + r, the result is 2^n e^r. The magnitude of r is at most ln 2 / 2, so a short Taylor
/// series gives e^r. Fused multiply-adds are slow on a CPU that lacks them, but give it the same bits.
#[inline(always)]
pub(crate) fn exponential<F: Element + Float>(x: F) -> F {
    let Kind::Float(fraction_bits) = F::TYPE.kind else { unreachable!("the type is a float") };
    let constant = F::from_float;
    // Past the limit, the result is zero or infinite.
    let (limit, degree, exponent_bias) =
        if F::TYPE.size == 8 { (750.0, 13, 1023) } else { (105.0, 7, 127) };
    let x = if x > constant(limit) { constant(limit) } else { x };
    let x = if x < constant(-limit) { constant(-limit) } else { x };

    // Adding this number rounds a small float to a whole number, which is then in the sum's lowest bits.
    let rounder = constant(1.5 * (1u64 << fraction_bits) as f64);
    let power_of_two = |n: u64| F::from_word(n.wrapping_add(exponent_bias) << fraction_bits);

    let n_in_low_bits = x.mul_add(constant(LOG2_E), rounder);
    let n = n_in_low_bits - rounder;
    let r = n.mul_add(constant(-LN_2_LOW), n.mul_add(constant(-LN_2_HIGH), x));
    // The series is 1 + r + r^2 higher. `higher` is summed in pairs of terms, which halves the chain of
    // operations that wait for one another.
    let pair_at = |k: usize| {
        constant(TAYLOR_COEFFICIENTS[k + 1]).mul_add(r, constant(TAYLOR_COEFFICIENTS[k]))
    };
    let mut higher = pair_at(degree - 1);
    for pair in (1..degree / 2).rev() {
        higher = higher.mul_add(r * r, pair_at(2 * pair));
    }
    let series = F::one() + higher.mul_add(r * r, r);
    // 2^n may not be a normal float, but each of its two factors is.
    let half = n.mul_add(constant(0.5), rounder).to_word();
    series * power_of_two(half) * power_of_two(n_in_low_bits.to_word().wrapping_sub(half))
}

/// The bits of the exponential of each 16-bit float, by that float's bits.
type Table = [u16; 1 << 16];

fn table_of<T: Element>() -> Box<Table> {
    let mut table: Box<Table> = bytemuck::zeroed_box();
    let results = &mut *table;
    vectorised!(for (result, bits) in results.iter_mut().zip(0..) {
        let wide = exponential(T::from_word(bits).to_float() as f32);
        *result = rounded::<T>(wide.into()).to_word() as u16;
    });
    table
}

/// The exponential function of a 16-bit float. A table is several times as quick as the series.
pub(crate) fn short_exponential<T: Element>() -> impl Fn(T) -> T + Copy {
    static OF_F16: LazyLock<Box<Table>> = LazyLock::new(table_of::<f16>);
    static OF_BF16: LazyLock<Box<Table>> = LazyLock::new(table_of::<bf16>);
    let table: &Table = if T::TYPE == f16::TYPE { &OF_F16 } else { &OF_BF16 };
    |x| T::from_word(table[usize::from(x.to_word() as u16)].into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_exponential_is_within_two_units_up_to_overflow_and_underflow() {
        let mut rng = fastrand::Rng::with_seed(1);
        for step in 0..1_000_000 {
            let share = (rng.f64() * 2.0 - 1.0).powi(1 + 2 * (step % 3));
            let (narrow, wide) = (share as f32 * 110.0, share * 760.0);
            let expected = f64::from(narrow).exp() as f32;
            assert!(exponential(narrow).to_bits().abs_diff(expected.to_bits()) <= 2, "{narrow}");
            assert!(exponential(wide).to_bits().abs_diff(wide.exp().to_bits()) <= 2, "{wide}");
        }
        assert_eq!(
            [0.0, f32::INFINITY, f32::NEG_INFINITY].map(exponential),
            [1.0, f32::INFINITY, 0.0]
        );
        assert!(exponential(f64::NAN).is_nan());
    }
}
