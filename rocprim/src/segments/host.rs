//! Checking segments on the CPU, and processing them in parallel.

use std::ops::Range;

use super::Bounds;
use super::job::{
    DescribeSegmentsJob, ImportJob, Imported, PlanSizes, SegmentField, SetLengthsJob, Summary,
};
use crate::runtime::host::{Elements, GRAIN, Parts, Split, for_each_index};
use crate::runtime::job::HostJob;
use crate::runtime::memory::Span;
use crate::{Result, Segments};

impl HostJob<Imported> for ImportJob<'_> {
    fn run_on_host(self) -> Result<Imported> {
        // Offsets are read as unsigned, so a negative offset fails the check against the limit.
        let offset = |offsets: Span<'_>, i: usize| match self.offset.size {
            4 => u64::from(offsets.host::<u32>()[i]),
            _ => offsets.host::<u64>()[i],
        };
        let output = self.output.host::<u32>();
        let ends_at = output.len() - self.count;
        let mut summary = Summary { shortest: usize::MAX, ..Summary::default() };
        for i in 0..self.count {
            let (begin, end) = (offset(self.begins, i), offset(self.ends, i));
            if begin < summary.extent as u64 || end < begin || end > Segments::LIMIT as u64 {
                return Ok(Imported::FirstInvalid(i));
            }
            (output[i], output[ends_at + i]) = (begin as u32, end as u32);
            let len = (end - begin) as usize;
            summary = Summary {
                shortest: summary.shortest.min(len),
                longest: summary.longest.max(len),
                covered: summary.covered + len,
                extent: end as usize,
            };
        }
        Ok(Imported::Valid(summary, PlanSizes::default()))
    }
}

impl HostJob for SetLengthsJob<'_> {
    fn run_on_host(self) -> Result<()> {
        let (begins, rest) = self.offsets.host::<u32>().split_at_mut(self.lengths.len + 1);
        let (ends, has_overflowed) = rest.split_at_mut(self.lengths.len + 1);
        let mut sum = 0usize;
        for_each_index(self.lengths, |segment, len| {
            begins[segment] = sum.min(self.capacity) as u32;
            sum = sum.saturating_add(len);
            ends[segment] = sum.min(self.capacity) as u32;
        });
        has_overflowed[0] = u32::from(sum > self.capacity);
        Ok(())
    }
}

impl HostJob for DescribeSegmentsJob<'_> {
    fn run_on_host(self) -> Result<()> {
        let ranges = Ranges::new(self.segments);
        Elements::from(self.output).write((0..ranges.count()).map(|segment| match self.field {
            SegmentField::Begin => ranges.get(segment).start as u64,
            SegmentField::Length => ranges.get(segment).len() as u64,
        }));
        Ok(())
    }
}

/// The range of each segment, for the host back end.
#[derive(Clone, Copy)]
pub(crate) struct Ranges<'a> {
    count: usize,
    stride: usize,
    len: usize,
    /// Empty for rows.
    offsets: &'a [u32],
    first_end: usize,
}

impl<'a> Ranges<'a> {
    pub(crate) fn new(segments: &'a Segments) -> Self {
        let (stride, offsets, first_end) = match segments.bounds() {
            Bounds::Rows { stride } => (stride, &[][..], 0),
            Bounds::Offsets { offsets, first_end } => (0, offsets.span().host(), first_end),
        };
        Self { count: segments.len(), stride, len: segments.longest(), offsets, first_end }
    }

    pub(crate) fn rows(count: usize, len: usize) -> Self {
        Self { count, stride: len, len, offsets: &[], first_end: 0 }
    }

    /// The one range `0..len`.
    pub(crate) fn whole(len: usize) -> Self {
        Self::rows(1, len)
    }

    /// Makes n ranges from n + 1 offsets.
    pub(crate) fn of_offsets(offsets: &'a [u32]) -> Self {
        Self { count: offsets.len() - 1, stride: 0, len: 0, offsets, first_end: 1 }
    }

    pub(crate) fn count(self) -> usize {
        self.count
    }

    #[inline]
    pub(crate) fn get(self, segment: usize) -> Range<usize> {
        match self.offsets {
            [] => segment * self.stride..segment * self.stride + self.len,
            all => all[segment] as usize..all[self.first_end + segment] as usize,
        }
    }

    /// The end of the last segment.
    pub(crate) fn extent(self) -> usize {
        self.count.checked_sub(1).map_or(0, |last| self.get(last).end)
    }

    /// The number of segments that end at or before `position`.
    pub(crate) fn count_ending_by(self, position: usize) -> usize {
        match self.offsets {
            [] if position < self.len => 0,
            [] => (position - self.len)
                .checked_div(self.stride)
                .map_or(self.count, |last| self.count.min(last + 1)),
            all => {
                all[self.first_end..][..self.count].partition_point(|&end| end as usize <= position)
            }
        }
    }

    /// The number of segments that a loop must visit, which is 0 if they are empty rows. Empty rows
    /// take no memory, so there can be billions of them.
    pub(crate) fn count_to_visit(self) -> usize {
        if self.offsets.is_empty() && self.len == 0 { 0 } else { self.count }
    }

    /// The number and the whole range of each segment that has an element among `indices`, in order.
    #[inline]
    pub(crate) fn overlapping(
        self,
        indices: Range<usize>,
    ) -> impl Iterator<Item = (usize, Range<usize>)> + use<'a> {
        (self.count_ending_by(indices.start)..self.count_to_visit())
            .map(move |segment| (segment, self.get(segment)))
            .take_while(move |(_, range)| range.start < indices.end)
            .filter(|(_, range)| !range.is_empty())
    }

    /// Like [`overlapping`](Self::overlapping), but each range is cut to `indices`, and counts from
    /// their start.
    #[inline]
    pub(crate) fn within(
        self,
        indices: Range<usize>,
    ) -> impl Iterator<Item = (usize, Range<usize>)> + use<'a> {
        let Range { start, end } = indices;
        self.overlapping(indices).map(move |(segment, range)| {
            (segment, range.start.max(start) - start..range.end.min(end) - start)
        })
    }

    /// Calls `work` with each segment's range and its part of `data`. Empty segments may be
    /// skipped.
    pub(crate) fn for_each<S: Split>(self, data: S, work: impl Fn(Range<usize>, S) + Sync) {
        // A group has the segments that end in one stretch of the data, or in the last stretch, all the rest.
        let (count, extent) = (self.count_to_visit(), self.extent());
        let groups = Parts::new(extent.max(1), GRAIN);
        let first_of = |group: usize| match group {
            0 => 0,
            _ if group == groups.count() => count,
            _ => self.count_ending_by(group * GRAIN),
        };
        let start_of = |segment: usize| if segment == 0 { 0 } else { self.get(segment - 1).end };
        let visit = |stretch: Range<usize>, mut data: S| {
            let group = groups.holding(stretch.start);
            let mut start = start_of(first_of(group));
            for range in (first_of(group)..first_of(group + 1)).map(|segment| self.get(segment)) {
                let (part, rest) = data.split(range.start - start).1.split(range.len());
                (start, data) = (range.end, rest);
                work(range, part);
            }
        };
        match count {
            0 => {}
            // A lone segment's work may want the threads for itself.
            1 => {
                let range = self.get(0);
                work(range.clone(), data.split(range.start).1.split(range.len()).0);
            }
            _ => groups.for_each_from(|group| start_of(first_of(group)), data, visit),
        }
    }
}
