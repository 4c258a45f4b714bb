//! The calls that end a chain by storing its items.

use super::columns::{Outputs, Room};
use super::{All, Columns, Destination, Iter, Kept};
use crate::{DeviceSliceMut, Result};

/// Calls that store every item. They do not wait. The errors are listed on [`Iter`].
impl<T: Columns, S> Iter<'_, T, All, S> {
    /// Returns the items in a new buffer. If the items are tuples, returns one buffer for each
    /// part.
    pub fn collect(self) -> Result<T::Buffers> {
        self.chain.graph.check()?;
        let mut buffers = T::allocate(&Room { stream: self.chain.stream, len: self.chain.len })?;
        self.collect_into(&mut buffers)?;
        Ok(buffers)
    }

    /// Writes the items to a buffer of the chain's length. If the items are tuples, the output is a
    /// tuple of such buffers.
    pub fn collect_into(self, mut output: impl Destination<T>) -> Result<()> {
        let outputs = Outputs::of(&mut output, self.chain.stream, ("the chain", self.chain.len))?;
        self.chain.collect(outputs)
    }
}

/// Calls that store the items that passed a filter. Before its filters, the chain may have at most
/// [`Segments::LIMIT`](crate::Segments::LIMIT) items. The errors are listed on [`Iter`].
impl<T: Columns, S> Iter<'_, T, Kept, S> {
    /// Returns the kept items in a new buffer. If the items are tuples, returns one buffer for each
    /// part. The call waits, and needs room for every item while it runs.
    pub fn collect(self) -> Result<T::Buffers> {
        self.chain.check_selectable()?;
        let stream = self.chain.stream;
        let mut buffers = T::allocate(&Room { stream, len: self.chain.len })?;
        let len = stream.counted(|count| self.collect_into(&mut buffers, count))?;
        T::shorten(buffers, &Room { stream, len })
    }

    /// Like `collect`, but does not wait. `output` must be as long as the chain was before its
    /// filters. The kept items are written to the front of `output`, and their number to the single
    /// element of `count`.
    pub fn collect_into<'c>(
        self,
        mut output: impl Destination<T>,
        count: impl Into<DeviceSliceMut<'c, u64>>,
    ) -> Result<()> {
        let (stream, mut count) = (self.chain.stream, count.into());
        let outputs = Outputs::of(&mut output, stream, ("the chain", self.chain.len))?;
        self.chain.select(outputs, count.results_on(stream, "count", ("a count", 1))?.span)
    }
}

impl<A: Columns, B: Columns, S> Iter<'_, (A, B), All, S> {
    /// The same as `collect` for a chain of pairs, under the name that `std` uses.
    pub fn unzip(self) -> Result<(A::Buffers, B::Buffers)> {
        self.collect()
    }
}

impl<A: Columns, B: Columns, S> Iter<'_, (A, B), Kept, S> {
    /// The same as `collect` for a chain of pairs, under the name that `std` uses. The call waits.
    pub fn unzip(self) -> Result<(A::Buffers, B::Buffers)> {
        self.collect()
    }
}
