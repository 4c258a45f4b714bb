//! How much of a device's memory its streams may hold together.
//!
//! Memory is live while it is a buffer or a stream's scratch. The streams hold that and their caches,
//! and the sum stays within a multiple of the most that has been live at once.

use super::idle::largest_stand_in;

/// One buffer at a time, of every size, needs a block for each power of two. Those come to at most
/// three times the largest buffer, and the fourth share is for blocks of exact sizes.
const HELD_FOR_EACH_LIVE_BYTE: usize = 4;

#[derive(Default)]
pub(super) struct Budget {
    /// The sizes that were asked for, since a stand-in is larger.
    live: usize,
    most_live: usize,
    /// Every block that is not on its way to being freed.
    held: usize,
    /// Whether the limit has been met. Before that, a request takes only a block of its own size, so
    /// that each round of a loop finds the blocks that the first round made.
    is_tight: bool,
}

impl Budget {
    pub(super) fn add_live(&mut self, bytes: usize) {
        self.live += bytes;
        self.most_live = self.most_live.max(self.live);
    }

    pub(super) fn remove_live(&mut self, bytes: usize) {
        self.live -= bytes;
    }

    pub(super) fn add_held(&mut self, bytes: usize) {
        self.held += bytes;
        self.is_tight |= self.is_exceeded();
    }

    pub(super) fn remove_held(&mut self, bytes: usize) {
        self.held -= bytes;
    }

    pub(super) fn is_exceeded(&self) -> bool {
        self.held > self.most_live * HELD_FOR_EACH_LIVE_BYTE
    }

    /// Whether a request should take a larger block, or another stream's, rather than a new one.
    pub(super) fn wants_stand_in(&mut self, bytes: usize) -> bool {
        let most_live = self.most_live.max(self.live.saturating_add(bytes));
        let limit = most_live.saturating_mul(HELD_FOR_EACH_LIVE_BYTE);
        self.is_tight |= self.held.saturating_add(bytes) > limit;
        self.is_tight
    }

    /// Forgets what was live before now.
    pub(super) fn restart(&mut self) {
        self.most_live = self.live;
        self.is_tight = false;
    }
}

/// Which of the idle sizes to free first. It is the largest that another block can stand in for, if
/// there is one, so that no request goes unserved. `new_size` is that of the block just allocated.
pub(super) fn size_to_evict(idle_sizes: &[usize], new_size: usize) -> Option<usize> {
    let has_stand_in = |size: usize| {
        let mut others = idle_sizes.iter().chain([&new_size]);
        others.any(|&other| size < other && other <= largest_stand_in(size))
    };
    idle_sizes.iter().copied().max_by_key(|&size| (has_stand_in(size), size))
}
