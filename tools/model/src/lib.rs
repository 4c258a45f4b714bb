//! A model of an AMD GPU. `README.md` says how to use it, and follows a launch through these modules.
#![cfg(target_os = "linux")]

mod decode;
mod isa;
mod launch;
mod memory;
mod report;
mod runtime;
mod schedule;
mod settings;
mod trial;
mod wave;

use std::fmt::Display;

use settings::Generation;
pub use trial::{Registers, Trial};

/// The exit status of a program that the model stops.
const STOPPED: i32 = 70;

/// Ends the program. No exit handler runs, since the runtime's would wait for the GPU.
fn stop(why: impl Display) -> ! {
    eprintln!("gpu model: {why:#}");
    // SAFETY: it has no precondition.
    unsafe { libc::_exit(STOPPED) }
}

/// Checks that the model can run an instruction of `gpu`, as LLVM prints it.
///
/// # Errors
/// If it does not know the instruction, or one of its operands or modifiers.
pub fn check_instruction(gpu: &str, text: &str) -> anyhow::Result<()> {
    isa::decode(text, Generation::of(gpu)?).map(drop)
}
