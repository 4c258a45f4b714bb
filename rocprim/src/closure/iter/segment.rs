//! The adaptors that tell an item about its segment.

use super::chain::Chain;
use super::passes::PassKind;
use super::search::first_above;
use super::{Iter, Segmented};
use crate::closure::expr::trace::trace;
use crate::closure::expr::{Expr, Operand, Value};
use crate::closure::lowering::fold::Purpose;
use crate::closure::program::{Id, Op};
use crate::segments::Bounds;
use crate::types::Number;
use crate::{DeviceVec, Segments, traced};

/// The segment of an item that is in no segment.
const NO_SEGMENT: u64 = u64::MAX;

impl<'a, T: Value, P> Iter<'a, T, P, Segmented> {
    /// Pairs each item with the number of its segment, as `(segment, item)`. An item that is in no
    /// segment gets `u64::MAX`.
    ///
    /// ```
    /// # let stream = rocprim::Device::best()?.stream()?;
    /// let groups = rocprim::Segments::from_offsets(&stream, &[0u32, 2, 2, 3])?;
    /// let numbers = stream.indices(3).within(&groups).with_segment().map(|(group, _)| group);
    /// assert_eq!(numbers.collect()?.to_vec()?, [0, 0, 2]);
    /// # Ok::<(), rocprim::Error>(())
    /// ```
    pub fn with_segment(self) -> Iter<'a, (u64, T), P, Segmented> {
        let mut chain = self.chain;
        let segment = chain.push_segment_number();
        chain.item.insert(0, segment);
        Iter::new(chain)
    }
}

impl<'a, T: Value, P, S> Iter<'a, T, P, S> {
    /// Pairs each item with a total, as `(item, total)`. The total is the fold of `start` and the
    /// `value` of each item of the segment, or of the whole chain if it has no segments. An item that
    /// is in no segment gets `start`. The operator follows the rules of [`scan`](Self::scan).
    ///
    /// ```
    /// # let stream = rocprim::Device::best()?.stream()?;
    /// let (x, rows) = (stream.upload(&[1.0f32, 1.0, 0.0, -200.0])?, rocprim::Segments::rows(2, 2)?);
    /// let softmax = x.iter().within(&rows)
    ///     .with_total(f32::NEG_INFINITY, |x| x, |a, b| a.max(b)).map(|(x, top)| (x - top).exp())
    ///     .with_total(0.0, |w| w, |a, b| a + b).map(|(w, sum)| w / sum)
    ///     .collect()?;
    /// assert_eq!(softmax.to_vec()?, [0.5, 0.5, 1.0, 0.0]);
    /// # Ok::<(), rocprim::Error>(())
    /// ```
    ///
    /// A chain that ends with a reduction, or with an unfiltered `collect`, is one kernel. That kernel
    /// reads a segment of up to 8192 numbers once, and a longer segment once for each total. The kernel
    /// takes up to 8 totals, and segments that have no gaps, similar lengths, and at most 2¹⁶ items
    /// each. The limit is 2²⁰ items for 128 segments or more, or on the host for 8 or more. The limit is
    /// 8192 if an operator does not commute. In any other chain, each total is a pass of its own, which
    /// writes to a temporary buffer.
    pub fn with_total<U: Value, V: Operand<U>, R: Operand<U>>(
        self,
        start: U,
        value: impl FnOnce(T::Traced) -> V + 'a,
        operator: impl FnOnce(U::Traced, U::Traced) -> R + 'a,
    ) -> Iter<'a, (T, U), P, S> {
        let mut chain = self.chain;
        let has_checks = chain.graph.keep_checks(&mut chain.item);
        let item = chain.item.clone();
        let carried = item.iter().copied().chain(chain.is_kept).collect();
        let segment = chain.push_segment_number();

        chain.item = trace::<T, U, V>(&mut chain.graph, chain.stream, &item, chain.is_kept, value);
        let fold = chain.trace_fold(start, operator, Purpose::Reduction);
        chain.push_pass(fold, PassKind::Total { segment, carried });
        chain.graph.checks.extend(item.first().copied().filter(|_| has_checks));
        if chain.segments.is_some_and(|segments| !segments.cover(chain.len)) {
            let arguments = [&[segment], &chain.item[..]].concat();
            let or_start =
                |(segment, total): (Expr<u64>, _)| segment.eq(NO_SEGMENT).select::<U>(start, total);
            chain.item =
                trace::<(u64, U), U, _>(&mut chain.graph, chain.stream, &arguments, None, or_start);
        }
        chain.item.insert_from_slice(0, &item);
        Iter::new(chain)
    }
}

impl Chain<'_> {
    /// Adds the nodes that give the number of each item's segment.
    fn push_segment_number(&mut self) -> Id {
        let (segments, len) = (self.segments, self.len);
        let index = self.graph.push(Op::Index, u64::TYPE);
        let number =
            |index| segments.map_or(Expr::constant(0), |segments| segment_of(index, segments, len));
        let traced = trace::<u64, u64, _>(&mut self.graph, self.stream, &[index], None, number);
        traced.first().copied().unwrap_or_default()
    }
}

fn segment_of(index: Expr<u64>, segments: &Segments, len: usize) -> Expr<u64> {
    let count = segments.len() as u64;
    let (segment, begin) = match segments.bounds() {
        Bounds::Rows { stride } => {
            let stride = stride.clamp(1, len.max(1));
            // A division of 32 bits is several times as quick.
            let row = match u32::try_from(len) {
                Ok(_) => (index.cast::<u32>() / stride as u32).cast(),
                Err(_) => index / stride as u64,
            };
            if segments.cover(len) {
                return row;
            }
            let is_past_row = (index - row * stride as u64).ge(segments.longest() as u64);
            (is_past_row.select(count, row), Expr::constant(0))
        }
        Bounds::Offsets { offsets, first_end } => {
            let segment = segment_ending_after(index, offsets, first_end as u32, count as u32);
            (segment.cast(), offsets.get_or(segment, 0).cast())
        }
    };
    if segments.cover(len) {
        return segment;
    }
    (segment.lt(count) & index.ge(begin)).select(segment, NO_SEGMENT)
}

/// The first of `count` segments that ends after `index`, or `count`.
#[traced]
fn segment_ending_after(
    index: Expr<u64>,
    offsets: &DeviceVec<u32>,
    first_end: u32,
    count: u32,
) -> Expr<u32> {
    first_above(offsets, index, first_end.into(), first_end + count) - first_end
}
