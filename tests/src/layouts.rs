//! Segments of every kind, each with its plain list of ranges.

use std::fmt;
use std::ops::Range;

use anyhow::Result;
use rocprim::Segments;

use crate::harness::Test;

pub struct Layout {
    name: String,
    /// `None` for a call on the whole.
    pub segments: Option<Segments>,
    pub ranges: Vec<Range<usize>>,
    /// Of the data.
    pub len: usize,
}

impl fmt::Debug for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {} segments in {} elements", self.name, self.ranges.len(), self.len)
    }
}

/// Applies a layout to a builder.
#[macro_export]
macro_rules! within {
    ($builder:expr, $layout:expr) => {{
        let builder = $builder;
        $layout.segments.as_ref().map_or(builder, |segments| builder.within(segments))
    }};
}

impl Layout {
    pub fn whole(len: usize) -> Self {
        Self {
            name: "whole".into(),
            segments: None,
            ranges: std::iter::once(0..len).collect(),
            len,
        }
    }

    pub fn rows(count: usize, len: usize) -> Result<Self> {
        let segments = Some(Segments::rows(count, len)?);
        Ok(Self { segments, ..Self::strided(count, len, len)? })
    }

    /// The data has padding after the last row too.
    pub fn strided(count: usize, len: usize, stride: usize) -> Result<Self> {
        Ok(Self {
            name: format!("rows of {len}, {stride} apart"),
            segments: Some(Segments::strided_rows(count, len, stride)?),
            ranges: (0..count).map(|row| row * stride..row * stride + len).collect(),
            len: count * stride,
        })
    }

    pub fn of_lengths(t: &Test, lengths: &[usize]) -> Result<Self> {
        let mut offsets = vec![0];
        lengths.iter().for_each(|len| offsets.push(offsets[offsets.len() - 1] + len));
        Ok(Self {
            name: "offsets".into(),
            segments: Some(Segments::from_offsets(&t.stream, &offsets)?),
            ranges: offsets.windows(2).map(|pair| pair[0]..pair[1]).collect(),
            len: offsets[lengths.len()],
        })
    }

    /// Only the device knows the lengths, which are cut short at the capacity. The data has `len` elements.
    pub fn on_device(t: &Test, lengths: &[usize], capacity: usize, len: usize) -> Result<Self> {
        let mut segments = Segments::with_capacity(&t.stream, lengths.len(), capacity)?;
        segments.set_lengths(&t.stream.upload(lengths)?)?;
        let mut end = 0;
        let next_range = |length: &usize| {
            let begin = end;
            end = capacity.min(begin + length);
            begin..end
        };
        let ranges = lengths.iter().map(next_range).collect();
        Ok(Self { name: "lengths on the device".into(), segments: Some(segments), ranges, len })
    }

    /// With gaps of up to `gap` before, between and after the segments.
    pub fn with_gaps(t: &mut Test, lengths: &[usize], gap: usize) -> Result<Self> {
        let (mut ranges, mut at) = (Vec::new(), t.rng.usize(1..=gap));
        for &len in lengths {
            ranges.push(at..at + len);
            at += len + if t.rng.bool() { t.rng.usize(1..=gap) } else { 0 };
        }
        let (begins, ends): (Vec<i32>, Vec<i32>) =
            ranges.iter().map(|r| (r.start as i32, r.end as i32)).unzip();
        let segments = Some(Segments::from_ranges(&t.stream, &begins, &ends)?);
        Ok(Self { name: "ranges".into(), segments, ranges, len: at + 1 })
    }

    pub fn has_gaps(&self) -> bool {
        self.ranges.iter().map(Range::len).sum::<usize>() != self.len
    }
}

/// Mostly empty and short lengths, with a few of up to `longest`.
pub fn mixed_lengths(t: &mut Test, count: usize, longest: usize) -> Vec<usize> {
    let mut lengths: Vec<usize> =
        (0..count).map(|_| [0, 0, 1, 2, t.rng.usize(..12)][t.rng.usize(..5)]).collect();
    for len in std::iter::successors(Some(longest), |len| Some(len / 3).filter(|&len| len > 12)) {
        lengths[t.rng.usize(..count)] = len;
    }
    lengths
}

/// A few dozen segments in each of the ways to give them, and the degenerate cases.
pub fn assorted(t: &mut Test, longest: usize) -> Result<Vec<Layout>> {
    let lengths = mixed_lengths(t, 20, longest);
    Ok(vec![
        Layout::rows(0, 5)?,
        Layout::rows(3, 0)?,
        Layout::rows(4, 1)?,
        Layout::rows(1, 300)?,
        Layout::rows(7, 33)?,
        Layout::strided(1, 10, 13)?,
        Layout::strided(3, 0, longest)?,
        Layout::strided(5, 130, 141)?,
        Layout::of_lengths(t, &[])?,
        Layout::of_lengths(t, &[0, 0])?,
        Layout::of_lengths(t, &[0, 70, 0])?,
        Layout::of_lengths(t, &lengths)?,
        Layout::with_gaps(t, &[40], 9)?,
        Layout::with_gaps(t, &lengths, 50)?,
    ])
}
