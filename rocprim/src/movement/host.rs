//! Gathers, scatters and other moves, on the CPU.

use super::job::{
    FirstOutOfRangeJob, GatherJob, InvertJob, Limit, Matrices, RepeatJob, ReverseJob, ScatterJob,
    TransposeJob,
};
use crate::Result;
use crate::runtime::host::{
    Elements, GRAIN, LONG_GRAIN, Parts, Rows, first_where, for_each_block_of_indices,
    for_each_block_of_targets, for_each_index, repeat_bytes, vectorised, with_size, with_word,
};
use crate::runtime::job::HostJob;
use crate::runtime::mailbox::Alarm;
use crate::runtime::memory::Numbers;
use crate::segments::host::Ranges;
use crate::types::{Kind, Number};

/// The parts of a move of `len` elements of `size` bytes.
fn parts_to_move(len: usize, size: usize) -> Parts {
    const BYTES_PER_STEP: usize = 16;
    Parts::by_work(len, len * (size / BYTES_PER_STEP), GRAIN)
}

fn first_out_of_range(indices: Numbers<'_>, len: usize) -> Option<usize> {
    // Read as unsigned, a negative index is above every index of its type.
    let greatest_index = indices.element.mask() >> u32::from(indices.element.kind == Kind::Signed);
    let Some(last) = len.checked_sub(1) else { return (indices.len != 0).then_some(0) };
    Parts::new(indices.len, LONG_GRAIN).find_first(&|range| {
        let found = with_word!(indices.element.size, W => {
            let (part, last) = (&indices.span.host::<W>()[range.clone()], W::from_word(greatest_index.min(last as u64)));
            vectorised!(first_where(part, |index| index > last))
        });
        found.map(|at| range.start + at)
    })
}

fn first_outside_its_segment(indices: Numbers<'_>, ranges: Ranges<'_>) -> Option<usize> {
    let mut first = None;
    for_each_index(indices, |segment, index| {
        first = first.or((index >= ranges.get(segment).len()).then_some(segment));
    });
    first
}

impl HostJob<Option<usize>> for FirstOutOfRangeJob<'_> {
    fn run_on_host(self) -> Result<Option<usize>> {
        let first = match self.limit {
            Limit::Len(len) => first_out_of_range(self.indices, len),
            Limit::Segments(segments) => {
                first_outside_its_segment(self.indices, Ranges::new(segments))
            }
        };
        Ok(Alarm::verdict(self.alarm, first))
    }
}

impl HostJob for GatherJob<'_> {
    fn run_on_host(self) -> Result<()> {
        let Self { indices, payload, default, alarm } = self;
        let (size, input) = (payload.size, payload.input.host::<u8>());
        let input_len = input.len() / size;
        parts_to_move(indices.len, size).for_each(Elements::new(payload.output, size), |range, mut part| {
            for_each_block_of_indices(indices, range, &mut |_, block| {
                // Local copies stay in registers, whatever the loop writes.
                let (output, input, input_len) = (part.take_front(block.len()).bytes, input, input_len);
                with_size!(size => for (element, &index) in output.chunks_exact_mut(size).zip(block) {
                    if index < input_len {
                        element.copy_from_slice(&input[index * size..][..size]);
                    } else {
                        repeat_bytes(default, element);
                        alarm.inspect(|alarm| alarm.raise());
                    }
                });
            });
        });
        Ok(())
    }
}

/// One thread makes all the moves to an element in turn, since the last of repeated indices must win.
impl HostJob for ScatterJob<'_> {
    fn run_on_host(self) -> Result<()> {
        let Self { indices, payload, alarm } = self;
        let (size, input) = (payload.size, payload.input.host::<u8>());
        let output_len = payload.output.bytes() / size;
        if let Some(alarm) = alarm
            && first_out_of_range(indices, output_len).is_some()
        {
            alarm.raise();
            return Ok(());
        }
        let parts = Parts::of_targets(output_len, size, indices.len);
        parts.for_each(Elements::new(payload.output, size), |targets, output| {
            for_each_block_of_targets(indices, 0..indices.len, targets, &mut |moves| {
                let (input, output) = (input, &mut *output.bytes);
                with_size!(size => moves.for_each(move |position, target| {
                    output[target * size..][..size].copy_from_slice(&input[position * size..][..size]);
                }));
            });
        });
        Ok(())
    }
}

impl HostJob for InvertJob<'_> {
    fn run_on_host(self) -> Result<()> {
        let (permutation, len) = (self.permutation, self.permutation.len);
        let parts = Parts::of_targets(len, self.inverse.element.size, len);
        with_word!(self.inverse.element.size, W => parts.for_each(self.inverse.span.host::<W>(), |targets, inverse| {
            inverse.fill(W::MAX);
            for_each_block_of_targets(permutation, 0..len, targets, &mut |moves| {
                let inverse = &mut *inverse;
                moves.for_each(move |position, target| {
                    inverse[target] = W::from_word(position as u64).min(inverse[target]);
                });
            });
        }));
        Ok(())
    }
}

impl HostJob for RepeatJob<'_> {
    fn run_on_host(self) -> Result<()> {
        let (ranges, size) = (Ranges::new(&self.segments), self.payload.size);
        let (input, output) =
            (self.payload.input.host::<u8>(), Elements::new(self.payload.output, size));
        parts_to_move(ranges.extent(), size).for_each(output, |range, part| {
            with_size!(size => for (segment, copies) in ranges.within(range) {
                let element = &input[segment * size..][..size];
                for copy in part.bytes[copies.start * size..copies.end * size].chunks_exact_mut(size) {
                    copy.copy_from_slice(element);
                }
            });
        });
        Ok(())
    }
}

impl HostJob for ReverseJob<'_> {
    fn run_on_host(self) -> Result<()> {
        let Self { input, output, size } = self;
        let (len, output) = (output.bytes() / size, Elements::new(output, size));
        let Some(input) = input else {
            let (front, back) = output.bytes.split_at_mut(len / 2 * size);
            vectorised!(
                with_size!(size => for (a, b) in front.chunks_exact_mut(size).zip(back.rchunks_exact_mut(size)) {
                    a.swap_with_slice(b);
                })
            );
            return Ok(());
        };
        Parts::by_work(len, input.bytes(), 4 * LONG_GRAIN).for_each(output, |range, part| {
            let mirror = &input.host::<u8>()[..(len - range.start) * size];
            vectorised!(with_size!(size => for (to, from) in part.bytes.chunks_exact_mut(size).zip(mirror.rchunks_exact(size)) {
                to.copy_from_slice(from);
            }));
        });
        Ok(())
    }
}

/// The number of input rows that are transposed at a time, so that the input and the output both
/// stay in the cache. A thread takes at least this many output rows too.
const BAND: usize = 32;

/// The output of a matrix with up to this many columns has too few rows to share among threads.
const MOST_ROWS_SIDE_BY_SIDE: usize = 512;

/// Copies `count` elements of `size` bytes. In each array, the elements are that array's step apart.
#[inline(always)]
fn copy_strided(
    (from, from_step): (&[u8], usize),
    (to, to_step): (&mut [u8], usize),
    count: usize,
    size: usize,
) {
    // Only the last element may have less than a whole step after its start.
    let (from, last_from) = from.split_at((count - 1) * from_step);
    let (to, last_to) = to.split_at_mut((count - 1) * to_step);
    last_to[..size].copy_from_slice(&last_from[..size]);
    if count > 1 {
        assert!(size <= from_step && size <= to_step);
        for (to, from) in to.chunks_exact_mut(to_step).zip(from.chunks_exact(from_step)) {
            to[..size].copy_from_slice(&from[..size]);
        }
    }
}

/// Transposes one matrix, of which each thread takes some input rows.
fn transpose_tall(job: &Layout, from: &[u8], to: &mut [u8]) {
    let &Layout { rows, columns, size, ref input, ref output, .. } = job;
    let row_step = if columns == 1 { to.len() } else { output.row_step };
    let to =
        Rows { rows: to.chunks_mut(row_step).take(columns).collect(), step: output.element_step };
    // A band of this many input rows stays in the cache while each of its columns is read.
    let band_len = (GRAIN / size / columns).max(BAND);
    Parts::new(rows, (LONG_GRAIN / columns).max(4 * BAND)).for_each(to, |own, mut to| {
        with_size!(size => for band in (0..own.len()).step_by(band_len) {
            let source = &from[(own.start + band) * input.row_step..];
            for (column, target) in to.rows.iter_mut().enumerate() {
                let (source, target) = (&source[column * input.element_step..], &mut target[band * to.step..]);
                copy_strided((source, input.row_step), (target, to.step), band_len.min(own.len() - band), size);
            }
        });
    });
}

/// Transposes one part of each element, between the planes that hold that part.
fn transpose_plane(job: &Layout, from: &[u8], to: &mut [u8]) {
    let &Layout { rows, columns, batch, size, ref input, ref output } = job;
    // The output's rows are counted through all its matrices.
    let start_of =
        |number: usize| number / columns * output.matrix_step + number % columns * output.row_step;
    let row_bytes = (rows - 1) * output.element_step + size;
    let are_in_order = (columns == 1 || output.row_step >= row_bytes)
        && (batch == 1 || output.matrix_step >= start_of(columns - 1) + row_bytes);
    let (count, end) = (batch * columns, to.len());
    if batch == 1 && are_in_order && columns <= MOST_ROWS_SIDE_BY_SIDE && rows > columns {
        return transpose_tall(job, from, to);
    }
    let grain = if are_in_order { BAND.max(GRAIN / rows) } else { count };
    let offset_of = |part: usize| if part * grain < count { start_of(part * grain) } else { end };
    Parts::new(count, grain).for_each_from(offset_of, to, |numbers, to| {
        let first = start_of(numbers.start);
        for matrix in numbers.start / columns..numbers.end.div_ceil(columns) {
            let own = numbers.start.saturating_sub(matrix * columns)
                ..columns.min(numbers.end - matrix * columns);
            with_size!(size => for band in (0..rows).step_by(BAND) {
                for column in own.clone() {
                    let source = matrix * input.matrix_step + column * input.element_step;
                    let target = matrix * output.matrix_step + column * output.row_step - first;
                    let source = (&from[source + band * input.row_step..], input.row_step);
                    let target = (&mut to[target + band * output.element_step..], output.element_step);
                    copy_strided(source, target, BAND.min(rows - band), size);
                }
            });
        }
    });
}

/// A [`TransposeJob`] without its buffers.
struct Layout {
    rows: usize,
    columns: usize,
    batch: usize,
    /// The bytes of one part of an element.
    size: usize,
    input: Steps,
    output: Steps,
}

struct Steps {
    element_step: usize,
    row_step: usize,
    matrix_step: usize,
}

impl<S> From<&Matrices<S>> for Steps {
    fn from(&Matrices { element_step, row_step, matrix_step, .. }: &Matrices<S>) -> Self {
        Self { element_step, row_step, matrix_step }
    }
}

impl HostJob for TransposeJob<'_> {
    fn run_on_host(self) -> Result<()> {
        let TransposeJob { rows, columns, batch, part_size: size, parts, input, output } = self;
        let layout =
            Layout { rows, columns, batch, size, input: (&input).into(), output: (&output).into() };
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
            transpose_plane(&layout, from, to);
        }
        Ok(())
    }
}
