//! Sampling on the CPU, by weighted quickselect. `shim/device/sample/rules.hpp` has the same rules
//! for the GPU, and explains the arithmetic.

use std::cmp::Ordering;
use std::ops::Range;

use half::{bf16, f16};

use super::job::{Distributions, Draws, Outcome, SampleJob, Setting};
use crate::runtime::host::{Parts, SHORT_GRAIN, Scratch, vectorised};
use crate::runtime::job::HostJob;
use crate::segments::host::Ranges;
use crate::types::with_type;
use crate::{Element, Result};

const NO_TOKEN: u32 = u32::MAX;
/// A token's *distance* is log2(greatest weight / the token's weight), as a fixed-point number with
/// this many bits of fraction.
const DISTANCE_BITS: u32 = 26;
/// log2(e), times 2^`DISTANCE_BITS`.
const UNITS_AT_TEMPERATURE_1: f32 = 96_817_624.0;
const MOST_WEIGHT_BITS: u32 = 40;
/// The coefficients of the polynomial that approximates 2^-x, highest power first.
const COEFFICIENTS: [u64; 5] = [0x001E_CA6F, 0x012D_4323, 0x0713_ACB3, 0x1EBE_209E, 0x58B8_EC9F];

impl<T: Element> Setting<'_, T> {
    fn of(&self, row: usize) -> T {
        match self {
            Self::ForAll(value) => *value,
            Self::ForEach(values) => values.host()[row],
        }
    }
}

/// A fixed-point fraction from 0 to 1, in units of 2^-32.
#[derive(Clone, Copy)]
struct Share(u64);

impl Share {
    const WHOLE: u64 = 1 << 32;

    fn of(fraction: f32, if_nan: u64) -> Self {
        let units = (fraction.clamp(0.0, 1.0) * Self::WHOLE as f32) as u64;
        Self(if fraction.is_nan() { if_nan } else { units })
    }

    /// Like `of`, for a threshold that a weight must reach. A threshold below 1 is lowered
    /// slightly, to allow for rounding.
    fn threshold(fraction: f32, if_nan: u64) -> Self {
        const TOLERANCE_BITS: u32 = 20;
        let Self(units) = Self::of(fraction, if_nan);
        Self(if units == Self::WHOLE { units } else { units - (units >> TOLERANCE_BITS) })
    }

    fn rounded_down(self, total: u64) -> u64 {
        ((u128::from(total) * u128::from(self.0)) >> 32) as u64
    }

    fn rounded_up(self, total: u64) -> u64 {
        total - Self(Self::WHOLE - self.0).rounded_down(total)
    }
}

/// The output function of SplitMix64.
fn mix(word: u64) -> u64 {
    let word = word.wrapping_add(0x9E37_79B9_7F4A_7C15);
    let word = (word ^ (word >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let word = (word ^ (word >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    word ^ (word >> 31)
}

impl Draws<'_> {
    fn of(&self, row: usize) -> Share {
        match self {
            Self::Given(draws) => Share(Share::of(draws.host()[row], 0).0.min(Share::WHOLE - 1)),
            Self::Seeded { seed, counter } => {
                let number = if matches!(seed, Setting::ForAll(_)) { row as u64 } else { 0 };
                let step = mix(mix(seed.of(row)).wrapping_add(counter.of(row)));
                Share(mix(step.wrapping_add(number)) >> 32)
            }
        }
    }
}

/// Returns the weight of a token at `distance`, where the greatest weight is 2^`bits`. The whole
/// part of the distance must be less than `bits`.
fn weight_at(distance: u32, bits: u32) -> u64 {
    let x = u64::from(distance << (32 - DISTANCE_BITS));
    let loss = COEFFICIENTS.iter().fold(0, |loss, coefficient| ((coefficient - loss) * x) >> 32);
    (((1 << 31) - loss) << 32) >> (63 - bits + (distance >> DISTANCE_BITS))
}

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Token {
    weight: u64,
    logit: f32,
    position: u32,
}

impl Token {
    fn order(&self, other: &Self) -> Ordering {
        let by_logit = other.logit.partial_cmp(&self.logit).expect("a NaN has no weight");
        by_logit.then(self.position.cmp(&other.position))
    }
}

fn weight_of(tokens: &[Token]) -> u64 {
    tokens.iter().map(|token| token.weight).sum()
}

/// Finds the token at which the cumulative weight, in `Token::order`, first exceeds `target`.
/// Returns the tokens up to and including that token, which is last in the slice.
fn up_to_weight(tokens: &mut [Token], mut target: u64) -> &mut [Token] {
    let (mut low, mut high) = (0, tokens.len());
    loop {
        let (before, middle, _) =
            tokens[low..high].select_nth_unstable_by((high - low) / 2, Token::order);
        let (position, weight_before) = (low + before.len(), weight_of(before));
        if target < weight_before {
            high = position;
        } else if target - weight_before < middle.weight {
            return &mut tokens[..=position];
        } else {
            target -= weight_before + middle.weight;
            low = position + 1;
        }
    }
}

/// A block of this many logits is skipped if they are all too low.
const SKIPPED_AT_ONCE: usize = 32;

/// The most tokens that `first_tokens` holds at once.
fn room_needed(row_len: usize, k: usize) -> usize {
    row_len.min(k.saturating_mul(2).saturating_add(1 + SKIPPED_AT_ONCE))
}

/// Returns the first `k` tokens of a row in no order, and with no weights yet. A NaN or minus infinity is not a
/// token.
#[inline(always)]
fn first_tokens<'r, T: Element>(logits: &[T], k: usize, room: &'r mut [Token]) -> &'r mut [Token] {
    let (mut count, mut floor) = (0, f32::NEG_INFINITY);
    for (first, block) in (0..).step_by(SKIPPED_AT_ONCE).zip(logits.chunks(SKIPPED_AT_ONCE)) {
        let logits = block.iter().map(|logit| logit.to_float() as f32);
        if !logits.clone().fold(false, |has_any, logit| has_any | (logit > floor)) {
            continue;
        }
        for (position, logit) in (first..).zip(logits) {
            room[count] = Token { weight: 0, logit, position };
            count += usize::from(logit > floor);
        }
        if count / 2 > k {
            // A later logit that ties with the k-th comes after the k-th.
            floor = room[..count].select_nth_unstable_by(k - 1, Token::order).1.logit;
            count = k;
        }
    }
    let tokens = &mut room[..count];
    if k < count { tokens.select_nth_unstable_by(k, Token::order).0 } else { tokens }
}

/// Moves the tokens that pass a test to the front, and returns them.
fn retain(tokens: &mut [Token], test: impl Fn(&mut Token) -> bool) -> &mut [Token] {
    let mut count = 0;
    for index in 0..tokens.len() {
        tokens[count] = tokens[index];
        count += usize::from(test(&mut tokens[count]));
    }
    &mut tokens[..count]
}

/// The most tokens that a row may keep.
fn top_k_of(job: &Distributions<'_>, row: usize) -> usize {
    match job.top_k.of(row) {
        _ if job.temperature.of(row) <= 0.0 => 1,
        0 => usize::MAX,
        k => k as usize,
    }
}

/// Returns the tokens of one row that the filters keep, in no order.
fn kept_tokens<'r, T: Element>(
    job: &Distributions<'_>,
    row: usize,
    logits: &[T],
    room: &'r mut [Token],
) -> &'r mut [Token] {
    let temperature = job.temperature.of(row);
    let tokens = vectorised!(first_tokens(logits, top_k_of(job, row), room));
    let Some(greatest) = tokens.iter().map(|token| token.logit).reduce(f32::max) else {
        return tokens;
    };
    let divisor = if temperature.is_nan() { 1.0 } else { temperature.max(0.0).abs() };
    let units = UNITS_AT_TEMPERATURE_1 / divisor;
    let bits = MOST_WEIGHT_BITS.min(62 - logits.len().ilog2());
    let mut kept = retain(tokens, |token| {
        let distance = if token.logit == greatest { 0.0 } else { (greatest - token.logit) * units };
        let has_weight = distance < (bits << DISTANCE_BITS) as f32;
        token.weight = if has_weight { weight_at(distance as u32, bits) } else { 0 };
        has_weight
    });

    let total = weight_of(kept);
    let needed = Share::threshold(job.top_p.of(row), Share::WHOLE).rounded_up(total);
    if needed < total {
        kept = up_to_weight(kept, needed.saturating_sub(1));
    }
    let least_weight = Share::threshold(job.min_p.of(row), 0).rounded_up(1 << bits);
    retain(kept, |token| token.weight >= least_weight)
}

/// Calls `write(row, kept tokens, part)` for each row. `part` is the part of `output` from `start_of(row)`
/// to the next row's start. The first row starts at 0.
fn for_each_row<T: Element, U: Send>(
    job: &Distributions<'_>,
    (output, start_of): (&mut [U], impl Fn(usize) -> usize + Sync),
    write: impl Fn(usize, &mut [Token], &mut [U]) + Sync,
) -> Result<()> {
    let (ranges, logits) = (Ranges::new(&job.rows), job.logits.span.host::<T>());
    let groups = Parts::of_segments(ranges.count(), logits.len(), SHORT_GRAIN);
    // Allocate first, so that running out of memory leaves the output unchanged.
    let room_of = |row| room_needed(ranges.get(row).len(), top_k_of(job, row));
    let room_of_group = |rows: Range<usize>| rows.map(room_of).max().unwrap_or(0);
    let room_lens: Vec<usize> = groups.results(&room_of_group).collect();
    let mut scratch = Scratch::new(&job.stream, room_lens.iter().sum())?;
    let mut unused = scratch.elements()?;
    let rooms = room_lens
        .iter()
        .map(|&len| unused.split_off_mut(..len).expect("the scratch holds every room"));
    let output = (|group| start_of(groups.start_of(group)), output);
    groups.for_each_with_state(rooms, output, |rows, room, mut rest| {
        for row in rows {
            let part;
            (part, rest) = rest.split_at_mut(start_of(row + 1) - start_of(row));
            write(row, kept_tokens(job, row, &logits[ranges.get(row)], room), part);
        }
    });
    Ok(())
}

fn write_probabilities<T: Element>(job: &Distributions<'_>, output: &mut [f32]) -> Result<()> {
    let (ranges, len) = (Ranges::new(&job.rows), output.len());
    if ranges.count() == 0 {
        output.fill(0.0);
    }
    // A row's part has the gap after the row. The first row's part also has the gap before that row.
    let start_of = |row| match row {
        0 => 0,
        _ if row == ranges.count() => len,
        _ => ranges.get(row).start,
    };
    for_each_row::<T, f32>(job, (output, start_of), |row, kept, part| {
        part.fill(0.0);
        let (chances, total) =
            (&mut part[ranges.get(row).start - start_of(row)..], weight_of(kept) as f32);
        kept.iter()
            .for_each(|token| chances[token.position as usize] = token.weight as f32 / total);
    })
}

fn sample<T: Element>(SampleJob(job, outcome): SampleJob<'_>) -> Result<()> {
    match outcome {
        Outcome::Tokens(draws, tokens) => {
            for_each_row::<T, u32>(&job, (tokens.host(), |row| row), |row, kept, tokens| {
                let target = draws.of(row).rounded_down(weight_of(kept));
                let drawn = if kept.is_empty() { None } else { up_to_weight(kept, target).last() };
                tokens[0] = drawn.map_or(NO_TOKEN, |token| token.position);
            })
        }
        Outcome::Probabilities(output) => write_probabilities::<T>(&job, output.host()),
    }
}

impl HostJob for SampleJob<'_> {
    fn run_on_host(self) -> Result<()> {
        with_type!(self.0.logits.element, T => sample::<T>(self); f16, bf16, f32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_weight_is_close_to_its_power_of_two_and_never_rises() {
        let mut last = 1 << MOST_WEIGHT_BITS;
        assert_eq!(weight_at(0, MOST_WEIGHT_BITS), last);
        for distance in 1..=1 << DISTANCE_BITS {
            let weight = weight_at(distance, MOST_WEIGHT_BITS);
            assert!(weight < last, "at {distance}");
            last = weight;
        }
        for distance in (0..8 << DISTANCE_BITS).step_by(9973) {
            let halvings = f64::from(distance) / f64::from(1 << DISTANCE_BITS);
            let exact = (f64::from(MOST_WEIGHT_BITS) - halvings).exp2();
            assert!((weight_at(distance, MOST_WEIGHT_BITS) as f64 / exact - 1.0).abs() < 1e-7);
        }
    }
}
