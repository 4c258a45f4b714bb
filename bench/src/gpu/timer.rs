//! Times calls in turn, so that a drifting clock treats them alike.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

use anyhow::Result;
use rocprim::Stream;

use super::baseline::Baseline;
use crate::report::{Timing, median};

#[derive(Clone, Copy, PartialEq)]
pub enum Clock {
    /// Events around the call. Before each, a fill larger than any cache evicts the data, and lets
    /// the host queue the call before the device reaches it.
    Device,
    /// The host's, around the call and a wait.
    Host,
}

pub type Timed<'a> = &'a mut dyn FnMut() -> Result<()>;

static ONCE: AtomicBool = AtomicBool::new(false);

/// From now on there is no warm-up, no eviction and no repetition.
pub fn run_each_call_once() {
    ONCE.store(true, Relaxed);
}

pub fn evicted_bytes(stream: &Stream) -> Result<usize> {
    if ONCE.load(Relaxed) {
        return Ok(0);
    }
    Ok(stream.device().memory()?.map_or(0, |memory| memory.total / 128).min(512 << 20))
}

/// The median milliseconds of each call, after one warm-up.
pub fn time<const N: usize>(
    stream: &Stream,
    clock: Clock,
    mut calls: [Timed<'_>; N],
) -> Result<[f64; N]> {
    const BUDGET_MS: f64 = 60.0;
    let mut evict =
        stream.zeros::<u8>(if clock == Clock::Device { evicted_bytes(stream)? } else { 0 })?;
    let mut once = |call: &mut Timed<'_>| -> Result<f64> {
        if clock == Clock::Host {
            let start = Instant::now();
            call()?;
            stream.synchronize()?;
            return Ok(start.elapsed().as_secs_f64() * 1e3);
        }
        evict.fill(0)?;
        let start = stream.record()?;
        call()?;
        Ok(stream.record()?.duration_since(&start)?.as_secs_f64() * 1e3)
    };
    let mut first = [0.0; N];
    for (call, ms) in calls.iter_mut().zip(&mut first) {
        *ms = once(call)?;
    }
    if ONCE.load(Relaxed) {
        return Ok(first);
    }
    let most = if clock == Clock::Host { 301 } else { 31 };
    let mut samples = [const { Vec::<f64>::new() }; N];
    for round in 0..most {
        for (call, samples) in calls.iter_mut().zip(&mut samples) {
            let spent: f64 = samples.iter().sum();
            if spent < BUDGET_MS || (round < 3 && spent < 5.0 * BUDGET_MS) {
                samples.push(once(call)?);
            }
        }
    }
    Ok(samples.map(median))
}

/// Times our call beside a baseline.
pub fn versus(
    stream: &Stream,
    clock: Clock,
    mut ours: impl FnMut() -> rocprim::Result<()>,
    baseline: &mut Baseline,
) -> Result<Timing> {
    ours()?;
    let scratch = Some([stream.scratch_bytes(), baseline.scratch()]);
    let [ours_ms, baseline_ms] =
        time(stream, clock, [&mut || Ok(ours()?), &mut || baseline.run()])?;
    Ok(Timing { ours_ms, baseline: baseline.name.into(), baseline_ms, scratch })
}

/// Times two runs of `call` by the host's clock, each with a wait. The second run is the baseline.
pub fn first_versus_second(
    stream: &Stream,
    mut call: impl FnMut() -> Result<()>,
) -> Result<Option<Timing>> {
    let mut timed = || {
        let start = Instant::now();
        call()?;
        stream.synchronize()?;
        anyhow::Ok(start.elapsed().as_secs_f64() * 1e3)
    };
    Ok(Some(Timing {
        ours_ms: timed()?,
        baseline: "the second call".into(),
        baseline_ms: timed()?,
        scratch: None,
    }))
}
