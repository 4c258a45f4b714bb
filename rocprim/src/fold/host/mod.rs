//! Scans and reductions on the CPU.

mod along;
mod by_index;
pub(crate) mod floats;
mod operators;
mod reduce;
mod scan;
mod scanner;
mod type_sets;
