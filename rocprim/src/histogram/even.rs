//! The exact edges of bins of equal width, on the CPU. `shim/device/histogram/even_bins.hpp` has the same
//! rule for the GPU.
//!
//! Bin `j` of `n` starts at the least value `x` for which `n·x ≥ (n − j)·low + j·high`. The
//! inequality is evaluated exactly, because float arithmetic would put some values next to an edge
//! into the wrong bin.

use super::job::EvenBinsJob;
use super::rank;
use crate::runtime::host::{Parts, SHORT_GRAIN};
use crate::runtime::job::HostJob;
use crate::types::{Order, with_type};
use crate::{Element, Result, bf16, f16};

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

/// The rank at which bin `j` of `n` starts, in the range of floats whose ends have these ranks.
fn start_among_floats<T: Element>((first, last): (u64, u64), j: usize, n: usize) -> u64 {
    let order = Order::new(T::TYPE, false);
    let value = |code| T::from_word(order.decode(code)).to_float();
    let (low, high, share) = (value(first), value(last), j as f64 / n as f64);
    let guess = rank(T::from_float(low * (1.0 - share) + high * share));
    let (j, n) = (j as i128, n as i128);
    first_passing(first, last, guess, |code| {
        is_not_negative([(n, value(code)), (j - n, low), (-j, high)])
    })
}

impl HostJob for EvenBinsJob<'_> {
    fn run_on_host(self) -> Result<()> {
        let Self { sample, low, high, is_closed, starts } = self;
        let starts = starts.host::<u64>();
        let (n, width) = (starts.len(), u128::from(high - low) + u128::from(is_closed));
        Parts::new(n, SHORT_GRAIN / 4).for_each(starts, |bins, starts| {
            for (j, start) in bins.zip(starts) {
                *start = if sample.is_float() {
                    with_type!(sample, T => start_among_floats::<T>((low, high), j, n); f16, bf16, f32, f64)
                } else {
                    let offset = (width * j as u128).div_ceil(n as u128);
                    low + offset.min(u128::from(high - low)) as u64
                };
            }
        });
        Ok(())
    }
}
