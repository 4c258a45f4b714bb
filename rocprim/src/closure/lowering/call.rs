//! Turns a graph into a job, and runs the job.

use super::extract::Arguments;
use crate::closure::expr::MAX_HOST_BYTES;
use crate::closure::expr::graph::{Graph, Input, check_buffer_count};
use crate::closure::expr::plumbing::misdescribed;
use crate::closure::job::{ClosureJob, Work};
use crate::closure::program::{
    Algorithm, Closure, ElementLayout, Function, OperatorFacts, Program, Stage, Write,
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

/// The results of each of a [`Program`]'s functions, as nodes of a graph.
#[derive(Default)]
pub(crate) struct Functions {
    /// The size of the items that the functions work on.
    pub item_bytes: usize,
    pub load: Vec<Write>,
    pub store: Vec<Write>,
    pub pass: Vec<Write>,
    pub start: Vec<Write>,
    /// A scan leaves this empty if no identity is known, and its operator [`suits_look_back`] or
    /// holds a float sum.
    pub identity: Vec<Write>,
    pub combine: Vec<Write>,
    pub test: Vec<Write>,
    pub operator: OperatorFacts,
    pub stages: Vec<Stage<Vec<Write>>>,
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
        let mut used = Arguments::default();
        let mut program = self.program(graph, &mut used);
        if used.host_bytes() > MAX_HOST_BYTES {
            // Let equal host values share one argument. This is a last resort, because the program
            // then depends on which values are equal, and other values may need another compile.
            used = Arguments::sharing_equal_values();
            program = self.program(graph, &mut used);
        }

        check_buffer_count(used.inputs.len() + self.outputs.len())?;
        let what =
            "the size in bytes of a chain's distinct host values, which a buffer could hold,";
        Error::check_limit(what, used.host_bytes() as u128, MAX_HOST_BYTES as u128)?;

        program.make_nans_canonical();
        let mut closure = Closure {
            fault_flags: program.can_fail().then(|| stream.fault_flags()).transpose()?,
            program,
            host_values: used.host_values,
            inputs: used.inputs.iter().map(|&n| graph.inputs[n as usize].span).collect(),
            outputs: self.outputs.into_iter().map(|output| output.span).collect(),
        };
        closure.program.vector_len = closure.longest_vector();
        stream.run(ClosureJob { closure, len: self.len, segments: self.segments, work: self.work })
    }

    /// Extracts the program from the graph, and records the program's arguments in `used`. The
    /// order of extraction numbers those arguments.
    fn program(&self, graph: &Graph, used: &mut Arguments) -> Program {
        let algorithm = self.algorithm(graph);
        let Functions { load, store, pass, start, identity, combine, test, .. } = &self.functions;
        let input_layout = |input: &Input| ElementLayout::at(input.span.start(), input.size);
        let output_layout = |output: &Output| ElementLayout::at(output.span.start(), output.size);
        Program {
            load: used.extract(graph, load),
            store: used.extract(graph, store),
            pass: used.extract(graph, if algorithm.passes_gaps() { pass } else { &[] }),
            start: used.extract(graph, start),
            identity: used.extract(graph, if algorithm.takes_identity() { identity } else { &[] }),
            combine: used.extract(graph, combine),
            test: used.extract(graph, test),
            stages: self
                .functions
                .stages
                .iter()
                .map(|stage| stage.map(|writes| used.extract(graph, writes)))
                .collect(),
            inputs: used.inputs.iter().map(|&n| input_layout(&graph.inputs[n as usize])).collect(),
            outputs: self.outputs.iter().map(output_layout).collect(),
            host_types: used.host_types.clone(),
            algorithm,
            item_bytes: self.functions.item_bytes as u32,
            vector_len: 1,
            operator: self.functions.operator.clone(),
            is_reversed: self.work.is_reversed(),
        }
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
