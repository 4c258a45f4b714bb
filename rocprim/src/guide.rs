//! The manual. A path such as `interop/sort.c` names a file of the repository.
//!
//! | Page | Topic |
//! |---|---|
//! | [`building`] | Installing, features, environment variables, build times and build errors |
//! | [`shipping`] | One program for any machine: its size, the GPU's runtime, compiled closures and containers |
//! | [`concepts`] | Streams, buffers and segments, and which calls allocate or wait |
//! | [`slices`] | Sorting a `Vec` of any size, on one GPU, on several, or across MPI ranks |
//! | [`closures`] | Your own maps, filters, scans, reductions and sort keys, with branches and loops |
//! | [`results`] | The exact rules for ties, NaNs, rounding and sampling, and the size limits |
//! | [`porting`] | The equivalent of each call of rocPRIM, hipCUB and PyTorch |
//! | [`frameworks`] | Sorts, top-k and sampling on the tensors of candle and burn |
//! | [`interop`] | Your own kernels, hip-sys, cudarc, DLPack, graphs and C |
//! | [`support`] | Which GPUs and releases have been compiled for, simulated or run |
//! | [`performance`] | Measurements, and how to repeat them |
//! | [`tuning`] | Timing each method on your card |

/// The targets of the links between pages.
///
/// A page defines each label that it uses at its foot, as a path for a git host. These definitions come before the page,
/// and Markdown takes a label's first definition. So a label that is added to a page must be added here too.
macro_rules! links {
    () => {
        "
[closure cache]: crate::guide::shipping#compiled-closures
[closure numbers]: crate::guide::closures#numbers
[closure times]: crate::guide::performance#closures
[closures]: crate::guide::closures
[compiling]: crate::guide::closures#compiling
[dlpack]: crate::guide::interop#dlpack
[finding hip]: crate::guide::shipping#finding-hips-runtime
[frameworks]: crate::guide::frameworks
[graphs]: crate::guide::interop#graphs
[hangs]: crate::guide::support#where-rocprim-can-hang
[interop]: crate::guide::interop
[iter]: crate::iter::Iter
[own hip calls]: crate::guide::building#programs-that-call-hip-themselves
[record]: crate::expr::Record
[results]: crate::guide::results
[run-time compiler]: crate::guide::building#the-run-time-compiler
[shipping]: crate::guide::shipping
[size limits]: crate::guide::results#limits
[slices]: crate::guide::slices
[support]: crate::guide::support
[the model]: crate::guide::support#the-model
[tuning]: crate::guide::tuning
[tuning file]: crate::guide::tuning#the-file
[vendor defects]: crate::guide::support#vendor-defects
[what auto does]: crate::guide::performance#what-auto-does
[which calls wait]: crate::guide::concepts#which-calls-wait
[with_total]: crate::iter::Iter::with_total
[work on amd]: crate::guide::performance#work-on-amd

"
    };
}

#[doc = links!()]
#[doc = include_str!("../docs/building.md")]
pub mod building {}

#[doc = links!()]
#[doc = include_str!("../docs/shipping.md")]
pub mod shipping {}

#[doc = links!()]
#[doc = include_str!("../docs/concepts.md")]
pub mod concepts {}

#[doc = links!()]
#[doc = include_str!("../docs/slices.md")]
pub mod slices {}

#[doc = links!()]
#[doc = include_str!("../docs/closures.md")]
pub mod closures {}

#[doc = links!()]
#[doc = include_str!("../docs/results.md")]
pub mod results {}

#[doc = links!()]
#[doc = include_str!("../docs/porting.md")]
pub mod porting {}

// The examples need candle and burn.
#[cfg(not(doctest))]
#[doc = links!()]
#[doc = include_str!("../docs/frameworks.md")]
pub mod frameworks {}

// An example needs the feature `dlpack`, so `tests/src/manual.rs` runs this page's doctests.
#[cfg(not(doctest))]
#[doc = links!()]
#[doc = include_str!("../docs/interop.md")]
pub mod interop {}

#[doc = links!()]
#[doc = include_str!("../docs/support.md")]
pub mod support {}

#[doc = links!()]
#[doc = include_str!("../docs/performance.md")]
pub mod performance {}

#[doc = links!()]
#[doc = include_str!("../docs/tuning.md")]
pub mod tuning {}
