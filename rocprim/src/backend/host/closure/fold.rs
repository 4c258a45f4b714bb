//! Scans and reductions, by reduce-then-scan over chunks. Within a chunk it is the scan of Brent and Kung (1982)
//! with head flags, whose steps each combine many pairs at once, however short the segments are.

use std::ops::Range;

use rayon::prelude::*;

use super::evaluator::{Arguments, Block, LANES, Strided};
use super::items::{Functions, Outputs};
use super::{blocks, chunk_range};
use crate::backend::host::GRAIN;
use crate::backend::host::segments::Ranges;
use crate::memory::zeroed_vec;
use crate::{Result, Segments};

/// Items to be scanned.
struct Items {
    bytes: Vec<u8>,
    size: usize,
    /// Whether each already covers the start of its segment, so that nothing before it is combined with it.
    is_complete: Vec<bool>,
}

impl Items {
    fn get(&self, index: usize) -> &[u8] {
        &self.bytes[index * self.size..][..self.size]
    }

    /// Combines every item from `first` on, in steps of twice `distance`, with the one `distance` before it.
    fn combine(&mut self, functions: &mut Functions<'_>, first: usize, distance: usize) {
        let (len, step) = (self.is_complete.len(), 2 * distance);
        let stride = step * self.size;
        for start in (first..len).step_by(step * LANES) {
            let lanes = (len - start).div_ceil(step).min(LANES);
            let [left, right] = [start - distance, start]
                .map(|i| Strided { bytes: &self.bytes[i * self.size..], stride });
            functions.combine.run(Block { len: lanes, left, right, ..Block::default() });
            let is_written = |lane: usize| !self.is_complete[start + lane * step];
            functions.combine.write_where(
                0,
                &mut self.bytes[start * self.size..],
                stride,
                is_written,
            );
            for i in (start..len).step_by(step).take(lanes) {
                self.is_complete[i] |= self.is_complete[i - distance];
            }
        }
    }

    fn distances(&self) -> impl DoubleEndedIterator<Item = usize> + use<> {
        (0..self.is_complete.len().checked_ilog2().unwrap_or(0)).map(|level| 1 << level)
    }

    /// If their number is a power of two, this finishes the last.
    fn sweep_up(&mut self, functions: &mut Functions<'_>) {
        self.distances().for_each(|distance| self.combine(functions, 2 * distance - 1, distance));
    }

    fn scan(&mut self, functions: &mut Functions<'_>) {
        self.sweep_up(functions);
        self.distances()
            .rev()
            .for_each(|distance| self.combine(functions, 3 * distance - 1, distance));
    }
}

/// The data of one call, cut into chunks.
#[derive(Clone, Copy)]
struct Chunks<'a> {
    arguments: &'a Arguments<'a>,
    ranges: Ranges<'a>,
    len: usize,
}

impl<'a> Chunks<'a> {
    fn count(self) -> usize {
        self.len.div_ceil(GRAIN).max(1)
    }

    /// The segments that overlap these indices.
    fn segments_in(self, indices: Range<usize>) -> impl Iterator<Item = Range<usize>> + use<'a> {
        let later = self.ranges.count_ending_by(indices.start)..self.ranges.count();
        later
            .map(move |segment| self.ranges.get(segment))
            .take_while(move |range| range.start < indices.end)
    }

    /// A chunk's items, after `carry` if that is not empty. An item outside every segment is complete.
    fn load(self, functions: &mut Functions<'_>, chunk: usize, carry: &[u8]) -> Items {
        let (indices, size) = (chunk_range(chunk, self.len), functions.item_bytes);
        let first = carry.len() / size;
        let mut bytes = carry.to_vec();
        bytes.resize((first + indices.len()) * size, 0);
        functions.load(indices.clone(), &mut bytes[carry.len()..]);
        let mut is_complete = vec![true; first + indices.len()];
        for segment in self.segments_in(indices.clone()).filter(|segment| !segment.is_empty()) {
            let followers = (segment.start + 1).max(indices.start)..segment.end.min(indices.end);
            is_complete[first + followers.start - indices.start..][..followers.len()].fill(false);
        }
        Items { bytes, size, is_complete }
    }

    /// For each chunk, the fold of what its first segment has in the chunks before it, if it has anything there.
    fn carries(self) -> Result<Items> {
        let size = self.arguments.item_bytes();
        let mut carries = Items {
            bytes: zeroed_vec(self.count() * size)?,
            size,
            is_complete: vec![true; self.count()],
        };
        let later =
            carries.bytes.par_chunks_mut(size).zip(&mut carries.is_complete).enumerate().skip(1);
        later.for_each_init(
            || Functions::new(self.arguments),
            |functions, (chunk, (carry, is_complete))| {
                let start = chunk * GRAIN;
                if self.segments_in(start..start).next().is_some() {
                    let mut before = self.load(functions, chunk - 1, &[]);
                    before.sweep_up(functions);
                    carry.copy_from_slice(before.get(GRAIN - 1));
                    *is_complete = before.is_complete[GRAIN - 1];
                }
            },
        );
        carries.scan(&mut Functions::new(self.arguments));
        Ok(carries)
    }

    /// Calls `work` with each chunk that has outputs, its carry and its items after an inclusive scan, and its
    /// outputs. `output_count` gives the number of those.
    fn for_each_scanned(
        self,
        outputs: Outputs<'_>,
        output_count: impl Fn(usize) -> usize + Sync,
        work: impl Fn(&mut Functions<'_>, usize, Items, Outputs<'_>) + Sync,
    ) -> Result<()> {
        let carries = self.carries()?;
        let parts = outputs.split((0..self.count()).map(&output_count));
        parts
            .into_par_iter()
            .enumerate()
            .filter(|&(chunk, _)| output_count(chunk) != 0)
            .for_each_init(
                || Functions::new(self.arguments),
                |functions, (chunk, outputs)| {
                    let mut items = self.load(functions, chunk, carries.get(chunk));
                    items.scan(functions);
                    work(functions, chunk, items, outputs);
                },
            );
        Ok(())
    }
}

pub(super) fn scan(
    arguments: &Arguments<'_>,
    len: usize,
    segments: &Segments,
    is_exclusive: bool,
    outputs: Outputs<'_>,
) -> Result<()> {
    let chunks = Chunks { arguments, ranges: Ranges::new(segments), len };
    let output_count = |chunk| chunk_range(chunk, len).len();
    chunks.for_each_scanned(outputs, output_count, |functions, chunk, mut items, mut outputs| {
        let (indices, size) = (chunk_range(chunk, len), items.size);
        let offset_of = |index: usize| (1 + index - indices.start) * size;
        if is_exclusive {
            let identity = functions.identity();
            for segment in chunks.segments_in(indices.clone()).filter(|segment| !segment.is_empty())
            {
                let (start, end) = (
                    offset_of(segment.start.max(indices.start)),
                    offset_of(segment.end.min(indices.end)),
                );
                items.bytes.copy_within(start - size..end - size, start);
                if segment.start >= indices.start {
                    items.bytes[start..][..size].copy_from_slice(&identity);
                }
            }
        }
        for block in blocks(indices.clone()) {
            functions.store(
                block.start,
                &items.bytes[offset_of(block.start)..offset_of(block.end)],
                &[],
                &mut outputs,
            );
        }
    })
}

/// A chunk stores the segments that end in it.
pub(super) fn reduce(
    arguments: &Arguments<'_>,
    segments: &Segments,
    outputs: Outputs<'_>,
) -> Result<()> {
    let ranges = Ranges::new(segments);
    let chunks = Chunks { arguments, ranges, len: segments.summary.extent };
    let ending_before = |chunk| if chunk == 0 { 0 } else { ranges.count_ending_by(chunk * GRAIN) };
    let ending_in = |chunk| ending_before(chunk)..ending_before(chunk + 1);
    chunks.for_each_scanned(
        outputs,
        |chunk| ending_in(chunk).len(),
        |functions, chunk, items, mut outputs| {
            let identity = functions.identity();
            for block in blocks(ending_in(chunk)) {
                let (mut results, mut begins) = (Vec::new(), Vec::new());
                for range in block.clone().map(|segment| ranges.get(segment)) {
                    results.extend(if range.is_empty() {
                        &identity
                    } else {
                        items.get(range.end - chunk * GRAIN)
                    });
                    begins.push(range.start as u64);
                }
                functions.store(block.start, &results, &begins, &mut outputs);
            }
        },
    )
}
