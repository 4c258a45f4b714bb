//! Tests that run across the families of algorithms.

mod examples;
mod faults;
mod guards;
mod huge;
mod long_inputs;
mod refusals;
mod sequences;
mod twins;
mod waits;

use rocprim_tests::harness::Suite;

pub fn register(suite: &mut Suite) {
    #[cfg(any(feature = "rocm", feature = "cuda"))]
    examples::register(suite);
    faults::register(suite);
    guards::register(suite);
    huge::register(suite);
    long_inputs::register(suite);
    refusals::register(suite);
    sequences::register(suite);
    twins::register(suite);
    #[cfg(any(feature = "rocm", feature = "cuda"))]
    waits::register(suite);
}
