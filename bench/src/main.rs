//! Times the crate, through its public API, beside a baseline in the same process on the same data.

#[cfg(gpu)]
mod gpu;
mod host;
mod report;

use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;
use rocprim::Method;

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
    /// Force this method wherever a case would leave the choice to the crate.
    #[arg(long, value_name = "NAME", default_value = "auto", value_parser = method)]
    method: Method,
}

fn method(text: &str) -> Result<Method, String> {
    use Method::{Auto, Counting, Merge, Network, Prefix, Radix, RowByRow, Select};
    let all = [Auto, Radix, Merge, Network, Counting, Prefix, RowByRow, Select];
    let wanted = text.replace(['-', '_', ' '], "");
    all.into_iter()
        .find(|method| format!("{method:?}").eq_ignore_ascii_case(&wanted))
        .ok_or_else(|| format!("the methods are {all:?}"))
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let mut report = report::Report::new(&arguments.filters, arguments.json.as_deref())?;
    #[cfg(gpu)]
    gpu::run(&mut report, arguments.shrink, arguments.method)?;
    host::run(&mut report, arguments.shrink)?;
    report.finish()
}
