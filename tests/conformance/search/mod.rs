//! Searches in sorted keys, and the check that keys are sorted.

mod bounds;
mod is_sorted;

use rocprim_tests::harness::Suite;

pub fn register(suite: &mut Suite) {
    bounds::register(suite);
    is_sorted::register(suite);
}
