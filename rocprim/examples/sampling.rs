//! Top-k and top-p filtering of a language model's bf16 logits, and the draw of a token for each row.
//! The full size is `sampling 64`.

use anyhow::{Result, ensure};
use clap::Parser;
use rocprim::expr::Expr;
use rocprim::{Device, DeviceVec, Segments, Stream, bf16};

const VOCABULARY: usize = 128_256;
const K: usize = 50;
const P: f32 = 0.9;

#[derive(Parser)]
struct Arguments {
    /// Rows of logits.
    #[arg(default_value_t = 8, value_parser = clap::value_parser!(u16).range(1..))]
    rows: u16,
}

/// For each row: its K best tokens, the position of the last of them in the nucleus, and the token
/// that its `draw`, from 0 to 1, picks from the nucleus.
fn sample(
    stream: &Stream,
    logits: &DeviceVec<bf16>,
    draws: &DeviceVec<f32>,
) -> Result<(DeviceVec<u32>, DeviceVec<u64>, DeviceVec<u32>)> {
    let (count, k) = (draws.len(), K as u64);
    let (rows, best) = (Segments::rows(count, VOCABULARY)?, Segments::rows(count, K)?);
    let (scores, tokens) = stream.sort().descending().within(&rows).top(K, logits)?;

    // The running total of the softmax's weights. A row's first score is its greatest.
    let score = |i: Expr<u64>| scores.get_or(i, bf16::ZERO).cast::<f32>();
    let each = stream.indices(count * K).within(&best);
    let weights = each.clone().map(|i| (score(i) - score(i / k * k)).exp());
    let totals = weights.scan(0.0, |a, b| a + b).collect()?;
    let total = |i: Expr<u64>| totals.get_or(i, 0.0);

    let last = each.clone().position(|i| total(i).ge(P * total(i / k * k + (k - 1))))?;
    let target = |row: Expr<u64>| draws.get_or(row, 0.0) * total(row * k + last.get_or(row, 0));
    let places = each.position(|i| total(i).ge(target(i / k)))?;
    let picked = places
        .iter()
        .enumerate()
        .map(|(row, place)| tokens.get_or(row * k + place, 0))
        .collect()?;
    Ok((tokens, last, picked))
}

fn main() -> Result<()> {
    let (count, mut rng) = (usize::from(Arguments::parse().rows), fastrand::Rng::with_seed(1));
    let logits: Vec<bf16> =
        (0..count * VOCABULARY).map(|_| bf16::from_f32(-2.0 * (1.0 - rng.f32()).ln())).collect();
    let draws: Vec<f32> = (0..count).map(|_| rng.f32()).collect();

    let stream = Device::best()?.stream()?;
    let inputs = (stream.upload(&logits)?, stream.upload(&draws)?);
    // The first run also loads kernels and allocates.
    sample(&stream, &inputs.0, &inputs.1)?;
    let start = stream.record()?;
    let (tokens, last, picked) = sample(&stream, &inputs.0, &inputs.1)?;
    let took = stream.record()?.duration_since(&start)?;
    let (tokens, last, picked) = (tokens.to_vec()?, last.to_vec()?, picked.to_vec()?);

    for (row, logits) in logits.chunks(VOCABULARY).enumerate() {
        let mut order: Vec<u32> = (0..VOCABULARY as u32).collect();
        order.sort_by(|&a, &b| logits[b as usize].total_cmp(&logits[a as usize]));
        ensure!(tokens[row * K..][..K] == order[..K], "the top {K} of row {row} differ");
        let weights: Vec<f64> =
            order[..K].iter().map(|&token| logits[token as usize].to_f64().exp()).collect();
        let mass = |end: usize| weights[..end].iter().sum::<f64>() / weights.iter().sum::<f64>();
        // Where the running total passes the target, give or take the rounding of f32.
        let passes = |at: usize, target: f64| {
            at < K && mass(at) <= target + 1e-5 && target - 1e-5 <= mass(at + 1)
        };
        let (last, at) =
            (last[row] as usize, order.iter().take_while(|&&token| token != picked[row]).count());
        ensure!(passes(last, P.into()), "the nucleus of row {row} differs");
        ensure!(
            passes(at, f64::from(draws[row]) * mass(last + 1)),
            "the token of row {row} differs"
        );
    }
    println!("{count} x {VOCABULARY} logits in {took:?} on {}", stream.device());
    println!("row 0 keeps {} tokens and picks {}; all rows match the host", last[0] + 1, picked[0]);
    Ok(())
}
