//! The state that all the streams of one device share: the budget, and each stream's cache.

use std::collections::BTreeMap;
use std::sync::Arc;

use parking_lot::RwLock;

use super::budget::{Budget, size_to_evict};
use super::cache::Cache;
use crate::runtime::memory::Block;

/// A stream, as the other streams of its device see it.
pub(super) struct Member<D> {
    /// The stream's key in the ledger.
    pub number: u64,
    pub driver: D,
    /// A thread holds this lock while it has blocks out of this stream's cache, so that the stream
    /// cannot leave the ledger meanwhile. The lock has three modes:
    /// - To take a block, a thread holds it for reading, which never waits.
    /// - To free blocks, a thread holds it for upgradable reading, which admits one such thread at
    ///   a time. So a thread that empties the cache also waits for the frees in progress.
    /// - To stop sharing its cache, the stream holds it for writing.
    pub claim: RwLock<()>,
}

pub(crate) struct Ledger<D> {
    pub(super) budget: Budget,
    caches: BTreeMap<u64, (Arc<Member<D>>, Cache)>,
    members_so_far: u64,
}

impl<D> Default for Ledger<D> {
    fn default() -> Self {
        Self { budget: Budget::default(), caches: BTreeMap::new(), members_so_far: 0 }
    }
}

impl<D> Ledger<D> {
    pub(crate) fn cached_bytes(&self) -> usize {
        self.caches.values().map(|(_, cache)| cache.bytes()).sum()
    }

    pub(super) fn join(&mut self, driver: D, cache: Cache) -> Arc<Member<D>> {
        self.members_so_far += 1;
        let member =
            Arc::new(Member { number: self.members_so_far, driver, claim: RwLock::new(()) });
        self.caches.insert(member.number, (Arc::clone(&member), cache));
        member
    }

    /// Removes a stream from the ledger. Any block that is still in the stream's cache is leaked.
    pub(super) fn leave(&mut self, member: &Member<D>) {
        self.budget.held -= self.cache(member).bytes();
        self.caches.remove(&member.number);
        if self.caches.is_empty() {
            self.budget.restart();
        }
    }

    /// The member's cache. The caller must be the member itself or hold the member's claim, so that
    /// the member is still in the ledger.
    pub(super) fn cache(&mut self, member: &Member<D>) -> &mut Cache {
        &mut self.caches.get_mut(&member.number).expect("the member has not left").1
    }

    /// Whether the stream `visitor` may take and free the blocks of `owner`.
    pub(super) fn may_visit(&self, visitor: &Member<D>, owner: &Member<D>) -> bool {
        let is_shared = self.caches.get(&owner.number).is_some_and(|(_, cache)| cache.is_shared);
        is_shared || owner.number == visitor.number
    }

    /// The caches from which `visitor` may take and free blocks, including its own.
    pub(super) fn open_to(
        &self,
        visitor: &Member<D>,
    ) -> impl Iterator<Item = &(Arc<Member<D>>, Cache)> {
        let is_open = |(owner, cache): &&(Arc<Member<D>>, Cache)| {
            cache.is_shared || owner.number == visitor.number
        };
        self.caches.values().filter(is_open)
    }

    /// The caches that `visitor` may shrink to keep to the budget.
    fn budgeted_for(&self, visitor: &Member<D>) -> impl Iterator<Item = &(Arc<Member<D>>, Cache)> {
        self.open_to(visitor).filter(|(_, cache)| !cache.has_users_limit)
    }

    /// Takes blocks out of the owner's cache, for the caller to free. The blocks stop counting as
    /// held at once, so that no other stream frees more blocks to cover the same excess.
    pub(super) fn remove_to_free(
        &mut self,
        owner: &Member<D>,
        remove: impl FnOnce(&mut Cache, &mut Budget) -> Vec<Block>,
    ) -> Vec<Block> {
        let (_, cache) = self.caches.get_mut(&owner.number).expect("the member has not left");
        let blocks = remove(cache, &mut self.budget);
        self.budget.held -= blocks.iter().map(|block| block.bytes).sum::<usize>();
        blocks
    }

    pub(super) fn is_over_budget(&self, visitor: &Member<D>) -> bool {
        self.budget.is_exceeded(self.exempt_bytes(visitor))
    }

    /// The owner and the size of the block that `visitor` should free next. Returns `None` if the
    /// device is within its budget, or no block can be freed. The members whose numbers are in
    /// `skipped` are left alone.
    pub(super) fn next_eviction(
        &mut self,
        visitor: &Member<D>,
        new_size: usize,
        skipped: &[u64],
    ) -> Option<(Arc<Member<D>>, usize)> {
        if !self.is_over_budget(visitor) {
            return None;
        }
        let caches: Vec<_> = self
            .budgeted_for(visitor)
            .filter(|(owner, _)| !skipped.contains(&owner.number))
            .collect();
        let sizes: Vec<usize> = caches.iter().flat_map(|(_, cache)| cache.sizes()).collect();
        let size = size_to_evict(&sizes, new_size)?;
        let (owner, _) =
            caches.iter().find(|(_, cache)| cache.sizes().any(|cached| cached == size))?;
        let owner = Arc::clone(owner);
        self.budget.mark_pressed(size);
        Some((owner, size))
    }

    /// The total size of the caches that `visitor` may not shrink to keep to the budget.
    pub(super) fn exempt_bytes(&self, visitor: &Member<D>) -> usize {
        let budgeted: usize = self.budgeted_for(visitor).map(|(_, cache)| cache.bytes()).sum();
        self.cached_bytes() - budgeted
    }
}
