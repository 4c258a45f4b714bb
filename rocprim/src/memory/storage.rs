//! How a [`Buffer`](super::Buffer) holds its memory. Only generic code needs these names.

use std::marker::PhantomData;

use super::Block;
use crate::Stream;

pub(super) mod sealed {
    pub trait Sealed {
        fn stream(&self) -> &crate::Stream;
    }
}

/// Memory that can be read.
pub trait Storage: sealed::Sealed {}

/// Memory that can be written.
pub trait StorageMut: Storage {}

/// The storage of a [`DeviceVec`](super::DeviceVec).
pub struct Owned {
    pub(super) stream: Stream,
    /// `None` for a size of zero.
    pub(super) block: Option<Block>,
}

/// The storage of a [`DeviceSlice`](super::DeviceSlice).
#[derive(Clone, Copy, Debug)]
pub struct Shared<'a>(pub(super) &'a Stream);

/// The storage of a [`DeviceSliceMut`](super::DeviceSliceMut).
#[derive(Debug)]
pub struct Exclusive<'a>(pub(super) &'a Stream, pub(super) PhantomData<&'a mut [u8]>);

impl Storage for Owned {}
impl Storage for Shared<'_> {}
impl Storage for Exclusive<'_> {}
impl StorageMut for Owned {}
impl StorageMut for Exclusive<'_> {}

impl sealed::Sealed for Owned {
    fn stream(&self) -> &Stream {
        &self.stream
    }
}

impl sealed::Sealed for Shared<'_> {
    fn stream(&self) -> &Stream {
        self.0
    }
}

impl sealed::Sealed for Exclusive<'_> {
    fn stream(&self) -> &Stream {
        self.0
    }
}

impl Drop for Owned {
    fn drop(&mut self) {
        if let Some(block) = self.block.take() {
            self.stream.queue().release(block);
        }
    }
}

impl std::fmt::Debug for Owned {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Owned").field(&self.stream).finish()
    }
}
