//! The end of a chain that counts its items into bins.

use super::{Iter, Whole};
use crate::backend::jobs::Work;
use crate::expr::item::ItemLayout;
use crate::{Bins, DeviceSliceMut, DeviceVec, Element, Result};

/// Neither of these waits. The errors are listed on [`Iter`].
impl<T: Element, P> Iter<'_, T, P, Whole> {
    /// How many items are in each bin, as from [`Stream::histogram`](crate::Stream::histogram).
    pub fn histogram(self, bins: &Bins<T>) -> Result<DeviceVec<u64>> {
        self.chain.stream.produce(bins.count(), |counts| self.histogram_into(bins, counts))
    }

    /// As [`histogram`](Self::histogram), overwriting a buffer.
    pub fn histogram_into<'c>(
        self,
        bins: &Bins<T>,
        counts: impl Into<DeviceSliceMut<'c, u64>>,
    ) -> Result<()> {
        let layout = ItemLayout { bytes: size_of::<u64>(), ..ItemLayout::packed([T::TYPE]) };
        bins.fill(self.chain.stream, counts.into(), |bins, counts| {
            let work = Work::Histogram { sample: T::TYPE, bins, counts };
            self.chain.run_tested(layout, Vec::new(), Vec::new(), work)
        })
    }
}
