//! The caching allocator of a GPU's memory.
//!
//! The driver allocates slowly, and must wait for the GPU before it frees. So when a buffer is
//! dropped, its memory block goes to a *cache* that belongs to its stream. The stream can reuse the
//! block at once, since new work is queued behind the block's last use.
//!
//! Two limits keep the caches small:
//! - The device's *budget*: all blocks together, live or cached, stay within four times the peak of
//!   the memory in use. The budget adapts to the program, and so leaves the rest of the GPU to
//!   other libraries.
//! - Each cache's own *limit*: a quarter of the device's memory, unless the user sets another. The
//!   limit matters after a peak that took a large part of the device's memory.
//!
//! Both limits are enforced only on a *miss*, when a request goes to the driver. So a cache can
//! exceed its limit until the next miss on the device.
//!
//! Two kinds of cache are exempt from the budget:
//! - A cache whose limit the user set. Its stream neither takes nor gives substitutes.
//! - A cache that is not shared, when another stream makes the request. A cache is not shared if
//!   its stream has fixed scratch, or is the per-thread default stream.
//!
//! A request tries these sources in turn:
//! 1. A block of the request's size class, from the stream's own cache.
//! 2. A *substitute*: a larger block, or a block from another stream's cache. A substitute is at
//!    most the request rounded up to a power of two. A request takes a substitute only if its band
//!    of sizes has run into the budget. Scratch never takes a substitute.
//! 3. A new block from the driver. First, each cache shrinks to its limit. If the device is out of
//!    memory, every cache is emptied and the allocation is retried. Afterwards, cached blocks are
//!    freed until the device is within its budget. Each eviction takes the largest size that has a
//!    substitute, or the largest size if none has.
//!
//! A *band* is the sizes that round up to one power of two. The device has a flag for each band. A
//! band *runs into the budget* when a new block of that band would exceed the budget, or when a
//! block of that band is evicted. The flag is then set, and stays set until `trim`.
//!
//! # An example
//!
//! One stream makes and drops one buffer at a time. Sizes are in MiB. `tests.rs` replays the table.
//!
//! | Request | Peak | Budget | What happens | Blocks held |
//! |---|---|---|---|---|
//! | 16 | 16 | 64 | A new block | 16 |
//! | 16 | 16 | 64 | The block is reused | 16 |
//! | 15, 14, 13 | 16 | 64 | A new block for each, since the budget has room | 16, 15, 14, 13 |
//! | 12 | 16 | 64 | A new block would make 70. A substitute may have up to 16, and 13 is the smallest | 16, 15, 14, 13 |
//! | 8 | 16 | 64 | A substitute may have only 8. A new block makes 66, so 15 is freed: it is the largest size that has a substitute | 16, 14, 13, 8 |
//!
//! # Locks
//!
//! A thread takes the locks in this order:
//! 1. The lock of its stream's scratch, if the call uses the scratch.
//! 2. The `claim` of at most one stream. A thread holds a stream's claim while it waits on that
//!    stream, or records an event on it, to free or take the stream's blocks. The claim is a
//!    read-write lock with three modes: read to take a block, upgradable read to free blocks, and
//!    write to stop sharing the cache. [`Member`] has the details.
//! 3. The one lock of the device's [`Ledger`], which is never held during a driver call.

mod budget;
mod cache;
mod ledger;
mod scratch;
#[cfg(test)]
mod tests;

use std::mem;
use std::sync::Arc;

use parking_lot::{Mutex, RwLockUpgradableReadGuard};

use self::budget::Budget;
use self::cache::{Cache, size_class};
use self::ledger::Member;
use super::memory::Block;
use crate::{Error, Result};

pub(super) use self::ledger::Ledger;
#[cfg(gpu)]
pub(super) use self::scratch::Scratch;

/// The driver calls that the allocator makes on one stream of a GPU.
pub(crate) trait Driver {
    /// Fails while the stream is being captured into a graph.
    fn check_not_capturing(&self) -> Result<()>;
    fn allocate(&self, bytes: usize) -> Result<Block>;
    /// # Safety
    /// The block came from `allocate` on this device, and no queued work uses it.
    unsafe fn free(&self, block: &Block) -> Result<()>;
    fn synchronize(&self) -> Result<()>;
    fn synchronize_device(&self) -> Result<()>;
    /// Makes this stream's later work wait for all the work now queued on `other`.
    fn order_after(&self, other: &Self) -> Result<()>;
}

/// Whether a request may take a substitute.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fit {
    /// Never takes a substitute. Scratch is allocated this way.
    Exact,
    /// May take a substitute. Buffers are allocated this way.
    Loose,
}

/// How a stream caches its blocks.
#[derive(Clone, Copy)]
pub(super) struct CachePolicy {
    /// If false, each block has the exact size of its request, and is freed as soon as it is
    /// released.
    pub is_caching: bool,
    /// Whether other streams may take and free this stream's cached blocks. To do so they wait on
    /// this stream, from any thread.
    pub is_shared: bool,
    pub limit: usize,
}

/// The allocator of one stream.
pub(super) struct Allocator<D: Driver> {
    ledger: Arc<Mutex<Ledger<D>>>,
    own: Arc<Member<D>>,
    is_caching: bool,
}

impl<D: Driver> Allocator<D> {
    /// All the streams of a device share one ledger.
    pub(super) fn new(ledger: Arc<Mutex<Ledger<D>>>, driver: D, policy: CachePolicy) -> Self {
        let own = ledger.lock().join(driver, Cache::new(policy.limit, policy.is_shared));
        Self { ledger, own, is_caching: policy.is_caching }
    }

    pub(super) fn driver(&self) -> &D {
        &self.own.driver
    }

    pub(super) fn allocate(&self, wanted: usize, fit: Fit) -> Result<Block> {
        self.driver().check_not_capturing()?;
        let bytes = if self.is_caching { size_class(wanted) } else { wanted };
        let may_substitute = self.is_caching && fit == Fit::Loose;
        let cached =
            self.take_own(bytes).or_else(|| may_substitute.then(|| self.take_substitute(bytes))?);
        if let Some(mut block) = cached {
            self.ledger.lock().budget.start_use(bytes);
            block.asked_for = bytes;
            return Ok(block);
        }

        self.shrink_caches_to_their_limits();
        let block = match self.driver().allocate(bytes) {
            Err(Error::OutOfMemory { .. }) => {
                self.empty_all_caches();
                self.driver().allocate(bytes).or_else(|_| self.driver().allocate(wanted))
            }
            result => result,
        }?;
        let mut ledger = self.ledger.lock();
        ledger.budget.start_use(block.bytes);
        ledger.budget.held += block.bytes;
        drop(ledger);
        self.keep_to_budget(block.bytes);
        Ok(block)
    }

    pub(super) fn release(&self, block: Block) {
        let mut ledger = self.ledger.lock();
        ledger.budget.in_use -= block.asked_for;
        ledger.cache(&self.own).push(block);
        drop(ledger);
        if !self.is_caching {
            // If the stream's work failed, the stream's next call reports the error again.
            let _ = self.empty_cache_of(&self.own);
        }
    }

    /// Frees this stream's cache, and resets the peak on which the device's budget is based.
    pub(super) fn trim(&self) -> Result<()> {
        let emptied = self.empty_cache_of(&self.own);
        self.ledger.lock().budget.restart();
        emptied
    }

    /// Frees the caches and the idle scratch of all the device's streams.
    pub(super) fn empty_all_caches(&self) {
        for member in self.members_where(|_| true) {
            // If a stream's work failed, that stream's next wait reports the error again.
            let _ = self.empty_cache_of(&member);
        }
    }

    pub(super) fn cached_bytes(&self) -> usize {
        self.ledger.lock().cache(&self.own).bytes()
    }

    pub(super) fn set_limit(&self, bytes: usize) {
        let mut ledger = self.ledger.lock();
        let cache = ledger.cache(&self.own);
        cache.limit = bytes;
        cache.has_users_limit = true;
    }

    /// Waits until no other stream holds this stream's claim, and then closes this stream's cache
    /// to other streams for good.
    fn stop_sharing(&self) {
        let _claim = self.own.claim.write();
        self.ledger.lock().cache(&self.own).is_shared = false;
    }

    fn swap_idle_scratch(&self, block: Option<Block>) -> Option<Block> {
        mem::replace(&mut self.ledger.lock().cache(&self.own).idle_scratch, block)
    }

    fn idle_scratch_bytes(&self) -> usize {
        self.ledger.lock().cache(&self.own).idle_scratch.as_ref().map_or(0, |block| block.bytes)
    }
}

/// Finding a cached block.
impl<D: Driver> Allocator<D> {
    fn take_own(&self, bytes: usize) -> Option<Block> {
        let mut ledger = self.ledger.lock();
        let cache = ledger.cache(&self.own);
        let block = cache.pop(bytes);
        if block.is_some() || !cache.has_exported() {
            return block;
        }
        drop(ledger);
        let _claim = self.claim(&self.own)?;
        self.reclaim_exported(&self.own).ok()?;
        self.ledger.lock().cache(&self.own).pop(bytes)
    }

    fn take_substitute(&self, bytes: usize) -> Option<Block> {
        let mut ledger = self.ledger.lock();
        let exempt = ledger.exempt_bytes(&self.own);
        if ledger.cache(&self.own).has_users_limit || !ledger.budget.wants_substitute(bytes, exempt)
        {
            return None;
        }
        if let Some(block) = ledger.cache(&self.own).pop_substitute(bytes) {
            return Some(block);
        }
        drop(ledger);
        let owners = self.members_where(|cache| !cache.has_users_limit);
        owners.iter().find_map(|owner| self.take_from(owner, bytes))
    }

    /// Takes a substitute from the owner's cache. This stream's later work is ordered after the
    /// block's last use.
    fn take_from(&self, owner: &Member<D>, bytes: usize) -> Option<Block> {
        // This fails only if the owner is about to stop sharing its cache.
        let _claim = owner.claim.try_read()?;
        let mut ledger = self.ledger.lock();
        if !ledger.may_visit(&self.own, owner) {
            return None;
        }
        let block = ledger.cache(owner).pop_substitute(bytes)?;
        drop(ledger);
        if self.driver().order_after(&owner.driver).is_ok() {
            return Some(block);
        }
        self.ledger.lock().cache(owner).push(block);
        None
    }
}

/// Freeing cached blocks.
impl<D: Driver> Allocator<D> {
    /// The streams whose caches this stream may take from and that pass `test`. This stream's own
    /// cache is a candidate too.
    fn members_where(&self, test: impl Fn(&Cache) -> bool) -> Vec<Arc<Member<D>>> {
        let ledger = self.ledger.lock();
        let passing = ledger.open_to(&self.own).filter(|(_, cache)| test(cache));
        passing.map(|(member, _)| Arc::clone(member)).collect()
    }

    /// Takes the owner's claim, to free blocks. Returns `None` if the owner has stopped sharing its
    /// cache.
    fn claim<'m>(&self, owner: &'m Member<D>) -> Option<RwLockUpgradableReadGuard<'m, ()>> {
        let claim = owner.claim.upgradable_read();
        self.ledger.lock().may_visit(&self.own, owner).then_some(claim)
    }

    /// Makes the owner's exported blocks reusable. If there are any, this waits for the whole
    /// device. The caller must hold the owner's claim.
    fn reclaim_exported(&self, owner: &Member<D>) -> Result<()> {
        let blocks = self.ledger.lock().cache(owner).take_exported();
        if blocks.is_empty() {
            return Ok(());
        }
        let waited = owner.driver.synchronize_device();
        for mut block in blocks {
            block.is_exported = waited.is_err();
            self.ledger.lock().cache(owner).push(block);
        }
        waited
    }

    /// Frees the blocks that `remove` takes out of the owner's cache, after waiting for the owner's
    /// stream. A block that cannot be freed returns to the cache.
    fn free(
        &self,
        owner: &Member<D>,
        remove: impl FnOnce(&mut Cache, &mut Budget) -> Vec<Block>,
    ) -> Result<()> {
        let Some(_claim) = self.claim(owner) else { return Ok(()) };
        let reclaimed = self.reclaim_exported(owner);
        let blocks = self.ledger.lock().remove_to_free(owner, remove);
        if blocks.is_empty() {
            return reclaimed;
        }
        // If the wait fails, work on the blocks may still be pending.
        let mut result = owner.driver.synchronize();
        for block in blocks {
            // SAFETY: the block was allocated on this device. Its last use was queued on the
            // owner's stream, or ordered before that stream's work, and the wait for that stream
            // succeeded.
            result = result.and_then(|()| unsafe { owner.driver.free(&block) });
            if result.is_err() {
                let mut ledger = self.ledger.lock();
                ledger.budget.held += block.bytes;
                ledger.cache(owner).push(block);
            }
        }
        result.and(reclaimed)
    }

    fn empty_cache_of(&self, owner: &Member<D>) -> Result<()> {
        self.free(owner, |cache, budget| {
            if let Some(scratch) = cache.idle_scratch.take() {
                budget.in_use -= scratch.asked_for;
                cache.push(scratch);
            }
            cache.shrink_to(0)
        })
    }

    /// Any miss shrinks every cache, and not only the cache that missed. Buffers that move between
    /// streams pile up in the cache of the receiving stream, which may never miss.
    fn shrink_caches_to_their_limits(&self) {
        for member in self.members_where(|cache| cache.bytes() > cache.limit) {
            // If a stream's work failed, that stream's next wait reports the error again.
            let _ = self.free(&member, |cache, _| cache.shrink_to(cache.limit));
        }
    }

    /// Frees cached blocks of any stream, until the device is within its budget or no block can be
    /// freed. `new_size` is the size of the block that was just allocated.
    fn keep_to_budget(&self, new_size: usize) {
        if !self.ledger.lock().is_over_budget(&self.own) {
            return;
        }
        let mut failed = Vec::new();
        for member in self.members_where(|cache| !cache.has_users_limit && cache.has_exported()) {
            if self.claim(&member).is_some_and(|_claim| self.reclaim_exported(&member).is_err()) {
                failed.push(member.number);
            }
        }
        loop {
            let eviction = self.ledger.lock().next_eviction(&self.own, new_size, &failed);
            let Some((owner, size)) = eviction else { return };
            if self.free(&owner, |cache, _| cache.pop(size).into_iter().collect()).is_err() {
                failed.push(owner.number);
            }
        }
    }
}

impl<D: Driver> Drop for Allocator<D> {
    fn drop(&mut self) {
        // The user may own the stream and destroy it after this drop, so other streams must stop
        // using it.
        self.stop_sharing();
        // A drop cannot report an error. Under graph capture these calls fail, and the cached
        // memory is leaked.
        let _ = self.driver().synchronize();
        let _ = self.empty_cache_of(&self.own);
        self.ledger.lock().leave(&self.own);
    }
}
