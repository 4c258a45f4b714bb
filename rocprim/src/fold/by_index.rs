//! Reductions by index: each element is reduced into the bin that its index names.

use super::job::ReduceByIndexJob;
use super::op::Operator;
use crate::movement::row_count;
use crate::{DeviceSlice, DeviceSliceMut, DeviceVec, Element, Error, Integer, Reduce, Result};

/// Reductions by index: each element is reduced into the bin that its index names. The indices may
/// be in any order. On one device, the same input always gives the same float results.
///
/// No call waits, so a call cannot report a bad index. An element is ignored if its index is
/// negative or past the last bin.
///
/// A GPU reduces up to 512 bins in one pass, without sorting. The limit is 1024 bins if a result
/// has at most 4 bytes, and 256 bins for a product of floats. With more bins, a minimum, a maximum
/// or a sum of integers keeps a total for each bin in the scratch. So does a sum of floats of up
/// to 4 bytes, if its totals fit 8 MiB, or 32 bytes for each index up to 256 MiB. Such a total takes
/// 136 bytes, or 264 bytes from 2²⁴ elements. Any other call first sorts the elements by index, and
/// needs the scratch for that sort.
///
/// ```
/// # use rocprim::op::{Max, Sum};
/// # let stream = rocprim::Device::best()?.stream()?;
/// let (bins, values) = (stream.upload(&[2u32, 0, 2])?, stream.upload(&[0.5f32, 1.0, 4.0])?);
/// assert_eq!(stream.reduce(Sum).run_by_index(&bins, &values, 3)?.to_vec()?, [1.0, 0.0, 4.5]);
///
/// let mut peaks = stream.filled(3, 2.0f32)?;
/// stream.reduce(Max).scatter(&values, &bins, &mut peaks)?;
/// assert_eq!(peaks.to_vec()?, [2.0, 2.0, 4.0]);
/// # Ok::<(), rocprim::Error>(())
/// ```
///
/// # Errors
/// The errors listed on [`Reduce`], [`Error::TooLarge`] past
/// [`Segments::LIMIT`](crate::Segments::LIMIT) indices or bins, and [`Error::InvalidArgument`]
/// within segments.
impl<O> Reduce<'_, O> {
    /// Returns `bins` results. Result `b` is the reduction of the elements whose index is `b`, or
    /// the identity if there are no such elements.
    pub fn run_by_index<'j, 'i, I: Integer, T: Element>(
        &self,
        indices: impl Into<DeviceSlice<'j, I>>,
        input: impl Into<DeviceSlice<'i, T>>,
        bins: usize,
    ) -> Result<DeviceVec<O::Output>>
    where
        O: Operator<T>,
    {
        check_bin_count(bins)?;
        self.stream.produce(bins, |output| self.run_by_index_into(indices, input, output))
    }

    /// Like [`run_by_index`](Self::run_by_index), but overwrites `output`, which has one element
    /// for each bin.
    pub fn run_by_index_into<'j, 'i, 'o, I: Integer, T: Element>(
        &self,
        indices: impl Into<DeviceSlice<'j, I>>,
        input: impl Into<DeviceSlice<'i, T>>,
        output: impl Into<DeviceSliceMut<'o, O::Output>>,
    ) -> Result<()>
    where
        O: Operator<T>,
    {
        self.reduce_into_bins(indices.into(), (input.into(), 1), output.into(), true)
    }

    /// Combines each `data[i]` into `output[indices[i]]` with the operator, as in a scatter-add.
    /// [`Stream::scatter`](crate::Stream::scatter) overwrites instead of combining.
    ///
    /// An output element keeps its exact bits if no index names it, or if the data for it reduces
    /// to the identity.
    pub fn scatter<'d, 'j, 'o, T: Element, I: Integer>(
        &self,
        data: impl Into<DeviceSlice<'d, T>>,
        indices: impl Into<DeviceSlice<'j, I>>,
        output: impl Into<DeviceSliceMut<'o, O::Output>>,
    ) -> Result<()>
    where
        O: Operator<T>,
    {
        self.scatter_rows(data, 1, indices, output)
    }

    /// Like [`scatter`](Self::scatter), for rows of `width` elements: combines row `i` of `data` into row
    /// `indices[i]` of `output`, column by column. With `Sum`, this is the gradient of
    /// [`gather_rows`](crate::Stream::gather_rows).
    ///
    /// ```
    /// # let stream = rocprim::Device::best()?.stream()?;
    /// let (rows, indices) = (stream.upload(&[1u32, 2, 3, 4, 5, 6])?, stream.upload(&[1u32, 0, 1])?);
    /// let mut sums = stream.zeros(4)?;
    /// stream.reduce(rocprim::op::Sum).scatter_rows(&rows, 2, &indices, &mut sums)?;
    /// assert_eq!(sums.to_vec()?, [3, 4, 6, 8]);
    /// # Ok::<(), rocprim::Error>(())
    /// ```
    ///
    /// # Errors
    /// Also [`Error::InvalidArgument`] unless the data and the output are whole numbers of rows.
    pub fn scatter_rows<'d, 'j, 'o, T: Element, I: Integer>(
        &self,
        data: impl Into<DeviceSlice<'d, T>>,
        width: usize,
        indices: impl Into<DeviceSlice<'j, I>>,
        output: impl Into<DeviceSliceMut<'o, O::Output>>,
    ) -> Result<()>
    where
        O: Operator<T>,
    {
        self.reduce_into_bins(indices.into(), (data.into(), width), output.into(), false)
    }

    fn reduce_into_bins<I: Integer, T: Element>(
        &self,
        indices: DeviceSlice<'_, I>,
        (input, width): (DeviceSlice<'_, T>, usize),
        mut output: DeviceSliceMut<'_, O::Output>,
        overwrites: bool,
    ) -> Result<()>
    where
        O: Operator<T>,
    {
        self.extent.check_whole("by index")?;
        let rows = if width == 1 { "the input" } else { "the list of the input's rows" };
        Error::check_len(
            ("indices", indices.len()),
            (rows, row_count("input", input.len(), width)?),
        )?;
        Error::check_narrow("the number of indices", indices.len())?;
        check_bin_count(row_count("output", output.len(), width)?)?;
        let stream = self.stream;
        stream.run(ReduceByIndexJob {
            options: self.options(input.len())?,
            indices: indices.numbers_on(stream, "indices")?,
            input: input.span_on(stream, "input")?,
            output: output.span_mut_on(stream, "output")?,
            width,
            overwrites,
        })
    }
}

fn check_bin_count(count: usize) -> Result<()> {
    Error::check_narrow("the number of bins", count)
}
