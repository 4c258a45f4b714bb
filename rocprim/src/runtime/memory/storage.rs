//! How a [`Buffer`](super::Buffer) holds its memory. Only generic code needs these names.

use std::marker::PhantomData;
use std::num::NonZeroU64;
use std::sync::atomic::{AtomicU64, Ordering};

use super::Block;
use crate::Stream;

pub(super) mod sealed {
    pub trait Sealed {
        /// The storage of a view that reads this storage's memory.
        fn shared(&self) -> super::Shared<'_>;
    }
}

/// Identifies one call of `from_raw`, and marks every view derived from that call. This crate does
/// not own the memory of such views, and cannot keep it alive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Import(NonZeroU64);

impl Import {
    /// Makes an identifier that differs from every other.
    pub(super) fn new() -> Self {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        Self(NonZeroU64::MIN.saturating_add(COUNT.fetch_add(1, Ordering::Relaxed)))
    }
}

/// Memory that can be read.
pub trait Storage: sealed::Sealed {}

/// Memory that can be written.
pub trait StorageMut: Storage {}

/// The storage of a [`DeviceVec`](super::DeviceVec).
pub struct Owned {
    pub(super) stream: Stream,
    /// `None` if the buffer's size is zero.
    pub(super) block: Option<Block>,
}

/// The storage of a [`DeviceSlice`](super::DeviceSlice).
#[derive(Clone, Copy, Debug)]
pub struct Shared<'a> {
    pub(super) stream: &'a Stream,
    pub(super) import: Option<Import>,
}

/// The storage of a [`DeviceSliceMut`](super::DeviceSliceMut).
#[derive(Debug)]
pub struct Exclusive<'a>(pub(super) Shared<'a>, pub(super) PhantomData<&'a mut [u8]>);

impl Storage for Owned {}
impl Storage for Shared<'_> {}
impl Storage for Exclusive<'_> {}
impl StorageMut for Owned {}
impl StorageMut for Exclusive<'_> {}

impl sealed::Sealed for Owned {
    fn shared(&self) -> Shared<'_> {
        Shared { stream: &self.stream, import: None }
    }
}

impl sealed::Sealed for Shared<'_> {
    fn shared(&self) -> Shared<'_> {
        *self
    }
}

impl sealed::Sealed for Exclusive<'_> {
    fn shared(&self) -> Shared<'_> {
        self.0
    }
}

impl Drop for Owned {
    fn drop(&mut self) {
        let unlent = self.block.take().and_then(|block| self.stream.loans().keep_if_lent(block));
        if let Some(block) = unlent {
            self.stream.backend().release(block);
        }
    }
}

impl std::fmt::Debug for Owned {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Owned").field(&self.stream).finish()
    }
}
