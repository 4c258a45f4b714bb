//! Devices, streams, events, buffers, memory, transfers, graphs and the driver.

mod budget;
mod buffers;
mod defects;
mod devices;
mod driver;
pub mod graphs;
pub mod integrated;
mod memory;
mod scratch;
mod streams;
mod transfers;

use rocprim_tests::harness::Suite;

pub fn register(suite: &mut Suite) {
    budget::register(suite);
    buffers::register(suite);
    defects::register(suite);
    devices::register(suite);
    driver::register(suite);
    #[cfg(any(feature = "rocm", feature = "cuda"))]
    graphs::register(suite);
    integrated::register(suite);
    memory::register(suite);
    scratch::register(suite);
    streams::register(suite);
    transfers::register(suite);
}
