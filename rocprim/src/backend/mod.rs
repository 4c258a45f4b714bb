//! What a back end does. It keeps devices, streams and memory behind the traits here, and it runs
//! [`jobs`]: a struct for each algorithm, which implements [`host::HostJob`] and [`gpu::GpuJob`].

pub(crate) mod host;
pub(crate) mod jobs;
pub(crate) mod order;
pub(crate) mod plans;
pub(crate) mod program;

#[cfg(any(feature = "rocm", feature = "cuda"))]
pub(crate) mod gpu;
#[cfg(not(any(feature = "rocm", feature = "cuda")))]
#[path = "no_gpu.rs"]
pub(crate) mod gpu;

use std::alloc::Layout;
use std::any::Any;
use std::ffi::c_void;
use std::panic::RefUnwindSafe;
use std::time::Duration;

use crate::element::Type;
use crate::memory::{Block, Span, SpanMut};
use crate::{Backend, Device, MemoryInfo, Result};

/// A stream handle that is valid, and of the device it is given to, for as long as a queue uses it.
#[allow(dead_code, reason = "only the GPU back end reads it")]
pub(crate) struct ForeignStream {
    handle: *mut c_void,
    /// Only the thread that made it uses the queue.
    stays_on_thread: bool,
}

/// In both runtimes, these name a stream that differs from thread to thread or from version to version.
#[allow(dead_code, reason = "only the GPU back end reads it")]
pub(crate) const LEGACY_HANDLE: usize = 1;
pub(crate) const PER_THREAD_HANDLE: usize = 2;

impl ForeignStream {
    /// # Safety
    /// `handle` is as the type requires.
    pub(crate) unsafe fn new(handle: *mut c_void) -> Self {
        Self { handle, stays_on_thread: false }
    }

    /// # Safety
    /// Only this thread uses the queue.
    #[cfg(feature = "cudarc")]
    pub(crate) unsafe fn per_thread() -> Self {
        Self { handle: std::ptr::without_provenance_mut(PER_THREAD_HANDLE), stays_on_thread: true }
    }
}

/// A device's memory, in bytes.
#[derive(Clone, Copy)]
pub(crate) enum Room {
    Free(usize),
    /// The driver will not say how much of this is free.
    #[allow(dead_code, reason = "only the GPU back end makes it")]
    AtMost(usize),
}

impl Room {
    /// Where the driver will not say, the user's limit is taken to be free, or with no limit, half of the memory.
    pub(crate) fn likely_free(self, has_users_limit: bool) -> usize {
        match self {
            Self::AtMost(bytes) if !has_users_limit => bytes / 2,
            Self::Free(bytes) | Self::AtMost(bytes) => bytes,
        }
    }
}

/// A device.
pub(crate) trait Processor: Send + Sync + RefUnwindSafe {
    fn index(&self) -> Option<usize>;
    fn name(&self) -> &str;
    fn architecture(&self) -> &str;
    fn backend(&self) -> Backend;
    fn memory(&self) -> Result<Option<MemoryInfo>>;
    /// What a long job may plan to take. It is known even where the query of free memory fails.
    fn room(&self) -> Room {
        Room::Free(usize::MAX)
    }
    fn is_integrated(&self) -> bool {
        false
    }
    fn defects(&self) -> Result<Vec<String>> {
        Ok(Vec::new())
    }
    fn pci_address(&self) -> Result<Option<String>> {
        Ok(None)
    }
    fn cached_bytes(&self) -> usize {
        0
    }
    fn closures_compiled(&self) -> usize {
        0
    }
    fn supports(&self, element: Type) -> bool;
    /// `device` is the handle of this processor.
    fn new_queue(&self, device: &Device, foreign: Option<ForeignStream>) -> Result<Box<dyn Queue>>;
    /// Zeroed host memory, which the block frees when dropped.
    fn allocate_pinned(&self, layout: Layout) -> Result<Block>;
}

/// An event.
pub(crate) trait Marker: Any + Send + Sync + RefUnwindSafe {
    fn as_raw(&self) -> *mut c_void {
        std::ptr::null_mut()
    }
    fn is_done(&self) -> Result<bool>;
    fn synchronize(&self) -> Result<()>;
    /// Both are done, and of one device.
    fn since(&self, start: &dyn Marker) -> Result<Duration>;
}

/// A stream.
pub(crate) trait Queue: Memory + Send + Sync {
    /// `None` on the host.
    fn as_gpu(&self) -> Option<&gpu::GpuQueue> {
        None
    }
    fn as_raw(&self) -> *mut c_void;
    fn synchronize(&self) -> Result<()>;
    #[allow(dead_code, reason = "only the feature `cudarc` asks")]
    fn check_not_capturing(&self) -> Result<()> {
        Ok(())
    }
    fn record(&self) -> Result<Box<dyn Marker>>;
    fn wait_for(&self, marker: &dyn Marker) -> Result<()>;
}

/// The defaults suit a back end with no cache and no scratch.
pub(crate) trait Memory {
    /// The size is not zero.
    fn allocate(&self, layout: Layout) -> Result<Block>;
    /// Takes back a block of this device, whose last use was queued on this stream or before an
    /// event that it waits for.
    fn release(&self, _block: Block) {}
    fn reserve_scratch(&self, _bytes: usize) -> Result<()> {
        Ok(())
    }
    fn fix_scratch(&self) -> Result<()> {
        Ok(())
    }
    fn scratch_bytes(&self) -> usize {
        0
    }
    fn cached_bytes(&self) -> usize {
        0
    }
    fn set_cache_limit(&self, _bytes: usize) {}
    fn trim(&self) -> Result<()> {
        Ok(())
    }

    /// # Safety
    /// The sizes are equal, and `from` stays valid and unchanged until the stream has passed the copy.
    unsafe fn start_upload(&self, from: &[u8], to: SpanMut<'_>) -> Result<()>;
    /// # Safety
    /// The sizes are equal, and `to` stays valid and untouched until the stream has passed the copy.
    unsafe fn start_download(&self, from: Span<'_>, to: &mut [u8]) -> Result<()>;
    fn copy(&self, from: Span<'_>, to: SpanMut<'_>) -> Result<()>;
    /// `value` is one element, and not empty.
    fn fill(&self, value: &[u8], to: SpanMut<'_>) -> Result<()>;
}
