//! Reductions on the CPU.

use std::ops::Range;

use rayon::prelude::*;

use super::operators::{Fold, Winning, with_fold};
use crate::fold::job::{FoldOptions, ReduceByKeyJob, ReduceJob};
use crate::runtime::host::GRAIN;
use crate::runtime::job::HostJob;
use crate::runtime::memory::{Results, Span, SpanMut};
use crate::segments::host::Ranges;
use crate::select::host::{run_offsets, write_run_keys};
use crate::types::{Number, with_type};
use crate::{Element, Result};

/// Reduces `range` as a parallel tree. The range is halved until each part has at most `GRAIN`
/// elements, and `short` reduces each part. The tree depends only on the range's length, so floats
/// give the same bits with any number of threads.
fn halving<A: Send>(
    range: Range<usize>,
    short: &(impl Fn(Range<usize>) -> A + Sync),
    join: &(impl Fn(A, A) -> A + Sync),
) -> A {
    if range.len() <= GRAIN {
        return short(range);
    }
    let middle = range.start + range.len() / 2;
    let (a, b) = rayon::join(
        || halving(range.start..middle, short, join),
        || halving(middle..range.end, short, join),
    );
    join(a, b)
}

fn reduce<T: Element>(
    options: &FoldOptions,
    ranges: Ranges<'_>,
    fold: impl Fold,
    input: &[T],
    output: &mut [u8],
) {
    let output = &mut output[..ranges.count() * options.output.size];
    let short = |range: Range<usize>| {
        input[range].iter().fold(fold.empty(), |total, &x| fold.join(total, fold.load(x)))
    };
    output.par_chunks_mut(options.output.size).enumerate().for_each(|(segment, result)| {
        let total = halving(ranges.get(segment), &short, &|a, b| fold.join(a, b));
        with_type!(options.output, W => result.copy_from_slice(bytemuck::bytes_of(&fold.store::<W>(total))));
    });
}

fn arg_reduce<T: Element>(
    options: &FoldOptions,
    input: &[T],
    winners: &mut [T],
    indices: Results<'_>,
) {
    let (index, indices) = (indices.element, indices.span.host::<u8>());
    let (ranges, fold) = (Ranges::new(&options.segments), Winning::new(options));
    let short = |range: Range<usize>| range.map(|i| (fold.rank(input[i]), !i)).max();
    let results = winners.par_iter_mut().zip(indices.par_chunks_mut(index.size));
    results.enumerate().for_each(|(segment, (winner, result))| {
        let range = ranges.get(segment);
        let at = halving(range.clone(), &short, &Ord::max).map(|(_, i)| !i);
        *winner = at.map_or(fold.store(fold.identity()), |i| input[i]);
        let at = at.map_or(u64::MAX, |i| (i - range.start) as u64);
        with_type!(index, I => result.copy_from_slice(bytemuck::bytes_of(&I::from_word(at))));
    });
}

fn reduce_ranges(options: &FoldOptions, ranges: Ranges<'_>, input: Span<'_>, output: SpanMut<'_>) {
    with_type!(options.input, T => with_fold!(options, fold => reduce::<T>(options, ranges, fold, input.host(), output.host())));
}

impl HostJob for ReduceByKeyJob<'_> {
    fn run_on_host(self) -> Result<()> {
        let Self { ref options, input, unique_keys, output, count } = self;
        let keys = options.keys.expect("the options have keys");
        let offsets = run_offsets(keys, options.nans_are_equal)?;
        write_run_keys(keys, &offsets[..offsets.len() - 1], unique_keys);
        reduce_ranges(options, Ranges::of_offsets(&offsets), input, output);
        count.host()[0] = offsets.len() as u64 - 1;
        Ok(())
    }
}

impl HostJob for ReduceJob<'_> {
    fn run_on_host(self) -> Result<()> {
        let Self { ref options, input, output, indices } = self;
        match indices {
            Some(indices) => {
                with_type!(options.input, T => arg_reduce::<T>(options, input.host(), output.host(), indices))
            }
            None => reduce_ranges(options, Ranges::new(&options.segments), input, output),
        }
        Ok(())
    }
}
