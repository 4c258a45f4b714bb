//! Casts, iota and element-wise arithmetic.

mod arithmetic;
mod cast;
mod iota;

use rocprim_tests::harness::Suite;

pub fn register(suite: &mut Suite) {
    arithmetic::register(suite);
    cast::register(suite);
    iota::register(suite);
}
