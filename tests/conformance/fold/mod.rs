//! Scans and reductions: whole, within segments, by key and by index.

mod along;
mod by_index;
mod by_key;
mod device_lengths;
pub mod float_checks;
mod floats;
mod guards;
mod reversed;
mod scans_and_reductions;

use rocprim_tests::harness::Suite;

pub fn register(suite: &mut Suite) {
    along::register(suite);
    by_index::register(suite);
    by_key::register(suite);
    device_lengths::register(suite);
    floats::register(suite);
    guards::register(suite);
    reversed::register(suite);
    scans_and_reductions::register(suite);
}
