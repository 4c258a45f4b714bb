//! Operands that have a value for each lane.

use std::marker::PhantomData;

use anyhow::{Result, bail};

use super::ScalarSource;
use crate::decode::operand::{Field, Modifiers, Place};
use crate::decode::syntax::Syntax;
use crate::isa::value::{Value, constant};
use crate::wave::{LANES, Lanes, Wave, join, lanes};

/// On gfx9, these 16-bit instructions leave the high half of their register when they write the low
/// one, and the rest clear it. Later GPUs always leave it.
const GFX9_KEEPS_OTHER_HALF: [&str; 13] = [
    "v_add_i16",
    "v_sub_i16",
    "v_mad_u16",
    "v_mad_i16",
    "v_mad_f16",
    "v_fma_f16",
    "v_fma_mixlo_f16",
    "v_div_fixup_f16",
    "v_min3_",
    "v_max3_",
    "v_med3_",
    "v_bitop3_b16",
    "v_ashr_pk_",
];

/// The number of a vector register that is used whole.
pub fn vgpr(s: &Syntax<'_>, index: usize) -> Result<usize> {
    let operand = s.operand(index)?;
    match operand.place {
        Place::Vgpr(register) if operand.modifiers == Modifiers::default() => Ok(register),
        _ => bail!("operand {index} should be a whole vector register"),
    }
}

#[derive(Clone, Copy)]
enum Origin {
    Vgpr(usize),
    /// As raw bits, for the modifiers to select from.
    Scalar(ScalarSource<u64>),
}

#[derive(Clone, Copy)]
pub struct Source<T> {
    origin: Origin,
    modifiers: Option<Modifiers>,
    value: PhantomData<T>,
}

impl<T: Value> Source<T> {
    pub fn new(s: &Syntax<'_>, index: usize) -> Result<Self> {
        let operand = s.operand(index)?;
        let origin = match operand.place {
            Place::Vgpr(register) => Origin::Vgpr(register),
            Place::Sgpr(register) => Origin::Scalar(ScalarSource::Register(register)),
            place => {
                let bits = constant::<T>(place).expect("it is no register");
                Origin::Scalar(ScalarSource::Constant(bits))
            }
        };
        let modifiers = Some(operand.modifiers).filter(|found| *found != Modifiers::default());
        Ok(Self { origin, modifiers, value: PhantomData })
    }

    #[inline(never)]
    pub fn read(&self, wave: &Wave) -> Lanes<T> {
        let register = match self.origin {
            Origin::Vgpr(register) => register,
            Origin::Scalar(source) => {
                return [modify(source.read(wave), self.modifiers.unwrap_or_default()); LANES];
            }
        };
        let low = &wave.vgprs[register];
        let high = if T::BITS == 64 { &wave.vgprs[register + 1] } else { &[0; LANES] };
        match self.modifiers {
            None => lanes(|lane| T::from_raw(join(low[lane], high[lane]))),
            Some(modifiers) => lanes(|lane| modify(join(low[lane], high[lane]), modifiers)),
        }
    }
}

#[inline(always)]
fn modify<T: Value>(mut bits: u64, modifiers: Modifiers) -> T {
    if let Some(field) = modifiers.field {
        let at_top = (bits as u32) << (32 - field.shift - field.bits);
        let down = 32 - field.bits;
        let extended = (at_top as i32 >> down) as u32;
        bits = if modifiers.sign_extend { extended } else { at_top >> down }.into();
    }
    let sign = |is_wanted: bool| u64::from(is_wanted) << (T::BITS - 1);
    T::from_raw(bits & !sign(modifiers.absolute) ^ sign(modifiers.negate))
}

#[derive(Clone, Copy)]
pub struct Destination<T> {
    register: usize,
    /// The bits that take the result, and a mask of the others that keep their value.
    part: Option<(Field, u32)>,
    /// Whether a float result is kept between 0 and 1.
    is_clamped: bool,
    value: PhantomData<T>,
}

impl<T: Value> Destination<T> {
    /// It is always the first operand.
    pub fn new(s: &Syntax<'_>) -> Result<Self> {
        let operand = s.operand(0)?;
        let Place::Vgpr(register) = operand.place else {
            bail!("the result should go to a vector register");
        };
        let field = operand.modifiers.field.or((T::BITS == 16).then_some(Field::LOW_HALF));
        let keeps_the_rest = match s.take("dst_unused") {
            Some("UNUSED_PAD") => false,
            Some("UNUSED_PRESERVE") => true,
            Some(other) => bail!("`dst_unused:{other}` is unknown"),
            None if s.generation.is_cdna() && field == Some(Field::LOW_HALF) => {
                GFX9_KEEPS_OTHER_HALF.iter().any(|start| s.name.starts_with(start))
            }
            None => true,
        };
        let part = field.map(|field| (field, if keeps_the_rest { !field.mask() } else { 0 }));
        let is_clamped = T::IS_FLOAT && s.take_flag("clamp");
        Ok(Self { register, part, is_clamped, value: PhantomData })
    }

    /// Writes the active lanes.
    #[inline(never)]
    pub fn write(&self, wave: &mut Wave, values: &Lanes<T>) {
        let values = if self.is_clamped { &values.map(T::clamped) } else { values };
        let mut low = lanes(|lane| values[lane].raw() as u32);
        if let Some((field, kept)) = self.part {
            let old = &wave.vgprs[self.register];
            low = lanes(|lane| low[lane] << field.shift & field.mask() | old[lane] & kept);
        }
        wave.set_vgpr(self.register, &low);
        if T::BITS == 64 {
            wave.set_vgpr(self.register + 1, &lanes(|lane| (values[lane].raw() >> 32) as u32));
        }
    }
}
