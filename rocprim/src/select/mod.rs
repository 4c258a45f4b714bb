//! Stream compaction: keeping the elements that pass a test, or one element for each key.
//!
//! | To | Call |
//! |---|---|
//! | Keep or partition elements by flags | [`Stream::select`] |
//! | Keep or partition elements by a comparison with a scalar | [`Stream::select_where`] |
//! | Find the runs of equal neighbours, and their lengths | [`Stream::runs`], [`Stream::unique`] |
//! | Find the distinct keys of unsorted data | [`Sort::unique`](crate::Sort::unique) |
//!
//! For any other test, see [`Iter::filter`](crate::iter::Iter::filter).

#[cfg(gpu)]
mod gpu;
pub(crate) mod host;
mod job;
mod marks;
mod runs;
mod unique;

pub use job::Compare;
pub use runs::Runs;
pub use unique::Unique;

use self::job::SelectJob;
use crate::runtime::memory::Held;
use crate::{DeviceSlice, DeviceSliceMut, DeviceVec, Element, Error, Integer, Pod, Result, Stream};

/// A selection of elements, made by [`Stream::select`] or [`Stream::select_where`].
///
/// A selection tests the elements of one buffer. It can then be applied to any buffer of the same
/// length, and keeps the elements at the positions that passed. The kept elements stay in order.
///
/// A call that returns a new buffer waits, to learn the buffer's length. The buffer's allocation is
/// at most four times the size of its contents, or 512 bytes if that is more.
///
/// An `_into` call does not wait. Its output must be as long as the input, and only the front of
/// the output is written. The number of elements that passed goes to `count`, a buffer of one
/// element.
///
/// A call needs about one bit of scratch for each element, or 4 bytes to compute run lengths. An
/// `_in_place` call also needs scratch for a copy of the data.
///
/// ```
/// # use rocprim::Compare;
/// # let stream = rocprim::Device::best()?.stream()?;
/// let (scores, ids) = (stream.upload(&[0.9f32, 0.1, 0.6])?, stream.upload(&[10u32, 11, 12])?);
/// let good = stream.select_where(&scores, Compare::Greater, 0.5);
/// assert_eq!(good.run(&ids)?.to_vec()?, [10, 12]);
///
/// let (all, passed) = good.partition(&ids)?;
/// assert_eq!((all.to_vec()?, passed), (vec![10, 12, 11], 2));
/// assert_eq!(stream.select(&stream.upload(&[0u8, 2, 255])?).indices()?.to_vec()?, [1, 2]);
/// # Ok::<(), rocprim::Error>(())
/// ```
///
/// # Errors
/// Any call may give [`Error::LengthMismatch`], [`Error::WrongStream`], [`Error::TooLarge`] past
/// [`Segments::LIMIT`](crate::Segments::LIMIT) elements or if an index would not fit, or
/// [`Error::OutOfMemory`].
#[derive(Clone, Copy, Debug)]
#[must_use = "a selection does nothing until it is applied"]
pub struct Select<'a> {
    stream: &'a Stream,
    tested: Held<'a>,
    len: usize,
    compare: Compare,
    scalar: u64,
}

/// # Select
impl Stream {
    /// Selects the positions where `flags` is not zero.
    pub fn select<'a, F: Element>(&'a self, flags: impl Into<DeviceSlice<'a, F>>) -> Select<'a> {
        self.select_where(flags, Compare::NotEqual, F::default())
    }

    /// Selects the positions where the element of `tested` passes the comparison with `scalar`.
    pub fn select_where<'a, T: Element>(
        &'a self,
        tested: impl Into<DeviceSlice<'a, T>>,
        compare: Compare,
        scalar: T,
    ) -> Select<'a> {
        let tested = tested.into();
        Select {
            stream: self,
            tested: Held::new(tested),
            len: tested.len(),
            compare,
            scalar: scalar.to_word(),
        }
    }
}

const TESTED: &str = "the tested buffer";

/// The errors are listed on [`Select`].
impl Select<'_> {
    /// Returns a job that writes only the count. The caller adds the other outputs.
    fn job<'j>(&'j self, count: &'j mut DeviceSliceMut<'_, u64>) -> Result<SelectJob<'j>> {
        let tested = self.tested.on(self.stream, TESTED)?;
        Error::check_narrow("the number of elements to select from", self.len)?;
        Ok(SelectJob {
            tested,
            compare: self.compare,
            scalar: self.scalar,
            partition: false,
            payload: None,
            indices: None,
            count: count.results_on(self.stream, "count", ("a count", 1))?.span,
        })
    }

    fn move_data<T: Pod>(
        &self,
        partition: bool,
        data: DeviceSlice<'_, T>,
        mut output: DeviceSliceMut<'_, T>,
        mut count: DeviceSliceMut<'_, u64>,
    ) -> Result<()> {
        let stream = self.stream;
        Error::check_len(("data", data.len()), (TESTED, self.len))?;
        Error::check_len(("output", output.len()), (TESTED, self.len))?;
        let job = self.job(&mut count)?;
        let payload = Some(data.payload_on(stream, &mut output, ["data", "output"])?);
        stream.run(SelectJob { partition, payload, ..job })
    }

    /// Returns the selected elements of `data`. Waits.
    pub fn run<'d, T: Pod>(&self, data: impl Into<DeviceSlice<'d, T>>) -> Result<DeviceVec<T>> {
        self.stream.produce_counted(self.len, |output, count| self.run_into(data, output, count))
    }

    /// Writes the selected elements of `data`, and their count.
    pub fn run_into<'d, 'o, 'c, T: Pod>(
        &self,
        data: impl Into<DeviceSlice<'d, T>>,
        output: impl Into<DeviceSliceMut<'o, T>>,
        count: impl Into<DeviceSliceMut<'c, u64>>,
    ) -> Result<()> {
        self.move_data(false, data.into(), output.into(), count.into())
    }

    /// Like [`run_into`](Self::run_into), but moves the selected elements to the front of `data`.
    pub fn run_in_place<'d, 'c, T: Pod>(
        &self,
        data: impl Into<DeviceSliceMut<'d, T>>,
        count: impl Into<DeviceSliceMut<'c, u64>>,
    ) -> Result<()> {
        // SAFETY: the two views become the payload of a `SelectJob`, and `rocprim_shim_select`
        // allows a payload's output to equal its input.
        unsafe {
            data.into()
                .lend_as_input_and_output(|input, output| self.run_into(input, output, count))
        }
    }

    /// Returns a stable partition of `data`, and the number of selected elements. The selected
    /// elements come first, and the other elements follow. Waits.
    pub fn partition<'d, T: Pod>(
        &self,
        data: impl Into<DeviceSlice<'d, T>>,
    ) -> Result<(DeviceVec<T>, usize)> {
        let mut passed = 0;
        let output = self.stream.produce(self.len, |output| {
            passed = self.stream.counted(|count| self.partition_into(data, output, count))?;
            Ok(())
        })?;
        Ok((output, passed))
    }

    /// Writes both parts of the [`partition`](Self::partition), and the number of selected
    /// elements.
    pub fn partition_into<'d, 'o, 'c, T: Pod>(
        &self,
        data: impl Into<DeviceSlice<'d, T>>,
        output: impl Into<DeviceSliceMut<'o, T>>,
        count: impl Into<DeviceSliceMut<'c, u64>>,
    ) -> Result<()> {
        self.move_data(true, data.into(), output.into(), count.into())
    }

    /// Like [`partition_into`](Self::partition_into), but overwrites `data`.
    pub fn partition_in_place<'d, 'c, T: Pod>(
        &self,
        data: impl Into<DeviceSliceMut<'d, T>>,
        count: impl Into<DeviceSliceMut<'c, u64>>,
    ) -> Result<()> {
        // SAFETY: the two views become the payload of a `SelectJob`, and `rocprim_shim_select`
        // allows a payload's output to equal its input.
        unsafe {
            data.into()
                .lend_as_input_and_output(|input, output| self.partition_into(input, output, count))
        }
    }

    /// Returns the indices of the selected elements. Waits.
    ///
    /// Two other calls have this name. [`Sort::indices`](crate::Sort::indices) is an argsort, and
    /// [`Stream::indices`] starts a chain of the numbers `0..len`.
    pub fn indices(&self) -> Result<DeviceVec<u32>> {
        self.stream.produce_counted(self.len, |indices, count| self.indices_into(indices, count))
    }

    /// Writes the indices of the selected elements, in any integer type, and their count.
    pub fn indices_into<'i, 'c, I: Integer>(
        &self,
        indices: impl Into<DeviceSliceMut<'i, I>>,
        count: impl Into<DeviceSliceMut<'c, u64>>,
    ) -> Result<()> {
        let (stream, mut indices, mut count) = (self.stream, indices.into(), count.into());
        I::TYPE.check_holds(self.len.saturating_sub(1))?;
        let job = self.job(&mut count)?;
        let indices = Some(indices.results_on(stream, "indices", (TESTED, self.len))?);
        stream.run(SelectJob { indices, ..job })
    }
}
