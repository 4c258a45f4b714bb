//! Memory that a traced closure reads with `get_or`.
//!
//! That borrow ends with the closure, and the memory is read only when its chain ends. The borrow checker
//! covers a buffer that the closure captures by reference. It cannot cover one that the closure owns, makes,
//! or reaches through a lock. So a stream lists what is on loan: such memory is not written, moved or freed.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, RwLock, RwLockReadGuard};

use super::{Block, Span};
use crate::{Error, Result, Stream};

struct Entry {
    addresses: Range<usize>,
    /// Whether another library has taken the memory back. A call holds this while it queues its work.
    is_recalled: RwLock<bool>,
}

#[derive(Default)]
struct Lists {
    entries: Vec<Arc<Entry>>,
    /// The memory of buffers that were dropped while on loan.
    orphans: Vec<Block>,
}

impl Lists {
    fn overlapping(&self, addresses: Range<usize>) -> impl Iterator<Item = &Arc<Entry>> {
        let overlaps = move |entry: &&Arc<Entry>| {
            entry.addresses.start.max(addresses.start) < entry.addresses.end.min(addresses.end)
        };
        self.entries.iter().filter(overlaps)
    }

    fn covers(&self, block: &Block) -> bool {
        let start = block.address.addr().get();
        self.overlapping(start..start + block.bytes).next().is_some()
    }
}

/// A stream's.
#[derive(Default)]
pub(crate) struct Loans {
    /// So that a stream with none takes no lock.
    has_any: AtomicBool,
    lists: Mutex<Lists>,
}

impl Loans {
    fn lock(&self) -> MutexGuard<'_, Lists> {
        self.lists.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The caller has some memory to itself, so it sees every loan of that which was ever made.
    fn lock_if_any(&self) -> Option<MutexGuard<'_, Lists>> {
        self.has_any.load(Ordering::Acquire).then(|| self.lock())
    }

    /// For memory that is about to be written or moved.
    pub(crate) fn check_free(&self, span: Span<'_>, operand: &str) -> Result<()> {
        let is_lent =
            |lists: MutexGuard<'_, Lists>| lists.overlapping(span.addresses()).next().is_some();
        if self.lock_if_any().is_some_and(is_lent) {
            return Err(Error::InvalidArgument(format!(
                "{operand} cannot change while a closure reads it with `get_or`: end or drop that chain first"
            )));
        }
        Ok(())
    }

    /// Takes a dropped buffer's block if it is on loan, and gives any other back.
    pub(super) fn keep_if_lent(&self, block: Block) -> Option<Block> {
        let Some(mut lists) = self.lock_if_any().filter(|lists| lists.covers(&block)) else {
            return Some(block);
        };
        lists.orphans.push(block);
        None
    }

    /// For another library's memory. On return, no call will queue work that reads it.
    #[allow(dead_code, reason = "only the feature `cudarc` lends such memory to safe code")]
    pub(crate) fn recall(&self, addresses: Range<usize>) {
        let Some(lists) = self.lock_if_any() else { return };
        let entries: Vec<Arc<Entry>> = lists.overlapping(addresses).cloned().collect();
        drop(lists);
        for entry in entries {
            *entry.is_recalled.write().unwrap_or_else(PoisonError::into_inner) = true;
        }
    }
}

pub(crate) struct Loan {
    stream: Stream,
    entry: Arc<Entry>,
}

impl Loan {
    /// `span` is of `stream`.
    pub(crate) fn new(stream: &Stream, span: Span<'_>) -> Self {
        let entry =
            Arc::new(Entry { addresses: span.addresses(), is_recalled: RwLock::new(false) });
        let mut lists = stream.loans().lock();
        lists.entries.push(entry.clone());
        stream.loans().has_any.store(true, Ordering::Release);
        Self { stream: stream.clone(), entry }
    }

    /// The memory can be read while the result lives.
    pub(crate) fn hold(&self) -> Result<RwLockReadGuard<'_, bool>> {
        let is_recalled = self.entry.is_recalled.read().unwrap_or_else(PoisonError::into_inner);
        if *is_recalled {
            let why = "a closure reads a cudarc buffer that is no longer lent: end its chain inside `with_cudarc`";
            return Err(Error::InvalidArgument(why.into()));
        }
        Ok(is_recalled)
    }
}

impl Drop for Loan {
    fn drop(&mut self) {
        let loans = self.stream.loans();
        let mut lists = loans.lock();
        lists.entries.retain(|entry| !Arc::ptr_eq(entry, &self.entry));
        loans.has_any.store(!lists.entries.is_empty(), Ordering::Release);
        let orphans = std::mem::take(&mut lists.orphans);
        let (kept, freed): (Vec<_>, Vec<_>) =
            orphans.into_iter().partition(|block| lists.covers(block));
        lists.orphans = kept;
        drop(lists);
        for block in freed {
            self.stream.queue().release(block);
        }
    }
}
