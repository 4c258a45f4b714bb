//! A chain of every index in each of many ranges, by load-balancing search.
//!
//! A running sum of the ranges' lengths says where each range's items *stop* in the chain. An item finds
//! its range by a binary search of those stops. A table gives the range of every 32nd item, which
//! leaves that search only a few steps.

use super::search::first_above;
use super::{Iter, MAX_LEN};
use crate::closure::expr::Expr;
use crate::{DeviceSlice, DeviceVec, Error, Integer, Offset, Result, Stream, expr};

/// The items for each entry of the table.
const TILE_LEN: u64 = 32;

/// # Closure: expand
impl Stream {
    /// Starts a [chain](crate::iter) with an item `(r, i)` for each index `i` in each range
    /// `begins[r]..ends[r]`, in order. Ranges may overlap, or be empty. Waits once, for the total length.
    ///
    /// The device shares the items evenly among its threads, however uneven the ranges are. The chain
    /// holds 8 bytes for each range, and 4 bytes for every 32 items.
    ///
    /// ```
    /// # let stream = rocprim::Device::best()?.stream()?;
    /// let (begins, ends) = (stream.upload(&[5u32, 9, 4])?, stream.upload(&[7u32, 9, 5])?);
    /// let (ranges, indices) = stream.expand(&begins, &ends)?.collect()?;
    /// assert_eq!((ranges.to_vec()?, indices.to_vec()?), (vec![0, 0, 2], vec![5, 6, 4]));
    /// # Ok::<(), rocprim::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::InvalidArgument`] if a range begins below 0, or ends before it begins.
    /// [`Error::TooLarge`] past [`Segments::LIMIT`](crate::Segments::LIMIT) ranges or [`MAX_LEN`] items.
    /// Also the errors listed on [`Iter`].
    pub fn expand<'a, O: Offset + Integer>(
        &'a self,
        begins: impl Into<DeviceSlice<'a, O>>,
        ends: impl Into<DeviceSlice<'a, O>>,
    ) -> Result<Iter<'a, (u64, u64)>> {
        let (begins, ends) = (begins.into(), ends.into());
        Error::check_len(("ends", ends.len()), ("begins", begins.len()))?;
        Error::check_narrow("the number of ranges", begins.len())?;
        begins.span_on(self, "begins")?;
        ends.span_on(self, "ends")?;
        let (stops, total) = stops_of(begins, ends)?;

        let count = stops.len() as u32;
        let tiles = self.indices(total.div_ceil(TILE_LEN as usize) + 1);
        let first_ranges =
            tiles.map(expr!(|tile| first_above(&stops, tile * TILE_LEN, 0.into(), count.into())));
        let first_ranges = first_ranges.collect()?;
        Ok(self.indices(total).reading(ends).map(expr!(move |item| {
            let tile = item / TILE_LEN;
            let range = first_above(
                &stops,
                item,
                first_ranges.get_or(tile, 0),
                first_ranges.get_or(tile + 1, 0),
            );
            let items_left = stops.get_or(range, 0) - item;
            (range as u64, ends.get_or(range, Expr::whole(0)) as u64 - items_left)
        })))
    }
}

fn is_malformed<O: Integer>((begin, end): (Expr<O>, Expr<O>)) -> Expr<bool> {
    begin.is_below_zero() | end.lt(begin)
}

/// Returns where each range's items stop, and the number of items.
fn stops_of<O: Integer>(
    begins: DeviceSlice<'_, O>,
    ends: DeviceSlice<'_, O>,
) -> Result<(DeviceVec<u64>, usize)> {
    // A malformed range counts as endless, so that one number tells of both errors.
    let lens = begins
        .iter()
        .zip(ends)
        .map(|range| is_malformed(range).select(u64::MAX, (range.1 - range.0).cast::<u64>()));
    let stops = lens.scan(0, |a, b| a.saturating_add(b)).collect()?;
    let total = stops.len().checked_sub(1).map_or(Ok(0), |last| stops.read(last))?;
    if total <= MAX_LEN as u64 {
        return Ok((stops, total as usize));
    }
    let Some(at) = begins.iter().zip(ends).position(is_malformed)? else {
        let what = "the total length of the ranges".into();
        return Err(Error::TooLarge { what, value: total.into(), limit: MAX_LEN as u128 });
    };
    let (begin, end) = (begins.read(at)?, ends.read(at)?);
    let fault = if end < begin { "ends before it begins" } else { "begins below 0" };
    Err(Error::InvalidArgument(format!("range {at} is {begin:?}..{end:?}, which {fault}")))
}
