//! Sorts by a user's key, or by a user's comparison.

use super::expr::graph::Graph;
use super::expr::{Operand, Record, Value};
use super::job::Sorted;
use super::lowering::ordering::Ordering;
use crate::{DeviceSlice, DeviceSliceMut, DeviceVec, Error, Integer, Result, Segments, Sort};

/// Sorts by [closures](mod@crate::expr). These sorts are stable, take any [`Record`](trait@Record), and
/// sort at most [`Segments::LIMIT`] elements. They need scratch for a copy of the elements, and for
/// up to twice the size of the keys.
///
/// ```
/// # use std::cmp::Reverse;
/// # let stream = rocprim::Device::best()?.stream()?;
/// let mut points = stream.upload(&[[1i32, 5], [-3, 5], [2, 9]])?;
/// stream.sort().by_key(&mut points, |[x, y]| (Reverse(y), x))?;
/// assert_eq!(points.to_vec()?, [[2, 9], [-3, 5], [1, 5]]);
///
/// stream.sort().by(&mut points, |a, b| a[0].abs().lt(b[0].abs()))?;
/// assert_eq!(points.to_vec()?, [[1, 5], [2, 9], [-3, 5]]);
/// # Ok::<(), rocprim::Error>(())
/// ```
///
/// # Errors
/// The errors listed on [`Iter`](crate::iter::Iter). [`Error::InvalidArgument`] if the sort has a
/// bit range. A sort by a comparison also gives that error with `nans_last`, or with a
/// [`Method`](crate::Method) other than `Auto` and `Merge`. An argsort can also give the errors of
/// [`indices`](Self::indices).
impl Sort<'_> {
    /// Sorts in place by the key that the closure gives. For keys that are in a buffer already, see
    /// [`pairs`](Self::pairs).
    ///
    /// A key is a number, or a tuple, an array or a record of keys. Its first part is the most
    /// significant. A part wrapped in [`Reverse`](std::cmp::Reverse) sorts in the opposite
    /// direction. Numbers are ordered as in any [`Sort`]. A NaN that the closure computes is the
    /// type's `NAN`, which is above every number.
    ///
    /// The call costs one sort of pairs for each 8 bytes of the key. It waits only where a sort of
    /// pairs waits.
    pub fn by_key<'e, T: Record, K: Value, R: Operand<K>>(
        &self,
        elements: impl Into<DeviceSliceMut<'e, T>>,
        key: impl FnOnce(T::Traced) -> R,
    ) -> Result<()> {
        self.sort_elements(elements.into(), |graph| Ordering::by_key::<T, K, R>(self, graph, key))
    }

    /// Sorts in place by a comparison, which says whether its first operand goes before its second.
    /// The call uses a merge sort, and does not wait.
    ///
    /// If the comparison is not a strict weak order, the resulting order is unspecified, but each
    /// segment still holds the same elements. For example, `lt` is not a strict weak order on
    /// floats that include a NaN.
    pub fn by<'e, T: Record, R: Operand<bool>>(
        &self,
        elements: impl Into<DeviceSliceMut<'e, T>>,
        goes_before: impl FnOnce(T::Traced, T::Traced) -> R,
    ) -> Result<()> {
        self.sort_elements(elements.into(), |graph| {
            Ordering::by_comparison::<T, R>(self, graph, goes_before)
        })
    }

    /// The argsort form of [`by_key`](Self::by_key). The result has the same meaning as that of
    /// [`indices`](Self::indices).
    pub fn indices_by_key<'e, T: Record, K: Value, R: Operand<K>>(
        &self,
        elements: impl Into<DeviceSlice<'e, T>>,
        key: impl FnOnce(T::Traced) -> R,
    ) -> Result<DeviceVec<u32>> {
        let elements = elements.into();
        self.segments_to_sort(elements.len())?;
        self.stream
            .produce(elements.len(), |indices| self.indices_by_key_into(elements, key, indices))
    }

    /// Like [`indices_by_key`](Self::indices_by_key), but writes to a buffer of any integer type.
    pub fn indices_by_key_into<'e, 'i, T: Record, K: Value, R: Operand<K>, I: Integer>(
        &self,
        elements: impl Into<DeviceSlice<'e, T>>,
        key: impl FnOnce(T::Traced) -> R,
        indices: impl Into<DeviceSliceMut<'i, I>>,
    ) -> Result<()> {
        self.sort_indices(elements.into(), indices.into(), |graph| {
            Ordering::by_key::<T, K, R>(self, graph, key)
        })
    }

    /// The argsort form of [`by`](Self::by). The result has the same meaning as that of
    /// [`indices`](Self::indices).
    pub fn indices_by<'e, T: Record, R: Operand<bool>>(
        &self,
        elements: impl Into<DeviceSlice<'e, T>>,
        goes_before: impl FnOnce(T::Traced, T::Traced) -> R,
    ) -> Result<DeviceVec<u32>> {
        let elements = elements.into();
        self.segments_to_sort(elements.len())?;
        self.stream
            .produce(elements.len(), |indices| self.indices_by_into(elements, goes_before, indices))
    }

    /// Like [`indices_by`](Self::indices_by), but writes to a buffer of any integer type.
    pub fn indices_by_into<'e, 'i, T: Record, R: Operand<bool>, I: Integer>(
        &self,
        elements: impl Into<DeviceSlice<'e, T>>,
        goes_before: impl FnOnce(T::Traced, T::Traced) -> R,
        indices: impl Into<DeviceSliceMut<'i, I>>,
    ) -> Result<()> {
        self.sort_indices(elements.into(), indices.into(), |graph| {
            Ordering::by_comparison::<T, R>(self, graph, goes_before)
        })
    }
}

impl Sort<'_> {
    fn segments_to_sort(&self, len: usize) -> Result<Segments> {
        if self.bits.is_some() {
            let why = "a sort by a closure takes no bit range: shift and mask its key";
            return Err(Error::InvalidArgument(why.into()));
        }
        Error::check_narrow("the number of elements to sort by a closure", len)?;
        Segments::of_call(self.segments, self.stream, len)
    }

    fn sort_elements<T: Record>(
        &self,
        mut elements: DeviceSliceMut<'_, T>,
        trace_order: impl FnOnce(Graph) -> Result<Ordering>,
    ) -> Result<()> {
        let (len, size) = (elements.len(), size_of::<T>());
        let segments = self.segments_to_sort(len)?;
        let mut graph = Graph::default();
        // SAFETY: `elements` is borrowed for this whole call, and the graph is dropped within the
        // call. The only write is the sort's own, and a back end finishes running the closure
        // before it moves any element.
        unsafe { graph.push_borrowed(elements.span_on(self.stream, "elements")?, size) };
        let ordering = trace_order(graph)?;
        let elements = elements.span_mut_on(self.stream, "elements")?;
        if size == 0 {
            return Ok(());
        }
        ordering.run(self.stream, len, segments, Sorted::Elements { elements, size })
    }

    fn sort_indices<T: Record, I: Integer>(
        &self,
        elements: DeviceSlice<'_, T>,
        mut indices: DeviceSliceMut<'_, I>,
        trace_order: impl FnOnce(Graph) -> Result<Ordering>,
    ) -> Result<()> {
        let len = elements.len();
        let segments = self.segments_to_sort(len)?;
        segments.check_cover("elements", len)?;
        I::TYPE.check_holds(segments.longest().saturating_sub(1))?;
        let mut graph = Graph::default();
        // SAFETY: `elements` is a shared borrow for this whole call, so nothing frees or writes the
        // elements. The graph is dropped within the call.
        unsafe { graph.push_borrowed(elements.span_on(self.stream, "elements")?, size_of::<T>()) };
        let ordering = trace_order(graph)?;
        let indices = indices.results_on(self.stream, "indices", ("elements", len))?;
        ordering.run(self.stream, len, segments, Sorted::Indices(indices))
    }
}
