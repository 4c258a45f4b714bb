//! Scans on the CPU. The input is first converted into the output, which is then scanned in place.

use super::operators::{Fold, with_fold};
use crate::convert::host::cast;
use crate::fold::job::ScanJob;
use crate::runtime::job::HostJob;
use crate::segments::host::Ranges;
use crate::select::host::run_offsets;
use crate::types::with_type;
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
        let Self { ref options, input, output, initial } = self;
        let runs =
            options.keys.map(|keys| run_offsets(keys, options.nans_are_equal)).transpose()?;
        let ranges = runs.as_deref().map_or(Ranges::new(&options.segments), Ranges::of_offsets);
        with_type!(options.output, W => {
            let data = output.host::<W>();
            if let Some(input) = input {
                with_type!(options.input, T => cast::<T, W>(input.host(), data));
            }
            with_fold!(options, fold => scan(ranges, fold, data, initial, options.is_reversed));
        });
        Ok(())
    }
}
