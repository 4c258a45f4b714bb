//! Times each method on this machine's GPUs, saves where each one wins, and prints a report to send us.

use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use rocprim::{Device, Progress};

#[derive(Parser)]
struct Arguments {
    /// Tune only the GPU with this index.
    #[arg(long, value_name = "INDEX")]
    gpu: Option<usize>,
    /// Time no call on more elements than this.
    #[arg(long, value_name = "ELEMENTS")]
    max_len: Option<usize>,
}

/// Whether every method agreed with the vendor's.
fn tune(index: usize, max_len: usize) -> Result<bool> {
    let device = Device::gpu(index)?;
    eprintln!("Tuning {device}. Keep other work off it for up to two minutes.");
    let show = |now: Progress| eprintln!("[{:>2}/{}] {}", now.done + 1, now.total, now.threshold);
    let report = device.tuner().max_len(max_len).on_progress(show).run()?;
    println!("\nYou can send us this as it is:\n\n```text\n{report}\n```\n");
    println!("This GPU is now {}.", report.tuning());
    Ok(report.barred().is_empty())
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    // With none found, asking for the first says so.
    let all = || 0..Device::gpu_count().unwrap_or(0).max(1);
    let mut status = ExitCode::SUCCESS;
    for index in arguments.gpu.map_or_else(|| all().collect(), |index| vec![index]) {
        let agreed = tune(index, arguments.max_len.unwrap_or(usize::MAX));
        if !agreed.inspect_err(|error| eprintln!("GPU {index}: {error}")).unwrap_or(false) {
            status = ExitCode::FAILURE;
        }
    }
    status
}
