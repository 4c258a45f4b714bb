//! Tracing: running a closure so that its [`Expr`](super::Expr)s record their operations in a
//! graph.

use std::mem;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use super::flow::{Flow, Guard, out_of_order};
use super::graph::Graph;
use super::plumbing::{Leaf, Leaves, Origin, misdescribed, types_of};
use super::{Operand, Value};
use crate::closure::program::{Id, Ids, Op};
use crate::runtime::memory::Loan;
use crate::runtime::thread_stack::ThreadStack;
use crate::storage::Import;
use crate::types::Type;
use crate::{Error, Result, Stream};

/// A view of another library's memory that has been copied, so that the trace can read the copy.
pub(super) struct Copied {
    pub view: View,
    pub input: u32,
    /// This loan stops the view being written while the closure runs, so one copy serves all the
    /// closure's reads.
    pub _loan: Loan,
}

#[derive(PartialEq)]
pub(super) struct View {
    pub import: Option<Import>,
    pub addresses: Range<usize>,
    pub element_size: usize,
}

/// The state of one closure while it is traced.
pub(super) struct Trace {
    /// An id that is unique among all traces in the process.
    number: u64,
    pub stream: Stream,
    pub graph: Graph,
    pub flow: Flow,
    pub copies: Vec<Copied>,
}

thread_local! {
    /// The stack of this thread's traces. The last trace belongs to the closure that is running.
    /// The stack has several traces if a closure runs a chain of its own.
    static TRACES: ThreadStack<Trace> = const { ThreadStack::new() };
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
            Origin::Node { trace, id } if trace == self.number => {
                self.check_in_scope(id).map(|()| id)
            }
            Origin::Node { .. } | Origin::Nowhere => Err(made_outside()),
        }
    }

    pub(super) fn check_in_scope(&self, id: Id) -> Result<()> {
        if self.flow.has_ended(id) {
            let why = "a closure uses an `Expr` after the branch or the loop that made it: assign the value to a `let mut`";
            return Err(Error::InvalidArgument(why.into()));
        }
        Ok(())
    }
}

fn made_outside() -> Error {
    let why =
        "a closure uses an `Expr` that was made outside it: pass that on as a part of the item";
    Error::InvalidArgument(why.into())
}

/// Nodes of one trace, which only that trace may use. There are none if no closure was running, or if
/// its trace had failed.
pub(super) struct Owned<Nodes>(Option<(u64, Nodes)>);

impl<Nodes> Owned<Nodes> {
    pub(super) fn new(make: impl FnOnce(&mut Trace) -> Result<Nodes>) -> Self {
        Self(with_trace(|trace| Ok((trace.number, make(trace)?))))
    }

    /// Like [`with_trace`], but fails the trace unless it owns the nodes.
    pub(super) fn with<R>(&self, add: impl FnOnce(&mut Trace, &Nodes) -> Result<R>) -> Option<R> {
        with_trace(|trace| match &self.0 {
            Some((number, nodes)) if *number == trace.number => add(trace, nodes),
            _ => Err(made_outside()),
        })
    }

    pub(super) fn with_mut(&mut self, add: impl FnOnce(&mut Trace, &mut Nodes) -> Result<()>) {
        with_trace(|trace| match &mut self.0 {
            Some((number, nodes)) if *number == trace.number => add(trace, nodes),
            _ => Err(made_outside()),
        });
    }

    pub(super) fn derive<New>(
        &self,
        make: impl FnOnce(&mut Trace, &Nodes) -> Result<New>,
    ) -> Owned<New> {
        Owned(self.with(|trace, nodes| Ok((trace.number, make(trace, nodes)?))))
    }
}

/// Calls `add` with the trace of the closure that is running. Returns `None` if no closure is
/// running, or if the trace has failed.
pub(super) fn with_trace<R>(add: impl FnOnce(&mut Trace) -> Result<R>) -> Option<R> {
    let add_to_last = |traces: &mut [Trace]| {
        let trace = traces.last_mut().filter(|trace| !trace.graph.has_failed())?;
        let result = add(trace).map_err(|error| trace.graph.fail(error));
        result.ok().filter(|_| !trace.graph.has_failed())
    };
    TRACES.with(|traces| traces.with_entries(add_to_last))
}

/// Records one operation in the current trace.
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

/// Records an error in the current trace.
pub(super) fn fail(error: Error) -> Origin {
    with_trace(|_| Err(error)).unwrap_or(Origin::Nowhere)
}

/// A guard that moves a graph onto the thread's stack of traces. Dropping the guard moves the graph
/// back, even after a panic.
struct Running<'g>(&'g mut Graph);

impl<'g> Running<'g> {
    /// Starts a trace. Returns the guard, and the closure's arguments as leaves.
    fn start(graph: &'g mut Graph, stream: &Stream, arguments: &[Id]) -> (Self, Leaves) {
        static STARTED: AtomicU64 = AtomicU64::new(0);
        let number = STARTED.fetch_add(1, Ordering::Relaxed);
        let trace = Trace {
            number,
            stream: stream.clone(),
            graph: mem::take(graph),
            flow: Flow::default(),
            copies: Vec::new(),
        };
        let leaves = trace.leaves_of(arguments);
        TRACES.with(|traces| traces.push(trace));
        (Self(graph), leaves)
    }

    /// Ends the trace, and returns the nodes of the closure's result. The trace fails unless the
    /// result's leaves have these types.
    fn finish(self, mut result: Leaves, types: &[Type], guard: Option<Guard>) -> Ids {
        let nodes = with_trace(|trace| {
            if !result.0.iter().map(|leaf| &leaf.ty).eq(types) {
                return Err(misdescribed());
            }
            if trace.flow.open.len() != usize::from(guard.is_some()) {
                return Err(out_of_order());
            }
            let mut nodes =
                result.0.drain(..).map(|leaf| trace.node_of(leaf)).collect::<Result<_>>()?;
            if let Some(guard) = guard {
                nodes = guard.end(trace, nodes)?;
            }
            trace.graph.checks.extend(trace.flow.last_effect.filter(|_| trace.flow.has_check));
            Ok(nodes)
        });
        nodes.unwrap_or_default()
    }
}

impl Drop for Running<'_> {
    fn drop(&mut self) {
        if let Some(trace) = TRACES.with(ThreadStack::pop) {
            *self.0 = trace.graph;
        }
    }
}

/// Traces a closure, and returns the nodes of its result. The nodes `arguments` are the leaves of
/// an `A`. If the graph has already failed, the closure is not called.
///
/// A closure with effects runs only where the node `only_if` is true. See [`Guard`].
pub(crate) fn trace<A: Value, T: Value, R: Operand<T>>(
    graph: &mut Graph,
    stream: &Stream,
    arguments: &[Id],
    only_if: Option<Id>,
    closure: impl FnOnce(A::Traced) -> R,
) -> Ids {
    let types = graph.unless_failed(types_of::<T>());
    if graph.has_failed() {
        return Ids::new();
    }
    let (running, mut leaves) = Running::start(graph, stream, arguments);
    let guard =
        only_if.and_then(|condition| with_trace(|trace| Guard::begin(trace, condition, &types)));
    let result = Leaves::of(closure(A::assemble_traced(&mut leaves)));
    running.finish(result, &types, guard)
}

/// Adds the nodes of a value that is made only of host values and constants.
pub(crate) fn trace_value<T: Value>(
    graph: &mut Graph,
    stream: &Stream,
    value: impl Operand<T>,
) -> Ids {
    trace::<[u8; 0], T, _>(graph, stream, &[], None, |[]| value)
}
