//! The registers of one wave.

use std::iter;

use fastrand::Rng;

/// A wave of 32 lanes uses the first half, and the second holds junk.
pub const LANES: usize = 64;
pub type Lanes<T> = [T; LANES];

// Scalar registers with a name, by their numbers in the encoding of gfx9.
pub const FLAT_SCRATCH: usize = 102;
pub const VCC: usize = 106;
pub const TTMP: usize = 108;
pub const M0: usize = 124;
pub const EXEC: usize = 126;
/// Where a write to `null` goes.
pub const DISCARD: usize = 128;
/// A pair that no program can name, for an operand that the model works out.
pub const SCALAR_SPARE: usize = DISCARD + 2;
const SCALAR_REGISTERS: usize = SCALAR_SPARE + 2;

/// The accumulation registers of gfx9, `a0` to `a255`, follow `v255`.
pub const ACCUMULATION: usize = 256;
/// A register that no program can name, for a value on its way between lanes.
pub const SPARE: usize = 512;
const VECTOR_REGISTERS: usize = SPARE + 1;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Running,
    /// It has given up the rest of its turn.
    Sleeping,
    AtBarrier,
    Done,
}

/// The operand of a vector move to whose register number CDNA adds an index.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Indexed {
    Source,
    Destination,
}

pub struct Wave {
    pub vgprs: Vec<Lanes<u32>>,
    pub sgprs: [u32; SCALAR_REGISTERS],
    pub scc: bool,
    pub indexed: Option<Indexed>,
    /// While an instruction runs, this is the address of the next.
    pub pc: u64,
    pub status: Status,
    /// The number of lanes: 32 or 64.
    pub width: usize,
    /// Its position in its workgroup.
    pub index: u8,
    /// The private memory of each lane in turn.
    pub private: Vec<u8>,
    pub private_bytes_per_lane: usize,
}

impl Wave {
    /// A finished wave whose registers hold noise.
    pub fn new(noise: &mut Rng) -> Self {
        let mut wave = Self {
            vgprs: vec![[0; LANES]; VECTOR_REGISTERS],
            sgprs: [0; SCALAR_REGISTERS],
            scc: false,
            indexed: None,
            pc: 0,
            status: Status::Done,
            width: LANES,
            index: 0,
            private: Vec::new(),
            private_bytes_per_lane: 0,
        };
        wave.vgprs.as_flattened_mut().fill_with(|| noise.u32(..));
        wave.sgprs.fill_with(|| noise.u32(..));
        wave
    }

    pub fn sgpr_pair(&self, first: usize) -> u64 {
        join(self.sgprs[first], self.sgprs[first + 1])
    }

    pub fn set_sgpr_pair(&mut self, first: usize, value: u64) {
        self.sgprs[first] = value as u32;
        self.sgprs[first + 1] = (value >> 32) as u32;
    }

    /// A bit for each lane that the wave has.
    pub fn all_lanes(&self) -> u64 {
        u64::MAX >> (LANES - self.width)
    }

    /// A mask takes one register in a wave of 32 lanes, and two in a wave of 64.
    pub fn lane_mask(&self, register: usize) -> u64 {
        self.sgpr_pair(register) & self.all_lanes()
    }

    pub fn set_lane_mask(&mut self, register: usize, mask: u64) {
        if self.width == LANES {
            self.set_sgpr_pair(register, mask);
        } else {
            self.sgprs[register] = mask as u32;
        }
    }

    pub fn exec(&self) -> u64 {
        self.lane_mask(EXEC)
    }

    pub fn active_lanes(&self) -> impl Iterator<Item = usize> + use<> {
        let mut left = self.exec();
        iter::from_fn(move || {
            let lane = left.trailing_zeros() as usize;
            left &= left.wrapping_sub(1);
            (lane < LANES).then_some(lane)
        })
    }

    /// Writes the active lanes of a register.
    pub fn set_vgpr(&mut self, register: usize, values: &Lanes<u32>) {
        let exec = self.exec();
        if exec == self.all_lanes() {
            self.vgprs[register] = *values;
        } else {
            blend(&mut self.vgprs[register], values, exec);
        }
    }
}

pub fn join(low: u32, high: u32) -> u64 {
    u64::from(low) | u64::from(high) << 32
}

pub fn has_lane(mask: u64, lane: usize) -> bool {
    mask >> lane & 1 == 1
}

/// The value of `each` for every lane.
#[inline(always)]
pub fn lanes<T: Copy + Default>(each: impl Fn(usize) -> T) -> Lanes<T> {
    // Unlike `array::from_fn`, this loop is reliably vectorised.
    let mut values = [T::default(); LANES];
    for (lane, value) in values.iter_mut().enumerate() {
        *value = each(lane);
    }
    values
}

/// Copies the lanes in `mask`. It works on 32 bits of the mask at a time, which vectorises better.
pub fn blend<T: Copy>(to: &mut Lanes<T>, from: &Lanes<T>, mask: u64) {
    for first in [0, 32] {
        let bits = (mask >> first) as u32;
        for lane in 0..32 {
            let (new, old) = (from[first + lane], to[first + lane]);
            to[first + lane] = if bits >> lane & 1 == 1 { new } else { old };
        }
    }
}

/// A bit for each lane for which `holds`.
#[inline(always)]
pub fn mask_of(holds: impl Fn(usize) -> bool) -> u64 {
    let half =
        |first: usize| (0..32).fold(0, |bits, lane| bits | u32::from(holds(first + lane)) << lane);
    join(half(0), half(32))
}
