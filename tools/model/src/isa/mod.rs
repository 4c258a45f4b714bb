//! The meaning of each instruction, with a file for each family.
//!
//! It follows the pseudocode in AMD's ISA guides for CDNA 3 and 4 and RDNA 3 and 4. A family's
//! `decode` takes the text once and gives a closure that runs it, or `None` for a mnemonic that is
//! not its own. The same operation often has one name on gfx9 and another on later GPUs.

mod bits;
mod condition;
mod control;
mod float;
mod float_arithmetic;
mod float_order;
mod memory;
mod operands;
mod scalar;
mod two_over_pi;
mod value;
mod vector;

use anyhow::{Result, bail};

use crate::decode::syntax::Syntax;
use crate::memory::Memories;
use crate::settings::Generation;
use crate::wave::Wave;

/// An error is a fault of the kernel.
pub type Operation = Box<dyn Fn(&mut Wave, &mut Memories<'_>) -> Result<()>>;

/// An error says what is unknown about an instruction of this family.
type Decoded = Result<Option<Operation>>;
type Family = fn(&Syntax<'_>) -> Decoded;

/// An operation that uses only registers.
fn on_registers(run: impl Fn(&mut Wave) + 'static) -> Decoded {
    on_memory(move |wave, _| {
        run(wave);
        Ok(())
    })
}

fn on_memory(run: impl Fn(&mut Wave, &mut Memories<'_>) -> Result<()> + 'static) -> Decoded {
    Ok(Some(Box::new(run)))
}

/// What the report counts an instruction as.
#[derive(Clone, Copy)]
pub enum Kind {
    Scalar,
    Vector,
    /// Every `ds_` instruction, the shuffles too.
    Lds,
    /// Loads, stores and atomics on global, flat and private memory.
    Memory,
    /// Branches and barriers.
    Control,
    /// Wait counts, hints and cache controls, none of which the model needs.
    Wait,
}

impl Kind {
    pub const ALL: [Self; 6] =
        [Self::Scalar, Self::Vector, Self::Lds, Self::Memory, Self::Control, Self::Wait];

    pub fn name(self) -> &'static str {
        match self {
            Self::Scalar => "scalar",
            Self::Vector => "vector",
            Self::Lds => "lds",
            Self::Memory => "memory",
            Self::Control => "control",
            Self::Wait => "wait",
        }
    }
}

const FAMILIES: [(Kind, Family); 7] = [
    (Kind::Wait, control::decode_wait),
    (Kind::Control, control::decode),
    (Kind::Scalar, scalar::decode),
    (Kind::Scalar, vector::decode_index_mode),
    (Kind::Vector, vector::decode),
    (Kind::Memory, memory::decode),
    (Kind::Lds, vector::decode_shuffle),
];

pub fn decode(text: &str, generation: Generation) -> Result<(Kind, Operation)> {
    if let Some((first, second)) = text.split_once(" :: ") {
        return Ok((Kind::Vector, vector::decode_dual(first, second, generation)?));
    }
    let syntax = Syntax::parse(text, generation);
    for (kind, family) in FAMILIES {
        if let Some(operation) = family(&syntax)? {
            syntax.check_all_taken()?;
            return Ok((if syntax.name.starts_with("ds_") { Kind::Lds } else { kind }, operation));
        }
    }
    bail!("`{}` is unknown", syntax.name)
}

/// The operation from the first family that knows the mnemonic.
fn first_of(families: &[Family], syntax: &Syntax<'_>) -> Decoded {
    families.iter().find_map(|family| family(syntax).transpose()).transpose()
}
