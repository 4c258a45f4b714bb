//! Draws a case of the wide benchmark.

use std::fmt;

use fastrand::Rng;

/// A public algorithm. `wide_peers.py` has the peers of each, under the same name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Call {
    Sort,
    SortPairs,
    Argsort,
    SortByColumns,
    Merge,
    IsSorted,
    Top,
    Nth,
    NthEach,
    Sum,
    Max,
    Argmax,
    RaggedSum,
    RunningSum,
    RunningMax,
    SumByKey,
    SumByIndex,
    MaxByIndex,
    SumRowsByIndex,
    SumColumns,
    ArgmaxColumns,
    RunningSumColumns,
    Select,
    SelectIndices,
    Partition,
    RunKeys,
    RunLengths,
    Unique,
    Search,
    Histogram,
    Bincount,
    Sample,
    Probabilities,
    Gather,
    GatherRows,
    Scatter,
    Invert,
    Repeat,
    Reverse,
    Transpose,
    Cast,
    Add,
    MultiplyRows,
    Exp,
    Difference,
    Iota,
    Map,
    Dot,
    FilterCount,
    Softmax,
    Upload,
    Download,
    SortSlice,
}

/// The element types that both the crate and PyTorch compute with. A call takes some of them.
const ALL: &[&str] = &["u8", "i32", "i64", "f16", "bf16", "f32", "f64"];
/// A peer's long sum of 16-bit floats is too inexact to compare.
const SUMMED: &[&str] = &["i32", "i64", "f32", "f64"];
const FLOATS: &[&str] = &["f16", "bf16", "f32", "f64"];
const LOGITS: &[&str] = &["f16", "bf16", "f32"];
const INDICES: &[&str] = &["i64"];
const SINGLES: &[&str] = &["f32"];

/// Whether a call works within rows.
#[derive(Clone, Copy, PartialEq)]
enum Rows {
    Never,
    Maybe,
    Always,
}

type Choice = (Call, &'static [&'static str], Rows);

/// Each family, with its calls.
#[rustfmt::skip]
const FAMILIES: &[(&str, &[Choice])] = {
    use Call::*;
    use Rows::{Always, Maybe, Never};
    &[
        ("sort", &[
            (Sort, ALL, Maybe), (SortPairs, ALL, Maybe), (Argsort, ALL, Maybe), (SortByColumns, ALL, Never),
            (Merge, ALL, Never), (IsSorted, ALL, Never),
        ]),
        ("top", &[(Top, ALL, Maybe), (Nth, ALL, Maybe), (NthEach, ALL, Always)]),
        ("fold", &[
            (Sum, SUMMED, Maybe), (Max, ALL, Maybe), (Argmax, ALL, Maybe), (RaggedSum, SUMMED, Never),
            (RunningSum, SUMMED, Maybe), (RunningMax, ALL, Maybe), (SumByKey, SUMMED, Never),
            (SumByIndex, SUMMED, Never), (MaxByIndex, ALL, Never), (SumRowsByIndex, SUMMED, Always),
            (SumColumns, SUMMED, Always), (ArgmaxColumns, ALL, Always), (RunningSumColumns, SUMMED, Always),
        ]),
        ("select", &[
            (Select, ALL, Never), (SelectIndices, ALL, Never), (Partition, ALL, Never), (RunKeys, ALL, Never),
            (RunLengths, ALL, Never), (Unique, ALL, Never),
        ]),
        ("search", &[(Search, ALL, Never)]),
        ("histogram", &[(Histogram, &["f32", "f64"], Never), (Bincount, INDICES, Never)]),
        ("sample", &[(Sample, LOGITS, Always), (Probabilities, LOGITS, Always)]),
        ("movement", &[
            (Gather, ALL, Never), (GatherRows, ALL, Always), (Scatter, ALL, Never), (Invert, INDICES, Never),
            (Repeat, ALL, Never), (Reverse, ALL, Never), (Transpose, ALL, Always),
        ]),
        ("convert", &[
            (Cast, ALL, Never), (Add, ALL, Never), (MultiplyRows, ALL, Always), (Exp, FLOATS, Never),
            (Difference, ALL, Never), (Iota, INDICES, Never),
        ]),
        ("closure", &[
            (Map, SINGLES, Never), (Dot, SINGLES, Never), (FilterCount, SINGLES, Never), (Softmax, SINGLES, Always),
        ]),
        ("transfer", &[(Upload, ALL, Never), (Download, ALL, Never), (SortSlice, ALL, Never)]),
    ]
};

/// A kind of data.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Uniform,
    FewValues,
    Skewed,
    Rising,
    Runs,
}

pub struct Case {
    pub family: &'static str,
    pub call: Call,
    pub ty: &'static str,
    pub kind: Kind,
    /// The data is `rows` rows of `row_len` elements. A call that has no segments gets one row.
    pub rows: usize,
    pub row_len: usize,
    /// The call's own size: its k, or its number of bins, needles or segments.
    pub count: usize,
    pub is_descending: bool,
    pub seed: u64,
}

/// A number whose logarithm is uniform.
fn spread(rng: &mut Rng, least: usize, most: usize) -> usize {
    (least as f64 * (most.max(least) as f64 / least as f64).powf(rng.f64())).round() as usize
}

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

impl Case {
    /// The cases take the calls in turn.
    pub fn draw(rng: &mut Rng, number: usize, longest: usize) -> Self {
        let calls = FAMILIES
            .iter()
            .flat_map(|&(family, calls)| calls.iter().map(move |&call| (family, call)));
        let (family, (call, types, rows)) = calls.cycle().nth(number).expect("the calls repeat");
        let len = spread(rng, 1000, longest);
        let has_rows = rows == Rows::Always || rows == Rows::Maybe && rng.bool();
        let row_len = if has_rows { spread(rng, 2, (len / 2).min(1 << 18)) } else { len };
        let most = match call {
            Call::Top | Call::Sample | Call::Probabilities => row_len.min(2048),
            Call::Nth => row_len,
            Call::SumRowsByIndex => len / row_len,
            Call::Histogram => len.min(100_000),
            _ => len,
        };
        let kinds = [
            Kind::Uniform,
            Kind::Uniform,
            Kind::Uniform,
            Kind::FewValues,
            Kind::Skewed,
            Kind::Rising,
            Kind::Runs,
        ];
        let takes_order = matches!(call, Call::Sort | Call::SortPairs | Call::Argsort | Call::Top);
        Self {
            family,
            call,
            ty: pick(rng, types),
            kind: pick(rng, &kinds),
            rows: len / row_len,
            row_len,
            count: spread(rng, 1, most),
            is_descending: takes_order && rng.bool(),
            seed: rng.u64(..),
        }
    }

    pub fn len(&self) -> usize {
        self.rows * self.row_len
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { call, ty, kind, rows, row_len, count, .. } = self;
        let order = if self.is_descending { " descending" } else { "" };
        write!(f, "{call:?} {ty} {rows}x{row_len} {kind:?} k={count}{order}")
    }
}
