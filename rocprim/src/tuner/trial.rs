//! Timing a call under two tables, and checking its bytes against the vendor's.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::probes::{Probe, Shape, Work};
use super::workbench::{self, Workbench};
use crate::runtime::thresholds::table::{Setting, Table};
use crate::{Device, Error, Result, Stream};

/// The bounds of the search for `Trials::max_len`.
const LEAST_MAX_LEN: usize = 1 << 13;
const MOST_MAX_LEN: usize = 1 << 26;
/// The search for `Trials::max_len` doubles the length until the vendor's sort takes at least this
/// long.
const SLOW_SORT: Duration = Duration::from_millis(8);
/// The device memory to allow for each element of a shape. It covers the inputs, outputs and
/// scratch of two shapes.
const BYTES_PER_ELEMENT: usize = 48;

/// A call is repeated `MAX_REPEATS` times, or until its timings under all the tables add up to
/// `TIME_PER_SHAPE`.
const MAX_REPEATS: usize = 25;
const TIME_PER_SHAPE: Duration = Duration::from_millis(20);

/// Why a threshold's timings ended early.
pub(super) enum Stop {
    Disagreed(Shape),
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

pub(super) struct Trials {
    stream: Stream,
    /// The most elements in a shape. A shape with 8-byte keys may have only half as many.
    pub max_len: usize,
    deadline: Option<Instant>,
}

impl Trials {
    pub fn new(device: &Device, max_len: usize, deadline: Option<Instant>) -> Result<Self> {
        let stream = device.stream()?;
        stream.set_cache_limit(0);
        // If this estimate is too high, a shape that does not fit fails to allocate, and is left
        // untimed.
        let free_bytes = device.0.likely_free_bytes(false);
        let max_len = max_len.min(MOST_MAX_LEN).min(free_bytes / BYTES_PER_ELEMENT);
        let mut trials = Self { stream, max_len, deadline };
        trials.max_len = trials.longest_quick_sort()?;
        Ok(trials)
    }

    /// Finds a `max_len` that suits the GPU's speed, so that a slow GPU is tuned on shorter calls.
    fn longest_quick_sort(&self) -> Result<usize> {
        let vendor = Arc::new(Table::vendor(self.stream.device().backend()));
        let mut len = LEAST_MAX_LEN;
        while len < self.max_len {
            let shape = |key_size| Shape { work: Work::Pairs, key_size, rows: 1, len };
            let open =
                |shape| Some((shape, workbench::open(&self.stream, shape, len).transpose()?));
            let Some((shape, bench)) = [4, 8, 2, 1].map(shape).into_iter().find_map(open) else {
                break;
            };
            let time =
                bench.and_then(|mut bench| self.quickest_times(&mut *bench, shape, [&vendor]));
            match time {
                Ok([time]) if time < SLOW_SORT => len *= 2,
                Ok(_) | Err(Error::OutOfMemory { .. }) => break,
                Err(error) => return Err(error),
            }
        }
        Ok(len.min(self.max_len))
    }

    fn fits(&self, shape: Shape) -> bool {
        shape.elements() * shape.key_size.div_ceil(4) <= self.max_len
    }

    fn use_table(&self, table: &Arc<Table>) {
        self.stream.backend().pin_thresholds(Arc::clone(table));
    }

    /// The quickest time of the call under each table. The host's clock is used, since launch
    /// overhead matters for a short call. The tables take turns, so that a drift in the GPU's clock
    /// speed affects them alike. The first round also loads kernels and allocates scratch, so it
    /// does not count towards `TIME_PER_SHAPE`.
    fn quickest_times<const N: usize>(
        &self,
        bench: &mut dyn Workbench,
        shape: Shape,
        tables: [&Arc<Table>; N],
    ) -> Result<[Duration; N]> {
        let mut quickest = [Duration::MAX; N];
        let mut spent = Duration::ZERO;
        for round in 0..=MAX_REPEATS {
            for (table, quickest) in tables.iter().zip(&mut quickest) {
                self.use_table(table);
                let start = Instant::now();
                bench.run(shape)?;
                self.stream.synchronize()?;
                let time = start.elapsed();
                *quickest = time.min(*quickest);
                spent += if round == 0 { Duration::ZERO } else { time };
            }
            if spent >= TIME_PER_SHAPE {
                break;
            }
        }
        Ok(quickest)
    }
}

/// The timings of one probe.
pub(super) struct Comparison<'a> {
    trials: &'a Trials,
    probe: &'a Probe,
    with_path: Arc<Table>,
    without_path: Arc<Table>,
    /// Making random data takes longer than sorting it, so each workbench is reused for many
    /// shapes.
    benches: Vec<Box<dyn Workbench>>,
}

impl<'a> Comparison<'a> {
    /// Compares the probe's path with the best of the other paths that `others` takes.
    pub fn new(trials: &'a Trials, probe: &'a Probe, others: &Table) -> Result<Self> {
        let [with_path, without_path] = [Setting::ALWAYS, Setting::NEVER].map(|setting| {
            let mut table = others.clone();
            probe.given.iter().for_each(|&(other, setting)| table.set(other, setting));
            table.set(probe.threshold, setting);
            Arc::new(table)
        });
        trials.stream.trim()?;
        Ok(Self { trials, probe, with_path, without_path, benches: Vec::new() })
    }

    /// The path's speedup at a measure, as the geometric mean over that measure's shapes. Returns
    /// `None` if no shape could be timed, or the deadline has passed.
    pub fn speedup(&mut self, measure: u64) -> Result<Option<f64>, Stop> {
        let mut speedups = Vec::new();
        let mut shapes = (self.probe.shapes)(measure as usize, self.trials.max_len);
        shapes.retain(|&shape| self.trials.fits(shape));
        for shape in shapes {
            if self.trials.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                return Ok(None);
            }
            match self.speedup_of(shape) {
                Err(Stop::Failed(Error::OutOfMemory { .. })) => {}
                other => speedups.extend(other?),
            }
        }
        let product: f64 = speedups.iter().product();
        Ok((!speedups.is_empty()).then(|| product.powf(1.0 / speedups.len() as f64)))
    }

    fn speedup_of(&mut self, shape: Shape) -> Result<Option<f64>, Stop> {
        let trials = self.trials;
        if !self.benches.iter().any(|bench| bench.serves(shape)) {
            // Drop any workbench of the same kind, since it is too small for this shape.
            self.benches.retain(|bench| !bench.serves(Shape { rows: 1, len: 1, ..shape }));
            let len = shape.elements().next_power_of_two();
            self.benches.extend(workbench::open(&trials.stream, shape, len)?);
        }
        let Some(bench) = self.benches.iter_mut().find(|bench| bench.serves(shape)) else {
            return Ok(None);
        };
        trials.use_table(&Arc::new(Table::reference(self.with_path.backend)));
        let expected = bench.result(shape)?;
        trials.use_table(&self.with_path);
        if bench.result(shape)? != expected {
            return Err(Stop::Disagreed(shape));
        }
        let tables = [&self.with_path, &self.without_path];
        let [with_path, without_path] = trials.quickest_times(&mut **bench, shape, tables)?;
        Ok(Some(without_path.div_duration_f64(with_path)))
    }
}
