//! Branches, barriers and the end of a wave, and the instructions that only wait.

use anyhow::bail;

use super::operands::{ScalarDestination, ScalarSource};
use super::{Decoded, on_memory, on_registers};
use crate::decode::operand::Place;
use crate::decode::syntax::Syntax;
use crate::wave::{Status, VCC, Wave};

/// The operand of gfx12's barrier instructions for the barrier of the whole workgroup.
const WORKGROUP_BARRIER: [Place; 2] = [Place::Integer(-1), Place::Literal(0xffff)];

pub fn decode(s: &Syntax<'_>) -> Decoded {
    let is_workgroups = || s.operand(0).is_ok_and(|which| WORKGROUP_BARRIER.contains(&which.place));
    match s.name {
        "s_endpgm" => stop(Status::Done),
        "s_sleep" => stop(Status::Sleeping),
        "s_barrier" => stop(Status::AtBarrier),
        // gfx12 splits a barrier in two. Holding each wave at the second half comes to the same.
        "s_barrier_signal" if is_workgroups() => on_registers(|_| {}),
        "s_barrier_wait" if is_workgroups() => stop(Status::AtBarrier),
        "s_trap" => on_memory(|_, _| bail!("the kernel trapped")),
        "s_code_end" | "v_illegal" => on_memory(|_, _| bail!("the wave ran into padding")),

        "s_branch" => branch(s, |_| true),
        "s_cbranch_scc0" => branch(s, |wave| !wave.scc),
        "s_cbranch_scc1" => branch(s, |wave| wave.scc),
        "s_cbranch_execz" => branch(s, |wave| wave.exec() == 0),
        "s_cbranch_execnz" => branch(s, |wave| wave.exec() != 0),
        "s_cbranch_vccz" => branch(s, |wave| wave.lane_mask(VCC) == 0),
        "s_cbranch_vccnz" => branch(s, |wave| wave.lane_mask(VCC) != 0),

        "s_getpc_b64" => {
            let to = ScalarDestination::new(s, 0)?;
            on_registers(move |wave| to.write(wave, wave.pc))
        }
        "s_setpc_b64" => {
            let target = ScalarSource::new(s, 0)?;
            on_registers(move |wave| wave.pc = target.read(wave))
        }
        "s_swappc_b64" => {
            let (link, target) = (ScalarDestination::new(s, 0)?, ScalarSource::new(s, 1)?);
            on_registers(move |wave| {
                let next = wave.pc;
                wave.pc = target.read(wave);
                link.write(wave, next);
            })
        }
        _ => Ok(None),
    }
}

fn stop(status: Status) -> Decoded {
    on_registers(move |wave| wave.status = status)
}

/// The operand counts words from the next instruction.
fn branch(s: &Syntax<'_>, is_taken: impl Fn(&Wave) -> bool + 'static) -> Decoded {
    let words = ScalarSource::<i16>::new(s, 0)?;
    on_registers(move |wave| {
        if is_taken(wave) {
            wave.pc = wave.pc.wrapping_add_signed(4 * i64::from(words.read(wave)));
        }
    })
}

/// The model finishes each instruction before the next, and has no caches.
pub fn decode_wait(s: &Syntax<'_>) -> Decoded {
    let does_nothing = match s.name {
        "s_nop" | "v_nop" | "s_delay_alu" | "s_clause" | "s_set_inst_prefetch_distance" => true,
        "buffer_inv" | "buffer_wbl2" | "buffer_gl0_inv" | "buffer_gl1_inv" => true,
        "buffer_wbinvl1" | "buffer_wbinvl1_vol" | "buffer_invl2" => true,
        "global_inv" | "global_wb" => true,
        "s_sendmsg" => s.take_flag("sendmsg(MSG_DEALLOC_VGPRS)"),
        name => name.starts_with("s_waitcnt") || name.starts_with("s_wait_"),
    };
    if !does_nothing {
        return Ok(None);
    }
    s.take_all();
    on_registers(|_| {})
}
