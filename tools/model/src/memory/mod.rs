//! The three memories that a wave can address, and the checks on each access.

pub mod global;
pub mod lds;
pub mod races;

use anyhow::{Context, Result};

use crate::wave::Wave;
use global::GlobalMemory;
use lds::Lds;

/// A flat address with these upper 32 bits is in LDS, or in private memory. ROCr chooses them.
pub const LDS_APERTURE: u64 = 0x4000_0000 << 32;
pub const PRIVATE_APERTURE: u64 = 0x5000_0000 << 32;

/// The descriptor of private memory as a buffer. Its one bit, ADD_TID_ENABLE, gives each lane bytes of its own.
pub const PRIVATE_BUFFER: [u32; 4] = [0, 0, 0, 1 << 23];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Space {
    Global,
    Lds,
    Private,
    /// Any of those, according to the address.
    Flat,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Read,
    Write,
    Atomic,
}

pub struct Memories<'a> {
    pub global: &'a mut GlobalMemory,
    pub lds: &'a mut Lds,
}

impl Memories<'_> {
    /// The `N` bytes that a lane accesses.
    #[inline(always)]
    pub fn bytes<'a, const N: usize>(
        &'a mut self,
        wave: &'a mut Wave,
        lane: usize,
        (space, address): (Space, u64),
        access: Access,
    ) -> Result<&'a mut [u8; N]> {
        let offset = address as u32 as usize;
        let aperture = address >> 32 << 32;
        match (space, aperture) {
            (Space::Lds, _) | (Space::Flat, LDS_APERTURE) => {
                self.lds.bytes(offset, wave.index, access)
            }
            (Space::Private, _) | (Space::Flat, PRIVATE_APERTURE) => private(wave, lane, offset),
            (Space::Global | Space::Flat, _) => self.global.bytes(address, access),
        }
    }
}

fn private<const N: usize>(wave: &mut Wave, lane: usize, offset: usize) -> Result<&mut [u8; N]> {
    let size = wave.private_bytes_per_lane;
    let memory = &mut wave.private[lane * size..][..size];
    memory.get_mut(offset..).and_then(<[u8]>::first_chunk_mut).with_context(|| {
        format!("{N} bytes at {offset} are outside the lane's {size} bytes of private memory")
    })
}

impl Access {
    fn name(self) -> &'static str {
        match self {
            Self::Read => "a read",
            Self::Write => "a write",
            Self::Atomic => "an atomic update",
        }
    }
}
