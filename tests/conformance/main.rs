//! The conformance suite. It runs unchanged on whichever back end is built.

mod buffers;
mod devices;
mod elementwise;
mod faults;
mod folds;
mod foreign;
mod histogram;
mod huge;
mod memory;
mod order;
mod paths;
mod permute;
mod refusals;
mod reports;
mod segments;
mod select;
mod sort;
mod streams;
mod transpose;

fn main() -> std::process::ExitCode {
    let mut suite = rocprim_tests::harness::Suite::default();
    for register in [
        buffers::register,
        devices::register,
        elementwise::register,
        faults::register,
        folds::register,
        foreign::register,
        histogram::register,
        huge::register,
        memory::register,
        order::register,
        paths::register,
        permute::register,
        refusals::register,
        reports::register,
        segments::register,
        select::register,
        sort::register,
        streams::register,
        transpose::register,
    ] {
        register(&mut suite);
    }
    suite.run()
}
