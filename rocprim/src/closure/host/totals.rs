//! A chain with totals. A task takes the whole segments that end in one chunk, and passes their items
//! through every stage while they are in the cache.

use std::cell::Cell;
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

/// A thread keeps its buffers up to this size. New buffers for long segments would take a page fault for each
/// page, which costs more than the stages do.
const MOST_IDLE_BYTES: usize = 4 << 20;

thread_local! {
    static IDLE_BUFFERS: Cell<Buffers> = Cell::default();
}

/// The memory of one task.
#[derive(Default)]
struct Buffers {
    /// `items` and `next_items` are a double buffer.
    items: Vec<u8>,
    next_items: Vec<u8>,
    /// An accumulator for each item: first the item's own, and then the total of its segment.
    accumulators: Vec<u8>,
}

/// This thread's buffers, whose contents are unspecified. Dropping the loan gives them back.
struct Loan(Buffers);

impl Loan {
    fn take() -> Self {
        Self(IDLE_BUFFERS.try_with(Cell::take).unwrap_or_default())
    }
}

impl Drop for Loan {
    fn drop(&mut self) {
        let Buffers { items, next_items, accumulators } = &self.0;
        if items.capacity() + next_items.capacity() + accumulators.capacity() <= MOST_IDLE_BYTES {
            _ = IDLE_BUFFERS.try_with(|idle| idle.set(mem::take(&mut self.0)));
        }
    }
}

/// One thread's evaluators for a stage.
struct StageRunner<'a> {
    item_bytes: usize,
    accumulator_bytes: usize,
    value: Evaluator<'a>,
    step: Evaluator<'a>,
    folder: Folder<'a>,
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
        }
    }

    /// The total of each range of the items. The first item has the index `first`.
    fn totals(&mut self, first: usize, buffers: &mut Buffers, ranges: &[Range<usize>]) -> Vec<u8> {
        let Buffers { items, accumulators, .. } = buffers;
        let (stride, size) = (self.item_bytes, self.accumulator_bytes);
        accumulators.resize(items.len() / stride * size, 0);
        let parts = items.chunks(LANES * stride).zip(accumulators.chunks_mut(LANES * size));
        for (first, (bytes, accumulators)) in (first..).step_by(LANES).zip(parts) {
            let left = Strided { bytes, stride };
            let block = Block { len: bytes.len() / stride, first, left, ..Block::default() };
            self.value.run_into(block, accumulators, size);
        }
        let mut totals = self.folder.fold(accumulators, ranges);
        self.folder.combine_start_into(&mut totals);
        totals.bytes
    }

    /// Gives each item its range's total.
    fn spread(&self, totals: &[u8], ranges: &[Range<usize>], accumulators: &mut [u8]) {
        let size = self.accumulator_bytes;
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

    /// Replaces each item by the next stage's item, with the accumulators as the totals.
    fn step(&mut self, first: usize, Buffers { items, next_items, accumulators }: &mut Buffers) {
        let (stride, size) = (self.item_bytes, self.accumulator_bytes);
        next_items.resize(items.len(), 0);
        let operands = items.chunks(LANES * stride).zip(accumulators.chunks(LANES * size));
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
        (Functions::new(arguments), stages.collect::<Vec<_>>(), Loan::take())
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
        |(functions, stages, Loan(buffers)), _, (mut outputs, segments)| {
            let indices = indices_of(segments.clone());
            let first = indices.start;
            let within_items = |segment| indices_of(segment..segment + 1);
            let ranges: Vec<Range<usize>> = segments
                .clone()
                .map(within_items)
                .map(|range| range.start - first..range.end - first)
                .collect();
            buffers.items.resize(indices.len() * size, 0);
            functions.load(indices.clone(), &mut buffers.items);

            let (last, earlier) = stages.split_last_mut().expect("there is a stage");
            for stage in earlier.iter_mut().chain((!is_reduction).then_some(&mut *last)) {
                let totals = stage.totals(first, buffers, &ranges);
                stage.spread(&totals, &ranges, &mut buffers.accumulators);
                stage.step(first, buffers);
            }
            if is_reduction {
                let totals = last.totals(first, buffers, &ranges);
                buffers.accumulators.clone_from(&totals);
                buffers.items.resize(segments.len() * size, 0);
                last.step(0, buffers);
                return store_results(
                    functions,
                    (chunked.ranges, segments),
                    &buffers.items,
                    &mut outputs,
                );
            }
            for (block, items) in blocks(indices).zip(buffers.items.chunks(LANES * size)) {
                functions.store(block.start, items, &[], &mut outputs);
            }
        },
    );
}
