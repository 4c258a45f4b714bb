//! Histograms on the CPU.

use super::job::HistogramJob;
use crate::Result;
use crate::runtime::host::with_word;
use crate::runtime::job::HostJob;
use crate::runtime::memory::Span;
use crate::types::{Number, Order, Type};

/// Returns a function from a sample's bits to its bin. `bins` has the same meaning as in a
/// [`HistogramJob`].
pub(crate) fn bin_finder(
    sample: Type,
    bins: Option<(Span<'_>, u64)>,
) -> impl Fn(u64) -> Option<usize> {
    let order = Order::new(sample, false);
    let bins = bins.map(|(starts, last)| (starts.host::<u64>(), last));
    move |bits| {
        let rank = order.rank(bits);
        match bins {
            Some((_, last)) if rank > last => None,
            Some((starts, _)) => starts.partition_point(|&start| start <= rank).checked_sub(1),
            None => Some((rank - order.rank(0)) as usize),
        }
    }
}

impl HostJob for HistogramJob<'_> {
    fn run_on_host(self) -> Result<()> {
        let Self { samples, bins, counts } = self;
        let (bin_of, counts) = (bin_finder(samples.element, bins), counts.host::<u64>());
        counts.fill(0);
        with_word!(samples.element.size, W => {
            let found = samples.span.host::<W>().iter().filter_map(|sample| bin_of(sample.to_word()));
            found.for_each(|bin| counts[bin] += 1);
        });
        Ok(())
    }
}
