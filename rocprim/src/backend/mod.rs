//! What a back end does. The public functions have validated everything that reaches one: lengths
//! agree, segments fit the data, indices fit their type, and every span is of the queue's own stream.

pub(crate) mod host;
mod jobs;
pub(crate) mod order;

#[cfg(any(feature = "rocm", feature = "cuda"))]
pub(crate) mod gpu;
#[cfg(not(any(feature = "rocm", feature = "cuda")))]
#[path = "no_gpu.rs"]
pub(crate) mod gpu;

use std::alloc::Layout;
use std::any::Any;
use std::ffi::c_void;
use std::ops::Range;
use std::panic::RefUnwindSafe;
use std::time::Duration;

pub(crate) use jobs::{
    Column, FoldPlan, Function, ImportJob, Matrices, MergeJob, PlanSizes, SelectJob, SortForm,
    SortPlan, Summary, Test, TransposeJob,
};

use crate::element::Type;
use crate::memory::{Block, Numbers, Payload, Results, Span, SpanMut};
use crate::{Backend, MemoryInfo, Method, Result, Segments};

/// A stream handle that is valid, and of the device it is given to, for as long as a queue uses it.
#[allow(dead_code, reason = "only the GPU back end reads it")]
pub(crate) struct ForeignStream(*mut c_void);

impl ForeignStream {
    /// # Safety
    /// `handle` is as the type requires.
    pub(crate) unsafe fn new(handle: *mut c_void) -> Self {
        Self(handle)
    }
}

/// A device.
pub(crate) trait Processor: Send + Sync + RefUnwindSafe {
    fn index(&self) -> Option<usize>;
    fn name(&self) -> &str;
    fn architecture(&self) -> &str;
    fn backend(&self) -> Backend;
    fn memory(&self) -> Result<Option<MemoryInfo>>;
    fn cached_bytes(&self) -> usize {
        0
    }
    fn supports(&self, element: Type) -> bool;
    fn new_queue(&self, foreign: Option<ForeignStream>) -> Result<Box<dyn Queue>>;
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

/// A stream, with a trait for each of its jobs.
pub(crate) trait Queue:
    Memory
    + Importing
    + Sorting
    + Scanning
    + Reducing
    + Topping
    + Searching
    + Merging
    + Selecting
    + Counting
    + Permuting
    + Transposing
    + Mapping
    + Send
    + Sync
{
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

pub(crate) trait Importing {
    /// The inner error is the first invalid segment.
    fn import_segments(&self, job: ImportJob<'_>) -> Result<Result<(Summary, PlanSizes), usize>>;
    /// Writes the `u64` entries of the bins that the import gave, if it gave any.
    fn bin_segments(
        &self,
        _segments: &Segments,
        _bins: PlanSizes,
        _entries: SpanMut<'_>,
    ) -> Result<()> {
        Ok(())
    }
}

pub(crate) trait Sorting {
    /// Keys and values are in the same form.
    fn sort(&self, plan: &SortPlan, keys: Column<'_>, values: Option<Column<'_>>) -> Result<()>;
    fn argsort(
        &self,
        plan: &SortPlan,
        keys: Span<'_>,
        indices: SpanMut<'_>,
        index: Type,
    ) -> Result<()>;
    fn sort_scratch(&self, _plan: &SortPlan, _form: SortForm, _value: Layout) -> Result<usize> {
        Ok(0)
    }
    fn sort_method(
        &self,
        _plan: &SortPlan,
        _form: SortForm,
        _value: Layout,
    ) -> Result<Option<Method>> {
        Ok(None)
    }
}

pub(crate) trait Scanning {
    /// In place if there is no `input`. Exclusive if there is an `initial` element of the output type.
    fn scan(
        &self,
        plan: &FoldPlan,
        input: Option<Span<'_>>,
        output: SpanMut<'_>,
        initial: Option<&[u8]>,
    ) -> Result<()>;
    fn scan_scratch(&self, _plan: &FoldPlan) -> Result<usize> {
        Ok(0)
    }
}

pub(crate) trait Reducing {
    fn reduce(&self, plan: &FoldPlan, input: Span<'_>, output: SpanMut<'_>) -> Result<()>;
    fn arg_reduce(
        &self,
        plan: &FoldPlan,
        input: Span<'_>,
        winners: SpanMut<'_>,
        indices: SpanMut<'_>,
        index: Type,
    ) -> Result<()>;
    /// The plan has keys.
    fn reduce_by_key(
        &self,
        plan: &FoldPlan,
        input: Span<'_>,
        unique_keys: SpanMut<'_>,
        output: SpanMut<'_>,
        count: SpanMut<'_>,
    ) -> Result<()>;
    fn reduce_scratch(&self, _plan: &FoldPlan) -> Result<usize> {
        Ok(0)
    }
}

pub(crate) trait Topping {
    /// Keeps these positions of each sorted segment, all of which have them.
    fn top(
        &self,
        plan: &SortPlan,
        kept: Range<usize>,
        keys: Payload<'_>,
        indices: Results<'_>,
    ) -> Result<()>;
    fn top_scratch(&self, _plan: &SortPlan, _kept: Range<usize>) -> Result<usize> {
        Ok(0)
    }
    fn top_method(&self, _plan: &SortPlan, _kept: Range<usize>) -> Result<Option<Method>> {
        Ok(None)
    }
}

pub(crate) trait Searching {
    fn first_unsorted(&self, plan: &SortPlan, keys: Span<'_>) -> Result<Option<usize>>;
    /// The needles are covered by as many segments as the plan has.
    fn search(
        &self,
        plan: &SortPlan,
        keys: Span<'_>,
        needles: (Numbers<'_>, &Segments),
        upper: bool,
        positions: Results<'_>,
    ) -> Result<()>;
}

pub(crate) trait Merging {
    /// # Safety
    /// The inputs are sorted.
    unsafe fn merge(&self, job: MergeJob<'_>) -> Result<()>;
}

pub(crate) trait Selecting {
    fn select(&self, job: SelectJob<'_>) -> Result<()>;
}

pub(crate) trait Counting {
    /// `bins` is the lowest rank of each bin, and the highest of the last. Without it, the samples are
    /// integers and are their own bins.
    fn histogram(
        &self,
        samples: Numbers<'_>,
        bins: Option<(Span<'_>, u64)>,
        counts: SpanMut<'_>,
    ) -> Result<()>;
}

pub(crate) trait Permuting {
    fn first_out_of_range(&self, indices: Numbers<'_>, len: usize) -> Result<Option<usize>>;
    /// # Safety
    /// The indices are within the input.
    unsafe fn gather(&self, indices: Numbers<'_>, payload: Payload<'_>) -> Result<()>;
    /// # Safety
    /// The indices are within the output.
    unsafe fn scatter(&self, indices: Numbers<'_>, payload: Payload<'_>) -> Result<()>;
    /// In place if there is no `input`. `size` is not 0.
    fn reverse(&self, input: Option<Span<'_>>, output: SpanMut<'_>, size: usize) -> Result<()>;
}

pub(crate) trait Transposing {
    fn transpose(&self, job: TransposeJob<'_>) -> Result<()>;
}

pub(crate) trait Mapping {
    /// With no `input`, converts each element's index.
    fn cast(&self, input: Option<Numbers<'_>>, output: Results<'_>) -> Result<()>;
    /// In place if there is no `left`.
    fn apply(
        &self,
        function: Function<'_>,
        left: Option<Span<'_>>,
        output: Results<'_>,
    ) -> Result<()>;
}
