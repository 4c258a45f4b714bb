//! The sort of the host's slices.

mod devices;
mod failures;
mod integrated;
mod records;
mod sorting;

use rocprim_tests::harness::Suite;

pub fn register(suite: &mut Suite) {
    devices::register(suite);
    failures::register(suite);
    integrated::register(suite);
    sorting::register(suite);
}
