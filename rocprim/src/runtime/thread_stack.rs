//! A stack for a thread-local that works while its thread exits.

use std::cell::RefCell;
use std::mem::ManuallyDrop;

use smallvec::SmallVec;

/// The destructor of a user's thread-local may call the crate after the crate's own thread-locals are
/// destroyed. So this stack has no destructor, and holds no memory while it is empty.
pub(crate) struct ThreadStack<T>(RefCell<ManuallyDrop<SmallVec<[T; 1]>>>);

impl<T> ThreadStack<T> {
    pub(crate) const fn new() -> Self {
        Self(RefCell::new(ManuallyDrop::new(SmallVec::new_const())))
    }

    pub(crate) fn push(&self, entry: T) {
        self.0.borrow_mut().push(entry);
    }

    pub(crate) fn pop(&self) -> Option<T> {
        let mut entries = self.0.borrow_mut();
        let last = entries.pop();
        entries.shrink_to_fit();
        last
    }

    /// Calls `visit` with the entries, the newest last. `visit` must not use the stack.
    pub(crate) fn with_entries<R>(&self, visit: impl FnOnce(&mut [T]) -> R) -> R {
        visit(&mut self.0.borrow_mut())
    }
}
