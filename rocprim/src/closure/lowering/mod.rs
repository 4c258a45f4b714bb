//! Lowers the graph that a user's closures traced to the program and the job that a back end runs.

mod associativity;
pub(super) mod call;
mod extract;
pub(super) mod fold;
pub(super) mod item;
pub(super) mod ordering;
mod recipe;
pub(super) mod stages;
