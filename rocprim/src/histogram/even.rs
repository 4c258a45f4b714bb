//! The exact edges of bins of equal width.
//!
//! Bin `j` of `n` starts at the least value `x` for which `n·x ≥ (n − j)·low + j·high`. The
//! inequality is evaluated exactly, because float arithmetic would put some values next to an edge
//! into the wrong bin.

use rayon::prelude::*;

use super::rank;
use crate::Element;
use crate::types::Order;

/// Splits a finite float into `(exponent, significand)`, both integers. The exponent is biased by
/// the same amount for every float.
fn exact(x: f64) -> (i32, i128) {
    let (field, fraction) = ((x.to_bits() >> 52 & 0x7FF) as i32, x.to_bits() & ((1 << 52) - 1));
    let magnitude = i128::from(fraction | u64::from(field != 0) << 52);
    (field.max(1), if x < 0.0 { -magnitude } else { magnitude })
}

/// Whether the exact sum of `weight * x` over the terms is at least 0. The magnitude of a weight is
/// at most 2^28.
fn is_not_negative(terms: [(i128, f64); 3]) -> bool {
    let mut terms = terms.map(|(weight, x)| (exact(x).0, weight * exact(x).1));
    terms.sort_unstable_by_key(|term| -term.0);
    let (mut power, mut sum) = (terms[0].0, 0i128);
    for (next, term) in terms {
        // Each term is below 2^81, so the remaining terms cannot change the sign of a sum that has
        // reached 2^83.
        let shift = (power - next) as u32;
        if sum != 0 && sum.unsigned_abs().ilog2() + shift >= 83 {
            break;
        }
        (power, sum) = (next, if sum == 0 { term } else { (sum << shift) + term });
    }
    sum >= 0
}

/// Returns the first value in `low..=high` that passes `test`, by a galloping search from `guess`.
/// `high` must pass the test.
fn first_passing(mut low: u64, mut high: u64, guess: u64, test: impl Fn(u64) -> bool) -> u64 {
    let (mut probe, mut step) = (guess, 1u64);
    while low < high {
        if !(low..high).contains(&probe) {
            probe = low + (high - low) / 2;
        }
        if test(probe) {
            (high, probe) = (probe, probe.saturating_sub(step));
        } else {
            (low, probe) = (probe + 1, probe.saturating_add(step));
        }
        step = step.saturating_mul(2);
    }
    low
}

/// Writes the rank at which each bin starts, and returns the number of bins that start within the
/// range. Later entries of `starts` are not written.
pub(super) fn starts<T: Element>(low: T, high: T, closed: bool, starts: &mut [u64]) -> usize {
    let (n, first, last) = (starts.len() as i128, rank(low), rank(high));
    if !T::TYPE.is_float() {
        let width = u128::from(last - first) + u128::from(closed);
        let offset = |j: usize| (width * j as u128).div_ceil(n as u128);
        let reached = starts.iter_mut().enumerate().take_while(|&(j, _)| offset(j) < width);
        return reached.map(|(j, start)| *start = first + offset(j) as u64).count();
    }
    let (order, low, high) = (Order::new(T::TYPE, false), low.to_float(), high.to_float());
    let value = |code| T::from_word(order.decode(code));
    starts.par_iter_mut().enumerate().for_each(|(j, start)| {
        let (j, share) = (j as i128, j as f64 / n as f64);
        let guess = rank(T::from_float(low * (1.0 - share) + high * share));
        let reaches =
            |code| is_not_negative([(n, value(code).to_float()), (j - n, low), (-j, high)]);
        *start = first_passing(first, last, guess, reaches);
    });
    starts.len()
}
