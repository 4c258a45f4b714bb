//! Traced closures as the back ends take them.
//!
//! Every algorithm works on items: the few numbers that it carries for each index, packed into words.
//! A [`Program`] has the functions that make, combine, test and store items. It holds no value and no
//! address, so it is the key under which its kernels are kept. A [`Closure`] adds those.

mod cost;
mod nans;
mod node;
pub(crate) mod source;
mod symmetry;
mod traced;

pub(crate) use node::{Binary, Id, Node, Op, Place, Unary};

use crate::element::Type;
use crate::memory::{Span, SpanMut};

/// No thread of a GPU loads more bytes at once.
const WIDEST_ACCESS: usize = 16;

/// What is done with the items, and so which kernels a program has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Algorithm {
    Collect,
    Select,
    Reduce,
    SinglePassScan,
    SegmentedScan,
    ChunkedScan,
    Histogram { sample: Type },
    SortByKey,
    SortBy,
}

impl Algorithm {
    fn takes_runs(self) -> bool {
        matches!(self, Self::Collect | Self::SinglePassScan)
    }

    /// Whether it scans within segments, and so may meet an element that is in none.
    pub(crate) fn passes_gaps(self) -> bool {
        matches!(self, Self::SegmentedScan | Self::ChunkedScan)
    }

    /// Whether it pads its tiles with the operator's identity.
    pub(crate) fn takes_identity(self) -> bool {
        matches!(self, Self::Reduce | Self::ChunkedScan)
    }

    fn folds(self) -> bool {
        self == Self::SinglePassScan || self.passes_gaps() || self.takes_identity()
    }
}

/// What is known of the operator of a scan or a reduction.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct OperatorFacts {
    /// If it does, a reduction may take its items in any order.
    pub commutes: bool,
    pub float_sums: Vec<FloatSum>,
}

/// A field of an item that `combine` only adds, and on which no other field depends. A scan of it must be monotone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct FloatSum {
    pub offset: usize,
    /// `f64`; or `f32`, if the item has no other field.
    pub ty: Type,
}

/// A buffer's elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ElementLayout {
    /// Not 0.
    pub size: u32,
    /// The widest access that suits every element.
    pub align: u32,
}

impl ElementLayout {
    pub(crate) fn at(address: usize, size: usize) -> Self {
        let align = 1 << (address | size | WIDEST_ACCESS).trailing_zeros();
        Self { size: size as u32, align }
    }
}

/// One result of a function: a node, and the field that it is written to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Write {
    pub node: Id,
    /// Which output, in a program's `store`. In its other functions it is 0.
    pub output: u32,
    pub offset: u32,
}

impl Write {
    /// The result of a test.
    pub(crate) fn truth(node: Id) -> Self {
        Self { node, output: 0, offset: 0 }
    }
}

/// Straight-line code. A node's operands come before it. Bytes that no write covers are zeros.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Function {
    pub nodes: Vec<Node>,
    pub writes: Vec<Write>,
}

/// The functions that its algorithm does not use are empty.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Program {
    pub algorithm: Algorithm,
    /// A multiple of 4, and not 0.
    pub item_bytes: u32,
    /// The consecutive elements that a thread of a GPU may read or write at once: a power of two.
    pub run_len: u32,
    pub inputs: Vec<ElementLayout>,
    pub outputs: Vec<ElementLayout>,
    pub host_types: Vec<Type>,
    pub operator: OperatorFacts,

    /// From an index to an item.
    pub load: Function,
    /// From an index and the left item to the outputs.
    pub store: Function,
    /// From an index to the outputs, for an element of a scan that is in no segment.
    pub pass: Function,
    /// From nothing to the item that comes before each segment.
    pub start: Function,
    /// From nothing to an item that `combine` passes over.
    pub identity: Function,
    /// From two items to an item.
    pub combine: Function,
    /// From two items to one `u8`, which is 0 or 1.
    pub test: Function,
}

impl Program {
    /// The inputs that `load` reads at its own index.
    pub(crate) fn streamed_inputs(&self) -> impl Iterator<Item = usize> {
        (0..self.inputs.len()).filter(|&input| self.load.reads(Place::Input(input as u32)))
    }

    pub(crate) fn streamed_bytes(&self) -> u32 {
        self.streamed_inputs().map(|input| self.inputs[input].size).sum()
    }
}

impl Function {
    fn reads(&self, place: Place) -> bool {
        self.nodes.iter().any(|node| matches!(node.op, Op::Field(at, _) if at == place))
    }

    /// Adds a node, and gives its id.
    fn push(&mut self, node: Node) -> Id {
        self.nodes.push(node);
        self.nodes.len() as Id - 1
    }
}

/// A program with its arguments, which match its lists.
///
/// The inputs that are read at an element's own index have one for each index. The outputs have room for
/// all that the algorithm stores. Every field is within its element.
pub(crate) struct Closure<'a> {
    pub program: Program,
    /// As words.
    pub host_values: Vec<u64>,
    pub inputs: Vec<Span<'a>>,
    pub outputs: Vec<SpanMut<'a>>,
}

impl Closure<'_> {
    /// The greatest [`Program::run_len`] that suits these buffers, if the algorithm has a use for runs.
    pub(crate) fn longest_run(&self) -> u32 {
        let Self { program, inputs, outputs, .. } = self;
        if !program.algorithm.takes_runs() {
            return 1;
        }
        let read = program.streamed_inputs().map(|n| (inputs[n].start(), program.inputs[n]));
        let addresses = outputs.iter().map(SpanMut::start);
        let written = addresses.zip(program.outputs.iter().copied());
        let run_of = |(address, layout): (usize, ElementLayout)| {
            let fitting = (WIDEST_ACCESS as u32 / layout.size).max(1);
            if address % WIDEST_ACCESS == 0 { 1 << fitting.ilog2() } else { 1 }
        };
        read.chain(written).map(run_of).min().unwrap_or(1)
    }
}
