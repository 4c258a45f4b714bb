//! The steps in the middle of a chain.

use super::chain::{Chain, Scan};
use super::fold::{Fold, Purpose, TracedOperator};
use super::{All, Iter, Kept, Segmented, Whole};
use crate::backend::program::{Binary, Op, Place};
use crate::element::sealed::Number;
use crate::expr::item::ItemLayout;
use crate::expr::trace::{trace, trace_value};
use crate::expr::{MAX_ACCUMULATOR_BYTES, Operand, Value};
use crate::{DeviceSlice, Error, Pod, Segments};

/// Adaptors. Each runs its closure at once, and once, to trace it.
impl<'a, T: Value, P, S> Iter<'a, T, P, S> {
    /// Replaces each item by what the closure gives for it.
    pub fn map<U: Value, R: Operand<U>>(
        self,
        closure: impl FnOnce(T::Traced) -> R + 'a,
    ) -> Iter<'a, U, P, S> {
        let mut chain = self.chain;
        chain.item = trace::<T, U, R>(&mut chain.graph, chain.stream, &chain.item, closure);
        Iter::new(chain)
    }

    /// Keeps the items for which the closure is true, in their order. They keep their segments.
    pub fn filter<R: Operand<bool>>(
        self,
        closure: impl FnOnce(T::Traced) -> R + 'a,
    ) -> Iter<'a, T, Kept, S> {
        let mut chain = self.chain;
        let passes =
            trace::<T, bool, R>(&mut chain.graph, chain.stream, &chain.item, closure).pop();
        chain.is_kept = match (chain.is_kept, passes) {
            (Some(earlier), Some(passes)) => {
                Some(chain.graph.push(Op::Binary(Binary::And, earlier, passes), u8::TYPE))
            }
            _ => passes,
        };
        Iter::new(chain)
    }

    /// Replaces each item by the fold of `start` and all the items up to it, itself included.
    ///
    /// The operator must be associative, and a simple one that is not is refused. It needs no identity, and need not
    /// commute: its left operand always comes from earlier items. After [`within`](Self::within) the scan begins again
    /// from `start` in each segment, and an item in none stays as it is.
    ///
    /// A float that the operator only adds or only multiplies is accumulated as by the [built-in](crate::op) operators.
    ///
    /// ```
    /// # let stream = rocprim::Device::best()?.stream()?;
    /// let (a, b) = (stream.upload(&[0.5f32, 0.5, 2.0])?, stream.upload(&[4.0f32, 1.0, 1.0])?);
    /// // h[i] = a[i] * h[i - 1] + b[i]
    /// let steps = a.iter().zip(&b).scan((1.0, 0.0), |p, q| (p.0 * q.0, p.1 * q.0 + q.1));
    /// assert_eq!(steps.map(|step| step.1).collect()?.to_vec()?, [4.0, 3.0, 7.0]);
    /// # Ok::<(), rocprim::Error>(())
    /// ```
    ///
    /// The last scan of a chain is fused with a `collect` that has no filter. Any other first writes its results
    /// to a new buffer.
    pub fn scan<R: Operand<T>>(
        self,
        start: T,
        operator: impl FnOnce(T::Traced, T::Traced) -> R + 'a,
    ) -> Self {
        self.add_scan(start, operator, false)
    }

    /// As [`scan`](Self::scan), of the items before each. The first gets `start`.
    pub fn exclusive_scan<R: Operand<T>>(
        self,
        start: T,
        operator: impl FnOnce(T::Traced, T::Traced) -> R + 'a,
    ) -> Self {
        self.add_scan(start, operator, true)
    }

    /// Borrows a buffer until the chain ends. Later closures can then read it with
    /// [`get_or`](crate::Buffer::get_or) where it is, even if it is another library's.
    pub fn reading<U: Pod>(mut self, buffer: impl Into<DeviceSlice<'a, U>>) -> Self {
        let view = buffer.into();
        let Chain { stream, graph, .. } = &mut self.chain;
        match view.span_on(stream, "the buffer of `reading`") {
            // SAFETY: the view is a shared borrow for `'a`, and the graph is a part of a chain of that lifetime.
            Ok(span) => _ = unsafe { graph.push_borrowed(span, size_of::<U>()) },
            Err(error) => graph.fail(error),
        }
        self
    }

    fn add_scan<R: Operand<T>>(
        mut self,
        start: T,
        operator: impl FnOnce(T::Traced, T::Traced) -> R,
        is_exclusive: bool,
    ) -> Self {
        let fold = self.trace_fold(start, operator, Purpose::Scan);
        let Chain { graph, item, scans, segments, .. } = &mut self.chain;
        let layout = ItemLayout::of_nodes(graph, item);
        *item = graph.read(Place::Scan(scans.len() as u32), &layout.fields);
        scans.push(Scan { fold, layout, segments: *segments, is_exclusive });
        self
    }

    /// The fold of the items that are kept.
    pub(super) fn trace_fold<R: Operand<T>>(
        &mut self,
        start: impl Operand<T>,
        operator: impl FnOnce(T::Traced, T::Traced) -> R,
        purpose: Purpose,
    ) -> Fold {
        let Chain { stream, graph, item, is_kept, .. } = &mut self.chain;
        let layout = ItemLayout::of_nodes(graph, item);
        let what = "the size in bytes of a scan's or a reduction's value";
        graph.unless_failed(Error::check_limit(
            what,
            layout.bytes as u128,
            MAX_ACCUMULATOR_BYTES as u128,
        ));

        let start = trace_value::<T>(graph, stream, start);
        let [left, right] =
            [Place::Left, Place::Right].map(|place| graph.read(place, &layout.fields));
        let operands = [&left[..], &right[..]].concat();
        let combined = trace::<(T, T), T, R>(graph, stream, &operands, |(a, b)| operator(a, b));
        let traced =
            TracedOperator { item: item.clone(), is_kept: *is_kept, start, left, right, combined };
        let fold = graph.check().and_then(|()| Fold::of(graph, &traced, purpose));
        graph.unless_failed(fold)
    }
}

/// Adaptors that need an item at each index, and so come before a filter.
impl<'a, T: Value, S> Iter<'a, T, All, S> {
    /// Pairs each item with that of another chain, or a buffer, of the same length. The result has this chain's
    /// segments, so the other may have some only if this one does.
    pub fn zip<U: Value, OtherS>(
        self,
        other: impl Into<Iter<'a, U, All, OtherS>>,
    ) -> Iter<'a, (T, U), All, S> {
        let mut chain = self.chain;
        chain.zip(other.into().chain);
        Iter::new(chain)
    }

    /// Puts its index before each item. That counts from the start of the data, within segments too.
    pub fn enumerate(self) -> Iter<'a, (u64, T), All, S> {
        let mut chain = self.chain;
        let index = chain.graph.push(Op::Index, u64::TYPE);
        chain.item.insert(0, index);
        Iter::new(chain)
    }
}

impl<'a, T: Value> Iter<'a, T, All, Whole> {
    /// From here on, scans restart in each segment, and reductions give a result for each.
    pub fn within(self, segments: &'a Segments) -> Iter<'a, T, All, Segmented> {
        let mut chain = self.chain;
        chain.segments = Some(segments);
        if let Err(error) = chain.checked_segments() {
            chain.graph.fail(error);
        }
        Iter::new(chain)
    }
}
