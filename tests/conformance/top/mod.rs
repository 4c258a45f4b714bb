//! Top-k and `nth`.

mod padded;
mod paths;
mod results;

use rocprim_tests::harness::Suite;

pub fn register(suite: &mut Suite) {
    padded::register(suite);
    paths::register(suite);
    results::register(suite);
}
