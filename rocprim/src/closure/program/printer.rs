//! Prints the C++ statement for each node of a function. Node n becomes the constant `vn`.

use std::collections::HashMap;
use std::fmt::Debug;

use super::cost::Inlining;
use super::{Binary, Effect, Function, Id, Node, Op, Place, Slot};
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

/// A region whose end has not been printed yet.
struct OpenRegion {
    begin: Id,
    /// The places that were in scope before the region.
    outer_places: HashMap<Place, String>,
}

/// Prints the statements of one piece of a function.
pub(super) struct Printer<'a> {
    function: &'a Function,
    inlining: Inlining,
    /// The elements and items that are in scope in this piece, with their C++ names.
    places: HashMap<Place, String>,
    /// For each node that is in scope in this piece, the length of the chain of integer operations
    /// that ends at the node.
    chain_lens: HashMap<Id, usize>,
    regions: Vec<OpenRegion>,
    lines: Vec<String>,
}

impl<'a> Printer<'a> {
    /// `places` are the elements and items that the function is given, with their C++ names.
    pub(super) fn new(function: &'a Function, places: &[(Place, String)]) -> Self {
        let first_lines = function.can_fail().then(|| "op::FirstFault fault;".into());
        Self {
            function,
            inlining: function.inlining(),
            places: places.iter().cloned().collect(),
            chain_lens: HashMap::new(),
            regions: Vec::new(),
            lines: first_lines.into_iter().collect(),
        }
    }

    pub(super) fn into_lines(mut self) -> Vec<String> {
        self.lines.extend(self.function.can_fail().then(|| "fault.raise(fault_flags);".into()));
        self.lines
    }

    pub(super) fn print(&mut self, line: String) {
        self.lines.push("    ".repeat(self.regions.len()) + &line);
    }

    /// Brings a node into scope. A leaf is read again, and a value from an earlier piece is loaded
    /// from the frame.
    pub(super) fn fetch(&mut self, id: Id) {
        let node = self.function.nodes[id as usize];
        if self.chain_lens.contains_key(&id) {
            return;
        }
        if node.op.is_leaf() {
            return self.compute(id);
        }
        self.chain_lens.insert(id, 0);
        self.print(format!("const {} v{id} = frame.v{id};", type_name(node.ty)));
    }

    /// Prints the statement that computes a node. An element is loaded once, just before the first
    /// read of one of its fields.
    pub(super) fn compute(&mut self, id: Id) {
        let node = self.function.nodes[id as usize];
        match node.op {
            Op::Effect { effect, .. } => return self.perform(id, effect),
            Op::Field(place, _) if !self.places.contains_key(&place) => {
                self.print(format!("const auto element_{id} = {};", load_element(place)));
                self.places.insert(place, format!("element_{id}"));
            }
            _ => {}
        }
        let is_called = self.inlining.calls_heavy_operations && self.function.is_heavy(node);
        let mut value = match node.op {
            Op::Load { slot, .. } => {
                format!("op::unstored<{}>({})", type_name(node.ty), self.slot_name(slot))
            }
            _ => expression(&node, &self.places, is_called),
        };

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
        self.print(format!("const {} v{id} = {value};", type_name(node.ty)));
    }

    /// Prints an effect. A region is a block or an endless `for`, and a label follows it.
    ///
    /// A failed check does not leave the function, since lanes that could leave from any loop would never
    /// reconverge after one. The function goes on with unspecified values, and runs no more loops. So every
    /// access checks its own index too.
    fn perform(&mut self, id: Id, effect: Effect) {
        self.chain_lens.insert(id, 0);
        let line = match effect {
            Effect::Declare { len } => {
                let ty = type_name(self.function.nodes[id as usize].ty);
                let declaration = format!("op::Stored<{ty}> v{id}[{len}] = {{}};");
                if self.has_traced_index(id) {
                    format!("{declaration} vendor::keep_in_memory(v{id});")
                } else {
                    declaration
                }
            }
            Effect::Store { slot, value } => {
                format!("{} = op::stored(v{value});", self.slot_name(slot))
            }
            Effect::Begin { repeats } => {
                let start = match (repeats, self.function.can_fail()) {
                    (false, _) => "{",
                    (true, false) => "for (;;) {",
                    (true, true) => "while (!fault.exists) {",
                };
                self.print(start.into());
                return self
                    .regions
                    .push(OpenRegion { begin: id, outer_places: self.places.clone() });
            }
            Effect::End => {
                let region = self.regions.pop().expect("each `End` has its `Begin`");
                self.places = region.outer_places;
                format!("}} end_{}:;", region.begin)
            }
            Effect::Exit { region, unless: None } => format!("goto end_{region};"),
            Effect::Exit { region, unless: Some(holds) } => {
                format!("if (!v{holds}) goto end_{region};")
            }
            Effect::Check { holds, fault } => format!("fault.check(v{holds}, {});", fault as usize),
        };
        self.print(line);
    }

    fn has_traced_index(&self, variable: Id) -> bool {
        self.function.nodes.iter().any(|node| match node.op {
            Op::Load { slot, .. } | Op::Effect { effect: Effect::Store { slot, .. }, .. } => {
                slot.variable == variable && slot.index.is_some()
            }
            _ => false,
        })
    }

    fn slot_name(&self, Slot { variable, offset, index }: Slot) -> String {
        match index {
            Some(index) => format!("op::slot_within<{offset}>(v{variable}, v{index})"),
            None => format!("v{variable}[{offset}]"),
        }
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
        Op::Length(n) => format!("{ty}(input_{n}_len)"),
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

        Op::Keep { value, .. } => format!("v{value}"),
        Op::Load { .. } | Op::Effect { .. } => {
            unreachable!("the printer handles variables and effects")
        }
    }
}

pub(super) fn type_name(ty: Type) -> String {
    match (ty.kind, ty.size) {
        (Kind::Unsigned, _) => format!("uint{}_t", ty.bits()),
        (Kind::Signed, _) => format!("int{}_t", ty.bits()),
        (Kind::Float(_), 4) => "float".into(),
        (Kind::Float(_), 8) => "double".into(),
        (Kind::Float(_), _) => ty.name().to_uppercase(),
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
