//! Modifiers that make an operand a part of its register.
//!
//! gfx9 has sub-dword addressing (SDWA), as in `src0_sel:BYTE_1`. And `op_sel` lists, for each source
//! and then the result, whether it is the high half.

use anyhow::{Context, Result};

use crate::decode::operand::Field;
use crate::decode::syntax::Syntax;

/// Moves those modifiers into the operands.
pub fn select(s: &mut Syntax<'_>, first_source: usize) -> Result<()> {
    for (key, index) in [("dst_sel", 0), ("src0_sel", first_source), ("src1_sel", first_source + 1)]
    {
        if let Some(selector) = s.take(key).filter(|&selector| selector != "DWORD") {
            let field =
                field(selector).with_context(|| format!("`{key}:{selector}` is unknown"))?;
            s.operands[index].modifiers.field = Some(field);
        }
    }
    let is_high = s.take_list("op_sel").unwrap_or_default();
    for position in (0..is_high.len()).filter(|&position| is_high[position] == 1) {
        let is_result =
            position + 1 == is_high.len() && first_source > 0 && !s.name.contains("cmp");
        let index = if is_result { 0 } else { first_source + position };
        let operand = s.operands.get_mut(index).context("`op_sel` is unknown here")?;
        operand.modifiers.field = Some(Field::HIGH_HALF);
    }
    Ok(())
}

fn field(selector: &str) -> Option<Field> {
    let (unit, number) = selector.split_once('_')?;
    let bits = match unit {
        "BYTE" => 8,
        "WORD" => 16,
        _ => return None,
    };
    Some(Field { shift: number.parse::<u32>().ok()? * bits, bits })
}
