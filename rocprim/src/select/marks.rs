//! A set of positions on the CPU, from which threads write compacted results side by side.

use std::ops::Range;

use crate::Result;
use crate::runtime::host::{GRAIN, Parts, Split, WORD_BITS, packed, set_bits, vectorised};
use crate::runtime::memory::zeroed_vec;

/// A bit for each position.
pub(super) struct Marks {
    len: usize,
    words: Vec<u64>,
    /// The number of marks before each part, and then the number of all marks.
    offsets: Vec<usize>,
}

impl Marks {
    /// Marks positions below `len`. `set_flags` gets a range of positions, and a byte for each, which
    /// it sets to 1 or 0.
    pub(super) fn new(
        len: usize,
        set_flags: &(dyn Fn(Range<usize>, &mut [u8]) + Sync),
    ) -> Result<Self> {
        let mut words = zeroed_vec(len.div_ceil(WORD_BITS))?;
        Parts::new(words.len(), 2 * GRAIN / WORD_BITS).for_each(&mut words[..], |own, words| {
            let range = own.start * WORD_BITS..len.min(own.end * WORD_BITS);
            let mut flags = vec![0; words.len() * WORD_BITS];
            set_flags(range.clone(), &mut flags[..range.len()]);
            words
                .iter_mut()
                .zip(flags.as_chunks().0)
                .for_each(|(word, flags)| *word = packed(flags));
        });
        Ok(Self::of_words(len, words))
    }

    fn of_words(len: usize, words: Vec<u64>) -> Self {
        let mut offsets = vec![0];
        for part in words.chunks(GRAIN / WORD_BITS) {
            let count: u32 = vectorised!(part.iter().map(|word| word.count_ones()).sum());
            offsets.push(offsets[offsets.len() - 1] + count as usize);
        }
        Self { len, words, offsets }
    }

    /// The positions that are not marked.
    pub(super) fn complement(self) -> Self {
        let Self { len, mut words, .. } = self;
        words.iter_mut().for_each(|word| *word = !*word);
        if let Some(last) = words.get_mut(len / WORD_BITS) {
            *last &= (1 << (len % WORD_BITS)) - 1;
        }
        Self::of_words(len, words)
    }

    pub(super) fn count(&self) -> usize {
        self.offsets[self.offsets.len() - 1]
    }

    /// The words that hold a range of positions, each with its first position, and with no mark outside
    /// the range.
    fn words_of(&self, range: Range<usize>) -> impl Iterator<Item = (usize, u64)> {
        let below = |count: usize| if count >= WORD_BITS { u64::MAX } else { (1 << count) - 1 };
        (range.start / WORD_BITS..range.end.div_ceil(WORD_BITS)).map(move |number| {
            let first = number * WORD_BITS;
            (
                first,
                self.words[number]
                    & below(range.end - first)
                    & !below(range.start.saturating_sub(first)),
            )
        })
    }

    pub(super) fn count_in(&self, range: Range<usize>) -> usize {
        self.words_of(range).map(|(_, word)| word.count_ones() as usize).sum()
    }

    pub(super) fn first_in(&self, range: Range<usize>) -> Option<usize> {
        let (first, word) = self.words_of(range).find(|&(_, word)| word != 0)?;
        Some(first + word.trailing_zeros() as usize)
    }

    /// Calls `work` with consecutive groups of the marked positions, none of them empty. `outputs` has
    /// an element for each mark, and `work` gets the group's elements.
    pub(super) fn for_each_group<S: Split>(&self, outputs: S, work: impl Fn(&[usize], S) + Sync) {
        Parts::new(self.len, GRAIN).for_each_from(
            |part| self.offsets[part],
            outputs,
            |range, outputs| {
                let positions = self.positions_in_part(range);
                if !positions.is_empty() {
                    work(&positions, outputs);
                }
            },
        );
    }

    fn positions_in_part(&self, range: Range<usize>) -> Vec<usize> {
        let part = range.start / GRAIN;
        let mut positions = Vec::with_capacity(self.offsets[part + 1] - self.offsets[part]);
        vectorised!({
            for (first, word) in self.words_of(range) {
                match word {
                    u64::MAX => positions.extend(first..first + WORD_BITS),
                    _ => positions.extend(set_bits(word).map(|bit| first + bit)),
                }
            }
            positions
        })
    }
}
