//! Reductions on the CPU.

use std::cmp::Reverse;
use std::ops::Range;

use super::along;
use super::operators::{Fold, Winning, first_winner, with_fold};
use super::type_sets::with_type_in;
use crate::fold::job::{FoldOptions, ReduceByKeyJob, ReduceJob};
use crate::runtime::host::{
    Elements, LONG_GRAIN, Parts, vectorised, vectorised_by_kind, with_word,
};
use crate::runtime::job::HostJob;
use crate::runtime::memory::{Results, Span, SpanMut};
use crate::segments::host::Ranges;
use crate::select::host::{run_offsets, write_run_keys};
use crate::types::{Order, Word};
use crate::{Element, Result};

/// Groups of segments, for a thread each. A segment costs about as much as this many more elements would.
fn groups_of(ranges: Ranges<'_>) -> Parts {
    const ELEMENTS_PER_SEGMENT: usize = 16;
    Parts::by_work(
        ranges.count(),
        ranges.extent() + ELEMENTS_PER_SEGMENT * ranges.count(),
        LONG_GRAIN,
    )
}

/// Sets each total to the fold of one range, from `first` on. Threads share a range that is longer than
/// a part.
fn fold_ranges<T: Element, F: Fold>(
    fold: F,
    input: &[T],
    (ranges, first): (Ranges<'_>, usize),
    totals: &mut [F::Total],
) {
    vectorised!(for (total, segment) in totals.iter_mut().zip(first..) {
        let elements = &input[ranges.get(segment)];
        *total = if elements.len() <= LONG_GRAIN {
            fold.total_of(elements)
        } else {
            fold_in_parts(fold, elements)
        };
    });
}

#[inline(never)]
fn fold_in_parts<T: Element, F: Fold>(fold: F, elements: &[T]) -> F::Total {
    let total_of = |part: Range<usize>| {
        let mut total = [fold.identity()];
        fold_ranges(fold, &elements[part.clone()], (Ranges::whole(part.len()), 0), &mut total);
        total[0]
    };
    Parts::new(elements.len(), LONG_GRAIN)
        .results(&total_of)
        .fold(fold.identity(), |a, b| fold.join(a, b))
}

fn reduce<F: Fold>(
    options: &FoldOptions,
    ranges: Ranges<'_>,
    fold: F,
    input: Span<'_>,
    output: SpanMut<'_>,
) {
    groups_of(ranges).for_each(Elements::new(output, options.output.size), |segments, output| {
        let mut totals = vec![fold.identity(); segments.len()];
        with_type_in!(F::INPUTS, options.input, T => fold_ranges::<T, F>(fold, input.host(), (ranges, segments.start), &mut totals));
        with_type_in!(F::OUTPUTS, options.output, W => for (result, total) in output.typed::<W>().iter_mut().zip(totals) {
            *result = fold.store(fold.join(fold.empty(), total));
        });
    });
}

/// The position of the first winner among more than a part's worth of words.
#[inline(never)]
fn first_winner_in_parts<W: Word>(order: Order<W>, words: &[W]) -> usize {
    let winner_of = |part: Range<usize>| {
        let (first, words) = (part.start, &words[part]);
        let (rank, at) = vectorised_by_kind!(order => first_winner(order, words));
        (rank, Reverse(first + at))
    };
    Parts::new(words.len(), LONG_GRAIN).results(&winner_of).max().map_or(0, |(_, at)| at.0)
}

fn arg_reduce<W: Word>(
    options: &FoldOptions,
    input: &[W],
    winners: &mut [W],
    indices: Results<'_>,
) {
    let (ranges, fold) = (Ranges::new(&options.segments), Winning::new(options));
    if let Some(axis) = options.axis {
        return along::arg_reduce(axis, fold, input, (winners, indices.into()));
    }
    groups_of(ranges).for_each(
        (winners, Elements::from(indices)),
        |segments, (winners, mut indices)| {
            let order = fold.ranking::<W>();
            vectorised_by_kind!(order => for (number, (winner, segment)) in
                winners.iter_mut().zip(segments).enumerate()
            {
                let words = &input[ranges.get(segment)];
                let at = match words.len() {
                    0 => None,
                    1..=LONG_GRAIN => Some(first_winner(order, words).1),
                    _ => Some(first_winner_in_parts(order, words)),
                };
                *winner = at.map_or(fold.store(fold.identity()), |at| words[at]);
                indices.set(number, at.map_or(u64::MAX, |at| at as u64));
            });
        },
    );
}

fn reduce_ranges(options: &FoldOptions, ranges: Ranges<'_>, input: Span<'_>, output: SpanMut<'_>) {
    with_fold!(options, fold => match options.axis {
        Some(axis) => along::reduce(options, axis, fold, input, output),
        None => reduce(options, ranges, fold, input, output),
    });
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
                with_word!(options.input.size, W => arg_reduce::<W>(options, input.host(), output.host(), indices))
            }
            None => reduce_ranges(options, Ranges::new(&options.segments), input, output),
        }
        Ok(())
    }
}
