//! Dividing a buffer into rows or ragged ranges, which an algorithm processes independently.
//!
//! Make [`Segments`] once, and pass them to the `within` option of a sort, a scan, a reduction, a
//! search or a chain.

mod describe;
#[cfg(gpu)]
pub(crate) mod gpu;
pub(crate) mod host;
pub(crate) mod job;
mod lengths;

use std::sync::Arc;

use self::job::{BinJob, ImportJob, Imported, PlanSizes, Summary};

use crate::types::{Kind, LENGTH_LIMIT};
use crate::{DeviceSlice, DeviceVec, Error, Offset, Result, Stream};

/// Ordered, disjoint ranges of a buffer, which an algorithm processes independently.
///
/// A segment may be empty. Elements outside every segment pass through a sort or a scan unchanged.
///
/// A constructor checks the segments and bins them by length, so make them once and reuse them. A
/// clone is cheap. Segments cannot change, unless they were made by
/// [`with_capacity`](Self::with_capacity).
///
/// Rows work on any stream. Segments made from offsets work only on the stream that made them, and
/// take 12 to 16 bytes of its memory for each segment.
///
/// ```
/// # use rocprim::{Device, Segments};
/// # let stream = Device::best()?.stream()?;
/// let mut keys = stream.upload(&[9.0f32, 8.0, 7.0, 6.0, 5.0])?;
/// let ragged = Segments::from_offsets(&stream, &[0u32, 2, 2, 5])?;
/// stream.sort().within(&ragged).keys(&mut keys)?;
/// assert_eq!(keys.to_vec()?, [8.0, 9.0, 5.0, 6.0, 7.0]);
/// # Ok::<(), rocprim::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Segments {
    pub(crate) count: usize,
    pub(crate) summary: Summary,
    layout: Layout,
}

#[derive(Clone, Debug)]
enum Layout {
    /// Rows of equal length. If `exact`, the data must end where the last row ends.
    Rows { stride: usize, exact: bool },
    Offsets {
        /// The first `count` offsets are the begins, and the last `count` are the ends.
        offsets: Arc<DeviceVec<u32>>,
        /// The segments binned by length, for the GPU's sorts: the size of each bin, and the
        /// entries.
        binned: Option<Arc<(PlanSizes, DeviceVec<u64>)>>,
    },
    /// Segments whose lengths only the device knows. The buffer holds `count` begins, the capacity,
    /// `count` ends, the capacity again, and a flag that says whether the lengths overflowed the
    /// capacity.
    Lengths(Arc<DeviceVec<u32>>),
}

/// The positions of the segments, in the form that a back end reads.
pub(crate) enum Bounds<'a> {
    Rows {
        stride: usize,
    },
    /// An array of `u32` offsets. The begins start at index 0, and the ends at `first_end`.
    Offsets {
        offsets: &'a DeviceVec<u32>,
        first_end: usize,
    },
}

fn invalid<T>(why: String) -> Result<T> {
    Err(Error::InvalidSegments(why))
}

fn check_count(count: usize) -> Result<()> {
    Error::check_narrow("the number of segments", count)
}

impl Segments {
    /// The most segments there can be, and the largest offset: 2³¹ − 2¹⁶.
    ///
    /// Rows may cover more elements than this limit. The limit also bounds the input of a
    /// selection, a call by key, a merge and a scatter.
    pub const LIMIT: usize = LENGTH_LIMIT;

    /// Makes `count` contiguous rows of `len` elements. The data must have exactly `count * len`
    /// elements.
    ///
    /// # Errors
    /// [`Error::TooLarge`].
    pub fn rows(count: usize, len: usize) -> Result<Self> {
        let layout = Layout::Rows { stride: len, exact: true };
        Ok(Self { layout, ..Self::strided_rows(count, len, len)? })
    }

    /// Makes `count` rows of `len` elements, whose starts are `stride` elements apart. The data
    /// must reach the end of the last row.
    ///
    /// # Errors
    /// [`Error::InvalidSegments`] if rows overlap, or [`Error::TooLarge`].
    pub fn strided_rows(count: usize, len: usize, stride: usize) -> Result<Self> {
        check_count(count)?;
        if stride < len {
            return invalid(format!("rows of {len} elements overlap at a stride of {stride}"));
        }
        let len = if count == 0 { 0 } else { len };
        let extent = count.saturating_sub(1) as u128 * stride as u128 + len as u128;
        Error::check_limit("the end of the last row", extent, isize::MAX as u128)?;
        let summary =
            Summary { shortest: len, longest: len, covered: count * len, extent: extent as usize };
        Ok(Self { count, summary, layout: Layout::Rows { stride, exact: false } })
    }

    /// All of `len` elements as one segment.
    pub(crate) fn whole(len: usize) -> Self {
        let summary = Summary { shortest: len, longest: len, covered: len, extent: len };
        Self { count: 1, summary, layout: Layout::Rows { stride: len, exact: true } }
    }

    /// Makes n segments from n + 1 offsets: segment `i` is `offsets[i]..offsets[i + 1]`. Waits.
    ///
    /// # Errors
    /// [`Error::InvalidSegments`] if there are no offsets, or if an offset is negative or less than
    /// the previous offset; [`Error::TooLarge`] past [`LIMIT`](Self::LIMIT).
    pub fn from_offsets<O: Offset>(stream: &Stream, offsets: &[O]) -> Result<Self> {
        check_count(offsets.len().saturating_sub(1))?;
        Self::from_device_offsets(&stream.upload(offsets)?)
    }

    /// Like [`from_offsets`](Self::from_offsets), for offsets that are already on the device. The
    /// offsets are checked and copied on the device. Waits.
    ///
    /// # Errors
    /// As for [`from_offsets`](Self::from_offsets).
    pub fn from_device_offsets<'a, O: Offset>(
        offsets: impl Into<DeviceSlice<'a, O>>,
    ) -> Result<Self> {
        let offsets = offsets.into();
        match offsets.len() {
            0 => invalid("there are no offsets: n segments need n + 1".into()),
            // There are no segments, but the single offset must still be valid.
            1 => Self::import(offsets, offsets, 2).and(Self::strided_rows(0, 0, 0)),
            len => Self::import(offsets.slice(..len - 1), offsets.slice(1..), len),
        }
    }

    /// Makes segments from their bounds: segment `i` is `begins[i]..ends[i]`. Waits.
    ///
    /// # Errors
    /// [`Error::InvalidSegments`] if a segment has a negative offset, ends before it begins, or
    /// begins before the previous segment ends; [`Error::LengthMismatch`]; [`Error::TooLarge`] past
    /// [`LIMIT`](Self::LIMIT).
    pub fn from_ranges<O: Offset>(stream: &Stream, begins: &[O], ends: &[O]) -> Result<Self> {
        check_count(begins.len().max(ends.len()))?;
        Self::from_device_ranges(&stream.upload(begins)?, &stream.upload(ends)?)
    }

    /// Like [`from_ranges`](Self::from_ranges), for offsets that are already on the device. The
    /// offsets are checked and copied on the device. Waits.
    ///
    /// # Errors
    /// As for [`from_ranges`](Self::from_ranges), and [`Error::WrongStream`].
    pub fn from_device_ranges<'a, 'b, O: Offset>(
        begins: impl Into<DeviceSlice<'a, O>>,
        ends: impl Into<DeviceSlice<'b, O>>,
    ) -> Result<Self> {
        let (begins, ends) = (begins.into(), ends.into());
        Error::check_len(("ends", ends.len()), ("begins", begins.len()))?;
        if begins.is_empty() {
            return Self::strided_rows(0, 0, 0);
        }
        Self::import(begins, ends, 2 * begins.len())
    }

    /// Checks the bounds, and copies them to a new buffer of `stored` offsets. There must be at
    /// least one segment.
    fn import<O: Offset>(
        begins: DeviceSlice<'_, O>,
        ends: DeviceSlice<'_, O>,
        stored: usize,
    ) -> Result<Self> {
        let (stream, count) = (begins.stream(), begins.len());
        check_count(count)?;
        let (mut summary, mut bins) = (Summary::default(), PlanSizes::default());
        let offsets = stream.produce(stored, |offsets| {
            let job = ImportJob {
                offset: O::TYPE,
                count,
                begins: begins.span(),
                ends: ends.span_on(stream, "ends")?,
                output: offsets.span_mut_on(stream, "offsets")?,
            };
            match stream.waiting(|| stream.run(job))? {
                Imported::Valid(lengths, sizes) => (summary, bins) = (lengths, sizes),
                Imported::FirstInvalid(segment) => explain(segment, begins, ends)?,
            }
            Ok(())
        })?;
        let offsets = Arc::new(offsets);
        let with = |binned| Self {
            count,
            summary,
            layout: Layout::Offsets { offsets: offsets.clone(), binned },
        };
        let segments = with(None);
        if segments.are_rows() {
            return Ok(segments);
        }
        let entries =
            stream.produce(bins.entries.iter().map(|&n| n as usize).sum(), |entries| {
                stream.run_if_gpu(BinJob {
                    segments: &segments,
                    bins,
                    entries: entries.span_mut_on(stream, "entries")?,
                })
            })?;
        Ok(with(Some(Arc::new((bins, entries)))))
    }

    /// Whether the segments all have the same length and leave no gaps. A back end then need not
    /// read their offsets.
    fn are_rows(&self) -> bool {
        self.summary.shortest == self.summary.longest && self.summary.covered == self.summary.extent
    }

    /// The number of segments.
    pub fn len(&self) -> usize {
        self.count
    }

    /// Whether there are no segments.
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// Whether one segment is known to hold all of `len` elements.
    pub(crate) fn are_whole(&self, len: usize) -> bool {
        self.count == 1 && self.shortest() == len && !self.has_unknown_lengths()
    }

    /// Whether the segments are known to hold all of `len` elements.
    pub(crate) fn cover(&self, len: usize) -> bool {
        self.summary.covered == len && !self.has_unknown_lengths()
    }

    /// Checks that the segments cover all `len` elements of `operand`. If only the device knows the
    /// lengths, checks that the capacity is `len`.
    pub(crate) fn check_cover(&self, operand: &str, len: usize) -> Result<()> {
        let covered = self.summary.covered;
        if covered != len && self.has_unknown_lengths() {
            return invalid(format!(
                "their capacity is {covered}, and must be that of the {len} {operand}"
            ));
        }
        if covered != len {
            return invalid(format!("they cover {covered} of {len} {operand}, and must cover all"));
        }
        Ok(())
    }

    /// The length of the shortest segment, which is the largest k that
    /// [`Sort::top`](crate::Sort::top) accepts. Returns 0 if only the device knows the lengths.
    pub fn shortest(&self) -> usize {
        self.summary.shortest
    }

    /// The length of the longest segment. Returns the capacity if only the device knows the
    /// lengths.
    pub fn longest(&self) -> usize {
        self.summary.longest
    }

    pub(crate) fn bounds(&self) -> Bounds<'_> {
        match &self.layout {
            Layout::Rows { stride, .. } => Bounds::Rows { stride: *stride },
            Layout::Offsets { .. } if self.are_rows() => Bounds::Rows { stride: self.longest() },
            Layout::Offsets { offsets, .. } => {
                Bounds::Offsets { offsets, first_end: offsets.len() - self.count }
            }
            Layout::Lengths(_) if self.is_empty() => Bounds::Rows { stride: 0 },
            Layout::Lengths(offsets) => Bounds::Offsets { offsets, first_end: self.count + 1 },
        }
    }

    fn check_stream(&self, stream: &Stream) -> Result<()> {
        match &self.layout {
            Layout::Rows { .. } => Ok(()),
            Layout::Offsets { offsets, .. } | Layout::Lengths(offsets) => {
                offsets.span_on(stream, "segments").map(drop)
            }
        }
    }

    /// Returns the segments for a call on `len` elements. Given segments are checked against
    /// `stream` and `len`. If none are given, the whole input is one segment.
    pub(crate) fn of_call(given: Option<&Self>, stream: &Stream, len: usize) -> Result<Self> {
        let Some(segments) = given else { return Ok(Self::whole(len)) };
        let Summary { longest, extent, .. } = segments.summary;
        segments.check_stream(stream)?;
        match &segments.layout {
            Layout::Lengths(_) if extent > len => {
                invalid(format!("their capacity is {extent} but the data has {len} elements"))
            }
            Layout::Rows { exact: true, .. } if extent != len => invalid(format!(
                "{} rows of {longest} make {extent} elements but the data has {len}",
                segments.count
            )),
            _ if extent > len => invalid(format!(
                "the last segment ends at {extent} but the data has {len} elements"
            )),
            _ => Ok(segments.clone()),
        }
    }
}

/// Returns an error that says why `segment` is invalid. It never returns `Ok`.
fn explain<O: Offset>(
    segment: usize,
    begins: DeviceSlice<'_, O>,
    ends: DeviceSlice<'_, O>,
) -> Result<()> {
    let read = |offsets: DeviceSlice<'_, O>, i| -> Result<i128> {
        let offset = [offsets.read(i)?];
        Ok(match (O::TYPE.size, O::TYPE.kind) {
            (4, Kind::Signed) => bytemuck::cast_slice::<O, i32>(&offset)[0].into(),
            (4, _) => bytemuck::cast_slice::<O, u32>(&offset)[0].into(),
            (_, Kind::Signed) => bytemuck::cast_slice::<O, i64>(&offset)[0].into(),
            _ => bytemuck::cast_slice::<O, u64>(&offset)[0].into(),
        })
    };
    let (begin, end) = (read(begins, segment)?, read(ends, segment)?);
    let which = format!("segment {segment} is {begin}..{end}");
    if begin < 0 || end < 0 {
        return invalid(format!("{which}, and offsets cannot be negative"));
    }
    if end < begin {
        return invalid(format!("{which}, which ends before it begins"));
    }
    Error::check_limit(
        format_args!("the end of segment {segment}"),
        end as u128,
        Segments::LIMIT as u128,
    )?;
    let before = read(ends, segment.saturating_sub(1))?;
    invalid(format!("{which} but the one before ends at {before}: they must be in order and apart"))
}
