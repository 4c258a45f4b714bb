//! The adaptors: the calls in the middle of a chain.

use super::chain::Chain;
use super::passes::PassKind;
use super::{All, EveryIndex, Iter, Kept, Segmented, Whole};
use crate::closure::expr::trace::trace;
use crate::closure::expr::{Operand, Value};
use crate::closure::job::ScanForm;
use crate::closure::lowering::fold::Purpose;
use crate::{DeviceSlice, Pod, Segments};

/// Adaptors. Each adaptor calls its closure immediately, and only once, to trace it.
impl<'a, T: Value, P, S> Iter<'a, T, P, S> {
    /// Replaces each item with the closure's result for that item.
    pub fn map<U: Value, R: Operand<U>>(
        self,
        closure: impl FnOnce(T::Traced) -> R + 'a,
    ) -> Iter<'a, U, P, S> {
        let mut chain = self.chain;
        chain.item =
            trace::<T, U, R>(&mut chain.graph, chain.stream, &chain.item, chain.is_kept, closure);
        Iter::new(chain)
    }

    /// Keeps the items for which the closure is true, in their order. Each kept item stays in its
    /// segment.
    pub fn filter<R: Operand<bool>>(
        self,
        closure: impl FnOnce(T::Traced) -> R + 'a,
    ) -> Iter<'a, T, Kept, S> {
        let mut chain = self.chain;
        let passes = trace::<T, bool, R>(
            &mut chain.graph,
            chain.stream,
            &chain.item,
            chain.is_kept,
            closure,
        )
        .pop();
        chain.keep_where(passes);
        Iter::new(chain)
    }

    /// An inclusive scan: replaces each item with the fold of `start`, all earlier items, and the
    /// item itself.
    ///
    /// The operator must be associative. The operator needs no identity, and need not commute: its left
    /// operand always comes from earlier items. After [`within`](Self::within), the scan restarts from
    /// `start` in each segment, and an item that is in no segment stays unchanged.
    ///
    /// Associativity is tried on a few numbers, for each field that is computed only from the same
    /// field of the two operands. An operator that fails is refused. The check cannot judge fields
    /// that depend on one another, or an operator with a variable, a loop or an index.
    ///
    /// A float that the operator only adds or only multiplies is accumulated in the same way as by
    /// the [built-in](crate::op) operators.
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
    /// The last scan of a chain is fused with `collect`, if the chain has no filter. Any other scan
    /// first writes its results to a temporary buffer.
    pub fn scan<R: Operand<T>>(
        self,
        start: T,
        operator: impl FnOnce(T::Traced, T::Traced) -> R + 'a,
    ) -> Self {
        self.add_scan(start, operator, ScanForm { is_exclusive: false, is_reversed: false })
    }

    /// Like [`scan`](Self::scan), but each result leaves out the item itself. The first item
    /// becomes `start`.
    pub fn exclusive_scan<R: Operand<T>>(
        self,
        start: T,
        operator: impl FnOnce(T::Traced, T::Traced) -> R + 'a,
    ) -> Self {
        self.add_scan(start, operator, ScanForm { is_exclusive: true, is_reversed: false })
    }

    /// Like [`scan`](Self::scan), but runs backwards from the end of the chain, or of each segment.
    /// The items keep their positions: each item becomes the fold of `start`, all later items, and
    /// the item itself. The operator's left operand comes from the later items.
    ///
    /// ```
    /// # let stream = rocprim::Device::best()?.stream()?;
    /// let rewards = stream.upload(&[4.0f32, 2.0, 8.0])?;
    /// // return[i] = reward[i] + 0.5 * return[i + 1]
    /// let steps = rewards.iter().map(|reward| (0.5f32, reward));
    /// let returns = steps.reverse_scan((1.0, 0.0), |p, q| (p.0 * q.0, p.1 * q.0 + q.1));
    /// assert_eq!(returns.map(|step| step.1).collect()?.to_vec()?, [7.0, 6.0, 8.0]);
    /// # Ok::<(), rocprim::Error>(())
    /// ```
    pub fn reverse_scan<R: Operand<T>>(
        self,
        start: T,
        operator: impl FnOnce(T::Traced, T::Traced) -> R + 'a,
    ) -> Self {
        self.add_scan(start, operator, ScanForm { is_exclusive: false, is_reversed: true })
    }

    /// Like [`reverse_scan`](Self::reverse_scan), but each result leaves out the item itself. The
    /// last item becomes `start`.
    pub fn reverse_exclusive_scan<R: Operand<T>>(
        self,
        start: T,
        operator: impl FnOnce(T::Traced, T::Traced) -> R + 'a,
    ) -> Self {
        self.add_scan(start, operator, ScanForm { is_exclusive: true, is_reversed: true })
    }

    /// Borrows a buffer until the chain ends. Later closures can then read the buffer, by an index or with
    /// [`get_or`](crate::Buffer::get_or), without a copy, even if its memory belongs to another
    /// library.
    pub fn reading<U: Pod>(mut self, buffer: impl Into<DeviceSlice<'a, U>>) -> Self {
        let view = buffer.into();
        let Chain { stream, graph, .. } = &mut self.chain;
        match view.span_on(stream, "the buffer of `reading`") {
            // SAFETY: the view is a shared borrow for `'a`, so nothing frees or writes its elements
            // during `'a`. The graph stays inside a chain that cannot outlive `'a`.
            Ok(span) => _ = unsafe { graph.push_borrowed(span, size_of::<U>()) },
            Err(error) => graph.fail(error),
        }
        self
    }

    fn add_scan<R: Operand<T>>(
        mut self,
        start: T,
        operator: impl FnOnce(T::Traced, T::Traced) -> R,
        form: ScanForm,
    ) -> Self {
        let fold = self.chain.trace_fold(start, operator, Purpose::Scan);
        self.chain.push_pass(fold, PassKind::Scan(form));
        self
    }
}

/// Adaptors that need an item at each index, and so must come before any filter.
impl<'a, T: Value, P, S> Iter<'a, T, P, S> {
    /// Pairs each item with the item at the same index of another chain or buffer, which must have
    /// the same length. The result has this chain's segments. The other chain may have segments
    /// only if this chain does.
    pub fn zip<U: Value, OtherS>(
        self,
        other: impl Into<Iter<'a, U, All, OtherS>>,
    ) -> Iter<'a, (T, U), All, S>
    where
        P: EveryIndex,
    {
        let mut chain = self.chain;
        chain.zip(other.into().chain);
        Iter::new(chain)
    }

    /// Pairs each item with its index, as `(index, item)`. The index counts from the start of the
    /// data, even within segments.
    pub fn enumerate(self) -> Iter<'a, (u64, T), All, S>
    where
        P: EveryIndex,
    {
        let mut chain = self.chain;
        chain.put_index_first();
        Iter::new(chain)
    }
}

impl<'a, T: Value, P> Iter<'a, T, P, Whole> {
    /// Sets the chain's segments. Later scans restart in each segment, and reductions give one
    /// result for each segment.
    pub fn within(self, segments: &'a Segments) -> Iter<'a, T, All, Segmented>
    where
        P: EveryIndex,
    {
        let mut chain = self.chain;
        chain.segments = Some(segments);
        if let Err(error) = chain.checked_segments() {
            chain.graph.fail(error);
        }
        Iter::new(chain)
    }
}
