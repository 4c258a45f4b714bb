//! Times the crate, through its public API, beside a baseline in the same process on the same data.

#[cfg(gpu)]
mod gpu;
mod host;
mod maps;
mod programs;
mod python;
mod report;
mod wide;

use std::env;
use std::fs::File;
use std::path::PathBuf;

use anyhow::{Context, Result};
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
    /// Only check that it all works: run one small case for each baseline, once. The times mean nothing.
    #[arg(long, conflicts_with_all = ["filters", "shrink"])]
    smoke: bool,
    /// On the model of an AMD GPU, count instructions, LDS operations, bytes and launches. Time nothing.
    #[arg(long, conflicts_with_all = ["smoke", "shrink"])]
    work: bool,
    /// Run only the group `wide`, on a GPU, with this many random cases.
    #[arg(long, value_name = "CASES", conflicts_with_all = ["smoke", "work", "method"])]
    wide: Option<usize>,
    /// The same for the group `wide-host`, on the CPU.
    #[arg(long, value_name = "CASES", conflicts_with_all = ["smoke", "work", "method"])]
    wide_host: Option<usize>,
    /// The seed from which `--wide` and `--wide-host` draw their cases.
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

/// What `--smoke` runs. The lengths are those that `SMOKE_SHRINK` leaves.
const SMOKE_CASES: [&str; 20] = [
    "vendor radix sort u32 pairs 2^14",
    "vendor merge sort u32 keys 2^14",
    "vendor segmented sort u32 pairs 2^14, rows of 4096",
    "vendor scan u32 2^14",
    "vendor reduce u32 2^14",
    "vendor argmax u32 2^14",
    "vendor select u32 2^14",
    "vendor reduce by key u32 2^14",
    "bandwidth scan u32, rows of 100",
    "small u32 keys and wait, 1024",
    "topk top 50 of 1 x 4096 f32",
    "transpose f32 64 x 64",
    "closures filter and map",
    "closures recurrence in rows",
    "closures 16-byte records by comparison",
    "programs neighbours 610",
    "programs-graph BFS level 610",
    "jobs sort the live eighth",
    "transfer upload u32",
    "host sort u32",
];
const SMOKE_SHRINK: u32 = 14;

/// Unless these are set, the benchmark leaves out the user's saved thresholds and compiled
/// closures.
const USERS_FILES: [&str; 2] = ["ROCPRIM_TUNING", "ROCPRIM_CLOSURE_CACHE"];

fn method(text: &str) -> Result<Method, String> {
    use Method::{
        Auto, Counting, Distribution, Merge, Network, Prefix, Radix, RowByRow, SampleSort, Select,
    };
    let all =
        [Auto, Radix, Merge, Network, Counting, Prefix, RowByRow, Select, Distribution, SampleSort];
    let wanted = text.replace(['-', '_', ' '], "");
    all.into_iter()
        .find(|method| format!("{method:?}").eq_ignore_ascii_case(&wanted))
        .ok_or_else(|| format!("the methods are {all:?}"))
}

#[cfg(gpu)]
fn count_work(filters: &report::Filters, method: Method, json: Option<File>) -> Result<()> {
    let report = tempfile::NamedTempFile::new()?;
    // SAFETY: there is no other thread until a device is opened.
    unsafe { env::set_var("MODEL_REPORT", report.path()) };
    gpu::work::run(report.path(), filters, method, json)
}

#[cfg(not(gpu))]
fn count_work(_: &report::Filters, _: Method, _: Option<File>) -> Result<()> {
    anyhow::bail!(
        "--work needs the model: build with --features rocm, under `ci/with model-gfx942`"
    )
}

fn main() -> Result<()> {
    let mut arguments = Arguments::parse();
    if arguments.smoke {
        arguments.filters = SMOKE_CASES.map(String::from).into();
        arguments.shrink = SMOKE_SHRINK;
        #[cfg(gpu)]
        gpu::run_each_call_once();
    }
    for variable in USERS_FILES.into_iter().filter(|variable| env::var_os(variable).is_none()) {
        // SAFETY: there is no other thread yet.
        unsafe { env::set_var(variable, "off") };
    }
    let filters = report::Filters::new(&arguments.filters);
    let create = |path| File::create(&path).with_context(|| format!("cannot write {path:?}"));
    let json = arguments.json.map(create).transpose()?;
    if arguments.work {
        return count_work(&filters, arguments.method, json);
    }
    let mut report = report::Report::new(filters, json);
    if arguments.wide.or(arguments.wide_host).is_some() {
        let counts = [arguments.wide, arguments.wide_host].map(Option::unwrap_or_default);
        wide::run(&mut report, counts, arguments.seed, arguments.shrink)?;
        return report.finish();
    }
    #[cfg(gpu)]
    gpu::run(&mut report, arguments.shrink, arguments.method)?;
    host::run(&mut report, arguments.shrink)?;
    report.finish()
}
