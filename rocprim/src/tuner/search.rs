//! Finds, from a few timings, the range of a measure in which a path is quicker than the
//! alternative.

use crate::runtime::thresholds::table::Range;

/// A timing must differ by this fraction to overturn the old range, so that noise changes nothing.
const MARGIN: f64 = 0.03;
/// The gain of a measure that was not timed, in favour of the old range. It is larger than any real
/// timings can outweigh.
const UNTIMED_GAIN: f64 = 1000.0;
/// The number of bisection steps that refine each end of the range.
const BISECTIONS: usize = 3;

/// The measures at which a path is timed.
pub(super) struct Grid {
    /// In ascending order.
    pub measures: Vec<u64>,
    /// Whether a path that wins at the first measure is also taken below that measure.
    pub is_open_below: bool,
    /// Whether a path that wins at the last measure is also taken above that measure.
    pub is_open_above: bool,
}

/// How many times quicker a job of this measure is with the path than without.
#[derive(Clone, Copy, Debug)]
pub(super) struct Timing {
    pub measure: u64,
    pub speedup: f64,
}

pub(super) struct Search<Time> {
    old: Range,
    time: Time,
    pub timings: Vec<Timing>,
}

impl<Time: FnMut(u64) -> Result<Option<f64>, E>, E> Search<Time> {
    /// `time` gives the speedup at a measure, or `None` if that measure cannot be timed.
    pub fn new(old: Range, time: Time) -> Self {
        Self { old, time, timings: Vec::new() }
    }

    /// The path's *gain* at a measure: the logarithm of its speedup, biased by `MARGIN` towards the
    /// old range.
    fn gain_at(&mut self, measure: u64) -> Result<f64, E> {
        let towards_old = if self.old.holds(measure) { 1.0 } else { -1.0 };
        let Some(speedup) = (self.time)(measure)? else { return Ok(towards_old * UNTIMED_GAIN) };
        self.timings.push(Timing { measure, speedup });
        Ok(speedup.ln() + towards_old * MARGIN)
    }

    /// Finds the contiguous part of the grid with the greatest sum of gains, and refines its ends
    /// by bisection.
    pub fn best_range(&mut self, grid: &Grid) -> Result<Range, E> {
        let measures = &grid.measures;
        let gains = measures.iter().map(|&measure| self.gain_at(measure));
        let gains: Vec<f64> = gains.collect::<Result<_, E>>()?;
        let mut decisions = measures.iter().zip(&gains);
        if decisions.all(|(&measure, &gain)| self.old.holds(measure) == (gain > 0.0)) {
            return Ok(self.old);
        }
        let stretches =
            (0..gains.len()).flat_map(|low| (low..gains.len()).map(move |high| (low, high)));
        let sum = |&(low, high): &(usize, usize)| gains[low..=high].iter().sum::<f64>();
        let best = stretches.max_by(|a, b| sum(a).total_cmp(&sum(b)));
        let Some((low, high)) = best.filter(|best| sum(best) > 0.0) else {
            return Ok(Range::NEVER);
        };

        let first = match low.checked_sub(1) {
            Some(below) => self.end_between(measures[low], measures[below], self.old.first)?,
            None if self.old.holds(measures[low]) => self.old.first,
            None if grid.is_open_below => 0,
            None => measures[low],
        };
        let last = match measures.get(high + 1) {
            Some(&above) => self.end_between(measures[high], above, self.old.last)?,
            None if self.old.holds(measures[high]) => self.old.last,
            None if grid.is_open_above => u64::MAX,
            None => measures[high],
        };
        Ok(Range { first, last })
    }

    /// Finds the end of the range, between the measures `inside` and `outside`. If the old range
    /// already ends between the two, the old end is kept.
    fn end_between(&mut self, mut inside: u64, mut outside: u64, old_end: u64) -> Result<u64, E> {
        if self.old.holds(inside) && !self.old.holds(outside) {
            return Ok(old_end);
        }
        for _ in 0..BISECTIONS {
            if inside.abs_diff(outside) <= 1 {
                break;
            }
            let middle = inside.midpoint(outside);
            if self.gain_at(middle)? > 0.0 {
                inside = middle;
            } else {
                outside = middle;
            }
        }
        Ok(inside)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn search(old: Range, is_open: bool, speedup: impl Fn(u64) -> Option<f64>) -> Range {
        let measures = (4..=12).map(|power| 1 << power).collect();
        let grid = Grid { measures, is_open_below: is_open, is_open_above: is_open };
        Search::new(old, |measure| Ok::<_, ()>(speedup(measure))).best_range(&grid).unwrap()
    }

    fn wins_in(first: u64, last: u64) -> impl Fn(u64) -> Option<f64> {
        move |measure| Some(if (first..=last).contains(&measure) { 1.5 } else { 0.7 })
    }

    #[test]
    fn the_ends_are_found_between_the_measures() {
        assert_eq!(search(Range::NEVER, true, wins_in(90, 700)), Range { first: 96, last: 640 });
        assert_eq!(search(Range::ALWAYS, true, wins_in(90, 700)), Range { first: 96, last: 640 });
    }

    #[test]
    fn only_an_open_grid_reaches_past_its_measures() {
        assert_eq!(search(Range::NEVER, true, |_| Some(2.0)), Range::ALWAYS);
        assert_eq!(search(Range::NEVER, false, |_| Some(2.0)), Range { first: 16, last: 4096 });
    }

    #[test]
    fn a_path_that_always_loses_is_never_taken() {
        assert_eq!(search(Range::ALWAYS, true, |_| Some(0.9)), Range::NEVER);
    }

    #[test]
    fn noise_changes_nothing() {
        let noise =
            |measure: u64| Some(if measure.ilog2().is_multiple_of(2) { 1.02 } else { 0.98 });
        for old in [Range::NEVER, Range::ALWAYS, Range { first: 100, last: 3000 }] {
            assert_eq!(search(old, true, noise), old);
        }
    }

    #[test]
    fn one_odd_timing_does_not_cut_the_range() {
        let speedup = |measure| Some(if measure == 256 { 0.8 } else { 1.5 });
        assert_eq!(search(Range::NEVER, true, speedup), Range::ALWAYS);
    }

    #[test]
    fn what_is_not_timed_stays_as_it_was() {
        let old = Range { first: 3000, last: u64::MAX };
        assert_eq!(search(old, true, |_| None), old);
        let wins_only_at_16 =
            |measure| (measure <= 256).then_some(if measure == 16 { 9.0 } else { 0.1 });
        assert_eq!(search(old, true, wins_only_at_16), old);
        let up_to_64 = |measure| (measure <= 64).then_some(2.0);
        assert_eq!(search(Range::NEVER, true, up_to_64), Range { first: 0, last: 64 });
    }
}
