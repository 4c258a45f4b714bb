//! Describing segments. Each family tests its own calls within them.

mod construction;
pub mod device_lengths;

use rocprim_tests::harness::Suite;

pub fn register(suite: &mut Suite) {
    construction::register(suite);
    device_lengths::register(suite);
}
