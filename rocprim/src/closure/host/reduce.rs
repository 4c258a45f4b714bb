//! Reductions. The data is cut into equal chunks, and a chunk finishes the segments that end in it.
//! Where a segment goes on past a chunk, a first pass folds that *tail* of the chunk.

use std::ops::Range;

use super::blocks;
use super::evaluator::LANES;
use super::items::{Functions, Outputs};
use super::operands::Arguments;
use super::ranges::{Folder, Totals};
use crate::closure::program::Program;
use crate::runtime::host::{GRAIN, map_with_state};
use crate::segments::host::Ranges;

/// The segments of a call, divided among the chunks.
#[derive(Clone, Copy)]
pub(super) struct ChunkedSegments<'a> {
    pub ranges: Ranges<'a>,
    pub chunk_count: usize,
}

impl<'a> ChunkedSegments<'a> {
    pub(super) fn of(arguments: &Arguments<'a>) -> Self {
        let chunk_count = arguments.segments.summary.extent.div_ceil(GRAIN).max(1);
        Self { ranges: Ranges::new(arguments.segments), chunk_count }
    }

    /// The numbers of the segments that end in a chunk.
    pub(super) fn ending_in(self, chunk: usize) -> Range<usize> {
        let before =
            |chunk| if chunk == 0 { 0 } else { self.ranges.count_ending_by(chunk * GRAIN) };
        before(chunk)..before(chunk + 1)
    }
}

/// Stores the result of each of these segments, from its total.
pub(super) fn store_results(
    functions: &mut Functions<'_>,
    (ranges, segments): (Ranges<'_>, Range<usize>),
    totals: &[u8],
    outputs: &mut Outputs<'_>,
) {
    for (block, totals) in blocks(segments).zip(totals.chunks(LANES * functions.item_bytes)) {
        let begins: Vec<u64> =
            block.clone().map(|segment| ranges.get(segment).start as u64).collect();
        functions.store(block.start, totals, &begins, outputs);
    }
}

/// One thread's state.
struct Reducer<'a> {
    functions: Functions<'a>,
    folder: Folder<'a>,
    items: Vec<u8>,
}

impl<'a> Reducer<'a> {
    fn new(arguments: &'a Arguments<'a>) -> Self {
        let Program { start, identity, combine, operator, .. } = arguments.program;
        let folder = Folder::new(
            &arguments.values,
            arguments.item_bytes(),
            operator,
            [start, identity, combine],
        );
        Self { functions: Functions::new(arguments), folder, items: Vec::new() }
    }

    /// The fold of each of these ordered ranges of indices.
    fn fold(&mut self, mut ranges: Vec<Range<usize>>) -> Totals {
        let first = ranges.first().map_or(0, |range| range.start);
        let end = ranges.last().map_or(0, |range| range.end);
        self.items.resize((end - first) * self.functions.item_bytes, 0);
        self.functions.load(first..end, &mut self.items);
        ranges.iter_mut().for_each(|range| *range = range.start - first..range.end - first);
        self.folder.fold(&self.items, &ranges)
    }
}

pub(super) fn reduce(arguments: &Arguments<'_>, outputs: Outputs<'_>) {
    let chunked = ChunkedSegments::of(arguments);
    let ranges = chunked.ranges;
    let tail_of = |reducer: &mut Reducer<'_>, chunk: usize, _| {
        let (next, end) = (chunked.ending_in(chunk).end, (chunk + 1) * GRAIN);
        let begin = if next < ranges.count() { ranges.get(next).start } else { end };
        let tail = begin.clamp(chunk * GRAIN, end)..end;
        reducer.fold(vec![tail])
    };
    let tails = map_with_state(0..chunked.chunk_count - 1, || Reducer::new(arguments), tail_of);

    let finish = |reducer: &mut Reducer<'_>, _, (chunk, mut outputs): (usize, Outputs<'_>)| {
        let (segments, chunk_begin) = (chunked.ending_in(chunk), chunk * GRAIN);
        let part_in_chunk = |range: Range<usize>| range.start.max(chunk_begin)..range.end;
        let parts = segments.clone().map(|segment| part_in_chunk(ranges.get(segment)));
        let mut totals = reducer.fold(parts.collect());
        let first_chunk = ranges.get(segments.start).start / GRAIN;
        if first_chunk < chunk {
            reducer.folder.prepend(&tails[first_chunk..chunk], &mut totals);
        }
        reducer.folder.combine_start_into(&mut totals);
        store_results(&mut reducer.functions, (ranges, segments), &totals.bytes, &mut outputs);
    };
    let with_results =
        (0..chunked.chunk_count).filter(|&chunk| !chunked.ending_in(chunk).is_empty());
    let chunks: Vec<usize> = with_results.collect();
    let parts = outputs.split(chunks.iter().map(|&chunk| chunked.ending_in(chunk).len()));
    map_with_state(chunks.into_iter().zip(parts), || Reducer::new(arguments), finish);
}
