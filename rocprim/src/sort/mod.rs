//! Stable sorts of keys, of pairs and of indices, and the merge of sorted buffers.
//!
//! | To | Call |
//! |---|---|
//! | Sort a buffer, or each of its segments | [`Stream::sort`], and then [`keys`](Sort::keys) or [`pairs`](Sort::pairs) |
//! | Find the order without moving the keys | [`Sort::indices`] |
//! | Order rows by several columns | [`Stream::sort_by_columns`] |
//! | Check the order | [`Sort::is_sorted`] |
//! | Merge two sorted buffers | [`Stream::merge`] |
//!
//! A [`Sort`] also defines the order for [top-k](crate::top), for [`Sort::unique`], and for the two
//! sorts that take a closure, [`Sort::by_key`] and [`Sort::by`]. To sort a `Vec`, see
//! [`SliceSorter`](crate::SliceSorter).

mod columns;
#[cfg(gpu)]
pub(crate) mod gpu;
pub(crate) mod host;
mod is_sorted;
pub(crate) mod job;
mod merge;
mod method;
mod queries;

pub use columns::SortByColumns;
pub use merge::Merge;
pub use method::Method;
use std::ops::{Bound, Range, RangeBounds};

use self::job::{ArgsortJob, Column, SortJob, SortOptions};
use crate::{
    DeviceSlice, DeviceSliceMut, DeviceVec, Element, Error, Integer, Pod, Result, Segments, Stream,
};

/// A stable sort, made by [`Stream::sort`].
///
/// Equal keys keep their order, in a descending sort too. A sort never alters the bits of a key.
///
/// Floats ascend in this order: NaNs with the sign bit set, -∞, the finite numbers, +∞, and the
/// other NaNs. The two zeros are equal, and NaNs of the same sign are ordered by their bits. This
/// is the order of rocPRIM and CUB. It differs from `total_cmp`, which tells the zeros apart. For
/// NumPy's order, use [`nans_last`](Self::nans_last).
///
/// Values may have any [`Pod`] type. Values of 4 bytes move with the keys during the sort. So do
/// values of 8 bytes, if the keys are `u32`, `i32`, `u64` or `i64`. For other values, the sort
/// carries an index with each key, and gathers the values once at the end.
///
/// A sort needs about as much scratch as the size of its data.
///
/// A sort waits for the device only in rocPRIM's segmented sort, from ROCm 6.2 on, and never under
/// graph capture.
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

/// # Sort
impl Stream {
    /// Starts a sort. By default it is ascending, and sorts the whole buffer.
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

    /// Puts NaNs after every number, in a descending sort too. All NaNs then tie, whatever their
    /// sign and payload. This is NumPy's order.
    ///
    /// With this option, a sort takes at most [`Segments::LIMIT`] float keys. It makes two more
    /// passes over the keys. It also needs scratch for a copy of the keys, even if it is given a
    /// spare buffer.
    pub fn nans_last(self) -> Self {
        Self { nans_last: true, ..self }
    }

    /// Chooses the algorithm.
    pub fn method(self, method: Method) -> Self {
        Self { method, ..self }
    }

    /// Orders integer keys by this range of bits alone, which takes fewer passes. Bit 0 is the
    /// least significant. The sign bit of a signed key is inverted before the bits are compared. An
    /// empty range leaves the order unchanged.
    pub fn bits(self, range: impl RangeBounds<u32>) -> Self {
        Self { bits: Some((range.start_bound().cloned(), range.end_bound().cloned())), ..self }
    }

    /// Sorts each segment separately.
    pub fn within(self, segments: &'a Segments) -> Self {
        Self { segments: Some(segments), ..self }
    }

    fn bit_range<K: Element>(&self) -> Result<Range<u32>> {
        let (name, width) = (K::TYPE.name(), K::TYPE.bits());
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

    pub(crate) fn options<K: Element>(&self, len: usize) -> Result<SortOptions> {
        self.stream.device().check_supports::<K>()?;
        let nans_last = self.nans_last && K::TYPE.is_float();
        if nans_last {
            Error::check_narrow("the number of keys whose NaNs go last", len)?;
        }
        Ok(SortOptions {
            stream: self.stream.clone(),
            nans_last,
            key: K::TYPE,
            method: self.method,
            descending: self.descending,
            bits: self.bit_range::<K>()?,
            len,
            segments: Segments::of_call(self.segments, self.stream, len)?,
        })
    }

    pub(crate) fn index_options<K: Element, I: Integer>(&self, len: usize) -> Result<SortOptions> {
        let options = self.options::<K>(len)?;
        options.segments.check_cover("keys", len)?;
        I::TYPE.check_holds(options.segments.longest().saturating_sub(1))?;
        Ok(options)
    }
}

/// A sort's keys or values, before their lengths and streams are checked.
struct Operands<'b, T> {
    input: Option<DeviceSlice<'b, T>>,
    output: DeviceSliceMut<'b, T>,
    spare: Option<DeviceSliceMut<'b, T>>,
}

/// The names that error messages use for the data, its output and its spare buffer.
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
        stream.run(SortJob { options: self.options::<K>(len)?, keys, values })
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

    /// Returns the sorted keys in a new buffer.
    pub fn sorted_keys<'k, K: Element>(
        &self,
        keys: impl Into<DeviceSlice<'k, K>>,
    ) -> Result<DeviceVec<K>> {
        let keys = keys.into();
        self.stream.produce(keys.len(), |sorted| self.keys_into(keys, sorted))
    }

    /// Sorts keys in place, using `spare_keys` as the other half of a double buffer. The sort
    /// overwrites `spare_keys`, and needs no copy of the data in scratch.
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

    /// Returns the sorted keys and their values in new buffers.
    pub fn sorted_pairs<'k, 'v, K: Element, V: Pod>(
        &self,
        keys: impl Into<DeviceSlice<'k, K>>,
        values: impl Into<DeviceSlice<'v, V>>,
    ) -> Result<(DeviceVec<K>, DeviceVec<V>)> {
        let (keys, values) = (keys.into(), values.into());
        self.stream.produce_two(keys.len(), |k, v| self.pairs_into(keys, values, k, v))
    }

    /// Sorts pairs in place, using the spare buffers as the other halves of double buffers. The
    /// sort overwrites the spare buffers, and needs no copy of the data in scratch.
    ///
    /// Some values do not move with their keys, and are normally gathered by an index (see
    /// [`Sort`]). This call has no room for that index, so such values go through one of this
    /// crate's own sorts. For long segments, that sort is several times slower than the vendor's.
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

    /// Argsort: returns the original index of each key of the sorted order. An index counts from
    /// the start of its segment.
    ///
    /// Two other calls have this name. [`Select::indices`](crate::Select::indices) returns the
    /// positions of the elements that pass a test, and [`Stream::indices`] starts a chain of the
    /// numbers `0..len`.
    ///
    /// # Errors
    /// Also [`Error::TooLarge`] if an index would not fit, and [`Error::InvalidSegments`] if a key
    /// is in no segment.
    pub fn indices<'k, K: Element>(
        &self,
        keys: impl Into<DeviceSlice<'k, K>>,
    ) -> Result<DeviceVec<u32>> {
        let keys = keys.into();
        self.index_options::<K, u32>(keys.len())?;
        self.stream.produce(keys.len(), |indices| self.indices_into(keys, indices))
    }

    /// Like [`indices`](Self::indices), but writes to a buffer of any integer type.
    pub fn indices_into<'k, 'i, K: Element, I: Integer>(
        &self,
        keys: impl Into<DeviceSlice<'k, K>>,
        indices: impl Into<DeviceSliceMut<'i, I>>,
    ) -> Result<()> {
        let (keys, mut indices) = (keys.into(), indices.into());
        Error::check_len(("indices", indices.len()), ("keys", keys.len()))?;
        self.stream.run(ArgsortJob {
            options: self.index_options::<K, I>(keys.len())?,
            keys: keys.span_on(self.stream, "keys")?,
            indices: indices.results_on(self.stream, "indices", ("keys", keys.len()))?,
        })
    }
}
