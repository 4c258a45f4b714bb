//! Generates the C++ for one function of a program.
//!
//! A short function is inlined. A long function is split into pieces that are optimised separately,
//! since the time to optimise straight-line code grows much faster than its length. A value that a
//! later piece reads is kept in a struct, the *frame*, which is passed to every piece.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fmt::Debug;

use super::cost::{Inlining, MOST_INLINED_COST};
use super::{Binary, Function, Id, Node, Op, Place, Write};
use crate::types::{Kind, Type};

/// The compilers analyse a dependency chain of integer operations backwards from each of its
/// operations. The time that this takes explodes with the chain's length, and above all with its
/// multiplications. So in a function of at least this cost, `op::opaque` cuts each chain that
/// reaches `LONGEST_INTEGER_CHAIN`.
const LEAST_COST_TO_CUT_CHAINS: usize = 32;
const LONGEST_INTEGER_CHAIN: usize = 12;
/// The length that a multiplication adds to a chain. With this value, a multiplication and the
/// addition after it end a chain together, so they can still be one instruction.
const MULTIPLICATION_LEN: usize = LONGEST_INTEGER_CHAIN - 1;

/// A parameter of a C++ function.
#[derive(Clone)]
pub(super) struct Variable {
    pub ty: String,
    pub name: String,
}

impl Variable {
    pub(super) fn new(ty: impl Into<String>, name: impl Into<String>) -> Self {
        Self { ty: ty.into(), name: name.into() }
    }
}

/// The C++ function `name(operands..., results...)`, which sets the fields of its results. The
/// caller zeroes the results first.
pub(super) struct Traced<'a> {
    pub name: &'a str,
    pub function: &'a Function,
    pub operands: Vec<Variable>,
    /// The places that are passed as operands, each with its C++ name.
    pub places: Vec<(Place, String)>,
    /// One variable for each output that the function writes.
    pub results: Vec<Variable>,
    /// Whether the operands are too wide for registers. If so, the function is never inlined,
    /// however short it is.
    pub has_wide_operands: bool,
}

#[derive(Clone, Copy)]
enum Step {
    Compute(Id),
    Write(Write),
}

impl Step {
    fn for_each_operand(self, function: &Function, mut visit: impl FnMut(Id)) {
        match self {
            Self::Compute(id) => function.nodes[id as usize].op.for_each_operand(visit),
            Self::Write(write) => visit(write.node),
        }
    }
}

/// Whether a node has no operands. Such a node only reads something, so each piece that needs the
/// value reads it again.
fn is_leaf(node: Node) -> bool {
    let mut has_operands = false;
    node.op.for_each_operand(|_| has_operands = true);
    !has_operands
}

pub(super) fn define(signature: &str, lines: &[String]) -> String {
    let body: String = lines.iter().map(|line| format!("        {line}\n")).collect();
    format!("    __device__ {signature} const {{\n{body}    }}\n")
}

impl Traced<'_> {
    /// A statement that calls this function. The arguments are variables with the same names as the
    /// parameters.
    pub(super) fn call(&self) -> String {
        format!("{}({});", self.name, self.arguments())
    }

    pub(super) fn declare_results(&self) -> Vec<String> {
        self.results.iter().map(|Variable { ty, name }| format!("{ty} {name} = {{}};")).collect()
    }

    pub(super) fn definition(&self) -> String {
        let Self { name, function, .. } = self;
        let parameters = self.parameters();
        let (steps, no_frame) = (self.steps(), BTreeSet::new());
        let is_inlined = function.inlining().is_inlined && !self.has_wide_operands;
        let pieces = if is_inlined { vec![&steps[..]] } else { self.cut_into_pieces(&steps) };
        let attribute = if is_inlined { "always_inline" } else { "noinline" };
        let signature = format!("__attribute__(({attribute})) void {name}({parameters})");
        if pieces.len() <= 1 {
            return define(&signature, &self.statements(&steps, &no_frame));
        }

        let in_frame = self.values_that_outlive_their_pieces(&pieces);
        let declare = |&id: &Id| format!(" {} v{id};", type_name(function.nodes[id as usize].ty));
        let mut text = format!(
            "    struct Frame_{name} {{{} }};\n",
            in_frame.iter().map(declare).collect::<String>()
        );
        let mut calls = vec![format!("Frame_{name} frame;")];
        for (number, piece) in pieces.iter().enumerate() {
            let signature = format!(
                "__attribute__((noinline)) void {name}_{number}(Frame_{name}& frame, {parameters})"
            );
            text += &define(&signature, &self.statements(piece, &in_frame));
            calls.push(format!("{name}_{number}(frame, {});", self.arguments()));
        }
        text + &define(&signature, &calls)
    }

    fn parameters(&self) -> String {
        let operands =
            self.operands.iter().map(|Variable { ty, name }| format!("const {ty}& {name}"));
        let results = self.results.iter().map(|Variable { ty, name }| format!("{ty}& {name}"));
        operands.chain(results).collect::<Vec<_>>().join(", ")
    }

    fn arguments(&self) -> String {
        let names =
            self.operands.iter().chain(&self.results).map(|variable| variable.name.as_str());
        names.collect::<Vec<_>>().join(", ")
    }

    /// The function's steps, in order. Each value is written as soon as it is computed, so that it
    /// need not stay live.
    fn steps(&self) -> Vec<Step> {
        let mut writes_of = vec![Vec::new(); self.function.nodes.len()];
        for &write in &self.function.writes {
            writes_of[write.node as usize].push(Step::Write(write));
        }
        let mut steps = Vec::new();
        for ((id, &node), writes) in (0..).zip(&self.function.nodes).zip(writes_of) {
            steps.extend((!is_leaf(node)).then_some(Step::Compute(id)));
            steps.extend(writes);
        }
        steps
    }

    fn cut_into_pieces<'s>(&self, steps: &'s [Step]) -> Vec<&'s [Step]> {
        let mut cost = 0;
        let fits = |_: &Step, next: &Step| {
            cost += match *next {
                Step::Compute(id) => {
                    self.function.cost_if_called(self.function.nodes[id as usize]).max(1)
                }
                Step::Write(_) => 1,
            };
            let fits = cost <= MOST_INLINED_COST;
            if !fits {
                cost = 0;
            }
            fits
        };
        steps.chunk_by(fits).collect()
    }

    fn values_that_outlive_their_pieces(&self, pieces: &[&[Step]]) -> BTreeSet<Id> {
        let mut outliving = BTreeSet::new();
        for piece in pieces {
            let mut own = HashSet::new();
            for &step in *piece {
                step.for_each_operand(self.function, |operand| {
                    if !own.contains(&operand) && !is_leaf(self.function.nodes[operand as usize]) {
                        outliving.insert(operand);
                    }
                });
                if let Step::Compute(id) = step {
                    own.insert(id);
                }
            }
        }
        outliving
    }

    fn statements(&self, steps: &[Step], in_frame: &BTreeSet<Id>) -> Vec<String> {
        let mut printer = Printer {
            function: self.function,
            inlining: self.function.inlining(),
            places: self.places.iter().cloned().collect(),
            chain_lens: HashMap::new(),
            lines: Vec::new(),
        };
        for &step in steps {
            step.for_each_operand(self.function, |operand| printer.fetch(operand));
            match step {
                Step::Compute(id) => {
                    printer.compute(id);
                    if in_frame.contains(&id) {
                        printer.lines.push(format!("frame.v{id} = v{id};"));
                    }
                }
                Step::Write(Write { node, output, offset }) => {
                    let result = &self.results[output as usize].name;
                    printer.lines.push(format!("{result}.set<{offset}>(v{node});"));
                }
            }
        }
        printer.lines
    }
}

/// Prints the statements of one piece. Node n becomes the C++ constant `vn`.
struct Printer<'a> {
    function: &'a Function,
    inlining: Inlining,
    /// The elements and items that are in scope in this piece, with their C++ names.
    places: HashMap<Place, String>,
    /// For each node that is in scope in this piece, the length of the chain of integer operations
    /// that ends at the node.
    chain_lens: HashMap<Id, usize>,
    lines: Vec<String>,
}

impl Printer<'_> {
    /// Brings a node into scope. A leaf is read again, and a value from an earlier piece is loaded
    /// from the frame.
    fn fetch(&mut self, id: Id) {
        let node = self.function.nodes[id as usize];
        if self.chain_lens.contains_key(&id) {
            return;
        }
        if is_leaf(node) {
            return self.compute(id);
        }
        self.chain_lens.insert(id, 0);
        self.lines.push(format!("const {} v{id} = frame.v{id};", type_name(node.ty)));
    }

    /// Prints the statement that computes a node. An element is loaded once, just before the first
    /// read of one of its fields.
    fn compute(&mut self, id: Id) {
        let node = self.function.nodes[id as usize];
        if let Op::Field(place, _) = node.op {
            self.places.entry(place).or_insert_with(|| {
                self.lines.push(format!("const auto element_{id} = {};", load_element(place)));
                format!("element_{id}")
            });
        }
        let is_called = self.inlining.calls_heavy_operations && self.function.is_heavy(node);
        let mut value = expression(&node, &self.places, is_called);

        let mut chain_len = 0;
        if self.inlining.cost >= LEAST_COST_TO_CUT_CHAINS && !node.ty.is_float() {
            let is_multiplication = matches!(node.op, Op::Binary(Binary::Multiply, ..));
            let own_len = if is_multiplication { MULTIPLICATION_LEN } else { 1 };
            node.op.for_each_operand(|operand| {
                chain_len = chain_len.max(self.chain_lens[&operand] + own_len)
            });
        }
        if chain_len >= LONGEST_INTEGER_CHAIN {
            value = format!("op::opaque({value})");
            chain_len = 0;
        }
        self.chain_lens.insert(id, chain_len);
        self.lines.push(format!("const {} v{id} = {value};", type_name(node.ty)));
    }
}

fn load_element(place: Place) -> String {
    match place {
        Place::Input(n) => format!("input_{n}[index]"),
        Place::Table(n, index) => format!("read_within(input_{n}, input_{n}_len, v{index})"),
        _ => unreachable!("{place:?} is not an input"),
    }
}

fn expression(node: &Node, places: &HashMap<Place, String>, is_called: bool) -> String {
    let ty = type_name(node.ty);
    match node.op {
        Op::Unary(op, a) if is_called => format!("op::called_{}<{ty}>(v{a})", function_name(op)),
        Op::Binary(op, a, b) if is_called => {
            format!("op::called_{}<{ty}>(v{a}, v{b})", function_name(op))
        }
        Op::Cast(a) if is_called => format!("op::called_cast<{ty}>(v{a})"),
        Op::Index => "index".into(),
        Op::SegmentBegin => "segment_begin".into(),
        Op::Constant(word) => format!("op::from_bits<{ty}>({:#x})", word & node.ty.mask()),
        Op::Host(n) => format!("host_{n}"),
        Op::Length(n) => format!("input_{n}_len"),
        Op::Field(place, offset) => format!("{}.get<{ty}, {offset}>()", places[&place]),
        Op::Unary(op, a) => format!("op::{}(v{a})", function_name(op)),
        Op::Binary(op, a, b) => format!("op::{}(v{a}, v{b})", function_name(op)),
        Op::MultiplyAdd(a, b, c) => format!("op::multiply_add(v{a}, v{b}, v{c})"),
        Op::Select(condition, a, b) => format!("op::select(v{condition}, v{a}, v{b})"),
        Op::Cast(a) => format!("op::cast<{ty}>(v{a})"),
        Op::SortRank { bits, key, is_descending, nans_last } => format!(
            "op::sort_rank<{}>(v{bits}, {is_descending}, {nans_last})",
            type_name(Type::of_tag(key))
        ),
        Op::Reinterpret(a) => format!("bit_cast<{ty}>(v{a})"),
    }
}

pub(super) fn type_name(ty: Type) -> String {
    match (ty.kind, ty.size) {
        (Kind::Unsigned, _) => format!("uint{}_t", ty.bits()),
        (Kind::Signed, _) => format!("int{}_t", ty.bits()),
        (Kind::Float(_), 4) => "float".into(),
        (Kind::Float(_), 8) => "double".into(),
        (Kind::Float(_), _) => ty.name.to_uppercase(),
    }
}

/// The name of the C++ function for a `Unary` or a `Binary`, which is the variant's name in snake
/// case.
fn function_name(op: impl Debug) -> String {
    let mut name = String::new();
    for letter in format!("{op:?}").chars() {
        if letter.is_ascii_uppercase() && !name.is_empty() {
            name.push('_');
        }
        name.push(letter.to_ascii_lowercase());
    }
    name
}
