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
    let mut zeros =
        bytemuck::try_zeroed_vec::<T>(len).map_err(|()| Error::OutOfMemory { bytes })?;
    prefer_huge_pages(zeros.as_mut_ptr().cast(), bytes);
    Ok(zeros)
}

/// Asks Linux for huge pages within a long allocation. The first writes to new memory then take far
/// fewer page faults, which otherwise cost more than the writes do.
pub(super) fn prefer_huge_pages(address: *mut u8, bytes: usize) {
    const HUGE_PAGE: usize = 2 << 20;
    let skipped = address.align_offset(HUGE_PAGE);
    let whole_pages = bytes.saturating_sub(skipped) / HUGE_PAGE;
    if whole_pages >= 2 {
        #[cfg(target_os = "linux")]
        // SAFETY: this advice changes no memory's contents, and no mapping's validity.
        let _ = unsafe {
            let first = address.wrapping_add(skipped).cast();
            rustix::mm::madvise(first, whole_pages * HUGE_PAGE, rustix::mm::Advice::LinuxHugepage)
        };
    }
}

/// The exclusive right to use an allocation. Dropping a block of host memory frees the memory. A
/// block of GPU memory must be released to a stream.
pub(crate) struct Block {
    pub address: NonNull<u8>,
    pub bytes: usize,
    /// The size that the block's current user asked for. It is less than `bytes` if the allocator
    /// substituted a larger block.
    pub asked_for: usize,
    /// Whether the block was exported to another library, which may have work on the block queued
    /// on any stream.
    pub is_exported: bool,
    /// `None` for GPU memory.
    free: Option<Free>,
}

/// Frees a block's memory, given the block's address.
type Free = Box<dyn FnOnce(*mut u8) + Send + Sync + UnwindSafe + RefUnwindSafe>;

impl Block {
    pub(crate) fn new(address: NonNull<u8>, bytes: usize, free: Option<Free>) -> Self {
        Self { address, bytes, asked_for: bytes, is_exported: false, free }
    }

    pub(crate) fn zeroed_on_heap(layout: Layout) -> Result<Self> {
        let failed = || Error::OutOfMemory { bytes: layout.size() };
        // Align to 8 bytes, which suits every number type, and no further than needed. The system
        // allocator zeroes memory lazily only at small alignments.
        let layout = Layout::from_size_align(layout.size().max(1), layout.align().max(8));
        let layout = layout.map_err(|_| failed())?;
        // SAFETY: the size is not zero.
        let address = NonNull::new(unsafe { alloc::alloc_zeroed(layout) }).ok_or_else(failed)?;
        prefer_huge_pages(address.as_ptr(), layout.size());
        // SAFETY: the block's drop passes `address`, which was allocated with this layout.
        let free = move |address| unsafe { alloc::dealloc(address, layout) };
        Ok(Self::new(address, layout.size(), Some(Box::new(free))))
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

impl Drop for Block {
    fn drop(&mut self) {
        if let Some(free) = self.free.take() {
            free(self.address.as_ptr());
        }
    }
}
