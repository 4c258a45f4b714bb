//! Packed arithmetic: the same operation on both halves of a register, or of a pair of them.
//!
//! For the low half of the result, `op_sel` says which sources give their high half and `neg_lo` which
//! are negated. For the high half, `op_sel_hi` and `neg_hi` do.

use anyhow::{Result, ensure};
use half::f16;

use crate::decode::operand::Place;
use crate::decode::syntax::Syntax;
use crate::isa::float::Float;
use crate::isa::float_order::Order;
use crate::isa::operands::{Destination, Source};
use crate::isa::value::{Value, constant};
use crate::isa::{Decoded, on_registers};
use crate::wave::{LANES, Lanes, Wave, join, lanes};

pub fn decode(s: &Syntax<'_>) -> Decoded {
    match s.name {
        "v_pk_add_u16" if s.take_flag("clamp") => {
            packed::<_, u32>(s, |a: u16, b, _| a.saturating_add(b))
        }
        "v_pk_add_i16" if s.take_flag("clamp") => {
            packed::<_, u32>(s, |a: i16, b, _| a.saturating_add(b))
        }
        "v_pk_sub_u16" if s.take_flag("clamp") => {
            packed::<_, u32>(s, |a: u16, b, _| a.saturating_sub(b))
        }
        "v_pk_sub_i16" if s.take_flag("clamp") => {
            packed::<_, u32>(s, |a: i16, b, _| a.saturating_sub(b))
        }
        "v_pk_add_u16" | "v_pk_add_i16" => packed::<_, u32>(s, |a: u16, b, _| a.wrapping_add(b)),
        "v_pk_sub_u16" | "v_pk_sub_i16" => packed::<_, u32>(s, |a: u16, b, _| a.wrapping_sub(b)),
        "v_pk_mad_u16" | "v_pk_mad_i16" => {
            packed::<_, u32>(s, |a: u16, b, c| a.wrapping_mul(b).wrapping_add(c))
        }
        "v_pk_mul_lo_u16" => packed::<_, u32>(s, |a: u16, b, _| a.wrapping_mul(b)),
        "v_pk_min_u16" => packed::<_, u32>(s, |a: u16, b, _| a.min(b)),
        "v_pk_max_u16" => packed::<_, u32>(s, |a: u16, b, _| a.max(b)),
        "v_pk_min_i16" => packed::<_, u32>(s, |a: i16, b, _| a.min(b)),
        "v_pk_max_i16" => packed::<_, u32>(s, |a: i16, b, _| a.max(b)),
        "v_pk_lshlrev_b16" => packed::<_, u32>(s, |by: u16, a, _| a << (by & 15)),
        "v_pk_lshrrev_b16" => packed::<_, u32>(s, |by: u16, a, _| a >> (by & 15)),
        "v_pk_ashrrev_i16" => packed::<_, u32>(s, |by: i16, a, _| a >> (by & 15)),
        "v_pk_add_f16" => packed::<_, u32>(s, |a: f16, b, _| a + b),
        "v_pk_mul_f16" => packed::<_, u32>(s, |a: f16, b, _| a * b),
        "v_pk_fma_f16" => packed::<_, u32>(s, f16::fma),
        "v_pk_fmac_f16" => {
            let mut with_addend = s.take_over();
            with_addend.operands.push(s.operand(0)?);
            packed::<_, u32>(&with_addend, f16::fma)
        }
        "v_pk_add_f32" => packed::<_, u64>(s, |a: f32, b, _| a + b),
        "v_pk_mul_f32" => packed::<_, u64>(s, |a: f32, b, _| a * b),
        "v_pk_fma_f32" => packed::<_, u64>(s, f32::mul_add),
        "v_pk_mov_b32" => pair_of_moves(s),
        name => match name
            .strip_prefix("v_pk_")
            .and_then(|name| Order::named(name.strip_suffix("_f16")?))
        {
            Some(order) => packed::<f16, u32>(s, move |a, b, c| order.of(a, b, c)),
            None => Ok(None),
        },
    }
}

/// How one half of the result takes a source.
#[derive(Clone, Copy)]
struct Selector {
    is_high: bool,
    is_negated: bool,
}

struct PackedSource<Whole> {
    source: Source<Whole>,
    selectors: [Selector; 2],
}

impl<Whole: Value> PackedSource<Whole> {
    fn read<T: Value>(&self, wave: &Wave) -> [Lanes<T>; 2] {
        let whole = self.source.read(wave);
        self.selectors.map(|Selector { is_high, is_negated }| {
            let shift = if is_high { T::BITS } else { 0 };
            let sign = u64::from(is_negated) << (T::BITS - 1);
            lanes(|lane| T::from_raw(whole[lane].raw() >> shift ^ sign))
        })
    }
}

fn sources<T: Value, Whole: Value>(s: &Syntax<'_>) -> Result<Vec<PackedSource<Whole>>> {
    let count = s.operands.len() - 1;
    let list = |key, default| s.take_list(key).unwrap_or_else(|| vec![default; count]);
    let halves =
        [(list("op_sel", 0), list("neg_lo", 0)), (list("op_sel_hi", 1), list("neg_hi", 0))];
    let is_negated = halves.iter().any(|(_, negated)| negated.contains(&1));
    ensure!(T::IS_FLOAT || !is_negated, "negation is unknown here");

    // A constant is one of type `T` in a word, whatever the size of the whole.
    let mut plain = s.take_over();
    for operand in &mut plain.operands {
        if let Some(bits) = constant::<T>(operand.place) {
            operand.place = Place::Literal((bits as u32).into());
        }
    }
    plain.check_all_taken()?;
    let source = |index: usize| {
        let selectors = halves.each_ref().map(|(high, negated)| Selector {
            is_high: high[index] == 1,
            is_negated: negated[index] == 1,
        });
        Ok(PackedSource { source: Source::new(&plain, index + 1)?, selectors })
    };
    (0..count).map(source).collect()
}

/// With two sources, the third argument of `f` is 0.
fn packed<T: Value, Whole: Value>(s: &Syntax<'_>, f: impl Fn(T, T, T) -> T + 'static) -> Decoded {
    let is_clamped = T::IS_FLOAT && s.take_flag("clamp");
    let f = move |a, b, c| if is_clamped { f(a, b, c).clamped() } else { f(a, b, c) };
    let (to, sources) = (Destination::<Whole>::new(s)?, sources::<T, Whole>(s)?);
    on_registers(move |wave| {
        let (a, b) = (sources[0].read(wave), sources[1].read(wave));
        let c = sources.get(2).map_or([[T::default(); LANES]; 2], |source| source.read(wave));
        let half = |half: usize, lane: usize| f(a[half][lane], b[half][lane], c[half][lane]).raw();
        to.write(wave, &lanes(|lane| Whole::from_raw(half(0, lane) | half(1, lane) << T::BITS)));
    })
}

/// The low word comes from the first source and the high word from the second, both by `op_sel`.
fn pair_of_moves(s: &Syntax<'_>) -> Decoded {
    let (to, sources) = (Destination::new(s)?, sources::<u32, u64>(s)?);
    on_registers(move |wave| {
        let ([low, _], [high, _]) = (sources[0].read(wave), sources[1].read(wave));
        to.write(wave, &lanes(|lane| join(low[lane], high[lane])));
    })
}
