//! The vector unit: a result for each lane, of which the active lanes keep theirs.

mod bitwise;
mod compare;
mod convert;
mod cross_lane;
mod divide;
mod dpp;
mod dual;
mod float;
mod indexed;
mod integer;
mod moves;
mod packed;
mod parts;
mod subword;

pub use cross_lane::decode_shuffle;
pub use dual::decode as decode_dual;
pub use indexed::decode_mode as decode_index_mode;

use super::operands::{Destination, Source};
use super::value::Value;
use super::{Decoded, Family, first_of, on_registers};
use crate::decode::syntax::Syntax;
use crate::wave::lanes;

/// The families whose first source DPP can move, and whose operands can be parts of registers.
const ARITHMETIC: [Family; 9] = [
    indexed::decode,
    moves::decode,
    integer::decode,
    bitwise::decode,
    parts::decode,
    divide::decode,
    float::decode,
    convert::decode,
    compare::decode,
];

pub fn decode(s: &Syntax<'_>) -> Decoded {
    if !s.name.starts_with("v_") {
        return Ok(None);
    }
    if let Some(operation) =
        first_of(&[packed::decode, float::decode_mixed, cross_lane::decode], s)?
    {
        return Ok(Some(operation));
    }
    let mut plain = s.take_over();
    let first_source = first_source(s);
    subword::select(&mut plain, first_source)?;
    let dpp = dpp::Dpp::take(&mut plain, first_source)?;
    let Some(operation) = first_of(&ARITHMETIC, &plain)? else { return Ok(None) };
    plain.check_all_taken()?;
    match dpp {
        Some(dpp) => dpp.before(operation),
        None => Ok(Some(operation)),
    }
}

/// Its operand number, which depends on how many results there are.
fn first_source(s: &Syntax<'_>) -> usize {
    if compare::writes_only_exec(s) {
        0
    } else if s.name.contains("_co_") {
        2
    } else {
        1
    }
}

fn unary<A: Value, R: Value>(s: &Syntax<'_>, f: impl Fn(A) -> R + 'static) -> Decoded {
    let (to, a) = (Destination::new(s)?, Source::new(s, 1)?);
    on_registers(move |wave| {
        let a = a.read(wave);
        to.write(wave, &lanes(|lane| f(a[lane])));
    })
}

fn binary<A: Value, B: Value, R: Value>(
    s: &Syntax<'_>,
    f: impl Fn(A, B) -> R + 'static,
) -> Decoded {
    binary_by_lane(s, move |_, a, b| f(a, b))
}

/// `f` also takes the lane's number.
fn binary_by_lane<A: Value, B: Value, R: Value>(
    s: &Syntax<'_>,
    f: impl Fn(usize, A, B) -> R + 'static,
) -> Decoded {
    let (to, a, b) = (Destination::new(s)?, Source::new(s, 1)?, Source::new(s, 2)?);
    on_registers(move |wave| {
        let (a, b) = (a.read(wave), b.read(wave));
        to.write(wave, &lanes(|lane| f(lane, a[lane], b[lane])));
    })
}

fn ternary<A: Value, B: Value, C: Value, R: Value>(
    s: &Syntax<'_>,
    f: impl Fn(A, B, C) -> R + 'static,
) -> Decoded {
    let to = Destination::new(s)?;
    let (a, b, c) = (Source::new(s, 1)?, Source::new(s, 2)?, Source::new(s, s.third_source())?);
    on_registers(move |wave| {
        let (a, b, c) = (a.read(wave), b.read(wave), c.read(wave));
        to.write(wave, &lanes(|lane| f(a[lane], b[lane], c[lane])));
    })
}
