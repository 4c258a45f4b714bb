//! Running a closure, so that its [`Expr`](super::Expr)s add their steps to a graph.

use std::cell::RefCell;
use std::mem;
use std::sync::atomic::{AtomicU64, Ordering};

use super::graph::Graph;
use super::plumbing::{Leaf, Leaves, Origin, fields_of, misdescribed};
use super::table::Copied;
use super::{Operand, Value};
use crate::backend::program::{Id, Op};
use crate::element::Type;
use crate::{Error, Result, Stream};

/// One run of one closure.
pub(super) struct Trace {
    /// No other has it.
    number: u64,
    pub stream: Stream,
    pub graph: Graph,
    pub copies: Vec<Copied>,
}

thread_local! {
    /// The last is that of the closure that is running. There are more if a closure runs a chain of its own.
    static TRACES: RefCell<Vec<Trace>> = const { RefCell::new(Vec::new()) };
}

impl Trace {
    pub(super) fn origin_of(&self, id: Id) -> Origin {
        Origin::Node { trace: self.number, id }
    }

    pub(super) fn leaves_of(&self, ids: &[Id]) -> Leaves {
        Leaves(
            ids.iter()
                .map(|&id| Leaf { origin: self.origin_of(id), ty: self.graph.type_of(id) })
                .collect(),
        )
    }

    pub(super) fn node_of(&mut self, leaf: Leaf) -> Result<Id> {
        match leaf.origin {
            Origin::Host(word) => Ok(self.graph.push_host_value(word, leaf.ty)),
            Origin::Constant(word) => Ok(self.graph.push(Op::Constant(word), leaf.ty)),
            Origin::Node { trace, id } if trace == self.number => Ok(id),
            Origin::Node { .. } | Origin::Nowhere => Err(Error::InvalidArgument(
                "a closure uses an `Expr` that was made outside it: pass that on as a part of the item".into(),
            )),
        }
    }
}

/// Adds to the trace of the closure that is running. `None` if there is none, or it has failed.
pub(super) fn with_trace<R>(add: impl FnOnce(&mut Trace) -> Result<R>) -> Option<R> {
    TRACES.with_borrow_mut(|traces| {
        let trace = traces.last_mut().filter(|trace| !trace.graph.has_failed())?;
        let result = add(trace).map_err(|error| trace.graph.fail(error));
        result.ok().filter(|_| !trace.graph.has_failed())
    })
}

/// Adds one step.
pub(super) fn record<const N: usize>(
    operands: [Leaf; N],
    ty: Type,
    op: impl FnOnce([Id; N]) -> Op,
) -> Origin {
    let recorded = with_trace(|trace| {
        let mut ids = [0; N];
        for (id, leaf) in ids.iter_mut().zip(operands) {
            *id = trace.node_of(leaf)?;
        }
        let id = trace.graph.push(op(ids), ty);
        Ok(trace.origin_of(id))
    });
    recorded.unwrap_or(Origin::Nowhere)
}

/// Fails the closure that is running.
pub(super) fn fail(error: Error) -> Origin {
    with_trace(|_| Err(error)).unwrap_or(Origin::Nowhere)
}

/// While it lives, a graph is in the thread's list. It gives the graph back after a panic too.
struct Running<'g>(&'g mut Graph);

impl<'g> Running<'g> {
    /// Also gives the arguments, as leaves.
    fn start(graph: &'g mut Graph, stream: &Stream, arguments: &[Id]) -> (Self, Leaves) {
        static STARTED: AtomicU64 = AtomicU64::new(0);
        let number = STARTED.fetch_add(1, Ordering::Relaxed);
        let trace =
            Trace { number, stream: stream.clone(), graph: mem::take(graph), copies: Vec::new() };
        let leaves = trace.leaves_of(arguments);
        TRACES.with_borrow_mut(|traces| traces.push(trace));
        (Self(graph), leaves)
    }

    /// The nodes of the closure's result, which should have these types.
    fn finish(self, mut result: Leaves, types: Result<Vec<Type>>) -> Vec<Id> {
        let nodes = with_trace(|trace| {
            if !result.0.iter().map(|leaf| leaf.ty).eq(types?) {
                return Err(misdescribed());
            }
            result.0.drain(..).map(|leaf| trace.node_of(leaf)).collect()
        });
        nodes.unwrap_or_default()
    }
}

impl Drop for Running<'_> {
    fn drop(&mut self) {
        if let Some(trace) = TRACES.with_borrow_mut(Vec::pop) {
            *self.0 = trace.graph;
        }
    }
}

/// Runs a closure on the nodes `arguments`, which are the leaves of an `A`, and gives the nodes of its result.
/// If the graph has failed, the closure does not run.
pub(crate) fn trace<A: Value, T: Value, R: Operand<T>>(
    graph: &mut Graph,
    stream: &Stream,
    arguments: &[Id],
    closure: impl FnOnce(A::Traced) -> R,
) -> Vec<Id> {
    if graph.has_failed() {
        return Vec::new();
    }
    let (running, mut leaves) = Running::start(graph, stream, arguments);
    let mut result = Leaves::default();
    closure(A::assemble_traced(&mut leaves)).flatten(&mut result);
    let types = fields_of::<T>().map(|fields| fields.iter().map(|field| field.ty).collect());
    running.finish(result, types)
}

/// The nodes of a value that depends on nothing.
pub(crate) fn trace_value<T: Value>(
    graph: &mut Graph,
    stream: &Stream,
    value: impl Operand<T>,
) -> Vec<Id> {
    trace::<[u8; 0], T, _>(graph, stream, &[], |[]| value)
}
