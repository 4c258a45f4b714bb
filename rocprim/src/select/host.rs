//! Selection, runs of equal keys and distinct keys, on the CPU.

use std::cmp::Ordering;

use super::job::{RunsJob, SelectJob, UniqueJob};
use super::marks::Marks;
use crate::runtime::host::{
    Elements, GRAIN, Parts, Scratch, Split, update_from, vectorised_by_kind, with_word,
};
use crate::runtime::job::HostJob;
use crate::runtime::memory::{Numbers, Payload, Results, SpanMut, zeroed_vec};
use crate::segments::host::Ranges;
use crate::sort::host::{Entry, sort_entries};
use crate::types::{Number, Order, Word, with_type};
use crate::{Compare, Element, Result};

/// Marks the first key of each run. A run lies within one of the ranges.
fn run_heads(keys: Numbers<'_>, nans_are_equal: bool, ranges: Ranges<'_>) -> Result<Marks> {
    let order = Order::new(keys.element, false).with_nans_last(nans_are_equal);
    Marks::new(keys.len, &|range, flags| {
        with_word!(keys.element.size, W => {
            let (order, keys) = (order.in_words::<W>(), keys.span.host::<W>());
            let start = range.start.max(1);
            let flags = &mut flags[start - range.start..];
            vectorised_by_kind!(order => for (flag, (&before, &key)) in flags.iter_mut().zip(keys[start - 1..].iter().zip(&keys[start..])) {
                *flag = u8::from(order.rank(before) != order.rank(key));
            });
        });
        let mut gap_start = 0;
        for (_, segment) in ranges.overlapping(range.clone()) {
            if let Some(head) = segment.start.checked_sub(range.start) {
                flags[gap_start..head].fill(0);
                flags[head] = 1;
            }
            gap_start = segment.end.min(range.end) - range.start;
        }
        flags[gap_start..].fill(0);
    })
}

/// The key that stands for a run: the run's first key, or +0 for a run of zeros.
fn key_of_run<W: Word>(first: W, order: Order<W>) -> W {
    if order.is_float_zero(first) { W::zero() } else { first }
}

fn write_keys_at(keys: Numbers<'_>, starts: impl Iterator<Item = usize>, output: Elements<'_>) {
    with_word!(keys.element.size, W => {
        let (order, keys) = (Order::new(keys.element, false).in_words(), keys.span.host::<W>());
        output.typed::<W>().iter_mut().zip(starts).for_each(|(key, start)| *key = key_of_run(keys[start], order));
    });
}

/// Returns the n + 1 offsets that bound the n runs of `keys`.
pub(crate) fn run_offsets(keys: Numbers<'_>, nans_are_equal: bool) -> Result<Vec<u32>> {
    let heads = run_heads(keys, nans_are_equal, Ranges::whole(keys.len))?;
    let mut offsets = zeroed_vec(heads.count() + 1)?;
    offsets[heads.count()] = keys.len as u32;
    heads.for_each_group(&mut offsets[..], |starts, offsets| {
        offsets.iter_mut().zip(starts).for_each(|(offset, &start)| *offset = start as u32);
    });
    Ok(offsets)
}

pub(crate) fn write_run_keys(keys: Numbers<'_>, starts: &[u32], output: SpanMut<'_>) {
    Parts::new(starts.len(), GRAIN).for_each(
        Elements::new(output, keys.element.size),
        |range, output| {
            write_keys_at(keys, starts[range].iter().map(|&start| start as usize), output);
        },
    );
}

/// A payload's input and output. With no payload, both are empty.
fn input_and_output(payload: Option<Payload<'_>>) -> (&[u8], Elements<'_>) {
    payload
        .map(|Payload { input, output, size }| (input.host(), Elements::new(output, size)))
        .unwrap_or_default()
}

/// The length of each of the runs that begin at `starts`, which are consecutive heads.
fn run_lengths<'a>(
    heads: &'a Marks,
    ranges: Ranges<'a>,
    starts: &'a [usize],
) -> impl Iterator<Item = u64> + 'a {
    let mut segments = ranges.overlapping(starts[0]..usize::MAX);
    let mut segment_end = 0;
    starts.iter().enumerate().map(move |(number, &start)| {
        if start >= segment_end {
            segment_end = segments.next().expect("a head is in a segment").1.end;
        }
        let next =
            starts.get(number + 1).copied().or_else(|| heads.first_in(start + 1..segment_end));
        (next.map_or(segment_end, |next| next.min(segment_end)) - start) as u64
    })
}

impl HostJob for RunsJob<'_> {
    fn run_on_host(self) -> Result<()> {
        let keys = self.keys;
        let ranges = self.segments.as_ref().map_or(Ranges::whole(keys.len), Ranges::new);
        let heads = run_heads(keys, self.nans_are_equal, ranges)?;
        let (values, first_values) = input_and_output(self.first_values);
        let unique_keys = self.unique_keys.map(|span| Elements::new(span, keys.element.size));
        let outputs = (
            (unique_keys, first_values),
            (self.starts.map(Elements::from), self.lengths.map(Elements::from)),
        );
        heads.for_each_group(
            outputs,
            |positions, ((unique_keys, first_values), (starts, lengths))| {
                if let Some(unique_keys) = unique_keys {
                    write_keys_at(keys, positions.iter().copied(), unique_keys);
                }
                first_values.gather(values, positions.iter().copied());
                if let Some(starts) = starts {
                    starts.write(positions.iter().map(|&start| start as u64));
                }
                if let Some(lengths) = lengths {
                    lengths.write(run_lengths(&heads, ranges, positions));
                }
            },
        );
        if let Some(counts) = self.runs_per_segment {
            let count_of = |segment| heads.count_in(ranges.get(segment)) as u64;
            Elements::from(counts).write((0..ranges.count()).map(count_of));
        }
        if let Some(output) = self.count {
            output.host()[0] = heads.count() as u64;
        }
        Ok(())
    }
}

/// Writes the number of each sorted entry's run, at the entry's index.
fn write_inverse(sorted: &[Entry], inverse: Results<'_>) {
    let parts = Parts::of_targets(sorted.len(), inverse.element.size, sorted.len());
    with_word!(inverse.element.size, I => parts.for_each(inverse.span.host::<I>(), |targets, inverse| {
        let (mut run, mut run_rank) = (0, sorted.first().map_or(0, |&[rank, _]| rank));
        for &[rank, index] in sorted {
            run += u64::from(rank != run_rank);
            run_rank = rank;
            let own = inverse.get_mut((index as usize).wrapping_sub(targets.start));
            *own.unwrap_or(&mut 0) = I::from_word(run);
        }
    }));
}

fn find_unique<W: Word>(job: UniqueJob<'_>) -> Result<()> {
    let (keys, order) = (job.keys.host::<W>(), Order::new(job.options.key, false).in_words());
    let mut sorted = Scratch::new(&job.options.stream, keys.len())?;
    let sorted = sorted.elements()?;
    sort_entries(&job.options, keys, sorted);
    let heads = Marks::new(keys.len(), &|range, flags| {
        for (flag, position) in flags.iter_mut().zip(range) {
            *flag = u8::from(position == 0 || sorted[position - 1][0] != sorted[position][0]);
        }
    })?;
    let numbers = (Elements::from(job.first_indices), Elements::from(job.counts));
    let outputs = (job.unique_keys.host::<W>(), numbers);
    heads.for_each_group(outputs, |starts, (unique_keys, (first_indices, counts))| {
        let firsts = starts.iter().map(|&start| sorted[start][1]);
        for (key, first) in unique_keys.iter_mut().zip(firsts.clone()) {
            *key = key_of_run(keys[first as usize], order);
        }
        first_indices.write(firsts);
        counts.write(run_lengths(&heads, Ranges::whole(keys.len()), starts));
    });
    write_inverse(sorted, job.inverse);
    job.count.host()[0] = heads.count() as u64;
    Ok(())
}

impl HostJob for UniqueJob<'_> {
    fn run_on_host(self) -> Result<()> {
        with_word!(self.options.key.size, W => find_unique::<W>(self))
    }
}

/// Sets each flag to whether its element passes the comparison with `scalar`.
fn compare_each<T: Element>(tested: &[T], compare: Compare, scalar: T, flags: &mut [u8]) {
    let outcomes = [Some(Ordering::Less), Some(Ordering::Equal), Some(Ordering::Greater), None];
    let [if_less, if_equal, if_greater, if_unordered] =
        outcomes.map(|outcome| compare.passes(outcome));
    update_from(flags, tested, move |_, element| {
        let (is_less, is_equal, is_greater) =
            (element < scalar, element == scalar, element > scalar);
        let is_unordered = !(is_less | is_equal | is_greater);
        u8::from(
            is_less & if_less
                | is_equal & if_equal
                | is_greater & if_greater
                | is_unordered & if_unordered,
        )
    });
}

impl HostJob for SelectJob<'_> {
    fn run_on_host(self) -> Result<()> {
        let Self { tested, compare, scalar, partition, payload, indices, count } = self;
        let selected = Marks::new(tested.len, &|range, flags| {
            with_type!(tested.element, T => {
                compare_each::<T>(&tested.span.host()[range], compare, T::from_word(scalar), flags);
            });
        })?;
        count.host()[0] = selected.count() as u64;
        let (input, output) = input_and_output(payload);
        let (front, back) = output.split(selected.count());
        selected.for_each_group(
            (front, indices.map(Elements::from)),
            |positions, (output, indices)| {
                output.gather(input, positions.iter().copied());
                if let Some(indices) = indices {
                    indices.write(positions.iter().map(|&position| position as u64));
                }
            },
        );
        if partition {
            let rejected = selected.complement();
            rejected.for_each_group(back, |positions, output| {
                output.gather(input, positions.iter().copied())
            });
        }
        Ok(())
    }
}
