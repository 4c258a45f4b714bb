//! The dropped buffers that a host stream keeps for reuse.
//!
//! A new allocation must be zeroed before safe code may see it, and a long one also takes a page fault for
//! each page. Together those cost several times as much as most calls. A cached block needs neither.

use std::alloc::Layout;
use std::collections::VecDeque;

use crate::runtime::memory::Block;

/// The limit until the user sets one.
const DEFAULT_LIMIT: usize = 256 << 20;
/// A shorter block is quicker to zero than to look for.
const LEAST_BYTES: usize = 4 << 10;
/// The cache is searched from end to end, so it holds few blocks.
const MOST_BLOCKS: usize = 64;
/// A block serves a request that leaves at most one part in this many unused.
const SPARE_SHARE: usize = 8;

pub(super) struct Cache {
    /// The most recently dropped block comes first.
    blocks: VecDeque<Block>,
    bytes: usize,
    limit: usize,
}

impl Cache {
    pub(super) fn new() -> Self {
        Self { blocks: VecDeque::new(), bytes: 0, limit: DEFAULT_LIMIT }
    }

    /// Whether a block of this size is ever cached.
    pub(super) fn takes(bytes: usize) -> bool {
        bytes >= LEAST_BYTES
    }

    pub(super) fn bytes(&self) -> usize {
        self.bytes
    }

    pub(super) fn take(&mut self, layout: Layout) -> Option<Block> {
        let sizes = layout.size()..=layout.size() + layout.size() / SPARE_SHARE;
        let fits = |block: &Block| {
            sizes.contains(&block.bytes)
                && block.address.addr().get().is_multiple_of(layout.align())
        };
        let block = self.blocks.remove(self.blocks.iter().position(fits)?)?;
        self.bytes -= block.bytes;
        Some(block)
    }

    /// Keeps the block if it fits the limit, and frees the oldest blocks to make room.
    pub(super) fn put(&mut self, block: Block) {
        if block.bytes <= self.limit {
            self.bytes += block.bytes;
            self.blocks.push_front(block);
            self.shrink_to(self.limit);
        }
    }

    pub(super) fn set_limit(&mut self, bytes: usize) {
        self.limit = bytes;
        self.shrink_to(bytes);
    }

    pub(super) fn shrink_to(&mut self, bytes: usize) {
        while self.bytes > bytes || self.blocks.len() > MOST_BLOCKS {
            self.bytes -= self.blocks.pop_back().map_or(0, |oldest| oldest.bytes);
        }
    }
}
