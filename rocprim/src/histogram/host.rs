//! Histograms on the CPU.

use std::ops::Range;

use super::job::HistogramJob;
use crate::Result;
use crate::runtime::host::{GRAIN, Parts};
use crate::runtime::job::HostJob;
use crate::runtime::memory::{Span, zeroed_vec};
use crate::types::{Number, Order, Type, with_type};

/// A part has its own counts only if it has at least this many samples for each bin.
const LEAST_SAMPLES_PER_BIN: usize = 4;

/// Finds the bins of samples.
#[derive(Clone, Copy)]
pub(crate) struct BinFinder<'a> {
    /// As in a [`HistogramJob`].
    bins: Option<(&'a [u64], u64)>,
    /// If the bins were of equal width, a sample's bin would be `(sample - low) * scale`.
    low: f64,
    scale: f64,
}

impl<'a> BinFinder<'a> {
    pub(crate) fn new(sample: Type, bins: Option<(Span<'a>, u64)>) -> Self {
        let bins = bins.map(|(starts, last)| (starts.host::<u64>(), last));
        let Some((starts @ &[first, .., last], _)) = bins else {
            return Self { bins, low: 0.0, scale: 0.0 };
        };
        let [low, high] =
            [first, last].map(|rank| sample.float_of_word(Order::new(sample, false).decode(rank)));
        Self { bins, low, scale: (starts.len() - 1) as f64 / (high - low) }
    }

    #[inline]
    pub(crate) fn bin_of<T: Number + Copy>(&self, sample: T) -> Option<usize> {
        let Some((starts, last)) = self.bins else { return Some(sample.to_word() as usize) };
        let rank = Order::new(T::TYPE, false).rank(sample.to_word());
        if rank > last {
            return None;
        }
        let guess = (((sample.to_float() - self.low) * self.scale) as u32 as usize)
            .min(starts.len().checked_sub(1)?);
        if starts[guess] <= rank && starts.get(guess + 1).is_none_or(|&next| rank < next) {
            return Some(guess);
        }
        starts.partition_point(|&start| start <= rank).checked_sub(1)
    }
}

/// Overwrites `counts`, by calling `count` to add the samples of each part of `0..len` to a set of counts.
pub(crate) fn count_in_parts(
    len: usize,
    counts: &mut [u64],
    count: &(dyn Fn(Range<usize>, &mut [u64]) + Sync),
) -> Result<()> {
    let bins = counts.len();
    let fair_share = len.div_ceil(rayon::current_num_threads());
    let parts = Parts::new(len, fair_share.max(GRAIN).max(LEAST_SAMPLES_PER_BIN * bins));
    if !parts.is_shared() || bins == 0 {
        counts.fill(0);
        count(0..len, counts);
        return Ok(());
    }
    // The sets are a cache line apart, so that no two threads write to one line.
    let stride = bins + 8;
    let mut sets = zeroed_vec::<u64>(parts.count() * stride)?;
    parts.for_each_from(
        |part| part * stride,
        &mut sets[..],
        |range, own| count(range, &mut own[..bins]),
    );
    Parts::by_work(bins, sets.len(), 4 * GRAIN).for_each(counts, |range, counts| {
        counts.fill(0);
        for set in sets.chunks(stride) {
            counts.iter_mut().zip(&set[range.clone()]).for_each(|(total, count)| *total += count);
        }
    });
    Ok(())
}

impl HostJob for HistogramJob<'_> {
    fn run_on_host(self) -> Result<()> {
        let Self { samples, bins, counts } = self;
        let finder = BinFinder::new(samples.element, bins);
        count_in_parts(samples.len, counts.host(), &|range, counts| {
            with_type!(samples.element, T => for &sample in &samples.span.host::<T>()[range] {
                if let Some(bin) = finder.bin_of(sample) {
                    counts[bin] += 1;
                }
            });
        })
    }
}
