//! Describes the build and the GPUs, checks and times each algorithm on each, and prints a report to
//! paste into a bug. An argument sets the number of elements.

mod algorithms;
mod choices;
mod copies;
mod report;

use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use rocprim::{Backend, BuildInfo, ClosureCache, Device, Error};

use self::report::Report;

const ROW: usize = 1000;
/// `Auto` leaves the vendor's sort, and a copy is staged, only at greater lengths than the other checks need.
const LONG_FACTOR: usize = 8;
const MOST_LONG_LEN: usize = 250_000 * ROW;

#[derive(Parser)]
struct Arguments {
    /// Elements in each check, rounded up to whole rows of 1000.
    #[arg(default_value_t = 2_000_000, value_parser = clap::value_parser!(u32).range(1..=1 << 28))]
    len: u32,
}

fn check_device(report: &mut Report, device: &Device, len: usize) -> Result<()> {
    let memory = match device.memory() {
        Ok(Some(memory)) => format!(", {} of {} MiB free", memory.free >> 20, memory.total >> 20),
        Ok(None) => String::new(),
        Err(error) => format!(", free memory unknown: {error}"),
    };
    let kind = if device.is_integrated() { ", integrated" } else { "" };
    report.line(format!("{device}{kind}{memory}; {len} elements"));
    for defect in device.defects()? {
        report.line(format!("known defect: {defect}"));
    }
    if let Some(tuning) = device.tuning() {
        report.line(format!("thresholds: {tuning}"));
    }
    let stream = device.stream()?;
    algorithms::check(report, &stream, len)?;
    if device.backend() != Backend::Host {
        let long_len = (LONG_FACTOR * len).min(MOST_LONG_LEN);
        choices::check(report, &stream, long_len)?;
        copies::check(report, &stream, long_len);
    }
    Ok(())
}

fn devices(report: &mut Report) -> Vec<rocprim::Result<Device>> {
    let builds = BuildInfo::all();
    if builds.is_empty() {
        report.line("no GPU back end is built in: add --features rocm or --features cuda".into());
        return vec![Ok(Device::host())];
    }
    for build in &builds {
        report.line(build.to_string());
        report.line(format!("targets built in: {}", build.targets.join(" ")));
    }
    // With none found, asking for the first says so.
    let count = Device::gpu_count().unwrap_or(0);
    report.line(format!("GPUs found: {count}"));
    let mut devices: Vec<_> = (0..count.max(1)).map(Device::gpu).collect();
    // While one back end has a GPU, the count leaves out the other back end's failure.
    for build in builds.iter().filter(|_| count > 0) {
        let first = Device::gpu_of(build.backend, 0);
        if matches!(first, Err(Error::Runtime(_))) && !devices.contains(&first) {
            devices.push(first);
        }
    }
    devices
}

fn main() -> ExitCode {
    let len = (Arguments::parse().len as usize).next_multiple_of(ROW);
    // Code from the cache would leave the run-time compiler untested.
    ClosureCache::Off.set();
    let mut report = Report::default();
    let profile = if cfg!(debug_assertions) { "debug" } else { "release" };
    let (os, arch) = (std::env::consts::OS, std::env::consts::ARCH);
    report.line(format!("rocprim {} ({profile}, {arch} {os})", env!("CARGO_PKG_VERSION")));
    for device in devices(&mut report) {
        if let Err(error) =
            device.map_err(Into::into).and_then(|d| check_device(&mut report, &d, len))
        {
            report.failure(format!("FAILED: {error}"));
        }
    }
    let verdict = format!("{} failed, {} skipped", report.failures, report.skipped);
    println!(
        "\nPaste this into a bug report:\n\n```text\n{}\n{verdict}\n```",
        report.lines.join("\n")
    );
    let features: Vec<_> =
        BuildInfo::all().iter().map(|build| build.backend.to_string().to_lowercase()).collect();
    if !features.is_empty() {
        let feature = features.join(",");
        println!(
            "\nTo fit the crate to your card, and to get a report of its speed that you can send us:"
        );
        println!("    cargo run --release --features {feature} --example tune");
    }
    if report.failures == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
