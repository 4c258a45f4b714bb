//! A workgroup's local data share (LDS), with a check for races between its waves.
//!
//! For each byte and each kind of access it records which wave has made one since the last barrier.
//! Two waves race if they touch the same byte, unless both read it or both update it atomically.
//! The check does not depend on the order in which the waves happen to run.

use std::sync::LazyLock;

use anyhow::{Result, anyhow, ensure};
use fastrand::Rng;

use super::Access;

/// More than any GPU has, so that the noise can start at different places.
const NOISE_BYTES: usize = 256 << 10;

static NOISE: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let mut noise = vec![0; NOISE_BYTES];
    Rng::with_seed(1).fill(&mut noise);
    noise
});

/// Who has touched a byte: nobody, one wave as its index plus 1, or several.
type Toucher = u8;
const NOBODY: Toucher = 0;
const SEVERAL: Toucher = u8::MAX;

const ACCESSES: [Access; 3] = [Access::Read, Access::Write, Access::Atomic];

/// How far past the end a stray read may reach.
const STRAY_BYTES: usize = 16;

/// A fault that a kernel makes on purpose, or without harm. It gives noise, so that any use of the value shows.
#[derive(Clone, Copy, PartialEq)]
pub enum Allowance {
    /// Two waves write the same byte, with no barrier between.
    ClashingWrites,
    /// A read just past the end, for which hardware gives 0.
    StrayReads,
}

#[derive(Default)]
pub struct Lds {
    data: Vec<u8>,
    allowance: Option<Allowance>,
    /// What a stray read gets.
    stray: [u8; STRAY_BYTES],
    /// For each kind of access, a toucher for each byte.
    touchers: [Vec<Toucher>; ACCESSES.len()],
    /// For each kind of access, the end of the bytes that have a toucher.
    touched_below: [usize; ACCESSES.len()],
}

impl Lds {
    /// Makes it a new workgroup's: `size` bytes of noise.
    pub fn reset(&mut self, size: usize, allowance: Option<Allowance>, noise: &mut Rng) {
        self.pass_barrier();
        self.allowance = allowance;
        noise.fill(&mut self.stray);
        self.data.clear();
        self.data.extend(&NOISE[noise.usize(..NOISE_BYTES - size)..][..size]);
        for touchers in &mut self.touchers {
            touchers.resize(size, NOBODY);
        }
    }

    pub fn pass_barrier(&mut self) {
        if self.allowance == Some(Allowance::ClashingWrites) {
            self.spoil_clashing_writes();
        }
        for (touchers, end) in self.touchers.iter_mut().zip(&mut self.touched_below) {
            touchers[..*end].fill(NOBODY);
            *end = 0;
        }
    }

    fn spoil_clashing_writes(&mut self) {
        let writes = Access::Write as usize;
        for (offset, &writer) in
            self.touchers[writes][..self.touched_below[writes]].iter().enumerate()
        {
            if writer == SEVERAL {
                self.data[offset] = NOISE[offset];
            }
        }
    }

    #[inline(always)]
    pub fn bytes<const N: usize>(
        &mut self,
        offset: usize,
        wave: u8,
        access: Access,
    ) -> Result<&mut [u8; N]> {
        if offset + N > self.data.len() {
            return self.out_of_range(offset, access);
        }
        let me = wave + 1;
        let conflicts_with_its_kind =
            access == Access::Write && self.allowance != Some(Allowance::ClashingWrites);
        for earlier in ACCESSES {
            let conflicts = earlier != access || conflicts_with_its_kind;
            let touchers = at::<N>(&mut self.touchers[earlier as usize], offset);
            if conflicts && *touchers != [NOBODY; N] && *touchers != [me; N] {
                check_race(touchers, offset, me, earlier, access)?;
            }
        }
        for toucher in at::<N>(&mut self.touchers[access as usize], offset) {
            *toucher = if *toucher == NOBODY || *toucher == me { me } else { SEVERAL };
        }
        let end = &mut self.touched_below[access as usize];
        *end = (offset + N).max(*end);
        Ok(at(&mut self.data, offset))
    }

    #[cold]
    fn out_of_range<const N: usize>(
        &mut self,
        offset: usize,
        access: Access,
    ) -> Result<&mut [u8; N]> {
        let (what, size) = (access.name(), self.data.len());
        let may_stray = access == Access::Read && self.allowance == Some(Allowance::StrayReads);
        ensure!(
            may_stray && offset >= size && offset + N <= size + STRAY_BYTES,
            "{what} of {N} bytes at {offset} is outside the workgroup's {size} bytes of LDS"
        );
        Ok(at(&mut self.stray, offset - size))
    }
}

#[inline(always)]
fn at<const N: usize>(bytes: &mut [u8], offset: usize) -> &mut [u8; N] {
    bytes[offset..].first_chunk_mut().expect("the range has been checked")
}

#[cold]
fn check_race(
    touchers: &[Toucher],
    offset: usize,
    me: Toucher,
    earlier: Access,
    access: Access,
) -> Result<()> {
    let Some(byte) = touchers.iter().position(|&toucher| toucher != NOBODY && toucher != me) else {
        return Ok(());
    };
    let other = match touchers[byte] {
        SEVERAL => "other waves".to_owned(),
        toucher => format!("wave {}", toucher - 1),
    };
    Err(anyhow!(
        "a race in LDS: {} of byte {} follows {} by {other}, with no barrier between",
        access.name(),
        offset + byte,
        earlier.name()
    ))
}
