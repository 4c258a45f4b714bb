//! The traits that a back end implements for its devices, streams, events and memory. The traits
//! for algorithms are in `job.rs`.

use std::alloc::Layout;
use std::any::Any;
use std::ffi::c_void;
use std::panic::RefUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use super::gpu::GpuStream;
use super::memory::{Block, Destination, Span, SpanMut};
use super::thresholds::table::Table;
use crate::types::Type;
use crate::{Backend, Device, MemoryInfo, Result};

/// A stream handle that the user owns. For as long as a `Stream` uses the handle, the handle is
/// valid and belongs to that `Stream`'s device.
pub(crate) struct ForeignStream {
    pub(super) handle: *mut c_void,
    /// Whether the user has promised to use the stream only on the thread that wrapped it.
    pub(super) stays_on_thread: bool,
    /// Dropped after the last use of `handle`, so it may be what keeps `handle` valid.
    pub(super) owner: Option<Owner>,
}

pub(crate) type Owner = Arc<dyn Send + Sync + RefUnwindSafe>;

/// The special stream handles of HIP and CUDA. The stream that they name differs from thread to
/// thread, or from version to version.
pub(crate) const LEGACY_HANDLE: usize = 1;
pub(crate) const PER_THREAD_HANDLE: usize = 2;

impl ForeignStream {
    /// # Safety
    /// For as long as a `Stream` uses `handle`, the handle is valid and belongs to that `Stream`'s
    /// device.
    pub(crate) unsafe fn new(handle: *mut c_void, owner: Option<Owner>) -> Self {
        Self { handle, stays_on_thread: false, owner }
    }

    /// # Safety
    /// Only this thread uses the stream.
    #[cfg(feature = "cudarc")]
    pub(crate) unsafe fn per_thread() -> Self {
        let handle = std::ptr::without_provenance_mut(PER_THREAD_HANDLE);
        Self { handle, stays_on_thread: true, owner: None }
    }
}

/// The properties of a device that never change. [`Device`] has a getter for each.
pub(crate) struct Description {
    pub index: Option<usize>,
    pub vendor_index: Option<usize>,
    pub name: String,
    pub architecture: String,
    pub backend: Backend,
    pub is_integrated: bool,
}

/// A back end's implementation of a device. The default methods suit the host.
pub(crate) trait BackendDevice: Send + Sync + RefUnwindSafe {
    fn description(&self) -> &Description;
    fn memory(&self) -> Result<Option<MemoryInfo>> {
        Ok(None)
    }
    /// The free bytes that a long job may plan to use. If the driver cannot report them, the
    /// estimate is half of the total memory. With a limit from the user the estimate is the whole
    /// total, so that the limit alone decides.
    fn likely_free_bytes(&self, _has_users_limit: bool) -> usize {
        usize::MAX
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
    fn supports(&self, _element: Type) -> bool {
        true
    }
    /// Makes a stream, or wraps the user's stream `foreign`. `device` is the public handle of
    /// `self`.
    fn new_stream(
        &self,
        device: &Device,
        foreign: Option<ForeignStream>,
    ) -> Result<Box<dyn BackendStream>>;
    /// Allocates zeroed host memory, pinned if the device is a GPU. Dropping the block frees the
    /// memory.
    fn allocate_pinned(&self, layout: Layout) -> Result<Block>;
}

/// A back end's implementation of an event.
pub(crate) trait BackendEvent: Any + Send + Sync + RefUnwindSafe {
    fn as_raw(&self) -> *mut c_void {
        std::ptr::null_mut()
    }
    fn is_done(&self) -> Result<bool>;
    fn synchronize(&self) -> Result<()>;
    /// The time from `start` to this event. Both events must be done, and belong to one device.
    fn since(&self, start: &dyn BackendEvent) -> Result<Duration>;
}

/// A back end's implementation of a stream.
pub(crate) trait BackendStream: StreamMemory + Send + Sync {
    /// This stream as a GPU stream, or `None` on the host.
    fn as_gpu(&self) -> Option<&GpuStream> {
        None
    }
    fn as_raw(&self) -> *mut c_void;
    fn synchronize(&self) -> Result<()>;
    fn check_not_capturing(&self) -> Result<()> {
        Ok(())
    }
    /// Makes the stream use `table` from now on, whatever its device's tuning is.
    fn pin_thresholds(&self, _table: Arc<Table>) {}
    fn record(&self) -> Result<Box<dyn BackendEvent>>;
    fn wait_for(&self, event: &dyn BackendEvent) -> Result<()>;
}

/// A stream's allocation, scratch and copies. The default methods suit a back end with no
/// scratch.
pub(crate) trait StreamMemory {
    /// Allocates a block. The layout's size must not be zero.
    fn allocate(&self, layout: Layout) -> Result<Block>;
    /// Takes back a block of this device. The block's last use must have been queued on this
    /// stream, or before an event that this stream waits for.
    fn release(&self, block: Block);
    fn reserve_scratch(&self, _bytes: usize) -> Result<()> {
        Ok(())
    }
    /// The most scratch that any call needs, of those that `calls` makes on this stream.
    fn measure_scratch(&self, _calls: Box<dyn FnOnce() -> Result<()> + '_>) -> Result<usize> {
        Ok(0)
    }
    fn fix_scratch(&self) -> Result<()> {
        Ok(())
    }
    fn scratch_bytes(&self) -> usize {
        0
    }
    fn cached_bytes(&self) -> usize;
    fn set_cache_limit(&self, bytes: usize);
    fn trim(&self) -> Result<()>;

    /// # Safety
    /// `from` and `to` have the same size. `from` stays valid and unchanged until the stream has
    /// finished the copy.
    unsafe fn start_upload(&self, from: &[u8], to: SpanMut<'_>) -> Result<()>;
    /// # Safety
    /// `from` and `to` have the same size. `to` stays valid, and nothing reads or writes it, until
    /// the stream has finished the copy.
    unsafe fn start_download(&self, from: Span<'_>, to: Destination<'_>) -> Result<()>;
    fn copy(&self, from: Span<'_>, to: SpanMut<'_>) -> Result<()>;
    /// Sets every element of `to`. `value` is the bytes of one element, and must not be empty.
    fn fill(&self, value: &[u8], to: SpanMut<'_>) -> Result<()>;
}
