//! Keeping the elements that pass a test.

use std::cmp::Ordering;

use crate::backend::jobs::SelectJob;
use crate::memory::Held;
use crate::{DeviceSlice, DeviceSliceMut, DeviceVec, Element, Error, Integer, Pod, Result, Stream};

/// A comparison of each element with a scalar, as Rust's operators make it: the zeros are equal, and
/// a NaN passes only `NotEqual`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Compare {
    /// `element < scalar`
    Less,
    /// `element <= scalar`
    LessOrEqual,
    /// `element == scalar`
    Equal,
    /// `element != scalar`
    NotEqual,
    /// `element >= scalar`
    GreaterOrEqual,
    /// `element > scalar`
    Greater,
}

impl Compare {
    pub(crate) fn passes(self, outcome: Option<Ordering>) -> bool {
        match self {
            Self::Less => outcome.is_some_and(Ordering::is_lt),
            Self::LessOrEqual => outcome.is_some_and(Ordering::is_le),
            Self::Equal => outcome.is_some_and(Ordering::is_eq),
            Self::NotEqual => outcome.is_none_or(Ordering::is_ne),
            Self::GreaterOrEqual => outcome.is_some_and(Ordering::is_ge),
            Self::Greater => outcome.is_some_and(Ordering::is_gt),
        }
    }
}

/// A choice of elements by a test on one buffer, which can be applied to any buffer of that length.
/// [`Stream::select`] and [`Stream::select_where`] make one. What is kept keeps its order.
///
/// A call that returns a new buffer waits, to learn its length. The buffer holds at most four times
/// its size in memory, or 512 bytes. An `_into` twin does not wait: its output
/// is as long as the input, and is written up to the number that passed, which goes to the one
/// element of `count`. The scratch is about a bit for each element; for run lengths, 4 bytes. An `_in_place` twin also takes a copy of the data.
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

impl Stream {
    /// Selects where `flags` is not zero.
    pub fn select<'a, F: Element>(&'a self, flags: impl Into<DeviceSlice<'a, F>>) -> Select<'a> {
        self.select_where(flags, Compare::NotEqual, F::default())
    }

    /// Selects where `tested` compares so with `scalar`.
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
    /// With no output but the count.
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

    /// The selected elements of `data`. Waits.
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

    /// As [`run_into`](Self::run_into), over the first elements of the data itself.
    pub fn run_in_place<'d, 'c, T: Pod>(
        &self,
        data: impl Into<DeviceSliceMut<'d, T>>,
        count: impl Into<DeviceSliceMut<'c, u64>>,
    ) -> Result<()> {
        // SAFETY: the shim's selection may have one buffer as the input and the output of its payload.
        unsafe {
            data.into()
                .lend_as_input_and_output(|input, output| self.run_into(input, output, count))
        }
    }

    /// The selected elements of `data` and then the others, each in order; and how many were selected. Waits.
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

    /// Writes the whole [`partition`](Self::partition), and the count of its first part.
    pub fn partition_into<'d, 'o, 'c, T: Pod>(
        &self,
        data: impl Into<DeviceSlice<'d, T>>,
        output: impl Into<DeviceSliceMut<'o, T>>,
        count: impl Into<DeviceSliceMut<'c, u64>>,
    ) -> Result<()> {
        self.move_data(true, data.into(), output.into(), count.into())
    }

    /// As [`partition_into`](Self::partition_into), over the data itself.
    pub fn partition_in_place<'d, 'c, T: Pod>(
        &self,
        data: impl Into<DeviceSliceMut<'d, T>>,
        count: impl Into<DeviceSliceMut<'c, u64>>,
    ) -> Result<()> {
        // SAFETY: the shim's selection may have one buffer as the input and the output of its payload.
        unsafe {
            data.into()
                .lend_as_input_and_output(|input, output| self.partition_into(input, output, count))
        }
    }

    /// The indices of the selected elements. Waits.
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
