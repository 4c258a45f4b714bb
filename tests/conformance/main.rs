//! The conformance suite. It runs unchanged on whichever back end is built.

mod buffers;
mod devices;
mod faults;
mod folds;
mod foreign;
mod huge;
mod memory;
mod refusals;
mod reports;
mod segments;
mod sort;
mod streams;

fn main() -> std::process::ExitCode {
    let mut suite = rocprim_tests::harness::Suite::default();
    for register in [
        buffers::register,
        devices::register,
        faults::register,
        folds::register,
        foreign::register,
        huge::register,
        memory::register,
        refusals::register,
        reports::register,
        segments::register,
        sort::register,
        streams::register,
    ] {
        register(&mut suite);
    }
    suite.run()
}
