//! Order checks and binary search.

use rayon::prelude::*;

use super::segments::Ranges;
use super::sort::ranking;
use super::{GRAIN, Host, with_word};
use crate::backend::{Searching, SortPlan};
use crate::element::sealed::Number;
use crate::memory::{Numbers, Results, Span};
use crate::{Result, Segments};

impl Searching for Host {
    fn first_unsorted(&self, plan: &SortPlan, keys: Span<'_>) -> Result<Option<usize>> {
        let ranges = Ranges::new(&plan.segments);
        let mut pairs =
            (0..ranges.count_to_visit()).flat_map(|segment| ranges.get(segment).skip(1));
        Ok(with_word!(plan.key.size, W => {
            let (rank, keys) = (ranking::<W>(plan), keys.host::<W>());
            pairs.find(|&i| rank(keys[i - 1]) > rank(keys[i]))
        }))
    }

    fn search(
        &self,
        plan: &SortPlan,
        keys: Span<'_>,
        needles: (Numbers<'_>, &Segments),
        upper: bool,
        positions: Results<'_>,
    ) -> Result<()> {
        let (of_keys, of_needles) = (Ranges::new(&plan.segments), Ranges::new(needles.1));
        let (size, positions) = (positions.element.size, positions.span.host::<u8>());
        with_word!(plan.key.size, W => for segment in 0..of_needles.count_to_visit() {
            let (rank, keys, own) = (ranking::<W>(plan), &keys.host::<W>()[of_keys.get(segment)], of_needles.get(segment));
            let results = positions[own.start * size..own.end * size].par_chunks_mut(size);
            results.zip(&needles.0.span.host::<W>()[own]).with_min_len(GRAIN).for_each(|(result, &needle)| {
                let at = keys.partition_point(|&key| rank(key) < rank(needle) || (upper && rank(key) == rank(needle)));
                with_word!(size, I => result.copy_from_slice(&I::from_word(at as u64).to_ne_bytes()));
            });
        });
        Ok(())
    }
}
