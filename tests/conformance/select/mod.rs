//! Selection, partition, runs and unique keys.

mod refusals;
pub mod runs;
mod selection;
mod unique;

use rocprim_tests::harness::Suite;

pub fn register(suite: &mut Suite) {
    refusals::register(suite);
    runs::register(suite);
    selection::register(suite);
    unique::register(suite);
}
