//! Untyped allocations.

use std::alloc::{self, Layout};
use std::ops::Range;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::ptr::NonNull;

use bytemuck::Pod;

use crate::{Error, Result};

/// The alignment of every allocation in HIP and CUDA.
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

// SAFETY: a `Heap` is the sole owner of plain bytes.
unsafe impl Send for Heap {}
// SAFETY: a shared reference gives only the address.
unsafe impl Sync for Heap {}

impl Heap {
    pub(crate) fn zeroed(layout: Layout) -> Result<Self> {
        let failed = || Error::OutOfMemory { bytes: layout.size() };
        // Align to 8 bytes, which suits every number type, and no further than needed. The system
        // allocator zeroes memory lazily only at small alignments.
        let layout = Layout::from_size_align(layout.size().max(1), layout.align().max(8));
        let layout = layout.map_err(|_| failed())?;
        // SAFETY: the size is not zero.
        let address = NonNull::new(unsafe { alloc::alloc_zeroed(layout) }).ok_or_else(failed)?;
        Ok(Self { address, layout })
    }
}

impl Drop for Heap {
    fn drop(&mut self) {
        // SAFETY: `zeroed` allocated this address with this layout.
        unsafe { alloc::dealloc(self.address.as_ptr(), self.layout) };
    }
}

/// The exclusive right to use an allocation. Dropping a block of host memory drops its `owner`,
/// which frees the memory. A block of GPU memory has no `owner`, and must be released to a stream.
pub(crate) struct Block {
    pub address: NonNull<u8>,
    pub bytes: usize,
    /// The size that the block's current user asked for. It is less than `bytes` if the allocator
    /// substituted a larger block.
    pub asked_for: usize,
    /// Whether the block was exported to another library, which may have work on the block queued
    /// on any stream.
    pub is_exported: bool,
    #[expect(dead_code, reason = "it is held only to be dropped")]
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

// SAFETY: a `Block` is the sole owner of plain bytes, and HIP and CUDA memory works from any
// thread.
unsafe impl Send for Block {}
// SAFETY: a shared reference gives only the address.
unsafe impl Sync for Block {}

impl From<Heap> for Block {
    fn from(heap: Heap) -> Self {
        Self::new(heap.address, heap.layout.size(), Some(Box::new(heap)))
    }
}
