//! Makes every Rust example of the README and the docs a doctest.
#![cfg(doctest)]

#[doc = include_str!("../../README.md")]
struct Readme;

#[doc = include_str!("../../docs/concepts.md")]
struct Concepts;

#[doc = include_str!("../../docs/slices.md")]
struct Slices;

#[doc = include_str!("../../docs/closures.md")]
struct Closures;

#[doc = include_str!("../../docs/porting.md")]
struct Porting;

#[doc = include_str!("../../docs/interop.md")]
struct Interop;
