//! An LSD radix sort by bytes, which moves keys and values between two buffers and needs no other memory.

use std::mem;

use super::radix::counts_to_places;
use super::ranking;
use crate::runtime::host::{Elements, with_size};
use crate::sort::job::SortOptions;
use crate::types::Word;

/// Keys, and as many values.
pub(super) type Pairs<'a, W> = (&'a mut [W], Elements<'a>);

/// Whether this sort is quicker than a sort of entries. Each of its segments has only one thread.
pub(super) fn suits_bytes(options: &SortOptions, value_size: usize) -> bool {
    const LEAST_MEAN_LEN: usize = 1 << 7;
    const MOST_LEN: usize = 1 << 16;
    let segments = &options.segments;
    options.bits.len() <= u8::BITS as usize
        && value_size <= size_of::<u64>()
        && segments.longest() <= MOST_LEN
        && segments.summary.extent >= LEAST_MEAN_LEN * segments.len()
}

/// Moves the pairs to `to`, in the stable order of their keys' digits.
fn pass<W: Word>(from: &Pairs<'_, W>, to: &mut Pairs<'_, W>, digit_of: impl Fn(W) -> u8) {
    let (keys, values, size) = (&*from.0, &*from.1.bytes, from.1.size);
    let (to_keys, to_values) = (&mut *to.0, &mut *to.1.bytes);
    let mut places = [0usize; 1 << u8::BITS];
    keys.iter().for_each(|&key| places[usize::from(digit_of(key))] += 1);
    counts_to_places(&mut places);
    with_size!(size => for (position, &key) in keys.iter().enumerate() {
        let next = &mut places[usize::from(digit_of(key))];
        let place = mem::replace(next, *next + 1);
        to_keys[place] = key;
        to_values[place * size..][..size].copy_from_slice(&values[position * size..][..size]);
    }; 0, 1, 2, 4, 8);
}

/// Sorts `pairs` in place. `spare` has the same length.
pub(super) fn sort_by_bytes<'a, W: Word>(
    options: &SortOptions,
    pairs: Pairs<'a, W>,
    spare: Pairs<'a, W>,
) {
    let (rank, (mut from, mut to)) = (ranking::<W>(options), (pairs, spare));
    let lowest_bits = options.bits.clone().step_by(u8::BITS as usize);
    let ends_in_spare = lowest_bits.len() % 2 == 1;
    for lowest in lowest_bits {
        pass(&from, &mut to, move |key| (rank(key).to_word() >> lowest) as u8);
        mem::swap(&mut from, &mut to);
    }
    if ends_in_spare {
        to.0.copy_from_slice(from.0);
        to.1.bytes.copy_from_slice(from.1.bytes);
    }
}
