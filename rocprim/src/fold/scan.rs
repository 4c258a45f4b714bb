//! Scans, which compute running totals.

use std::marker::PhantomData;

use super::axis::Along;
use super::job::{Extent, FoldOptions, ScanJob, ScanScratchQuery};
use super::op::Operator;
use crate::runtime::memory::Held;
use crate::{DeviceSlice, DeviceSliceMut, DeviceVec, Element, Error, Result, Segments, Stream};

/// A scan with the operator `O`, made by [`Stream::scan`]. The [`op`](crate::op) module says what
/// each operator gives.
///
/// Output `i` of an inclusive scan is the total of the elements up to and including `i`. Output `i`
/// of an exclusive scan is the total of an initial value and the elements before `i`.
///
/// The scratch is under 1% of the data, plus 64 KiB, except [along an axis](Self::along). No call waits.
///
/// ```
/// # use rocprim::op::{Max, Sum};
/// # let stream = rocprim::Device::best()?.stream()?;
/// let data = stream.upload(&[3.0f32, 1.0, 4.0])?;
/// assert_eq!(stream.scan(Max).inclusive(&data)?.to_vec()?, [3.0, 3.0, 4.0]);
/// assert_eq!(stream.scan(Sum).exclusive(&data, 10.0)?.to_vec()?, [10.0, 13.0, 14.0]);
/// # Ok::<(), rocprim::Error>(())
/// ```
///
/// # Errors
/// Any call may give [`Error::LengthMismatch`], [`Error::WrongStream`], [`Error::InvalidSegments`]
/// if the segments do not fit the input, [`Error::InvalidArgument`] with both segments and keys,
/// [`Error::TooLarge`] for too many keys, [`Error::TypeNotBuilt`] or [`Error::OutOfMemory`].
#[derive(Clone, Copy, Debug)]
#[must_use = "a scan does nothing until it is given an input"]
pub struct Scan<'a, O> {
    stream: &'a Stream,
    extent: Extent<'a>,
    keys: Option<Held<'a>>,
    nans_are_equal: bool,
    is_reversed: bool,
    op: PhantomData<O>,
}

/// # Fold: scan
impl Stream {
    /// Starts a scan. By default it scans the whole buffer from the front.
    pub fn scan<O>(&self, _op: O) -> Scan<'_, O> {
        Scan {
            stream: self,
            extent: Extent::default(),
            keys: None,
            nans_are_equal: false,
            is_reversed: false,
            op: PhantomData,
        }
    }
}

/// The errors are listed on [`Scan`].
impl<'a, O> Scan<'a, O> {
    /// Restarts the scan at each segment.
    pub fn within(self, segments: &'a Segments) -> Self {
        Self { extent: Extent { segments: Some(segments), ..self.extent }, ..self }
    }

    /// Scans along one axis of a row-major array. The errors are those of
    /// [`Reduce::along`](crate::Reduce::along), and so is the usual scratch. For a few long columns, a
    /// GPU's scratch also holds a copy of the input, and of the output if that is wider.
    ///
    /// ```
    /// # let stream = rocprim::Device::best()?.stream()?;
    /// let (matrix, sum) = (stream.upload(&[1u32, 2, 10, 20])?, stream.scan(rocprim::op::Sum));
    /// assert_eq!(sum.along(&[2, 2], 0).inclusive(&matrix)?.to_vec()?, [1, 2, 11, 22]);
    /// # Ok::<(), rocprim::Error>(())
    /// ```
    pub fn along(self, shape: &[usize], axis: usize) -> Self {
        Self { extent: Extent { along: Some(Along::new(shape, axis)), ..self.extent }, ..self }
    }

    /// Restarts the scan at each run of equal keys, as [`Stream::unique`] finds the runs.
    ///
    /// There must be one key for each element, and at most [`Segments::LIMIT`] keys. The scan needs
    /// 4 more bytes of scratch for each key.
    ///
    /// [`Sort::by_key`](crate::Sort::by_key) has the same name, but takes a closure that computes a
    /// sort key.
    ///
    /// ```
    /// # let stream = rocprim::Device::best()?.stream()?;
    /// let (keys, ones) = (stream.upload(&[7u32, 7, 2, 7])?, stream.filled(4, 1u32)?);
    /// let ranks = stream.scan(rocprim::op::Sum).by_key(&keys).inclusive(&ones)?;
    /// assert_eq!(ranks.to_vec()?, [1, 2, 1, 1]);
    /// # Ok::<(), rocprim::Error>(())
    /// ```
    ///
    /// The result cannot overwrite the keys:
    ///
    /// ```compile_fail,E0502
    /// # let stream = rocprim::Device::host().stream()?;
    /// let mut keys = stream.upload(&[7u32, 7])?;
    /// stream.scan(rocprim::op::Sum).by_key(&keys).inclusive_in_place(&mut keys)?;
    /// # Ok::<(), rocprim::Error>(())
    /// ```
    pub fn by_key<K: Element>(self, keys: impl Into<DeviceSlice<'a, K>>) -> Self {
        Self { keys: Some(Held::new(keys.into())), ..self }
    }

    /// Makes [`by_key`](Self::by_key) treat all NaN keys as one key, as
    /// [`Runs::nans_equal`](crate::Runs::nans_equal) does.
    pub fn nans_equal(self) -> Self {
        Self { nans_are_equal: true, ..self }
    }

    /// Scans backwards from the end of each segment or run. Output `i` of an inclusive scan is then
    /// the total of the elements from `i` to that end.
    ///
    /// The scan needs 8 more bytes of scratch for each segment, unless the segments are rows. A
    /// scan by key needs 8 more bytes for each key.
    ///
    /// ```
    /// # let stream = rocprim::Device::best()?.stream()?;
    /// let data = stream.upload(&[4u32, 5, 6])?;
    /// assert_eq!(stream.scan(rocprim::op::Sum).reverse().inclusive(&data)?.to_vec()?, [15, 11, 6]);
    /// # Ok::<(), rocprim::Error>(())
    /// ```
    pub fn reverse(self) -> Self {
        Self { is_reversed: true, ..self }
    }

    fn options<T: Element>(&self, len: usize) -> Result<FoldOptions<'a>>
    where
        O: Operator<T>,
    {
        let options = FoldOptions::new::<T, O>(self.stream, self.extent, len)?;
        let options = FoldOptions { is_reversed: self.is_reversed, ..options };
        let Some(keys) = self.keys else { return Ok(options) };
        let keys = keys.on(self.stream, "keys")?;
        options.by_key(self.stream, keys, self.extent, self.nans_are_equal)
    }

    /// If `input` is `None`, the output is scanned in place. The output type must then be `T`.
    fn run<T: Element>(
        &self,
        input: Option<DeviceSlice<'_, T>>,
        mut output: DeviceSliceMut<'_, O::Output>,
        initial: Option<O::Output>,
    ) -> Result<()>
    where
        O: Operator<T>,
    {
        let (stream, len) = (self.stream, input.map_or(output.len(), |input| input.len()));
        Error::check_len(("output", output.len()), ("input", len))?;
        stream.run(ScanJob {
            options: self.options(len)?,
            input: input.as_ref().map(|input| input.span_on(stream, "input")).transpose()?,
            output: output.span_mut_on(stream, if input.is_some() { "output" } else { "data" })?,
            initial: initial.as_ref().map(bytemuck::bytes_of),
        })
    }

    /// Returns the inclusive scan in a new buffer.
    pub fn inclusive<'i, T: Element>(
        &self,
        input: impl Into<DeviceSlice<'i, T>>,
    ) -> Result<DeviceVec<O::Output>>
    where
        O: Operator<T>,
    {
        let input = input.into();
        self.stream.produce(input.len(), |output| self.inclusive_into(input, output))
    }

    /// Writes the inclusive scan to another buffer.
    pub fn inclusive_into<'i, 'o, T: Element>(
        &self,
        input: impl Into<DeviceSlice<'i, T>>,
        output: impl Into<DeviceSliceMut<'o, O::Output>>,
    ) -> Result<()>
    where
        O: Operator<T>,
    {
        self.run(Some(input.into()), output.into(), None)
    }

    /// Replaces the data with its inclusive scan.
    pub fn inclusive_in_place<'d, T: Element>(
        &self,
        data: impl Into<DeviceSliceMut<'d, T>>,
    ) -> Result<()>
    where
        O: Operator<T, Output = T>,
    {
        self.run::<T>(None, data.into(), None)
    }

    /// Returns the exclusive scan from `initial` in a new buffer.
    pub fn exclusive<'i, T: Element>(
        &self,
        input: impl Into<DeviceSlice<'i, T>>,
        initial: O::Output,
    ) -> Result<DeviceVec<O::Output>>
    where
        O: Operator<T>,
    {
        let input = input.into();
        self.stream.produce(input.len(), |output| self.exclusive_into(input, initial, output))
    }

    /// Writes the exclusive scan from `initial` to another buffer.
    pub fn exclusive_into<'i, 'o, T: Element>(
        &self,
        input: impl Into<DeviceSlice<'i, T>>,
        initial: O::Output,
        output: impl Into<DeviceSliceMut<'o, O::Output>>,
    ) -> Result<()>
    where
        O: Operator<T>,
    {
        self.run(Some(input.into()), output.into(), Some(initial))
    }

    /// Replaces the data with its exclusive scan from `initial`.
    pub fn exclusive_in_place<'d, T: Element>(
        &self,
        data: impl Into<DeviceSliceMut<'d, T>>,
        initial: T,
    ) -> Result<()>
    where
        O: Operator<T, Output = T>,
    {
        self.run::<T>(None, data.into(), Some(initial))
    }

    /// The bytes of scratch that are enough for any form of this scan on `len` elements, to pass to
    /// [`Stream::reserve_scratch`].
    pub fn scratch_for<T: Element>(&self, len: usize) -> Result<usize>
    where
        O: Operator<T>,
    {
        self.stream.run_if_gpu(ScanScratchQuery(self.options(len)?))
    }
}
