//! The groups `wide` and `wide-host`: every public algorithm, on random cases, beside the array libraries of
//! Python. A new seed gives new cases, so the crate cannot be tuned to them.

mod case;
mod inputs;
mod ours;
mod summary;

use std::fs;
use std::time::Instant;

use anyhow::{Result, bail, ensure};
use rocprim::{Backend, Device, Stream, bf16, f16};
use serde_json::json;

use self::case::{Call, Case};
use self::inputs::{Inputs, Number};
use self::ours::{Ours, Outcome};
use crate::python::Script;
use crate::report::{Report, Timing, median};

const LONGEST: usize = 100_000_000;
/// A longer result is compared at evenly spaced positions.
const MOST_COMPARED: usize = 1 << 18;
/// Each side repeats a call until the repeats have taken this long, or are this many.
const BUDGET_MS: f64 = 10.0;
const MOST_ROUNDS: usize = 51;

/// Whether our result agrees with a peer's.
fn agrees(case: &Case, ours: &[f64], theirs: &[f64]) -> bool {
    let precision = match case.ty {
        "bf16" => 1e-2,
        "f16" => 2e-3,
        "f32" => 1e-4,
        "f64" => 1e-10,
        _ => 0.0,
    };
    let largest = theirs.iter().fold(0.0, |largest: f64, number| largest.max(number.abs()));
    let tolerance = |expected: f64| match case.call {
        Call::Sum
        | Call::RaggedSum
        | Call::RunningSum
        | Call::SumByKey
        | Call::SumByIndex
        | Call::SumRowsByIndex
        | Call::SumColumns
        | Call::RunningSumColumns
        | Call::Dot => 10.0 * precision * largest.max((case.len() as f64).sqrt()),
        Call::Exp | Call::Softmax | Call::Map => precision * expected.abs(),
        Call::Probabilities => 1e-4 * expected,
        // A peer rounds the samples that are near an edge, and so may count them in the next bin.
        Call::Histogram => 4.0 + 0.02 * expected,
        // The peers draw other random numbers, so `are_among_top_k` checks the tokens.
        Call::Sample => case.row_len as f64,
        _ => 0.0,
    };
    ours.iter().zip(theirs).all(|(&got, &expected)| (got - expected).abs() <= tolerance(expected))
}

/// Whether each of the tokens, which are those of every `step`-th row, is among the greatest k of its row.
fn are_among_top_k<T: Number>(case: &Case, logits: &[T], tokens: &[f64], step: usize) -> bool {
    logits.chunks(case.row_len).step_by(step).zip(tokens).all(|(row, &token)| {
        let greater_than = |drawn: &T| row.iter().filter(|&logit| logit > drawn).count();
        row.get(token as usize).is_some_and(|drawn| greater_than(drawn) < case.count)
    })
}

/// The sums by index in `f64`. The peers add each element to a running total in its own type, which drifts.
fn sums_by_index<T: Number>(stream: &Stream, case: &Case, inputs: &Inputs<T>) -> Result<Vec<f64>> {
    let width = inputs.x.len() / inputs.indices.len();
    let mut sums = vec![0.0; case.count * width];
    for (row, &index) in inputs.x.numbers(stream, 1)?.chunks(width).zip(&inputs.indices) {
        sums[index as usize * width..].iter_mut().zip(row).for_each(|(sum, number)| *sum += number);
    }
    Ok(sums)
}

/// The exact counts of a histogram. A peer may count a whole run of equal samples in the next bin.
fn even_counts<T: Number>(stream: &Stream, case: &Case, inputs: &Inputs<T>) -> Result<Vec<f64>> {
    let (bins, mut counts) = (case.count as i64, vec![0.0; case.count]);
    for sample in inputs.x.numbers(stream, 1)? {
        // The bins cover -4..=4.
        let bin = ((sample * bins as f64).floor() as i64 + 4 * bins) / 8;
        counts[bin.min(bins - 1) as usize] += 1.0;
    }
    Ok(counts)
}

fn measure<T: Number>(stream: &Stream, case: &Case, peers: &mut Script) -> Result<Option<Timing>> {
    let inputs = Inputs::<T>::of(case);
    let ours = Ours::new(stream, case, &inputs)?;
    ours.prepare();
    let first = ours.run()?;
    let (len, step) = (first.len(), first.len().div_ceil(MOST_COMPARED).max(1));
    let numbers = first.numbers(stream, step)?;
    drop(first);
    ensure!(
        case.call != Call::Sample || are_among_top_k(case, &inputs.x, &numbers, step),
        "a token is past the top k"
    );
    let mut samples = Vec::new();
    while samples.len() < MOST_ROUNDS && samples.iter().sum::<f64>() < BUDGET_MS {
        ours.prepare();
        let start = Instant::now();
        ours.run()?;
        stream.synchronize()?;
        samples.push(start.elapsed().as_secs_f64() * 1e3);
    }

    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join("x"), bytemuck::cast_slice(&inputs.x))?;
    fs::write(folder.path().join("y"), bytemuck::cast_slice(&inputs.y))?;
    fs::write(folder.path().join("indices"), bytemuck::cast_slice(&inputs.indices))?;
    let question = json!({
        "call": format!("{:?}", case.call), "type": case.ty, "rows": case.rows, "row_len": case.row_len,
        "count": case.count, "descending": case.is_descending, "folder": folder.path(), "step": step,
        "budget_ms": BUDGET_MS, "most_rounds": MOST_ROUNDS,
    });
    let mut answers: Vec<(f64, String, usize)> = serde_json::from_str(&peers.ask(&question)?)?;
    answers.sort_by(|a, b| a.0.total_cmp(&b.0));
    // A peer with another result, such as a sum that has lost its precision, has not done the same job.
    for (baseline_ms, baseline, their_len) in &answers {
        let theirs: Vec<f64> =
            bytemuck::pod_collect_to_vec(&fs::read(folder.path().join(baseline))?);
        if *their_len == len && agrees(case, &numbers, &theirs) {
            let (baseline, baseline_ms) = (baseline.clone(), *baseline_ms);
            return Ok(Some(Timing {
                ours_ms: median(samples),
                baseline,
                baseline_ms,
                scratch: None,
            }));
        }
    }
    if !answers.is_empty() {
        let exact = match case.call {
            Call::SumByIndex | Call::SumRowsByIndex => sums_by_index(stream, case, &inputs)?,
            Call::Histogram => even_counts(stream, case, &inputs)?,
            _ => bail!("no peer has our result"),
        };
        let exact: Vec<f64> = exact.into_iter().step_by(step).collect();
        ensure!(agrees(case, &numbers, &exact), "our result is neither a peer's nor the exact one");
    }
    Ok(None)
}

fn measure_case(stream: &Stream, case: &Case, peers: &mut Script) -> Result<Option<Timing>> {
    match case.ty {
        "u8" => measure::<u8>(stream, case, peers),
        "i32" => measure::<i32>(stream, case, peers),
        "i64" => measure::<i64>(stream, case, peers),
        "f16" => measure::<f16>(stream, case, peers),
        "bf16" => measure::<bf16>(stream, case, peers),
        "f32" => measure::<f32>(stream, case, peers),
        "f64" => measure::<f64>(stream, case, peers),
        other => bail!("no type {other}"),
    }
}

fn run_group(report: &mut Report, device: &Device, cases: &[Case]) -> Result<()> {
    let (group, place) =
        if device.backend() == Backend::Host { ("wide-host", "cpu") } else { ("wide", "cuda") };
    let wanted: Vec<(&Case, String)> = cases
        .iter()
        .map(|case| (case, format!("{} {case}", case.family)))
        .filter(|(_, name)| report.wants(group, name))
        .collect();
    if wanted.is_empty() {
        return Ok(());
    }
    let mut peers = Script::start(include_str!("../../wide_peers.py"), &[place])?;
    let (stream, mut ratios) = (device.stream()?, Vec::new());
    for (case, name) in wanted {
        report.case(device, group, &name, || {
            let timing = measure_case(&stream, case, &mut peers)?;
            ratios.extend(timing.iter().map(|timing| (case, timing.baseline_ms / timing.ours_ms)));
            Ok(timing)
        })?;
    }
    summary::print(group, ratios);
    Ok(())
}

/// Runs `count` cases on the first GPU, and `host_count` cases on the host.
pub fn run(
    report: &mut Report,
    [count, host_count]: [usize; 2],
    seed: u64,
    shrink: u32,
) -> Result<()> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let cases: Vec<Case> = (0..count.max(host_count))
        .map(|number| Case::draw(&mut rng, number, LONGEST >> shrink))
        .collect();
    if count != 0 {
        run_group(report, &Device::gpu(0)?, &cases[..count])?;
    }
    run_group(report, &Device::host(), &cases[..host_count])
}
