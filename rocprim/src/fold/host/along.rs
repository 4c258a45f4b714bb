//! Folds along an axis other than the last, on the CPU. A thread reads a block of columns row by row,
//! and keeps a total for each column.

use std::hint::select_unpredictable;
use std::mem;
use std::ops::Range;

use super::operators::{Fold, Winning};
use super::scanner::Scanner;
use super::type_sets::with_type_in;
use crate::Element;
use crate::fold::axis::Axis;
use crate::fold::job::FoldOptions;
use crate::runtime::host::{
    Elements, GRAIN, LONG_GRAIN, Parts, Rows, Split, update_from, vectorised, vectorised_by_kind,
};
use crate::runtime::memory::{Span, SpanMut};
use crate::segments::host::Ranges;
use crate::types::{Order, Word};

/// The columns in a block. Their totals stay in the first level of cache.
const BLOCK_LEN: usize = 1024;
/// Each part of the rows has totals of its own, which one thread then joins.
const MOST_ROW_PARTS: usize = 64;

/// Folds some columns, which begin at the element `top`, into totals that start empty. A total is read and written
/// once for four rows.
fn fold_rows<T: Element, F: Fold>(
    fold: F,
    (input, inner): (&[T], usize),
    (top, rows): (usize, Range<usize>),
    totals: &mut [F::Total],
) {
    let (width, rest) = (totals.len(), rows.end - rows.len() % 4..rows.end);
    let (firsts, grouped) = ((rows.start..rest.start).step_by(4), &mut *totals);
    vectorised!(for first in firsts {
        let row = |number: usize| &input[top + (first + number) * inner..][..width];
        let (a, b, c, d) = (row(0), row(1), row(2), row(3));
        for (column, total) in grouped[..width].iter_mut().enumerate() {
            *total =
                fold.join(*total, fold.total_of_few([a[column], b[column], c[column], d[column]]));
        }
    });
    let step = move |total, element: T| fold.join(total, fold.load(element));
    rest.for_each(|row| update_from(totals, &input[top + row * inner..], step));
    for (total, column) in totals.iter_mut().zip(top..) {
        if fold.may_have_overflowed(*total) {
            *total = rows.clone().map(|row| input[column + row * inner]).fold(fold.empty(), step);
        }
    }
}

/// Updates the totals of the columns that begin at an element, by a range of their rows.
type FoldRows<'a, A> = &'a (dyn Fn(usize, Range<usize>, &mut [A]) + Sync);

/// Folds every column, and calls `write` with the first column and the totals of each part of `outputs`.
fn reduce_columns<A: Copy + Send + Sync, S: Split>(
    Axis { outer, len, inner }: Axis,
    (identity, join): (A, impl Fn(A, A) -> A + Sync),
    fold_rows: FoldRows<'_, A>,
    outputs: S,
    write: impl Fn(usize, &[A], S) + Sync,
) {
    let columns = Parts::new(outer * inner, BLOCK_LEN.min(inner).max(LONG_GRAIN / (len + 4)));
    let rows =
        Parts::new(len, (LONG_GRAIN / inner.clamp(1, BLOCK_LEN)).max(len.div_ceil(MOST_ROW_PARTS)));
    // Threads share either the columns or the rows, whichever have more parts.
    let shares_rows = rows.count() > columns.count();
    let fold_columns = |columns: Range<usize>, outputs| {
        let mut totals = vec![identity; columns.len()];
        for (matrix, own) in Ranges::rows(outer, inner).within(columns.clone()) {
            let top = matrix * len * inner + (columns.start + own.start - matrix * inner);
            let (totals, width) = (&mut totals[own.clone()], own.len());
            if !shares_rows {
                fold_rows(top, 0..len, totals);
                continue;
            }
            let totals_of = |rows| {
                let mut totals = vec![identity; width];
                fold_rows(top, rows, &mut totals);
                totals
            };
            for later in rows.results(&totals_of) {
                totals
                    .iter_mut()
                    .zip(later)
                    .for_each(|(total, later)| *total = join(*total, later));
            }
        }
        write(columns.start, &totals, outputs);
    };
    if shares_rows {
        columns.for_each_in_turn(outputs, fold_columns);
    } else {
        columns.for_each(outputs, fold_columns);
    }
}

pub(super) fn reduce<F: Fold>(
    options: &FoldOptions,
    axis: Axis,
    fold: F,
    input: Span<'_>,
    output: SpanMut<'_>,
) {
    let fold_part = |top, rows, totals: &mut [F::Total]| {
        with_type_in!(F::INPUTS, options.input, T => fold_rows::<T, F>(fold, (input.host(), axis.inner), (top, rows), totals));
    };
    let write = |_, totals: &[F::Total], output: Elements<'_>| {
        with_type_in!(F::OUTPUTS, options.output, W => for (result, &total) in output.typed::<W>().iter_mut().zip(totals) {
            *result = fold.store(total);
        });
    };
    let output = Elements::new(output, options.output.size);
    reduce_columns(axis, (fold.empty(), |a, b| fold.join(a, b)), &fold_part, output, write);
}

/// A column's best rank, and the complement of the row that has it. The greatest of these is the first winner.
type Winner<W> = (W, usize);

#[inline(always)]
fn better<W: Word>(a: Winner<W>, b: Winner<W>) -> Winner<W> {
    select_unpredictable(b > a, b, a)
}

/// Updates the winners of some columns, which begin at the element `top`.
///
/// A *step* reads one row, or several short rows. Within a tile of rows, the number of a step fits a `W`. So ranks
/// and steps have the same lanes of a vector.
fn find_winners<W: Word>(
    order: Order<W>,
    (input, inner): (&[W], usize),
    (top, rows): (usize, Range<usize>),
    winners: &mut [Winner<W>],
) {
    const TILE_STEPS: usize = u8::MAX as usize;
    const LEAST_LANES: usize = 256;
    let width = winners.len();
    if rows.len() * width < LEAST_LANES {
        for row in rows {
            for (winner, &word) in winners.iter_mut().zip(&input[top + row * inner..]) {
                *winner = better(*winner, (order.rank(word), !row));
            }
        }
        return;
    }
    let rows_per_step =
        if width == inner { (LEAST_LANES / width).clamp(1, rows.len().isqrt().max(1)) } else { 1 };
    let (mut ranks, mut steps) =
        (vec![W::zero(); rows_per_step * width], vec![W::zero(); rows_per_step * width]);
    for first in rows.clone().step_by(TILE_STEPS * rows_per_step) {
        let end = rows.end.min(first + TILE_STEPS * rows_per_step);
        let tile = &input[top + first * inner..top + (end - 1) * inner + width];
        let (ranks, steps) = (&mut ranks[..], &mut steps[..]);
        let lanes = (&mut *ranks, &mut *steps);
        vectorised_by_kind!(order => for (number, words) in tile.chunks(rows_per_step * inner).enumerate() {
            for ((best, step), &word) in lanes.0.iter_mut().zip(&mut *lanes.1).zip(words) {
                let rank = order.rank(word);
                *step = select_unpredictable(rank > *best, W::from_word(number as u64), *step);
                *best = rank.max(*best);
            }
        });
        for (row_in_step, (ranks, steps)) in
            ranks.chunks_mut(width).zip(steps.chunks(width)).enumerate()
        {
            for ((winner, rank), step) in winners.iter_mut().zip(ranks).zip(steps) {
                let (rank, row) = (
                    mem::take(rank),
                    first + step.to_word() as usize * rows_per_step + row_in_step,
                );
                // A lane that the tile did not set has the rank 0, and so loses to the first row.
                *winner = better(*winner, (rank, !row));
            }
        }
    }
}

pub(super) fn arg_reduce<W: Word>(
    axis: Axis,
    fold: Winning,
    input: &[W],
    outputs: (&mut [W], Elements<'_>),
) {
    let (order, Axis { len, inner, .. }) = (fold.ranking::<W>(), axis);
    let fold_part = |top, rows, winners: &mut [Winner<W>]| {
        find_winners(order, (input, inner), (top, rows), winners);
    };
    let write = |first: usize,
                 totals: &[Winner<W>],
                 (winners, indices): (&mut [W], Elements<'_>)| {
        for ((winner, &(_, complement)), column) in winners.iter_mut().zip(totals).zip(first..) {
            *winner = match len {
                0 => fold.store(fold.identity()),
                _ => input[(column / inner * len + !complement) * inner + column % inner],
            };
        }
        indices.write(totals.iter().map(|&(_, complement)| !complement as u64));
    };
    // The first row wins if no rank is above 0. With no rows, the index has every bit set.
    let start = (W::zero(), if len == 0 { 0 } else { !0 });
    reduce_columns(axis, (start, better), &fold_part, outputs, write);
}

/// Scans the columns of some rows in place, from these totals.
fn scan_rows<T: Element, F: Fold>(
    scanner: Scanner<F>,
    rows: &mut dyn DoubleEndedIterator<Item = &mut [T]>,
    totals: &mut [F::Total],
) {
    vectorised!(while let Some(row) =
        if scanner.is_reversed { rows.next_back() } else { rows.next() }
    {
        for (element, total) in row.iter_mut().zip(&mut *totals) {
            *element = scanner.fold.store(scanner.step(total, *element));
        }
    });
}

/// Like [`scan_rows`], for a whole matrix whose rows would not fill a vector. Within a tile of rows, the columns
/// take turns, so that a column's total stays in a register.
fn scan_narrow_matrix<T: Element, F: Fold>(
    scanner: Scanner<F>,
    matrix: &mut [T],
    totals: &mut [F::Total],
) {
    const TILE_ROWS: usize = 256;
    let inner = totals.len();
    scanner.visit(matrix.chunks_mut(TILE_ROWS * inner), |tile| {
        for (column, total) in totals.iter_mut().enumerate() {
            let elements = tile.chunks_exact_mut(inner).map(|row| &mut row[column]);
            *total = scanner.scan(elements, *total, |total| total);
        }
    });
}

/// The columns that a thread takes from a matrix of `len` rows.
fn columns_per_part(len: usize) -> usize {
    const LEAST_COLUMNS: usize = 64;
    (GRAIN / len).max(LEAST_COLUMNS)
}

/// Threads share the columns of one matrix. That takes a list of the rows and a total for each column, so
/// the matrix goes through in tiles, which keep both short.
fn scan_shared_matrix<T: Element, F: Fold>(
    scanner: Scanner<F>,
    (matrix, inner): (&mut [T], usize),
    start: F::Total,
) {
    const TILE_ROWS: usize = 1 << 12;
    const TILE_COLUMNS: usize = 1 << 16;
    let grain = columns_per_part(matrix.len() / inner);
    for first in (0..inner).step_by(TILE_COLUMNS) {
        let columns = first..inner.min(first + TILE_COLUMNS);
        let (parts, mut totals) = (Parts::new(columns.len(), grain), vec![start; columns.len()]);
        scanner.visit(matrix.chunks_mut(TILE_ROWS * inner), |band| {
            let rows = band.chunks_mut(inner).map(|row| &mut row[columns.clone()]).collect();
            parts.for_each((Rows { rows, step: 1 }, &mut totals[..]), |_, (own, totals)| {
                scan_rows(scanner, &mut own.rows.into_iter(), totals);
            });
        });
    }
}

/// Scans in place.
pub(super) fn scan<T: Element, F: Fold>(
    Axis { outer, len, inner }: Axis,
    scanner: Scanner<F>,
    data: &mut [T],
    start: F::Total,
) {
    const LEAST_VECTOR_LEN: usize = 8;
    if inner.div_ceil(columns_per_part(len)) > outer {
        for matrix in data.chunks_mut(len * inner) {
            scan_shared_matrix(scanner, (matrix, inner), start);
        }
        return;
    }
    let parts = Parts::by_work(outer, data.len(), GRAIN);
    let matrices =
        Elements { bytes: bytemuck::cast_slice_mut(data), size: len * inner * size_of::<T>() };
    parts.for_each(matrices, |_, matrices| {
        let mut totals = vec![start; inner];
        for matrix in matrices.typed::<T>().chunks_mut(len * inner) {
            totals.fill(start);
            if inner < LEAST_VECTOR_LEN {
                scan_narrow_matrix(scanner, matrix, &mut totals);
            } else {
                scan_rows(scanner, &mut matrix.chunks_mut(inner), &mut totals);
            }
        }
    });
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fold::host::operators::WideFloatSum;

    #[test]
    fn a_column_overflows_only_if_its_running_sum_does() {
        let column = [-f64::MAX, 0.0, 0.0, 0.0, f64::MAX, f64::MAX, 0.0, 0.0, -f64::MAX];
        let mut totals = [WideFloatSum.empty()];
        fold_rows(WideFloatSum, (&column, 1), (0, 0..column.len()), &mut totals);
        assert_eq!(totals[0].value(), 0.0);
    }

    #[test]
    fn a_columns_sum_does_not_depend_on_its_neighbour() {
        let sum_beside = |neighbour: f64| {
            let matrix = [1e16, 1.0, -1e16, 1.0].map(|own| [own, neighbour]);
            let mut totals = [WideFloatSum.empty(); 2];
            fold_rows(WideFloatSum, (matrix.as_flattened(), 2), (0, 0..4), &mut totals);
            totals[0].value()
        };
        assert_eq!(sum_beside(0.0), sum_beside(f64::NAN));
    }
}
