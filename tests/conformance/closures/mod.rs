//! Users' closures. The emulator has no run-time compiler, so on it these are skipped.

mod chains;
mod compiler;
mod expressions;
mod folds;
mod graphs;
mod loans;
mod numbers;
mod refusals;
mod sorts;

use anyhow::Result;
use bytemuck::{Pod, Zeroable};
use rocprim::expr::Record;
use rocprim_tests::harness::{Suite, Test, needs};

pub fn register(suite: &mut Suite) {
    chains::register(suite);
    compiler::register(suite);
    expressions::register(suite);
    folds::register(suite);
    #[cfg(any(feature = "rocm", feature = "cuda"))]
    graphs::register(suite);
    loans::register(suite);
    refusals::register(suite);
    sorts::register(suite);
}

pub fn needs_closures(t: &Test) -> Result<()> {
    needs(!t.is_emulator(), "a run-time compiler")
}

/// Lengths around the tiles of the kernels, and the blocks and chunks of the host.
fn lengths(t: &Test) -> Vec<usize> {
    let longest = t.scaled(20_011, 100_003, 5_000_011);
    vec![0, 1, 2, 31, 257, 512, 1024, 4097, 8192, 16_384, 16_385, longest]
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable, Record)]
#[repr(C)]
struct Hit {
    score: f32,
    id: u32,
}

fn random_hits(t: &mut Test, len: usize) -> Vec<Hit> {
    (0..len).map(|_| Hit { score: t.rng.i32(-40..40) as f32 / 4.0, id: t.rng.u32(..) }).collect()
}
