//! How much of a device's memory its streams may hold together.
//!
//! Memory is live while it is a buffer or a stream's scratch. The streams hold that and their caches,
//! and the sum stays within a multiple of the most that has been live at once. `exempt` is the size of
//! the caches that the stream which asks may not shrink. Those do not count.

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
    /// The octaves of sizes that have met the limit, a bit for each. In the others a request takes only
    /// a block of its own size, so that each round of a loop finds the blocks that the first round made.
    tight_octaves: u64,
}

fn octave_bit(bytes: usize) -> u64 {
    1 << largest_stand_in(bytes).ilog2()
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
    }

    pub(super) fn remove_held(&mut self, bytes: usize) {
        self.held -= bytes;
    }

    pub(super) fn is_exceeded(&self, exempt: usize) -> bool {
        self.held.saturating_sub(exempt) > self.most_live * HELD_FOR_EACH_LIVE_BYTE
    }

    pub(super) fn mark_tight(&mut self, bytes: usize) {
        self.tight_octaves |= octave_bit(bytes);
    }

    /// Whether a request should take a larger block, or another stream's, rather than a new one.
    pub(super) fn wants_stand_in(&mut self, bytes: usize, exempt: usize) -> bool {
        let most_live = self.most_live.max(self.live.saturating_add(bytes));
        let limit = most_live.saturating_mul(HELD_FOR_EACH_LIVE_BYTE);
        if self.held.saturating_sub(exempt).saturating_add(bytes) > limit {
            self.mark_tight(bytes);
        }
        self.tight_octaves & octave_bit(bytes) != 0
    }

    /// Forgets what was live before now, but for what other streams still have cached of it.
    pub(super) fn restart(&mut self) {
        self.most_live = self.most_live.min(self.held).max(self.live);
        self.tight_octaves = 0;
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
