//! Reductions into the bins that indices name.

use crate::backend::jobs::ReduceByIndexJob;
use crate::op::Operator;
use crate::{DeviceSlice, DeviceSliceMut, DeviceVec, Element, Error, Integer, Reduce, Result};

/// Reductions by indices in any order. Float results are the same on every run on one device.
///
/// No call waits, so an index that is negative or past the last bin is left out. On a GPU, up to 512 bins are
/// reduced in one pass with no sort: or 1024 if the results have at most 4 bytes, and 256 for a product of floats. More
/// take a sort of the elements by index, and its scratch.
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
/// Those listed on [`Reduce`], [`Error::TooLarge`] past [`Segments::LIMIT`](crate::Segments::LIMIT) indices or bins,
/// and [`Error::InvalidArgument`] within segments.
impl<O> Reduce<'_, O> {
    /// For each of `bins`, the reduction of the elements whose index names it. A bin with none gives the identity.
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

    /// As [`run_by_index`](Self::run_by_index), overwriting a buffer that has an element for each bin.
    pub fn run_by_index_into<'j, 'i, 'o, I: Integer, T: Element>(
        &self,
        indices: impl Into<DeviceSlice<'j, I>>,
        input: impl Into<DeviceSlice<'i, T>>,
        output: impl Into<DeviceSliceMut<'o, O::Output>>,
    ) -> Result<()>
    where
        O: Operator<T>,
    {
        self.reduce_into_bins(indices.into(), input.into(), output.into(), true)
    }

    /// Combines each `data[i]` into `output[indices[i]]`: a scatter that adds, or takes the least or the greatest. An
    /// element of the output keeps its bits if its new elements reduce to the identity, or are none.
    pub fn scatter<'d, 'j, 'o, T: Element, I: Integer>(
        &self,
        data: impl Into<DeviceSlice<'d, T>>,
        indices: impl Into<DeviceSlice<'j, I>>,
        output: impl Into<DeviceSliceMut<'o, O::Output>>,
    ) -> Result<()>
    where
        O: Operator<T>,
    {
        self.reduce_into_bins(indices.into(), data.into(), output.into(), false)
    }

    fn reduce_into_bins<I: Integer, T: Element>(
        &self,
        indices: DeviceSlice<'_, I>,
        input: DeviceSlice<'_, T>,
        mut output: DeviceSliceMut<'_, O::Output>,
        overwrites: bool,
    ) -> Result<()>
    where
        O: Operator<T>,
    {
        if self.segments.is_some() {
            return Err(Error::InvalidArgument(
                "a call works within segments or by index, not both".into(),
            ));
        }
        Error::check_len(("indices", indices.len()), ("the input", input.len()))?;
        Error::check_narrow("the number of indices", indices.len())?;
        check_bin_count(output.len())?;
        let stream = self.stream;
        stream.run(ReduceByIndexJob {
            plan: self.plan(input.len())?,
            indices: indices.numbers_on(stream, "indices")?,
            input: input.span_on(stream, "input")?,
            output: output.span_mut_on(stream, "output")?,
            overwrites,
        })
    }
}

fn check_bin_count(count: usize) -> Result<()> {
    Error::check_narrow("the number of bins", count)
}
