//! A GPU's thresholds, and tuning them.

mod integrated;
mod thresholds;

use rocprim_tests::harness::Suite;

pub fn register(suite: &mut Suite) {
    integrated::register(suite);
    thresholds::register(suite);
}
