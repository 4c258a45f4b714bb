//! The segment lengths that are timed.

use anyhow::Result;
use rocprim::{Segments, Stream};

#[derive(Clone, Copy)]
pub enum Shape {
    /// Rows of this length, as many as fit.
    Rows(usize),
    /// This many rows of 131,072.
    FewRows(usize),
    /// Lengths with this exponent and minimum.
    Pareto(f64, usize),
    /// Lengths spread evenly from one to the other.
    Between(i32, i32),
}

use Shape::{Between, FewRows, Pareto, Rows};

pub const SHAPES: [Shape; 13] = [
    Rows(8),
    Rows(32),
    Rows(100),
    Rows(128),
    Rows(256),
    Rows(1024),
    Rows(4096),
    Rows(131_072),
    FewRows(64),
    FewRows(8),
    Rows(1 << 22),
    Pareto(1.0, 1),
    Pareto(1.5, 8),
];

impl Shape {
    pub fn name(self) -> String {
        match self {
            Rows(len) => format!("rows of {len}"),
            FewRows(count) => format!("{count} rows of 131072"),
            Pareto(alpha, least) => format!("pareto {alpha} from {least}"),
            Between(least, most) => format!("lengths {least} to {most}"),
        }
    }

    /// The n + 1 offsets of segments that fill at most `len` elements.
    pub fn offsets(self, len: usize) -> Vec<i32> {
        let rows = |count: usize, row: usize| (0..=count).map(|i| (i * row) as i32).collect();
        let mut rng = fastrand::Rng::with_seed(1);
        let ragged = |length: &mut dyn FnMut() -> f64| {
            let next = |&at: &i32| {
                (at < len as i32).then(|| (f64::from(at) + length()).min(len as f64) as i32)
            };
            std::iter::successors(Some(0), next).collect()
        };
        match self {
            Rows(row) => rows((len / row).max(1), row.min(len)),
            FewRows(count) => rows(count, (len / count).min(131_072)),
            Pareto(alpha, least) => {
                ragged(&mut || least as f64 * (1.0 - rng.f64()).powf(-1.0 / alpha))
            }
            Between(least, most) => ragged(&mut || rng.i32(least..=most).into()),
        }
    }

    /// As a user would give them.
    pub fn segments(self, stream: &Stream, offsets: &[i32]) -> Result<Segments> {
        Ok(match self {
            Pareto(..) | Between(..) => Segments::from_offsets(stream, offsets)?,
            _ => Segments::rows(offsets.len() - 1, offsets[1] as usize)?,
        })
    }
}
