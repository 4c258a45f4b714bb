//! Users' closures. The emulator has no run-time compiler, so on it these are skipped.

mod by_index;
mod cache;
mod chains;
mod compiler;
mod device_lengths;
mod expand;
mod expressions;
mod faults;
mod float_folds;
mod folds;
mod graphs;
mod loans;
mod long;
mod numbers;
mod pairs;
mod random_programs;
mod recipes;
mod refusals;
mod sorts;
mod starts;
mod steps;
mod syntax;
mod totals;

use anyhow::Result;
use bytemuck::{Pod, Zeroable};
use rocprim::expr::Record;
use rocprim_tests::harness::{Suite, Test, needs};

pub fn register(suite: &mut Suite) {
    by_index::register(suite);
    cache::register(suite);
    chains::register(suite);
    compiler::register(suite);
    device_lengths::register(suite);
    expand::register(suite);
    expressions::register(suite);
    faults::register(suite);
    float_folds::register(suite);
    folds::register(suite);
    #[cfg(any(feature = "rocm", feature = "cuda"))]
    graphs::register(suite);
    loans::register(suite);
    long::register(suite);
    pairs::register(suite);
    random_programs::register(suite);
    recipes::register(suite);
    refusals::register(suite);
    sorts::register(suite);
    starts::register(suite);
    syntax::register(suite);
    totals::register(suite);
}

/// As `for_types!`, which would skip the types that `ROCPRIM_TYPES` leaves out. A closure takes those too.
macro_rules! add_for_each {
    ($suite:expr, $test:ident) => {
        add_for_each!($suite, $test: u8, i8, u16, i16, u32, i32, u64, i64, f16, bf16, f32, f64)
    };
    ($suite:expr, $test:ident: $($t:ty),*) => {{ $($suite.add($test::<$t>);)* }};
}
use add_for_each;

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
