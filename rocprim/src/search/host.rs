//! Binary search on the CPU.

use rayon::prelude::*;

use super::job::SearchJob;
use crate::Result;
use crate::runtime::host::{GRAIN, with_word};
use crate::runtime::job::HostJob;
use crate::segments::host::Ranges;
use crate::sort::host::ranking;
use crate::types::Number;

impl HostJob for SearchJob<'_> {
    fn run_on_host(self) -> Result<()> {
        let Self { ref options, keys, needles, ref needle_segments, upper, positions } = self;
        let (of_keys, of_needles) = (Ranges::new(&options.segments), Ranges::new(needle_segments));
        let (size, positions) = (positions.element.size, positions.span.host::<u8>());
        positions[of_needles.extent() * size..].fill(0);
        with_word!(options.key.size, W => for segment in 0..of_needles.count_to_visit() {
            let (rank, keys, own) = (ranking::<W>(options), &keys.host::<W>()[of_keys.get(segment)], of_needles.get(segment));
            let results = positions[own.start * size..own.end * size].par_chunks_mut(size);
            results.zip(&needles.span.host::<W>()[own]).with_min_len(GRAIN).for_each(|(result, &needle)| {
                let at = keys.partition_point(|&key| rank(key) < rank(needle) || (upper && rank(key) == rank(needle)));
                with_word!(size, I => result.copy_from_slice(&I::from_word(at as u64).to_ne_bytes()));
            });
        });
        Ok(())
    }
}
