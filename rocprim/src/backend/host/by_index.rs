//! Reductions into the bins that indices name.

use super::HostJob;
use super::fold::{Fold, with_fold};
use super::permute::for_each_index;
use crate::Result;
use crate::backend::jobs::ReduceByIndexJob;
use crate::element::with_type;
use crate::memory::{Numbers, zeroed_vec};

/// The bins that have a total. Where the indices are fewer, those are only the ones that they name.
enum Slots {
    All(usize),
    Named(Vec<u32>),
}

impl Slots {
    fn named_by(indices: Numbers<'_>, bin_count: usize) -> Result<Self> {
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
        Ok(Self::Named(bins))
    }

    fn count(&self) -> usize {
        match self {
            Self::All(count) => *count,
            Self::Named(bins) => bins.len(),
        }
    }

    fn slot_of(&self, bin: usize) -> Option<usize> {
        match self {
            Self::All(count) => (bin < *count).then_some(bin),
            Self::Named(bins) => bins.binary_search(&u32::try_from(bin).ok()?).ok(),
        }
    }

    fn bin_of(&self, slot: usize) -> usize {
        match self {
            Self::All(_) => slot,
            Self::Named(bins) => bins[slot] as usize,
        }
    }
}

fn reduce<F: Fold>(job: ReduceByIndexJob<'_>, fold: F) -> Result<()> {
    let ReduceByIndexJob { plan, indices, input, output, overwrites } = job;
    let bin_count = output.bytes() / plan.output.size;
    let is_dense = overwrites || bin_count <= indices.len;
    let slots = if is_dense { Slots::All(bin_count) } else { Slots::named_by(indices, bin_count)? };
    let mut totals = zeroed_vec(slots.count())?;
    totals.fill(fold.empty());
    with_type!(plan.input, T => {
        let input = input.host::<T>();
        for_each_index(indices, |i, bin| {
            if let Some(slot) = slots.slot_of(bin) {
                totals[slot] = fold.join(totals[slot], fold.load(input[i]));
            }
        });
    });
    with_type!(plan.output, W => {
        let output = output.host::<W>();
        for (slot, &total) in totals.iter().enumerate() {
            let result = &mut output[slots.bin_of(slot)];
            if overwrites {
                *result = fold.store(total);
            } else if total != fold.identity() {
                *result = fold.store(fold.join(fold.load(*result), total));
            }
        }
    });
    Ok(())
}

impl HostJob for ReduceByIndexJob<'_> {
    fn run_on_host(self) -> Result<()> {
        with_fold!(&self.plan, fold => reduce(self, fold))
    }
}
