//! Sorting.

use std::alloc::Layout;
use std::ops::{Bound, Range, RangeBounds};

use crate::backend::jobs::{ArgsortJob, Column, SortForm, SortJob, SortScratchQuery};
use crate::backend::plans::SortPlan;
use crate::{
    DeviceSlice, DeviceSliceMut, DeviceVec, Element, Error, Integer, Pod, Result, Segments, Stream,
};

/// How to sort. Every method gives the same bytes, and the host has only one.
///
/// [`Auto`](Self::Auto) chooses among the others. Name one to time it, or to rule out a wait. Where
/// a method does not apply, [`Radix`](Self::Radix) runs. All but `Radix` and `Merge` are hints:
/// where they apply may change. [`Sort::method_for_keys`] and its kin tell which one a call takes.
/// `Radix` also runs for a method that a [tuning](crate::Tuner) has barred on this GPU.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Method {
    /// Whatever is quickest on an H100. On AMD, where nothing has been timed, it leaves rocPRIM's radix
    /// sort only where that is plainly less work. [`Device::tune`](crate::Device::tune) fits it to a card.
    #[default]
    Auto,
    /// The vendor's radix sort, or within segments its segmented radix sort. A slower radix sort of
    /// this crate's runs where the vendor's would need a copy of the data that the form forbids: see
    /// [`Sort::pairs_with_spare`].
    Radix,
    /// The vendor's merge sort. It does not apply within segments, with a bit range, with a spare
    /// buffer, past [`Segments::LIMIT`] elements, or before ROCm 6.3, whose merge sort can fault.
    Merge,
    /// Sorting networks on tiles of keys, and merges of the tiles of longer segments. It suits
    /// short inputs and segments of mixed lengths.
    Network,
    /// Counts 16-bit keys, of a whole buffer with no values and no bit range.
    Counting,
    /// Sorts a whole buffer of 64-bit integers by only the bits that vary among them. It waits, to look
    /// at the keys; under graph capture it does not look. A long buffer of `f64`, or
    /// one in which most bits vary, goes on to [`Distribution`](Self::Distribution).
    Prefix,
    /// A radix sort of each row in turn, for a few long rows.
    RowByRow,
    /// For [`Sort::top`] and [`Sort::nth`]: selects without sorting everything. A k too large for a block's
    /// shared memory needs long segments, with at least four keys for each result. Elsewhere it is
    /// [`Auto`](Self::Auto).
    Select,
    /// Splits 32-bit and 64-bit keys, by their values, into parts that each fit a block's shared memory. It
    /// suits long buffers and long segments, and never waits. It does not apply past [`Segments::LIMIT`]
    /// elements.
    Distribution,
}

/// A stable sort, made by [`Stream::sort`].
///
/// Equal keys keep their order, descending too, and no key's bits are altered. Floats order as:
/// NaNs with the sign bit set, -∞, …, both zeros as equals, …, +∞, the other NaNs. NaNs of one sign
/// order by their bits. That is the vendors' order, and not `total_cmp`'s, which tells the zeros
/// apart. [`nans_last`](Self::nans_last) gives NumPy's.
///
/// Values are any [`Pod`] type. Those of 4 bytes, and of 8 with keys of `u32`, `i32`, `u64` or
/// `i64`, move with the keys. Others are moved once, after an index has been sorted.
///
/// The scratch is about the size of the data. Two sorts may wait: one of 64-bit integers under
/// [`Method::Prefix`], which is the choice from 2²⁴ keys; and from ROCm 6.2 on, rocPRIM's sort within
/// segments. Under graph capture neither does.
///
/// ```
/// # let stream = rocprim::Device::best()?.stream()?;
/// let mut scores = stream.upload(&[0.5f32, 2.0, 0.5, -1.0])?;
/// assert_eq!(stream.sort().indices(&scores)?.to_vec()?, [3, 0, 2, 1]);
///
/// let mut names = stream.upload(&[*b"ant", *b"bee", *b"cat", *b"dog"])?;
/// stream.sort().descending().pairs(&mut scores, &mut names)?;
/// assert_eq!(names.to_vec()?, [*b"bee", *b"ant", *b"cat", *b"dog"]);
/// # Ok::<(), rocprim::Error>(())
/// ```
///
/// # Errors
/// Any call may give [`Error::LengthMismatch`], [`Error::WrongStream`], [`Error::InvalidSegments`]
/// if the segments do not fit the keys, [`Error::InvalidArgument`] for a bad bit range,
/// [`Error::TypeNotBuilt`] or [`Error::OutOfMemory`].
#[derive(Clone, Copy, Debug)]
#[must_use = "a sort does nothing until it is given keys"]
pub struct Sort<'a> {
    pub(crate) stream: &'a Stream,
    pub(crate) descending: bool,
    pub(crate) nans_last: bool,
    pub(crate) method: Method,
    pub(crate) bits: Option<(Bound<u32>, Bound<u32>)>,
    pub(crate) segments: Option<&'a Segments>,
}

impl Stream {
    /// An ascending sort of a whole buffer, until its options say otherwise.
    pub fn sort(&self) -> Sort<'_> {
        Sort {
            stream: self,
            descending: false,
            nans_last: false,
            method: Method::Auto,
            bits: None,
            segments: None,
        }
    }
}

/// Options.
impl<'a> Sort<'a> {
    /// Puts the greatest key first.
    pub fn descending(self) -> Self {
        Self { descending: true, ..self }
    }

    /// Makes all NaNs tie, whatever their sign and payload, and puts them after every number, descending too. That is
    /// NumPy's order. It takes at most [`Segments::LIMIT`] floats, two more passes over them, and scratch for a
    /// copy of them, even with a spare.
    pub fn nans_last(self) -> Self {
        Self { nans_last: true, ..self }
    }

    /// Chooses the algorithm.
    pub fn method(self, method: Method) -> Self {
        Self { method, ..self }
    }

    /// Orders integer keys by these bits alone, which takes fewer passes. Bit 0 is the lowest. A
    /// signed key has its sign bit inverted first. An empty range leaves the order as it is.
    pub fn bits(self, range: impl RangeBounds<u32>) -> Self {
        Self { bits: Some((range.start_bound().cloned(), range.end_bound().cloned())), ..self }
    }

    /// Sorts each segment by itself.
    pub fn within(self, segments: &'a Segments) -> Self {
        Self { segments: Some(segments), ..self }
    }

    fn bit_range<K: Element>(&self) -> Result<Range<u32>> {
        let (name, width) = (K::TYPE.name, K::TYPE.bits());
        let Some((start, end)) = self.bits else { return Ok(0..width) };
        if K::TYPE.is_float() {
            return Err(Error::InvalidArgument(format!(
                "a bit range needs integer keys, not {name}"
            )));
        }
        let start = match start {
            Bound::Included(start) => start,
            Bound::Excluded(start) => start.saturating_add(1),
            Bound::Unbounded => 0,
        };
        let end = match end {
            Bound::Included(end) => end.saturating_add(1),
            Bound::Excluded(end) => end,
            Bound::Unbounded => width,
        };
        if start > end || end > width {
            let why =
                format!("the bit range {start}..{end} is not within the 0..{width} of {name}");
            return Err(Error::InvalidArgument(why));
        }
        Ok(start..end)
    }

    pub(crate) fn plan<K: Element>(&self, len: usize) -> Result<SortPlan> {
        self.stream.device().check_supports::<K>()?;
        let nans_last = self.nans_last && K::TYPE.is_float();
        if nans_last {
            Error::check_narrow("the number of keys whose NaNs go last", len)?;
        }
        Ok(SortPlan {
            nans_last,
            key: K::TYPE,
            method: self.method,
            descending: self.descending,
            bits: self.bit_range::<K>()?,
            len,
            segments: Segments::of_call(self.segments, self.stream, len)?,
        })
    }

    pub(crate) fn index_plan<K: Element, I: Integer>(&self, len: usize) -> Result<SortPlan> {
        let plan = self.plan::<K>(len)?;
        plan.segments.check_cover("keys", len)?;
        I::TYPE.check_holds(plan.segments.longest().saturating_sub(1))?;
        Ok(plan)
    }
}

/// A sort's keys or values, before their lengths and streams are checked.
struct Operands<'b, T> {
    input: Option<DeviceSlice<'b, T>>,
    output: DeviceSliceMut<'b, T>,
    spare: Option<DeviceSliceMut<'b, T>>,
}

/// The names, in errors, of the data, its output and its spare.
const KEYS: [&str; 3] = ["keys", "sorted_keys", "spare_keys"];
const VALUES: [&str; 3] = ["values", "sorted_values", "spare_values"];

impl<'b, T: Pod> Operands<'b, T> {
    fn in_place(data: DeviceSliceMut<'b, T>) -> Self {
        Self { input: None, output: data, spare: None }
    }

    fn copying(input: DeviceSlice<'b, T>, output: DeviceSliceMut<'b, T>) -> Self {
        Self { input: Some(input), output, spare: None }
    }

    fn with_spare(data: DeviceSliceMut<'b, T>, spare: DeviceSliceMut<'b, T>) -> Self {
        Self { input: None, output: data, spare: Some(spare) }
    }

    fn len(&self) -> usize {
        self.input.map_or(self.output.len(), |input| input.len())
    }

    fn checked(
        &mut self,
        stream: &Stream,
        len: usize,
        names: [&'static str; 3],
    ) -> Result<Column<'_>> {
        let [data, sorted, spare] = names;
        let output = if self.input.is_some() { sorted } else { data };
        Error::check_len((data, self.len()), ("keys", len))?;
        Error::check_len((output, self.output.len()), ("keys", len))?;
        Error::check_len(
            (spare, self.spare.as_ref().map_or(len, |spare| spare.len())),
            ("keys", len),
        )?;
        Ok(Column {
            size: size_of::<T>(),
            input: self.input.as_ref().map(|input| input.span_on(stream, data)).transpose()?,
            output: self.output.span_mut_on(stream, output)?,
            spare: self
                .spare
                .as_mut()
                .map(|buffer| buffer.span_mut_on(stream, spare))
                .transpose()?,
        })
    }
}

/// Sorting. The errors are listed on [`Sort`].
impl Sort<'_> {
    fn run<K: Element, V: Pod>(
        &self,
        mut keys: Operands<'_, K>,
        mut values: Option<Operands<'_, V>>,
    ) -> Result<()> {
        let (stream, len) = (self.stream, keys.len());
        let keys = keys.checked(stream, len, KEYS)?;
        let values =
            values.as_mut().map(|values| values.checked(stream, len, VALUES)).transpose()?;
        let values = values.filter(|values| values.size != 0);
        stream.run(SortJob { plan: self.plan::<K>(len)?, keys, values })
    }

    /// Sorts keys in place.
    pub fn keys<'k, K: Element>(&self, keys: impl Into<DeviceSliceMut<'k, K>>) -> Result<()> {
        self.run::<K, ()>(Operands::in_place(keys.into()), None)
    }

    /// Writes the sorted keys to another buffer.
    pub fn keys_into<'k, 'o, K: Element>(
        &self,
        keys: impl Into<DeviceSlice<'k, K>>,
        sorted_keys: impl Into<DeviceSliceMut<'o, K>>,
    ) -> Result<()> {
        self.run::<K, ()>(Operands::copying(keys.into(), sorted_keys.into()), None)
    }

    /// As [`keys_into`](Self::keys_into), to a new buffer.
    pub fn sorted_keys<'k, K: Element>(
        &self,
        keys: impl Into<DeviceSlice<'k, K>>,
    ) -> Result<DeviceVec<K>> {
        let keys = keys.into();
        self.stream.produce(keys.len(), |sorted| self.keys_into(keys, sorted))
    }

    /// A sort in place, which overwrites `spare_keys` and needs no other copy of the data.
    pub fn keys_with_spare<'k, 's, K: Element>(
        &self,
        keys: impl Into<DeviceSliceMut<'k, K>>,
        spare_keys: impl Into<DeviceSliceMut<'s, K>>,
    ) -> Result<()> {
        self.run::<K, ()>(Operands::with_spare(keys.into(), spare_keys.into()), None)
    }

    /// Sorts keys in place, and moves each value with its key.
    pub fn pairs<'k, 'v, K: Element, V: Pod>(
        &self,
        keys: impl Into<DeviceSliceMut<'k, K>>,
        values: impl Into<DeviceSliceMut<'v, V>>,
    ) -> Result<()> {
        self.run(Operands::in_place(keys.into()), Some(Operands::in_place(values.into())))
    }

    /// Writes the sorted keys and their values to other buffers.
    pub fn pairs_into<'k, 'v, 'l, 'w, K: Element, V: Pod>(
        &self,
        keys: impl Into<DeviceSlice<'k, K>>,
        values: impl Into<DeviceSlice<'v, V>>,
        sorted_keys: impl Into<DeviceSliceMut<'l, K>>,
        sorted_values: impl Into<DeviceSliceMut<'w, V>>,
    ) -> Result<()> {
        let values = Operands::copying(values.into(), sorted_values.into());
        self.run(Operands::copying(keys.into(), sorted_keys.into()), Some(values))
    }

    /// As [`pairs_into`](Self::pairs_into), to new buffers.
    pub fn sorted_pairs<'k, 'v, K: Element, V: Pod>(
        &self,
        keys: impl Into<DeviceSlice<'k, K>>,
        values: impl Into<DeviceSlice<'v, V>>,
    ) -> Result<(DeviceVec<K>, DeviceVec<V>)> {
        let (keys, values) = (keys.into(), values.into());
        self.stream.produce_two(keys.len(), |k, v| self.pairs_into(keys, values, k, v))
    }

    /// A sort of pairs in place, which overwrites the spares and needs no other copy of the data.
    ///
    /// With no room for an index, values that do not move with the keys (see [`Sort`]) take one of
    /// this crate's own sorts, which for long segments is some times slower than the vendor's.
    pub fn pairs_with_spare<'k, 'v, 'l, 'w, K: Element, V: Pod>(
        &self,
        keys: impl Into<DeviceSliceMut<'k, K>>,
        values: impl Into<DeviceSliceMut<'v, V>>,
        spare_keys: impl Into<DeviceSliceMut<'l, K>>,
        spare_values: impl Into<DeviceSliceMut<'w, V>>,
    ) -> Result<()> {
        let values = Operands::with_spare(values.into(), spare_values.into());
        self.run(Operands::with_spare(keys.into(), spare_keys.into()), Some(values))
    }

    /// Argsort: where each sorted key comes from, counting from the start of its segment.
    ///
    /// # Errors
    /// Also [`Error::TooLarge`] if an index would not fit, and [`Error::InvalidSegments`] if a key is
    /// in no segment.
    pub fn indices<'k, K: Element>(
        &self,
        keys: impl Into<DeviceSlice<'k, K>>,
    ) -> Result<DeviceVec<u32>> {
        let keys = keys.into();
        self.index_plan::<K, u32>(keys.len())?;
        self.stream.produce(keys.len(), |indices| self.indices_into(keys, indices))
    }

    /// As [`indices`](Self::indices), to a buffer of any integer type.
    pub fn indices_into<'k, 'i, K: Element, I: Integer>(
        &self,
        keys: impl Into<DeviceSlice<'k, K>>,
        indices: impl Into<DeviceSliceMut<'i, I>>,
    ) -> Result<()> {
        let (keys, mut indices) = (keys.into(), indices.into());
        Error::check_len(("indices", indices.len()), ("keys", keys.len()))?;
        self.stream.run(ArgsortJob {
            plan: self.index_plan::<K, I>(keys.len())?,
            keys: keys.span_on(self.stream, "keys")?,
            indices: indices.results_on(self.stream, "indices", ("keys", keys.len()))?,
        })
    }
}

/// Scratch sizes in bytes, for [`Stream::reserve_scratch`]. They are 0 on the host, and need not
/// grow with the length. The errors are those of the sort itself.
impl Sort<'_> {
    fn scratch<K: Element>(&self, len: usize, forms: &[SortForm], value: Layout) -> Result<usize> {
        crate::memory::layout_of::<K>(len)?;
        let plan = self.plan::<K>(len)?;
        let needs = |most: usize, &form| {
            Ok(most.max(self.stream.run_if_gpu(SortScratchQuery { plan: &plan, form, value })?))
        };
        forms.iter().try_fold(0, needs)
    }

    /// Enough for [`keys`](Self::keys) and [`keys_into`](Self::keys_into).
    pub fn scratch_for_keys<K: Element>(&self, len: usize) -> Result<usize> {
        self.scratch_for_pairs::<K, ()>(len)
    }

    /// Enough for [`pairs`](Self::pairs) and [`pairs_into`](Self::pairs_into).
    pub fn scratch_for_pairs<K: Element, V: Pod>(&self, len: usize) -> Result<usize> {
        self.scratch::<K>(len, &[SortForm::InPlace, SortForm::Copying], Layout::new::<V>())
    }

    /// Enough for [`pairs_with_spare`](Self::pairs_with_spare); or with `V` as `()`, for
    /// [`keys_with_spare`](Self::keys_with_spare).
    pub fn scratch_for_spare<K: Element, V: Pod>(&self, len: usize) -> Result<usize> {
        self.scratch::<K>(len, &[SortForm::WithSpare], Layout::new::<V>())
    }

    /// Enough for [`indices_into`](Self::indices_into).
    pub fn scratch_for_indices<K: Element, I: Integer>(&self, len: usize) -> Result<usize> {
        self.index_plan::<K, I>(len)?;
        self.scratch::<K>(len, &[SortForm::Indices(I::TYPE)], Layout::new::<()>())
    }
}
