//! One instruction, run by itself, for the comparison with AMD's pseudocode.

use anyhow::Result;
use fastrand::Rng;

use crate::isa;
use crate::memory::Memories;
use crate::memory::global::{self, GlobalMemory};
use crate::memory::lds::Lds;
use crate::settings::Generation;
use crate::wave::{EXEC, VCC, Wave, join};

/// The registers of a trial, as one lane sees them.
pub struct Registers {
    /// `s[0:1]` to `s[6:7]`.
    pub scalar_pairs: [u64; 4],
    /// `v[0:1]` to `v[6:7]`.
    pub vector_pairs: [u64; 4],
    /// The mask of carries and conditions.
    pub vcc: u64,
    /// The mask of the active lanes.
    pub exec: u64,
    /// The scalar condition code.
    pub scc: bool,
}

/// A wave that runs one instruction at a time. Its other registers and lanes hold noise.
pub struct Trial {
    generation: Generation,
    wave: Wave,
}

impl Trial {
    /// # Errors
    /// If `gpu` is not modelled.
    pub fn new(gpu: &str) -> Result<Self> {
        // With no allocation, every access to memory is a fault.
        global::set_aperture(0, 0);
        Ok(Self { generation: Generation::of(gpu)?, wave: Wave::new(&mut Rng::with_seed(0)) })
    }

    /// Runs an instruction, as LLVM prints it, in a wave of `width` lanes.
    ///
    /// # Errors
    /// If the model lacks the instruction, or the instruction faults.
    pub fn run(
        &mut self,
        text: &str,
        width: usize,
        lane: usize,
        before: &Registers,
    ) -> Result<Registers> {
        let (_, operation) = isa::decode(text, self.generation)?;
        let wave = &mut self.wave;
        wave.width = width;
        for (pair, first) in (0..8).step_by(2).enumerate() {
            wave.set_sgpr_pair(first, before.scalar_pairs[pair]);
            wave.vgprs[first][lane] = before.vector_pairs[pair] as u32;
            wave.vgprs[first + 1][lane] = (before.vector_pairs[pair] >> 32) as u32;
        }
        wave.set_sgpr_pair(VCC, before.vcc);
        wave.set_sgpr_pair(EXEC, before.exec);
        wave.scc = before.scc;

        operation(
            wave,
            &mut Memories { global: &mut GlobalMemory::new(None), lds: &mut Lds::default() },
        )?;

        let firsts = [0, 2, 4, 6];
        Ok(Registers {
            scalar_pairs: firsts.map(|first| wave.sgpr_pair(first)),
            vector_pairs: firsts
                .map(|first| join(wave.vgprs[first][lane], wave.vgprs[first + 1][lane])),
            vcc: wave.sgpr_pair(VCC),
            exec: wave.sgpr_pair(EXEC),
            scc: wave.scc,
        })
    }
}
