//! Lowers a user's operator to the fold that a back end runs.
//!
//! The fold differs from the operator in two ways. First, a float field that the operator only adds
//! or only multiplies is accumulated as the built-in operators accumulate it.
//!
//! Second, most kernels and every filter need an identity, and the user gives none. A *plain*
//! operation, such as a single addition or minimum, has a known identity. For any other operator,
//! the accumulator gets a flag that says whether it holds a value. An operator with effects always
//! gets that flag, and runs only on two values, since it might fail or loop for ever on padding.

use std::iter;

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::associativity;
use super::call::{Functions, suits_look_back};
use super::extract::Arguments;
use super::item::ItemLayout;
use crate::Result;
use crate::closure::expr::graph::Graph;
use crate::closure::program::{
    Binary, FloatSum, Id, Ids, Op, OperatorFacts, Place, Stage, Unary, Writes,
};
use crate::types::{Number, Order, Type};

/// An operator as the user's closure traced it. Each list has one node for each field of an item.
pub(crate) struct TracedOperator {
    pub item: Ids,
    /// The node that says whether an item has passed every filter. It is `None` if there is no
    /// filter.
    pub is_kept: Option<Id>,
    pub start: Ids,
    pub left: Ids,
    pub right: Ids,
    pub flags: OperandFlags,
    pub combined: Ids,
}

/// The nodes that say whether an operator's operands hold values. They are constants until the fold gets
/// its flag.
#[derive(Clone, Copy)]
pub(crate) struct OperandFlags {
    each: [Id; 2],
    pub both: Id,
}

impl OperandFlags {
    pub(crate) fn push(graph: &mut Graph) -> Self {
        let each = [(); 2].map(|()| graph.push(Op::Constant(1), u8::TYPE));
        Self { each, both: graph.push(Op::Binary(Binary::BitAnd, each[0], each[1]), u8::TYPE) }
    }
}

/// What a fold is for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    Scan,
    Reduction,
    /// A reduction that the crate defines, such as `sum`. Its operator commutes, and its initial
    /// value is its identity.
    OwnReduction,
}

#[derive(Clone, Default)]
pub(crate) struct Fold {
    pub accumulator: ItemLayout,
    /// `load`, `start`, `identity` and `combine` each have one node for each field of the
    /// accumulator. `identity` is empty if the fold has no identity.
    pub load: Ids,
    start: Ids,
    identity: Ids,
    combine: Ids,
    facts: OperatorFacts,
    /// The user's item, as it is before the fold.
    pub item: Ids,
    /// The fold's result as a user's item, computed from an accumulator at [`Place::Left`].
    pub result: Ids,
    /// The nodes that read that accumulator.
    result_operands: Ids,
    /// Whether the fold's items or its operator can raise a fault.
    pub can_fail: bool,
}

/// How a field of the user's item is accumulated.
#[derive(Clone, Copy, PartialEq)]
enum Accumulation {
    /// By the operations that the user's closure traced.
    AsTraced,
    /// As a sum in this type.
    FloatSum(Type),
    /// As a significand and an exponent, so that no partial product overflows.
    FloatProduct,
}

/// A field of the user's item.
#[derive(Clone, Copy)]
struct Field {
    ty: Type,
    accumulation: Accumulation,
    /// The bits of the operator's identity for this field, if the identity is known.
    identity: Option<u64>,
}

impl TracedOperator {
    /// For each field of the result, the fields of the operands that it is computed from.
    pub(crate) fn dependencies(&self, graph: &Graph) -> Vec<Vec<usize>> {
        let fields_read = |&combined: &Id| {
            let is_needed = graph.needed_by([combined]);
            let is_read = |&field: &usize| {
                is_needed[self.left[field] as usize] || is_needed[self.right[field] as usize]
            };
            (0..self.item.len()).filter(is_read).collect()
        };
        self.combined.iter().map(fields_read).collect()
    }

    /// The field's operation, if the field is *plain*: a single associative operation on the same
    /// field of the two operands.
    pub(crate) fn plain_operation(&self, graph: &Graph, field: usize) -> Option<Binary> {
        use Binary::{Add, BitAnd, BitOr, BitXor, Maximum, Minimum, Multiply};
        let (left, right) = (self.left[field], self.right[field]);
        match graph.nodes[self.combined[field] as usize].op {
            Op::Binary(
                op @ (Add | Multiply | Minimum | Maximum | BitAnd | BitOr | BitXor),
                a,
                b,
            ) => ((a, b) == (left, right) || (a, b) == (right, left)).then_some(op),
            _ => None,
        }
    }

    fn commutes(&self, graph: &Graph) -> bool {
        let is_symmetric = || {
            let writes = ItemLayout::of_nodes(graph, &self.item).writes(&self.combined);
            Arguments::default().extract(graph, &writes).is_symmetric()
        };
        let is_plain = |field| self.plain_operation(graph, field).is_some();
        (0..self.item.len()).all(is_plain) || is_symmetric()
    }

    fn fields(&self, graph: &Graph, dependencies: &[Vec<usize>]) -> Vec<Field> {
        let describe = |field: usize| {
            let ty = graph.type_of(self.item[field]);
            let readers = dependencies.iter().filter(|read| read.contains(&field)).count();
            let is_lone_float = ty.is_float() && readers == 1;
            // If the item is a single `f32`, the kernels themselves carry its sum as an `f64`.
            let is_narrow_item = self.item.len() == 1 && ty.size <= 4;
            let operation = self.plain_operation(graph, field);
            let accumulation = match operation {
                Some(Binary::Add) if is_lone_float && is_narrow_item => {
                    Accumulation::FloatSum(f32::TYPE)
                }
                Some(Binary::Add) if is_lone_float => Accumulation::FloatSum(f64::TYPE),
                Some(Binary::Multiply) if is_lone_float => Accumulation::FloatProduct,
                _ => Accumulation::AsTraced,
            };
            Field { ty, accumulation, identity: operation.map(|op| identity_of(op, ty)) }
        };
        (0..self.item.len()).map(describe).collect()
    }
}

/// The bits of a plain operation's identity.
fn identity_of(op: Binary, ty: Type) -> u64 {
    let ascending = Order::new(ty, false);
    let least = ascending.decode(ascending.lowest_number());
    match (op, ty.is_float()) {
        (Binary::Add, true) => ty.word_of_float(-0.0),
        (Binary::Multiply, _) => ty.word_of_float(1.0),
        (Binary::Minimum | Binary::Maximum, true) => ascending.canonical_nan(),
        (Binary::Minimum, false) => !least,
        (Binary::Maximum, false) => least,
        (Binary::BitAnd, _) => ty.mask(),
        _ => 0,
    }
}

fn cast(graph: &mut Graph, value: Id, ty: Type) -> Id {
    if graph.type_of(value) == ty { value } else { graph.push(Op::Cast(value), ty) }
}

/// Splits an `f64` into its significand and its exponent.
fn split(graph: &mut Graph, value: Id) -> [Id; 2] {
    [Unary::Significand, Unary::Exponent].map(|part| graph.push(Op::Unary(part, value), f64::TYPE))
}

impl Field {
    /// The types of the accumulator's fields that represent this field.
    fn types(self) -> SmallVec<[Type; 2]> {
        match self.accumulation {
            Accumulation::AsTraced => smallvec![self.ty],
            Accumulation::FloatSum(wide) => smallvec![wide],
            Accumulation::FloatProduct => smallvec![f64::TYPE; 2],
        }
    }

    fn accumulator_of(self, graph: &mut Graph, value: Id) -> Ids {
        match self.accumulation {
            Accumulation::AsTraced => smallvec![value],
            Accumulation::FloatSum(wide) => smallvec![cast(graph, value, wide)],
            Accumulation::FloatProduct => {
                let wide = cast(graph, value, f64::TYPE);
                Ids::from_slice(&split(graph, wide))
            }
        }
    }

    fn value_of(self, graph: &mut Graph, accumulator: &[Id]) -> Id {
        let value = match *accumulator {
            [significand, exponent] => {
                graph.push(Op::Binary(Binary::Scale, significand, exponent), f64::TYPE)
            }
            _ => accumulator[0],
        };
        cast(graph, value, self.ty)
    }

    /// Adds the nodes that combine this field of two accumulators. `traced` is the result that the
    /// user's closure traced for this field.
    fn combine(self, graph: &mut Graph, left: &[Id], right: &[Id], traced: Id) -> Ids {
        let apply =
            |graph: &mut Graph, op, a, b| graph.push(Op::Binary(op, a, b), graph.type_of(a));
        match self.accumulation {
            Accumulation::AsTraced => smallvec![traced],
            Accumulation::FloatSum(_) => smallvec![apply(graph, Binary::Add, left[0], right[0])],
            Accumulation::FloatProduct => {
                let product = apply(graph, Binary::Multiply, left[0], right[0]);
                let [significand, shift] = split(graph, product);
                let exponents = apply(graph, Binary::Add, left[1], right[1]);
                smallvec![significand, apply(graph, Binary::Add, exponents, shift)]
            }
        }
    }
}

/// Converts the nodes of a user's item to the nodes of an accumulator.
fn accumulator_of(graph: &mut Graph, fields: &[Field], item: &[Id]) -> Ids {
    fields.iter().zip(item).flat_map(|(field, &value)| field.accumulator_of(graph, value)).collect()
}

impl Fold {
    /// Builds the fold for an operator. The graph must not have failed.
    pub(crate) fn of(graph: &mut Graph, traced: &TracedOperator, purpose: Purpose) -> Result<Self> {
        let dependencies = traced.dependencies(graph);
        // Made-up numbers could make an operator with effects fail, or loop for ever.
        if purpose != Purpose::OwnReduction && !graph.has_effects(&traced.combined) {
            associativity::check(graph, traced, &dependencies)?;
        }
        let fields = traced.fields(graph, &dependencies);
        let commutes = purpose == Purpose::OwnReduction || traced.commutes(graph);

        let mut fold = graph.without_counting(|graph| {
            let unflagged = Self::build(graph, traced, &fields, purpose, false);
            let has_identity = !unflagged.identity.is_empty();
            let needs_identity = purpose != Purpose::Scan
                || traced.is_kept.is_some()
                || !unflagged.takes_look_back(graph);
            let mut fold = if needs_identity && !has_identity {
                Self::build(graph, traced, &fields, purpose, true)
            } else {
                unflagged
            };
            fold.pass_over_filtered_items(graph, traced.is_kept);
            fold
        });
        fold.facts.commutes = commutes;
        Ok(fold)
    }

    fn takes_look_back(&self, graph: &Graph) -> bool {
        let combine = Arguments::default().extract(graph, &self.accumulator.writes(&self.combine));
        !self.facts.float_sums.is_empty() || suits_look_back(self.accumulator.bytes, &combine)
    }

    /// Builds the accumulator's layout and the fold's functions. With `has_flag`, the accumulator
    /// ends with a `u8` that says whether it holds a value.
    fn build(
        graph: &mut Graph,
        traced: &TracedOperator,
        fields: &[Field],
        purpose: Purpose,
        has_flag: bool,
    ) -> Self {
        let types = fields.iter().flat_map(|field| field.types());
        let accumulator = ItemLayout::packed(types.chain(has_flag.then_some(u8::TYPE)));
        let [left, right] =
            [Place::Left, Place::Right].map(|item| graph.read(item, &accumulator.fields));
        let mut fold = Self {
            load: accumulator_of(graph, fields, &traced.item),
            start: accumulator_of(graph, fields, &traced.start),
            item: traced.item.clone(),
            ..Self::default()
        };

        for (number, &field) in fields.iter().enumerate() {
            let parts = fold.combine.len()..fold.combine.len() + field.types().len();
            let (left, right) = (&left[parts.clone()], &right[parts.clone()]);
            // Redirect the user's operations to read their operands at the accumulator's offsets.
            graph.nodes[traced.left[number] as usize].op = graph.nodes[left[0] as usize].op;
            graph.nodes[traced.right[number] as usize].op = graph.nodes[right[0] as usize].op;
            fold.combine.extend(field.combine(graph, left, right, traced.combined[number]));
            fold.result.push(field.value_of(graph, left));
            if let Accumulation::FloatSum(ty) = field.accumulation {
                let offset = accumulator.fields[parts.start].offset;
                fold.facts.float_sums.push(FloatSum { offset, ty });
            }
        }

        if has_flag || fields.iter().all(|field| field.identity.is_some()) {
            let constant =
                |field: &Field| graph.push(Op::Constant(field.identity.unwrap_or(0)), field.ty);
            let identity: Ids = fields.iter().map(constant).collect();
            fold.identity = accumulator_of(graph, fields, &identity);
        } else if purpose == Purpose::OwnReduction {
            fold.identity = fold.start.clone();
        }
        if has_flag {
            fold.add_flag(graph, fields, &left, &right);
            for (flag, operand) in traced.flags.each.into_iter().zip([&left, &right]) {
                graph.nodes[flag as usize].op = graph.nodes[operand[operand.len() - 1] as usize].op;
            }
        }
        Self { accumulator, result_operands: left, ..fold }
    }

    /// Makes `combine` skip an operand whose flag is clear. `left` and `right` are the operands'
    /// nodes, and the last node of each is its flag.
    fn add_flag(&mut self, graph: &mut Graph, fields: &[Field], left: &[Id], right: &[Id]) {
        let flag = self.combine.len();
        let (has_left, has_right) = (left[flag], right[flag]);
        let field_of_each_part =
            fields.iter().flat_map(|field| iter::repeat_n(field, field.types().len()));
        for (part, field) in field_of_each_part.enumerate() {
            if field.identity.is_none() {
                let if_left = Op::Select(has_right, self.combine[part], left[part]);
                let if_left = graph.push(if_left, field.ty);
                self.combine[part] =
                    graph.push(Op::Select(has_left, if_left, right[part]), field.ty);
            }
        }
        self.combine.push(graph.push(Op::Binary(Binary::BitOr, has_left, has_right), u8::TYPE));
        let [absent, present] = [0, 1].map(|word| graph.push(Op::Constant(word), u8::TYPE));
        self.identity.push(absent);
        self.load.push(present);
        self.start.push(present);
    }

    fn pass_over_filtered_items(&mut self, graph: &mut Graph, is_kept: Option<Id>) {
        let Some(is_kept) = is_kept else { return };
        for (node, &identity) in self.load.iter_mut().zip(&self.identity) {
            *node = graph.push(Op::Select(is_kept, *node, identity), graph.type_of(*node));
        }
    }

    pub(crate) fn nodes_mut(&mut self) -> impl Iterator<Item = &mut Id> {
        let Self { load, start, identity, combine, item, result, result_operands, .. } = self;
        [load, start, identity, combine, item, result, result_operands].into_iter().flatten()
    }

    pub(crate) fn commutes(&self) -> bool {
        self.facts.commutes
    }

    /// Adds the nodes of the fold's result, computed from the nodes of an accumulator.
    pub(crate) fn result_from(&self, graph: &mut Graph, accumulator: &[Id]) -> Ids {
        let operands: FxHashMap<Id, Id> =
            self.result_operands.iter().copied().zip(accumulator.iter().copied()).collect();
        graph.substitute(&self.result, &operands)
    }

    /// The fold as a stage, in which the nodes `value` replace `load`.
    pub(crate) fn stage(&self, value: &[Id], step: Writes) -> Stage<Writes> {
        let [value, start, identity, combine] = [value, &self.start, &self.identity, &self.combine]
            .map(|nodes| self.accumulator.writes(nodes));
        let (accumulator_bytes, operator) = (self.accumulator.bytes as u32, self.facts.clone());
        Stage { accumulator_bytes, operator, value, start, identity, combine, step }
    }

    pub(crate) fn functions(&self, store: Writes, pass: Writes) -> Functions {
        let [load, start, identity, combine] =
            [&self.load, &self.start, &self.identity, &self.combine]
                .map(|nodes| self.accumulator.writes(nodes));
        let (item_bytes, operator) = (self.accumulator.bytes, self.facts.clone());
        Functions {
            item_bytes,
            load,
            store,
            pass,
            start,
            identity,
            combine,
            operator,
            ..Functions::default()
        }
    }
}
