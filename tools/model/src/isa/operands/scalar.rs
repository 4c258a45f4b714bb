//! Operands that have one value for the whole wave.

use std::marker::PhantomData;

use anyhow::{Result, bail, ensure};

use crate::decode::operand::{Modifiers, Place};
use crate::decode::syntax::Syntax;
use crate::isa::value::{Value, constant};
use crate::wave::{DISCARD, Wave};

#[derive(Clone, Copy)]
pub enum ScalarSource<T> {
    Register(usize),
    Constant(T),
}

impl<T: Value> ScalarSource<T> {
    pub fn new(s: &Syntax<'_>, index: usize) -> Result<Self> {
        Self::at(plain(s, index)?)
    }

    pub fn at(place: Place) -> Result<Self> {
        match (place, constant::<T>(place)) {
            (Place::Sgpr(register), _) => Ok(Self::Register(register)),
            (_, Some(bits)) => Ok(Self::Constant(T::from_raw(bits))),
            (_, None) => bail!("a vector register is unknown here"),
        }
    }

    pub fn read(self, wave: &Wave) -> T {
        match self {
            Self::Register(register) if T::BITS == 64 => T::from_raw(wave.sgpr_pair(register)),
            Self::Register(register) => T::from_raw(wave.sgprs[register].into()),
            Self::Constant(value) => value,
        }
    }
}

#[derive(Clone, Copy)]
pub struct ScalarDestination<T> {
    pub register: usize,
    value: PhantomData<T>,
}

impl<T: Value> ScalarDestination<T> {
    pub fn new(s: &Syntax<'_>, index: usize) -> Result<Self> {
        Ok(Self { register: written_register(s, index)?, value: PhantomData })
    }

    pub fn write(self, wave: &mut Wave, value: T) {
        if T::BITS == 64 {
            wave.set_sgpr_pair(self.register, value.raw());
        } else {
            wave.sgprs[self.register] = value.raw() as u32;
        }
    }
}

/// Takes a bit from each lane, such as a comparison or a carry. Inactive lanes give 0.
#[derive(Clone, Copy)]
pub struct MaskDestination(pub usize);

impl MaskDestination {
    pub fn new(s: &Syntax<'_>, index: usize) -> Result<Self> {
        written_register(s, index).map(Self)
    }

    pub fn write(self, wave: &mut Wave, mask: u64) {
        wave.set_lane_mask(self.0, mask & wave.exec());
    }
}

fn plain(s: &Syntax<'_>, index: usize) -> Result<Place> {
    let operand = s.operand(index)?;
    ensure!(operand.modifiers == Modifiers::default(), "a modifier of operand {index} is unknown");
    Ok(operand.place)
}

fn written_register(s: &Syntax<'_>, index: usize) -> Result<usize> {
    match plain(s, index)? {
        Place::Sgpr(register) => Ok(register),
        Place::Nothing => Ok(DISCARD),
        _ => bail!("operand {index} should be a scalar register"),
    }
}
