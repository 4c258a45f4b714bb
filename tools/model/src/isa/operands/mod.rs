//! Operands with a type: each is checked once, when its instruction is decoded, and then read or
//! written many times.

mod scalar;
mod vector;

pub use scalar::{MaskDestination, ScalarDestination, ScalarSource};
pub use vector::{Destination, Source, vgpr};
