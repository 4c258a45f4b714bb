//! Tuning a GPU: each choice in turn is timed over its grid, and set to the range in which its path wins.

use std::fmt;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::file::{self, Identity, Location, VARIABLE};
use super::probes::{self, Probe};
use super::report::{Outcome, TuningReport};
use super::search::Search;
use super::table::{Setting, Table, choice_named};
use super::trial::{Stop, Trials};
use super::{SharedTuning, Source, Tuning};
use crate::{BuildInfo, Device, Error, Result};

/// How far a tuning has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// The thresholds that are done.
    pub done: usize,
    /// All of them.
    pub total: usize,
    /// The one that comes next.
    pub threshold: &'static str,
}

/// A tuning of a GPU, made by [`Device::tuner`].
///
/// It times each method beside the vendor's call over a grid of shapes, and checks that their bytes are the same.
/// A method that disagrees is barred. Other work on the GPU would spoil the timings, but no result.
///
/// The new thresholds apply at once to every stream of the device, except those whose scratch is
/// [fixed](crate::Stream::fix_scratch). They are saved, and later runs load them.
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
    /// A tuning with options. [`tune`](Self::tune) takes the defaults.
    pub fn tuner(&self) -> Tuner<'_> {
        let time_limit = Duration::from_secs(100);
        Tuner { device: self, max_len: usize::MAX, time_limit, on_progress: Box::new(drop) }
    }
}

impl<'a> Tuner<'a> {
    /// Times no call on more elements than this. It is anyway at most 2²⁶, and less on a card that is slow or
    /// short of memory. What is not timed stays as it was. With too few elements to fill the card, the
    /// thresholds for segments are found on calls that are not typical.
    pub fn max_len(self, max_len: usize) -> Self {
        Self { max_len, ..self }
    }

    /// Starts no timing after this long. The default is 100 seconds.
    pub fn time_limit(self, time_limit: Duration) -> Self {
        Self { time_limit, ..self }
    }

    /// Calls `on_progress` before each threshold.
    pub fn on_progress(self, on_progress: impl FnMut(Progress) + 'a) -> Self {
        Self { on_progress: Box::new(on_progress), ..self }
    }

    /// Tunes, and saves the result. If it cannot be saved it still applies, and
    /// [`Tuning::problem`] says why.
    ///
    /// # Errors
    /// [`Error::InvalidArgument`] for the host, or if `ROCPRIM_TUNING` names a file that is not this GPU's
    /// tuning. [`Error::Runtime`] if the GPU fails. Nothing is then changed, except that a method that has
    /// disagreed is barred.
    pub fn run(mut self) -> Result<TuningReport> {
        let start = Instant::now();
        let shared = SharedTuning::of(self.device).ok_or_else(|| {
            Error::InvalidArgument("the host has one method, so only a GPU can be tuned".into())
        })?;
        let identity = Identity::of(self.device);
        let old = shared.lock().clone();
        if let Some(location) = &old.location {
            check_may_replace(location, &identity)?;
        }

        let mut trials =
            Trials::new(self.device, self.max_len, start.checked_add(self.time_limit))?;
        // It starts from the vendor's calls, so that a path is timed against the others only where they win.
        let mut table = Table::vendor();
        table.add_bars_of(&old.table);
        let probes = probes::all();
        let mut outcomes = Vec::new();
        for (done, probe) in probes.iter().enumerate() {
            (self.on_progress)(Progress { done, total: probes.len(), threshold: probe.choice });
            match tune_choice(&mut trials, probe, old.table.get(probe.choice), &mut table) {
                Ok(outcome) => outcomes.push(outcome),
                Err(error) => {
                    keep_new_bars(&shared, &old, &identity, &table);
                    return Err(error);
                }
            }
        }
        let tuning = adopt(&shared, &identity, table);
        // A later choice may have barred the method of an earlier one.
        outcomes.iter_mut().for_each(|outcome| outcome.after = tuning.table.get(outcome.choice));

        let Identity { gpu, release, .. } = identity;
        let runtime = BuildInfo::get().map(|build| build.to_string()).unwrap_or_default();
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

fn check_may_replace(location: &Location, identity: &Identity) -> Result<()> {
    match file::load(&location.path, identity) {
        Err(why) if location.is_named => Err(Error::InvalidArgument(format!(
            "{VARIABLE} names {}, which a tuning would replace, but {why}: delete it, or name another",
            location.path.display()
        ))),
        _ => Ok(()),
    }
}

/// Saves the table, and has the device use it.
fn adopt(shared: &SharedTuning, identity: &Identity, mut table: Table) -> Tuning {
    let current = shared.lock().clone();
    // Another thread or process may have barred a method meanwhile.
    let load = |location: &Location| file::load(&location.file_to_load(identity), identity).ok()?;
    let saved = current.location.as_ref().and_then(load);
    for other in saved.iter().map(|saved| &saved.table).chain([&*current.table]) {
        table.add_bars_of(other);
    }
    let source = save(current.location.as_ref(), identity, &table);
    let file = current.location.as_ref().map(|location| location.path.clone());
    let tuning = Tuning { table: Arc::new(table), location: current.location, file, source };
    *shared.lock() = tuning.clone();
    tuning
}

/// A method that gave wrong results must not be forgotten because the GPU failed afterwards.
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

/// Sets the probe's choice in `table`, which has the choices before it.
fn tune_choice(
    trials: &mut Trials,
    probe: &Probe,
    before: Setting,
    table: &mut Table,
) -> Result<Outcome> {
    let choice = probe.choice;
    let mut outcome =
        Outcome { choice, before, after: before, timings: Vec::new(), disagreement: None };
    if table.get(choice) == Setting::Barred {
        return Ok(outcome);
    }
    let [with_path, without_path] = [Setting::ALWAYS, Setting::NEVER].map(|setting| {
        let mut table = table.clone();
        probe.given.iter().for_each(|&(other, setting)| table.set(other, setting));
        table.set(choice, setting);
        Arc::new(table)
    });
    let mut comparison = trials.compare(probe, with_path, without_path)?;
    let allowed = choice_named(choice).allowed;
    let time =
        |measure| if allowed.holds(measure) { comparison.speedup(measure) } else { Ok(None) };
    let mut search = Search::new(before.range(), time);
    match search.best_range(&probe.grid) {
        Ok(range) => table.set(choice, Setting::Within(range)),
        Err(Stop::Disagreed(shape)) => {
            table.bar(choice);
            outcome.disagreement = Some(shape);
        }
        Err(Stop::Failed(error)) => return Err(error),
    }
    outcome.timings = search.timings;
    outcome.timings.sort_by_key(|timing| timing.measure);
    Ok(outcome)
}
