//! Merging.

use super::{HostJob, with_word};
use crate::Result;
use crate::backend::jobs::MergeJob;
use crate::backend::order::Order;
use crate::element::sealed::Number;

impl HostJob for MergeJob<'_> {
    fn run_on_host(self) -> Result<()> {
        let (element, size) = (self.inputs[0].0.element, self.value_size);
        let (order, merged_values) = (
            Order::new(element, self.descending).with_nans_last(self.nans_last),
            self.values.host::<u8>(),
        );
        let values = self.inputs.map(|input| input.1.host::<u8>());
        with_word!(element.size, W => {
            let (keys, mut next) = (self.inputs.map(|input| input.0.span.host::<W>()), [0, 0]);
            for (i, merged) in self.keys.host::<W>().iter_mut().enumerate() {
                let rank = |side: usize| keys[side].get(next[side]).map(|key| order.rank(key.to_word()));
                let side = usize::from(rank(0).is_none_or(|first| rank(1).is_some_and(|second| second < first)));
                *merged = keys[side][next[side]];
                merged_values[i * size..][..size].copy_from_slice(&values[side][next[side] * size..][..size]);
                next[side] += 1;
            }
        });
        Ok(())
    }
}
