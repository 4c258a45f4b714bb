//! Histograms.

use super::{HostJob, with_word};
use crate::Result;
use crate::backend::jobs::HistogramJob;
use crate::backend::order::Order;
use crate::element::sealed::Number;

impl HostJob for HistogramJob<'_> {
    fn run_on_host(self) -> Result<()> {
        let Self { samples, bins, counts } = self;
        let (order, counts) = (Order::new(samples.element, false), counts.host::<u64>());
        let bins = bins.map(|(starts, last)| (starts.host::<u64>(), last));
        let bin = |rank: u64| match bins {
            Some((_, last)) if rank > last => None,
            Some((starts, _)) => starts.partition_point(|&start| start <= rank).checked_sub(1),
            None => Some((rank - order.rank(0)) as usize),
        };
        counts.fill(0);
        with_word!(samples.element.size, W => {
            let found = samples.span.host::<W>().iter().filter_map(|sample| bin(order.rank(sample.to_word())));
            found.for_each(|bin| counts[bin] += 1);
        });
        Ok(())
    }
}
