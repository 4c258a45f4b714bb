//! Sorts the rank of each key with the key's index, which is how a stable sort finds its order.
//!
//! A long segment takes a sample sort: threads distribute its entries to buckets, and then sort a bucket each.
//! No two entries are equal, so equal keys cannot crowd one bucket.

use std::ops::Range;

use super::radix::{
    ItemOrder, MOST_ITEMS, buffer_len_for, sort_by_digits, sort_words_by_comparing,
};
use super::ranking;
use super::words::{Resources, sort_words};
use crate::runtime::host::{GRAIN, Parts};
use crate::runtime::memory::zeroed_vec;
use crate::segments::host::Ranges;
use crate::sort::job::SortOptions;
use crate::types::Word;

/// A key's rank and its index.
pub(crate) type Entry = [u64; 2];

const MOST_BUCKETS: usize = 256;
const SAMPLES_PER_BUCKET: usize = 16;
/// Each thread distributes at least this many entries.
const LEAST_PART_LEN: usize = GRAIN / 4;

/// A number that compares as the entry does, with no branch.
pub(crate) fn as_number(&[rank, index]: &Entry) -> u128 {
    u128::from(rank) << 64 | u128::from(index)
}

/// Whether each rank and each index of these keys fits 32 bits.
pub(crate) fn entries_fit_halves<W: Word>(keys: &[W]) -> bool {
    size_of::<W>() <= 4 && u32::try_from(keys.len()).is_ok()
}

/// With `fit_halves`, from [`entries_fit_halves`], the entries are sorted as single words.
pub(crate) fn sort_on_this_thread(entries: &mut [Entry], fit_halves: bool) {
    let len = entries.len();
    if !fit_halves {
        // With no memory for a buffer, the entries are compared instead.
        let buffer_len = if len <= MOST_ITEMS { buffer_len_for(len) } else { 0 };
        let mut buffer = zeroed_vec(buffer_len).unwrap_or_default();
        let order = ItemOrder {
            key_of: |&[rank, _]: &Entry| rank,
            is_key_whole: false,
            sort_by_comparing: |entries: &mut [Entry]| entries.sort_unstable_by_key(as_number),
        };
        return sort_by_digits(entries, &mut buffer, order);
    }
    let words = entries.as_flattened_mut();
    for number in 0..len {
        words[number] = words[2 * number] << 32 | words[2 * number + 1];
    }
    let (packed, buffer) = words.split_at_mut(len);
    if len <= MOST_ITEMS {
        let key_of = |word: &u64| word >> 32;
        sort_by_digits(
            packed,
            buffer,
            ItemOrder { key_of, is_key_whole: false, sort_by_comparing: sort_words_by_comparing },
        );
    } else {
        sort_words(packed, Resources::Buffer(buffer));
    }
    for number in (0..len).rev() {
        let word = words[number];
        (words[2 * number], words[2 * number + 1]) = (word >> 32, word & u64::from(u32::MAX));
    }
}

/// The last bucket whose splitter is at most `number`, or else the first bucket. The splitters are a power of
/// two. `partition_point` would compile to branches, half of which the CPU would mispredict.
#[inline]
fn bucket_between(splitters: &[u128], number: u128) -> usize {
    (0..splitters.len().ilog2())
        .rev()
        .fold(0, |bucket, bit| bucket | usize::from(splitters[bucket | 1 << bit] <= number) << bit)
}

/// The entries of one segment, before they are written.
struct Unsorted<F> {
    range: Range<usize>,
    entry_at: F,
}

impl<F: Fn(usize) -> Entry + Sync> Unsorted<F> {
    fn parts(&self) -> Parts {
        Parts::for_threads(self.range.len(), LEAST_PART_LEN)
    }

    fn of_part(&self, part: Range<usize>) -> impl Iterator<Item = Entry> {
        part.map(|position| (self.entry_at)(self.range.start + position))
    }

    /// Writes the entries bucket by bucket, each bucket in the order of its indices. Returns where each
    /// bucket starts, and where the last bucket ends.
    fn distribute(
        &self,
        bucket_count: usize,
        bucket_of: impl Fn(&Entry) -> usize + Sync,
        mut output: &mut [Entry],
    ) -> Vec<usize> {
        let count = |part| {
            let mut counts = vec![0; bucket_count];
            self.of_part(part).for_each(|entry| counts[bucket_of(&entry)] += 1);
            counts
        };
        let counts_of_parts: Vec<Vec<usize>> = self.parts().results(&count).collect();

        let mut places_of_parts: Vec<_> =
            counts_of_parts.iter().map(|_| Vec::with_capacity(bucket_count)).collect();
        let mut starts = vec![0];
        for bucket in 0..bucket_count {
            for (places, counts) in places_of_parts.iter_mut().zip(&counts_of_parts) {
                let own;
                (own, output) = output.split_at_mut(counts[bucket]);
                places.push(own.iter_mut());
            }
            starts.push(self.range.len() - output.len());
        }
        let no_data = (|_| 0, None::<&mut [()]>);
        self.parts().for_each_with_state(places_of_parts, no_data, |part, places, _| {
            for entry in self.of_part(part) {
                *places[bucket_of(&entry)].next().expect("the entry was counted") = entry;
            }
        });
        starts
    }

    fn sort_by_sample(&self, output: &mut [Entry], fit_halves: bool) {
        let to_fit_radix_sort = if fit_halves { 0 } else { 2 * self.range.len() / MOST_ITEMS };
        let bucket_count = self.parts().count().max(to_fit_radix_sort);
        let bucket_count = bucket_count.next_power_of_two().min(MOST_BUCKETS);
        let mut rng = fastrand::Rng::with_seed(0);
        let draw = |_| as_number(&(self.entry_at)(rng.usize(self.range.clone())));
        let mut sample: Vec<u128> = (0..bucket_count * SAMPLES_PER_BUCKET).map(draw).collect();
        sample.sort_unstable();
        let splitters: Vec<u128> = sample.into_iter().step_by(SAMPLES_PER_BUCKET).collect();

        let bucket_of = |entry: &Entry| bucket_between(&splitters, as_number(entry));
        let starts = self.distribute(bucket_count, bucket_of, output);
        let sort = |_, bucket: &mut [Entry]| sort_on_this_thread(bucket, fit_halves);
        Parts::new(bucket_count, 1).for_each_from(|bucket| starts[bucket], output, sort);
    }
}

/// Writes an entry for each key, sorted within each segment. In a gap, an entry stays at its own index.
pub(crate) fn sort_entries<W: Word>(options: &SortOptions, keys: &[W], entries: &mut [Entry]) {
    let (rank, ranges) = (ranking(options), Ranges::new(&options.segments));
    let entry_at = move |index: usize| [rank(keys[index]).to_word(), index as u64];
    let fill = |range: Range<usize>, part: &mut [Entry]| {
        part.iter_mut().zip(range).for_each(|(entry, index)| *entry = entry_at(index));
    };
    if !options.segments.cover(keys.len()) {
        Parts::new(keys.len(), GRAIN).for_each(&mut *entries, fill);
    }
    let fit_halves = entries_fit_halves(keys);
    let fair_share = keys.len() / rayon::current_num_threads();
    ranges.for_each(entries, |range, part| {
        if keys[range.clone()].is_sorted_by_key(|&key| rank(key)) {
            let shifted = |own: Range<usize>| range.start + own.start..range.start + own.end;
            Parts::new(part.len(), GRAIN).for_each(part, |own, part| fill(shifted(own), part));
        } else if size_of::<W>() == 1 && part.len() >= MOST_BUCKETS {
            let bucket_of = |&[rank, _]: &Entry| rank as usize;
            Unsorted { range, entry_at }.distribute(MOST_BUCKETS, bucket_of, part);
        } else if part.len() > fair_share.max(GRAIN) {
            Unsorted { range, entry_at }.sort_by_sample(part, fit_halves);
        } else {
            fill(range, part);
            sort_on_this_thread(part, fit_halves);
        }
    });
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sort::host::words::tests::{LENS, kinds_of_words};

    #[test]
    fn entries_in_any_order_are_sorted_by_rank_and_then_by_index() {
        for ranks in LENS.into_iter().flat_map(kinds_of_words) {
            for (mask, fit_halves) in [(u64::MAX, false), (u32::MAX.into(), true)] {
                let indices = (0..ranks.len() as u64).rev();
                let mut entries: Vec<Entry> =
                    ranks.iter().zip(indices).map(|(rank, index)| [rank & mask, index]).collect();
                let mut expected = entries.clone();
                expected.sort();
                sort_on_this_thread(&mut entries, fit_halves);
                assert!(entries == expected, "{} entries, with a mask of {mask:x}", ranks.len());
            }
        }
    }
}
