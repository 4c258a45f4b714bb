//! Ordinary inputs that could be far slower than their neighbours. Each is timed beside a neighbour or a peer.

mod counting;
mod moving;
mod sorting;
mod top;

use anyhow::Result;
use rocprim::Stream;

use super::Bench;
use super::timer::{Clock, time};
use super::torch::Torch;
use crate::report::Timing;

const GROUP: &str = "cliffs";
/// The length of most cases, as a power of two.
const POWER: u32 = 25;

/// Times the awkward call beside another of ours.
fn beside(
    stream: &Stream,
    mut awkward: impl FnMut() -> rocprim::Result<()>,
    name: &str,
    mut other: impl FnMut() -> rocprim::Result<()>,
) -> Result<Timing> {
    let [ours_ms, baseline_ms] =
        time(stream, Clock::Device, [&mut || Ok(awkward()?), &mut || Ok(other()?)])?;
    Ok(Timing { ours_ms, baseline: name.into(), baseline_ms, scratch: None })
}

pub fn run(bench: &mut Bench<'_>, torch: &mut Torch) -> Result<()> {
    sorting::run(bench)?;
    counting::run(bench)?;
    moving::run(bench, torch)?;
    top::run(bench, torch)
}
