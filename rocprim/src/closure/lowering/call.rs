//! Turns a graph into a job, and runs the job.

use super::extract::Arguments;
use super::recipe::{Lowered, Recipe};
use crate::closure::expr::MAX_HOST_BYTES;
use crate::closure::expr::graph::{Graph, Input, check_buffer_count};
use crate::closure::expr::plumbing::misdescribed;
use crate::closure::job::{ClosureJob, Work};
use crate::closure::program::{
    Algorithm, Closure, Function, OperatorFacts, Placement, Stage, Write, Writes,
};
use crate::runtime::memory::SpanMut;
use crate::{Error, Result, Segments, Stream};

/// Whether an operator's item is narrow enough, and its code short enough, for a scan by look-back.
/// A look-back applies the operator serially to one tile after another, and polls one word for each
/// 4 bytes of an item. It may apply the operator to a value that it has read only in part, so the
/// operator must have no effects.
pub(crate) fn suits_look_back(item_bytes: usize, combine: &Function) -> bool {
    const MOST_BYTES: usize = 16;
    const MOST_COST: usize = 64;
    item_bytes <= MOST_BYTES && combine.cost() <= MOST_COST && !combine.has_effects()
}

/// The results of each of a [`Program`](crate::closure::program::Program)'s functions, as nodes of a graph.
#[derive(Default, PartialEq)]
pub(crate) struct Functions {
    /// The size of the items that the functions work on.
    pub item_bytes: usize,
    pub load: Writes,
    pub store: Writes,
    pub pass: Writes,
    pub start: Writes,
    /// A scan leaves this empty if no identity is known, and its operator [`suits_look_back`] or
    /// holds a float sum.
    pub identity: Writes,
    pub combine: Writes,
    pub test: Writes,
    pub operator: OperatorFacts,
    pub stages: Vec<Stage<Writes>>,
}

pub(crate) struct Output<'a> {
    pub span: SpanMut<'a>,
    /// The size of an element in bytes. It is never 0.
    pub size: usize,
}

/// A [`ClosureJob`] whose functions have not yet been extracted from their graph. The buffers'
/// lengths have already been checked.
pub(crate) struct Call<'a> {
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
        let Self { functions, outputs, len, segments, work } = self;
        let of_input = |input: &Input| Placement::at(input.span.start(), input.size);
        let of_output = |output: &Output| Placement::at(output.span.start(), output.size);
        let recipe = Recipe {
            algorithm,
            is_reversed: work.is_reversed(),
            inputs: graph.inputs.iter().map(of_input).collect(),
            outputs: outputs.iter().map(of_output).collect(),
            functions,
        };
        let Lowered { program, arguments } = &*recipe.lowered(graph);

        check_buffer_count(arguments.inputs.len() + outputs.len())?;
        let what =
            "the size in bytes of a chain's distinct host values, which a buffer could hold,";
        Error::check_limit(what, arguments.host_bytes() as u128, MAX_HOST_BYTES as u128)?;

        let closure = Closure {
            fault_flags: program.can_fail().then(|| stream.fault_flags()).transpose()?,
            program,
            host_values: arguments.host_values_in(graph),
            inputs: arguments.inputs.iter().map(|&n| graph.inputs[n as usize].span).collect(),
            outputs: outputs.into_iter().map(|output| output.span).collect(),
        };
        stream.run(ClosureJob { closure, len, segments, work })
    }

    /// Checks that every write lies within its item or its output element. A user can implement
    /// `Value` by hand, so memory safety must not rely on a type's description of its fields.
    fn check_writes(&self, graph: &Graph) -> Result<()> {
        let end_of = |write: &Write| write.offset as usize + graph.type_of(write.node).size;
        let Functions { load, store, pass, start, identity, combine, .. } = &self.functions;
        let fit_item = [load, start, identity, combine]
            .into_iter()
            .flatten()
            .all(|write| end_of(write) <= self.functions.item_bytes);
        let fits_output = |write| end_of(write) <= self.outputs[write.output as usize].size;
        let fit_outputs = store.iter().chain(pass).all(fits_output);
        if fit_item && fit_outputs { Ok(()) } else { Err(misdescribed()) }
    }

    fn algorithm(&self, graph: &Graph) -> Algorithm {
        match self.work {
            Work::Collect => Algorithm::Collect,
            Work::Select { .. } => Algorithm::Select,
            Work::Reduce => Algorithm::Reduce,
            Work::Scan(_) => self.scan_algorithm(graph),
            Work::Totals { is_reduction } => Algorithm::Totals { is_reduction },
            Work::Histogram { sample, .. } => Algorithm::Histogram { sample },
            Work::Sort { key_bytes: 0, .. } => Algorithm::SortBy,
            Work::Sort { .. } => Algorithm::SortByKey,
        }
    }

    fn scan_algorithm(&self, graph: &Graph) -> Algorithm {
        let Functions { item_bytes, combine, operator, .. } = &self.functions;
        let is_light = suits_look_back(*item_bytes, &Arguments::default().extract(graph, combine));
        if is_light && self.segments.are_whole(self.len) && !self.work.is_reversed() {
            Algorithm::SinglePassScan
        } else if is_light || !operator.float_sums.is_empty() {
            Algorithm::SegmentedScan
        } else {
            Algorithm::ChunkedScan
        }
    }
}
