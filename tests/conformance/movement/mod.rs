//! Gather, scatter, repeat, reverse and transpose.

mod gather_and_scatter;
mod inverse;
mod repeat;
mod transpose;

use rocprim_tests::harness::Suite;

pub fn register(suite: &mut Suite) {
    gather_and_scatter::register(suite);
    inverse::register(suite);
    repeat::register(suite);
    transpose::register(suite);
}
