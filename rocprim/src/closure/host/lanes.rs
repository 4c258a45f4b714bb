//! The lanes of a block that run a function's current step. As on a GPU, the lanes that leave a region
//! wait at the region's end for the others.

use std::mem;
use std::ops::Range;

use super::evaluator::LANES;
use crate::closure::expr::MAX_NESTING;

/// An operation runs on all the lanes from the first active lane to the last, if at least one in this
/// many is active. Vector instructions make that quicker than a visit to each active lane.
const LANES_PER_ACTIVE: usize = 4;

/// The lanes that an operation fills.
#[derive(Clone)]
pub(super) enum Lanes<'a> {
    Range(Range<usize>),
    Listed(&'a [u16]),
}

impl Lanes<'_> {
    #[inline]
    pub(super) fn for_each(self, visit: impl FnMut(usize)) {
        match self {
            Self::Range(range) => range.for_each(visit),
            Self::Listed(lanes) => lanes.iter().map(|&lane| lane.into()).for_each(visit),
        }
    }
}

/// The `exit_depths` entry of a lane that has not jumped out of a region.
const NO_EXIT: u8 = u8::MAX;
const _: () = assert!(MAX_NESTING < NO_EXIT as usize);

#[derive(Default)]
struct Region {
    /// The lanes that entered the region.
    entered: Vec<u16>,
    /// Whether `exit_depths` has an entry for any of those lanes.
    has_long_exits: bool,
}

#[derive(Default)]
pub(super) struct ActiveLanes {
    /// In rising order.
    lanes: Vec<u16>,
    /// The first `depth` regions are open. The others only keep their memory.
    regions: Vec<Region>,
    depth: usize,
    /// For each lane that has left several regions at once, the depth of the outermost of them.
    exit_depths: Vec<u8>,
}

impl ActiveLanes {
    /// Makes the lanes `0..len` active, outside any region.
    pub(super) fn reset(&mut self, len: usize) {
        self.lanes.clear();
        self.lanes.extend(0..len as u16);
        self.depth = 0;
        self.exit_depths.clear();
        self.exit_depths.resize(LANES, NO_EXIT);
    }

    pub(super) fn is_empty(&self) -> bool {
        self.lanes.is_empty()
    }

    /// There must be an active lane.
    fn span(&self) -> Range<usize> {
        self.lanes[0].into()..usize::from(self.lanes[self.lanes.len() - 1]) + 1
    }

    /// The active lanes, and no others.
    pub(super) fn exactly(&self) -> Lanes<'_> {
        let span = self.span();
        if span.len() == self.lanes.len() { Lanes::Range(span) } else { Lanes::Listed(&self.lanes) }
    }

    /// The active lanes, and perhaps others, for a quick operation that does no harm in any lane.
    pub(super) fn at_least(&self) -> Lanes<'_> {
        let span = self.span();
        let is_dense = span.len() <= LANES_PER_ACTIVE * self.lanes.len();
        if is_dense { Lanes::Range(span) } else { Lanes::Listed(&self.lanes) }
    }

    pub(super) fn are_all(&self, truths: &[u8]) -> bool {
        let has_no_zero =
            |range: Range<usize>| truths[range].iter().fold(1, |all, truth| all & truth) != 0;
        matches!(self.at_least(), Lanes::Range(range) if has_no_zero(range.clone()))
            || self.lanes.iter().all(|&lane| truths[usize::from(lane)] != 0)
    }

    pub(super) fn begin_region(&mut self) {
        if self.regions.len() == self.depth {
            self.regions.push(Region::default());
        }
        let region = &mut self.regions[self.depth];
        region.entered.clone_from(&self.lanes);
        region.has_long_exits = false;
        self.depth += 1;
    }

    /// Makes the active lanes leave the open region at `depth`, except those where `stays` is true.
    pub(super) fn exit(&mut self, depth: usize, stays: Option<&[u8]>) {
        let stays_at = |lane: u16| stays.is_some_and(|stays| stays[usize::from(lane)] != 0);
        if depth + 1 != self.depth {
            for &lane in &self.lanes {
                self.exit_depths[usize::from(lane)] =
                    if stays_at(lane) { NO_EXIT } else { depth as u8 };
            }
            self.regions[depth..self.depth]
                .iter_mut()
                .for_each(|region| region.has_long_exits = true);
        }
        match stays {
            Some(stays) if self.are_all(stays) => {}
            Some(stays) => retain(&mut self.lanes, |lane| stays[lane] != 0),
            None => self.lanes.clear(),
        }
    }

    /// Makes active again each lane that entered the innermost region, unless it has left an outer
    /// region too.
    pub(super) fn end_region(&mut self) {
        self.depth -= 1;
        let Self { lanes, regions, depth, exit_depths } = self;
        mem::swap(lanes, &mut regions[*depth].entered);
        if regions[*depth].has_long_exits {
            retain(lanes, |lane| {
                let is_back = usize::from(exit_depths[lane]) >= *depth;
                exit_depths[lane] = if is_back { NO_EXIT } else { exit_depths[lane] };
                is_back
            });
        }
    }
}

/// Like `Vec::retain`, with no branch for the CPU to mispredict.
fn retain(lanes: &mut Vec<u16>, mut keeps: impl FnMut(usize) -> bool) {
    let mut kept = 0;
    for position in 0..lanes.len() {
        let lane = lanes[position];
        lanes[kept] = lane;
        kept += usize::from(keeps(lane.into()));
    }
    lanes.truncate(kept);
}
