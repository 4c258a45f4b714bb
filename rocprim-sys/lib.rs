//! Raw bindings to `rocprim_shim.h`, a C interface to rocPRIM's sort, scan and reduce.
//!
//! Most programs want the safe `rocprim` crate. The header states each function's contract.
//!
//! A dependent's build script finds the header in the folder `DEP_ROCPRIM_SHIM_INCLUDE`. Where the
//! shim is compiled it also gets, for kernels of its own, `DEP_ROCPRIM_SHIM_PLATFORM` (`rocm` or `cuda`),
//! `DEP_ROCPRIM_SHIM_COMPILER`, and separated by spaces, `DEP_ROCPRIM_SHIM_TARGETS` and the
//! `DEP_ROCPRIM_SHIM_FLAGS` that compile for them. If ROCm is outside `/usr`, then
//! `DEP_ROCPRIM_SHIM_VENDOR_INCLUDE` lists the folders of its headers, as `PATH` would, and
//! `DEP_ROCPRIM_SHIM_RPATH` is the folder of its runtime, for a program's rpath.
//!
//! | Feature | Effect |
//! |---|---|
//! | `rocm` | Builds the shim on rocPRIM with hipcc, and links it. |
//! | `cuda` | Builds the shim on CUB with nvcc, and links it. |
//! | `bindgen` | Generates the bindings in place of the checked-in ones. |
//!
//! With neither `rocm` nor `cuda`, the functions are declared and nothing is linked.
#![no_std]
#![allow(non_camel_case_types, missing_docs, clippy::undocumented_unsafe_blocks)]

pub mod headers;

#[cfg(generated_bindings)]
include!(concat!(env!("OUT_DIR"), "/bindings.rs"));
#[cfg(not(generated_bindings))]
include!("bindings.rs");
