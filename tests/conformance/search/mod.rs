//! Searches in sorted keys.

mod bounds;

use rocprim_tests::harness::Suite;

pub fn register(suite: &mut Suite) {
    bounds::register(suite);
}
