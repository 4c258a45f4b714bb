//! Raw bindings to `rocprim_shim.h`, a C interface to rocPRIM's sort, scan and reduce.
//!
//! Most programs want the safe `rocprim` crate. The header states each function's contract.
//!
//! The build script of a dependent crate finds the header in the folder `DEP_ROCPRIM_SHIM_INCLUDE`.
//! When the shim is compiled from source, the script also gets these variables, with which it can
//! compile its own kernels:
//! - `DEP_ROCPRIM_SHIM_PLATFORM`: `rocm` or `cuda`.
//! - `DEP_ROCPRIM_SHIM_COMPILER`: the GPU compiler.
//! - `DEP_ROCPRIM_SHIM_TARGETS`: the GPU targets, separated by spaces.
//! - `DEP_ROCPRIM_SHIM_FLAGS`: the compiler's flags for those targets, separated by spaces.
//!
//! In a build for both vendors, these describe AMD's toolchain.
//!
//! If ROCm is installed outside `/usr`, there are two more variables:
//! - `DEP_ROCPRIM_SHIM_VENDOR_INCLUDE`: the folders of ROCm's headers, separated as in `PATH`.
//! - `DEP_ROCPRIM_SHIM_RPATH`: the folder of the HIP runtime, for the rpath of a program that calls
//!   HIP itself.
//!
//! | Feature | Effect |
//! |---|---|
//! | `rocm` | Builds the shim on rocPRIM with hipcc, and links it. |
//! | `cuda` | Builds the shim on CUB with nvcc, and links it. |
//! | `bindgen` | Generates the bindings in place of the checked-in ones. |
//!
//! With both `rocm` and `cuda`, the shim serves the GPUs of both vendors. With neither, the
//! functions are declared and nothing is linked.
#![no_std]
#![allow(non_camel_case_types, missing_docs, clippy::undocumented_unsafe_blocks)]

#[cfg(any(feature = "rocm", feature = "cuda"))]
pub mod headers;

#[cfg(generated_bindings)]
include!(concat!(env!("OUT_DIR"), "/bindings.rs"));
#[cfg(not(generated_bindings))]
include!("bindings.rs");
