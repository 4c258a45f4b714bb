//! Sorts by a user's key, or by a user's comparison.

use crate::backend::jobs::{Sorted, Work};
use crate::backend::order::Order;
use crate::backend::program::{Binary, Id, Op, Place, Write};
use crate::element::sealed::Number;
use crate::element::{Kind, Type};
use crate::expr::call::{Call, Functions};
use crate::expr::graph::Graph;
use crate::expr::item::ItemLayout;
use crate::expr::plumbing::{Field, fields_of};
use crate::expr::trace::trace;
use crate::expr::{MAX_KEY_BYTES, Operand, Record, Value};
use crate::{
    DeviceSlice, DeviceSliceMut, DeviceVec, Error, Integer, Method, Result, Segments, Sort,
};

/// With wider items than this, a GPU's thread would merge fewer than three at once. An item is then only an index,
/// and the comparison reads the elements where they are.
const MOST_MERGED_BYTES: usize = 36;

/// A traced order of some elements, which are its graph's first input.
struct Ordering {
    graph: Graph,
    item_bytes: usize,
    functions: Functions,
    /// `None` for a comparison.
    key_bytes: Option<usize>,
}

/// Sorts by [closures](crate::expr). They are stable, take any [`Record`](trait@Record), and sort at most
/// [`Segments::LIMIT`] elements. The scratch is up to twice the size of the keys, and a copy of the elements.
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
/// Those listed on [`Iter`](crate::iter::Iter), and [`Error::InvalidArgument`] with a bit range, or a comparison with
/// `nans_last` or with a [`Method`] other than `Auto` and `Merge`. An argsort has
/// those of [`indices`](Self::indices) too.
impl Sort<'_> {
    /// Sorts in place by the key that the closure gives.
    ///
    /// A key is a number, or a tuple, an array or a record of keys, whose first part counts most. A part in
    /// [`Reverse`](std::cmp::Reverse) sorts from the greatest. Numbers order as in any [`Sort`]. A NaN
    /// that the closure computes is the type's `NAN`, which is above every number. It costs a sort of
    /// pairs for each 8 bytes of the key, and waits only where that does.
    pub fn by_key<'e, T: Record, K: Value, R: Operand<K>>(
        &self,
        elements: impl Into<DeviceSliceMut<'e, T>>,
        key: impl FnOnce(T::Traced) -> R,
    ) -> Result<()> {
        self.sort_elements(elements.into(), |graph| self.trace_key::<T, K, R>(graph, key))
    }

    /// Sorts in place by a comparison, which says whether its first operand goes before its second. It is a merge
    /// sort, and does not wait.
    ///
    /// If the comparison is not a strict weak order, as `lt` of floats with a NaN is not, the order is unspecified.
    /// Each segment still holds the elements that it held.
    pub fn by<'e, T: Record, R: Operand<bool>>(
        &self,
        elements: impl Into<DeviceSliceMut<'e, T>>,
        goes_before: impl FnOnce(T::Traced, T::Traced) -> R,
    ) -> Result<()> {
        self.sort_elements(elements.into(), |graph| {
            self.trace_comparison::<T, R>(graph, goes_before)
        })
    }

    /// The argsort of [`by_key`](Self::by_key), as from [`indices`](Self::indices).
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

    /// As [`indices_by_key`](Self::indices_by_key), to a buffer of any integer type.
    pub fn indices_by_key_into<'e, 'i, T: Record, K: Value, R: Operand<K>, I: Integer>(
        &self,
        elements: impl Into<DeviceSlice<'e, T>>,
        key: impl FnOnce(T::Traced) -> R,
        indices: impl Into<DeviceSliceMut<'i, I>>,
    ) -> Result<()> {
        self.sort_indices(elements.into(), indices.into(), |graph| {
            self.trace_key::<T, K, R>(graph, key)
        })
    }

    /// The argsort of [`by`](Self::by), as from [`indices`](Self::indices).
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

    /// As [`indices_by`](Self::indices_by), to a buffer of any integer type.
    pub fn indices_by_into<'e, 'i, T: Record, R: Operand<bool>, I: Integer>(
        &self,
        elements: impl Into<DeviceSlice<'e, T>>,
        goes_before: impl FnOnce(T::Traced, T::Traced) -> R,
        indices: impl Into<DeviceSliceMut<'i, I>>,
    ) -> Result<()> {
        self.sort_indices(elements.into(), indices.into(), |graph| {
            self.trace_comparison::<T, R>(graph, goes_before)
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
        // SAFETY: the view outlives the graph, and a back end is done reading the elements before it moves them.
        unsafe { graph.push_borrowed(elements.span_on(self.stream, "elements")?, size) };
        let ordering = trace_order(graph)?;
        let elements = elements.span_mut_on(self.stream, "elements")?;
        if size == 0 {
            return Ok(());
        }
        self.run_ordering(ordering, len, segments, Sorted::Elements { elements, size })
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
        // SAFETY: the view outlives the graph.
        unsafe { graph.push_borrowed(elements.span_on(self.stream, "elements")?, size_of::<T>()) };
        let ordering = trace_order(graph)?;
        let indices = indices.results_on(self.stream, "indices", ("elements", len))?;
        self.run_ordering(ordering, len, segments, Sorted::Indices(indices))
    }

    fn run_ordering(
        &self,
        ordering: Ordering,
        len: usize,
        segments: Segments,
        sorted: Sorted<'_>,
    ) -> Result<()> {
        let Ordering { graph, item_bytes, functions, key_bytes } = ordering;
        let work = match key_bytes {
            Some(key_bytes) => Work::SortByKey { key_bytes, method: self.method, sorted },
            None => Work::SortBy { sorted },
        };
        Call { item_bytes, functions, outputs: Vec::new(), len, segments, work }
            .run(self.stream, &graph)
    }

    /// An item is the key as one unsigned number, so its last part has the lowest bytes.
    fn trace_key<T: Record, K: Value, R: Operand<K>>(
        &self,
        mut graph: Graph,
        key: impl FnOnce(T::Traced) -> R,
    ) -> Result<Ordering> {
        let element = graph.read(Place::Input(0), &fields_of::<T>()?);
        let parts = trace::<T, K, R>(&mut graph, self.stream, &element, key);
        let mut load = Vec::new();
        let mut key_bytes = 0;
        for (&part, field) in parts.iter().zip(fields_of::<K>()?).rev() {
            let node =
                push_rank(&mut graph, part, field.is_reversed != self.descending, self.nans_last);
            load.push(Write { node, output: 0, offset: key_bytes as u32 });
            key_bytes += field.ty.size;
        }
        Error::check_limit(
            "the size in bytes of a sort's key",
            key_bytes as u128,
            MAX_KEY_BYTES as u128,
        )?;
        graph.check()?;
        let key_bytes = key_bytes.max(1);
        let item_bytes = key_bytes.next_multiple_of(size_of::<u64>());
        Ok(Ordering {
            graph,
            item_bytes,
            functions: Functions { load, ..Functions::default() },
            key_bytes: Some(key_bytes),
        })
    }

    fn trace_comparison<T: Record, R: Operand<bool>>(
        &self,
        mut graph: Graph,
        goes_before: impl FnOnce(T::Traced, T::Traced) -> R,
    ) -> Result<Ordering> {
        if self.nans_last {
            let why =
                "a sort by a comparison does not take `nans_last`: test `is_nan` in the closure";
            return Err(Error::InvalidArgument(why.into()));
        }
        if !matches!(self.method, Method::Auto | Method::Merge) {
            return Err(Error::InvalidArgument(format!(
                "a sort by a comparison is a merge sort, and does not take `Method::{:?}`: use `by_key`",
                self.method
            )));
        }
        let fields = fields_of::<T>()?;
        let operands = [Place::Left, Place::Right].map(|item| {
            let index = graph.push(Op::Field(item, 0), u32::TYPE);
            let index = graph.push(Op::Cast(index), u64::TYPE);
            graph.read(Place::Table(0, index), &fields)
        });
        let in_direction =
            |(a, b)| if self.descending { goes_before(b, a) } else { goes_before(a, b) };
        let test =
            trace::<(T, T), bool, R>(&mut graph, self.stream, &operands.concat(), in_direction);
        graph.check()?;

        let index = graph.push(Op::Index, u64::TYPE);
        let mut load =
            vec![Write { node: graph.push(Op::Cast(index), u32::TYPE), output: 0, offset: 0 }];
        let item_bytes = carry_compared_fields(&mut graph, &fields, &operands, test[0], &mut load);
        let functions =
            Functions { load, test: vec![Write::truth(test[0])], ..Functions::default() };
        Ok(Ordering { graph, item_bytes, functions, key_bytes: None })
    }
}

/// Puts the fields that `test` reads after the index in an item, if they fit, and has it read them there. The
/// `operands` are its nodes for each field, of the left and the right element. Gives the size of an item.
fn carry_compared_fields(
    graph: &mut Graph,
    fields: &[Field],
    operands: &[Vec<Id>; 2],
    test: Id,
    load: &mut Vec<Write>,
) -> usize {
    const INDEX_BYTES: usize = size_of::<u32>();
    let is_needed = graph.needed_by([test]);
    let is_compared =
        |&field: &usize| operands.iter().any(|nodes| is_needed[nodes[field] as usize]);
    let compared: Vec<usize> = (0..fields.len()).filter(is_compared).collect();
    let carried = ItemLayout::packed(compared.iter().map(|&field| fields[field].ty));
    if INDEX_BYTES + carried.bytes > MOST_MERGED_BYTES {
        return INDEX_BYTES;
    }
    for (&field, in_item) in compared.iter().zip(&carried.fields) {
        let offset = (INDEX_BYTES + in_item.offset) as u32;
        let node = graph.read(Place::Input(0), &[fields[field]])[0];
        load.push(Write { node, output: 0, offset });
        for (nodes, item) in operands.iter().zip([Place::Left, Place::Right]) {
            graph.nodes[nodes[field] as usize].op = Op::Field(item, offset);
        }
    }
    INDEX_BYTES + carried.bytes
}

/// The steps of [`Order::rank`]: an unsigned number that sorts as `key` does.
fn push_rank(graph: &mut Graph, key: Id, is_descending: bool, nans_last: bool) -> Id {
    let ty = graph.type_of(key);
    let (unsigned, order) = (Type::unsigned(ty.size), Order::new(ty, false));
    let sign = 1 << (ty.bits() - 1);
    let bits = graph.push(Op::Reinterpret(key), unsigned);
    let mut rank = match ty.kind {
        Kind::Unsigned => bits,
        Kind::Signed => graph.push_with_constant(Binary::Xor, bits, sign),
        Kind::Float(_) => {
            // The bits of -0 are not above the sign bit, so it gets the rank of +0.
            let sign_bit = graph.push(Op::Constant(sign), unsigned);
            let is_below_zero = graph.push(Op::Binary(Binary::Less, sign_bit, bits), u8::TYPE);
            let if_below = graph.push_with_constant(Binary::Xor, bits, order.all);
            let otherwise = graph.push_with_constant(Binary::Or, bits, sign);
            graph.push(Op::Select(is_below_zero, if_below, otherwise), unsigned)
        }
    };
    if is_descending {
        rank = graph.push_with_constant(Binary::Xor, rank, order.all);
    }
    if !ty.is_float() || !nans_last {
        return rank;
    }
    let infinity = graph.push(Op::Constant(order.infinity), unsigned);
    let magnitude = graph.push_with_constant(Binary::And, bits, order.magnitude);
    let is_nan = graph.push(Op::Binary(Binary::Less, infinity, magnitude), u8::TYPE);
    let nan_rank = graph.push(Op::Constant(order.all), unsigned);
    graph.push(Op::Select(is_nan, nan_rank, rank), unsigned)
}
