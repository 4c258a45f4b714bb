//! Selection, runs of equal keys and distinct keys, on the CPU.

use super::job::{RunsJob, SelectJob, UniqueJob};
use crate::runtime::host::{integer_writer, mover, with_word};
use crate::runtime::job::HostJob;
use crate::runtime::memory::{Numbers, SpanMut, zeroed_vec};
use crate::segments::host::Ranges;
use crate::sort::host::sort_indices;
use crate::types::{Order, with_type};
use crate::{Element, Integer, Result, Segments};

/// Splits the keys into runs of equal rank.
fn runs_of<W: Integer>(keys: &[W], order: Order) -> impl Iterator<Item = &[W]> {
    keys.chunk_by(move |a, b| order.rank(a.to_word()) == order.rank(b.to_word()))
}

/// The key that stands for a run: the run's first key, or +0 for a run of zeros.
fn key_of_run<W: Integer>(first: W, order: Order) -> W {
    if order.is_float_zero(first.to_word()) { W::default() } else { first }
}

/// Returns the n + 1 offsets that bound the n runs of `keys`.
pub(crate) fn run_offsets(keys: Numbers<'_>, nans_are_equal: bool) -> Result<Vec<u32>> {
    let order = Order::new(keys.element, false).with_nans_last(nans_are_equal);
    with_word!(keys.element.size, W => {
        let runs = || runs_of(keys.span.host::<W>(), order);
        let mut offsets = zeroed_vec(runs().count() + 1)?;
        for (number, run) in runs().enumerate() {
            offsets[number + 1] = offsets[number] + run.len() as u32;
        }
        Ok(offsets)
    })
}

pub(crate) fn write_run_keys(keys: Numbers<'_>, starts: &[u32], output: SpanMut<'_>) {
    let order = Order::new(keys.element, false);
    with_word!(keys.element.size, W => for (unique, &start) in output.host::<W>().iter_mut().zip(starts) {
        *unique = key_of_run(keys.span.host::<W>()[start as usize], order);
    });
}

fn find_runs<W: Integer>(job: RunsJob<'_>) {
    let order = Order::new(job.keys.element, false).with_nans_last(job.nans_are_equal);
    let keys = job.keys.span.host::<W>();
    let segments = job.segments.unwrap_or(Segments::whole(keys.len()));
    let ranges = Ranges::new(&segments);
    let mut unique_keys = job.unique_keys.map(SpanMut::host::<W>);
    let mut move_value = job.first_values.map(mover);
    let [mut write_start, mut write_length, mut write_run_count] =
        [job.starts, job.lengths, job.runs_per_segment].map(|results| results.map(integer_writer));

    let mut count = 0;
    let segment_count =
        if write_run_count.is_some() { ranges.count() } else { ranges.count_to_visit() };
    for segment in 0..segment_count {
        let (count_before, mut start) = (count, ranges.get(segment).start);
        for run in runs_of(&keys[ranges.get(segment)], order) {
            if let Some(unique_keys) = &mut unique_keys {
                unique_keys[count] = key_of_run(run[0], order);
            }
            if let Some(move_value) = &mut move_value {
                move_value(count, start);
            }
            if let Some(write) = &mut write_start {
                write(count, start as u64);
            }
            if let Some(write) = &mut write_length {
                write(count, run.len() as u64);
            }
            start += run.len();
            count += 1;
        }
        if let Some(write) = &mut write_run_count {
            write(segment, (count - count_before) as u64);
        }
    }
    if let Some(output) = job.count {
        output.host()[0] = count as u64;
    }
}

impl HostJob for RunsJob<'_> {
    fn run_on_host(self) -> Result<()> {
        with_word!(self.keys.element.size, W => find_runs::<W>(self));
        Ok(())
    }
}

fn find_unique<W: Integer>(job: UniqueJob<'_>) -> Result<()> {
    let (keys, order) = (job.keys.host::<W>(), Order::new(job.options.key, false));
    let mut sorted = zeroed_vec(keys.len())?;
    sort_indices(&job.options, keys, &mut sorted);
    let unique_keys = job.unique_keys.host::<W>();
    let [mut write_first, mut write_inverse, mut write_count] =
        [job.first_indices, job.inverse, job.counts].map(integer_writer);
    let mut count = 0;
    for run in sorted.chunk_by(|[rank, _], [other, _]| rank == other) {
        let [_, first] = run[0];
        unique_keys[count] = key_of_run(keys[first as usize], order);
        write_first(count, first);
        write_count(count, run.len() as u64);
        run.iter().for_each(|&[_, index]| write_inverse(index as usize, count as u64));
        count += 1;
    }
    job.count.host()[0] = count as u64;
    Ok(())
}

impl HostJob for UniqueJob<'_> {
    fn run_on_host(self) -> Result<()> {
        with_word!(self.options.key.size, W => find_unique::<W>(self))
    }
}

fn select<T: Element>(job: SelectJob<'_>) {
    let (tested, scalar) = (job.tested.span.host::<T>(), T::from_word(job.scalar));
    let those_that = |pass: bool| {
        (0..tested.len())
            .filter(move |&i| job.compare.passes(tested[i].partial_cmp(&scalar)) == pass)
    };
    job.count.host()[0] = those_that(true).count() as u64;
    if let Some(mut move_one) = job.payload.map(mover) {
        let rest = those_that(false).take_while(|_| job.partition);
        those_that(true).chain(rest).enumerate().for_each(|(to, from)| move_one(to, from));
    }
    if let Some(mut write) = job.indices.map(integer_writer) {
        those_that(true).enumerate().for_each(|(to, i)| write(to, i as u64));
    }
}

impl HostJob for SelectJob<'_> {
    fn run_on_host(self) -> Result<()> {
        with_type!(self.tested.element, T => select::<T>(self));
        Ok(())
    }
}
