//! Chooses the cases, and prints and saves their results.

use std::fs::File;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use rocprim::Device;

pub struct Timing {
    pub ours_ms: f64,
    pub baseline: String,
    pub baseline_ms: f64,
    /// Bytes of device memory beyond the data: ours, and the baseline's.
    pub scratch: Option<[usize; 2]>,
}

#[cfg(gpu)]
impl Timing {
    /// The one whose baseline is the quickest.
    pub fn against_quickest(timings: impl IntoIterator<Item = Self>) -> Option<Self> {
        timings.into_iter().min_by(|a, b| a.baseline_ms.total_cmp(&b.baseline_ms))
    }
}

pub fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}

pub struct Report {
    filters: Vec<String>,
    json: Option<File>,
    /// Each case's group, and its baseline's time over ours.
    speedups: Vec<(String, f64)>,
    failures: usize,
}

impl Report {
    pub fn new(filters: &[String], json: Option<&Path>) -> Result<Self> {
        let create = |path: &Path| {
            File::create(path).with_context(|| format!("cannot write {}", path.display()))
        };
        let filters = filters.iter().map(|filter| filter.trim().to_lowercase()).collect();
        println!("{:<58}{:>10}{:>10}{:>8}  baseline", "case", "ours ms", "base ms", "ratio");
        Ok(Self { filters, json: json.map(create).transpose()?, speedups: Vec::new(), failures: 0 })
    }

    /// Runs a case if it is wanted. `measure` gives `None` if this vendor has no such baseline.
    pub fn case(
        &mut self,
        device: &Device,
        group: &str,
        case: &str,
        measure: impl FnOnce() -> Result<Option<Timing>>,
    ) -> Result<()> {
        let name = format!("{group} {case}");
        if !self.filters.is_empty() && !self.filters.iter().any(|filter| name.contains(filter)) {
            return Ok(());
        }
        print!("{name:<58}");
        std::io::stdout().flush()?;
        match measure() {
            Ok(Some(timing)) => return self.record(device, group, case, &timing),
            Ok(None) => println!("skipped: no baseline"),
            Err(error)
                if matches!(error.downcast_ref(), Some(rocprim::Error::TypeNotBuilt { .. })) =>
            {
                println!("skipped: not in ROCPRIM_TYPES");
            }
            Err(error) => {
                self.failures += 1;
                println!("FAILED: {error:#}");
            }
        }
        Ok(())
    }

    fn record(&mut self, device: &Device, group: &str, case: &str, timing: &Timing) -> Result<()> {
        let Timing { ours_ms, baseline, baseline_ms, scratch } = timing;
        let speedup = baseline_ms / ours_ms;
        println!("{ours_ms:>10.4}{baseline_ms:>10.4}{speedup:>8.2}  {baseline}");
        self.speedups.push((group.to_owned(), speedup));
        let Some(file) = &mut self.json else { return Ok(()) };
        let mut line = serde_json::json!({
            "group": group, "case": case, "device": device.name(),
            "ours_ms": ours_ms, "baseline": baseline, "baseline_ms": baseline_ms,
        });
        if let Some([ours, theirs]) = scratch {
            (line["ours_scratch"], line["baseline_scratch"]) = ((*ours).into(), (*theirs).into());
        }
        Ok(writeln!(file, "{line}")?)
    }

    pub fn finish(mut self) -> Result<()> {
        println!("\n{:<16}{:>6}{:>16}{:>8}", "group", "cases", "geometric mean", "worst");
        self.speedups.sort_by(|a, b| a.0.cmp(&b.0));
        for group in self.speedups.chunk_by(|a, b| a.0 == b.0) {
            let mean =
                (group.iter().map(|case| case.1.ln()).sum::<f64>() / group.len() as f64).exp();
            let worst = group.iter().map(|case| case.1).fold(f64::INFINITY, f64::min);
            println!("{:<16}{:>6}{mean:>16.3}{worst:>8.3}", group[0].0, group.len());
        }
        ensure!(self.failures == 0, "{} cases failed", self.failures);
        ensure!(!self.speedups.is_empty(), "no case ran: check the filters");
        Ok(())
    }
}
