//! The lanes of a block that run a function's current step. As on a GPU, the lanes that leave a region
//! wait at the region's end for the others.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::evaluator::LANES;
use crate::runtime::host::{WORD_BITS, packed, set_bits, vectorised};

/// An operation runs on all the lanes from the first active lane to the last, if at least one in this
/// many is active. Vector instructions make that quicker than a visit to each active lane.
const LANES_PER_ACTIVE: usize = 16;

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

/// A bit for each lane.
type Mask = [u64; LANES / WORD_BITS];

/// Unlike `==`, this makes no call of `memcmp`.
fn are_equal(a: &Mask, b: &Mask) -> bool {
    a.iter().zip(b).fold(0, |differences, (a, b)| differences | (a ^ b)) == 0
}

#[derive(Default)]
pub(super) struct ActiveLanes {
    mask: Mask,
    count: usize,
    /// From the first active lane to the last.
    span: Range<usize>,
    /// The active lanes in rising order, or nothing until a step needs them.
    list: Vec<u16>,
    /// For each open region, the lanes that are to go on after its end.
    regions: Vec<Mask>,
}

impl ActiveLanes {
    /// Makes the lanes `0..len` active, outside any region.
    pub(super) fn reset(&mut self, len: usize) {
        let first_lanes =
            |count: usize| u64::MAX.unbounded_shr(WORD_BITS.saturating_sub(count) as u32);
        self.activate(std::array::from_fn(|word| {
            first_lanes(len.saturating_sub(word * WORD_BITS))
        }));
        self.regions.clear();
    }

    fn activate(&mut self, mask: Mask) {
        if are_equal(&mask, &self.mask) {
            return;
        }
        self.mask = mask;
        self.list.clear();
        self.count = vectorised!(mask.iter().map(|word| word.count_ones() as usize).sum());
        let mut words = mask.iter().enumerate().filter(|&(_, &word)| word != 0);
        let Some((first, low)) = words.next() else { return };
        let (last, high) = words.next_back().unwrap_or((first, low));
        self.span = first * WORD_BITS + low.trailing_zeros() as usize
            ..last * WORD_BITS + high.ilog2() as usize + 1;
    }

    pub(super) fn is_empty(&self) -> bool {
        self.count == 0
    }

    fn is_dense(&self) -> bool {
        self.span.len() <= LANES_PER_ACTIVE * self.count
    }

    /// The active lanes, and no others. There must be an active lane.
    pub(super) fn exactly(&mut self) -> Lanes<'_> {
        if self.span.len() == self.count {
            return Lanes::Range(self.span.clone());
        }
        if self.list.is_empty() {
            let (list, mask) = (&mut self.list, self.mask);
            vectorised!(for (first, word) in (0..).step_by(WORD_BITS).zip(mask) {
                list.extend(set_bits(word).map(|bit| first + bit as u16));
            });
        }
        Lanes::Listed(&self.list)
    }

    /// The active lanes, and perhaps others, for a quick operation that does no harm in any lane.
    pub(super) fn at_least(&mut self) -> Lanes<'_> {
        if self.is_dense() { Lanes::Range(self.span.clone()) } else { self.exactly() }
    }

    /// Copies the active lanes of a column to another column.
    pub(super) fn copy<W: Copy>(&mut self, from: &[W], to: &mut [W]) {
        if !self.is_dense() {
            return self.exactly().for_each(|lane| to[lane] = from[lane]);
        }
        let halves: [u32; LANES / 32] = bytemuck::cast(self.mask);
        let groups = to.as_chunks_mut::<32>().0.iter_mut().zip(from.as_chunks::<32>().0);
        vectorised!(for ((to, from), bits) in groups.zip(halves).filter(|&(_, bits)| bits != 0) {
            let (mut blended, new) = (*to, *from);
            for (lane, (word, new)) in blended.iter_mut().zip(new).enumerate() {
                *word = select_unpredictable(bits & 1 << lane != 0, new, *word);
            }
            *to = blended;
        });
    }

    /// The active lanes in which a column of `bool`s is true.
    fn those_where(&self, truths: &[u8]) -> Mask {
        let mut mask = self.mask;
        for (word, truths) in
            mask.iter_mut().zip(truths.as_chunks().0).filter(|(word, _)| **word != 0)
        {
            *word &= packed(truths);
        }
        mask
    }

    pub(super) fn are_all(&self, truths: &[u8]) -> bool {
        let holds_in_span = truths[self.span.clone()].iter().fold(1, |all, truth| all & truth) != 0;
        holds_in_span || are_equal(&self.those_where(truths), &self.mask)
    }

    pub(super) fn begin_region(&mut self) {
        self.regions.push(self.mask);
    }

    /// Makes the active lanes leave the open region at `depth`, except those where `stays` is true.
    pub(super) fn exit(&mut self, depth: usize, stays: Option<&[u8]>) {
        let staying = stays.map_or(Mask::default(), |stays| self.those_where(stays));
        for inner in &mut self.regions[depth + 1..] {
            for ((going_on, staying), active) in inner.iter_mut().zip(staying).zip(self.mask) {
                *going_on &= staying | !active;
            }
        }
        self.activate(staying);
    }

    /// Makes active again each lane that entered the innermost region, unless it has left an outer
    /// region too.
    pub(super) fn end_region(&mut self) {
        let going_on = self.regions.pop().expect("a region is open");
        self.activate(going_on);
    }
}
