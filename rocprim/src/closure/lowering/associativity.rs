//! Refuses an operator that can be shown not to be associative.
//!
//! A scan or a reduction combines parts in parallel, so `|sum, x| sum + x * x` has no right answer.
//! No test can prove that an operator is associative. This check tries a few small numbers on each
//! field that is computed only from the same field of the two operands. Fields that depend on one
//! another are not tried, since made-up values may break an invariant among them.

use super::extract::Arguments;
use super::fold::TracedOperator;
use crate::closure::expr::graph::Graph;
use crate::closure::host::combine_numbers;
use crate::closure::program::{Op, Write};
use crate::types::{Number, Type};
use crate::{Error, Result};

/// The relative difference that is allowed between two groupings of floats, which round
/// differently. It is far more than the rounding error of even `bf16`.
const FLOAT_TOLERANCE: f64 = 1.0 / 16.0;

/// `dependencies` has, for each field, the fields that it is computed from.
pub(crate) fn check(
    graph: &Graph,
    operator: &TracedOperator,
    dependencies: &[Vec<usize>],
) -> Result<()> {
    let is_doubtful = |&field: &usize| {
        dependencies[field] == [field] && operator.plain_operation(graph, field).is_none()
    };
    (0..dependencies.len())
        .filter(is_doubtful)
        .try_for_each(|field| check_field(graph, operator, field))
}

fn check_field(graph: &Graph, operator: &TracedOperator, field: usize) -> Result<()> {
    let ty = graph.type_of(operator.combined[field]);
    let mut arguments = Arguments::default();
    let result = Write { node: operator.combined[field], output: 0, offset: 0 };
    let mut function = arguments.extract(graph, &[result]);
    if !arguments.inputs.is_empty() {
        // The field's operator reads a buffer, which may be on a GPU, so the host cannot evaluate
        // it.
        return Ok(());
    }
    for node in &mut function.nodes {
        if let Op::Field(_, offset) = &mut node.op {
            *offset = 0;
        }
    }
    let host_values = arguments.host_values_in(graph);
    let combine =
        |left: &[u64], right: &[u64]| combine_numbers(&function, &host_values, left, right);

    // A `u8` may be a `bool`.
    let numbers: &[f64] = if ty == u8::TYPE { &[0.0, 1.0] } else { &[1.0, 2.0, 3.0] };
    let count = numbers.len();
    let [a, b, c] = [count * count, count, 1].map(|period| -> Vec<u64> {
        (0..count.pow(3)).map(|triple| ty.word_of_float(numbers[triple / period % count])).collect()
    });
    let from_left = combine(&combine(&a, &b), &c);
    let from_right = combine(&a, &combine(&b, &c));
    let Some(i) = (0..a.len()).find(|&i| differ(ty, from_left[i], from_right[i])) else {
        return Ok(());
    };

    let [a, b, c, from_left, from_right] =
        [a, b, c, from_left, from_right].map(|words| ty.float_of_word(words[i]));
    Err(Error::InvalidArgument(format!(
        "the operator of a scan or a reduction must be associative, but f(f({a}, {b}), {c}) is {from_left} and \
         f({a}, f({b}, {c})) is {from_right}: do the work on each item in a `map` before it; or if the items are \
         only flags or a few states, make them `bool` or `u8`"
    )))
}

fn differ(ty: Type, a: u64, b: u64) -> bool {
    if !ty.is_float() {
        return a != b;
    }
    let (a, b) = (ty.float_of_word(a), ty.float_of_word(b));
    (a - b).abs() > FLOAT_TOLERANCE * a.abs().max(b.abs()).max(1.0)
}
