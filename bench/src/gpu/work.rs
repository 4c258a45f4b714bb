//! Counts the work of our calls and of rocPRIM's on the model of an AMD GPU. The counts are not speeds.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use rocprim::op::Sum;
use rocprim::{Device, Method, Segments, Stream, f16};
use serde_json::{Value, json};

use super::baseline::Baseline;
use super::data::{Pattern, Sample, ensure_same, make};
use super::sort::{RADIX, SEGMENTED_RADIX};
use crate::report::{Filters, geometric_mean};

/// The keys of a case within rows.
const KEYS: usize = 1 << 19;
/// The keys of a whole array: enough that the work for each key outweighs that for each call.
const LONG: usize = 1 << 22;

/// What AMD's thresholds charge for a launch. `docs/performance.md` gives the reason.
const INSTRUCTIONS_PER_LAUNCH: u64 = 500_000;

#[derive(Clone, Copy, Default)]
struct Work {
    /// Wave instructions of every kind.
    instructions: u64,
    lds_operations: u64,
    /// Read and written by all lanes, whether or not a cache would have served them.
    bytes: u64,
    launches: u64,
}

impl Work {
    fn add_launch(&mut self, launch: &Value) -> Option<()> {
        let kinds = launch["instructions"].as_object()?;
        self.instructions += kinds.values().filter_map(Value::as_u64).sum::<u64>();
        self.lds_operations += kinds.get("lds")?.as_u64()?;
        self.bytes += launch["global_bytes_read"].as_u64()?;
        self.bytes += launch["global_bytes_written"].as_u64()?;
        self.launches += 1;
        Some(())
    }

    /// The instructions, with a charge for each launch.
    fn cost(self) -> u64 {
        self.instructions + self.launches * INSTRUCTIONS_PER_LAUNCH
    }

    fn to_json(self) -> Value {
        let Self { instructions, lds_operations, bytes, launches } = self;
        json!({"instructions": instructions, "lds_operations": lds_operations, "bytes": bytes, "launches": launches})
    }

    fn columns(self) -> String {
        let [instructions, lds, bytes] =
            [self.instructions, self.lds_operations, self.bytes].map(|count| count as f64 / 1e6);
        format!("{instructions:>9.3}{lds:>7.3}{bytes:>8.1}{:>4}", self.launches)
    }
}

struct Counts {
    ours: Work,
    theirs: Work,
    method: Option<Method>,
}

struct Counter<'a> {
    stream: Stream,
    /// The file that `MODEL_REPORT` names.
    report: &'a Path,
}

impl Counter<'_> {
    fn count(&self, mut call: impl FnMut() -> Result<()>) -> Result<Work> {
        // The runtime copies a kernel to the device when it is first used, and that is a launch too.
        call()?;
        self.stream.synchronize()?;
        fs::write(self.report, "")?;
        call()?;
        self.stream.synchronize()?;
        let mut work = Work::default();
        for line in fs::read_to_string(self.report)?.lines() {
            work.add_launch(&serde_json::from_str(line)?)
                .context("the model's report lacks a count")?;
        }
        ensure!(work.launches > 0, "--work needs the model: run it under `ci/with model-gfx942`");
        Ok(work)
    }

    /// A sort of pairs, or with `k` the top k, beside a direct call of rocPRIM's sort. Its values are the indices
    /// within each row.
    fn beside_direct_call<K: Sample>(
        &self,
        method: Method,
        (rows, len): (usize, usize),
        k: Option<usize>,
    ) -> Result<Counts> {
        let (stream, total) = (&self.stream, rows * len);
        let keys = make::<K>(stream, K::RANDOM, total, 1)?;
        let values = stream.upload(&(0..total).map(|i| (i % len) as u32).collect::<Vec<_>>())?;
        let offsets =
            stream.upload(&(0..=rows).map(|row| (row * len) as i32).collect::<Vec<_>>())?;
        let mut sorted = (stream.zeros::<K>(total)?, stream.zeros::<u32>(total)?);
        // SAFETY: the buffers hold `total` elements, the offsets lie within them, and all outlive the baseline.
        let baseline = unsafe {
            Baseline::new(
                if rows == 1 { RADIX } else { SEGMENTED_RADIX },
                &keys,
                &mut sorted.0,
                |call| {
                    (call.offsets, call.segments) = (offsets.as_ptr(), rows);
                    (call.second_input, call.second_output) =
                        (values.as_ptr().cast(), sorted.1.as_mut_ptr().cast());
                },
            )
        };
        let mut baseline = baseline?.context("there is no such baseline")?;
        let theirs = self.count(|| baseline.run())?;

        let (segments, kept) = (Segments::rows(rows, len)?, k.unwrap_or(len));
        let sort = stream.sort().method(method).within(&segments);
        let mut results = (stream.zeros::<K>(rows * kept)?, stream.zeros::<u32>(rows * kept)?);
        let ours = self.count(|| match k {
            Some(k) => Ok(sort.top_into(k, &keys, &mut results.0, &mut results.1)?),
            None => Ok(sort.pairs_into(&keys, &values, &mut results.0, &mut results.1)?),
        })?;
        let expected = sorted.1.to_vec()?;
        let expected = expected.chunks(len).flat_map(|row| &row[..kept]);
        ensure!(expected.eq(&results.1.to_vec()?), "the results differ");
        let method = match k {
            Some(k) => sort.method_for_top::<K>(k, total)?,
            None => sort.method_for_pairs::<K, u32>(total)?,
        };
        Ok(Counts { ours, theirs, method })
    }

    /// A sort of keys alone, beside rocPRIM's as `Method::Radix` calls it.
    fn beside_radix<K: Sample>(
        &self,
        method: Method,
        (rows, len): (usize, usize),
    ) -> Result<Counts> {
        let keys = make::<K>(&self.stream, K::RANDOM, rows * len, 1)?;
        let segments = Segments::rows(rows, len)?;
        let sort = |method| self.stream.sort().method(method).within(&segments);
        let (mut result, mut expected) = (keys.to_device_vec()?, keys.to_device_vec()?);
        let ours = self.count(|| Ok(sort(method).keys_into(&keys, &mut result)?))?;
        let theirs = self.count(|| Ok(sort(Method::Radix).keys_into(&keys, &mut expected)?))?;
        ensure_same(&result, &expected)?;
        Ok(Counts { ours, theirs, method: sort(method).method_for_keys::<K>(keys.len())? })
    }

    /// Our single-pass scan, which takes floats, beside rocPRIM's, which takes integers of their size.
    fn scans(&self) -> Result<Counts> {
        let floats = make::<f32>(&self.stream, Pattern::Sparse, LONG, 1)?;
        let integers = floats.cast::<u32>()?;
        let (mut result, mut expected) = (floats.to_device_vec()?, integers.to_device_vec()?);
        let scan = self.stream.scan(Sum);
        let ours = self.count(|| Ok(scan.inclusive_into(&floats, &mut result)?))?;
        let theirs = self.count(|| Ok(scan.inclusive_into(&integers, &mut expected)?))?;
        ensure_same(&result.cast()?, &expected)?;
        Ok(Counts { ours, theirs, method: None })
    }
}

type Count = dyn Fn(&Counter<'_>) -> Result<Counts>;

struct Case {
    group: &'static str,
    name: String,
    count: Box<Count>,
}

fn case(
    group: &'static str,
    name: String,
    count: impl Fn(&Counter<'_>) -> Result<Counts> + 'static,
) -> Case {
    Case { group, name, count: Box::new(count) }
}

fn rows_of(len: usize) -> (usize, usize) {
    (KEYS / len, len)
}

fn keys_case<K: Sample>(method: Method, shape: (usize, usize)) -> Case {
    let name = format!("{method:?}, {} x {} {} keys", shape.0, shape.1, K::NAME);
    case("paths", name, move |counter| counter.beside_radix::<K>(method, shape))
}

/// The groups `rows` and `topk` take `method`. The group `paths` has the counts behind AMD's thresholds.
fn cases(method: Method) -> Vec<Case> {
    let mut cases = Vec::new();
    for len in [8, 32, 100, 128, 256, 1024, 4096, 32_768] {
        let count = move |counter: &Counter<'_>| {
            counter.beside_direct_call::<u32>(method, rows_of(len), None)
        };
        cases.push(case("rows", format!("u32 pairs in rows of {len}"), count));
    }
    for (k, len) in [(4, 64), (50, 4096), (50, 128_256)] {
        let count = move |counter: &Counter<'_>| {
            counter.beside_direct_call::<u32>(method, rows_of(len), Some(k))
        };
        cases.push(case("topk", format!("top {k} of each {len} u32"), count));
    }
    for (k, len) in [(16, 64), (16, 2048), (50, 1024), (1024, 4096)] {
        let count = move |counter: &Counter<'_>| {
            counter.beside_direct_call::<u32>(Method::Select, rows_of(len), Some(k))
        };
        cases.push(case("paths", format!("Select, top {k} of each {len} u32"), count));
    }
    // A length on each side of the threshold, halfway between two powers of two.
    cases.extend([192, 384].map(|len| keys_case::<u8>(Method::Network, rows_of(len))));
    cases.extend([384, 768].map(|len| keys_case::<f16>(Method::Network, rows_of(len))));
    cases.extend([768, 1536].map(|len| keys_case::<u32>(Method::Network, rows_of(len))));
    cases.extend([12, 24].map(|len| keys_case::<u64>(Method::Network, rows_of(len))));
    for shape in [rows_of(1536), rows_of(32_768), (1, LONG)] {
        let keys = [keys_case::<u32>, keys_case::<u64>];
        cases.extend(keys.map(|case| case(Method::Distribution, shape)));
        let name = format!("Distribution, {} x {} u32 pairs", shape.0, shape.1);
        let count = move |counter: &Counter<'_>| {
            counter.beside_direct_call::<u32>(Method::Distribution, shape, None)
        };
        cases.push(case("paths", name, count));
    }
    for len in [1000, 10_000, 100_000, 180_000, 400_000, 1_000_000] {
        let keys = [keys_case::<f16>, keys_case::<u32>, keys_case::<u64>];
        cases.extend(keys.map(|case| case(Method::SampleSort, (1, len))));
        let count = move |counter: &Counter<'_>| {
            counter.beside_direct_call::<u32>(Method::SampleSort, (1, len), None)
        };
        cases.push(case("paths", format!("SampleSort, 1 x {len} u32 pairs"), count));
    }
    for len in [10_000, 100_000, 1_000_000, LONG] {
        let bytes = move |counter: &Counter<'_>| {
            counter.beside_direct_call::<f16>(Method::Counting, (1, len), None)
        };
        cases.push(case("paths", format!("Counting, 1 x {len} f16 pairs"), bytes));
    }
    cases.push(keys_case::<f16>(Method::Counting, (1, LONG)));
    cases.push(case("paths", format!("single-pass scan of {LONG} f32"), |counter| counter.scans()));
    cases
}

/// `report` is the file that `MODEL_REPORT` has named since the program started.
pub fn run(report: &Path, filters: &Filters, method: Method, mut json: Option<File>) -> Result<()> {
    let device = Device::gpu(0)?;
    let counter = Counter { stream: device.stream()?, report };
    println!("{device}. These are counts of work, and not speeds.");
    println!(
        "Millions of wave instructions, of LDS operations among them, and of bytes; and launches."
    );
    println!("{:<48}{:>28}{:>30}{:>28}", "case", "ours", "rocPRIM", "our instructions and cost");
    let mut shares: Vec<(&str, f64)> = Vec::new();
    for Case { group, name, count } in cases(method) {
        if !filters.wants(group, &name) {
            continue;
        }
        let Counts { ours, theirs, method } = count(&counter).with_context(|| name.clone())?;
        let share = ours.instructions as f64 / theirs.instructions as f64;
        let cost = ours.cost() as f64 / theirs.cost() as f64;
        let method = method.map(|method| format!("{method:?}")).unwrap_or_default();
        println!(
            "{group:<6}{name:<42}{}  {}{share:>7.2}{cost:>6.2} {method}",
            ours.columns(),
            theirs.columns()
        );
        shares.push((group, share));
        if let Some(file) = &mut json {
            let line = json!({
                "group": group, "case": name, "device": device.name(), "method": method,
                "ours": ours.to_json(), "baseline": theirs.to_json(),
            });
            writeln!(file, "{line}")?;
        }
    }
    ensure!(!shares.is_empty(), "no case ran: check the filters");
    println!("\nOur instructions over rocPRIM's:");
    for group in shares.chunk_by(|a, b| a.0 == b.0) {
        let shares: Vec<f64> = group.iter().map(|case| case.1).collect();
        let most = shares.iter().copied().fold(0.0, f64::max);
        println!(
            "{:<6} {:.3} in the geometric mean, and {most:.3} at most",
            group[0].0,
            geometric_mean(&shares)
        );
    }
    Ok(())
}
