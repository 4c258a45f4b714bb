//! The ends of a chain that store its items.

use super::columns::{Outputs, Room};
use super::{All, Columns, Destination, Iter, Kept};
use crate::{DeviceSliceMut, Result};

/// Storing every item. None of these waits. The errors are listed on [`Iter`].
impl<T: Columns, S> Iter<'_, T, All, S> {
    /// The items, in a new buffer. Tuples give a buffer for each of their parts.
    pub fn collect(self) -> Result<T::Buffers> {
        self.chain.graph.check()?;
        let mut buffers = T::allocate(&Room { stream: self.chain.stream, len: self.chain.len })?;
        self.collect_into(&mut buffers)?;
        Ok(buffers)
    }

    /// Writes the items to a buffer of their number; or if they are tuples, to a tuple of such buffers.
    pub fn collect_into(self, mut output: impl Destination<T>) -> Result<()> {
        let outputs = Outputs::of(&mut output, self.chain.stream, ("the chain", self.chain.len))?;
        self.chain.collect(outputs)
    }
}

/// Storing the items that passed a filter, of at most [`Segments::LIMIT`](crate::Segments::LIMIT). The errors are
/// listed on [`Iter`].
impl<T: Columns, S> Iter<'_, T, Kept, S> {
    /// The items that are kept, in a new buffer. Tuples give a buffer for each of their parts. Waits.
    pub fn collect(self) -> Result<T::Buffers> {
        self.chain.check_selectable()?;
        let stream = self.chain.stream;
        let mut buffers = T::allocate(&Room { stream, len: self.chain.len })?;
        let len = stream.counted(|count| self.collect_into(&mut buffers, count))?;
        T::shorten(buffers, &Room { stream, len })
    }

    /// As `collect`, with no wait. The output is as long as the chain was before its filters. It is written up to
    /// the number that are kept, which goes to the one element of `count`.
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
    /// `collect` of pairs, by the name that `std` gives it.
    pub fn unzip(self) -> Result<(A::Buffers, B::Buffers)> {
        self.collect()
    }
}

impl<A: Columns, B: Columns, S> Iter<'_, (A, B), Kept, S> {
    /// `collect` of pairs, by the name that `std` gives it. Waits.
    pub fn unzip(self) -> Result<(A::Buffers, B::Buffers)> {
        self.collect()
    }
}
