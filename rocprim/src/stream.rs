//! Streams, their scratch and their memory cache.

use std::ffi::c_void;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

use crate::backend::gpu::GpuJob;
use crate::backend::host::HostJob;
use crate::backend::jobs::CallsScratchQuery;
use crate::backend::{ForeignStream, Queue};
use crate::memory::Loans;
use crate::{Device, Result};

/// A queue of work on a device, and the owner of the buffers made on it.
///
/// It is a cheap handle: a clone is the same stream, and can be used from any thread. Buffers hold
/// one. Dropping the last waits for the stream's work and frees its memory.
///
/// # Memory
///
/// On a GPU, dropped buffers go to a cache of their stream, and the stream keeps one block of
/// scratch that grows to what its calls need. So a loop allocates only in its first round, and a
/// drop does not wait. Cached memory is freed by [`trim`](Self::trim), by the device's next new
/// allocation once the cache is over its [limit](Self::set_cache_limit), and when the device runs out.
///
/// The caches of a device's streams together stay within four times the most memory that has been
/// live on it at once, in buffers and scratch. Once they reach that, a buffer may take a block of up to
/// twice its size, or another stream's after an event, and a new allocation frees others.
/// `docs/concepts.md` has the details.
///
/// With `ROCPRIM_MEMORY_CACHE=off`, every buffer and each call's scratch is an allocation of its
/// exact size, freed as soon as the stream is done with it. That is slow, and lets a memory checker
/// see everything.
///
/// The host has neither cache nor scratch: its calls take working memory from the heap.
#[derive(Clone)]
pub struct Stream(Arc<Inner>);

struct Inner {
    device: Device,
    queue: Box<dyn Queue>,
    loans: Loans,
    /// For a stream of the caller's: what keeps it alive, if anything. It is dropped after the queue.
    foreign: Option<Option<Owner>>,
}

pub(crate) type Owner = Arc<dyn Send + Sync>;

impl Stream {
    pub(crate) fn new(device: Device, queue: Box<dyn Queue>) -> Self {
        Self(Arc::new(Inner { device, queue, loans: Loans::default(), foreign: None }))
    }

    pub(crate) fn queue(&self) -> &dyn Queue {
        &*self.0.queue
    }

    pub(crate) fn loans(&self) -> &Loans {
        &self.0.loans
    }

    /// Runs a job whose spans are all of this stream.
    pub(crate) fn run<Output>(&self, job: impl HostJob<Output> + GpuJob<Output>) -> Result<Output> {
        match self.queue().as_gpu() {
            Some(gpu) => job.run_on_gpu(gpu),
            None => job.run_on_host(),
        }
    }

    /// As [`run`](Self::run), for a job that the host back end has no use for. There it gives the default.
    pub(crate) fn run_if_gpu<Output: Default>(&self, job: impl GpuJob<Output>) -> Result<Output> {
        match self.queue().as_gpu() {
            Some(gpu) => job.run_on_gpu(gpu),
            None => Ok(Output::default()),
        }
    }

    /// Works on a `hipStream_t` or `cudaStream_t` of the caller's, without owning it. Null is the
    /// device's default stream. Each call gives a distinct `Stream`, with buffers of its own.
    ///
    /// # Safety
    /// `handle` is a stream of `device`, and stays one until this `Stream`, its clones and
    /// everything made on it, events too, are dropped. No other thread begins a graph capture on it
    /// during a call.
    ///
    /// # Errors
    /// [`InvalidArgument`](crate::Error::InvalidArgument) for the host device, and for the special
    /// per-thread and legacy handles, which do not name one stream in every thread and version.
    pub unsafe fn from_raw(device: &Device, handle: *mut c_void) -> Result<Self> {
        // SAFETY: the caller promises it.
        unsafe { Self::foreign(device, handle, None) }
    }

    /// # Safety
    /// As for [`from_raw`](Self::from_raw), where `owner` is dropped last.
    pub(crate) unsafe fn foreign(
        device: &Device,
        handle: *mut c_void,
        owner: Option<Owner>,
    ) -> Result<Self> {
        // SAFETY: the caller promises what `ForeignStream` requires.
        Self::wrap(device, unsafe { ForeignStream::new(handle) }, owner)
    }

    pub(crate) fn wrap(
        device: &Device,
        stream: ForeignStream,
        owner: Option<Owner>,
    ) -> Result<Self> {
        let queue = device.0.new_queue(device, Some(stream))?;
        let loans = Loans::default();
        Ok(Self(Arc::new(Inner { device: device.clone(), queue, loans, foreign: Some(owner) })))
    }

    pub(crate) fn owner(&self) -> Option<Owner> {
        self.0.foreign.clone().flatten()
    }

    #[allow(dead_code, reason = "only the feature `dlpack` asks")]
    pub(crate) fn is_foreign(&self) -> bool {
        self.0.foreign.is_some()
    }

    /// The `hipStream_t` or `cudaStream_t`, on which to queue other work. Null for the host.
    pub fn as_raw(&self) -> *mut c_void {
        self.queue().as_raw()
    }

    /// The device that runs this stream.
    pub fn device(&self) -> &Device {
        &self.0.device
    }

    /// Waits for all the work queued so far.
    ///
    /// # Errors
    /// [`Runtime`](crate::Error::Runtime) if some of it failed.
    pub fn synchronize(&self) -> Result<()> {
        self.queue().synchronize()
    }

    /// Makes the scratch at least `bytes` long, and keeps it until [`trim`](Self::trim). Sorts, scans
    /// and reductions can tell what they need, as [`Sort::scratch_for_keys`](crate::Sort::scratch_for_keys)
    /// does. [`scratch_for`](Self::scratch_for) tells it of any calls.
    ///
    /// # Errors
    /// [`OutOfMemory`](crate::Error::OutOfMemory), or [`TooLarge`](crate::Error::TooLarge) for more than
    /// has been [fixed](Self::fix_scratch).
    pub fn reserve_scratch(&self, bytes: usize) -> Result<()> {
        self.queue().reserve_scratch(bytes)
    }

    /// The bytes of scratch that are enough for the calls which `calls` makes on this stream. They are checked, and
    /// their closures are compiled, but they do not run. On the host it is 0, and `calls` is not called.
    ///
    /// It is for the in-place and `_into` calls: a new buffer is refused meanwhile. A check of the data, such as
    /// [`is_sorted`](crate::Sort::is_sorted), passes. Copies from and to the host do run, and so do other threads' calls.
    ///
    /// ```
    /// # let stream = rocprim::Device::best()?.stream()?;
    /// let keys = stream.upload(&[7u32, 7, 2])?;
    /// let (mut unique, mut count) = (stream.zeros(3)?, stream.zeros(1)?);
    /// let mut step = || stream.unique_into(&keys, &mut unique, &mut count);
    /// stream.reserve_scratch(stream.scratch_for(&mut step)?)?;
    /// step()?;
    /// # Ok::<(), rocprim::Error>(())
    /// ```
    ///
    /// # Errors
    /// Those of the calls, and [`InvalidArgument`](crate::Error::InvalidArgument) for one that makes a buffer.
    pub fn scratch_for(&self, calls: impl FnOnce() -> Result<()>) -> Result<usize> {
        self.run_if_gpu(CallsScratchQuery(calls))
    }

    /// Keeps the scratch as it is, at one address, for the life of the stream. From then on, calls that
    /// neither allocate nor wait can be captured into a HIP or CUDA graph. Any other call, and one that
    /// needs more scratch, is refused during a capture with [`Capturing`](crate::Error::Capturing).
    ///
    /// Other streams then no longer free or take what is in this one's cache. It also keeps the
    /// [tuning](Device::tuning) of its last call, so that its calls need no more scratch than they did.
    ///
    /// First [reserve](Self::reserve_scratch) enough; or reserve 0 bytes and make the calls once.
    ///
    /// ```
    /// # let stream = rocprim::Device::best()?.stream()?;
    /// stream.reserve_scratch(stream.sort().scratch_for_keys::<f32>(1000)?)?;
    /// // SAFETY: no graph is launched.
    /// unsafe { stream.fix_scratch() }?;
    /// # Ok::<(), rocprim::Error>(())
    /// ```
    ///
    /// # Safety
    /// Each launch of a graph that holds this stream's calls counts as making those calls again. So it
    /// is queued on this stream, and not while another thread is in a call on it. The stream, and every
    /// buffer, [`Segments`](crate::Segments) and [`Bins`](crate::Bins) of the calls and their closures, is still
    /// alive and of this stream, and could be borrowed as it was. An `_unchecked` call's promise still holds.
    ///
    /// # Errors
    /// [`OutOfMemory`](crate::Error::OutOfMemory) if there is no scratch yet, and no room for any.
    pub unsafe fn fix_scratch(&self) -> Result<()> {
        self.queue().fix_scratch()
    }

    /// The size of the scratch that the stream holds.
    pub fn scratch_bytes(&self) -> usize {
        self.queue().scratch_bytes()
    }

    /// The size of the dropped buffers that the stream holds for reuse.
    pub fn cached_bytes(&self) -> usize {
        self.queue().cached_bytes()
    }

    /// Sets the size that the cache shrinks to when any stream of the device finds nothing to reuse.
    /// It starts at a quarter of the device's memory. Once it is set, this limit alone applies to the
    /// cache, and not the bound by what has been live.
    pub fn set_cache_limit(&self, bytes: usize) {
        self.queue().set_cache_limit(bytes);
    }

    /// Frees the cache, and the scratch unless it is fixed. Waits, if there is any. The device then
    /// forgets how much was live before, but for what its other streams have cached.
    ///
    /// # Errors
    /// [`Runtime`](crate::Error::Runtime) if queued work failed.
    pub fn trim(&self) -> Result<()> {
        self.queue().trim()
    }
}

impl PartialEq for Stream {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Stream {}

impl Hash for Stream {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Arc::as_ptr(&self.0).hash(state);
    }
}

// A panic leaves no state of a stream's half-changed.
impl UnwindSafe for Stream {}
impl RefUnwindSafe for Stream {}

impl fmt::Debug for Stream {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Stream")
            .field("device", self.device())
            .field("raw", &self.as_raw())
            .finish()
    }
}
