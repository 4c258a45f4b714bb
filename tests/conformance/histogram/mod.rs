//! Histograms.

mod bincount;
mod bins;

use rocprim_tests::harness::Suite;

pub fn register(suite: &mut Suite) {
    bincount::register(suite);
    bins::register(suite);
}
