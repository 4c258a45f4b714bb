//! Untyped allocations.

use std::alloc::{self, Layout};
use std::ops::Range;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::ptr::NonNull;

use bytemuck::Pod;

use crate::{Error, Result};

/// What both GPU runtimes align an allocation to.
const MAX_ALIGN: usize = 256;

/// The layout of `len` elements.
pub(crate) fn layout_of<T>(len: usize) -> Result<Layout> {
    Error::check_limit("the element type's alignment", align_of::<T>() as u128, MAX_ALIGN as u128)?;
    Layout::array::<T>(len).map_err(|_| Error::TooLarge {
        what: "the buffer's size in bytes".into(),
        value: len as u128 * size_of::<T>() as u128,
        limit: isize::MAX as u128,
    })
}

/// Like `vec![0; len]`, but running out of memory is an error.
pub(crate) fn zeroed_vec<T: Pod>(len: usize) -> Result<Vec<T>> {
    let bytes = len.saturating_mul(size_of::<T>());
    bytemuck::try_zeroed_vec(len).map_err(|()| Error::OutOfMemory { bytes })
}

/// Zeroed host memory, freed on drop.
pub(crate) struct Heap {
    address: NonNull<u8>,
    layout: Layout,
}

// SAFETY: it is the sole owner of plain bytes.
unsafe impl Send for Heap {}
// SAFETY: a shared reference gives only the address.
unsafe impl Sync for Heap {}

impl Heap {
    pub(crate) fn zeroed(layout: Layout) -> Result<Self> {
        let failed = || Error::OutOfMemory { bytes: layout.size() };
        // Aligned for every number, and no further: the system zeroes such memory lazily.
        let layout = Layout::from_size_align(layout.size().max(1), layout.align().max(8));
        let layout = layout.map_err(|_| failed())?;
        // SAFETY: the size is not zero.
        let address = NonNull::new(unsafe { alloc::alloc_zeroed(layout) }).ok_or_else(failed)?;
        Ok(Self { address, layout })
    }
}

impl Drop for Heap {
    fn drop(&mut self) {
        // SAFETY: this is the allocation that `zeroed` made with this layout.
        unsafe { alloc::dealloc(self.address.as_ptr(), self.layout) };
    }
}

/// The right to use an allocation. Dropping it frees whatever its `owner` frees; a block of device
/// memory has none, and must be handed back to a queue.
#[allow(dead_code, reason = "the host back end reads only the address")]
pub(crate) struct Block {
    pub address: NonNull<u8>,
    pub bytes: usize,
    /// The size that its present user wanted, which is less if it stands in for a smaller block.
    pub asked_for: usize,
    /// Another library has had it, and may have work on it queued on any stream.
    pub is_exported: bool,
    pub owner: Option<Owner>,
}

type Owner = Box<dyn Send + Sync + UnwindSafe + RefUnwindSafe>;

impl Block {
    pub(crate) fn new(address: NonNull<u8>, bytes: usize, owner: Option<Owner>) -> Self {
        Self { address, bytes, asked_for: bytes, is_exported: false, owner }
    }

    pub(super) fn addresses(&self) -> Range<usize> {
        let start = self.address.addr().get();
        start..start + self.bytes
    }
}

// SAFETY: it is the sole owner of plain bytes, and both runtimes' memory works from any thread.
unsafe impl Send for Block {}
// SAFETY: a shared reference gives only the address.
unsafe impl Sync for Block {}

impl From<Heap> for Block {
    fn from(heap: Heap) -> Self {
        Self::new(heap.address, heap.layout.size(), Some(Box::new(heap)))
    }
}
