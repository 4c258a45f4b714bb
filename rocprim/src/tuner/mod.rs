//! Tunes a GPU. For each threshold in turn, the tuner times that threshold's path over a grid of
//! sizes. It then sets the threshold to the range in which the path wins.

mod probes;
mod report;
mod search;
mod trial;
mod workbench;

use std::fmt;
use std::sync::Arc;
use std::time::{Duration, Instant};

use self::probes::Probe;
use self::report::Outcome;
pub use self::report::TuningReport;
use self::search::Search;
use self::trial::{Comparison, Stop, Trials};
use crate::runtime::thresholds::file::{self, Identity, Location, VARIABLE};
use crate::runtime::thresholds::table::{Setting, Table};
use crate::runtime::thresholds::{SharedTuning, Source, Tuning};
use crate::{Backend, Device, Error, Result};

/// How far a tuning has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// The number of thresholds that are done.
    pub done: usize,
    /// The total number of thresholds.
    pub total: usize,
    /// The name of the threshold that is tuned next.
    pub threshold: &'static str,
}

/// A builder for tuning a GPU, made by [`Device::tuner`].
///
/// The tuner times each method against the vendor's call over a grid of input shapes, and checks
/// that both give the same bytes. A method that disagrees is *barred*: it no longer runs on this
/// GPU. Other work on the GPU would spoil the timings, but cannot make any result wrong.
///
/// The new thresholds apply at once to every stream of the device, except streams whose scratch is
/// [fixed](crate::Stream::fix_scratch). The thresholds are also saved to a file, which later
/// processes load.
///
/// ```no_run
/// let device = rocprim::Device::gpu(0)?;
/// let report = device.tuner().on_progress(|now| eprintln!("{} of {}", now.done, now.total)).run()?;
/// println!("{report}");
/// # Ok::<(), rocprim::Error>(())
/// ```
#[must_use = "a tuner does nothing until it is run"]
pub struct Tuner<'a> {
    device: &'a Device,
    max_len: usize,
    time_limit: Duration,
    on_progress: Box<dyn FnMut(Progress) + 'a>,
}

impl Device {
    /// Times each method on this GPU, so that calls use the quickest method from then on, in later
    /// processes too. Tuning takes under two minutes. See [`tuner`](Self::tuner) for options and
    /// details.
    ///
    /// # Errors
    /// As for [`Tuner::run`].
    pub fn tune(&self) -> Result<TuningReport> {
        self.tuner().run()
    }

    /// Makes a [`Tuner`], whose options can be set. [`tune`](Self::tune) uses the defaults.
    pub fn tuner(&self) -> Tuner<'_> {
        let time_limit = Duration::from_secs(100);
        Tuner { device: self, max_len: usize::MAX, time_limit, on_progress: Box::new(drop) }
    }
}

impl<'a> Tuner<'a> {
    /// Sets the most elements in a timed call. The tuner never uses more than 2²⁶, and uses fewer
    /// on a GPU that is slow or short of memory. A threshold stays as it was for the sizes that are
    /// not timed. If `max_len` is too small to fill the GPU, the thresholds for segments are
    /// measured on calls that are not typical.
    pub fn max_len(self, max_len: usize) -> Self {
        Self { max_len, ..self }
    }

    /// Sets the time after which no further timing starts. The default is 100 seconds.
    pub fn time_limit(self, time_limit: Duration) -> Self {
        Self { time_limit, ..self }
    }

    /// Calls `on_progress` before each threshold.
    pub fn on_progress(self, on_progress: impl FnMut(Progress) + 'a) -> Self {
        Self { on_progress: Box::new(on_progress), ..self }
    }

    /// Tunes the GPU, and saves the result. If the result cannot be saved, it still applies to this
    /// process, and [`Tuning::problem`] says why the save failed.
    ///
    /// # Errors
    /// [`Error::InvalidArgument`] for the host, or if `ROCPRIM_TUNING` names a file that is not
    /// this GPU's tuning. [`Error::Runtime`] if the GPU fails. After an error the thresholds are
    /// unchanged, except that a method that has already disagreed is barred.
    pub fn run(mut self) -> Result<TuningReport> {
        let start = Instant::now();
        let shared = self.device.shared_tuning().ok_or_else(|| {
            Error::InvalidArgument("the host has one method, so only a GPU can be tuned".into())
        })?;
        let identity = Identity::of(self.device);
        let old = shared.lock().clone();
        if let Some(location) = &old.location {
            check_may_replace(location, &identity, self.device.backend())?;
        }

        let trials = Trials::new(self.device, self.max_len, start.checked_add(self.time_limit))?;
        // Start with only the vendor's calls, and add each path as it is tuned. A path then
        // competes with another path only in the range where that other path wins.
        let mut table = Table::vendor(self.device.backend());
        table.add_bars_of(&old.table);
        let probes = probes::all();
        let mut outcomes = Vec::new();
        for (done, probe) in probes.iter().enumerate() {
            (self.on_progress)(Progress { done, total: probes.len(), threshold: probe.threshold });
            match tune_threshold(&trials, probe, old.table.get(probe.threshold), &mut table) {
                Ok(outcome) => outcomes.push(outcome),
                Err(error) => {
                    keep_new_bars(&shared, &old, &identity, &table);
                    return Err(error);
                }
            }
        }
        let tuning = adopt(&shared, &identity, table);
        // A later threshold may have barred the method of an earlier one.
        outcomes.iter_mut().for_each(|outcome| outcome.after = tuning.table.get(outcome.threshold));

        let Identity { gpu, release, .. } = identity;
        let runtime = self.device.build_info().map(|build| build.to_string()).unwrap_or_default();
        let heading = format!("rocprim {release} on {gpu}, with {runtime}");
        Ok(TuningReport {
            heading,
            max_len: trials.max_len,
            elapsed: start.elapsed(),
            outcomes,
            tuning,
        })
    }
}

impl fmt::Debug for Tuner<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tuner")
            .field("device", self.device)
            .field("max_len", &self.max_len)
            .field("time_limit", &self.time_limit)
            .finish_non_exhaustive()
    }
}

fn check_may_replace(location: &Location, identity: &Identity, backend: Backend) -> Result<()> {
    match file::load(&location.path, identity, backend) {
        Err(why) if location.is_named => Err(Error::InvalidArgument(format!(
            "{VARIABLE} names {}, which a tuning would replace, but {why}: delete it, or name another",
            location.path.display()
        ))),
        _ => Ok(()),
    }
}

/// Saves the table, and makes the device use it.
fn adopt(shared: &SharedTuning, identity: &Identity, mut table: Table) -> Tuning {
    let current = shared.lock().clone();
    // Another thread or process may have barred a method meanwhile.
    let load = |location: &Location| {
        file::load(&location.file_to_load(identity), identity, table.backend).ok()?
    };
    if let Some((saved, _)) = current.location.as_ref().and_then(load) {
        table.add_bars_of(&saved);
    }
    table.add_bars_of(&current.table);
    let source = save(current.location.as_ref(), identity, &table);
    let file = current.location.as_ref().map(|location| location.path.clone());
    let tuning = Tuning { table: Arc::new(table), location: current.location, file, source };
    *shared.lock() = tuning.clone();
    tuning
}

/// After a failed tuning, adds any new bars to the old table and saves it. A method that gave wrong
/// results must stay barred even though the GPU failed afterwards.
fn keep_new_bars(shared: &SharedTuning, old: &Tuning, identity: &Identity, unfinished: &Table) {
    let mut table = Table::clone(&old.table);
    table.add_bars_of(unfinished);
    if table != *old.table {
        adopt(shared, identity, table);
    }
}

fn save(location: Option<&Location>, identity: &Identity, table: &Table) -> Source {
    let Some(location) = location else {
        return Source::Unsaved(format!("{VARIABLE} is off, or there is no cache folder"));
    };
    match location.save(identity, table) {
        Ok(()) => Source::File,
        Err(error) => {
            Source::Unsaved(format!("{} cannot be written: {error}", location.path.display()))
        }
    }
}

/// Tunes the probe's threshold, and stores the setting in `table`. The table already holds the
/// settings of the earlier probes.
fn tune_threshold(
    trials: &Trials,
    probe: &Probe,
    before: Setting,
    table: &mut Table,
) -> Result<Outcome> {
    let threshold = probe.threshold;
    let mut outcome =
        Outcome { threshold, before, after: before, timings: Vec::new(), disagreement: None };
    if table.get(threshold) == Setting::Barred {
        return Ok(outcome);
    }
    let mut comparison = Comparison::new(trials, probe, table)?;
    let mut search = Search::new(before.range(), |measure| comparison.speedup(measure));
    match search.best_range(&probe.grid) {
        Ok(range) => table.set(threshold, Setting::Within(range)),
        Err(Stop::Disagreed(shape)) => {
            table.bar(threshold);
            outcome.disagreement = Some(shape);
        }
        Err(Stop::Failed(error)) => return Err(error),
    }
    outcome.timings = search.timings;
    outcome.timings.sort_by_key(|timing| timing.measure);
    Ok(outcome)
}
