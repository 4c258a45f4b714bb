//! Dual issue, from gfx11: two instructions that both read before either writes.

use std::mem;

use anyhow::{Context, Result};

use crate::decode::syntax::Syntax;
use crate::isa::Operation;
use crate::isa::operands::vgpr;
use crate::settings::Generation;

pub fn decode(first: &str, second: &str, generation: Generation) -> Result<Operation> {
    let half = |text: &str| -> Result<(Operation, usize)> {
        let text = text.replacen("v_dual_", "v_", 1);
        let s = Syntax::parse(&text, generation);
        let operation = super::decode(&s)?.with_context(|| format!("`{}` is unknown", s.name))?;
        Ok((operation, vgpr(&s, 0)?))
    };
    let ((first, first_result), (second, _)) = (half(first)?, half(second)?);
    Ok(Box::new(move |wave, memories| {
        let before = wave.vgprs[first_result];
        first(wave, memories)?;
        let after = mem::replace(&mut wave.vgprs[first_result], before);
        second(wave, memories)?;
        wave.vgprs[first_result] = after;
        Ok(())
    }))
}
