//! Top-k.

use std::ops::Range;

use super::segments::Ranges;
use super::sort::ranking;
use super::{Host, integer_writer, mover, with_word};
use crate::Result;
use crate::backend::{SortPlan, Topping};
use crate::memory::{Payload, Results, zeroed_vec};

impl Topping for Host {
    fn top(
        &self,
        plan: &SortPlan,
        kept: Range<usize>,
        keys: Payload<'_>,
        indices: Results<'_>,
    ) -> Result<()> {
        if kept.is_empty() {
            return Ok(());
        }
        let (ranges, mut order) = (Ranges::new(&plan.segments), zeroed_vec::<[u64; 2]>(plan.len)?);
        with_word!(plan.key.size, W => {
            let (rank, keys) = (ranking::<W>(plan), keys.input.host::<W>());
            ranges.for_each(&mut order[..], |range, part| {
                part.iter_mut().zip(range).for_each(|(item, i)| *item = [rank(keys[i]), i as u64]);
                let before = part.select_nth_unstable(kept.end - 1).0;
                if kept.len() > 1 {
                    before.sort_unstable();
                }
            });
        });
        let (mut move_key, mut write_index) = (mover(keys), integer_writer(indices));
        for segment in 0..ranges.count() {
            let begin = ranges.get(segment).start;
            for (&[_, from], to) in order[begin..][kept.clone()].iter().zip(segment * kept.len()..)
            {
                move_key(to, from as usize);
                write_index(to, from - begin as u64);
            }
        }
        Ok(())
    }
}
