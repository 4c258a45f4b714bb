//! Makes doctests of the Rust examples that `rocprim::guide` does not test.
#![cfg(doctest)]

#[doc = include_str!("../../README.md")]
struct Readme;

#[doc = include_str!("../../docs/interop.md")]
struct Interop;
