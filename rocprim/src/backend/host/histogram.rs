//! Histograms.

use super::{Host, with_word};
use crate::Result;
use crate::backend::Counting;
use crate::backend::order::Order;
use crate::element::sealed::Number;
use crate::memory::{Numbers, Span, SpanMut};

impl Counting for Host {
    fn histogram(
        &self,
        samples: Numbers<'_>,
        bins: Option<(Span<'_>, u64)>,
        counts: SpanMut<'_>,
    ) -> Result<()> {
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
