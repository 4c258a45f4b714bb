//! The scalar unit: one result for the whole wave, and often a condition code, SCC.

mod compare;
mod float;
mod integer;

use super::operands::{ScalarDestination, ScalarSource};
use super::value::Value;
use super::{Decoded, first_of, on_registers};
use crate::decode::syntax::Syntax;

pub fn decode(s: &Syntax<'_>) -> Decoded {
    first_of(&[integer::decode, float::decode, compare::decode], s)
}

/// `f` takes the two `sources`, by operand number, and SCC, which it may read and set.
fn with_scc<A: Value, B: Value, R: Value>(
    s: &Syntax<'_>,
    sources: [usize; 2],
    f: impl Fn(A, B, &mut bool) -> R + 'static,
) -> Decoded {
    let to = ScalarDestination::new(s, 0)?;
    let (a, b) = (ScalarSource::new(s, sources[0])?, ScalarSource::new(s, sources[1])?);
    on_registers(move |wave| {
        let result = f(a.read(wave), b.read(wave), &mut wave.scc);
        to.write(wave, result);
    })
}

fn unary<A: Value, R: Value>(s: &Syntax<'_>, f: impl Fn(A) -> R + 'static) -> Decoded {
    with_scc(s, [1, 1], move |a, _: A, _| f(a))
}

fn binary<A: Value, B: Value, R: Value>(
    s: &Syntax<'_>,
    f: impl Fn(A, B) -> R + 'static,
) -> Decoded {
    with_scc(s, [1, 2], move |a, b, _| f(a, b))
}
