//! The check for races in global memory, between the workgroups of one launch.
//!
//! Two workgroups race if they touch the same byte, one of them writing, unless both accesses are coherent.
//! On a card, they may run behind different caches, so one of them can read stale data or lose a write. The
//! check does not depend on the order in which the workgroups happen to run. It does not follow fences.

use std::collections::HashMap;

use anyhow::{Result, bail};

use super::Access;

const PAGE: u64 = 1024;

/// Whether an access is atomic at the scope of the GPU or wider, so that it passes every cache that only some
/// workgroups share.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Coherence {
    Plain,
    Coherent,
}

#[derive(Clone, Copy)]
struct Kind {
    writes: bool,
    coherence: Coherence,
}

const KINDS: [Kind; 4] = [
    Kind { writes: false, coherence: Coherence::Plain },
    Kind { writes: false, coherence: Coherence::Coherent },
    Kind { writes: true, coherence: Coherence::Plain },
    Kind { writes: true, coherence: Coherence::Coherent },
];

impl Kind {
    fn position(self) -> usize {
        2 * usize::from(self.writes) + self.coherence as usize
    }

    fn conflicts_with(self, other: Self) -> bool {
        let is_plain = |kind: Self| kind.coherence == Coherence::Plain;
        (self.writes || other.writes) && (is_plain(self) || is_plain(other))
    }

    fn name(self) -> &'static str {
        ["a plain read", "a coherent read", "a plain write", "a coherent write"][self.position()]
    }
}

/// Who has touched a byte: nobody, one workgroup as its number in the launch plus 1, or several.
type Toucher = u32;
const NOBODY: Toucher = 0;
const SEVERAL: Toucher = u32::MAX;

/// A toucher for each kind of access.
type Touchers = [Toucher; KINDS.len()];

/// The accesses of one launch so far.
#[derive(Default)]
pub struct Races {
    /// By the page's number, an entry for each of its bytes.
    pages: HashMap<u64, Vec<Touchers>>,
}

impl Races {
    /// `workgroup` is the number of the one that makes the access.
    pub fn record(
        &mut self,
        (address, len): (u64, usize),
        workgroup: u32,
        access: Access,
        coherence: Coherence,
    ) -> Result<()> {
        let kind = Kind { writes: access != Access::Read, coherence };
        let end = address + len as u64;
        for number in address / PAGE..end.div_ceil(PAGE) {
            let page = self.pages.entry(number).or_insert_with(|| vec![[NOBODY; _]; PAGE as usize]);
            for byte in address.max(number * PAGE)..end.min((number + 1) * PAGE) {
                touch(&mut page[(byte % PAGE) as usize], byte, workgroup + 1, kind)?;
            }
        }
        Ok(())
    }
}

fn touch(touchers: &mut Touchers, byte: u64, me: Toucher, kind: Kind) -> Result<()> {
    for (earlier, toucher) in KINDS.into_iter().zip(*touchers) {
        if toucher != NOBODY && toucher != me && kind.conflicts_with(earlier) {
            let other = match toucher {
                SEVERAL => "other workgroups".to_owned(),
                toucher => format!("workgroup {}", toucher - 1),
            };
            bail!(
                "a race in global memory: {} of {byte:#x} follows {} by {other}",
                kind.name(),
                earlier.name()
            );
        }
    }
    let toucher = &mut touchers[kind.position()];
    *toucher = if *toucher == NOBODY || *toucher == me { me } else { SEVERAL };
    Ok(())
}
