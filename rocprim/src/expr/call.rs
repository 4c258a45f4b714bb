//! From a graph to a job.

use super::MAX_HOST_BYTES;
use super::extract::Arguments;
use super::graph::{Graph, check_buffer_count};
use super::plumbing::misdescribed;
use crate::backend::jobs::{ClosureJob, Work};
use crate::backend::program::{
    Algorithm, Closure, ElementLayout, Function, OperatorFacts, Program, Write,
};
use crate::memory::SpanMut;
use crate::{Error, Result, Segments, Stream};

/// Whether an operator is narrow and short enough for a scan with a look-back. A look-back applies the operator to one
/// tile after another, and polls a word for each 4 bytes of an item.
pub(crate) fn suits_look_back(item_bytes: usize, combine: &Function) -> bool {
    const MOST_BYTES: usize = 16;
    const MOST_COST: usize = 64;
    item_bytes <= MOST_BYTES && combine.cost() <= MOST_COST
}

/// The results of each of a [`Program`]'s functions, as nodes of a graph.
#[derive(Default)]
pub(crate) struct Functions {
    pub load: Vec<Write>,
    pub store: Vec<Write>,
    pub pass: Vec<Write>,
    pub start: Vec<Write>,
    /// Empty for a scan whose operator [`suits_look_back`] or holds a float sum, if no identity is known.
    pub identity: Vec<Write>,
    pub combine: Vec<Write>,
    pub test: Vec<Write>,
    pub operator: OperatorFacts,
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
        let algorithm = self.algorithm(graph);
        let mut used = Arguments::default();
        let mut functions = self.extract(graph, algorithm, &mut used);
        if used.host_bytes() > MAX_HOST_BYTES {
            // Only here does the program depend on its host values, since other values may then compile another.
            used = Arguments::sharing_equal_values();
            functions = self.extract(graph, algorithm, &mut used);
        }
        let [load, store, pass, start, identity, combine, test] = functions;

        check_buffer_count(used.inputs.len() + self.outputs.len())?;
        let what =
            "the size in bytes of a chain's distinct host values, which a buffer could hold,";
        Error::check_limit(what, used.host_bytes() as u128, MAX_HOST_BYTES as u128)?;

        let inputs = used.inputs.iter().map(|&number| &graph.inputs[number as usize]);
        let mut program = Program {
            algorithm,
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
            operator: self.functions.operator,
            load,
            store,
            pass,
            start,
            identity,
            combine,
            test,
        };
        program.make_nans_canonical();
        let mut closure = Closure {
            program,
            host_values: used.host_values,
            inputs: inputs.map(|input| input.span).collect(),
            outputs: self.outputs.into_iter().map(|output| output.span).collect(),
        };
        closure.program.run_len = closure.longest_run();
        stream.run(ClosureJob { closure, len: self.len, segments: self.segments, work: self.work })
    }

    /// In the order of a [`Program`]'s fields.
    fn extract(&self, graph: &Graph, algorithm: Algorithm, used: &mut Arguments) -> [Function; 7] {
        let Functions { load, store, pass, start, identity, combine, test, .. } = &self.functions;
        let pass: &[Write] = if algorithm.passes_gaps() { pass } else { &[] };
        let identity: &[Write] = if algorithm.takes_identity() { identity } else { &[] };
        [load, store, pass, start, identity, combine, test]
            .map(|writes| used.extract(graph, writes))
    }

    /// Safety does not rest on a type's description, which a user can write by hand.
    fn check_writes(&self, graph: &Graph) -> Result<()> {
        let end_of = |write: &Write| write.offset as usize + graph.type_of(write.node).size;
        let Functions { load, store, pass, start, identity, combine, .. } = &self.functions;
        let fit_item = [load, start, identity, combine]
            .into_iter()
            .flatten()
            .all(|write| end_of(write) <= self.item_bytes);
        let fits_output = |write| end_of(write) <= self.outputs[write.output as usize].size;
        let fit_outputs = store.iter().chain(pass).all(fits_output);
        if fit_item && fit_outputs { Ok(()) } else { Err(misdescribed()) }
    }

    fn algorithm(&self, graph: &Graph) -> Algorithm {
        match self.work {
            Work::Collect => Algorithm::Collect,
            Work::Select { .. } => Algorithm::Select,
            Work::Reduce => Algorithm::Reduce,
            Work::Scan { .. } => self.scan_algorithm(graph),
            Work::Histogram { sample, .. } => Algorithm::Histogram { sample },
            Work::SortByKey { .. } => Algorithm::SortByKey,
            Work::SortBy { .. } => Algorithm::SortBy,
        }
    }

    fn scan_algorithm(&self, graph: &Graph) -> Algorithm {
        let Functions { combine, operator, .. } = &self.functions;
        let is_light =
            suits_look_back(self.item_bytes, &Arguments::default().extract(graph, combine));
        if is_light && self.segments.are_whole(self.len) {
            Algorithm::SinglePassScan
        } else if is_light || !operator.float_sums.is_empty() {
            Algorithm::SegmentedScan
        } else {
            Algorithm::ChunkedScan
        }
    }
}
