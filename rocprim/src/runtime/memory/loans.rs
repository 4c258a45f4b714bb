//! Memory that a traced closure reads, with `get_or` or by an index.
//!
//! The borrow that such a read takes ends when the closure has been traced, but the memory is read
//! later, when the closure's chain is evaluated. The borrow checker protects a buffer that the
//! closure captures by reference. It cannot protect a buffer that the closure owns, makes, or
//! reaches through a lock.
//!
//! So each stream lists the memory that is *on loan* to a chain. Memory on loan cannot be written,
//! moved or freed. Another library's memory cannot be protected in this way, so a closure reads a
//! copy of that memory.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::{Mutex, MutexGuard};

use super::{Block, Span};
use crate::{Error, Result, Stream};

#[derive(Default)]
struct Lists {
    /// The address range of each loan.
    lent: Vec<Range<usize>>,
    /// The memory of buffers that were dropped while on loan.
    orphans: Vec<Block>,
}

impl Lists {
    fn overlaps(&self, addresses: Range<usize>) -> bool {
        self.lent.iter().any(|lent| lent.start.max(addresses.start) < lent.end.min(addresses.end))
    }
}

/// The address ranges of one stream that pending chains still read.
#[derive(Default)]
pub(crate) struct Loans {
    /// Whether any loan exists, so that a stream with no loans takes no lock.
    has_any: AtomicBool,
    lists: Mutex<Lists>,
}

impl Loans {
    /// Locks the lists, or returns `None` if there is no loan. The caller has exclusive access to
    /// the memory that it asks about, so every loan of that memory was made before this load, and
    /// is visible to it.
    fn lock_if_any(&self) -> Option<MutexGuard<'_, Lists>> {
        self.has_any.load(Ordering::Acquire).then(|| self.lists.lock())
    }

    /// Fails if any of `addresses` is on loan. Call this before the memory is written or moved.
    pub(super) fn check_free(&self, addresses: Range<usize>, operand: &str) -> Result<()> {
        if self.lock_if_any().is_some_and(|lists| lists.overlaps(addresses)) {
            return Err(Error::InvalidArgument(format!(
                "{operand} cannot change while a closure reads it: end or drop that chain first"
            )));
        }
        Ok(())
    }

    /// Keeps a dropped buffer's block if the block is on loan. Otherwise returns the block, for the
    /// caller to release.
    pub(super) fn keep_if_lent(&self, block: Block) -> Option<Block> {
        let is_lent = |lists: &MutexGuard<'_, Lists>| lists.overlaps(block.addresses());
        let Some(mut lists) = self.lock_if_any().filter(is_lent) else {
            return Some(block);
        };
        lists.orphans.push(block);
        None
    }
}

pub(crate) struct Loan {
    stream: Stream,
    addresses: Range<usize>,
}

impl Loan {
    /// Puts `span`, which must belong to `stream`, on loan until the result is dropped.
    pub(crate) fn new(stream: &Stream, span: Span<'_>) -> Self {
        let mut lists = stream.loans().lists.lock();
        lists.lent.push(span.addresses());
        stream.loans().has_any.store(true, Ordering::Release);
        Self { stream: stream.clone(), addresses: span.addresses() }
    }
}

impl Drop for Loan {
    fn drop(&mut self) {
        let loans = self.stream.loans();
        let mut lists = loans.lists.lock();
        if let Some(position) = lists.lent.iter().position(|lent| *lent == self.addresses) {
            lists.lent.swap_remove(position);
        }
        loans.has_any.store(!lists.lent.is_empty(), Ordering::Release);
        let mut freed = std::mem::take(&mut lists.orphans);
        lists.orphans = freed.extract_if(.., |block| lists.overlaps(block.addresses())).collect();
        drop(lists);
        for block in freed {
            self.stream.backend().release(block);
        }
    }
}
