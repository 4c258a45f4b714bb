//! The calls that end a chain by counting its items into bins.

use super::{Iter, Whole};
use crate::closure::job::Work;
use crate::closure::lowering::item::ItemLayout;
use crate::closure::program::Writes;
use crate::{Bins, DeviceSliceMut, DeviceVec, Element, Result};

/// Histograms. Neither call waits. The errors are listed on [`Iter`].
impl<T: Element, P> Iter<'_, T, P, Whole> {
    /// Counts the items in each bin, by the rules of
    /// [`Stream::histogram`](crate::Stream::histogram).
    pub fn histogram(self, bins: &Bins<T>) -> Result<DeviceVec<u64>> {
        self.chain.stream.produce(bins.count(), |counts| self.histogram_into(bins, counts))
    }

    /// Like [`histogram`](Self::histogram), but overwrites the buffer `counts`.
    pub fn histogram_into<'c>(
        self,
        bins: &Bins<T>,
        counts: impl Into<DeviceSliceMut<'c, u64>>,
    ) -> Result<()> {
        let layout = ItemLayout { bytes: size_of::<u64>(), ..ItemLayout::packed([T::TYPE]) };
        bins.fill(self.chain.stream, counts.into(), |bins, counts| {
            let work = Work::Histogram { sample: T::TYPE, bins, counts };
            self.chain.run_tested(layout, Writes::new(), Vec::new(), work)
        })
    }
}
