//! Top-k on the CPU.

use std::ops::Range;

use rayon::prelude::*;

use super::job::TopJob;
use crate::Result;
use crate::runtime::host::{
    Elements, GRAIN, LONG_GRAIN, Parts, first_where, vectorised, with_word,
};
use crate::runtime::job::HostJob;
use crate::runtime::memory::zeroed_vec;
use crate::segments::host::Ranges;
use crate::sort::host::ranking;
use crate::types::{Number, Word};

/// A key's rank and its index in its segment.
type Candidate = [u64; 2];

/// The least length of the buffer in which `select` collects candidates. With a shorter buffer, a
/// small k would spend its time starting one quickselect after another.
const LEAST_ROOM: usize = 32;
/// Where threads share one segment, each part has at least this many keys for each wanted key.
const KEYS_PER_WANTED_TO_SHARE: usize = 64;
/// Past this position, one key is found by `nth`, which needs no buffer of that length.
const FAR_POSITION: usize = 64;
/// Up to this many keys, a quickselect beats the passes of `nth`.
const KEYS_FOR_QUICKSELECT: usize = 512;
/// Segments differ in length, so each thread gets several groups of segments to balance the load.
const GROUPS_FOR_EACH_THREAD: usize = 4;
/// A pass of `nth` counts keys by this many bits. The passes end once `FEW_KEYS` are left.
const DIGIT_BITS: u32 = 11;
const FEW_KEYS: usize = 2048;

fn as_number(&[rank, index]: &Candidate) -> u128 {
    u128::from(rank) << 64 | u128::from(index)
}

/// Moves the best `count` keys of `range` to the front of `room`, in no order. `range` must have that
/// many keys.
///
/// Candidates collect in `room`. Whenever `room` is full, a quickselect discards all but the best
/// `count`. So `room` must hold either all the keys, or at least `2 * count`.
fn select<W: Word>(
    keys: &[W],
    rank: impl Fn(W) -> W + Copy,
    (range, count): (Range<usize>, usize),
    room: &mut [Candidate],
) {
    let candidate = |index: usize| [rank(keys[index]).to_word(), index as u64];
    let mut filled = room.len().min(range.len());
    room.iter_mut().zip(range.clone()).for_each(|(place, index)| *place = candidate(index));
    let mut next = range.start + filled;
    loop {
        let &mut [worst, _] = room[..filled].select_nth_unstable_by_key(count - 1, as_number).1;
        if next == range.end {
            return;
        }
        let (worst, rest, end) = (W::from_word(worst), &mut room[count..], range.end);
        let added;
        (next, added) =
            vectorised!(collect_where(keys, next..end, |key| rank(key) < worst, rest, candidate));
        filled = count + added;
    }
}

/// Fills `room` with the candidates of the first keys of `range` that pass a test. Returns the index
/// after the last key that was tested, and the number of candidates.
#[inline(always)]
fn collect_where<W: Word>(
    keys: &[W],
    Range { start: mut next, end }: Range<usize>,
    test: impl Fn(W) -> bool + Copy,
    room: &mut [Candidate],
    candidate: impl Fn(usize) -> Candidate,
) -> (usize, usize) {
    // Where one key passes, its neighbours often do. So they are tested one by one.
    const NEIGHBOURS: usize = 64;
    let mut filled = 0;
    while let Some(skipped) = first_where(&keys[next..end], test) {
        let near = next + skipped..end.min(next + skipped + NEIGHBOURS);
        next = near.end;
        for index in near.filter(|&index| test(keys[index])) {
            let Some(place) = room.get_mut(filled) else { return (index, filled) };
            *place = candidate(index);
            filled += 1;
        }
    }
    (end, filled)
}

/// Returns the candidates at the positions `kept` of the stable sort of `keys`. `room` is as for `select`.
fn first_sorted<'a, W: Word>(
    keys: &[W],
    rank: impl Fn(W) -> W + Copy + Sync,
    kept: Range<usize>,
    room: &'a mut [Candidate],
) -> &'a [Candidate] {
    let count = kept.end;
    let least_share = LONG_GRAIN.max(KEYS_PER_WANTED_TO_SHARE * count);
    if keys.len() <= least_share {
        select(keys, rank, (0..keys.len(), count), room);
    } else {
        let fair_share = keys.len().div_ceil(GROUPS_FOR_EACH_THREAD * rayon::current_num_threads());
        let parts = Parts::new(keys.len(), fair_share.max(least_share));
        let best_of = |range: Range<usize>| {
            let (mut best, count) =
                (vec![[0; 2]; (2 * count).max(LEAST_ROOM)], count.min(range.len()));
            select(keys, rank, (range, count), &mut best);
            best.truncate(count);
            best
        };
        let mut best: Vec<Candidate> = parts.results(&best_of).flatten().collect();
        best.select_nth_unstable_by_key(count - 1, as_number);
        room[..count].copy_from_slice(&best[..count]);
    }
    match kept.len() {
        1 => {}
        2..GRAIN => room[..count].sort_unstable_by_key(as_number),
        _ => room[..count].par_sort_unstable_by_key(as_number),
    }
    &room[kept]
}

/// Returns the index of the key at `position` in the stable sort of `keys`. This is a radix select: each pass
/// narrows a range of ranks that holds the key. Keys that fit `room` take a quickselect instead.
fn nth<W: Word>(
    keys: &[W],
    rank: impl Fn(W) -> W + Copy + Send + Sync,
    mut position: usize,
    room: &mut [Candidate],
) -> usize {
    if keys.len() <= room.len() {
        select(keys, rank, (0..keys.len(), position + 1), room);
        return room[position][1] as usize;
    }
    let grain =
        keys.len().div_ceil(GROUPS_FOR_EACH_THREAD * rayon::current_num_threads()).max(GRAIN);
    let parts = Parts::new(keys.len(), grain);
    let widest =
        |(low, high): (W, W), (least, greatest): (W, W)| (low.min(least), high.max(greatest));
    let nothing = (W::max_value(), W::zero());
    let extent_of = |range: Range<usize>| {
        vectorised!(
            keys[range].iter().fold(nothing, |extent, &key| widest(extent, (rank(key), rank(key))))
        )
    };
    let (mut low, mut high) = parts.results(&extent_of).fold(nothing, widest);
    let mut keys_left = keys.len();
    while keys_left > FEW_KEYS && low < high {
        let (first, width) = (low.to_word(), (high - low).to_word());
        let shift = (width.ilog2() + 1).saturating_sub(DIGIT_BITS);
        let count_digits = |range: Range<usize>| {
            let mut counts = vec![0usize; 1 << DIGIT_BITS];
            for offset in keys[range].iter().map(|&key| rank(key).to_word().wrapping_sub(first)) {
                if offset <= width {
                    counts[(offset >> shift) as usize % (1 << DIGIT_BITS)] += 1;
                }
            }
            counts
        };
        let sets: Vec<Vec<usize>> = parts.results(&count_digits).collect();
        let mut digit = 0;
        loop {
            keys_left = sets.iter().map(|counts| counts[digit]).sum();
            let Some(later) = position.checked_sub(keys_left) else { break };
            (position, digit) = (later, digit + 1);
        }
        let offset = (digit as u64) << shift;
        (low, high) = (
            W::from_word(first + offset),
            W::from_word(first + width.min(offset | ((1 << shift) - 1))),
        );
    }
    let is_left = move |key: W| (low <= rank(key)) & (rank(key) <= high);
    if keys_left > FEW_KEYS {
        let mut ties = (0..keys.len()).filter(|&index| is_left(keys[index]));
        return ties.nth(position).expect("the ties were counted");
    }
    let collect = |range: Range<usize>| {
        let mut found = vec![[0; 2]; keys_left];
        let (room, candidate) =
            (&mut found[..], |index: usize| [rank(keys[index]).to_word(), index as u64]);
        let (_, count) = vectorised!(collect_where(keys, range, is_left, room, candidate));
        found.truncate(count);
        found
    };
    let mut left: Vec<Candidate> = parts.results(&collect).flatten().collect();
    left.select_nth_unstable_by_key(position, as_number).1[1] as usize
}

fn top<W: Word>(job: TopJob<'_>) -> Result<()> {
    let TopJob { ref options, kept, own_positions, keys, indices, .. } = job;
    let (ranges, rank) = (Ranges::new(&options.segments), ranking::<W>(options));
    let most_groups = GROUPS_FOR_EACH_THREAD * rayon::current_num_threads();
    let group_len =
        ranges.count().div_ceil(most_groups.min(options.len.div_ceil(GRAIN / 2).max(1)));
    let groups = Parts::new(ranges.count(), group_len);
    let is_one_far_key = kept.len() == 1 && kept.end > FAR_POSITION;
    let takes_nth = is_one_far_key || own_positions.is_some();
    let room_len = if takes_nth { KEYS_FOR_QUICKSELECT } else { (2 * kept.end).max(LEAST_ROOM) };
    let room_len = room_len.min(options.segments.longest().max(1));
    // Allocate first, so that running out of memory leaves the outputs unchanged.
    let mut rooms = zeroed_vec::<Candidate>(groups.count() * room_len)?;

    let (input, index_size) = (keys.input.host::<W>(), indices.element.size);
    let best = keys.output.host::<W>().chunks_mut(group_len * kept.len());
    let indices = indices.span.host::<u8>().chunks_mut(group_len * kept.len() * index_size);
    let mut tasks: Vec<_> = best.zip(indices).zip(rooms.chunks_mut(room_len)).collect();
    groups.for_each_from(
        |group| group,
        &mut tasks[..],
        |segments, task| {
            let ((best, indices), room) = &mut task[0];
            let mut indices = Elements { bytes: indices, size: index_size };
            for (segment, best) in segments.zip(best.chunks_mut(kept.len())) {
                let keys = &input[ranges.get(segment)];
                let found = kept.start..kept.end.min(keys.len());
                let winners = if found.is_empty() {
                    &[][..]
                } else if let Some(positions) = own_positions {
                    let position = with_word!(positions.element.size, P => positions.span.host::<P>()[segment].to_word());
                    &[[0, nth(keys, rank, position as usize, room) as u64]]
                } else if is_one_far_key {
                    &[[0, nth(keys, rank, kept.start, room) as u64]]
                } else {
                    first_sorted(keys, rank, found, room)
                };
                best[winners.len()..].fill(W::zero());
                best.iter_mut()
                    .zip(winners)
                    .for_each(|(key, &[_, from])| *key = keys[from as usize]);
                let sources = winners.iter().map(|&[_, from]| from);
                indices.take_front(kept.len()).write(sources.chain(std::iter::repeat(u64::MAX)));
            }
        },
    );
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
