//! Reductions.

use std::ops::Range;

use rayon::prelude::*;

use super::fold::{Fold, Winning, with_fold};
use super::runs::{run_offsets, write_run_keys};
use super::segments::Ranges;
use super::{GRAIN, HostJob};
use crate::backend::jobs::{ArgReduceJob, ReduceByKeyJob, ReduceJob};
use crate::backend::plans::FoldPlan;
use crate::element::sealed::Number;
use crate::element::{Type, with_type};
use crate::memory::{Span, SpanMut};
use crate::{Element, Result};

/// Halves the range down to short ones. The halves depend on its length alone, so floats give the
/// same bits with any number of threads.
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
    plan: &FoldPlan,
    ranges: Ranges<'_>,
    fold: impl Fold,
    input: &[T],
    output: &mut [u8],
) {
    let output = &mut output[..ranges.count() * plan.output.size];
    let short = |range: Range<usize>| {
        input[range].iter().fold(fold.empty(), |total, &x| fold.join(total, fold.load(x)))
    };
    output.par_chunks_mut(plan.output.size).enumerate().for_each(|(segment, result)| {
        let total = halving(ranges.get(segment), &short, &|a, b| fold.join(a, b));
        with_type!(plan.output, W => result.copy_from_slice(bytemuck::bytes_of(&fold.store::<W>(total))));
    });
}

fn arg_reduce<T: Element>(
    plan: &FoldPlan,
    input: &[T],
    winners: &mut [T],
    indices: &mut [u8],
    index: Type,
) {
    let (ranges, fold) = (Ranges::new(&plan.segments), Winning::new(plan));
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

fn reduce_ranges(plan: &FoldPlan, ranges: Ranges<'_>, input: Span<'_>, output: SpanMut<'_>) {
    with_type!(plan.input, T => with_fold!(plan, fold => reduce::<T>(plan, ranges, fold, input.host(), output.host())));
}

impl HostJob for ReduceByKeyJob<'_> {
    fn run_on_host(self) -> Result<()> {
        let Self { ref plan, input, unique_keys, output, count } = self;
        let keys = plan.keys.expect("the plan has keys");
        let offsets = run_offsets(keys)?;
        write_run_keys(keys, &offsets[..offsets.len() - 1], unique_keys);
        reduce_ranges(plan, Ranges::of_offsets(&offsets), input, output);
        count.host()[0] = offsets.len() as u64 - 1;
        Ok(())
    }
}

impl HostJob for ReduceJob<'_> {
    fn run_on_host(self) -> Result<()> {
        let Self { ref plan, input, output } = self;
        reduce_ranges(plan, Ranges::new(&plan.segments), input, output);
        Ok(())
    }
}

impl HostJob for ArgReduceJob<'_> {
    fn run_on_host(self) -> Result<()> {
        let Self { ref plan, input, winners, indices } = self;
        with_type!(plan.input, T => arg_reduce::<T>(plan, input.host(), winners.host(), indices.span.host(), indices.element));
        Ok(())
    }
}
