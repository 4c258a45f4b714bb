//! Chooses the cases, and prints and saves their results.

use std::fs::File;
use std::io::Write;

use anyhow::{Result, ensure};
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

pub fn geometric_mean(ratios: &[f64]) -> f64 {
    (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp()
}

/// With none, every case is wanted.
pub struct Filters(Vec<String>);

impl Filters {
    pub fn new(filters: &[String]) -> Self {
        Self(filters.iter().map(|filter| filter.trim().to_lowercase()).collect())
    }

    pub fn wants(&self, group: &str, case: &str) -> bool {
        let name = format!("{group} {case}").to_lowercase();
        self.0.is_empty() || self.0.iter().any(|filter| name.contains(filter))
    }
}

pub struct Report {
    filters: Filters,
    json: Option<File>,
    /// Each case's group, and its baseline's time over ours.
    speedups: Vec<(String, f64)>,
    failures: usize,
}

impl Report {
    pub fn new(filters: Filters, json: Option<File>) -> Self {
        println!("{:<58}{:>10}{:>12}{:>8}  baseline", "case", "ours ms", "base ms", "ratio");
        Self { filters, json, speedups: Vec::new(), failures: 0 }
    }

    pub fn wants(&self, group: &str, case: &str) -> bool {
        self.filters.wants(group, case)
    }

    /// Runs a case if it is wanted. `measure` gives `None` if this vendor has no such baseline.
    pub fn case(
        &mut self,
        device: &Device,
        group: &str,
        case: &str,
        measure: impl FnOnce() -> Result<Option<Timing>>,
    ) -> Result<()> {
        if !self.wants(group, case) {
            return Ok(());
        }
        print!("{:<58}", format!("{group} {case}"));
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
        println!("{ours_ms:>10.4}{baseline_ms:>12.4}{speedup:>8.2}  {baseline}");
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
            let speedups: Vec<f64> = group.iter().map(|case| case.1).collect();
            let mean = geometric_mean(&speedups);
            let worst = speedups.iter().copied().fold(f64::INFINITY, f64::min);
            println!("{:<16}{:>6}{mean:>16.3}{worst:>8.3}", group[0].0, group.len());
        }
        ensure!(self.failures == 0, "{} cases failed", self.failures);
        ensure!(!self.speedups.is_empty(), "no case ran: check the filters");
        Ok(())
    }
}
