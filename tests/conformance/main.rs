//! The conformance suite. It runs unchanged on whichever back end is built.

mod budget;
mod buffers;
mod by_index;
mod closures;
mod cudarc;
mod devices;
mod distribution;
mod dlpack;
mod driver;
mod elementwise;
mod faults;
mod float_folds;
mod folds;
mod foreign;
mod graphs;
mod guards;
mod histogram;
mod huge;
mod integrated;
mod jobs;
mod lengths;
mod memory;
mod methods;
mod moves;
mod options;
mod order;
mod paths;
mod permute;
mod refusals;
mod reports;
mod runs;
mod sample;
mod segments;
mod select;
mod sequences;
mod slices;
mod sort;
mod streams;
mod top;
mod transfers;
mod transpose;
mod tuning;
mod waits;

fn main() -> std::process::ExitCode {
    // SAFETY: there is no other thread yet.
    unsafe { rocprim_tests::harness::use_built_in_tuning_unless_asked() };
    let mut suite = rocprim_tests::harness::Suite::default();
    for register in [
        budget::register,
        buffers::register,
        by_index::register,
        closures::register,
        #[cfg(feature = "cuda")]
        cudarc::register,
        devices::register,
        distribution::register,
        dlpack::register,
        driver::register,
        elementwise::register,
        faults::register,
        float_folds::register,
        folds::register,
        foreign::register,
        #[cfg(any(feature = "rocm", feature = "cuda"))]
        graphs::register,
        guards::register,
        histogram::register,
        huge::register,
        integrated::register,
        #[cfg(any(feature = "rocm", feature = "cuda"))]
        jobs::register,
        lengths::register,
        memory::register,
        methods::register,
        moves::register,
        options::register,
        order::register,
        paths::register,
        permute::register,
        refusals::register,
        reports::register,
        runs::register,
        sample::register,
        segments::register,
        select::register,
        sequences::register,
        slices::register,
        sort::register,
        streams::register,
        top::register,
        transfers::register,
        transpose::register,
        tuning::register,
        #[cfg(any(feature = "rocm", feature = "cuda"))]
        waits::register,
    ] {
        register(&mut suite);
    }
    suite.run()
}
