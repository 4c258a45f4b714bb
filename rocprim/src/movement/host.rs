//! Gathers, scatters and other moves, on the CPU.

use super::job::{
    FirstOutOfRangeJob, GatherJob, InvertJob, RepeatJob, ReverseJob, ScatterJob, TransposeJob,
};
use crate::Result;
use crate::runtime::host::{for_each_index, mover, with_word};
use crate::runtime::job::HostJob;
use crate::segments::host::Ranges;
use crate::types::{Number, with_type};

impl HostJob<Option<usize>> for FirstOutOfRangeJob<'_> {
    fn run_on_host(self) -> Result<Option<usize>> {
        let Self { indices, len } = self;
        // `to_word` sign-extends a negative index, which makes it greater than `isize::MAX` and so
        // out of range.
        let len = len.min(isize::MAX as usize) as u64;
        Ok(
            with_type!(indices.element, I => indices.span.host::<I>().iter().position(|index| index.to_word() >= len)),
        )
    }
}

impl HostJob for GatherJob<'_> {
    fn run_on_host(self) -> Result<()> {
        let Self { indices, payload, default } = self;
        let (size, input, output) =
            (payload.size, payload.input.host::<u8>(), payload.output.host::<u8>());
        for_each_index(indices, |i, index| {
            let element = &mut output[i * size..][..size];
            match input.chunks_exact(size).nth(index) {
                Some(found) => element.copy_from_slice(found),
                None => element
                    .chunks_exact_mut(default.len())
                    .for_each(|part| part.copy_from_slice(default)),
            }
        });
        Ok(())
    }
}

impl HostJob for ScatterJob<'_> {
    fn run_on_host(self) -> Result<()> {
        let len = self.payload.output.bytes() / self.payload.size;
        let mut move_one = mover(self.payload);
        for_each_index(self.indices, |i, index| {
            if index < len {
                move_one(index, i);
            }
        });
        Ok(())
    }
}

impl HostJob for InvertJob<'_> {
    fn run_on_host(self) -> Result<()> {
        with_word!(self.inverse.element.size, W => {
            let inverse = self.inverse.span.host::<W>();
            inverse.fill(W::MAX);
            for_each_index(self.permutation, |position, index| {
                if let Some(first) = inverse.get_mut(index) {
                    *first = W::from_word(position as u64).min(*first);
                }
            });
        });
        Ok(())
    }
}

impl HostJob for RepeatJob<'_> {
    fn run_on_host(self) -> Result<()> {
        let (ranges, mut move_one) = (Ranges::new(&self.segments), mover(self.payload));
        for segment in 0..ranges.count() {
            ranges.get(segment).for_each(|position| move_one(position, segment));
        }
        Ok(())
    }
}

impl HostJob for ReverseJob<'_> {
    fn run_on_host(self) -> Result<()> {
        let Self { input, output, size } = self;
        let bytes = output.host::<u8>();
        if let Some(input) = input {
            bytes.copy_from_slice(input.host());
        }
        bytes.reverse();
        bytes.chunks_exact_mut(size).for_each(<[u8]>::reverse);
        Ok(())
    }
}

/// The number of input rows that are transposed at a time, so that the input and the output both
/// stay in the cache.
const BAND: usize = 32;

impl HostJob for TransposeJob<'_> {
    fn run_on_host(self) -> Result<()> {
        let TransposeJob { rows, columns, batch, part_size: size, parts, input, output } = self;
        let (first, mut second) =
            (output.planes.0.host::<u8>(), output.planes.1.map(|plane| plane.host::<u8>()));
        for part in 0..parts {
            let from = match input.planes.1.filter(|_| part == 1) {
                Some(plane) => plane.host::<u8>(),
                None => &input.planes.0.host()[part * size..],
            };
            let to = second
                .as_deref_mut()
                .filter(|_| part == 1)
                .unwrap_or_else(|| &mut first[part * size..]);
            for (matrix, band) in (0..batch)
                .flat_map(|matrix| (0..rows).step_by(BAND).map(move |band| (matrix, band)))
            {
                for (column, row) in
                    (0..columns).flat_map(|c| (band..rows.min(band + BAND)).map(move |r| (c, r)))
                {
                    let source = matrix * input.matrix_step
                        + row * input.row_step
                        + column * input.element_step;
                    let target = matrix * output.matrix_step
                        + column * output.row_step
                        + row * output.element_step;
                    to[target..][..size].copy_from_slice(&from[source..][..size]);
                }
            }
        }
        Ok(())
    }
}
