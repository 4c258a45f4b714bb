//! Checking that indices are in range.

use super::job::{FirstOutOfRangeJob, Limit};
use crate::runtime::check::Check;
use crate::runtime::mailbox::Alarm;
use crate::{DeviceSlice, Error, Integer, Result, Segments, Stream};

/// A check that some indices are below their limit.
#[must_use]
pub(crate) struct IndexCheck<'a, I: Integer> {
    stream: &'a Stream,
    indices: DeviceSlice<'a, I>,
    /// The name of the indices, for an error.
    operand: &'static str,
    limit: Limit<'a>,
}

impl Stream {
    pub(crate) fn index_check<'a, I: Integer>(
        &'a self,
        indices: DeviceSlice<'a, I>,
        operand: &'static str,
        len: usize,
    ) -> IndexCheck<'a, I> {
        IndexCheck { stream: self, indices, operand, limit: Limit::Len(len) }
    }

    /// A check of one index for each segment. The segments must belong to this stream.
    pub(crate) fn index_check_within<'a, I: Integer>(
        &'a self,
        indices: DeviceSlice<'a, I>,
        operand: &'static str,
        segments: &'a Segments,
    ) -> Result<IndexCheck<'a, I>> {
        Error::check_len((operand, indices.len()), ("the list of segments", segments.len()))?;
        Ok(IndexCheck { stream: self, indices, operand, limit: Limit::Segments(segments) })
    }
}

impl<I: Integer> IndexCheck<'_, I> {
    fn first_bad(&self, alarm: Option<Alarm<'_>>) -> Result<Option<usize>> {
        let indices = self.indices.numbers_on(self.stream, self.operand)?;
        self.stream.run(FirstOutOfRangeJob { indices, limit: self.limit, alarm })
    }
}

impl<I: Integer> Check for IndexCheck<'_, I> {
    fn stream(&self) -> &Stream {
        self.stream
    }

    fn queue(&self, alarm: Alarm<'_>) -> Result<()> {
        self.first_bad(Some(alarm)).map(drop)
    }

    fn find_fault(&self) -> Result<()> {
        let Some(at) = self.first_bad(None)? else { return Ok(()) };
        let len = match self.limit {
            Limit::Len(len) => len,
            Limit::Segments(segments) => segments.lengths::<u64>(self.stream)?.read(at)? as usize,
        };
        let index = I::TYPE.integer(self.indices.read(at)?.to_word());
        Err(Error::BadIndex { operand: self.operand, at, index, len })
    }
}
