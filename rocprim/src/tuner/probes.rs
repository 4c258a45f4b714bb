//! The calls that time each of the shim's thresholds. `shim/host/thresholds.cpp` defines each
//! threshold's *measure*: the quantity, such as a length, that is compared with its range.

use std::fmt;
use std::ops::RangeInclusive;

use super::search::Grid;
use crate::runtime::thresholds::table::Setting;

#[derive(Clone, Copy, Debug)]
pub(super) enum Work {
    Keys,
    Pairs,
    Top(usize),
    SumScan,
}

/// A call on `rows` rows of `len` random keys.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shape {
    pub work: Work,
    pub key_size: usize,
    pub rows: usize,
    pub len: usize,
}

impl Shape {
    pub fn elements(self) -> usize {
        self.rows * self.len
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.work {
            Work::Keys => write!(f, "a sort")?,
            Work::Pairs => write!(f, "a sort with values")?,
            Work::Top(k) => write!(f, "the top {k}")?,
            Work::SumScan => write!(f, "a sum scan")?,
        }
        write!(f, " of {} x {} keys of {} bytes", self.rows, self.len, self.key_size)
    }
}

/// A function `(measure, max_len)` that gives the shapes to time at a measure. `max_len` is the
/// most elements that a shape may have.
type Shapes = Box<dyn Fn(usize, usize) -> Vec<Shape>>;

pub(super) struct Probe {
    pub threshold: &'static str,
    /// The settings that other thresholds must have for the shapes to reach this threshold.
    pub given: &'static [(&'static str, Setting)],
    pub grid: Grid,
    pub shapes: Shapes,
}

impl Probe {
    fn new(
        threshold: &'static str,
        measures: impl IntoIterator<Item = u64>,
        shapes: impl Fn(usize, usize) -> Vec<Shape> + 'static,
    ) -> Self {
        let measures = measures.into_iter().collect();
        let grid = Grid { measures, is_open_below: false, is_open_above: false };
        Self { threshold, given: &[], grid, shapes: Box::new(shapes) }
    }

    fn given(self, given: &'static [(&'static str, Setting)]) -> Self {
        Self { given, ..self }
    }

    fn open_below(mut self) -> Self {
        self.grid.is_open_below = true;
        self
    }

    fn open_above(mut self) -> Self {
        self.grid.is_open_above = true;
        self
    }
}

/// Enough elements for a call to fill a large GPU.
const BUSY_ELEMENTS: usize = 1 << 24;
/// The fewest elements on which a segmented distribution sort is timed. With fewer, the cost of its
/// launches would hide its gain on each segment.
const DISTRIBUTED_ELEMENTS: usize = 1 << 22;
/// Enough rows to fill a large GPU, at one block per row.
const BUSY_ROWS: usize = 256;
/// The most rows in a shape. The vendor's sort runs one block per row, however short the row, so
/// more rows would only slow the tuning.
const MOST_ROWS: usize = 1 << 17;
/// A row that is too long for one block to sort quickly.
const LONG_ROW: usize = 1 << 17;
/// A k that is too large for shared memory.
const LARGE_K: usize = 8192;

fn powers(exponents: RangeInclusive<u32>) -> impl Iterator<Item = u64> {
    exponents.map(|exponent| 1 << exponent)
}

/// Lengths halfway between powers of two. At these lengths, the network sort needs its average
/// amount of padding.
fn padded(exponents: RangeInclusive<u32>) -> impl Iterator<Item = u64> {
    powers(exponents).map(|power| power / 2 * 3)
}

fn shape(work: Work, key_size: usize, rows: usize, len: usize) -> Vec<Shape> {
    vec![Shape { work, key_size, rows, len }]
}

/// Shapes of one whole array, whose length is the measure.
fn whole(works: &'static [Work], key_size: usize) -> impl Fn(usize, usize) -> Vec<Shape> {
    move |len, _| works.iter().flat_map(|&work| shape(work, key_size, 1, len)).collect()
}

/// Shapes with enough rows to keep the GPU busy. The measure is the length of a row.
fn many_rows(work: Work, key_size: usize) -> impl Fn(usize, usize) -> Vec<Shape> {
    move |len, most| {
        shape(work, key_size, (BUSY_ELEMENTS.min(most) / len).clamp(BUSY_ROWS, MOST_ROWS), len)
    }
}

/// Shapes with only a few rows. The measure is the length of a row.
fn few_rows(rows: usize) -> impl Fn(usize, usize) -> Vec<Shape> {
    move |len, _| [2, 4].into_iter().flat_map(|size| shape(Work::Pairs, size, rows, len)).collect()
}

/// Every probe, in tuning order. Each path is timed against the best of the paths before it.
pub(super) fn all() -> Vec<Probe> {
    [whole_arrays(), segments(), top_and_scan()].into_iter().flatten().collect()
}

fn whole_arrays() -> Vec<Probe> {
    const BOTH: &[Work] = &[Work::Keys, Work::Pairs];
    vec![
        Probe::new("counting_by_bytes", powers(10..=26), |len, _| {
            [1, 2].into_iter().flat_map(|size| shape(Work::Pairs, size, 1, len)).collect()
        })
        .open_above(),
        Probe::new("counting", powers(13..=26), whole(&[Work::Keys], 2)).open_above(),
        Probe::new("distribution_4_byte_keys", powers(13..=26), whole(&[Work::Keys], 4))
            .open_above(),
        Probe::new("distribution_4_byte_pairs", powers(13..=26), whole(&[Work::Pairs], 4))
            .open_above(),
        Probe::new("distribution_8_byte_keys", powers(13..=25), whole(BOTH, 8)).open_above(),
        // The merge sorts and the sample sorts are tuned last. The shim tries them first, so they
        // would hide the other paths.
        Probe::new("merge_2_byte_keys", powers(10..=22), whole(BOTH, 2)),
        Probe::new("merge_4_byte_keys", powers(10..=22), whole(BOTH, 4)),
        Probe::new("merge_8_byte_keys", powers(10..=22), whole(BOTH, 8)),
        Probe::new("sample_sort_2_byte_keys", powers(8..=23), whole(BOTH, 2)).open_below(),
        Probe::new("sample_sort_4_byte_keys", powers(8..=23), whole(BOTH, 4)).open_below(),
        Probe::new("sample_sort_8_byte_keys", powers(8..=23), whole(BOTH, 8)).open_below(),
    ]
}

fn segments() -> Vec<Probe> {
    const ARE_FEW: &[(&str, Setting)] = &[("few_segments", Setting::ALWAYS)];
    let network = |threshold, key_size, exponents| {
        Probe::new(threshold, padded(exponents), many_rows(Work::Pairs, key_size))
            .given(&[("few_segments", Setting::NEVER)])
            .open_below()
    };
    let distribution = |threshold, work, lengths: Vec<u64>| {
        let shapes = move |len: usize, most: usize| {
            let rows = (BUSY_ELEMENTS.min(most) / len).max(2);
            if most < DISTRIBUTED_ELEMENTS { Vec::new() } else { shape(work, 4, rows, len) }
        };
        Probe::new(threshold, lengths, shapes).given(&[("distribution_segments", Setting::ALWAYS)])
    };
    let within_a_leaf = (1..=5).map(|step| step * 1024).collect();
    let past_a_leaf = [6144].into_iter().chain(powers(13..=22)).collect();
    vec![
        // Short keys are the vendor's best case: its sort makes fewer passes, so it wins as soon as
        // it has enough segments to fill the GPU.
        Probe::new("few_segments", powers(1..=9), |rows, _| shape(Work::Pairs, 2, rows, LONG_ROW))
            .given(&[("network_few_segments", Setting::ALWAYS)])
            .open_below(),
        Probe::new("network_few_segments", padded(6..=20), few_rows(8))
            .given(ARE_FEW)
            .open_below()
            .open_above(),
        Probe::new("row_by_row", powers(16..=23), few_rows(4)).given(ARE_FEW).open_above(),
        network("network_1_byte_keys", 1, 1..=17),
        network("network_2_byte_keys", 2, 1..=17),
        network("network_4_byte_keys", 4, 1..=17),
        network("network_8_byte_keys", 8, 1..=16),
        distribution("distribution_segment_keys", Work::Keys, powers(10..=22).collect())
            .open_above(),
        distribution("distribution_short_segment_pairs", Work::Pairs, within_a_leaf),
        distribution("distribution_long_segment_pairs", Work::Pairs, past_a_leaf).open_above(),
        Probe::new("distribution_segments", powers(18..=24), |sum, _| {
            [Work::Keys, Work::Pairs]
                .into_iter()
                .flat_map(|work| shape(work, 4, sum / LONG_ROW, LONG_ROW))
                .collect()
        })
        .given(&[
            ("distribution_segment_keys", Setting::ALWAYS),
            ("distribution_long_segment_pairs", Setting::ALWAYS),
        ])
        .open_above(),
    ]
}

fn top_and_scan() -> Vec<Probe> {
    const SELECTS: &[(&str, Setting)] = &[("top_by_selection", Setting::ALWAYS)];
    vec![
        Probe::new("top_by_selection", powers(6..=18), many_rows(Work::Top(50), 4)).open_above(),
        Probe::new("top_by_insertion", powers(4..=12), many_rows(Work::Top(8), 4)).open_below(),
        Probe::new("top_by_sampling", powers(5..=10), |k, _| shape(Work::Top(k), 4, 8, LONG_ROW))
            .given(SELECTS)
            .open_above(),
        Probe::new("top_by_radix_select", powers(16..=24), whole(&[Work::Top(LARGE_K)], 4))
            .given(SELECTS)
            .open_above(),
        Probe::new("top_by_narrowing", powers(20..=26), whole(&[Work::Top(LARGE_K)], 4))
            .given(SELECTS)
            .open_above(),
        Probe::new("single_pass_scan", powers(13..=26), whole(&[Work::SumScan], 4)).open_above(),
    ]
}
