//! Working on the memory and the streams of other libraries.

mod cudarc;
mod dlpack;
mod foreign;

use rocprim_tests::harness::Suite;

pub fn register(suite: &mut Suite) {
    #[cfg(feature = "cuda")]
    cudarc::register(suite);
    dlpack::register(suite);
    foreign::register(suite);
}
