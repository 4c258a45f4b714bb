//! Draws tokens by weight from rows of logits, with a closure, a scan and a search.
//!
//! ```text
//! cargo run --release --example draws                # on made-up logits
//! cargo run --release --example draws -- logits.npy  # on a NumPy file of `f32` rows
//! ```
//!
//! `Stream::sample` does this in one call. The running totals serve where one row gives many draws.

use std::env;
use std::fs::File;
use std::io::BufReader;

use anyhow::{Context, Result, ensure};
use npyz::{NpyFile, Order};
use rocprim::op::{Max, Sum};
use rocprim::{Device, DeviceVec, Segments, Stream};

const DRAWS_PER_ROW: usize = 4096;
const RUNS: usize = 10;
/// A token whose logit is further than this below the greatest of its row gets no weight.
const CUTOFF: f32 = 12.0;

struct Logits {
    values: Vec<f32>,
    row_len: usize,
}

fn read_logits(path: &str) -> Result<Logits> {
    let file = NpyFile::new(BufReader::new(File::open(path)?))?;
    let row_len = file.shape().last().copied().unwrap_or(0) as usize;
    ensure!(row_len > 0 && file.order() == Order::C, "it must hold rows of logits, in C order");
    Ok(Logits { values: file.into_vec()?, row_len })
}

fn make_up_logits() -> Logits {
    let (mut rng, row_len) = (fastrand::Rng::with_seed(1), 50_000);
    Logits { values: (0..4 * row_len).map(|_| 20.0 * rng.f32()).collect(), row_len }
}

/// What one run gives.
#[derive(PartialEq)]
struct Drawn {
    weights: Vec<f32>,
    /// As bits.
    running_totals: Vec<u32>,
    /// `DRAWS_PER_ROW` for each row.
    tokens: Vec<u32>,
}

/// `shares` has `DRAWS_PER_ROW` numbers in [0, 1) for each row.
fn draw(
    stream: &Stream,
    logits: &DeviceVec<f32>,
    row_len: usize,
    shares: &DeviceVec<f32>,
) -> Result<Drawn> {
    let row_count = logits.len() / row_len;
    let (rows, draws) =
        (Segments::rows(row_count, row_len)?, Segments::rows(row_count, DRAWS_PER_ROW)?);
    let row_len = row_len as u64;

    let greatest = stream.reduce(Max).within(&rows).run(logits)?;
    let weights = logits.iter().enumerate().map(|(i, logit)| {
        let below_greatest = logit - greatest.get_or(i / row_len, 0.0);
        below_greatest.ge(-CUTOFF).select(below_greatest.exp(), 0.0)
    });
    let weights = weights.collect()?;
    let running_totals = stream.scan(Sum).within(&rows).inclusive(&weights)?;

    let targets = shares.iter().enumerate().map(|(i, share)| {
        let row = i / DRAWS_PER_ROW as u64;
        share * running_totals.get_or((row + 1) * row_len - 1, 0.0)
    });
    // The search checks that the totals never fall. The first that is above a target is one at which they rose.
    let tokens =
        stream.search().within(&rows, &draws).upper_bound(&running_totals, &targets.collect()?)?;
    Ok(Drawn {
        weights: weights.to_vec()?,
        running_totals: running_totals.view_as()?.to_vec()?,
        tokens: tokens.to_vec()?,
    })
}

fn main() -> Result<()> {
    let Logits { values, row_len } = match env::args().nth(1) {
        Some(path) => read_logits(&path).with_context(|| format!("cannot read {path}"))?,
        None => make_up_logits(),
    };
    let stream = Device::best()?.stream()?;
    let mut rng = fastrand::Rng::with_seed(2);
    // Each row has the least share and the greatest.
    let share =
        |i| [0.0, 1f32.next_down()].get(i % DRAWS_PER_ROW).copied().unwrap_or_else(|| rng.f32());
    let shares: Vec<f32> = (0..values.len() / row_len * DRAWS_PER_ROW).map(share).collect();
    let (logits, shares) = (stream.upload(&values)?, stream.upload(&shares)?);

    let first = draw(&stream, &logits, row_len, &shares)?;
    for (row, (weights, tokens)) in
        first.weights.chunks(row_len).zip(first.tokens.chunks(DRAWS_PER_ROW)).enumerate()
    {
        let has_weight =
            |&token: &u32| weights.get(token as usize).is_some_and(|&weight| weight > 0.0);
        ensure!(tokens.iter().all(has_weight), "row {row} drew a token that has no weight");
    }
    for run in 1..RUNS {
        ensure!(
            draw(&stream, &logits, row_len, &shares)? == first,
            "run {run} differs from the first"
        );
    }
    println!(
        "{} draws on {}, from {} weights of which {} are zero: none drew a zero, and {RUNS} runs gave the same bytes",
        first.tokens.len(),
        stream.device(),
        first.weights.len(),
        first.weights.iter().filter(|&&weight| weight == 0.0).count(),
    );
    Ok(())
}
