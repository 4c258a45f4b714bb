//! The address that each lane of a vector access uses.

use anyhow::{Result, bail};

use crate::decode::operand::Place;
use crate::decode::syntax::Syntax;
use crate::isa::operands::ScalarSource;
use crate::memory::Space;
use crate::wave::{LANES, Lanes, Wave, join, lanes};

/// The sum of a part for each lane, a part for the wave and a constant.
#[derive(Clone, Copy)]
pub struct Address {
    pub space: Space,
    vector: Option<usize>,
    /// Whether `vector` is a pair of registers.
    is_wide: bool,
    scalar: ScalarSource<u64>,
    offset: i64,
}

impl Address {
    /// `vector` is an operand's number. In global and private memory, the last is the scalar part.
    pub fn new(s: &Syntax<'_>, space: Space, vector: usize) -> Result<Self> {
        let scalar = match space {
            Space::Global | Space::Private => s.operand(s.operands.len() - 1)?.place,
            Space::Flat | Space::Lds => Place::Nothing,
        };
        let vector = match s.operand(vector)?.place {
            Place::Vgpr(register) => Some(register),
            Place::Nothing => None,
            _ => bail!("the address is unknown"),
        };
        Ok(Self {
            space,
            vector,
            is_wide: matches!(space, Space::Global | Space::Flat) && scalar == Place::Nothing,
            scalar: ScalarSource::at(scalar)?,
            offset: s.take_number("offset")?.unwrap_or(0),
        })
    }

    /// In LDS and private memory, only the low 32 bits of each count.
    pub fn of_lanes(&self, wave: &Wave) -> Lanes<u64> {
        let base = self.scalar.read(wave).wrapping_add_signed(self.offset);
        let Some(register) = self.vector else { return [base; LANES] };
        let low = &wave.vgprs[register];
        let high = if self.is_wide { &wave.vgprs[register + 1] } else { &[0; LANES] };
        lanes(|lane| base.wrapping_add(join(low[lane], high[lane])))
    }
}
