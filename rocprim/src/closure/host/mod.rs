//! The host back end for closures. Each algorithm interprets the program on one chunk of items at a
//! time, and runs its chunks in parallel.

mod evaluator;
mod float_sums;
mod items;
mod lanes;
mod operands;
mod operations;
mod plain;
mod ranges;
mod reduce;
mod scan;
mod schedule;
mod sort;
mod totals;

use std::ops::Range;

use self::evaluator::{Evaluator, LANES};
use self::items::{Functions, Outputs};
use self::operands::{Arguments, Block, Values};
use super::job::{ClosureJob, Work};
use super::program::{Closure, Function, Op, Place, Program, Write};
use crate::Result;
use crate::histogram::host::{BinFinder, count_in_parts};
use crate::runtime::host::{GRAIN, map_with_state};
use crate::runtime::job::HostJob;
use crate::types::{Type, with_type};

/// The indices of a chunk, clamped to `len`.
fn chunk_range(chunk: usize, len: usize) -> Range<usize> {
    (chunk * GRAIN).min(len)..((chunk + 1) * GRAIN).min(len)
}

/// Splits a range into blocks. An evaluator runs one block at a time.
fn blocks(range: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    range.clone().step_by(LANES).map(move |start| start..(start + LANES).min(range.end))
}

/// A collection's `store` only copies the item's fields to the outputs. So `load` can write the outputs itself.
fn load_to_outputs(Program { load, store, .. }: &Program) -> Function {
    let source_of = |write: &Write| {
        let stored = store.nodes[write.node as usize].op;
        let loaded = load.writes.iter().find(|own| stored == Op::Field(Place::Left, own.offset));
        Write { node: loaded.expect("each output is a field of the item").node, ..*write }
    };
    Function { nodes: load.nodes.clone(), writes: store.writes.iter().map(source_of).collect() }
}

fn collect(arguments: &Arguments<'_>, outputs: Outputs<'_>) {
    let (len, function) = (arguments.len, load_to_outputs(arguments.program));
    // With a loop, even one block is worth handing to another thread.
    let task_len = if arguments.program.load.has_loop() { LANES } else { GRAIN };
    let task_range = |task: usize| task * task_len..len.min((task + 1) * task_len);
    let lens = (0..len.div_ceil(task_len)).map(|task| task_range(task).len());
    let is_in_place = function.reads(Place::Replaced);
    let start = || Evaluator::new(&arguments.values, &function);
    map_with_state(outputs.split(lens), start, |evaluator, task, mut outputs| {
        for block in blocks(task_range(task)) {
            let (len, first) = (block.len(), block.start);
            let block = Block { len, first, ..Block::default() };
            if is_in_place {
                evaluator.run(Block { replaced: outputs.replaced(), ..block });
                outputs.write_front(evaluator, len);
            } else {
                outputs.run_to_front(evaluator, block);
            }
        }
    });
}

/// Stores the kept items, and returns their number. The first pass counts the items that each chunk
/// keeps. The second pass loads the items again and stores them.
fn select(arguments: &Arguments<'_>, outputs: Outputs<'_>) -> usize {
    let len = arguments.len;
    let start = || Functions::new(arguments);
    let count_kept = |functions: &mut Functions<'_>, chunk, _| {
        blocks(chunk_range(chunk, len))
            .map(|block| functions.kept_items(block).len() / arguments.item_bytes())
            .sum()
    };
    let counts: Vec<usize> = map_with_state(0..len.div_ceil(GRAIN), start, count_kept);
    let parts = outputs.split(counts.iter().copied());
    map_with_state(parts, start, |functions, chunk, mut outputs| {
        for block in blocks(chunk_range(chunk, len)) {
            let kept = functions.kept_items(block);
            // A selection's `store` does not read its index.
            functions.store(0, &kept, &[], &mut outputs);
        }
    });
    counts.iter().sum()
}

fn histogram(
    arguments: &Arguments<'_>,
    (sample, finder): (Type, BinFinder<'_>),
    counts: &mut [u64],
) -> Result<()> {
    count_in_parts(arguments.len, counts, &|range, counts| {
        let mut functions = Functions::new(arguments);
        for block in blocks(range) {
            let kept = functions.kept_items(block);
            with_type!(sample, T => for item in kept.chunks(arguments.item_bytes()) {
                if let Some(bin) = finder.bin_of(bytemuck::pod_read_unaligned::<T>(&item[..size_of::<T>()])) {
                    counts[bin] += 1;
                }
            });
        }
    })
}

/// Applies a function to pairs of numbers, each given as its bits in a `u64`. The function must
/// read the left and the right item only at offset 0, and must have no effects and read no buffer. The
/// results are zero-extended.
pub(crate) fn combine_numbers(
    function: &Function,
    host_values: &[u64],
    left: &[u64],
    right: &[u64],
) -> Vec<u64> {
    let (len, stride) = (left.len(), size_of::<u64>());
    let values = Values { host_values, inputs: Vec::new(), lanes: len, fault_flags: None };
    let mut evaluator = Evaluator::new(&values, function);
    evaluator.run(Block::of_pairs(len, [left, right].map(bytemuck::cast_slice), stride));
    let mut results = vec![0; len];
    evaluator.write(0, bytemuck::cast_slice_mut(&mut results), stride);
    results
}

impl HostJob for ClosureJob<'_> {
    fn run_on_host(self) -> Result<()> {
        let Self { closure, len, ref segments, work } = self;
        let Closure { program, ref host_values, inputs, outputs, fault_flags } = closure;
        program.dump_if_asked()?;
        let outputs = Outputs::new(program, outputs);
        let sizes = program.inputs.iter().map(|layout| layout.size as usize);
        let inputs = inputs.iter().map(|input| input.host()).zip(sizes).collect();
        let lanes = LANES.min(len.max(segments.len()).max(1));
        let values = Values { host_values, inputs, lanes, fault_flags };
        let arguments = &Arguments { program, values, len, segments };
        match work {
            Work::Collect => collect(arguments, outputs),
            Work::Select { count } => count.host::<u64>()[0] = select(arguments, outputs) as u64,
            Work::Reduce => reduce::reduce(arguments, outputs),
            Work::Totals { is_reduction } => totals::run(arguments, is_reduction, outputs),
            Work::Scan(form) => scan::scan(arguments, form, outputs)?,
            Work::Histogram { sample, bins, counts } => {
                histogram(arguments, (sample, BinFinder::new(sample, Some(bins))), counts.host())?;
            }
            Work::Sort { key_bytes, sorted, .. } => {
                let order = match key_bytes {
                    0 => sort::order_by_comparison(arguments)?,
                    _ => sort::order_by_key(arguments)?,
                };
                sort::finish(&order, segments, sorted)?;
            }
        }
        Ok(())
    }
}
