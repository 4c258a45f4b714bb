//! Times the crate, through its public API, beside a baseline in the same process on the same data.

#[cfg(gpu)]
mod gpu;
mod host;
mod report;

use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;

/// Times rocprim beside direct calls of the vendor's library, and checks that the results agree.
#[derive(Parser)]
struct Arguments {
    /// Run only the cases whose "group case" holds one of these.
    filters: Vec<String>,
    /// Write a line of JSON for each case.
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Divide the long lengths by 2^N, for a small GPU or a quick check.
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = clap::value_parser!(u32).range(0..=14))]
    shrink: u32,
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let mut report = report::Report::new(&arguments.filters, arguments.json.as_deref())?;
    #[cfg(gpu)]
    gpu::run(&mut report, arguments.shrink)?;
    host::run(&mut report, arguments.shrink)?;
    report.finish()
}
