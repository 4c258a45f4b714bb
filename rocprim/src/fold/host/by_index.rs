//! Reductions by index on the CPU.

use std::ops::Range;

use super::operators::{Fold, with_fold};
use super::type_sets::with_type_in;
use crate::fold::job::ReduceByIndexJob;
use crate::runtime::host::{
    Elements, GRAIN, Parts, for_each_block_of_targets, for_each_index, update_from,
};
use crate::runtime::job::HostJob;
use crate::runtime::memory::{Numbers, Span, zeroed_vec};
use crate::sort::host::{Resources, sort_words};
use crate::types::Type;
use crate::{Element, Result};

/// The number of parts does not depend on the number of threads, so that a float sum does not either.
const MOST_PARTS: usize = 32;
/// A part must have this many elements for each of its own totals.
const LEAST_ELEMENTS_PER_BIN: usize = 8;
/// Past this many bins for each index, a scatter visits only the bins that an index names.
const SPARSE_BINS_PER_INDEX: usize = 8;

/// Folds the elements at `positions` into the totals of `bins`. The elements of other bins are ignored.
fn fold_into<F: Fold>(
    (fold, ty): (F, Type),
    (indices, input): (Numbers<'_>, Span<'_>),
    (positions, bins): (Range<usize>, Range<usize>),
    totals: &mut [F::Total],
) {
    for_each_block_of_targets(indices, positions, bins, &mut |moves| {
        with_type_in!(F::INPUTS, ty, T => {
            let (fold, input, totals) = (fold, input.host::<T>(), &mut *totals);
            moves.for_each(move |position, slot| {
                totals[slot] = fold.join(totals[slot], fold.load(input[position]));
            });
        });
    });
}

/// The total of each bin. With few bins, each thread folds a part of the elements into totals of its
/// own. With many bins, each thread reads all the indices, and folds the elements of its own bins.
fn totals_of_all_bins<F: Fold>(
    (fold, ty): (F, Type),
    (indices, input): (Numbers<'_>, Span<'_>),
    bin_count: usize,
) -> Result<Vec<F::Total>> {
    let len = indices.len;
    let parts = Parts::new(
        len,
        len.div_ceil(MOST_PARTS).max(GRAIN).max(LEAST_ELEMENTS_PER_BIN * bin_count),
    );
    if !parts.is_shared() {
        let mut totals = zeroed_vec(bin_count)?;
        let shares = Parts::of_targets(bin_count, size_of::<F::Total>(), len);
        shares.for_each(&mut totals[..], |bins, totals| {
            totals.fill(fold.empty());
            fold_into((fold, ty), (indices, input), (0..len, bins), totals);
        });
        return Ok(totals);
    }
    // The sets of totals are a cache line apart, so that no two threads write to one line.
    let stride = bin_count + 8;
    let mut sets = zeroed_vec(parts.count() * stride)?;
    parts.for_each_from(
        |part| part * stride,
        &mut sets[..],
        |positions, totals| {
            totals.fill(fold.empty());
            fold_into((fold, ty), (indices, input), (positions, 0..bin_count), totals);
        },
    );
    let mut totals = zeroed_vec(bin_count)?;
    Parts::by_work(bin_count, sets.len(), GRAIN).for_each(&mut totals[..], |bins, totals| {
        totals.fill(fold.empty());
        for set in sets.chunks(stride) {
            totals
                .iter_mut()
                .zip(&set[bins.clone()])
                .for_each(|(total, &later)| *total = fold.join(*total, later));
        }
    });
    Ok(totals)
}

/// Stores the totals of some bins. Unless the call `overwrites`, a total is first joined with the old result.
fn store<F: Fold, W: Element>(fold: F, overwrites: bool, totals: &[F::Total], results: &mut [W]) {
    update_from(
        results,
        totals,
        #[inline(always)]
        move |result, total| {
            let joined = if overwrites { total } else { fold.join(fold.load(result), total) };
            if overwrites || total != fold.identity() { fold.store(joined) } else { result }
        },
    );
}

/// Sorts the rows' numbers by bin, and visits only the bins that an index names.
fn reduce_sorted_rows<F: Fold>(job: ReduceByIndexJob<'_>, fold: F) -> Result<()> {
    /// A thread folds this many columns of a bin at a time.
    const COLUMNS: usize = 256;
    let bin_count = job.bin_count();
    let ReduceByIndexJob { options, indices, input, output, width, .. } = job;
    if bin_count == 0 {
        return Ok(());
    }
    // Each entry has a bin in its high half, and a row in its low half.
    let mut entries = zeroed_vec::<u64>(indices.len)?;
    for_each_index(indices, |row, bin| {
        entries[row] = (bin.min(bin_count) as u64) << 32 | row as u64
    });
    sort_words(&mut entries, Resources::AllThreads);
    let first_entry_of = |bin: usize| entries.partition_point(|entry| entry >> 32 < bin as u64);
    let grain = bin_count.div_ceil(options.len.div_ceil(GRAIN).max(1));
    let output = Elements::new(output, options.output.size * width);
    Parts::new(bin_count, grain).for_each(output, |bins, output| {
        let mut totals = [fold.empty(); COLUMNS];
        let own = &entries[first_entry_of(bins.start)..first_entry_of(bins.end)];
        for rows in own.chunk_by(|a, b| a >> 32 == b >> 32) {
            let bin_start = ((rows[0] >> 32) as usize - bins.start) * width;
            for column in (0..width).step_by(COLUMNS) {
                let totals = &mut totals[..COLUMNS.min(width - column)];
                totals.fill(fold.empty());
                with_type_in!(F::INPUTS, options.input, T => for &entry in rows {
                    let row = &input.host::<T>()[entry as u32 as usize * width + column..];
                    update_from(totals, row, |total, element| fold.join(total, fold.load(element)));
                });
                with_type_in!(F::OUTPUTS, options.output, W => {
                    let results = &mut bytemuck::cast_slice_mut::<u8, W>(output.bytes)[bin_start + column..];
                    store(fold, false, totals, results);
                });
            }
        }
    });
    Ok(())
}

fn reduce<F: Fold>(job: ReduceByIndexJob<'_>, fold: F) -> Result<()> {
    let bin_count = job.bin_count();
    let is_sparse = !job.overwrites && bin_count > SPARSE_BINS_PER_INDEX * job.indices.len;
    if job.width != 1 || is_sparse {
        return reduce_sorted_rows(job, fold);
    }
    let ReduceByIndexJob { options, indices, input, output, overwrites, .. } = job;
    let totals = totals_of_all_bins((fold, options.input), (indices, input), bin_count)?;
    Parts::new(bin_count, GRAIN).for_each(Elements::new(output, options.output.size), |bins, results| {
        with_type_in!(F::OUTPUTS, options.output, W => store(fold, overwrites, &totals[bins], results.typed::<W>()));
    });
    Ok(())
}

impl HostJob for ReduceByIndexJob<'_> {
    fn run_on_host(self) -> Result<()> {
        with_fold!(&self.options, fold => reduce(self, fold))
    }
}
