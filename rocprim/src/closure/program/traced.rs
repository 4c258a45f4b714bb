//! Generates the C++ for one function of a program.
//!
//! A short function is inlined. A long function is split into pieces that are optimised separately,
//! since the time to optimise straight-line code grows much faster than its length. A value that a
//! later piece reads is kept in a struct, the *frame*, which is passed to every piece. A function
//! with effects stays in one piece, since a jump cannot leave its piece.

use std::collections::{BTreeSet, HashSet};

use super::cost::MOST_INLINED_COST;
use super::printer::{Printer, type_name};
use super::{Function, Id, Place, Write};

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
    pub is_inlined: bool,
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
        let Self { name, function, is_inlined, .. } = *self;
        let parameters = self.parameters();
        let (steps, no_frame) = (self.steps(), BTreeSet::new());
        let is_one_piece = is_inlined || function.has_effects();
        let pieces = if is_one_piece { vec![&steps[..]] } else { self.cut_into_pieces(&steps) };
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
        if self.function.has_effects() {
            return self.steps_with_effects();
        }
        let mut writes_of = vec![Vec::new(); self.function.nodes.len()];
        for &write in &self.function.writes {
            writes_of[write.node as usize].push(Step::Write(write));
        }
        let mut steps = Vec::new();
        for ((id, &node), writes) in (0..).zip(&self.function.nodes).zip(writes_of) {
            steps.extend((!node.op.is_leaf()).then_some(Step::Compute(id)));
            steps.extend(writes);
        }
        steps
    }

    /// The leaves come first, so that they are in scope in every region. The writes come last, outside
    /// every region.
    fn steps_with_effects(&self) -> Vec<Step> {
        let Function { nodes, writes } = self.function;
        let mut ids: Vec<Id> = (0..nodes.len() as Id).collect();
        ids.sort_by_key(|&id| !nodes[id as usize].op.is_leaf());
        ids.into_iter().map(Step::Compute).chain(writes.iter().copied().map(Step::Write)).collect()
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
                    if !own.contains(&operand)
                        && !self.function.nodes[operand as usize].op.is_leaf()
                    {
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
        let mut printer = Printer::new(self.function, &self.places);
        for &step in steps {
            step.for_each_operand(self.function, |operand| printer.fetch(operand));
            match step {
                Step::Compute(id) => {
                    printer.compute(id);
                    if in_frame.contains(&id) {
                        printer.print(format!("frame.v{id} = v{id};"));
                    }
                }
                Step::Write(Write { node, output, offset }) => {
                    let result = &self.results[output as usize].name;
                    printer.print(format!("{result}.set<{offset}>(v{node});"));
                }
            }
        }
        printer.into_lines()
    }
}
