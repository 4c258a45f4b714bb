//! Reductions by index on the CPU.

use super::operators::{Fold, with_fold};
use crate::Result;
use crate::fold::job::ReduceByIndexJob;
use crate::runtime::host::for_each_index;
use crate::runtime::job::HostJob;
use crate::runtime::memory::{Numbers, zeroed_vec};
use crate::types::with_type;

/// The bins that get an accumulator, or *slot*. Normally every bin gets a slot. In a scatter with
/// fewer indices than bins, only the bins that an index names get a slot.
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
    let ReduceByIndexJob { options, indices, input, output, overwrites } = job;
    let bin_count = output.bytes() / options.output.size;
    let is_dense = overwrites || bin_count <= indices.len;
    let slots = if is_dense { Slots::All(bin_count) } else { Slots::named_by(indices, bin_count)? };
    let mut totals = zeroed_vec(slots.count())?;
    totals.fill(fold.empty());
    with_type!(options.input, T => {
        let input = input.host::<T>();
        for_each_index(indices, |i, bin| {
            if let Some(slot) = slots.slot_of(bin) {
                totals[slot] = fold.join(totals[slot], fold.load(input[i]));
            }
        });
    });
    with_type!(options.output, W => {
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
        with_fold!(&self.options, fold => reduce(self, fold))
    }
}
