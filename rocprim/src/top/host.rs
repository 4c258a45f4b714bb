//! Top-k on the CPU. A candidate is an [`Entry`] whose index counts from the start of its segment.

use std::ops::Range;

use rayon::prelude::*;

use super::job::TopJob;
use crate::Result;
use crate::runtime::host::{
    Elements, GRAIN, LONG_GRAIN, Parts, WORD_BITS, bits_where, set_bits, update_from, vectorised,
    with_word,
};
use crate::runtime::job::HostJob;
use crate::runtime::memory::zeroed_vec;
use crate::segments::host::Ranges;
use crate::sort::host::{Entry, as_number, entries_fit_halves, ranking, sort_on_this_thread};
use crate::types::{Number, Word};

/// The least length of the buffer in which `select` collects candidates. With a shorter buffer, a
/// small k would spend its time starting one quickselect after another.
const LEAST_ROOM: usize = 32;
/// Where threads share one segment, each part has at least this many keys for each wanted key.
const KEYS_PER_WANTED_TO_SHARE: usize = 64;
/// Past this position, one key is found by `nth`, which needs no buffer of that length.
const FAR_POSITION: usize = 64;
/// Up to this many keys, a quickselect beats the passes of `nth`.
const KEYS_FOR_QUICKSELECT: usize = 4096;
/// A pass of `nth` counts keys by this many bits. The passes end once `FEW_KEYS` are left.
const DIGIT_BITS: u32 = 11;
const FEW_KEYS: usize = 2048;

/// Moves the best `count` keys of `range` to the front of `room`, in no order. `range` must have that
/// many keys.
///
/// Candidates collect in `room`. Whenever `room` is full, a quickselect discards all but the best
/// `count`. So `room` must hold either all the keys, or at least `2 * count`.
fn select<W: Word>(
    keys: &[W],
    rank: impl Fn(W) -> W + Copy,
    (range, count): (Range<usize>, usize),
    room: &mut [Entry],
) {
    let candidate = |index: usize| [rank(keys[index]).to_word(), index as u64];
    let mut filled = room.len().min(range.len());
    room.iter_mut().zip(range.clone()).for_each(|(place, index)| *place = candidate(index));
    let mut next = range.start + filled;
    // No winner is worse than the worst of the last `count` keys. Where the keys keep improving, this bound
    // rules out the keys that would otherwise each replace an earlier candidate.
    let last_keys = &keys[range.end - count..range.end];
    let past_last = || {
        let worst =
            vectorised!(last_keys.iter().fold(W::zero(), |worst, &key| worst.max(rank(key))));
        worst.saturating_add(W::one())
    };
    let bound = if next == range.end { W::max_value() } else { past_last() };
    loop {
        let &mut [worst, _] = room[..filled].select_nth_unstable_by_key(count - 1, as_number).1;
        if next == range.end {
            return;
        }
        let (worst, rest, end) = (bound.min(W::from_word(worst)), &mut room[count..], range.end);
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
    range: Range<usize>,
    test: impl Fn(W) -> bool + Copy,
    room: &mut [Entry],
    candidate: impl Fn(usize) -> Entry,
) -> (usize, usize) {
    let (mut filled, end) = (0, range.end);
    for (block, first) in keys[range.clone()].chunks(WORD_BITS).zip(range.step_by(WORD_BITS)) {
        if !block.iter().fold(false, |has_any, &key| has_any | test(key)) {
            continue;
        }
        for index in set_bits(bits_where(block, test)).map(|bit| first + bit) {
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
    room: &'a mut [Entry],
) -> &'a [Entry] {
    let count = kept.end;
    let least_share = LONG_GRAIN.max(KEYS_PER_WANTED_TO_SHARE * count);
    if keys.len() <= least_share {
        select(keys, rank, (0..keys.len(), count), room);
    } else {
        let parts = Parts::for_threads(keys.len(), least_share);
        let best_of = |range: Range<usize>| {
            let (mut best, count) =
                (vec![[0; 2]; (2 * count).max(LEAST_ROOM)], count.min(range.len()));
            select(keys, rank, (range, count), &mut best);
            best.truncate(count);
            best
        };
        let mut best: Vec<Entry> = parts.results(&best_of).flatten().collect();
        best.select_nth_unstable_by_key(count - 1, as_number);
        room[..count].copy_from_slice(&best[..count]);
    }
    match kept.len() {
        1 => {}
        2..LONG_GRAIN => sort_on_this_thread(&mut room[..count], entries_fit_halves(keys)),
        _ => room[..count].par_sort_unstable_by_key(as_number),
    }
    &room[kept]
}

/// Counts the keys whose ranks are in `low..=high`, by the digit `(rank - low) >> shift`.
fn count_digits<W: Word>(
    keys: &[W],
    rank: impl Fn(W) -> W,
    (low, high): (W, W),
    shift: u32,
) -> Vec<usize> {
    // The ranks of a block are computed in vectors. After the first pass, most blocks have nothing to count.
    vectorised!({
        let (rank, is_counted) = (rank, move |rank: W| (low <= rank) & (rank <= high));
        let (mut counts, mut ranks) = (vec![0; 1 << DIGIT_BITS], [W::zero(); WORD_BITS]);
        for block in keys.chunks(WORD_BITS) {
            let ranks = &mut ranks[..block.len()];
            ranks.iter_mut().zip(block).for_each(|(own, &key)| *own = rank(key));
            let mut count = |rank: W| counts[((rank - low).to_word() >> shift) as usize] += 1;
            match bits_where(ranks, is_counted) {
                u64::MAX => ranks.iter().copied().for_each(count),
                bits => set_bits(bits).for_each(|index| count(ranks[index])),
            }
        }
        counts
    })
}

/// The index of the key that passes a test after `earlier` other keys have. There must be such a key.
fn nth_where<W: Word>(keys: &[W], test: impl Fn(W) -> bool + Copy, mut earlier: usize) -> usize {
    vectorised!({
        for (block, first) in keys.chunks(WORD_BITS).zip((0..).step_by(WORD_BITS)) {
            let mut passing = set_bits(bits_where(block, test));
            let Some(still_earlier) = earlier.checked_sub(passing.len()) else {
                return first + passing.nth(earlier).expect("the block was counted");
            };
            earlier = still_earlier;
        }
        unreachable!("enough keys pass the test")
    })
}

/// Like [`nth`], by a quickselect of a copy of the ranks. `room` has the keys' length.
fn nth_by_quickselect<W: Word>(
    keys: &[W],
    rank: impl Fn(W) -> W + Copy,
    position: usize,
    room: &mut [W],
) -> usize {
    update_from(room, keys, |_, key| rank(key));
    let (earlier, &mut found, _) = room.select_nth_unstable(position);
    let earlier_ties = vectorised!(earlier.iter().filter(|&&rank| rank == found).count());
    nth_where(keys, move |key| rank(key) == found, earlier_ties)
}

/// Returns the index of the key at `position` in the stable sort of `keys`. This is a radix select: each pass
/// narrows a range of ranks that holds the key. Keys that fit `room` take a quickselect instead.
fn nth<W: Word>(
    keys: &[W],
    rank: impl Fn(W) -> W + Copy + Send + Sync,
    mut position: usize,
    room: &mut [W],
) -> usize {
    if let Some(room) = room.get_mut(..keys.len()) {
        return nth_by_quickselect(keys, rank, position, room);
    }
    let parts = Parts::for_threads(keys.len(), GRAIN);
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
        let count = |range: Range<usize>| count_digits(&keys[range], rank, (low, high), shift);
        let sets: Vec<Vec<usize>> = parts.results(&count).collect();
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
        return nth_where(keys, is_left, position);
    }
    let collect = |range: Range<usize>| {
        let mut found = vec![[0; 2]; keys_left];
        let (room, candidate) =
            (&mut found[..], |index: usize| [rank(keys[index]).to_word(), index as u64]);
        let (_, count) = vectorised!(collect_where(keys, range, is_left, room, candidate));
        found.truncate(count);
        found
    };
    let mut left: Vec<Entry> = parts.results(&collect).flatten().collect();
    left.select_nth_unstable_by_key(position, as_number).1[1] as usize
}

fn top<W: Word>(job: TopJob<'_>) -> Result<()> {
    let TopJob { ref options, kept, own_positions, keys, indices, .. } = job;
    let (ranges, rank) = (Ranges::new(&options.segments), ranking::<W>(options));
    let groups = Parts::of_segments(ranges.count(), options.len, GRAIN / 2);
    let is_one_far_key = kept.len() == 1 && kept.end > FAR_POSITION;
    let takes_nth = is_one_far_key || own_positions.is_some();
    let longest = options.segments.longest().max(1);
    let room_len = if takes_nth {
        (KEYS_FOR_QUICKSELECT.min(longest) * size_of::<W>()).div_ceil(size_of::<Entry>())
    } else {
        (2 * kept.end).max(LEAST_ROOM).min(longest)
    };
    // Allocate first, so that running out of memory leaves the outputs unchanged.
    let mut rooms = zeroed_vec::<Entry>(groups.count() * room_len)?;

    let (input, best) = (keys.input.host::<W>(), keys.output.host::<W>());
    let outputs = (|group| groups.start_of(group) * kept.len(), (best, Elements::from(indices)));
    groups.for_each_with_state(
        rooms.chunks_mut(room_len),
        outputs,
        |segments, room, (best, mut indices)| {
            for (segment, best) in segments.zip(best.chunks_mut(kept.len())) {
                let keys = &input[ranges.get(segment)];
                let found = kept.start..kept.end.min(keys.len());
                let winners = if found.is_empty() {
                    &[][..]
                } else if let Some(positions) = own_positions {
                    let position = with_word!(positions.element.size, P => positions.span.host::<P>()[segment].to_word());
                    &[[0, nth(keys, rank, position as usize, bytemuck::cast_slice_mut(room)) as u64]]
                } else if is_one_far_key {
                    &[[0, nth(keys, rank, kept.start, bytemuck::cast_slice_mut(room)) as u64]]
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
