//! Top-k on the CPU.

use std::ops::Range;

use rayon::prelude::*;

use super::job::TopJob;
use crate::runtime::host::{GRAIN, with_word};
use crate::runtime::job::HostJob;
use crate::runtime::memory::zeroed_vec;
use crate::segments::host::Ranges;
use crate::sort::host::ranking;
use crate::types::Number;
use crate::{Integer, Result};

/// A key's rank and its index in its segment.
type Candidate = [u64; 2];

/// The least length of the buffer in which `select` collects candidates. With a shorter buffer, a
/// small k would spend its time starting one quickselect after another.
const LEAST_ROOM: usize = 1024;
/// Segments differ in length, so each thread gets several groups of segments to balance the load.
const GROUPS_FOR_EACH_THREAD: usize = 4;

/// Returns the candidates at the positions `kept` of the stable sort of `ranks`.
///
/// Candidates collect in `room`. Whenever `room` is full, a quickselect discards all but the best
/// `kept.end`. So `room` must hold either all the candidates, or at least `2 * kept.end`.
fn select<'a>(
    ranks: impl Iterator<Item = u64>,
    kept: &Range<usize>,
    room: &'a mut [Candidate],
) -> &'a [Candidate] {
    let last = kept.end - 1;
    let mut filled = 0;
    let mut worst_kept = [u64::MAX; 2];
    for (rank, index) in ranks.zip(0..) {
        if [rank, index] > worst_kept {
            continue;
        }
        if filled == room.len() {
            worst_kept = *room.select_nth_unstable(last).1;
            filled = kept.end;
        }
        room[filled] = [rank, index];
        filled += 1;
    }
    let (before, ..) = room[..filled].select_nth_unstable(last);
    if kept.len() > 1 {
        before.sort_unstable();
    }
    &room[kept.clone()]
}

/// Returns the index of the element at `position` in the stable sort of `ranks`. Each rank has
/// `bytes` significant bytes. This is a radix select, which allocates nothing.
fn nth(ranks: impl Iterator<Item = u64> + Clone, bytes: usize, mut position: usize) -> u64 {
    let mut prefix = 0;
    for shift in (0..8 * bytes).step_by(8).rev() {
        let mut counts = [0usize; 256];
        for high in ranks.clone().map(|rank| rank >> shift).filter(|high| high >> 8 == prefix) {
            counts[usize::from(high as u8)] += 1;
        }
        let mut digit = 0;
        while position >= counts[digit] {
            position -= counts[digit];
            digit += 1;
        }
        prefix = prefix << 8 | digit as u64;
    }
    let mut ties = ranks.zip(0..).filter(|&(rank, _)| rank == prefix);
    ties.nth(position).expect("they were counted").1
}

fn top<W: Integer>(job: TopJob<'_>) -> Result<()> {
    let TopJob { ref options, kept, keys, indices, .. } = job;
    let (ranges, rank) = (Ranges::new(&options.segments), ranking::<W>(options));
    let most_groups = GROUPS_FOR_EACH_THREAD * rayon::current_num_threads();
    let group_len = ranges.count().div_ceil(most_groups.min(options.len.div_ceil(GRAIN).max(1)));
    let is_one_far_key = kept.len() == 1 && kept.end > LEAST_ROOM / 2;
    let room_len = if is_one_far_key { 1 } else { (2 * kept.end).max(LEAST_ROOM) };
    let room_len = room_len.min(options.segments.longest().max(1));
    // Allocate first, so that running out of memory leaves the outputs unchanged.
    let mut rooms = zeroed_vec::<Candidate>(ranges.count().div_ceil(group_len) * room_len)?;

    let (input, index_size) = (keys.input.host::<W>(), indices.element.size);
    let best = keys.output.host::<W>().par_chunks_mut(group_len * kept.len());
    let indices = indices.span.host::<u8>().par_chunks_mut(group_len * kept.len() * index_size);
    let groups = best.zip(indices).zip(rooms.par_chunks_mut(room_len)).enumerate();
    groups.for_each(|(group, ((best, indices), room))| {
        let segments = group * group_len..ranges.count().min((group + 1) * group_len);
        let mut results = best.iter_mut().zip(indices.chunks_mut(index_size));
        for segment in segments {
            let keys = &input[ranges.get(segment)];
            let ranks = keys.iter().map(|&key| rank(key));
            let found = kept.start..kept.end.min(keys.len());
            let winners = if found.is_empty() {
                &[][..]
            } else if is_one_far_key {
                &[[0, nth(ranks, size_of::<W>(), kept.start)]]
            } else {
                select(ranks, &found, room)
            };
            let padding = std::iter::repeat((W::default(), u64::MAX));
            let padded = winners.iter().map(|&[_, from]| (keys[from as usize], from)).chain(padding);
            for ((winner, from), (key, index)) in padded.take(kept.len()).zip(&mut results) {
                *key = winner;
                with_word!(index_size, I => index.copy_from_slice(&I::from_word(from).to_ne_bytes()));
            }
        }
    });
    Ok(())
}

impl HostJob for TopJob<'_> {
    fn run_on_host(self) -> Result<()> {
        if self.kept.is_empty() || self.options.segments.is_empty() {
            return Ok(());
        }
        with_word!(self.options.key.size, W => top::<W>(self))
    }
}
