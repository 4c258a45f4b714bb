//! Describes the build and the GPUs, checks and times each algorithm on each, and prints a report to
//! paste into a bug. An argument sets the number of elements.

use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::Parser;
use rocprim::op::{Max, Sum};
use rocprim::{
    BuildInfo, Device, DeviceVec, Element, Error, Method, Pod, Segments, Stream, bf16, f16,
};

const ROW: usize = 1000;

#[derive(Parser)]
struct Arguments {
    /// Elements in each check, rounded up to whole rows of 1000.
    #[arg(default_value_t = 2_000_000, value_parser = clap::value_parser!(u32).range(1..=1 << 28))]
    len: u32,
}

/// Prints each line as it comes, so that a crash shows where it was, and keeps it for the end.
#[derive(Default)]
struct Report {
    lines: Vec<String>,
    failures: usize,
    skipped: usize,
}

impl Report {
    fn line(&mut self, line: String) {
        eprintln!("{line}");
        self.lines.push(line);
    }

    fn failure(&mut self, line: String) {
        self.failures += 1;
        self.line(line);
    }

    /// Runs `call` twice, times the second run, and compares its result.
    fn check<T: Pod + PartialEq>(
        &mut self,
        name: &str,
        stream: &Stream,
        expected: &[T],
        call: impl Fn() -> rocprim::Result<DeviceVec<T>>,
    ) {
        let run = || -> Result<f64> {
            spoil(call()?)?;
            let (start, result, end) = (stream.record()?, call()?, stream.record()?);
            let got = result.to_vec()?;
            spoil(result)?;
            let wrong = got.iter().zip(expected).position(|(a, b)| a != b);
            ensure!(got.len() == expected.len(), "{} results, not {}", got.len(), expected.len());
            ensure!(wrong.is_none(), "wrong from element {}", wrong.unwrap_or(0));
            Ok(end.duration_since(&start)?.as_secs_f64() * 1e3)
        };
        match run() {
            Ok(ms) => self.line(format!("  {name:<28} ok {ms:>10.3} ms")),
            Err(error) if matches!(error.downcast_ref(), Some(Error::TypeNotBuilt { .. })) => {
                self.skipped += 1;
                self.line(format!("  {name:<28} skipped: not in ROCPRIM_TYPES"));
            }
            Err(error) if matches!(error.downcast_ref(), Some(Error::NoCompiler(_))) => {
                self.skipped += 1;
                self.line(format!("  {name:<28} skipped: {error}"));
            }
            Err(error) => self.failure(format!("  {name:<28} FAILED: {error}")),
        }
    }
}

/// The next result may get the same memory. A kernel that wrote nothing must not find the right answer there.
fn spoil<T: Pod>(mut result: DeviceVec<T>) -> rocprim::Result<()> {
    result.view_as_mut::<u8>()?.fill(0xA5)
}

/// The indices that sort each run of `row` numbers.
fn argsort(numbers: &[u8], row: usize) -> Vec<u32> {
    let sort = |part: &[u8]| {
        let mut order: Vec<u32> = (0..part.len() as u32).collect();
        order.sort_by_key(|&i| part[i as usize]);
        order
    };
    numbers.chunks(row).flat_map(sort).collect()
}

/// Every type holds the `numbers` exactly, so one answer serves them all.
fn check_type<T: Element>(
    report: &mut Report,
    stream: &Stream,
    numbers: &[u8],
    convert: fn(u8) -> T,
) -> Result<()> {
    let name = |what: &str| {
        format!("{what}, {}", std::any::type_name::<T>().rsplit(':').next().unwrap_or(""))
    };
    let converted = |numbers: &[u8]| numbers.iter().copied().map(convert).collect::<Vec<T>>();
    let data = stream.upload(&converted(numbers))?;
    let rows = Segments::rows(numbers.len() / ROW, ROW)?;

    let order = argsort(numbers, numbers.len());
    for (what, method) in
        [("sort", Method::Auto), ("radix sort", Method::Radix), ("merge sort", Method::Merge)]
    {
        report.check(&name(what), stream, &order, || stream.sort().method(method).indices(&data));
    }
    let order = argsort(numbers, ROW);
    for (what, method) in [("row sort", Method::Auto), ("row radix sort", Method::Radix)] {
        report.check(&name(what), stream, &order, || {
            stream.sort().method(method).within(&rows).indices(&data)
        });
    }
    let running = |part: &[u8]| {
        part.iter()
            .scan(0, |max, &x| {
                *max = x.max(*max);
                Some(convert(*max))
            })
            .collect::<Vec<T>>()
    };
    report
        .check(&name("max scan"), stream, &running(numbers), || stream.scan(Max).inclusive(&data));
    let by_row: Vec<T> = numbers.chunks(ROW).flat_map(running).collect();
    report.check(&name("row max scan"), stream, &by_row, || {
        stream.scan(Max).within(&rows).inclusive(&data)
    });
    let peaks: Vec<T> = by_row.chunks(ROW).map(|row| row[ROW - 1]).collect();
    report.check(&name("row max"), stream, &peaks, || stream.reduce(Max).within(&rows).run(&data));
    let first = (0..numbers.len()).rev().max_by_key(|&i| numbers[i]).unwrap_or(0) as u32;
    report.check(&name("argmax"), stream, &[first], || Ok(stream.reduce(Max).arg(&data)?.0));
    Ok(())
}

fn check_device(report: &mut Report, device: &Device, len: usize) -> Result<()> {
    let memory = match device.memory() {
        Ok(Some(memory)) => format!(", {} of {} MiB free", memory.free >> 20, memory.total >> 20),
        Ok(None) => String::new(),
        Err(error) => format!(", free memory unknown: {error}"),
    };
    report.line(format!("{device}{memory}; {len} elements"));
    if let Some(tuning) = device.tuning() {
        report.line(format!("thresholds: {tuning}"));
    }
    let (stream, mut rng) = (device.stream()?, fastrand::Rng::with_seed(1));
    let numbers: Vec<u8> = (0..len).map(|i| rng.u8(..=(55 + 200 * i / len) as u8)).collect();

    let words: Vec<u32> = (0..len).map(|_| rng.u32(..)).collect();
    let data = stream.upload(&words)?;
    report.check("copy", &stream, &words, || data.to_device_vec());
    let sums: Vec<u32> = words
        .iter()
        .scan(0u32, |sum, &x| {
            *sum = sum.wrapping_add(x);
            Some(*sum)
        })
        .collect();
    report.check("sum scan, u32", &stream, &sums, || stream.scan(Sum).inclusive(&data));
    report.check("sum, u32", &stream, &sums[len - 1..], || stream.reduce(Sum).run(&data));
    report
        .check("scan by a closure", &stream, &sums, || data.iter().scan(0, |a, b| a + b).collect());
    let odd: Vec<u32> = words.iter().copied().filter(|x| x & 1 == 1).collect();
    report.check("filter by a closure", &stream, &odd, || {
        data.iter().filter(|x| (x & 1).eq(1)).collect()
    });

    check_type(report, &stream, &numbers, u32::from)?;
    check_type(report, &stream, &numbers, f64::from)?;
    check_type(report, &stream, &numbers, f16::from)?;
    check_type(report, &stream, &numbers, bf16::from)
}

fn devices(report: &mut Report) -> Vec<rocprim::Result<Device>> {
    let Some(build) = BuildInfo::get() else {
        report.line("no GPU back end is built in: add --features rocm or --features cuda".into());
        return vec![Ok(Device::host())];
    };
    report.line(format!("{} {}, {}", build.backend, build.platform_version, build.library));
    report.line(format!("targets built in: {}", build.targets.join(" ")));
    // With none found, asking for the first says so.
    let count = Device::gpu_count().unwrap_or(0);
    report.line(format!("GPUs found: {count}"));
    (0..count.max(1)).map(Device::gpu).collect()
}

fn main() -> ExitCode {
    let len = (Arguments::parse().len as usize).next_multiple_of(ROW);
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
    if BuildInfo::get().is_some() {
        let feature = if cfg!(feature = "rocm") { "rocm" } else { "cuda" };
        println!(
            "\nTo fit the crate to your card, and to get a report of its speed that you can send us:"
        );
        println!("    cargo run --release --features {feature} --example tune");
    }
    if report.failures == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
