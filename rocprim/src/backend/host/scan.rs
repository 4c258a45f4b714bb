//! Scans: the input is converted into the output, which is then scanned in place.

use super::HostJob;
use super::elementwise::cast;
use super::fold::{Fold, with_fold};
use super::runs::run_offsets;
use super::segments::Ranges;
use crate::backend::jobs::ScanJob;
use crate::element::with_type;
use crate::{Element, Result};

fn scan<T: Element>(
    ranges: Ranges<'_>,
    fold: impl Fold,
    data: &mut [T],
    initial: Option<&[u8]>,
    is_reversed: bool,
) {
    let initial = initial.map(|bytes| fold.load::<T>(bytemuck::pod_read_unaligned(bytes)));
    ranges.for_each(data, |_, part| {
        let mut total = initial.unwrap_or(fold.identity());
        let step = |element: &mut T| {
            let before = total;
            total = fold.join(total, fold.load(*element));
            *element = fold.store(if initial.is_some() { before } else { total });
        };
        if is_reversed {
            part.iter_mut().rev().for_each(step)
        } else {
            part.iter_mut().for_each(step)
        }
    });
}

impl HostJob for ScanJob<'_> {
    fn run_on_host(self) -> Result<()> {
        let Self { ref plan, input, output, initial } = self;
        let runs = plan.keys.map(run_offsets).transpose()?;
        let ranges = runs.as_deref().map_or(Ranges::new(&plan.segments), Ranges::of_offsets);
        with_type!(plan.output, W => {
            let data = output.host::<W>();
            if let Some(input) = input {
                with_type!(plan.input, T => cast::<T, W>(input.host(), data));
            }
            with_fold!(plan, fold => scan(ranges, fold, data, initial, plan.is_reversed));
        });
        Ok(())
    }
}
