//! The blocks that one stream keeps for reuse, and the sizes that blocks come in.

use std::collections::BTreeMap;

use crate::runtime::memory::Block;

/// The block size for a request of `bytes`. The request is rounded up by at most 1/32, or to a
/// multiple of 512 bytes if it is small, so that requests of similar sizes share blocks.
pub(super) fn size_class(bytes: usize) -> usize {
    let step = (1usize << bytes.max(1).ilog2() >> 5).max(512);
    bytes.checked_next_multiple_of(step).unwrap_or(bytes)
}

/// The size of the largest block that may substitute for a block of `bytes`. The bound is `bytes`
/// rounded up to a power of two, so a substitute can serve every request that the smaller block
/// could.
pub(super) fn largest_substitute(bytes: usize) -> usize {
    bytes.checked_next_power_of_two().unwrap_or(bytes)
}

#[derive(Default)]
pub(super) struct Cache {
    /// The blocks that the stream can reuse at once, by size. No list is empty.
    by_size: BTreeMap<usize, Vec<Block>>,
    /// Blocks that were exported to another library, which may still be using them on any stream.
    exported: Vec<Block>,
    /// The total size of the blocks in `by_size` and `exported`.
    bytes: usize,
    /// The stream's scratch between calls, unless the user reserved it. The scratch is kept here so
    /// that any stream can free it when the device runs out of memory.
    pub idle_scratch: Option<Block>,
    /// The cache shrinks to this size when any stream of the device finds no block to reuse.
    pub limit: usize,
    /// Whether the user chose `limit`. The cache is then outside the device's budget.
    pub has_users_limit: bool,
    /// Whether other streams may take and free this cache's blocks.
    pub is_shared: bool,
}

impl Cache {
    pub(super) fn new(limit: usize, is_shared: bool) -> Self {
        Self { limit, is_shared, ..Self::default() }
    }

    pub(super) fn bytes(&self) -> usize {
        self.bytes
    }

    /// The distinct sizes of the reusable blocks, smallest first.
    pub(super) fn sizes(&self) -> impl DoubleEndedIterator<Item = usize> {
        self.by_size.keys().copied()
    }

    pub(super) fn push(&mut self, block: Block) {
        self.bytes += block.bytes;
        if block.is_exported {
            self.exported.push(block);
        } else {
            self.by_size.entry(block.bytes).or_default().push(block);
        }
    }

    /// Removes a reusable block of exactly `bytes`.
    pub(super) fn pop(&mut self, bytes: usize) -> Option<Block> {
        let list = self.by_size.get_mut(&bytes)?;
        let block = list.pop();
        if list.is_empty() {
            self.by_size.remove(&bytes);
        }
        self.bytes -= bytes;
        block
    }

    /// Removes the smallest reusable block that may substitute for a block of `bytes`.
    pub(super) fn pop_substitute(&mut self, bytes: usize) -> Option<Block> {
        let (&size, _) = self.by_size.range(bytes..=largest_substitute(bytes)).next()?;
        self.pop(size)
    }

    /// Removes the largest reusable blocks, until the cache holds at most `bytes` or has no
    /// reusable block left.
    pub(super) fn shrink_to(&mut self, bytes: usize) -> Vec<Block> {
        let mut removed = Vec::new();
        while self.bytes > bytes {
            let Some(largest) = self.sizes().next_back() else { break };
            removed.extend(self.pop(largest));
        }
        removed
    }

    pub(super) fn has_exported(&self) -> bool {
        !self.exported.is_empty()
    }

    pub(super) fn take_exported(&mut self) -> Vec<Block> {
        self.bytes -= self.exported.iter().map(|block| block.bytes).sum::<usize>();
        std::mem::take(&mut self.exported)
    }
}
