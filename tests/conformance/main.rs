//! The conformance suite. It runs unchanged on whichever back end is built.
//!
//! Each family of algorithms has a folder, in which its options are tested too.

mod closure;
mod convert;
mod every_family;
mod fold;
mod histogram;
mod interop;
mod movement;
mod runtime;
mod sample;
mod search;
mod segments;
mod select;
mod slice_sorter;
mod sort;
mod top;
mod tuner;

fn main() -> std::process::ExitCode {
    // SAFETY: there is no other thread yet.
    unsafe { rocprim_tests::harness::ignore_users_files_unless_asked() };
    let mut suite = rocprim_tests::harness::Suite::default();
    for register in [
        closure::register,
        convert::register,
        every_family::register,
        fold::register,
        histogram::register,
        interop::register,
        movement::register,
        runtime::register,
        sample::register,
        search::register,
        segments::register,
        select::register,
        slice_sorter::register,
        sort::register,
        top::register,
        tuner::register,
    ] {
        register(&mut suite);
    }
    suite.run()
}
