//! The intermediate representation (IR) of traced closures, which the back ends run.
//!
//! Every algorithm works on *items*. An item is the few numbers that the algorithm carries for one
//! index, packed into 32-bit words. A [`Program`] has the functions that load, combine, test and
//! store items. A program holds no host value and no address, so it serves as the cache key for its
//! compiled kernels. A [`Closure`] adds the host values and the buffers.

mod cost;
mod nans;
mod node;
mod printer;
pub(crate) mod source;
mod symmetry;
mod traced;

pub(crate) use cost::is_cheap_and_pure;
pub(crate) use node::{Binary, Effect, Id, Node, Op, Place, Slot, Unary};

use smallvec::SmallVec;

use crate::runtime::faults::Flags;
use crate::runtime::memory::{Span, SpanMut};
use crate::types::Type;

/// Lists that have an entry for each number of an item. Most items have few numbers, and a chain makes
/// dozens of such lists in each call.
pub(crate) type Ids = SmallVec<[Id; 4]>;
pub(crate) type Writes = SmallVec<[Write; 2]>;

/// The most bytes that a GPU thread can load in one instruction.
const WIDEST_ACCESS: usize = 16;

/// The algorithm that a program runs on its items. It decides which kernels are compiled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Algorithm {
    Collect,
    Select,
    Reduce,
    SinglePassScan,
    SegmentedScan,
    ChunkedScan,
    /// The [`Stage`]s of a chain, on one segment at a time.
    Totals {
        /// Whether `store` runs once for each segment, and not for each item.
        is_reduction: bool,
    },
    Histogram {
        sample: Type,
    },
    SortByKey,
    SortBy,
}

impl Algorithm {
    pub(crate) fn takes_vectors(self) -> bool {
        matches!(self, Self::Collect | Self::SinglePassScan)
    }

    /// Whether the algorithm scans within segments, and so may meet an element that is in no
    /// segment.
    pub(crate) fn passes_gaps(self) -> bool {
        matches!(self, Self::SegmentedScan | Self::ChunkedScan)
    }

    /// Whether the algorithm pads its tiles with the operator's identity.
    pub(crate) fn takes_identity(self) -> bool {
        matches!(self, Self::Reduce | Self::ChunkedScan)
    }

    fn folds(self) -> bool {
        self == Self::SinglePassScan || self.passes_gaps() || self.takes_identity()
    }
}

/// The known properties of the operator of a scan or a reduction.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct OperatorFacts {
    /// Whether the operator commutes. If so, a reduction may combine its items in any order.
    pub commutes: bool,
    pub float_sums: Vec<FloatSum>,
}

/// A float field of an item that `combine` only adds, and on which no other field depends. A scan
/// of such a field must be monotone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct FloatSum {
    pub offset: usize,
    /// The type of the sum. It is `f64`, except that it may be `f32` if the item has no other
    /// field.
    pub ty: Type,
}

/// The size and alignment of a buffer's elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ElementLayout {
    /// The size in bytes. It is never 0.
    pub size: u32,
    /// The widest access, in bytes, that is aligned for every element.
    pub align: u32,
}

/// The size of a buffer's elements, and the buffer's offset from the last aligned address.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Placement {
    size: usize,
    offset: usize,
}

impl Placement {
    pub(crate) fn at(address: usize, size: usize) -> Self {
        Self { size, offset: address % WIDEST_ACCESS }
    }

    pub(crate) fn layout(self) -> ElementLayout {
        let align = 1 << (self.offset | self.size | WIDEST_ACCESS).trailing_zeros();
        ElementLayout { size: self.size as u32, align }
    }

    /// The greatest [`Program::vector_len`] that suits the buffer.
    pub(crate) fn longest_vector(self) -> u32 {
        let fitting = (WIDEST_ACCESS / self.size).max(1);
        if self.offset == 0 { 1 << fitting.ilog2() } else { 1 }
    }
}

/// One result of a function: a node, and the field that it is written to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Write {
    pub node: Id,
    /// In a program's `store` and `pass`, the number of the output to write. In the other functions
    /// it is 0.
    pub output: u32,
    pub offset: u32,
}

impl Write {
    /// The write that gives the result of a `test` function.
    pub(crate) fn truth(node: Id) -> Self {
        Self { node, output: 0, offset: 0 }
    }
}

/// A function, whose nodes run in order. Each node comes after its operands. Any byte of the result
/// that no write covers is zero.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Function {
    pub nodes: Vec<Node>,
    pub writes: Vec<Write>,
}

/// A fold of each segment, whose total then changes each of the segment's items.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Stage<F = Function> {
    pub accumulator_bytes: u32,
    pub operator: OperatorFacts,
    /// Computes an accumulator from the item at [`Place::Left`].
    pub value: F,
    /// These three have the same meaning as in a [`Program`], for accumulators.
    pub start: F,
    pub identity: F,
    pub combine: F,
    /// Computes the next stage's item, from the item at [`Place::Left`] and the segment's total at
    /// [`Place::Right`].
    pub step: F,
}

impl<F> Stage<F> {
    pub(crate) fn functions(&self) -> [&F; 5] {
        [&self.value, &self.start, &self.identity, &self.combine, &self.step]
    }

    pub(crate) fn map<G>(&self, convert: impl FnMut(&F) -> G) -> Stage<G> {
        let [value, start, identity, combine, step] = self.functions().map(convert);
        let (accumulator_bytes, operator) = (self.accumulator_bytes, self.operator.clone());
        Stage { accumulator_bytes, operator, value, start, identity, combine, step }
    }
}

/// An algorithm, and the functions that it calls. A function that the algorithm does not use is
/// empty.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Program {
    pub algorithm: Algorithm,
    /// The size of an item. It is a nonzero multiple of 4.
    pub item_bytes: u32,
    /// The number of consecutive elements that a GPU thread may read or write in one access. It is
    /// a power of two.
    pub vector_len: u32,
    pub inputs: Vec<ElementLayout>,
    pub outputs: Vec<ElementLayout>,
    pub host_types: Vec<Type>,
    pub operator: OperatorFacts,
    /// Whether a scan starts from the end of each segment.
    pub is_reversed: bool,

    /// Computes the item at an index.
    pub load: Function,
    /// Computes the outputs at an index, from the item at [`Place::Left`].
    pub store: Function,
    /// In a scan, computes the outputs at an index that is in no segment.
    pub pass: Function,
    /// Gives the initial value, which is combined before the first item of each segment.
    pub start: Function,
    /// Gives the identity of `combine`.
    pub identity: Function,
    /// The operator of a scan or a reduction, which combines two items into one.
    pub combine: Function,
    /// Gives a `u8` that is 0 or 1: whether the left item is kept, or in a sort, whether the left
    /// item goes before the right item.
    pub test: Function,
    /// For [`Algorithm::Totals`], the stages between `load` and `store`.
    pub stages: Vec<Stage>,
}

impl Program {
    fn all_functions(&self) -> impl Iterator<Item = &Function> {
        let Self { load, store, pass, start, identity, combine, test, stages, .. } = self;
        let own = [load, store, pass, start, identity, combine, test];
        own.into_iter().chain(stages.iter().flat_map(Stage::functions))
    }

    /// Whether the program can raise a fault.
    pub(crate) fn can_fail(&self) -> bool {
        self.all_functions().any(Function::can_fail)
    }

    /// The *streamed* inputs: the inputs that `load` reads at the item's own index.
    pub(crate) fn streamed_inputs(&self) -> impl Iterator<Item = usize> {
        (0..self.inputs.len()).filter(|&input| self.load.reads(Place::Input(input as u32)))
    }

    pub(crate) fn streamed_bytes(&self) -> u32 {
        self.streamed_inputs().map(|input| self.inputs[input].size).sum()
    }
}

impl Function {
    fn effects(&self) -> impl Iterator<Item = Effect> {
        self.nodes.iter().filter_map(|node| node.op.effect())
    }

    pub(crate) fn has_effects(&self) -> bool {
        self.effects().next().is_some()
    }

    fn can_fail(&self) -> bool {
        self.effects().any(|effect| matches!(effect, Effect::Check { .. }))
    }

    pub(crate) fn has_loop(&self) -> bool {
        self.effects().any(|effect| effect == Effect::Begin { repeats: true })
    }

    pub(crate) fn reads(&self, place: Place) -> bool {
        self.nodes.iter().any(|node| matches!(node.op, Op::Field(at, _) if at == place))
    }

    /// Adds a node, and returns its id.
    fn push(&mut self, node: Node) -> Id {
        self.nodes.push(node);
        self.nodes.len() as Id - 1
    }
}

/// A program with its arguments. The arguments match the program's `host_types`, `inputs` and
/// `outputs`.
///
/// Each streamed input has an element for every index. The outputs have room for everything that
/// the algorithm stores. Every field lies within its element.
pub(crate) struct Closure<'a> {
    pub program: &'a Program,
    /// The bits of each host value, in a `u64`.
    pub host_values: Vec<u64>,
    pub inputs: Vec<Span<'a>>,
    pub outputs: Vec<SpanMut<'a>>,
    /// The stream's flags, if the program [can fail](Program::can_fail).
    pub fault_flags: Option<&'a Flags>,
}
