//! The one block of scratch that a stream keeps for its calls.

use std::mem;

use super::{Allocator, Driver, Fit};
use crate::runtime::memory::Block;
use crate::{Error, Result};

/// How long the scratch is kept.
#[derive(Clone, Copy, Default, PartialEq)]
enum Kept {
    /// Until the device runs out of memory. Between calls the scratch is stored in the cache, where
    /// other streams can free it.
    #[default]
    UntilNeeded,
    UntilTrimmed,
    /// At one address, until the stream is dropped.
    Fixed,
}

/// A stream's scratch. Every method takes the allocator of that stream.
#[derive(Default)]
pub(in crate::runtime) struct Scratch {
    kept: Kept,
    /// The block, if it is reserved or fixed. It is `None` for `Kept::UntilNeeded`, and while a
    /// call is using the block.
    reserved: Option<Block>,
}

impl Scratch {
    pub fn bytes(&self, allocator: &Allocator<impl Driver>) -> usize {
        self.reserved.as_ref().map_or_else(|| allocator.idle_scratch_bytes(), |block| block.bytes)
    }

    fn swap(&mut self, allocator: &Allocator<impl Driver>, block: Option<Block>) -> Option<Block> {
        match self.kept {
            Kept::UntilNeeded => allocator.swap_idle_scratch(block),
            Kept::UntilTrimmed | Kept::Fixed => mem::replace(&mut self.reserved, block),
        }
    }

    /// Takes the scratch block, or allocates a new block if the scratch is smaller than `bytes`.
    /// The caller passes the result to `give_back` afterwards.
    pub fn take(
        &mut self,
        allocator: &Allocator<impl Driver>,
        bytes: usize,
    ) -> Result<Option<Block>> {
        let block = self.swap(allocator, None);
        if block.as_ref().map_or(0, |block| block.bytes) >= bytes {
            return Ok(block);
        }
        self.swap(allocator, block);
        allocator.allocate(bytes, Fit::Exact).map(Some)
    }

    pub fn give_back(&mut self, allocator: &Allocator<impl Driver>, block: Option<Block>) {
        let keep = match self.kept {
            Kept::UntilNeeded => allocator.is_caching,
            Kept::UntilTrimmed => true,
            // If the fixed block is still in place, `block` is a temporary one for a call that
            // needed more.
            Kept::Fixed => self.reserved.is_none(),
        };
        let unwanted = if keep { self.swap(allocator, block) } else { block };
        if let Some(block) = unwanted {
            allocator.release(block);
        }
    }

    pub fn reserve(&mut self, allocator: &Allocator<impl Driver>, bytes: usize) -> Result<()> {
        if self.kept == Kept::Fixed {
            let what = "the size to reserve, now that the scratch is fixed,";
            return Error::check_limit(what, bytes as u128, self.bytes(allocator) as u128);
        }
        let block = self.take(allocator, bytes)?;
        self.release(allocator);
        self.kept = Kept::UntilTrimmed;
        self.reserved = block;
        Ok(())
    }

    pub fn fix(&mut self, allocator: &Allocator<impl Driver>) -> Result<()> {
        // Every algorithm needs at least one byte of scratch.
        self.reserve(allocator, 1)?;
        self.kept = Kept::Fixed;
        // If another stream waited on this stream, or recorded an event on it, just as a graph
        // capture began, the capture would be spoiled.
        allocator.stop_sharing();
        Ok(())
    }

    /// Releases the scratch and ends its reservation, unless the scratch is fixed.
    pub fn trim(&mut self, allocator: &Allocator<impl Driver>) {
        if self.kept != Kept::Fixed {
            self.release(allocator);
            self.kept = Kept::UntilNeeded;
        }
    }

    pub fn release(&mut self, allocator: &Allocator<impl Driver>) {
        if let Some(block) = self.swap(allocator, None) {
            allocator.release(block);
        }
    }
}
