//! Sorts unsigned words in place. A quicksort splits the words until each part fits the radix sort.

use std::mem;

use super::radix::{
    ItemOrder, MOST_ITEMS, buffer_len_for, is_monotone, sort_by_digits, sort_words_by_comparing,
};
use crate::runtime::memory::zeroed_vec;
use crate::types::Word;

/// Handing a part to another thread takes about as long as sorting this many words.
const LEAST_SHARED_LEN: usize = 1 << 14;

fn key_of<W: Word>(word: &W) -> u64 {
    word.to_word()
}

/// Moves the words that pass a test to the front, with no branch. Returns their number.
fn partition<W: Word>(words: &mut [W], is_left: impl Fn(W) -> bool) -> usize {
    let mut left_len = 0;
    for position in 0..words.len() {
        let word = words[position];
        words[position] = mem::replace(&mut words[left_len], word);
        left_len += usize::from(is_left(word));
    }
    left_len
}

/// Returns the words below a pivot and the words from the pivot on. If no word is below the pivot, the words that
/// equal the pivot are in their final places, and are left out.
fn split<W: Word>(words: &mut [W]) -> [&mut [W]; 2] {
    const SAMPLE_LEN: usize = 31;
    let mut rng = fastrand::Rng::with_seed(words.len() as u64);
    let mut sample: [W; SAMPLE_LEN] = std::array::from_fn(|_| words[rng.usize(..words.len())]);
    let pivot = *sample.select_nth_unstable(SAMPLE_LEN / 2).1;
    let left_len = partition(words, |word| word < pivot);
    let equal_len = if left_len == 0 { partition(words, |word| word == pivot) } else { 0 };
    let (left, right) = words.split_at_mut(left_len);
    [left, &mut right[equal_len..]]
}

/// The splits that one part of `len` words may take. Only pivots that are far from the median use them up, and
/// `std`'s sort then bounds the time.
fn most_splits(len: usize) -> u32 {
    2 * len.max(1).ilog2()
}

fn is_to_be_split<W: Word>(words: &[W], leaf_len: usize, splits_left: u32) -> bool {
    splits_left != 0 && words.len() > leaf_len && !is_monotone(words, key_of)
}

fn sort_parts<W: Word>(words: &mut [W], buffer: &mut [W], splits_left: u32) {
    let leaf_len = buffer_len_for(buffer.len());
    if leaf_len != 0 && is_to_be_split(words, leaf_len, splits_left) {
        return split(words).into_iter().for_each(|part| sort_parts(part, buffer, splits_left - 1));
    }
    let order =
        ItemOrder { key_of, is_key_whole: true, sort_by_comparing: sort_words_by_comparing };
    sort_by_digits(words, buffer, order);
}

fn sort_parts_in_parallel<W: Word>(words: &mut [W], leaf_len: usize, splits_left: u32) {
    if !is_to_be_split(words, leaf_len, splits_left) {
        return sort_words(words, Resources::ThisThread);
    }
    let [left, right] = split(words);
    rayon::join(
        || sort_parts_in_parallel(left, leaf_len, splits_left - 1),
        || sort_parts_in_parallel(right, leaf_len, splits_left - 1),
    );
}

/// What a sort may use, besides the words.
pub(crate) enum Resources<'a, W> {
    /// The calling thread, and this double buffer of any length
    Buffer(&'a mut [W]),
    /// The calling thread, and a short double buffer of the sort's own
    ThisThread,
    /// Every thread, each with such a buffer
    AllThreads,
}

impl<W> Resources<'_, W> {
    pub(super) fn may_share(&self) -> bool {
        matches!(self, Self::AllThreads)
    }
}

pub(crate) fn sort_words<W: Word>(words: &mut [W], resources: Resources<'_, W>) {
    let (len, splits) = (words.len(), most_splits(words.len()));
    match resources {
        _ if words.is_sorted() => {}
        _ if words.is_sorted_by(|a, b| a >= b) => words.reverse(),
        Resources::Buffer(buffer) => sort_parts(words, buffer, splits),
        Resources::AllThreads if len > 2 * LEAST_SHARED_LEN => {
            let fair_share = len / rayon::current_num_threads();
            let leaf_len = (fair_share / 2).clamp(LEAST_SHARED_LEN, MOST_ITEMS);
            sort_parts_in_parallel(words, leaf_len, splits);
        }
        // With no memory for a buffer, the words are compared instead.
        _ => sort_parts(words, &mut zeroed_vec(buffer_len_for(len)).unwrap_or_default(), splits),
    }
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;

    /// Lengths on both sides of each threshold.
    pub(in crate::sort::host) const LENS: [usize; 11] =
        [0, 1, 20, 21, 511, 512, 2047, 2048, 40_000, MOST_ITEMS + 1, 150_000];

    /// Words of several kinds, which take the different ways through a sort.
    pub(in crate::sort::host) fn kinds_of_words(len: usize) -> impl Iterator<Item = Vec<u64>> {
        let kinds: [fn(u64, u64) -> u64; 9] = [
            |random, _| random,
            |random, _| random % 3,
            |random, _| random % 1000,
            |random, _| random >> (random % 64),
            // One outlier makes the other words tie in their high bits.
            |random, position| if position == 7 { u64::MAX } else { random % 100_000 },
            |random, _| if random % 3 == 0 { random } else { 0 },
            |_, position| position,
            |_, position| !position,
            |_, position| !(position / 3),
        ];
        let mut rng = fastrand::Rng::with_seed(len as u64);
        kinds.into_iter().map(move |kind| (0..len as u64).map(|at| kind(rng.u64(..), at)).collect())
    }

    fn check<W: Word>(words: &[u64]) {
        let words: Vec<W> = words.iter().map(|&word| W::from_word(word)).collect();
        let (mut expected, mut buffer) = (words.clone(), vec![W::zero(); words.len() / 8]);
        expected.sort();
        for resources in
            [Resources::Buffer(&mut buffer), Resources::ThisThread, Resources::AllThreads]
        {
            let mut sorted = words.clone();
            sort_words(&mut sorted, resources);
            assert!(sorted == expected, "{} words of {} bytes", words.len(), size_of::<W>());
        }
    }

    #[test]
    fn words_of_every_kind_are_sorted_with_any_resources() {
        for words in LENS.into_iter().flat_map(kinds_of_words) {
            check::<u16>(&words);
            check::<u32>(&words);
            check::<u64>(&words);
        }
    }
}
