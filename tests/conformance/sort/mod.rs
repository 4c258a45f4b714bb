//! Sorts and merges.

mod bits;
pub mod case;
mod columns;
mod counting;
mod device_lengths;
mod distribution;
mod guards;
mod is_sorted;
mod merge;
mod methods;
mod nans;
mod network;
mod ordered;
mod refusals;
mod sample_sort;
mod scratch;
mod segmented;
mod thresholds;
mod values;
mod whole;

use rocprim_tests::harness::Suite;

pub fn register(suite: &mut Suite) {
    bits::register(suite);
    columns::register(suite);
    counting::register(suite);
    device_lengths::register(suite);
    distribution::register(suite);
    guards::register(suite);
    is_sorted::register(suite);
    merge::register(suite);
    methods::register(suite);
    nans::register(suite);
    network::register(suite);
    ordered::register(suite);
    refusals::register(suite);
    sample_sort::register(suite);
    scratch::register(suite);
    segmented::register(suite);
    thresholds::register(suite);
    values::register(suite);
    whole::register(suite);
}
