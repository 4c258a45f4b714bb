//! Writing the begins and the lengths of segments to buffers.

use super::Segments;
use super::job::{DescribeSegmentsJob, SegmentField};
use crate::{DeviceSliceMut, DeviceVec, Integer, Result, Stream};

/// The begins and the lengths of the segments, as buffers. No call waits.
///
/// # Errors
/// [`TooLarge`](crate::Error::TooLarge) if `I` might not hold a result,
/// [`WrongStream`](crate::Error::WrongStream), [`LengthMismatch`](crate::Error::LengthMismatch) or
/// [`OutOfMemory`](crate::Error::OutOfMemory).
impl Segments {
    /// Returns the offset at which each segment begins, in a new buffer.
    ///
    /// Some calls return indices that count from the start of a segment. Add the begins to make
    /// such indices count from the start of the buffer:
    ///
    /// ```
    /// # use rocprim::{Arithmetic, Segments};
    /// # let stream = rocprim::Device::best()?.stream()?;
    /// let (keys, rows) = (stream.upload(&[2u32, 1, 9, 8])?, Segments::rows(2, 2)?);
    /// let mut order = stream.sort().within(&rows).indices(&keys)?;
    /// stream.apply(Arithmetic::Add).within(&rows).run_in_place(&mut order, &rows.begins(&stream)?)?;
    /// assert_eq!(stream.gather(&keys, &order)?.to_vec()?, [1, 2, 8, 9]);
    /// # Ok::<(), rocprim::Error>(())
    /// ```
    pub fn begins<I: Integer>(&self, stream: &Stream) -> Result<DeviceVec<I>> {
        I::TYPE.check_holds(self.summary.extent)?;
        stream.produce(self.count, |begins| self.begins_into(begins))
    }

    /// Like [`begins`](Self::begins), but writes to the caller's buffer.
    pub fn begins_into<'b, I: Integer>(
        &self,
        begins: impl Into<DeviceSliceMut<'b, I>>,
    ) -> Result<()> {
        I::TYPE.check_holds(self.summary.extent)?;
        self.describe(SegmentField::Begin, "begins", begins.into())
    }

    /// Returns the length of each segment in a new buffer.
    pub fn lengths<I: Integer>(&self, stream: &Stream) -> Result<DeviceVec<I>> {
        I::TYPE.check_holds(self.longest())?;
        stream.produce(self.count, |lengths| self.lengths_into(lengths))
    }

    /// Like [`lengths`](Self::lengths), but writes to the caller's buffer.
    pub fn lengths_into<'l, I: Integer>(
        &self,
        lengths: impl Into<DeviceSliceMut<'l, I>>,
    ) -> Result<()> {
        I::TYPE.check_holds(self.longest())?;
        self.describe(SegmentField::Length, "lengths", lengths.into())
    }

    fn describe<I: Integer>(
        &self,
        field: SegmentField,
        operand: &'static str,
        mut output: DeviceSliceMut<'_, I>,
    ) -> Result<()> {
        let stream = output.stream().clone();
        self.check_stream(&stream)?;
        let output = output.results_on(&stream, operand, ("the list of segments", self.count))?;
        stream.run(DescribeSegmentsJob { segments: self, field, output })
    }
}
