//! The one block of scratch that a stream keeps for its calls.

use std::mem;

use super::pool::{Fit, Pool};
use crate::memory::Block;
use crate::{Error, Result};

/// How long the scratch is kept.
#[derive(Clone, Copy, Default, PartialEq)]
enum Kept {
    /// Until the device runs out. Between calls it lies in the cache, where other streams can free it.
    #[default]
    Loosely,
    UntilTrimmed,
    /// At one address, until the stream is closed.
    Fixed,
}

/// Its lock is the queue's turn. Every method takes the pool of that queue.
#[derive(Default)]
pub(super) struct Scratch {
    kept: Kept,
    /// `None` if it is kept loosely, and while a call is using it.
    reserved: Option<Block>,
}

impl Scratch {
    pub(super) fn bytes(&self, pool: &Pool) -> usize {
        self.reserved.as_ref().map_or_else(|| pool.cache.loose_scratch_bytes(), |block| block.bytes)
    }

    fn swap(&mut self, pool: &Pool, block: Option<Block>) -> Option<Block> {
        match self.kept {
            Kept::Loosely => pool.cache.swap_loose_scratch(block),
            Kept::UntilTrimmed | Kept::Fixed => mem::replace(&mut self.reserved, block),
        }
    }

    /// The scratch, or a new block if that has fewer than `bytes`. The caller gives it back.
    pub(super) fn take(&mut self, pool: &Pool, bytes: usize) -> Result<Option<Block>> {
        let block = self.swap(pool, None);
        if block.as_ref().map_or(0, |block| block.bytes) >= bytes {
            return Ok(block);
        }
        self.swap(pool, block);
        pool.allocate(bytes, Fit::Exact).map(Some)
    }

    pub(super) fn give_back(&mut self, pool: &Pool, block: Option<Block>) {
        let keep = match self.kept {
            Kept::Loosely => pool.is_caching,
            Kept::UntilTrimmed => true,
            // A call that needed more was lent another block.
            Kept::Fixed => self.reserved.is_none(),
        };
        let unwanted = if keep { self.swap(pool, block) } else { block };
        if let Some(block) = unwanted {
            pool.release(block);
        }
    }

    pub(super) fn reserve(&mut self, pool: &Pool, bytes: usize) -> Result<()> {
        if self.kept == Kept::Fixed {
            let what = "the size to reserve, now that the scratch is fixed,";
            return Error::check_limit(what, bytes as u128, self.bytes(pool) as u128);
        }
        let block = self.take(pool, bytes)?;
        self.release(pool);
        self.kept = Kept::UntilTrimmed;
        self.reserved = block;
        Ok(())
    }

    pub(super) fn fix(&mut self, pool: &Pool) -> Result<()> {
        // Every algorithm wants some.
        self.reserve(pool, 1)?;
        self.kept = Kept::Fixed;
        // A wait or an event of another stream's could meet the start of a capture, and spoil it.
        pool.cache.shut_out_visitors();
        Ok(())
    }

    /// Gives the scratch up, unless it is fixed.
    pub(super) fn trim(&mut self, pool: &Pool) {
        if self.kept != Kept::Fixed {
            self.release(pool);
            self.kept = Kept::Loosely;
        }
    }

    pub(super) fn release(&mut self, pool: &Pool) {
        if let Some(block) = self.swap(pool, None) {
            pool.release(block);
        }
    }
}
