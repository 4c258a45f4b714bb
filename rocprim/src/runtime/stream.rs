//! Streams, their scratch and their memory cache.

use std::ffi::c_void;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

use super::backend::{BackendStream, ForeignStream};
use super::faults::{Faults, Flags};
use super::job::{GpuJob, HostJob};
use super::memory::Loans;
use crate::{Device, Result};

/// A queue of work on a device, and the owner of the buffers made on it.
///
/// A `Stream` is a cheap handle. A clone is the same stream, and can be used from any thread. Each
/// buffer holds a handle too. Dropping the last handle waits for the stream's work and frees the
/// stream's memory.
///
/// # Algorithms
///
/// | Family | Methods of a stream |
/// |---|---|
/// | [`sort`](crate::sort) | [`sort`](Self::sort), [`sort_by_columns`](Self::sort_by_columns), [`merge`](Self::merge) |
/// | [`top`](crate::top) | [`sort`](Self::sort), and then [`top`](crate::Sort::top) or [`nth`](crate::Sort::nth) |
/// | [`fold`](crate::fold) | [`scan`](Self::scan), [`reduce`](Self::reduce), [`sum`](Self::sum), [`min`](Self::min), [`argmax`](Self::argmax) |
/// | [`select`](crate::select) | [`select`](Self::select), [`select_where`](Self::select_where), [`runs`](Self::runs), [`unique`](Self::unique) |
/// | [`search`](crate::search) | [`search`](Self::search) |
/// | [`histogram`](crate::histogram) | [`histogram`](Self::histogram), [`bincount`](Self::bincount) |
/// | [`sample`](crate::sample) | [`sample`](Self::sample) |
/// | [`movement`](crate::movement) | [`gather`](Self::gather), [`scatter`](Self::scatter), [`repeat`](Self::repeat), [`reverse`](Self::reverse), [`transpose`](Self::transpose) |
/// | [`convert`](crate::convert) | [`apply`](Self::apply), [`exp`](Self::exp), [`iota`](Self::iota), [`adjacent_difference`](Self::adjacent_difference) |
/// | [`closure`](crate::closure) | [`indices`](Self::indices), [`expand`](Self::expand) |
///
/// [`upload`](Self::upload), [`zeros`](Self::zeros) and [`filled`](Self::filled) make buffers.
///
/// # Memory
///
/// On a GPU, the memory of a dropped buffer goes to a cache that belongs to its stream. The stream
/// also keeps one block of *scratch*, the temporary memory of its calls, which grows to the size
/// that they need. So a loop allocates only in its first iteration, and dropping a buffer does not
/// wait.
///
/// Cached memory is freed by [`trim`](Self::trim), and when the device runs out of memory. A cache
/// that is over its [limit](Self::set_cache_limit) also shrinks at the device's next new
/// allocation.
///
/// Together, the caches of a device's streams stay within four times the device's peak use. The
/// peak use is the most memory that buffers and scratch have needed at once. When the caches reach
/// that bound, a new buffer may reuse a block of up to twice its size, or take another stream's
/// block after an event. A new allocation then frees other cached blocks.
/// [The guide](crate::guide::concepts#how-much-memory-is-held) has the details.
///
/// With `ROCPRIM_MEMORY_CACHE=off`, every buffer and each call's scratch gets an allocation of its
/// exact size, which is freed as soon as the stream is done with it. That mode is slow, but lets a
/// memory checker see the true bounds and lifetime of every buffer.
///
/// A host stream has no scratch: its calls take working memory from the heap. Its cache holds at most
/// 256 MiB, unless you set another limit.
#[derive(Clone)]
pub struct Stream(Arc<Inner>);

struct Inner {
    device: Device,
    backend: Box<dyn BackendStream>,
    loans: Loans,
    /// This field comes after `backend`, whose drop waits for the closures that write the flags.
    faults: Arc<Faults>,
    /// Whether the user owns the raw stream.
    is_foreign: bool,
}

impl Stream {
    /// Makes a stream, or wraps the user's stream `foreign`.
    pub(crate) fn new(device: &Device, foreign: Option<ForeignStream>) -> Result<Self> {
        let is_foreign = foreign.is_some();
        let backend = device.0.new_stream(device, foreign)?;
        let (loans, faults) = Default::default();
        Ok(Self(Arc::new(Inner { device: device.clone(), backend, loans, faults, is_foreign })))
    }

    pub(crate) fn backend(&self) -> &dyn BackendStream {
        &*self.0.backend
    }

    pub(crate) fn loans(&self) -> &Loans {
        &self.0.loans
    }

    pub(super) fn faults(&self) -> &Arc<Faults> {
        &self.0.faults
    }

    /// The flags that this stream's closures raise when they fail.
    pub(crate) fn fault_flags(&self) -> Result<&Flags> {
        self.faults().flags(self.device())
    }

    /// Calls `wait`, which must wait for the stream, and then reports any fault of a closure.
    pub(crate) fn waiting<Output>(&self, wait: impl FnOnce() -> Result<Output>) -> Result<Output> {
        let faults = self.faults().so_far();
        let output = wait()?;
        faults.report().map(|()| output)
    }

    /// Runs a job on this stream's back end. Every span in the job must belong to this stream.
    pub(crate) fn run<Output>(&self, job: impl HostJob<Output> + GpuJob<Output>) -> Result<Output> {
        match self.backend().as_gpu() {
            Some(gpu) => job.run_on_gpu(gpu),
            None => job.run_on_host(),
        }
    }

    /// As [`run`](Self::run), for a job that only a GPU needs. On the host it returns the default
    /// output.
    pub(crate) fn run_if_gpu<Output: Default>(&self, job: impl GpuJob<Output>) -> Result<Output> {
        match self.backend().as_gpu() {
            Some(gpu) => job.run_on_gpu(gpu),
            None => Ok(Output::default()),
        }
    }

    /// Wraps your own `hipStream_t` or `cudaStream_t`, without taking ownership of it. A null
    /// handle is the device's default stream. Each call returns a distinct `Stream`, with its own
    /// buffers.
    ///
    /// # Safety
    /// `handle` is a stream of `device`. It stays valid until this `Stream`, its clones and
    /// everything made on it, including events, are dropped. No other thread begins a graph capture
    /// on `handle` during a call.
    ///
    /// # Errors
    /// [`InvalidArgument`](crate::Error::InvalidArgument) for the host device, and for the special
    /// per-thread and legacy handles. The stream that those handles name depends on the thread or
    /// on the runtime's version.
    pub unsafe fn from_raw(device: &Device, handle: *mut c_void) -> Result<Self> {
        // SAFETY: the caller guarantees that `handle` stays a valid stream of `device`.
        Self::new(device, Some(unsafe { ForeignStream::new(handle, None) }))
    }

    #[allow(dead_code, reason = "only the feature `dlpack` asks")]
    pub(crate) fn is_foreign(&self) -> bool {
        self.0.is_foreign
    }

    /// The `hipStream_t` or `cudaStream_t`, on which you can queue other work. The handle is null
    /// for the host.
    pub fn as_raw(&self) -> *mut c_void {
        self.backend().as_raw()
    }

    /// The device that runs this stream.
    pub fn device(&self) -> &Device {
        &self.0.device
    }

    /// Waits for all the work queued so far.
    ///
    /// # Errors
    /// [`Runtime`](crate::Error::Runtime) if any of that work failed, or
    /// [`Fault`](crate::Error::Fault) if a closure did.
    pub fn synchronize(&self) -> Result<()> {
        self.waiting(|| self.backend().synchronize())
    }

    /// Makes the scratch at least `bytes` long, and keeps it until [`trim`](Self::trim). Sorts,
    /// scans and reductions have methods that return the size they need, such as
    /// [`Sort::scratch_for_keys`](crate::Sort::scratch_for_keys).
    /// [`scratch_for`](Self::scratch_for) returns the size for any calls.
    ///
    /// # Errors
    /// [`OutOfMemory`](crate::Error::OutOfMemory), or [`TooLarge`](crate::Error::TooLarge) if the
    /// scratch is [fixed](Self::fix_scratch) at a smaller size.
    pub fn reserve_scratch(&self, bytes: usize) -> Result<()> {
        self.backend().reserve_scratch(bytes)
    }

    /// Returns a scratch size, in bytes, that is enough for every call that `calls` makes on this
    /// stream. Those calls are dry runs: their arguments are checked and their closures are
    /// compiled, but no kernel runs. On the host the result is 0, and `calls` is not called.
    ///
    /// Use the in-place and `_into` calls inside `calls`, since making a buffer there is an error.
    /// A check of the data, such as [`is_sorted`](crate::Sort::is_sorted), always passes. Copies
    /// from and to the host still run, and so do calls from other threads.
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
    /// Any error of the calls, and [`InvalidArgument`](crate::Error::InvalidArgument) if a call
    /// makes a buffer.
    pub fn scratch_for(&self, calls: impl FnOnce() -> Result<()>) -> Result<usize> {
        self.backend().measure_scratch(Box::new(calls))
    }

    /// Fixes the scratch at its present size and address for the life of the stream. From then on,
    /// calls that neither allocate nor wait can be captured into a HIP or CUDA graph. During a
    /// capture, any other call fails with [`Capturing`](crate::Error::Capturing), and so does a
    /// call that needs more scratch.
    ///
    /// Other streams can then no longer free or take the blocks in this stream's cache. This stream
    /// also keeps the [tuning](Device::tuning) of its last call, so that a new tuning cannot make
    /// its calls need more scratch.
    ///
    /// Before this call, [reserve](Self::reserve_scratch) enough scratch. Alternatively, reserve 0
    /// bytes and then make the calls once, which grows the scratch to fit them.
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
    /// Each launch of a graph that holds this stream's calls counts as making those calls again. So
    /// at each launch:
    /// - The graph is queued on this stream, while no other thread is in a call on this stream.
    /// - This stream is still alive. So is every buffer, [`Segments`](crate::Segments) and
    ///   [`Bins`](crate::Bins) that the calls and their closures use. Each of them still belongs to
    ///   this stream, and could be borrowed as it was in the capture.
    /// - The contract of each `_unchecked` call still holds.
    ///
    /// # Errors
    /// [`OutOfMemory`](crate::Error::OutOfMemory) if the stream has no scratch yet, and none can be
    /// allocated.
    pub unsafe fn fix_scratch(&self) -> Result<()> {
        self.backend().fix_scratch()
    }

    /// The size, in bytes, of the scratch that the stream holds.
    pub fn scratch_bytes(&self) -> usize {
        self.backend().scratch_bytes()
    }

    /// The total size, in bytes, of the dropped buffers that the stream holds for reuse.
    pub fn cached_bytes(&self) -> usize {
        self.backend().cached_bytes()
    }

    /// Sets the cache's limit. The cache shrinks to its limit whenever any stream of the device
    /// finds no cached block to reuse. The default limit is a quarter of the device's memory. Once
    /// you set a limit, the bound of four times the peak use no longer applies to this cache.
    pub fn set_cache_limit(&self, bytes: usize) {
        self.backend().set_cache_limit(bytes);
    }

    /// Frees the cache, and also the scratch unless it is fixed. Waits for the stream if there is
    /// anything to free. The device's peak use, which bounds its caches, is then lowered to the
    /// memory that its streams still hold.
    ///
    /// # Errors
    /// [`Runtime`](crate::Error::Runtime) if queued work failed.
    pub fn trim(&self) -> Result<()> {
        self.backend().trim()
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

// A panic cannot leave a stream's state half-changed.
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
