//! Top-k and top-p filtering of a language model's bf16 logits, and the draw of a token for each row.
//! The full size is `sampling 64`.

use anyhow::{Result, ensure};
use clap::Parser;
use rocprim::op::{Max, Sum};
use rocprim::{Arithmetic, Device, DeviceVec, Segments, Stream, bf16};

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
) -> Result<[DeviceVec<u32>; 3]> {
    let count = draws.len();
    let (rows, best, one_each) =
        (Segments::rows(count, VOCABULARY)?, Segments::rows(count, K)?, Segments::rows(count, 1)?);
    let (scores, tokens) = stream.sort().descending().within(&rows).top(K, logits)?;

    // The softmax of those, as a running total.
    let mut scores = scores.cast::<f32>()?;
    let peaks = stream.reduce(Max).within(&best).run(&scores)?;
    stream.apply(Arithmetic::Subtract).within(&best).run_in_place(&mut scores, &peaks)?;
    let mut mass = stream.scan(Sum).within(&best).inclusive(&stream.exp(&scores)?)?;
    let totals = stream.reduce(Max).within(&best).run(&mass)?;
    stream.apply(Arithmetic::Divide).within(&best).run_in_place(&mut mass, &totals)?;

    let search = stream.search().within(&best, &one_each).assume_sorted();
    let starts = stream.scan(Sum).exclusive(&stream.filled(count, K as u32)?, 0)?;
    let flat = |positions| stream.apply(Arithmetic::Add).run(positions, &starts);
    let last = search.lower_bound(&mass, &stream.filled(count, P)?)?;
    let targets =
        stream.apply(Arithmetic::Multiply).run(draws, &stream.gather(&mass, &flat(&last)?)?)?;
    let picked = stream.gather(&tokens, &flat(&search.lower_bound(&mass, &targets)?)?)?;
    Ok([tokens, last, picked])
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
    let [tokens, last, picked] = sample(&stream, &inputs.0, &inputs.1)?;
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
