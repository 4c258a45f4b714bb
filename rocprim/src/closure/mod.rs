//! Algorithms that run your own closures on the device.
//!
//! | To | See |
//! |---|---|
//! | Map, filter, scan and reduce in one fused chain | [`iter`], which starts at [`Buffer::iter`](crate::Buffer::iter) |
//! | Change each element in place | [`Buffer::update`](crate::Buffer::update) |
//! | Sort by a key or by a comparison | [`Sort::by_key`](crate::Sort::by_key), [`Sort::by`](crate::Sort::by) |
//! | Learn what a closure can compute | [`expr`](mod@expr) |
//!
//! [The guide](crate::guide::closures) has recipes and limits.

// A closure passes through these modules in turn. `expr` traces the closure into a graph. `iter`
// and `sort` hold the calls that users make. `lowering` extracts a `program` from the graph, and
// packs the program and its arguments into a `job`. `host` interprets the program, and `gpu`
// compiles it. `cache` keeps the compiled code for later processes.
mod cache;
pub mod expr;
#[cfg(gpu)]
mod gpu;
mod host;
pub mod iter;
mod job;
mod lowering;
mod program;
mod sort;

pub use self::cache::ClosureCache;
use crate::Device;

impl Device {
    /// The number of programs that this process has compiled for the device from
    /// [closures](crate::iter). If the number keeps rising, some closure records different
    /// operations on each call. A program that was loaded from the [`ClosureCache`] does not count.
    /// The host back end compiles no programs.
    pub fn closures_compiled(&self) -> usize {
        #[cfg(gpu)]
        if let Some(index) = self.index() {
            return gpu::programs::count_compiled(index as i32);
        }
        0
    }
}
