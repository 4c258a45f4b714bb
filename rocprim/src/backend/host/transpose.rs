//! Transposition.

use super::HostJob;
use crate::Result;
use crate::backend::jobs::TransposeJob;

/// Input rows taken at a time, so that both sides stay in the cache.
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
