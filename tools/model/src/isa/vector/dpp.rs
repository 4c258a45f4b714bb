//! Data-parallel primitives (DPP): a modifier with which each lane takes its first source from
//! another lane. A row is 16 lanes, and a bank is the same 4 lanes of every row.

use anyhow::{Result, bail, ensure};

use crate::decode::operand::Place;
use crate::decode::syntax::Syntax;
use crate::isa::{Decoded, Operation, on_memory};
use crate::wave::{EXEC, Lanes, SPARE, has_lane, lanes, mask_of};

const ROW: usize = 16;
const BANK: usize = 4;

pub struct Dpp {
    register: usize,
    /// The lane that each lane reads, if there is one.
    from: Lanes<Option<u8>>,
    /// The lanes that the row and bank masks let write.
    enabled: u64,
    /// Whether a lane with no active lane to read takes 0. Otherwise it does not write.
    bound_control: bool,
}

impl Dpp {
    /// Takes the modifiers, if there are any, and makes the source the spare register.
    pub fn take(s: &mut Syntax<'_>, source: usize) -> Result<Option<Self>> {
        // DPP8 names a source for each of 8 lanes, and always takes 0 from an inactive one.
        let of_eight = s
            .take_list("dpp8")
            .map(|order| lanes(|lane| Some((lane / 8 * 8 + order[lane % 8]) as u8)));
        let Some(from) = of_eight.or(take_pattern(s)?) else { return Ok(None) };
        let Place::Vgpr(register) = s.operand(source)?.place else {
            bail!("DPP needs a vector register");
        };
        ensure!(!s.name.ends_with("64") && source > 0, "DPP is unknown here");
        s.operands[source].place = Place::Vgpr(SPARE);
        let rows = s.take_number("row_mask")?.unwrap_or(0xf);
        let banks = s.take_number("bank_mask")?.unwrap_or(0xf);
        let enabled = mask_of(|lane| rows >> (lane / ROW) & banks >> (lane % ROW / BANK) & 1 == 1);
        let bound_control = of_eight.is_some() || s.take_flag("bound_ctrl");
        Ok(Some(Self { register, from, enabled, bound_control }))
    }

    /// Moves the source to the spare register, and runs `operation` on the lanes that may write.
    pub fn before(self, operation: Operation) -> Decoded {
        on_memory(move |wave, memories| {
            let exec = wave.exec();
            let from = lanes(|lane| self.from[lane].filter(|&from| has_lane(exec, from.into())));
            let source = &wave.vgprs[self.register];
            wave.vgprs[SPARE] = lanes(|lane| from[lane].map_or(0, |from| source[from as usize]));
            let valid = mask_of(|lane| self.bound_control || from[lane].is_some());
            wave.set_lane_mask(EXEC, exec & self.enabled & valid);
            let result = operation(wave, memories);
            wave.set_lane_mask(EXEC, exec);
            result
        })
    }
}

fn take_pattern(s: &Syntax<'_>) -> Result<Option<Lanes<Option<u8>>>> {
    let pattern = |from: &dyn Fn(usize) -> Option<usize>| {
        Ok(Some(lanes(|lane| from(lane).map(|from| from as u8))))
    };
    let row_start = |lane: usize| lane / ROW * ROW;
    let take = |key| s.take_number(key).map(|number| number.map(|number| number as usize));

    if let Some(order) = s.take_list("quad_perm") {
        pattern(&|lane| Some(lane / 4 * 4 + order[lane % 4]))
    } else if let Some(by) = take("row_shr")? {
        pattern(&|lane| (lane % ROW >= by).then(|| lane - by))
    } else if let Some(by) = take("row_shl")? {
        pattern(&|lane| (lane % ROW + by < ROW).then_some(lane + by))
    } else if let Some(by) = take("row_ror")? {
        pattern(&|lane| Some(row_start(lane) + (lane + ROW - by) % ROW))
    } else if let Some(mask) = take("row_xmask")? {
        pattern(&|lane| Some(lane ^ mask))
    } else if s.take_flag("row_mirror") {
        pattern(&|lane| Some(lane ^ (ROW - 1)))
    } else if s.take_flag("row_half_mirror") {
        pattern(&|lane| Some(lane ^ (ROW / 2 - 1)))
    } else if let Some(last) = take("row_bcast")? {
        // Lane 15 of each row goes to the next row, or lane 31 to the two rows after it.
        let group = last + 1;
        pattern(&|lane| (lane / group * group).checked_sub(1))
    } else {
        Ok(None)
    }
}
