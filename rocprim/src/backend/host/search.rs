//! Order checks and binary search.

use rayon::prelude::*;

use super::segments::Ranges;
use super::sort::ranking;
use super::{GRAIN, HostJob, with_word};
use crate::Result;
use crate::backend::jobs::{FirstUnsortedJob, SearchJob};
use crate::element::sealed::Number;

impl HostJob<Option<usize>> for FirstUnsortedJob<'_> {
    fn run_on_host(self) -> Result<Option<usize>> {
        let Self { ref plan, keys } = self;
        let ranges = Ranges::new(&plan.segments);
        let mut pairs =
            (0..ranges.count_to_visit()).flat_map(|segment| ranges.get(segment).skip(1));
        Ok(with_word!(plan.key.size, W => {
            let (rank, keys) = (ranking::<W>(plan), keys.host::<W>());
            pairs.find(|&i| rank(keys[i - 1]) > rank(keys[i]))
        }))
    }
}

impl HostJob for SearchJob<'_> {
    fn run_on_host(self) -> Result<()> {
        let Self { ref plan, keys, needles, ref needle_segments, upper, positions } = self;
        let (of_keys, of_needles) = (Ranges::new(&plan.segments), Ranges::new(needle_segments));
        let (size, positions) = (positions.element.size, positions.span.host::<u8>());
        positions[of_needles.extent() * size..].fill(0);
        with_word!(plan.key.size, W => for segment in 0..of_needles.count_to_visit() {
            let (rank, keys, own) = (ranking::<W>(plan), &keys.host::<W>()[of_keys.get(segment)], of_needles.get(segment));
            let results = positions[own.start * size..own.end * size].par_chunks_mut(size);
            results.zip(&needles.span.host::<W>()[own]).with_min_len(GRAIN).for_each(|(result, &needle)| {
                let at = keys.partition_point(|&key| rank(key) < rank(needle) || (upper && rank(key) == rank(needle)));
                with_word!(size, I => result.copy_from_slice(&I::from_word(at as u64).to_ne_bytes()));
            });
        });
        Ok(())
    }
}
