//! Builds the program for a sort by a user's key or comparison.

use smallvec::smallvec;

use super::call::{Call, Functions};
use super::item::ItemLayout;
use crate::closure::expr::graph::Graph;
use crate::closure::expr::plumbing::{Field, fields_of};
use crate::closure::expr::trace::trace;
use crate::closure::expr::{MAX_KEY_BYTES, Operand, Record, Value};
use crate::closure::job::{Sorted, Work};
use crate::closure::program::{Id, Ids, Op, Place, Write, Writes};
use crate::types::{Number, Type};
use crate::{Error, Method, Result, Segments, Sort, Stream};

/// The most bytes in an item of a merge sort. With wider items, a GPU thread would merge fewer than
/// three at once. If the compared fields do not fit, an item is only an index, and the comparison
/// reads the elements in place.
const MOST_MERGED_BYTES: usize = 36;

/// A traced sort order. The elements to be sorted are the graph's first input.
pub(crate) struct Ordering {
    graph: Graph,
    functions: Functions,
    /// The size of the key, or 0 for a sort by a comparison.
    key_bytes: usize,
    method: Method,
}

impl Ordering {
    pub(crate) fn run(
        self,
        stream: &Stream,
        len: usize,
        segments: Segments,
        sorted: Sorted<'_>,
    ) -> Result<()> {
        let Self { graph, functions, key_bytes, method } = self;
        let work = Work::Sort { key_bytes, method, sorted };
        Call { functions, outputs: Vec::new(), len, segments, work }.run(stream, &graph)
    }

    /// Traces a key. An item is the whole key as one little-endian unsigned number, so the key's
    /// last part has the lowest bytes.
    pub(crate) fn by_key<T: Record, K: Value, R: Operand<K>>(
        sort: &Sort<'_>,
        mut graph: Graph,
        key: impl FnOnce(T::Traced) -> R,
    ) -> Result<Self> {
        let element = graph.read(Place::Input(0), &fields_of::<T>()?);
        let mut parts = trace::<T, K, R>(&mut graph, sort.stream, &element, None, key);
        graph.keep_checks(&mut parts);
        let mut load = Writes::new();
        let mut key_bytes = 0;
        for (&part, field) in parts.iter().zip(fields_of::<K>()?).rev() {
            let node =
                push_rank(&mut graph, part, field.is_reversed != sort.descending, sort.nans_last);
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
        let functions = Functions { item_bytes, load, ..Functions::default() };
        Ok(Self { graph, functions, key_bytes, method: sort.method })
    }

    pub(crate) fn by_comparison<T: Record, R: Operand<bool>>(
        sort: &Sort<'_>,
        mut graph: Graph,
        goes_before: impl FnOnce(T::Traced, T::Traced) -> R,
    ) -> Result<Self> {
        if sort.nans_last {
            let why =
                "a sort by a comparison does not take `nans_last`: test `is_nan` in the closure";
            return Err(Error::InvalidArgument(why.into()));
        }
        if !matches!(sort.method, Method::Auto | Method::Merge) {
            return Err(Error::InvalidArgument(format!(
                "a sort by a comparison is a merge sort, and does not take `Method::{:?}`: use `by_key`",
                sort.method
            )));
        }
        let fields = fields_of::<T>()?;
        let operands = [Place::Left, Place::Right].map(|item| {
            let index = graph.push(Op::Field(item, 0), u32::TYPE);
            let index = graph.push(Op::Cast(index), u64::TYPE);
            graph.read(Place::Table(0, index), &fields)
        });
        let in_direction =
            |(a, b)| if sort.descending { goes_before(b, a) } else { goes_before(a, b) };
        let mut test = trace::<(T, T), bool, R>(
            &mut graph,
            sort.stream,
            &operands.concat(),
            None,
            in_direction,
        );
        graph.keep_checks(&mut test);
        graph.check()?;

        let index = graph.push(Op::Index, u64::TYPE);
        let mut load =
            smallvec![Write { node: graph.push(Op::Cast(index), u32::TYPE), output: 0, offset: 0 }];
        let item_bytes = carry_compared_fields(&mut graph, &fields, &operands, test[0], &mut load);
        let functions = Functions {
            item_bytes,
            load,
            test: smallvec![Write::truth(test[0])],
            ..Functions::default()
        };
        Ok(Self { graph, functions, key_bytes: 0, method: Method::Auto })
    }
}

/// Copies the fields that `test` reads into the item, after the index, and redirects `test` to read
/// them there. Does nothing if the fields do not fit. `operands` holds the nodes that read each
/// field of the left and the right element. Returns the size of an item.
fn carry_compared_fields(
    graph: &mut Graph,
    fields: &[Field],
    operands: &[Ids; 2],
    test: Id,
    load: &mut Writes,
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

/// Adds the nodes that convert `key` to an unsigned number with the same sort order.
fn push_rank(graph: &mut Graph, key: Id, is_descending: bool, nans_last: bool) -> Id {
    let key_type = graph.type_of(key);
    let unsigned = Type::unsigned(key_type.size);
    let bits = graph.push(Op::Reinterpret(key), unsigned);
    graph.push(Op::SortRank { bits, key: key_type.tag, is_descending, nans_last }, unsigned)
}
