//! A stream's idle memory: dropped buffers and the scratch.
//!
//! Work that used an idle block may still be queued. Reuse on the same stream is safe at once,
//! since it is queued behind that work. Freeing waits for the stream first.
//!
//! The locks nest in this order: a queue's turn, [`POOLS`], a pool's `idle`. Nothing is called while
//! `idle` is held.

use std::collections::BTreeMap;
use std::ptr::{self, NonNull};
use std::sync::{Arc, Mutex};
use std::{env, mem};

use rocprim_sys as sys;

use super::queue::RawStream;
use super::{check, check_allocation, device, lock};
use crate::memory::Block;
use crate::{Error, Result};

/// The pool of every live stream, for emptying when a device runs out. It is held throughout that,
/// so that a stream of the caller's is not used after its last handle has been dropped.
static POOLS: Mutex<Vec<Arc<Pool>>> = Mutex::new(Vec::new());

fn cache_setting() -> Result<bool> {
    let text = env::var_os("ROCPRIM_MEMORY_CACHE").unwrap_or_default();
    match text.to_string_lossy().trim().to_ascii_lowercase().as_str() {
        "" | "on" | "1" | "true" | "yes" => Ok(true),
        "off" | "0" | "false" | "no" => Ok(false),
        _ => Err(Error::InvalidArgument(format!(
            "ROCPRIM_MEMORY_CACHE is {text:?}: set it to on or off"
        ))),
    }
}

/// Rounds up by at most 1/32, so that buffers of nearly one size share blocks.
fn size_class(bytes: usize) -> usize {
    let step = (1usize << bytes.max(1).ilog2() >> 5).max(512);
    bytes.checked_next_multiple_of(step).unwrap_or(bytes)
}

/// How long the scratch is kept.
#[derive(Clone, Copy, Default, PartialEq)]
enum Kept {
    /// Until the device runs out.
    #[default]
    AsCache,
    UntilTrimmed,
    /// At one address, until the stream is closed.
    Fixed,
}

#[derive(Default)]
struct Idle {
    /// By size. No list is empty.
    blocks: BTreeMap<usize, Vec<Block>>,
    bytes: usize,
    limit: usize,
    /// `None` too while a call is using it.
    scratch: Option<Block>,
    scratch_kept: Kept,
}

impl Idle {
    fn push(&mut self, block: Block) {
        self.bytes += block.bytes;
        self.blocks.entry(block.bytes).or_default().push(block);
    }

    fn pop(&mut self, bytes: usize) -> Option<Block> {
        let list = self.blocks.get_mut(&bytes)?;
        let block = list.pop();
        if list.is_empty() {
            self.blocks.remove(&bytes);
        }
        self.bytes -= bytes;
        block
    }

    /// Removes the largest blocks until at most `limit` bytes are left.
    fn shrink_to(&mut self, limit: usize) -> Vec<Block> {
        let mut removed = Vec::new();
        while let Some((&largest, _)) = self.blocks.last_key_value().filter(|_| self.bytes > limit)
        {
            removed.extend(self.pop(largest));
        }
        removed
    }
}

pub(super) struct Pool {
    pub stream: RawStream,
    caching: bool,
    idle: Mutex<Idle>,
}

impl Pool {
    pub(super) fn open(stream: RawStream) -> Result<Arc<Self>> {
        let idle = Idle { limit: device::total_memory(stream.device())? / 4, ..Idle::default() };
        let pool = Arc::new(Self { stream, caching: cache_setting()?, idle: Mutex::new(idle) });
        lock(&POOLS).push(pool.clone());
        Ok(pool)
    }

    pub(super) fn close(&self) {
        lock(&POOLS).retain(|pool| !ptr::eq(&**pool, self));
        // Nobody is left to hear of a failure. Under capture, the memory is leaked.
        let _ = self.stream.synchronize();
        lock(&self.idle).scratch_kept = Kept::AsCache;
        let _ = self.empty();
    }

    fn free(&self, blocks: Vec<Block>) -> Result<()> {
        if blocks.is_empty() {
            return Ok(());
        }
        // If the wait fails, work on the blocks may be pending: keep them.
        if let Err(error) = self.stream.synchronize() {
            let mut idle = lock(&self.idle);
            blocks.into_iter().for_each(|block| idle.push(block));
            return Err(error);
        }
        let free = |block: Block| {
            // SAFETY: the block is an allocation of this device, and all work on it is done.
            check(unsafe {
                sys::rocprim_shim_free(self.stream.device(), block.address.as_ptr().cast())
            })
        };
        blocks.into_iter().map(free).fold(Ok(()), Result::and)
    }

    /// Frees the cache, and the scratch unless it is reserved.
    fn empty(&self) -> Result<()> {
        let mut idle = lock(&self.idle);
        let mut blocks = idle.shrink_to(0);
        if idle.scratch_kept == Kept::AsCache {
            blocks.extend(idle.scratch.take());
        }
        drop(idle);
        self.free(blocks)
    }

    pub(super) fn trim(&self) -> Result<()> {
        if !self.scratch_is_fixed() {
            lock(&self.idle).scratch_kept = Kept::AsCache;
        }
        self.empty()
    }

    fn shrink(&self) -> Result<()> {
        let mut idle = lock(&self.idle);
        let limit = idle.limit;
        let excess = idle.shrink_to(limit);
        drop(idle);
        self.free(excess)
    }

    fn on_each_pool_of_the_device(&self, free: fn(&Self) -> Result<()>) {
        for pool in lock(&POOLS).iter().filter(|pool| pool.stream.device() == self.stream.device())
        {
            // A wait from here could meet the start of another's capture, and spoil it.
            if ptr::eq(&**pool, self) || !pool.scratch_is_fixed() {
                // A failure of a stream's work shows again at its next wait.
                let _ = free(pool);
            }
        }
    }

    fn allocate_new(&self, bytes: usize) -> Result<Block> {
        let mut address = ptr::null_mut();
        // SAFETY: it writes only `address`.
        let status = unsafe { sys::rocprim_shim_malloc(self.stream.device(), bytes, &mut address) };
        check_allocation(status, bytes)?;
        let address = NonNull::new(address.cast()).ok_or(Error::OutOfMemory { bytes })?;
        Ok(Block { address, bytes, owner: None })
    }

    pub(super) fn allocate(&self, wanted: usize) -> Result<Block> {
        self.stream.ready()?;
        let bytes = if self.caching { size_class(wanted) } else { wanted };
        if let Some(block) = lock(&self.idle).pop(bytes) {
            return Ok(block);
        }
        // Buffers that move between streams pile up where nothing misses, so a miss looks at them all.
        self.on_each_pool_of_the_device(Self::shrink);
        match self.allocate_new(bytes) {
            Err(Error::OutOfMemory { .. }) => {
                self.on_each_pool_of_the_device(Self::empty);
                self.allocate_new(bytes).or_else(|_| self.allocate_new(wanted))
            }
            result => result,
        }
    }

    pub(super) fn release(&self, block: Block) {
        if self.caching {
            lock(&self.idle).push(block);
        } else {
            // A failure of the stream's work shows again at its next call.
            let _ = self.free(vec![block]);
        }
    }

    /// The scratch, grown to at least `bytes`. The caller holds the queue's turn until it has
    /// handed it back.
    pub(super) fn take_scratch(&self, bytes: usize) -> Result<Option<Block>> {
        let mut idle = lock(&self.idle);
        if idle.scratch.as_ref().map_or(0, |block| block.bytes) >= bytes {
            return Ok(idle.scratch.take());
        }
        drop(idle);
        self.allocate(bytes).map(Some)
    }

    pub(super) fn return_scratch(&self, block: Option<Block>) {
        let mut idle = lock(&self.idle);
        let keep = match idle.scratch_kept {
            Kept::AsCache => self.caching,
            Kept::UntilTrimmed => true,
            // A call that needed more was lent another block.
            Kept::Fixed => idle.scratch.is_none(),
        };
        let unwanted = if keep { mem::replace(&mut idle.scratch, block) } else { block };
        drop(idle);
        if let Some(block) = unwanted {
            self.release(block);
        }
    }

    /// The caller holds the queue's turn.
    pub(super) fn reserve_scratch(&self, bytes: usize) -> Result<()> {
        if self.scratch_is_fixed() {
            let limit = self.scratch_bytes() as u128;
            return Error::check_limit(
                "the size to reserve, now that the scratch is fixed,",
                bytes as u128,
                limit,
            );
        }
        let block = self.take_scratch(bytes)?;
        lock(&self.idle).scratch_kept = Kept::UntilTrimmed;
        self.return_scratch(block);
        Ok(())
    }

    /// The caller holds the queue's turn.
    pub(super) fn fix_scratch(&self) -> Result<()> {
        // Every algorithm wants some.
        self.reserve_scratch(1)?;
        lock(&self.idle).scratch_kept = Kept::Fixed;
        Ok(())
    }

    pub(super) fn scratch_is_fixed(&self) -> bool {
        lock(&self.idle).scratch_kept == Kept::Fixed
    }

    pub(super) fn scratch_bytes(&self) -> usize {
        lock(&self.idle).scratch.as_ref().map_or(0, |block| block.bytes)
    }

    pub(super) fn cached_bytes(&self) -> usize {
        lock(&self.idle).bytes
    }

    pub(super) fn set_limit(&self, bytes: usize) {
        lock(&self.idle).limit = bytes;
    }
}
