//! Lowers a call's functions to a program, and remembers the latest programs.
//!
//! A chain is traced in every call, and a loop traces the same nodes each time. Comparing those nodes takes
//! a small part of the time that extracting a program from them takes.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use smallvec::SmallVec;

use super::call::Functions;
use super::extract::Arguments;
use crate::closure::expr::MAX_HOST_BYTES;
use crate::closure::expr::graph::Graph;
use crate::closure::program::{Algorithm, Node, Placement, Program};

/// The programs that each thread remembers.
const MOST_REMEMBERED: usize = 32;

pub(super) type Placements = SmallVec<[Placement; 4]>;

/// Everything that a program depends on, besides its graph's nodes.
#[derive(PartialEq)]
pub(super) struct Recipe {
    pub algorithm: Algorithm,
    pub is_reversed: bool,
    /// A placement for each of the graph's inputs, used or not.
    pub inputs: Placements,
    pub outputs: Placements,
    pub functions: Functions,
}

/// A program, and which of its graph's inputs and host values it takes.
pub(super) struct Lowered {
    pub program: Program,
    pub arguments: Arguments,
}

struct Remembered {
    nodes: Vec<Node>,
    recipe: Recipe,
    lowered: Rc<Lowered>,
}

thread_local! {
    /// The newest program is first.
    static REMEMBERED: RefCell<VecDeque<Remembered>> = const { RefCell::new(VecDeque::new()) };
}

impl Recipe {
    /// A thread that is exiting remembers nothing.
    pub(super) fn lowered(self, graph: &Graph) -> Rc<Lowered> {
        let is_same = |known: &&Remembered| known.nodes == graph.nodes && known.recipe == self;
        let known =
            REMEMBERED.try_with(|all| Some(all.borrow().iter().find(is_same)?.lowered.clone()));
        if let Ok(Some(lowered)) = known {
            return lowered;
        }
        let lowered = Rc::new(self.lower(graph, Arguments::default()));
        if lowered.arguments.host_bytes() > MAX_HOST_BYTES {
            // Let equal host values share one argument. This is a last resort, because the program
            // then depends on which values are equal, and other values may need another compile.
            return Rc::new(self.lower(graph, Arguments::sharing_equal_values()));
        }
        let newest =
            Remembered { nodes: graph.nodes.clone(), recipe: self, lowered: lowered.clone() };
        _ = REMEMBERED.try_with(|all| {
            let mut all = all.borrow_mut();
            all.truncate(MOST_REMEMBERED - 1);
            all.push_front(newest);
        });
        lowered
    }

    /// The order of extraction numbers the program's arguments.
    fn lower(&self, graph: &Graph, mut used: Arguments) -> Lowered {
        let Self { algorithm, is_reversed, ref functions, .. } = *self;
        let Functions { load, store, pass, start, identity, combine, test, stages, .. } = functions;
        let mut extract = |writes: &[_]| used.extract(graph, writes);
        let mut program = Program {
            load: extract(load),
            store: extract(store),
            pass: extract(if algorithm.passes_gaps() { pass } else { &[] }),
            start: extract(start),
            identity: extract(if algorithm.takes_identity() { identity } else { &[] }),
            combine: extract(combine),
            test: extract(test),
            stages: stages.iter().map(|stage| stage.map(|writes| extract(writes))).collect(),
            inputs: used.inputs.iter().map(|&n| self.inputs[n as usize].layout()).collect(),
            outputs: self.outputs.iter().map(|output| output.layout()).collect(),
            host_types: used.host_types.clone(),
            algorithm,
            item_bytes: functions.item_bytes as u32,
            vector_len: 1,
            operator: functions.operator.clone(),
            is_reversed,
        };
        program.make_nans_canonical();
        if algorithm.takes_vectors() {
            let streamed = program.streamed_inputs().map(|n| &self.inputs[used.inputs[n] as usize]);
            let accessed = streamed.chain(&self.outputs);
            program.vector_len = accessed.map(|buffer| buffer.longest_vector()).min().unwrap_or(1);
        }
        Lowered { program, arguments: used }
    }
}
