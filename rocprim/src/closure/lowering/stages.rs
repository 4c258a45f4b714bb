//! Lowers a chain with totals to one kernel, which keeps a segment's items at hand from one total to
//! the next.

use rustc_hash::FxHashMap;

use super::call::Functions;
use super::fold::Fold;
use super::item::ItemLayout;
use crate::closure::expr::graph::Graph;
use crate::closure::program::{Id, Op, Place, Stage, Write};
use crate::{Backend, Segments};

/// The kernel has shared memory for an accumulator of each warp, at each stage.
const MOST_STAGES: usize = 8;
const MOST_ACCUMULATOR_BYTES: usize = 64;
/// A segment gets one block. Past this length, only many segments keep a GPU busy.
const LONGEST_OF_FEW: usize = 1 << 16;
const MANY_SEGMENTS: usize = 128;
/// The host back end gives a segment one thread.
const MANY_SEGMENTS_ON_HOST: usize = 8;
const LONGEST_OF_MANY: usize = 1 << 20;
/// If an operator does not commute, a thread takes consecutive items. In a longer segment, the threads
/// of a warp would read too far apart.
const LONGEST_IN_ORDER: usize = 1 << 13;
/// Every segment gets as many threads as the longest needs. The threads may have room for this many
/// times the items, or for `FREE_ROOM` items.
const MOST_ROOM_PER_ITEM: usize = 8;
const FREE_ROOM: usize = 1 << 18;

/// One fold of each segment, as nodes of a graph.
pub(crate) struct TracedStage<'a> {
    pub fold: &'a Fold,
    /// Every node from before the fold that the fold, or any later step, may need.
    pub carried: &'a [Id],
    /// The nodes from which later steps read the total.
    pub total: &'a [Id],
}

/// How the chain ends.
pub(crate) enum Ending<'a> {
    /// With these nodes for each item.
    Items(&'a [Id]),
    /// With the last stage's accumulator for each segment.
    Reduction,
}

/// Whether one kernel is likely to be quicker than a pass for each stage.
pub(crate) fn suit_one_kernel(
    backend: Backend,
    stages: &[TracedStage<'_>],
    segments: &Segments,
    len: usize,
) -> bool {
    let many = if backend == Backend::Host { MANY_SEGMENTS_ON_HOST } else { MANY_SEGMENTS };
    let (count, longest) = (segments.len(), segments.longest());
    let most_len = match stages.iter().all(|stage| stage.fold.commutes()) {
        false => LONGEST_IN_ORDER,
        true if count < many => LONGEST_OF_FEW,
        true => LONGEST_OF_MANY,
    };
    let fits = |stage: &TracedStage<'_>| stage.fold.accumulator.bytes <= MOST_ACCUMULATOR_BYTES;
    segments.cover(len)
        && longest <= most_len
        && count * longest <= FREE_ROOM.max(MOST_ROOM_PER_ITEM * len)
        && stages.len() <= MOST_STAGES
        && stages.iter().all(fits)
}

/// The functions of the kernel, apart from `store`, which reads the last item at [`Place::Left`].
/// Returns `None` if a step needs a pass that its stage does not supply, as after a `zip` of two chains
/// with totals. There must be a stage.
pub(crate) fn lower(
    graph: &mut Graph,
    traced: &[TracedStage<'_>],
    ending: Ending<'_>,
) -> Option<Functions> {
    let first = ItemLayout::of_nodes(graph, traced[0].carried);
    let mut functions = Functions {
        load: first.writes(traced[0].carried),
        item_bytes: first.bytes,
        ..Functions::default()
    };
    for (number, stage) in traced.iter().enumerate() {
        let layout = ItemLayout::of_nodes(graph, stage.carried);
        let item = graph.read(Place::Left, &layout.fields);
        let mut replacements: FxHashMap<Id, Id> = stage.carried.iter().copied().zip(item).collect();
        let value = graph.substitute(&stage.fold.load, &replacements);

        let accumulator = graph.read(Place::Right, &stage.fold.accumulator.fields);
        let next = match (traced.get(number + 1), &ending) {
            (None, Ending::Reduction) => accumulator,
            (Some(&TracedStage { carried: next, .. }), _) | (None, &Ending::Items(next)) => {
                replacements.extend(
                    stage.total.iter().copied().zip(stage.fold.result_from(graph, &accumulator)),
                );
                graph.substitute(next, &replacements)
            }
        };
        let next_layout = ItemLayout::of_nodes(graph, &next);
        functions.item_bytes = functions.item_bytes.max(next_layout.bytes);
        functions.stages.push(stage.fold.stage(&value, next_layout.writes(&next)));
    }
    let writes =
        functions.stages.iter().flat_map(Stage::functions).chain([&functions.load]).flatten();
    let is_needed = graph.needed_by(writes.map(|write: &Write| write.node));
    let mut needed = graph.nodes.iter().zip(is_needed).filter(|&(_, is_needed)| is_needed);
    let reads_pass = needed.any(|(node, _)| matches!(node.op, Op::Field(Place::Pass(_), _)));
    (!reads_pass).then_some(functions)
}
