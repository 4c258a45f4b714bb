//! Running totals.

use std::marker::PhantomData;

use crate::backend::jobs::{ScanJob, ScanScratchQuery};
use crate::backend::plans::FoldPlan;
use crate::memory::Held;
use crate::op::Operator;
use crate::{DeviceSlice, DeviceSliceMut, DeviceVec, Element, Error, Result, Segments, Stream};

/// A scan with the operator `O`, made by [`Stream::scan`]. The [`op`](crate::op) module says what
/// each operator gives.
///
/// An inclusive scan puts at `i` the total of the elements up to and including `i`. An exclusive
/// one puts there the total of an initial value and the elements before `i`.
///
/// The scratch is under 1% of the data, plus 64 KiB. No call waits.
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
    segments: Option<&'a Segments>,
    keys: Option<Held<'a>>,
    is_reversed: bool,
    op: PhantomData<O>,
}

impl Stream {
    /// A scan of a whole buffer, until its options say otherwise.
    pub fn scan<O>(&self, _op: O) -> Scan<'_, O> {
        Scan { stream: self, segments: None, keys: None, is_reversed: false, op: PhantomData }
    }
}

/// The errors are listed on [`Scan`].
impl<'a, O> Scan<'a, O> {
    /// Starts again in each segment.
    pub fn within(self, segments: &'a Segments) -> Self {
        Self { segments: Some(segments), ..self }
    }

    /// Starts again at each run of equal keys, as [`Stream::unique`] finds them. There is a key for
    /// each element, and at most [`Segments::LIMIT`]. It takes 4 more bytes of scratch for each.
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

    /// Scans from the end of each segment or run, so that `i` gets the total of the elements from it on. The scratch
    /// has 8 more bytes for each segment that is not a row, or for each key.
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

    fn plan<T: Element>(&self, len: usize) -> Result<FoldPlan<'a>>
    where
        O: Operator<T>,
    {
        let plan = FoldPlan::new::<T, O>(self.stream, self.segments, len)?;
        let plan = FoldPlan { is_reversed: self.is_reversed, ..plan };
        match self.keys {
            Some(keys) => plan.by_key(self.stream, keys.on(self.stream, "keys")?, self.segments),
            None => Ok(plan),
        }
    }

    /// With no `input`, the output is scanned in place, and must be of the type `T`.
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
            plan: self.plan(len)?,
            input: input.as_ref().map(|input| input.span_on(stream, "input")).transpose()?,
            output: output.span_mut_on(stream, if input.is_some() { "output" } else { "data" })?,
            initial: initial.as_ref().map(bytemuck::bytes_of),
        })
    }

    /// The inclusive scan, in a new buffer.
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

    /// The exclusive scan from `initial`, in a new buffer.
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

    /// The bytes of scratch that any scan of `len` elements needs, for [`Stream::reserve_scratch`].
    pub fn scratch_for<T: Element>(&self, len: usize) -> Result<usize>
    where
        O: Operator<T>,
    {
        self.stream.run_if_gpu(ScanScratchQuery(self.plan(len)?))
    }
}
