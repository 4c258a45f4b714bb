//! Reductions by index on the CPU.

use std::ops::Range;

use super::operators::{Fold, with_fold};
use crate::fold::job::ReduceByIndexJob;
use crate::runtime::host::{Elements, GRAIN, Parts, for_each_block_of_indices, for_each_index};
use crate::runtime::job::HostJob;
use crate::runtime::memory::{Numbers, Span, zeroed_vec};
use crate::types::{Type, with_type};
use crate::{Element, Result};

/// The number of parts does not depend on the number of threads, so that a float sum does not either.
const MOST_PARTS: usize = 32;
/// A part must have this many elements for each of its own totals.
const LEAST_ELEMENTS_PER_BIN: usize = 8;
/// Past this many bins for each index, a scatter visits only the bins that an index names.
const SPARSE_BINS_PER_INDEX: usize = 8;

/// The bins below `bin_count` that some index names, in ascending order.
fn named_bins(indices: Numbers<'_>, bin_count: usize) -> Result<Vec<u32>> {
    let (mut bins, mut count) = (zeroed_vec(indices.len)?, 0);
    for_each_index(indices, |_, bin| {
        if bin < bin_count {
            bins[count] = bin as u32;
            count += 1;
        }
    });
    bins.truncate(count);
    bins.sort_unstable();
    bins.dedup();
    Ok(bins)
}

/// Folds the elements at `positions` into their totals. `slot_of` gives the number of a bin's total. An
/// element is ignored if that number is past the last total.
fn fold_into<F: Fold>(
    (fold, ty): (F, Type),
    (indices, input): (Numbers<'_>, Span<'_>),
    positions: Range<usize>,
    slot_of: impl Fn(usize) -> usize,
    totals: &mut [F::Total],
) {
    let mut wanted = Vec::new();
    for_each_block_of_indices(indices, positions, &mut |first, bins| {
        // The elements that have a total are listed first, with no branch for the CPU to mispredict.
        wanted.resize(bins.len(), (0, 0));
        let mut count = 0;
        for (&bin, position) in bins.iter().zip(first..) {
            let slot = slot_of(bin);
            wanted[count] = (slot, position);
            count += usize::from(slot < totals.len());
        }
        with_type!(ty, T => {
            let input = input.host::<T>();
            for &(slot, position) in &wanted[..count] {
                totals[slot] = fold.join(totals[slot], fold.load(input[position]));
            }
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
        let threads = if len < 4 * GRAIN { 1 } else { rayon::current_num_threads() };
        let shares = Parts::new(bin_count, bin_count.div_ceil(threads));
        let shares = if shares.is_shared() { shares } else { Parts::new(bin_count, bin_count) };
        let mut totals = zeroed_vec(bin_count)?;
        shares.for_each(&mut totals[..], |bins, totals| {
            totals.fill(fold.empty());
            fold_into(
                (fold, ty),
                (indices, input),
                0..len,
                |bin| bin.wrapping_sub(bins.start),
                totals,
            );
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
            fold_into((fold, ty), (indices, input), positions, |bin| bin, &mut totals[..bin_count]);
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

/// Stores a bin's total. Unless the call `overwrites`, the total is first joined with the old result.
#[inline]
fn store<F: Fold, W: Element>(fold: F, overwrites: bool, total: F::Total, result: &mut W) {
    if overwrites {
        *result = fold.store(total);
    } else if total != fold.identity() {
        *result = fold.store(fold.join(fold.load(*result), total));
    }
}

fn reduce<F: Fold>(job: ReduceByIndexJob<'_>, fold: F) -> Result<()> {
    let ReduceByIndexJob { options, indices, input, output, overwrites } = job;
    let bin_count = output.bytes() / options.output.size;
    if overwrites || bin_count <= SPARSE_BINS_PER_INDEX * indices.len {
        let totals = totals_of_all_bins((fold, options.input), (indices, input), bin_count)?;
        Parts::new(bin_count, GRAIN).for_each(Elements::new(output, options.output.size), |bins, results| {
            with_type!(options.output, W => for (result, &total) in results.typed::<W>().iter_mut().zip(&totals[bins]) {
                store(fold, overwrites, total, result);
            });
        });
        return Ok(());
    }
    // Only the bins that an index names get a total.
    let bins = named_bins(indices, bin_count)?;
    let slot_of =
        |bin: usize| bins.binary_search_by_key(&bin, |&named| named as usize).unwrap_or(usize::MAX);
    let mut totals = zeroed_vec(bins.len())?;
    totals.fill(fold.empty());
    fold_into((fold, options.input), (indices, input), 0..indices.len, slot_of, &mut totals);
    with_type!(options.output, W => {
        let output = output.host::<W>();
        bins.iter().zip(totals).for_each(|(&bin, total)| store(fold, overwrites, total, &mut output[bin as usize]));
    });
    Ok(())
}

impl HostJob for ReduceByIndexJob<'_> {
    fn run_on_host(self) -> Result<()> {
        with_fold!(&self.options, fold => reduce(self, fold))
    }
}
