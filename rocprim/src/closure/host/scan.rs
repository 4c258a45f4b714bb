//! Scans, by reduce-then-scan over chunks. Within a chunk, the method is the scan of
//! Brent and Kung (1982) with head flags. Each of its steps combines many pairs at once, however
//! short the segments are. `float_sums.rs` handles the fields that are sums of floats.

use std::ops::Range;

use super::evaluator::LANES;
use super::float_sums::{self, Tail};
use super::items::{Functions, Outputs};
use super::operands::{Arguments, Block};
use super::{blocks, chunk_range};
use crate::Result;
use crate::closure::job::ScanForm;
use crate::closure::program::FloatSum;
use crate::runtime::host::{GRAIN, map_with_state};
use crate::runtime::memory::zeroed_vec;
use crate::segments::host::Ranges;

/// Items to be scanned.
#[derive(Clone)]
struct Items {
    bytes: Vec<u8>,
    size: usize,
    /// The head flags: whether each item's value already reaches back to the start of its segment.
    /// No earlier item is combined into a complete item.
    is_complete: Vec<bool>,
}

impl Items {
    fn get(&self, index: usize) -> &[u8] {
        &self.bytes[index * self.size..][..self.size]
    }

    /// One step of the scan. Starting at `first`, combines every `2 * distance`-th item with the
    /// item `distance` before it.
    fn combine(&mut self, functions: &mut Functions<'_>, first: usize, distance: usize) {
        let (len, step) = (self.is_complete.len(), 2 * distance);
        let stride = step * self.size;
        for start in (first..len).step_by(step * LANES) {
            let lanes = (len - start).div_ceil(step).min(LANES);
            let operands = [start - distance, start].map(|i| &self.bytes[i * self.size..]);
            functions.combine.run(Block::of_pairs(lanes, operands, stride));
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

    /// The up-sweep. If the number of items is a power of two, the last item then holds its final
    /// result.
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

/// The carry into each chunk. If a chunk's first segment began in an earlier chunk, the carry is
/// the fold of that segment's items in the earlier chunks.
struct Carries {
    items: Items,
    /// For each chunk in turn, the carry of each float sum. These values override the corresponding
    /// fields of `items`.
    float_sums: Vec<f64>,
}

/// The data of one call, cut into chunks.
///
/// A *position* counts in the order of the fold. A position is the same as an index, except that in
/// a reversed scan it counts back from the end of the data.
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

    /// Converts a range of positions to indices, or a range of indices to positions.
    fn mirrored(self, range: Range<usize>) -> Range<usize> {
        if self.arguments.program.is_reversed {
            self.len - range.end..self.len - range.start
        } else {
            range
        }
    }

    /// Reorders items from position order to index order, or the other way. Each item is `item_len`
    /// elements of the slice.
    fn mirror_items<T>(self, items: &mut [T], item_len: usize) {
        if self.arguments.program.is_reversed {
            items.reverse();
            items.chunks_exact_mut(item_len).for_each(<[T]>::reverse);
        }
    }

    /// The position ranges of the segments that overlap `positions`, in no particular order.
    fn segments_in(self, positions: Range<usize>) -> impl Iterator<Item = Range<usize>> + use<'a> {
        let indices = self.mirrored(positions);
        let later = self.ranges.count_ending_by(indices.start)..self.ranges.count();
        later
            .map(move |segment| self.ranges.get(segment))
            .take_while(move |range| range.start < indices.end)
            .map(move |range| self.mirrored(range))
    }

    fn float_sums(self) -> &'a [FloatSum] {
        &self.arguments.program.operator.float_sums
    }

    fn has_only_float_sums(self) -> bool {
        self.float_sums().len() == self.arguments.program.combine.writes.len()
    }

    /// Loads a chunk's items, in position order. If `carry` is not empty, it comes first. The
    /// initial value is combined into the first item of each segment. That item is marked complete,
    /// and so is any item that is in no segment.
    fn load(self, functions: &mut Functions<'_>, chunk: usize, carry: &[u8]) -> Items {
        let (positions, size) = (chunk_range(chunk, self.len), functions.item_bytes);
        let first = carry.len() / size;
        let mut bytes = carry.to_vec();
        bytes.resize((first + positions.len()) * size, 0);
        functions.load(self.mirrored(positions.clone()), &mut bytes[carry.len()..]);
        self.mirror_items(&mut bytes[carry.len()..], size);
        let mut is_complete = vec![true; first + positions.len()];
        let mut heads = Vec::new();
        for segment in self.segments_in(positions.clone()).filter(|segment| !segment.is_empty()) {
            let followers =
                (segment.start + 1).max(positions.start)..segment.end.min(positions.end);
            is_complete[first + followers.start - positions.start..][..followers.len()].fill(false);
            heads.extend(segment.start.checked_sub(positions.start).map(|head| first + head));
        }
        functions.combine_start_into(&mut bytes, &heads);
        Items { bytes, size, is_complete }
    }

    fn carries(self) -> Result<Carries> {
        let size = self.arguments.item_bytes();
        let mut items = Items {
            bytes: zeroed_vec(self.count() * size)?,
            size,
            is_complete: vec![true; self.count()],
        };
        let later = items.bytes.chunks_mut(size).zip(&mut items.is_complete).enumerate().skip(1);
        let fold_chunk_before =
            |functions: &mut Functions<'_>,
             _,
             (chunk, (carry, is_complete)): (usize, (&mut [u8], &mut bool))| {
                let start = chunk * GRAIN;
                if self.segments_in(start..start).next().is_none() {
                    return vec![Tail::default(); self.float_sums().len()];
                }
                let mut before = self.load(functions, chunk - 1, &[]);
                let tail_of =
                    |&field| float_sums::scan(field, &mut before.bytes, &before.is_complete, -0.0);
                let tails: Vec<Tail> = self.float_sums().iter().map(tail_of).collect();
                if !self.has_only_float_sums() {
                    before.sweep_up(functions);
                    carry.copy_from_slice(before.get(GRAIN - 1));
                    *is_complete = before.is_complete[GRAIN - 1];
                }
                tails
            };
        let tails =
            map_with_state(later, || Functions::new(self.arguments), fold_chunk_before).concat();
        items.scan(&mut Functions::new(self.arguments));

        let mut float_sums = vec![-0.0; self.float_sums().len()];
        for (earlier, tail) in tails.into_iter().enumerate() {
            float_sums.push(if tail.has_head { tail.sum } else { float_sums[earlier] + tail.sum });
        }
        Ok(Carries { items, float_sums })
    }

    /// Returns a chunk's carry, followed by the inclusive scan of the chunk's items.
    fn scanned(self, functions: &mut Functions<'_>, chunk: usize, carries: &Carries) -> Items {
        let mut items = self.load(functions, chunk, carries.items.get(chunk));
        if self.float_sums().is_empty() {
            items.scan(functions);
            return items;
        }
        let others = (!self.has_only_float_sums()).then(|| items.clone());
        let sums_before = &carries.float_sums[chunk * self.float_sums().len()..];
        let (carry, elements) = items.bytes.split_at_mut(items.size);
        for (&field, &before) in self.float_sums().iter().zip(sums_before) {
            float_sums::write(field, carry, before);
            float_sums::scan(field, elements, &items.is_complete[1..], before);
        }
        let Some(mut merged) = others else { return items };
        merged.scan(functions);
        for (item, sums) in merged.bytes.chunks_mut(items.size).zip(items.bytes.chunks(items.size))
        {
            for field in self.float_sums() {
                let bytes = field.offset..field.offset + field.ty.size;
                item[bytes.clone()].copy_from_slice(&sums[bytes]);
            }
        }
        merged
    }

    /// Scans each chunk, and calls `work` with the chunk's number, the result of `scanned`, and the
    /// chunk's part of the outputs.
    fn for_each_scanned(
        self,
        outputs: Outputs<'_>,
        work: impl Fn(&mut Functions<'_>, usize, Items, Outputs<'_>) + Sync,
    ) -> Result<()> {
        let carries = self.carries()?;
        let mut counts: Vec<usize> =
            (0..self.count()).map(|chunk| chunk_range(chunk, self.len).len()).collect();
        self.mirror_items(&mut counts, 1);
        let mut parts = outputs.split(counts.into_iter());
        self.mirror_items(&mut parts, 1);
        map_with_state(
            parts,
            || Functions::new(self.arguments),
            |functions, chunk, outputs| {
                let items = self.scanned(functions, chunk, &carries);
                work(functions, chunk, items, outputs);
            },
        );
        Ok(())
    }
}

pub(super) fn scan(arguments: &Arguments<'_>, form: ScanForm, outputs: Outputs<'_>) -> Result<()> {
    let Arguments { len, segments, .. } = *arguments;
    let chunks = Chunks { arguments, ranges: Ranges::new(segments), len };
    if len == 0 {
        return Ok(());
    }
    chunks.for_each_scanned(outputs, |functions, chunk, mut items, mut outputs| {
        let (positions, size) = (chunk_range(chunk, len), items.size);
        let offset_of = |position: usize| (1 + position - positions.start) * size;
        let start = functions.start();
        let mut is_inside = vec![false; positions.len()];
        for segment in chunks.segments_in(positions.clone()).filter(|segment| !segment.is_empty()) {
            let part = segment.start.max(positions.start)..segment.end.min(positions.end);
            is_inside[part.start - positions.start..part.end - positions.start].fill(true);
            if form.is_exclusive {
                let (first, end) = (offset_of(part.start), offset_of(part.end));
                items.bytes.copy_within(first - size..end - size, first);
                if segment.start >= positions.start {
                    items.bytes[first..][..size].copy_from_slice(&start);
                }
            }
        }
        let results = &mut items.bytes[size..];
        chunks.mirror_items(results, size);
        chunks.mirror_items(&mut is_inside, 1);
        let parts = results.chunks(LANES * size).zip(is_inside.chunks(LANES));
        for (block, (results, is_inside)) in blocks(chunks.mirrored(positions)).zip(parts) {
            functions.store_or_pass(block.start, results, is_inside, &mut outputs);
        }
    })
}
