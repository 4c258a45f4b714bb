//! Top-k and `nth`.

mod each;
mod padded;
mod paths;
mod results;

use rocprim_tests::harness::Suite;

pub fn register(suite: &mut Suite) {
    each::register(suite);
    padded::register(suite);
    paths::register(suite);
    results::register(suite);
}
