//! Reductions by index on the CPU.

use super::operators::{Fold, with_fold};
use crate::Result;
use crate::fold::job::ReduceByIndexJob;
use crate::runtime::host::for_each_index;
use crate::runtime::job::HostJob;
use crate::runtime::memory::{Numbers, zeroed_vec};
use crate::types::with_type;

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

fn reduce<F: Fold>(job: ReduceByIndexJob<'_>, fold: F) -> Result<()> {
    let ReduceByIndexJob { options, indices, input, output, overwrites } = job;
    let bin_count = output.bytes() / options.output.size;
    // Normally every bin gets an accumulator, or *slot*. In a scatter with fewer indices than bins,
    // only the bins that an index names get a slot.
    let is_dense = overwrites || bin_count <= indices.len;
    let named = if is_dense { None } else { Some(named_bins(indices, bin_count)?) };
    let slot_of = |bin: usize| match &named {
        None => (bin < bin_count).then_some(bin),
        Some(bins) => bins.binary_search(&u32::try_from(bin).ok()?).ok(),
    };
    let bin_of = |slot: usize| named.as_ref().map_or(slot, |bins| bins[slot] as usize);

    let mut totals = zeroed_vec(named.as_ref().map_or(bin_count, Vec::len))?;
    totals.fill(fold.empty());
    with_type!(options.input, T => {
        let input = input.host::<T>();
        for_each_index(indices, |i, bin| {
            if let Some(slot) = slot_of(bin) {
                totals[slot] = fold.join(totals[slot], fold.load(input[i]));
            }
        });
    });
    with_type!(options.output, W => {
        let output = output.host::<W>();
        for (slot, &total) in totals.iter().enumerate() {
            let result = &mut output[bin_of(slot)];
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
