//! What a tuning found.

use std::fmt;
use std::time::Duration;

use super::probes::Shape;
use super::search::Timing;
use crate::runtime::thresholds::Tuning;
use crate::runtime::thresholds::table::Setting;

/// What became of one threshold.
#[derive(Clone, Debug)]
pub(super) struct Outcome {
    pub threshold: &'static str,
    pub before: Setting,
    pub after: Setting,
    pub timings: Vec<Timing>,
    /// A call whose bytes differed from the vendor's.
    pub disagreement: Option<Shape>,
}

impl Outcome {
    /// The speedup from the new setting, at each timed measure whose path has changed.
    fn gains(&self) -> Vec<f64> {
        let (before, after) = (self.before.range(), self.after.range());
        let gain =
            |timing: &Timing| match (before.holds(timing.measure), after.holds(timing.measure)) {
                (false, true) => Some(timing.speedup),
                (true, false) => Some(timing.speedup.recip()),
                _ => None,
            };
        self.timings.iter().filter_map(gain).collect()
    }

    fn describe_change(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "  {}: {} is now {}", self.threshold, self.before, self.after)?;
        let gains = self.gains();
        if let Some(shape) = self.disagreement {
            write!(f, ", since its bytes differ from the vendor's for {shape}")?;
        } else if self.after != Setting::Barred && !gains.is_empty() {
            let mean = (gains.iter().map(|gain| gain.ln()).sum::<f64>() / gains.len() as f64).exp();
            let best = gains.iter().copied().fold(0.0, f64::max);
            write!(f, ", which is {mean:.2} times as quick there, and up to {best:.2}")?;
        }
        writeln!(f)
    }
}

/// What [`Device::tune`](crate::Device::tune) found. Its `Display` shows the thresholds that
/// changed, the gain from each change, and every timing. That text holds nothing private, so it can
/// be shared as it is.
#[derive(Clone, Debug)]
pub struct TuningReport {
    /// The release, the GPU and its runtime.
    pub(super) heading: String,
    pub(super) max_len: usize,
    pub(super) elapsed: Duration,
    pub(super) outcomes: Vec<Outcome>,
    pub(super) tuning: Tuning,
}

impl TuningReport {
    fn names(&self, is_listed: fn(&Outcome) -> bool) -> Vec<&'static str> {
        self.outcomes
            .iter()
            .filter(|outcome| is_listed(outcome))
            .map(|outcome| outcome.threshold)
            .collect()
    }

    /// The names of the thresholds that changed.
    pub fn changed(&self) -> Vec<&'static str> {
        self.names(|outcome| outcome.before != outcome.after)
    }

    /// The names of the barred thresholds. Their method's output differed from the vendor's, in
    /// this tuning or an earlier one. Such a method no longer runs on this GPU. Please report it as
    /// a bug.
    pub fn barred(&self) -> Vec<&'static str> {
        self.names(|outcome| outcome.after == Setting::Barred)
    }

    /// The names of the thresholds that were not timed, and so are unchanged. The cause is a lack
    /// of time or memory, or a key type that the build left out.
    pub fn untimed(&self) -> Vec<&'static str> {
        self.names(|outcome| outcome.timings.is_empty() && outcome.after != Setting::Barred)
    }

    /// The resulting tuning, which also says whether it was saved.
    pub fn tuning(&self) -> &Tuning {
        &self.tuning
    }
}

impl fmt::Display for TuningReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.heading)?;
        writeln!(f, "Tuned in {:.0?}, on up to {} elements.", self.elapsed, self.max_len)?;
        writeln!(f, "\nChanged: {} of {} thresholds", self.changed().len(), self.outcomes.len())?;
        for outcome in self.outcomes.iter().filter(|outcome| outcome.before != outcome.after) {
            outcome.describe_change(f)?;
        }
        for (title, names) in [("BARRED", self.barred()), ("Not timed", self.untimed())] {
            if !names.is_empty() {
                writeln!(f, "\n{title}: {}", names.join(", "))?;
            }
        }
        write!(f, "\nHow many times quicker each path is than the next best, by its measure:")?;
        for outcome in self.outcomes.iter().filter(|outcome| !outcome.timings.is_empty()) {
            write!(f, "\n  {} ({}):", outcome.threshold, outcome.after)?;
            for Timing { measure, speedup } in &outcome.timings {
                write!(f, " {measure}={speedup:.2}")?;
            }
        }
        Ok(())
    }
}
