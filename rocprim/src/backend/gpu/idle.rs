//! Blocks of device memory that wait to be used again, and the sizes that they come in.

use std::collections::BTreeMap;

use crate::memory::Block;

/// Rounds up by at most 1/32, so that buffers of nearly one size share blocks.
pub(super) fn size_class(bytes: usize) -> usize {
    let step = (1usize << bytes.max(1).ilog2() >> 5).max(512);
    bytes.checked_next_multiple_of(step).unwrap_or(bytes)
}

/// The largest block that may stand in for one of `bytes`. Since that is the next power of two, a
/// block can serve every request that a smaller stand-in could.
pub(super) fn largest_stand_in(bytes: usize) -> usize {
    bytes.checked_next_power_of_two().unwrap_or(bytes)
}

#[derive(Default)]
pub(super) struct IdleBlocks {
    /// No list is empty.
    by_size: BTreeMap<usize, Vec<Block>>,
    bytes: usize,
}

impl IdleBlocks {
    pub(super) fn bytes(&self) -> usize {
        self.bytes
    }

    /// Each size once, the smallest first.
    pub(super) fn sizes(&self) -> impl DoubleEndedIterator<Item = usize> {
        self.by_size.keys().copied()
    }

    pub(super) fn push(&mut self, block: Block) {
        self.bytes += block.bytes;
        self.by_size.entry(block.bytes).or_default().push(block);
    }

    /// A block of exactly that size.
    pub(super) fn pop(&mut self, bytes: usize) -> Option<Block> {
        let list = self.by_size.get_mut(&bytes)?;
        let block = list.pop();
        if list.is_empty() {
            self.by_size.remove(&bytes);
        }
        self.bytes -= bytes;
        block
    }

    /// The smallest block that may stand in for one of `bytes`.
    pub(super) fn pop_stand_in(&mut self, bytes: usize) -> Option<Block> {
        let (&size, _) = self.by_size.range(bytes..=largest_stand_in(bytes)).next()?;
        self.pop(size)
    }

    /// Removes the largest blocks until at most `limit` bytes are left.
    pub(super) fn shrink_to(&mut self, limit: usize) -> Vec<Block> {
        let mut removed = Vec::new();
        while self.bytes > limit {
            let largest = self.sizes().next_back().expect("the bytes are in some block");
            removed.extend(self.pop(largest));
        }
        removed
    }
}
