//! Sorts items that fit a core's cache, by the digits of an unsigned key.

use std::mem;

use crate::runtime::host::vectorised;
use crate::types::Word;
use num_traits::PrimInt;

/// The most items that are sorted by digits at once. The items and their double buffer then stay in the
/// second level of cache.
pub(super) const MOST_ITEMS: usize = 1 << 16;
/// Fewer items take longer to count than to compare.
const LEAST_ITEMS: usize = 512;
/// The passes read only this many of the highest bits in which keys differ. Few keys tie in all of those.
const SORTED_BITS: u32 = 32;
/// A digit has this many bits, or up to `WIDE_DIGIT_BITS` if the items are at least as many as such digits.
const NARROW_DIGIT_BITS: u32 = 8;
const WIDE_DIGIT_BITS: u32 = 11;
/// `std` sorts up to this many words by insertion, and mispredicts a branch for each word.
const MOST_INSERTED_WORDS: usize = 20;

/// How the items of a radix sort are ordered.
#[derive(Clone, Copy)]
pub(super) struct ItemOrder<K, F> {
    pub key_of: K,
    /// Whether items with equal keys are equal.
    pub is_key_whole: bool,
    /// A comparison sort whose order agrees with the keys
    pub sort_by_comparing: F,
}

pub(super) fn sort_words_by_comparing<W: Word>(words: &mut [W]) {
    if words.len() > MOST_INSERTED_WORDS {
        return words.sort_unstable();
    }
    // An insertion sort in which no branch depends on the words
    for len in 1..words.len() {
        let (sorted, rest) = words.split_at_mut(len);
        let mut moved = rest[0];
        sorted.iter_mut().for_each(|word| (*word, moved) = (moved.min(*word), moved.max(*word)));
        rest[0] = moved;
    }
}

/// Whether the keys never fall, or always fall. `std` sorts such items in one pass.
pub(super) fn is_monotone<T>(items: &[T], key_of: impl Fn(&T) -> u64 + Copy) -> bool {
    items.is_sorted_by_key(key_of) || items.is_sorted_by(|a, b| key_of(a) > key_of(b))
}

/// The length of the double buffer that [`sort_by_digits`] can use for `len` items.
pub(crate) fn buffer_len_for(len: usize) -> usize {
    if len < LEAST_ITEMS { 0 } else { len.min(MOST_ITEMS) }
}

/// Replaces the count of each digit by the place of the first item with that digit.
#[inline(always)]
pub(super) fn counts_to_places<N: PrimInt>(counts: &mut [N]) {
    counts.iter_mut().fold(N::zero(), |start, count| start + mem::replace(count, start));
}

/// Moves the items to `to`, in the stable order of their digits. Each digit must be below `digit_count`.
fn pass<T: Copy>(from: &[T], to: &mut [T], digit_count: usize, digit_of: impl Fn(&T) -> usize) {
    const MOST_DIGITS: usize = 1 << WIDE_DIGIT_BITS;
    vectorised!({
        // The remainder changes no digit, and spares a check of bounds.
        let (mut places, digit_of) = ([0u32; MOST_DIGITS], |item| digit_of(item) % MOST_DIGITS);
        from.iter().for_each(|item| places[digit_of(item)] += 1);
        counts_to_places(&mut places[..digit_count]);
        for item in from {
            let place = &mut places[digit_of(item)];
            to[*place as usize] = *item;
            *place += 1;
        }
    });
}

/// Whether so many neighbours have equal keys that comparing is quicker. Each repeat of a digit waits for the
/// store of its count. A quicksort of equal items, by contrast, ends early.
fn has_many_repeats<T>(items: &[T], key_of: impl Fn(&T) -> u64, is_key_whole: bool) -> bool {
    let items_per_repeat = if is_key_whole { 32 } else { 2 };
    let pairs = items.iter().zip(&items[1..]);
    let repeats = vectorised!(pairs.filter(|(a, b)| key_of(a) == key_of(b)).count());
    repeats > items.len() / items_per_repeat
}

/// An LSD radix sort by the high bits of the keys, after which each run of ties is sorted. Items that do not
/// suit a radix sort, or are more than `buffer` holds, are sorted by comparing.
pub(super) fn sort_by_digits<T: Copy>(
    items: &mut [T],
    buffer: &mut [T],
    order: ItemOrder<impl Fn(&T) -> u64 + Copy, impl Fn(&mut [T]) + Copy>,
) {
    let (len, ItemOrder { key_of, is_key_whole, sort_by_comparing }) = (items.len(), order);
    if !(LEAST_ITEMS..=buffer.len().min(MOST_ITEMS)).contains(&len)
        || is_monotone(items, key_of)
        || has_many_repeats(items, key_of, is_key_whole)
    {
        return sort_by_comparing(items);
    }
    let keys = items.iter().map(key_of);
    let (least, greatest) = vectorised!(
        keys.fold((u64::MAX, 0), |(least, greatest), key| (key.min(least), key.max(greatest)))
    );
    let differing_bits = (greatest - least).ilog2() + 1;
    let sorted_bits = differing_bits.min(SORTED_BITS);
    let skipped_bits = differing_bits - sorted_bits;
    let bits_of = move |item: &T, lowest: u32| (key_of(item) - least) >> lowest;

    let widest_digit = if len < 1 << WIDE_DIGIT_BITS { NARROW_DIGIT_BITS } else { WIDE_DIGIT_BITS };
    let pass_count = sorted_bits.div_ceil(widest_digit);
    let digit_bits = sorted_bits.div_ceil(pass_count);
    let (mut from, mut to) = (&mut *items, &mut buffer[..len]);
    for number in 0..pass_count {
        let (lowest, mask) = (skipped_bits + number * digit_bits, (1 << digit_bits) - 1);
        pass(from, to, mask + 1, move |item| bits_of(item, lowest) as usize & mask);
        mem::swap(&mut from, &mut to);
    }
    if pass_count % 2 == 1 {
        to.copy_from_slice(from);
    }

    if skipped_bits != 0 || !is_key_whole {
        let runs = items.chunk_by_mut(|a, b| bits_of(a, skipped_bits) == bits_of(b, skipped_bits));
        runs.filter(|ties| ties.len() > 1).for_each(|ties| sort_by_digits(ties, buffer, order));
    }
}
