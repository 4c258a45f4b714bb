//! How much of a device's memory its streams may hold together.
//!
//! In each method, `exempt` is the size of the caches that the calling stream may not shrink. Those
//! caches do not count against the budget.

use super::cache::largest_substitute;

/// The budget is this multiple of the peak use. A program that uses one buffer at a time, of every
/// size, needs a block for each power of two. Those blocks add up to at most three times the
/// largest buffer. The fourth multiple leaves room for blocks of exact sizes.
const BUDGET_OVER_PEAK: usize = 4;

#[derive(Default)]
pub(super) struct Budget {
    /// The bytes that live buffers and scratch have asked for. A substitute counts as the size of
    /// its request, and not as its own size.
    pub in_use: usize,
    /// The greatest `in_use` so far.
    peak: usize,
    /// The total size of the blocks allocated from the driver, whether in use or cached.
    pub held: usize,
    /// Bit `n` is set if the sizes above 2^(n - 1) and up to 2^n have run into the budget. Only
    /// requests of those sizes take substitutes. Every other request takes a block of its own size
    /// class, so that each iteration of a loop finds the blocks that the first iteration made.
    /// A bit stays set until `restart`.
    pressed_sizes: u64,
}

fn size_bit(bytes: usize) -> u64 {
    1 << largest_substitute(bytes).ilog2()
}

impl Budget {
    pub(super) fn start_use(&mut self, bytes: usize) {
        self.in_use += bytes;
        self.peak = self.peak.max(self.in_use);
    }

    pub(super) fn is_exceeded(&self, exempt: usize) -> bool {
        self.held.saturating_sub(exempt) > self.peak * BUDGET_OVER_PEAK
    }

    /// Records that the band of this size has run into the budget.
    pub(super) fn mark_pressed(&mut self, bytes: usize) {
        self.pressed_sizes |= size_bit(bytes);
    }

    /// Whether a request should look for a substitute before it asks the driver.
    pub(super) fn wants_substitute(&mut self, bytes: usize, exempt: usize) -> bool {
        let new_peak = self.peak.max(self.in_use.saturating_add(bytes));
        let new_held = self.held.saturating_sub(exempt).saturating_add(bytes);
        if new_held > new_peak.saturating_mul(BUDGET_OVER_PEAK) {
            self.mark_pressed(bytes);
        }
        self.pressed_sizes & size_bit(bytes) != 0
    }

    /// Lowers the peak to the memory that the streams still hold, and clears `pressed_sizes`.
    pub(super) fn restart(&mut self) {
        self.peak = self.peak.min(self.held).max(self.in_use);
        self.pressed_sizes = 0;
    }
}

/// Chooses the cached size to free first. The choice is the largest size that has a substitute, so
/// that every request can still be served. If no size has a substitute, the choice is the largest
/// size. `new_size` is the size of the block that was just allocated.
pub(super) fn size_to_evict(cached_sizes: &[usize], new_size: usize) -> Option<usize> {
    let has_substitute = |size: usize| {
        let mut others = cached_sizes.iter().chain([&new_size]);
        others.any(|&other| size < other && other <= largest_substitute(size))
    };
    cached_sizes.iter().copied().max_by_key(|&size| (has_substitute(size), size))
}
