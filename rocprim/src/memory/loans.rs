//! Memory that a traced closure reads with `get_or`.
//!
//! That borrow ends with the closure, and the memory is read only when its chain ends. The borrow checker
//! covers a buffer that the closure captures by reference. It cannot cover one that the closure owns, makes,
//! or reaches through a lock. So a stream lists what is on loan: such memory is not written, moved or freed.
//! Another library's memory cannot be kept so, and a closure reads a copy of it.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::{Block, Span};
use crate::{Error, Result, Stream};

#[derive(Default)]
struct Lists {
    /// The addresses of each loan.
    lent: Vec<Range<usize>>,
    /// The memory of buffers that were dropped while on loan.
    orphans: Vec<Block>,
}

impl Lists {
    fn overlaps(&self, addresses: Range<usize>) -> bool {
        self.lent.iter().any(|lent| lent.start.max(addresses.start) < lent.end.min(addresses.end))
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
    pub(super) fn check_free(&self, addresses: Range<usize>, operand: &str) -> Result<()> {
        if self.lock_if_any().is_some_and(|lists| lists.overlaps(addresses)) {
            return Err(Error::InvalidArgument(format!(
                "{operand} cannot change while a closure reads it with `get_or`: end or drop that chain first"
            )));
        }
        Ok(())
    }

    /// Takes a dropped buffer's block if it is on loan, and gives any other back.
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
    /// `span` is of `stream`.
    pub(crate) fn new(stream: &Stream, span: Span<'_>) -> Self {
        let mut lists = stream.loans().lock();
        lists.lent.push(span.addresses());
        stream.loans().has_any.store(true, Ordering::Release);
        Self { stream: stream.clone(), addresses: span.addresses() }
    }
}

impl Drop for Loan {
    fn drop(&mut self) {
        let loans = self.stream.loans();
        let mut lists = loans.lock();
        if let Some(position) = lists.lent.iter().position(|lent| *lent == self.addresses) {
            lists.lent.swap_remove(position);
        }
        loans.has_any.store(!lists.lent.is_empty(), Ordering::Release);
        let orphans = std::mem::take(&mut lists.orphans);
        let (kept, freed): (Vec<_>, Vec<_>) =
            orphans.into_iter().partition(|block| lists.overlaps(block.addresses()));
        lists.orphans = kept;
        drop(lists);
        for block in freed {
            self.stream.queue().release(block);
        }
    }
}
