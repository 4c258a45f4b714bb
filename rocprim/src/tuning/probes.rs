//! The calls by which each of the shim's choices is timed. `shim/src/choices.cpp` says what each measures.

use std::fmt;
use std::ops::RangeInclusive;

use super::search::Grid;
use super::table::Setting;

#[derive(Clone, Copy, Debug)]
pub(super) enum Work {
    Keys,
    /// Of integers that use only their low bits.
    SmallKeys,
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
            Work::Keys | Work::SmallKeys => write!(f, "a sort")?,
            Work::Pairs => write!(f, "a sort with values")?,
            Work::Top(k) => write!(f, "the top {k}")?,
            Work::SumScan => write!(f, "a sum scan")?,
        }
        write!(f, " of {} x {} keys of {} bytes", self.rows, self.len, self.key_size)
    }
}

/// The shapes of a measure, given the most elements that one may have.
type Shapes = Box<dyn Fn(usize, usize) -> Vec<Shape>>;

pub(super) struct Probe {
    pub choice: &'static str,
    /// Other choices that must be set so, for the shapes to come to this one.
    pub given: &'static [(&'static str, Setting)],
    pub grid: Grid,
    pub shapes: Shapes,
}

impl Probe {
    fn new(
        choice: &'static str,
        measures: impl IntoIterator<Item = u64>,
        shapes: impl Fn(usize, usize) -> Vec<Shape> + 'static,
    ) -> Self {
        let measures = measures.into_iter().collect();
        let grid = Grid { measures, is_open_below: false, is_open_above: false };
        Self { choice, given: &[], grid, shapes: Box::new(shapes) }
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
/// With fewer, the launches of a distribution sort would hide what it gains on each segment.
const DISTRIBUTED_ELEMENTS: usize = 1 << 22;
/// Enough rows to fill it, if each has a block.
const BUSY_ROWS: usize = 256;
/// With more rows, however short, a vendor's block for each would only make the tuning slow.
const MOST_ROWS: usize = 1 << 17;
/// A row that is too long for one block to sort quickly.
const LONG_ROW: usize = 1 << 17;
/// A k that is too large for shared memory.
const LARGE_K: usize = 8192;

fn powers(exponents: RangeInclusive<u32>) -> impl Iterator<Item = u64> {
    exponents.map(|exponent| 1 << exponent)
}

/// Lengths halfway between the powers of two, which the network pads as much as it does on average.
fn padded(exponents: RangeInclusive<u32>) -> impl Iterator<Item = u64> {
    powers(exponents).map(|power| power / 2 * 3)
}

fn shape(work: Work, key_size: usize, rows: usize, len: usize) -> Vec<Shape> {
    vec![Shape { work, key_size, rows, len }]
}

/// The measure is the length of one array.
fn whole(works: &'static [Work], key_size: usize) -> impl Fn(usize, usize) -> Vec<Shape> {
    move |len, _| works.iter().flat_map(|&work| shape(work, key_size, 1, len)).collect()
}

/// The measure is the length of rows that keep the GPU busy.
fn many_rows(work: Work, key_size: usize) -> impl Fn(usize, usize) -> Vec<Shape> {
    move |len, most| {
        shape(work, key_size, (BUSY_ELEMENTS.min(most) / len).clamp(BUSY_ROWS, MOST_ROWS), len)
    }
}

/// The measure is the length of a few rows.
fn few_rows(rows: usize) -> impl Fn(usize, usize) -> Vec<Shape> {
    move |len, _| [2, 4].into_iter().flat_map(|size| shape(Work::Pairs, size, rows, len)).collect()
}

/// Each is timed against the best of those before it.
pub(super) fn all() -> Vec<Probe> {
    [whole_arrays(), segments(), top_and_scan()].into_iter().flatten().collect()
}

fn whole_arrays() -> Vec<Probe> {
    const BOTH: &[Work] = &[Work::Keys, Work::Pairs];
    vec![
        Probe::new("counting", powers(13..=26), whole(&[Work::Keys], 2)).open_above(),
        Probe::new("distribution_4_byte_keys", powers(13..=26), whole(&[Work::Keys], 4))
            .open_above(),
        Probe::new("distribution_4_byte_pairs", powers(13..=26), whole(&[Work::Pairs], 4))
            .open_above(),
        Probe::new("distribution_8_byte_keys", powers(13..=25), whole(BOTH, 8)).open_above(),
        Probe::new("prefix", powers(24..=25), whole(&[Work::Keys, Work::SmallKeys], 8))
            .open_above(),
        // The shim tries these first, so they would hide the others.
        Probe::new("merge_2_byte_keys", powers(10..=22), whole(BOTH, 2)),
        Probe::new("merge_4_byte_keys", powers(10..=22), whole(BOTH, 4)),
        Probe::new("merge_8_byte_keys", powers(10..=22), whole(BOTH, 8)),
    ]
}

fn segments() -> Vec<Probe> {
    const ARE_FEW: &[(&str, Setting)] = &[("few_segments", Setting::ALWAYS)];
    let network = |choice, key_size, exponents| {
        Probe::new(choice, padded(exponents), many_rows(Work::Pairs, key_size))
            .given(&[("few_segments", Setting::NEVER)])
            .open_below()
    };
    let distribution = |choice, work, lengths: Vec<u64>| {
        let shapes = move |len: usize, most: usize| {
            let rows = (BUSY_ELEMENTS.min(most) / len).max(2);
            if most < DISTRIBUTED_ELEMENTS { Vec::new() } else { shape(work, 4, rows, len) }
        };
        Probe::new(choice, lengths, shapes).given(&[("distribution_segments", Setting::ALWAYS)])
    };
    let within_a_leaf = (1..=5).map(|step| step * 1024).collect();
    let past_a_leaf = [6144].into_iter().chain(powers(13..=22)).collect();
    vec![
        // With short keys the vendor has the fewer passes, so it wins as soon as it is busy.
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
