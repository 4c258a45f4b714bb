//! From a graph to a job: each function keeps the steps that it needs, and the program the arguments that those use.

use super::MAX_HOST_BYTES;
use super::graph::{Graph, check_buffer_count};
use super::plumbing::misdescribed;
use crate::backend::jobs::{ClosureJob, Work};
use crate::backend::program::{
    Algorithm, Closure, ElementLayout, Function, Node, Op, Program, Write,
};
use crate::element::Type;
use crate::memory::SpanMut;
use crate::{Error, Result, Segments, Stream};

/// A look-back repeats the operator's code many times, and polls a word for each 4 bytes of an item. Past
/// either of these, a scan goes by chunks.
const MOST_SINGLE_PASS_BYTES: u32 = 16;
const MOST_SINGLE_PASS_OPERATIONS: usize = 48;
/// It takes a block for each tile, and the smallest tile has an item for each thread. HIP counts those in 32 bits.
const MOST_SINGLE_PASS_ITEMS: u64 = 1 << 31;

/// The results of each of a [`Program`]'s functions, as nodes of a graph.
#[derive(Default)]
pub(crate) struct Functions {
    pub load: Vec<Write>,
    pub store: Vec<Write>,
    pub identity: Vec<Write>,
    pub combine: Vec<Write>,
    pub test: Vec<Write>,
}

pub(crate) struct Output<'a> {
    pub span: SpanMut<'a>,
    /// Of an element. It is not 0.
    pub size: usize,
}

/// A [`ClosureJob`] whose closure is still a part of a graph. The lengths have been checked.
pub(crate) struct Call<'a> {
    pub item_bytes: usize,
    pub functions: Functions,
    pub outputs: Vec<Output<'a>>,
    pub len: usize,
    pub segments: Segments,
    pub work: Work<'a>,
}

impl Call<'_> {
    pub(crate) fn run(self, stream: &Stream, graph: &Graph) -> Result<()> {
        graph.check()?;
        self.check_writes(graph)?;
        let mut used = Arguments::default();
        let Functions { load, store, identity, combine, test } = &self.functions;
        let [load, store, identity, combine, test] =
            [load, store, identity, combine, test].map(|writes| used.extract(graph, writes));

        check_buffer_count(used.inputs.len() + self.outputs.len())?;
        let host_bytes: usize = used.host_types.iter().map(|ty| ty.size).sum();
        let what = "the size in bytes of a chain's host values, which a buffer could hold,";
        Error::check_limit(what, host_bytes as u128, MAX_HOST_BYTES as u128)?;

        let inputs = used.inputs.iter().map(|&number| &graph.inputs[number as usize]);
        let program = Program {
            algorithm: self.algorithm(&combine),
            item_bytes: self.item_bytes as u32,
            run_len: 1,
            inputs: inputs
                .clone()
                .map(|input| ElementLayout::at(input.span.start(), input.size))
                .collect(),
            outputs: self
                .outputs
                .iter()
                .map(|output| ElementLayout::at(output.span.start(), output.size))
                .collect(),
            host_types: used.host_types,
            load,
            store,
            identity,
            combine,
            test,
        };
        let mut closure = Closure {
            program,
            host_values: used
                .host_values
                .iter()
                .map(|&number| graph.host_values[number as usize])
                .collect(),
            inputs: inputs.map(|input| input.span).collect(),
            outputs: self.outputs.into_iter().map(|output| output.span).collect(),
        };
        closure.program.run_len = closure.longest_run();
        stream.run(ClosureJob { closure, len: self.len, segments: self.segments, work: self.work })
    }

    /// Safety does not rest on a type's description, which a user can write by hand.
    fn check_writes(&self, graph: &Graph) -> Result<()> {
        let end_of = |write: &Write| write.offset as usize + graph.type_of(write.node).size;
        let Functions { load, store, identity, combine, .. } = &self.functions;
        let fit_item = [load, identity, combine]
            .into_iter()
            .flatten()
            .all(|write| end_of(write) <= self.item_bytes);
        let fit_outputs =
            store.iter().all(|write| end_of(write) <= self.outputs[write.output as usize].size);
        if fit_item && fit_outputs { Ok(()) } else { Err(misdescribed()) }
    }

    fn algorithm(&self, combine: &Function) -> Algorithm {
        let is_whole = self.segments.are_whole(self.len);
        let suits_single_pass = self.len as u64 <= MOST_SINGLE_PASS_ITEMS
            && self.item_bytes as u32 <= MOST_SINGLE_PASS_BYTES
            && combine.operations() <= MOST_SINGLE_PASS_OPERATIONS;
        match self.work {
            Work::Collect => Algorithm::Collect,
            Work::Select { .. } => Algorithm::Select,
            Work::Reduce { commutes } => {
                Algorithm::Reduce { commutes: commutes || combine.is_symmetric() }
            }
            Work::Scan { .. } if is_whole && suits_single_pass => Algorithm::SinglePassScan,
            Work::Scan { .. } => Algorithm::ChunkedScan,
            Work::Histogram { sample, .. } => Algorithm::Histogram { sample },
            Work::SortByKey { .. } => Algorithm::SortByKey,
            Work::SortBy { .. } => Algorithm::SortBy,
        }
    }
}

/// A program's arguments, by their numbers in the graph.
#[derive(Default)]
struct Arguments {
    inputs: Vec<u32>,
    host_values: Vec<u32>,
    host_types: Vec<Type>,
}

/// Where `number` is in the list, to which it is added if it is new.
fn position_in(list: &mut Vec<u32>, number: u32) -> u32 {
    let position = list.iter().position(|&listed| listed == number).unwrap_or(list.len());
    if position == list.len() {
        list.push(number);
    }
    position as u32
}

impl Arguments {
    /// The function that gives `writes`.
    fn extract(&mut self, graph: &Graph, writes: &[Write]) -> Function {
        if writes.is_empty() {
            return Function::default();
        }
        let is_needed = graph.needed_by(writes.iter().map(|write| write.node));
        let mut new_ids = vec![0; graph.nodes.len()];
        let mut nodes = Vec::new();
        for (id, &Node { op, ty }) in
            graph.nodes.iter().enumerate().filter(|&(id, _)| is_needed[id])
        {
            let op = match op {
                Op::Host(number) => Op::Host(self.use_host_value(number, ty)),
                op => op
                    .with_operands(|operand| new_ids[operand as usize])
                    .with_input(|number| position_in(&mut self.inputs, number)),
            };
            new_ids[id] = nodes.len() as u32;
            nodes.push(Node { op, ty });
        }
        let writes = writes
            .iter()
            .map(|write| Write { node: new_ids[write.node as usize], ..*write })
            .collect();
        Function { nodes, writes }
    }

    fn use_host_value(&mut self, number: u32, ty: Type) -> u32 {
        let position = position_in(&mut self.host_values, number);
        self.host_types.resize(self.host_values.len(), ty);
        position
    }
}
