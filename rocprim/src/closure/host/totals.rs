//! A chain with totals. A task takes the whole segments that end in one chunk, and passes their items
//! through every stage while they are in the cache.

use std::mem;
use std::ops::Range;

use super::blocks;
use super::evaluator::{Evaluator, LANES};
use super::items::{Functions, Outputs};
use super::operands::{Arguments, Block, Strided};
use super::ranges::Folder;
use super::reduce::{ChunkedSegments, store_results};
use crate::closure::program::Stage;
use crate::runtime::host::{map_with_state, with_word};

/// One thread's evaluators for a stage.
struct StageRunner<'a> {
    item_bytes: usize,
    accumulator_bytes: usize,
    value: Evaluator<'a>,
    step: Evaluator<'a>,
    folder: Folder<'a>,
    /// An accumulator for each item: first the item's own, and then the total of its segment.
    accumulators: Vec<u8>,
}

impl<'a> StageRunner<'a> {
    fn new(arguments: &'a Arguments<'a>, stage: &'a Stage) -> Self {
        let (values, accumulator_bytes) = (&arguments.values, stage.accumulator_bytes as usize);
        let functions = [&stage.start, &stage.identity, &stage.combine];
        Self {
            item_bytes: arguments.item_bytes(),
            accumulator_bytes,
            value: Evaluator::new(values, &stage.value),
            step: Evaluator::new(values, &stage.step),
            folder: Folder::new(values, accumulator_bytes, &stage.operator, functions),
            accumulators: Vec::new(),
        }
    }

    /// The total of each range of `items`. The first item has the index `first`.
    fn totals(&mut self, first: usize, items: &[u8], ranges: &[Range<usize>]) -> Vec<u8> {
        let (stride, size) = (self.item_bytes, self.accumulator_bytes);
        self.accumulators.resize(items.len() / stride * size, 0);
        let parts = items.chunks(LANES * stride).zip(self.accumulators.chunks_mut(LANES * size));
        for (first, (bytes, accumulators)) in (first..).step_by(LANES).zip(parts) {
            let left = Strided { bytes, stride };
            let block = Block { len: bytes.len() / stride, first, left, ..Block::default() };
            self.value.run_into(block, accumulators, size);
        }
        let mut totals = self.folder.fold(&self.accumulators, ranges);
        self.folder.combine_start_into(&mut totals);
        totals.bytes
    }

    /// Gives each item its range's total.
    fn spread(&mut self, totals: &[u8], ranges: &[Range<usize>]) {
        let size = self.accumulator_bytes;
        let accumulators = &mut self.accumulators[..];
        for (total, range) in totals.chunks(size).zip(ranges) {
            let copies = &mut accumulators[range.start * size..range.end * size];
            if matches!(size, 4 | 8) {
                with_word!(size, W => {
                    let word = W::from_ne_bytes(total.try_into().expect("a word"));
                    copies.as_chunks_mut().0.iter_mut().for_each(|copy| *copy = word.to_ne_bytes());
                });
            } else {
                copies.chunks_exact_mut(size).for_each(|copy| copy.copy_from_slice(total));
            }
        }
    }

    /// Replaces each item by the next stage's item, with `accumulators` as the totals. `items` and `next_items`
    /// are a double buffer.
    fn step(&mut self, first: usize, items: &mut Vec<u8>, next_items: &mut Vec<u8>) {
        let (stride, size) = (self.item_bytes, self.accumulator_bytes);
        next_items.resize(items.len(), 0);
        let operands = items.chunks(LANES * stride).zip(self.accumulators.chunks(LANES * size));
        let parts = operands.zip(next_items.chunks_mut(LANES * stride));
        for (first, ((items, totals), next_items)) in (first..).step_by(LANES).zip(parts) {
            let (left, right) =
                (Strided { bytes: items, stride }, Strided { bytes: totals, stride: size });
            let block = Block { len: items.len() / stride, first, left, right, ..Block::default() };
            self.step.run_into(block, next_items, stride);
        }
        mem::swap(items, next_items);
    }
}

/// The segments must have no gaps.
pub(super) fn run(arguments: &Arguments<'_>, is_reduction: bool, outputs: Outputs<'_>) {
    let (chunked, size) = (ChunkedSegments::of(arguments), arguments.item_bytes());
    let begin_of = |segment: usize| {
        if segment < chunked.ranges.count() {
            chunked.ranges.get(segment).start
        } else {
            arguments.len
        }
    };
    let indices_of = |segments: Range<usize>| begin_of(segments.start)..begin_of(segments.end);
    let start = || {
        let stages =
            arguments.program.stages.iter().map(|stage| StageRunner::new(arguments, stage));
        (Functions::new(arguments), stages.collect::<Vec<_>>(), [Vec::new(), Vec::new()])
    };
    let tasks: Vec<Range<usize>> = (0..chunked.chunk_count)
        .map(|chunk| chunked.ending_in(chunk))
        .filter(|segments| !segments.is_empty())
        .collect();
    let output_count = |segments: &Range<usize>| {
        if is_reduction { segments.len() } else { indices_of(segments.clone()).len() }
    };
    let parts = outputs.split(tasks.iter().map(output_count)).into_iter().zip(tasks);
    map_with_state(
        parts,
        start,
        |(functions, stages, [items, next_items]), _, (mut outputs, segments)| {
            let indices = indices_of(segments.clone());
            let first = indices.start;
            let within_items = |segment| indices_of(segment..segment + 1);
            let ranges: Vec<Range<usize>> = segments
                .clone()
                .map(within_items)
                .map(|range| range.start - first..range.end - first)
                .collect();
            items.resize(indices.len() * size, 0);
            functions.load(indices.clone(), items);

            let (last, earlier) = stages.split_last_mut().expect("there is a stage");
            for stage in earlier.iter_mut().chain((!is_reduction).then_some(&mut *last)) {
                let totals = stage.totals(first, items, &ranges);
                stage.spread(&totals, &ranges);
                stage.step(first, items, next_items);
            }
            if is_reduction {
                last.accumulators = last.totals(first, items, &ranges);
                items.resize(segments.len() * size, 0);
                last.step(0, items, next_items);
                return store_results(functions, (chunked.ranges, segments), items, &mut outputs);
            }
            for (block, items) in blocks(indices).zip(items.chunks(LANES * size)) {
                functions.store(block.start, items, &[], &mut outputs);
            }
        },
    );
}
