//! Reductions of a whole buffer, of segments, and of runs of equal keys.

use std::marker::PhantomData;

use super::axis::Along;
use super::job::{Extent, FoldOptions, ReduceByKeyJob, ReduceJob, ReduceScratchQuery};
use super::op::{Extremum, Max, Min, Operator, Product, Sum};
use crate::{
    DeviceSlice, DeviceSliceMut, DeviceVec, Element, Error, Integer, Result, Segments, Stream,
};

/// A reduction with the operator `O`, made by [`Stream::reduce`]. The [`op`](crate::op) module says
/// what each operator gives.
///
/// There is one result for each segment, or one for the whole input. The results stay on the
/// device. An empty segment gives the operator's identity. To bring a result to the host, use a
/// shorthand such as [`Stream::sum`].
///
/// The scratch is under 1% of the data, plus 64 KiB. No call waits.
///
/// ```
/// # use rocprim::{Segments, op::{Max, Sum}};
/// # let stream = rocprim::Device::best()?.stream()?;
/// let data = stream.upload(&[3.0f32, 1.0, 4.0, 9.0])?;
/// let rows = Segments::rows(2, 2)?;
/// assert_eq!(stream.reduce(Sum).within(&rows).run(&data)?.to_vec()?, [4.0, 13.0]);
///
/// let (at, peaks) = stream.reduce(Max).within(&rows).arg(&data)?;
/// assert_eq!((at.to_vec()?, peaks.to_vec()?), (vec![0, 1], vec![3.0, 9.0]));
/// # Ok::<(), rocprim::Error>(())
/// ```
///
/// # Errors
/// Any call may give [`Error::LengthMismatch`], [`Error::WrongStream`], [`Error::InvalidSegments`]
/// if the segments do not fit the input, [`Error::TypeNotBuilt`] or [`Error::OutOfMemory`].
#[derive(Clone, Copy, Debug)]
#[must_use = "a reduction does nothing until it is given an input"]
pub struct Reduce<'a, O> {
    pub(crate) stream: &'a Stream,
    pub(crate) extent: Extent<'a>,
    nans_are_equal: bool,
    op: PhantomData<O>,
}

/// The errors are listed on [`Reduce`].
impl<'a, O> Reduce<'a, O> {
    /// Reduces each segment separately.
    pub fn within(self, segments: &'a Segments) -> Self {
        Self { extent: Extent { segments: Some(segments), ..self.extent }, ..self }
    }

    /// Reduces along one axis of a row-major array. The results have the array's shape, less that axis.
    /// An index from [`arg`](Self::arg) counts along the axis. The scratch is at most 33 KiB for each
    /// compute unit.
    ///
    /// ```
    /// # let stream = rocprim::Device::best()?.stream()?;
    /// let (matrix, sum) = (stream.upload(&[1u32, 2, 3, 10, 20, 30])?, stream.reduce(rocprim::op::Sum));
    /// assert_eq!(sum.along(&[2, 3], 0).run(&matrix)?.to_vec()?, [11, 22, 33]);
    /// assert_eq!(sum.along(&[2, 3], 1).run(&matrix)?.to_vec()?, [6, 60]);
    /// # Ok::<(), rocprim::Error>(())
    /// ```
    ///
    /// A call gives [`Error::InvalidArgument`] if the shape is not the input's or lacks the axis, or if
    /// the call also has segments, keys or indices.
    pub fn along(self, shape: &[usize], axis: usize) -> Self {
        Self { extent: Extent { along: Some(Along::new(shape, axis)), ..self.extent }, ..self }
    }

    /// Makes [`run_by_key`](Self::run_by_key) treat all NaN keys as one key, as
    /// [`Runs::nans_equal`](crate::Runs::nans_equal) does.
    pub fn nans_equal(self) -> Self {
        Self { nans_are_equal: true, ..self }
    }

    pub(crate) fn options<T: Element>(&self, len: usize) -> Result<FoldOptions<'static>>
    where
        O: Operator<T>,
    {
        FoldOptions::new::<T, O>(self.stream, self.extent, len)
    }

    /// Returns the results in a new buffer.
    pub fn run<'i, T: Element>(
        &self,
        input: impl Into<DeviceSlice<'i, T>>,
    ) -> Result<DeviceVec<O::Output>>
    where
        O: Operator<T>,
    {
        let input = input.into();
        let count = self.options(input.len())?.result_count();
        self.stream.produce(count, |output| self.run_into(input, output))
    }

    /// Writes the results to a buffer.
    pub fn run_into<'i, 'o, T: Element>(
        &self,
        input: impl Into<DeviceSlice<'i, T>>,
        output: impl Into<DeviceSliceMut<'o, O::Output>>,
    ) -> Result<()>
    where
        O: Operator<T>,
    {
        let (stream, input, mut output) = (self.stream, input.into(), output.into());
        let options = self.options(input.len())?;
        Error::check_len(("output", output.len()), ("the result", options.result_count()))?;
        stream.run(ReduceJob {
            options,
            input: input.span_on(stream, "input")?,
            output: output.span_mut_on(stream, "output")?,
            indices: None,
        })
    }

    /// Reduces the elements of each run of equal keys, as [`Stream::unique`] finds the runs.
    /// Returns the key and the result of each run. Waits.
    ///
    /// To use the same runs several times, see [`Segments::from_runs`].
    ///
    /// ```
    /// # let stream = rocprim::Device::best()?.stream()?;
    /// let (keys, values) = (stream.upload(&[7u32, 7, 2])?, stream.upload(&[0.5f32, 1.0, 4.0])?);
    /// let (keys, sums) = stream.reduce(rocprim::op::Sum).run_by_key(&keys, &values)?;
    /// assert_eq!((keys.to_vec()?, sums.to_vec()?), (vec![7, 2], vec![1.5, 4.0]));
    /// # Ok::<(), rocprim::Error>(())
    /// ```
    ///
    /// # Errors
    /// Also [`Error::TooLarge`] past [`Segments::LIMIT`] keys, and [`Error::InvalidArgument`]
    /// within segments.
    pub fn run_by_key<'k, 'i, K: Element, T: Element>(
        &self,
        keys: impl Into<DeviceSlice<'k, K>>,
        input: impl Into<DeviceSlice<'i, T>>,
    ) -> Result<(DeviceVec<K>, DeviceVec<O::Output>)>
    where
        O: Operator<T>,
    {
        let keys = keys.into();
        self.stream.produce_two_counted(keys.len(), |unique, output, count| {
            self.run_by_key_into(keys, input, unique, output, count)
        })
    }

    /// Like [`run_by_key`](Self::run_by_key), but writes to the caller's buffers and does not wait.
    ///
    /// The number of runs goes to `count`, a buffer of one element. The other outputs must be as
    /// long as `keys`, and are written only up to the count. The call needs about one bit of
    /// scratch for each key, or 4 bytes for a product of floats.
    pub fn run_by_key_into<'k, 'i, 'u, 'o, 'c, K: Element, T: Element>(
        &self,
        keys: impl Into<DeviceSlice<'k, K>>,
        input: impl Into<DeviceSlice<'i, T>>,
        unique_keys: impl Into<DeviceSliceMut<'u, K>>,
        output: impl Into<DeviceSliceMut<'o, O::Output>>,
        count: impl Into<DeviceSliceMut<'c, u64>>,
    ) -> Result<()>
    where
        O: Operator<T>,
    {
        let (stream, keys, input) = (self.stream, keys.into(), input.into());
        let options = self.options(input.len())?;
        let keys = keys.numbers_on(stream, "keys")?;
        let room = ("keys", keys.len);
        stream.run(ReduceByKeyJob {
            options: options.by_key(stream, keys, self.extent, self.nans_are_equal)?,
            input: input.span_on(stream, "input")?,
            unique_keys: unique_keys.into().results_on(stream, "unique_keys", room)?.span,
            output: output.into().results_on(stream, "output", room)?.span,
            count: count.into().results_on(stream, "count", ("a count", 1))?.span,
        })
    }

    /// The bytes of scratch that a reduction of `len` elements needs, to pass to
    /// [`Stream::reserve_scratch`]. The answer does not cover a reduction by key or by index.
    pub fn scratch_for<T: Element>(&self, len: usize) -> Result<usize>
    where
        O: Operator<T>,
    {
        self.stream.run_if_gpu(ReduceScratchQuery(self.options(len)?))
    }
}

impl<O: Extremum> Reduce<'_, O> {
    fn arg_options<T: Element, I: Integer>(&self, len: usize) -> Result<FoldOptions<'static>>
    where
        O: Operator<T>,
    {
        let options = self.options(len)?;
        let (shortest, longest) = options.folded_lens();
        I::TYPE.check_holds_indices(longest, shortest == 0)?;
        Ok(options)
    }

    /// Argmin or argmax: finds the first least or greatest element of each segment. Returns the
    /// element's index, counted from the segment's start, and the element with its bits unchanged.
    ///
    /// The result is `(indices, elements)`, as for [`Stream::argmax`].
    /// [`Sort::top`](crate::Sort::top) returns its pair in the opposite order.
    ///
    /// A NaN wins over every number, and the two zeros tie. An empty segment gives the operator's
    /// identity, and an index with every bit set. That index is `u32::MAX` here, and -1 in a signed
    /// type.
    ///
    /// # Errors
    /// Also [`Error::TooLarge`] if an index would not fit.
    pub fn arg<'i, T: Element>(
        &self,
        input: impl Into<DeviceSlice<'i, T>>,
    ) -> Result<(DeviceVec<u32>, DeviceVec<T>)>
    where
        O: Operator<T>,
    {
        let input = input.into();
        let count = self.arg_options::<T, u32>(input.len())?.result_count();
        self.stream.produce_two(count, |indices, winners| self.arg_into(input, indices, winners))
    }

    /// Like [`arg`](Self::arg), but writes to the caller's buffers. The indices may have any
    /// integer type.
    pub fn arg_into<'i, 'j, 'o, T: Element, I: Integer>(
        &self,
        input: impl Into<DeviceSlice<'i, T>>,
        indices: impl Into<DeviceSliceMut<'j, I>>,
        winners: impl Into<DeviceSliceMut<'o, T>>,
    ) -> Result<()>
    where
        O: Operator<T>,
    {
        let (stream, input) = (self.stream, input.into());
        let (mut indices, mut winners) = (indices.into(), winners.into());
        let options = self.arg_options::<T, I>(input.len())?;
        let result = ("the result", options.result_count());
        Error::check_len(("indices", indices.len()), result)?;
        Error::check_len(("winners", winners.len()), result)?;
        stream.run(ReduceJob {
            options,
            input: input.span_on(stream, "input")?,
            output: winners.span_mut_on(stream, "winners")?,
            indices: Some(indices.results_on(stream, "indices", result)?),
        })
    }
}

/// # Fold: reduce
///
/// The calls that return a host value wait, and have the errors listed on [`Reduce`].
impl Stream {
    /// Starts a reduction. By default it reduces the whole buffer.
    pub fn reduce<O>(&self, _op: O) -> Reduce<'_, O> {
        Reduce { stream: self, extent: Extent::default(), nans_are_equal: false, op: PhantomData }
    }

    /// Returns the sum, or 0 if there are no elements. Integers wrap: to avoid that, see
    /// [`Sum::widen`]. Waits.
    pub fn sum<'i, T: Element>(&self, input: impl Into<DeviceSlice<'i, T>>) -> Result<T> {
        self.reduce(Sum).run(input)?.read(0)
    }

    /// Returns the product, or 1 if there are no elements. Integers wrap. Waits.
    pub fn product<'i, T: Element>(&self, input: impl Into<DeviceSlice<'i, T>>) -> Result<T> {
        self.reduce(Product).run(input)?.read(0)
    }

    /// Returns the least element, or `None` if there are no elements. A NaN wins over every number.
    /// Waits.
    pub fn min<'i, T: Element>(&self, input: impl Into<DeviceSlice<'i, T>>) -> Result<Option<T>> {
        self.extreme(Min, input.into())
    }

    /// Returns the greatest element, or `None` if there are no elements. A NaN wins over every
    /// number. Waits.
    pub fn max<'i, T: Element>(&self, input: impl Into<DeviceSlice<'i, T>>) -> Result<Option<T>> {
        self.extreme(Max, input.into())
    }

    /// Returns the index and the value of the first least element. A NaN wins over every number,
    /// and the two zeros tie. Waits.
    pub fn argmin<'i, T: Element>(
        &self,
        input: impl Into<DeviceSlice<'i, T>>,
    ) -> Result<Option<(usize, T)>> {
        self.first_extreme(Min, input.into())
    }

    /// Returns the index and the value of the first greatest element. A NaN wins over every number,
    /// and the two zeros tie. Waits.
    pub fn argmax<'i, T: Element>(
        &self,
        input: impl Into<DeviceSlice<'i, T>>,
    ) -> Result<Option<(usize, T)>> {
        self.first_extreme(Max, input.into())
    }

    fn extreme<T: Element>(
        &self,
        op: impl Operator<T, Output = T>,
        input: DeviceSlice<'_, T>,
    ) -> Result<Option<T>> {
        let result = self.reduce(op).run(input)?;
        (!input.is_empty()).then(|| result.read(0)).transpose()
    }

    fn first_extreme<T: Element>(
        &self,
        op: impl Operator<T> + Extremum,
        input: DeviceSlice<'_, T>,
    ) -> Result<Option<(usize, T)>> {
        let (index, winner) =
            self.produce_two::<u64, T>(1, |i, w| self.reduce(op).arg_into(input, i, w))?;
        (!input.is_empty()).then(|| Ok((index.read(0)? as usize, winner.read(0)?))).transpose()
    }
}
