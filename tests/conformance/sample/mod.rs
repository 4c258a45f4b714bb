//! Sampling tokens from rows of logits.

mod calls;
mod draws;
mod parameters;
mod probabilities;
mod reference;

use rocprim_tests::harness::Suite;

pub fn register(suite: &mut Suite) {
    draws::register(suite);
    parameters::register(suite);
    probabilities::register(suite);
}
