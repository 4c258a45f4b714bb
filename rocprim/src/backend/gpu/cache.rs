//! One stream's dropped buffers, which any stream of the device may free or take.
//!
//! Work that used an idle block may still be queued. Reuse on the same stream is safe at once, since
//! it is queued behind that work. Another stream waits for an event first, and freeing waits for the
//! stream.
//!
//! The locks nest in this order: a queue's turn, one cache's `is_open` and `freeing`, and then
//! `contents` or the budget. Nothing is called while either of the last two is held.

use std::mem;
use std::sync::{Arc, Mutex, PoisonError, RwLock};

use rocprim_sys as sys;

use super::budget::Budget;
use super::event::GpuEvent;
use super::idle::IdleBlocks;
use super::stream::RawStream;
use super::{check, lock};
use crate::Result;
use crate::memory::Block;

#[derive(Default)]
struct Contents {
    idle: IdleBlocks,
    /// Blocks that another library had, and may still be using on any stream.
    exported: Vec<Block>,
    limit: usize,
    /// The user has set the limit, which then takes the place of the device's budget.
    is_limit_chosen: bool,
    /// The stream's scratch, between calls, if it may be freed when the device runs out.
    loose_scratch: Option<Block>,
}

pub(super) struct Cache {
    pub stream: Arc<RawStream>,
    budget: Arc<Mutex<Budget>>,
    contents: Mutex<Contents>,
    /// Whether other streams may use `stream`. They hold this for reading while they do.
    is_open: RwLock<bool>,
    /// Held while blocks are out of `contents` for a wait, so that [`Self::empty`] does not miss them.
    freeing: Mutex<()>,
}

impl Cache {
    pub(super) fn new(stream: RawStream, budget: Arc<Mutex<Budget>>, limit: usize) -> Self {
        Self {
            is_open: RwLock::new(!stream.is_per_thread()),
            stream: Arc::new(stream),
            budget,
            contents: Mutex::new(Contents { limit, ..Contents::default() }),
            freeing: Mutex::default(),
        }
    }

    /// Runs `action` for the stream whose cache is `visitor`, unless it may not.
    pub(super) fn visit<R>(&self, visitor: &Self, action: impl FnOnce() -> R) -> Option<R> {
        if std::ptr::eq(self, visitor) {
            return Some(action());
        }
        // It is locked for writing only as it shuts.
        let is_open = self.is_open.try_read().ok()?;
        is_open.then(action)
    }

    /// Waits for the visitors that there are, and lets no more in.
    pub(super) fn shut_out_visitors(&self) {
        *self.is_open.write().unwrap_or_else(PoisonError::into_inner) = false;
    }

    pub(super) fn bytes(&self) -> usize {
        let contents = lock(&self.contents);
        contents.idle.bytes() + contents.exported.iter().map(|block| block.bytes).sum::<usize>()
    }

    pub(super) fn sizes(&self) -> Vec<usize> {
        lock(&self.contents).idle.sizes().collect()
    }

    pub(super) fn set_limit(&self, bytes: usize) {
        let mut contents = lock(&self.contents);
        contents.limit = bytes;
        contents.is_limit_chosen = true;
    }

    /// Whether the stream whose cache is `visitor` may take or free its blocks to keep to the budget.
    pub(super) fn yields_to(&self, visitor: &Self) -> bool {
        self.visit(visitor, || !lock(&self.contents).is_limit_chosen) == Some(true)
    }

    pub(super) fn push(&self, block: Block) {
        let mut contents = lock(&self.contents);
        if block.is_exported { contents.exported.push(block) } else { contents.idle.push(block) }
    }

    pub(super) fn pop(&self, bytes: usize) -> Option<Block> {
        lock(&self.contents).idle.pop(bytes)
    }

    /// A block of `bytes` or somewhat more, which later work on `taker` can use.
    pub(super) fn hand_over(&self, bytes: usize, taker: &Arc<RawStream>) -> Option<Block> {
        let is_own = Arc::ptr_eq(&self.stream, taker);
        let block = lock(&self.contents).idle.pop_stand_in(bytes)?;
        let order = || {
            let event = GpuEvent::record(&self.stream)?;
            // If the stream's owner has just begun to capture it, the taker would join that capture.
            self.stream.ready()?;
            event.hold_back(taker)
        };
        if is_own || order().is_ok() {
            return Some(block);
        }
        self.push(block);
        None
    }

    /// Makes the exported blocks idle. If there are any, it waits for the whole device.
    pub(super) fn reclaim_exported(&self) -> Result<()> {
        if lock(&self.contents).exported.is_empty() {
            return Ok(());
        }
        let _freeing = lock(&self.freeing);
        let blocks = mem::take(&mut lock(&self.contents).exported);
        let waited = self.stream.ready().and_then(|queue| {
            // SAFETY: it has no precondition.
            check(unsafe { sys::rocprim_shim_device_synchronize(queue.device) })
        });
        for block in blocks {
            self.push(Block { is_exported: waited.is_err(), ..block });
        }
        waited
    }

    /// Frees the idle blocks that `remove` takes out. Any that it cannot free are cached again.
    fn free(&self, remove: impl FnOnce(&mut IdleBlocks) -> Vec<Block>) -> Result<()> {
        let _freeing = lock(&self.freeing);
        let blocks = remove(&mut lock(&self.contents).idle);
        if blocks.is_empty() {
            return Ok(());
        }
        // At once, so that no other stream frees more to make up for these.
        lock(&self.budget).remove_held(blocks.iter().map(|block| block.bytes).sum());
        // If the wait fails, work on the blocks may be pending.
        let mut result = self.stream.synchronize();
        for block in blocks {
            result = result.and_then(|()| {
                // SAFETY: the block is an allocation of this device, and all work on it is done.
                check(unsafe {
                    sys::rocprim_shim_free(self.stream.device(), block.address.as_ptr().cast())
                })
            });
            if result.is_err() {
                lock(&self.budget).add_held(block.bytes);
                self.push(block);
            }
        }
        result
    }

    /// Frees one idle block of that size, if there is one.
    pub(super) fn evict(&self, bytes: usize) -> Result<()> {
        self.free(|idle| idle.pop(bytes).into_iter().collect())
    }

    fn shrink_to(&self, limit: usize) -> Result<()> {
        let reclaimed = self.reclaim_exported();
        self.free(|idle| idle.shrink_to(limit)).and(reclaimed)
    }

    /// Frees what is over the stream's own limit.
    pub(super) fn shrink(&self) -> Result<()> {
        let limit = lock(&self.contents).limit;
        if self.bytes() > limit { self.shrink_to(limit) } else { Ok(()) }
    }

    /// Frees every block, and the loose scratch.
    pub(super) fn empty(&self) -> Result<()> {
        if let Some(scratch) = self.swap_loose_scratch(None) {
            lock(&self.budget).remove_live(scratch.asked_for);
            self.push(scratch);
        }
        self.shrink_to(0)
    }

    pub(super) fn swap_loose_scratch(&self, block: Option<Block>) -> Option<Block> {
        mem::replace(&mut lock(&self.contents).loose_scratch, block)
    }

    pub(super) fn loose_scratch_bytes(&self) -> usize {
        lock(&self.contents).loose_scratch.as_ref().map_or(0, |block| block.bytes)
    }
}
