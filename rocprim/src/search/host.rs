//! Binary search on the CPU.

use std::hint::select_unpredictable;

use super::job::SearchJob;
use crate::Result;
use crate::runtime::host::{Elements, Parts, SHORT_GRAIN, with_word};
use crate::runtime::job::HostJob;
use crate::segments::host::Ranges;
use crate::sort::host::{first_unsorted, ranking};
use crate::types::Word;

/// The searches that take their steps together, so that their reads of memory overlap.
const GROUP_LEN: usize = 16;

/// For each needle's rank, the number of keys that `is_before` it.
fn search_group<W: Word>(
    keys: &[W],
    ranks: &[W],
    is_before: impl Fn(W, W) -> bool,
) -> [usize; GROUP_LEN] {
    let (mut lows, mut len) = ([0; GROUP_LEN], keys.len());
    // Each answer lies in `low..=low + len`.
    while len != 0 {
        let half = len / 2;
        for (low, &rank) in lows.iter_mut().zip(ranks) {
            *low =
                select_unpredictable(is_before(keys[*low + half], rank), *low + len - half, *low);
        }
        len = half;
    }
    lows
}

fn search<W: Word>(job: SearchJob<'_>) {
    let SearchJob { ref options, keys, needles, ref needle_segments, upper, positions, .. } = job;
    let (of_keys, of_needles) = (Ranges::new(&options.segments), Ranges::new(needle_segments));
    let (rank, keys, needles) = (ranking::<W>(options), keys.host::<W>(), needles.span.host::<W>());
    Parts::new(needles.len(), SHORT_GRAIN).for_each(
        Elements::from(positions),
        |range, mut positions| {
            for (segment, own) in of_needles.within(range.clone()) {
                let keys = &keys[of_keys.get(segment)];
                for group in needles[range.clone()][own].chunks(GROUP_LEN) {
                    let mut ranks = [W::zero(); GROUP_LEN];
                    ranks.iter_mut().zip(group).for_each(|(own, &needle)| *own = rank(needle));
                    let found = match upper {
                        true => {
                            search_group(keys, &ranks[..group.len()], |key, own| rank(key) <= own)
                        }
                        false => {
                            search_group(keys, &ranks[..group.len()], |key, own| rank(key) < own)
                        }
                    };
                    positions.take_front(group.len()).write(found.into_iter().map(|at| at as u64));
                }
            }
            // Segments whose lengths were on the device may end before the needles do.
            positions.bytes.fill(0);
        },
    );
}

impl HostJob for SearchJob<'_> {
    fn run_on_host(self) -> Result<()> {
        match self.alarm {
            Some(alarm) if first_unsorted(&self.options, self.keys).is_some() => alarm.raise(),
            _ => with_word!(self.options.key.size, W => search::<W>(self)),
        }
        Ok(())
    }
}
