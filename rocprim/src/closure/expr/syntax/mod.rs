//! The calls that `expr!` and `#[traced]` rewrite Rust's syntax into. This module is not a part of
//! the API.
//!
//! The generated code runs once, on the host, and passes through every branch and every loop body
//! once. Each call here checks its own use, so a hand-written call can only fail the trace.

mod branch;
mod index;
mod lift;
mod scope;
mod variable;

pub use branch::Branch;
pub use index::Indexed;
pub use lift::{Dividend, Fits, Lift};
pub use scope::{CountedLoop, Scope};
pub use variable::Variable;

/// The traits whose methods the generated code calls.
pub mod methods {
    pub use super::index::Indexed as _;
    pub use super::lift::{DivideOther as _, LiftOther as _, LiftSize as _};
}
