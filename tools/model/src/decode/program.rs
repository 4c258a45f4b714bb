//! The instructions of each code object, each decoded when a wave first reaches it.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use anyhow::{Context, Result};

use super::disassembler;
use crate::isa::{self, Kind, Operation};
use crate::memory::global::{self, Allocation};
use crate::settings::SETTINGS;

/// Instructions start at multiples of this.
const WORD: u64 = 4;

pub struct Instruction {
    pub operation: Operation,
    pub kind: Kind,
    pub size: u64,
    pub text: String,
}

/// A code object, which the runtime loads into an allocation of its own.
pub struct Program {
    code: Allocation,
    instructions: Vec<Instruction>,
    /// For each word of the code, its instruction's position plus 1, or 0 if that is not decoded.
    positions: Vec<u32>,
}

impl Program {
    fn new(code: Allocation) -> Self {
        let words = (code.end - code.start) / WORD;
        Self { code, instructions: Vec::new(), positions: vec![0; words as usize] }
    }

    #[inline]
    pub fn instruction_at(&mut self, address: u64) -> Result<&Instruction> {
        let word = (address.wrapping_sub(self.code.start) / WORD) as usize;
        let outside = || format!("a jump to {address:#x}, outside the code object");
        if *self.positions.get(word).with_context(outside)? == 0 {
            self.instructions.push(decode(address, self.code.end)?);
            self.positions[word] = self.instructions.len() as u32;
        }
        Ok(&self.instructions[self.positions[word] as usize - 1])
    }
}

#[cold]
fn decode(address: u64, end: u64) -> Result<Instruction> {
    let (text, size) = disassembler::disassemble(address, end)?;
    let (kind, operation) = isa::decode(&text, SETTINGS.generation)
        .with_context(|| format!("the model lacks the instruction `{text}`"))?;
    Ok(Instruction { operation, kind, size, text })
}

/// By the start of the code.
#[derive(Default)]
pub struct Programs(HashMap<u64, Rc<RefCell<Program>>>);

impl Programs {
    pub fn holding(&mut self, address: u64) -> Result<Rc<RefCell<Program>>> {
        let code = global::find(address, WORD as usize)?;
        let new = || Rc::new(RefCell::new(Program::new(code)));
        let program = self.0.entry(code.start).or_insert_with(new);
        if program.borrow().code.serial != code.serial {
            *program = new();
        }
        Ok(program.clone())
    }
}
