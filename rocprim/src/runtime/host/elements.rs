//! Reads and writes elements whose type is known only at run time. Each family's `host.rs` uses
//! these helpers.

use std::ops::Range;

use super::parts::{LONG_GRAIN, Parts, Split};
use super::vectors::vectorised;
use crate::runtime::memory::{Destination, Numbers, Results, SpanMut};
use crate::types::{Number, with_type};

/// The indices that are widened at a time.
const BLOCK_LEN: usize = 256;

/// Evaluates `$body` with `$W` naming the unsigned type of `$size` bytes.
macro_rules! with_word {
    ($size:expr, $W:ident => $body:expr) => {{
        let word = $crate::types::Type::unsigned($size);
        $crate::types::with_type!(word, $W => $body; u8, u16, u32, u64)
    }};
}
pub(crate) use with_word;

/// Evaluates `$body`, in which the variable `$size` is a constant if it is a common size of elements. A copy
/// of that many bytes is then one instruction, and not a call.
macro_rules! with_size {
    ($size:ident => $body:expr) => {
        $crate::runtime::host::with_size!($size => $body; 1, 2, 4, 8, 16)
    };
    ($size:ident => $body:expr; $($common:literal),*) => {
        match $size {
            $($common => {
                let $size: usize = $common;
                $body
            })*
            _ => $body,
        }
    };
}
pub(crate) use with_size;

/// A mutable slice of opaque elements of `size` bytes each. `size` may be 0.
#[derive(Default)]
pub(crate) struct Elements<'a> {
    pub bytes: &'a mut [u8],
    pub size: usize,
}

impl Split for Elements<'_> {
    fn split(self, at: usize) -> (Self, Self) {
        let (left, right) = self.bytes.split_at_mut(at * self.size);
        (Self { bytes: left, size: self.size }, Self { bytes: right, size: self.size })
    }
}

impl<'a> From<Results<'a>> for Elements<'a> {
    fn from(results: Results<'a>) -> Self {
        Self::new(results.span, results.element.size)
    }
}

impl<'a> Elements<'a> {
    pub(crate) fn new(span: SpanMut<'a>, size: usize) -> Self {
        Self { bytes: span.host(), size }
    }

    pub(crate) fn typed<T: bytemuck::Pod>(self) -> &'a mut [T] {
        bytemuck::cast_slice_mut(self.bytes)
    }

    /// Removes the first `len` elements, and returns them.
    pub(crate) fn take_front(&mut self, len: usize) -> Self {
        let front;
        (front, *self) = std::mem::take(self).split(len);
        front
    }

    /// Stores the low bits of `word` in element `index`, which is an integer.
    #[inline]
    pub(crate) fn set(&mut self, index: usize, word: u64) {
        with_word!(self.size, W => bytemuck::cast_slice_mut::<u8, W>(self.bytes)[index] = W::from_word(word));
    }

    /// Stores the low bits of each word in turn. The elements are integers.
    pub(crate) fn write(self, words: impl Iterator<Item = u64>) {
        with_word!(self.size, W => for (element, word) in self.typed::<W>().iter_mut().zip(words) {
            *element = W::from_word(word);
        });
    }

    /// Sets each element in turn to the element of `input` that a position names.
    pub(crate) fn gather(self, input: &[u8], positions: impl Iterator<Item = usize>) {
        let Self { bytes, size } = self;
        if size == 0 {
            return;
        }
        with_size!(size => for (element, position) in bytes.chunks_exact_mut(size).zip(positions) {
            element.copy_from_slice(&input[position * size..][..size]);
        });
    }
}

/// `copy_from_slice`, on several threads if the slices are long.
pub(crate) fn copy_bytes(from: &[u8], to: &mut [u8]) {
    copy_to_destination(from, Destination::of(to));
}

pub(super) fn copy_to_destination(from: &[u8], to: Destination<'_>) {
    assert_eq!(from.len(), to.len());
    Parts::new(from.len(), 4 * LONG_GRAIN).for_each(to, |range, to| to.write(&from[range]));
}

/// Fills `to` with copies of `value`, which must not be empty.
pub(crate) fn repeat_bytes(value: &[u8], to: &mut [u8]) {
    const SHORT_BYTES: usize = 256;
    let size = value.len();
    let (start, _) = to.split_at_mut(to.len().min(SHORT_BYTES.next_multiple_of(size)));
    let mut done = start.len();
    with_size!(size => start.chunks_exact_mut(size).for_each(|copy| copy.copy_from_slice(&value[..size])));
    while done < to.len() {
        let more = done.min(to.len() - done);
        to.copy_within(..more, done);
        done += more;
    }
}

/// Calls `visit(position, block)` for consecutive blocks of the indices at `positions`. A negative index is
/// sign-extended, so it exceeds any length that fits in memory.
pub(crate) fn for_each_block_of_indices(
    indices: Numbers<'_>,
    positions: Range<usize>,
    visit: &mut dyn FnMut(usize, &[usize]),
) {
    if indices.element.size == size_of::<usize>() {
        let blocks = indices.span.host::<usize>()[positions.clone()].chunks(BLOCK_LEN);
        return positions
            .step_by(BLOCK_LEN)
            .zip(blocks)
            .for_each(|(first, block)| visit(first, block));
    }
    let mut block = [0; BLOCK_LEN];
    for first in positions.clone().step_by(BLOCK_LEN) {
        let block = &mut block[..BLOCK_LEN.min(positions.end - first)];
        with_type!(indices.element, I => for (wide, index) in block.iter_mut().zip(&indices.span.host::<I>()[first..]) {
            *wide = index.to_word() as usize;
        }; u8, i8, u16, i16, u32, i32, u64, i64);
        visit(first, block);
    }
}

/// Calls `visit(position, index)` for each of the indices, as [`for_each_block_of_indices`] reads them.
pub(crate) fn for_each_index(indices: Numbers<'_>, mut visit: impl FnMut(usize, usize)) {
    for_each_block_of_indices(indices, 0..indices.len, &mut |first, block| {
        block.iter().zip(first..).for_each(|(&index, position)| visit(position, index));
    });
}

/// The indices of one block that are within some targets.
#[derive(Clone, Copy)]
pub(crate) enum Moves<'a> {
    /// Every index of the block
    All { first_position: usize, indices: &'a [usize], first_target: usize },
    /// The position of each such index, and the index's distance from the first target
    Listed(&'a [(usize, usize)]),
}

impl Moves<'_> {
    /// Calls `visit` with each index's position, and the index's distance from the first target.
    #[inline(always)]
    pub(crate) fn for_each(self, mut visit: impl FnMut(usize, usize)) {
        match self {
            Self::All { first_position, indices, first_target } => {
                for (&index, position) in indices.iter().zip(first_position..) {
                    visit(position, index - first_target);
                }
            }
            Self::Listed(moves) => {
                moves.iter().for_each(|&(position, target)| visit(position, target))
            }
        }
    }
}

/// Calls `visit` for consecutive blocks of the indices at `positions`, with only the indices that are within
/// `targets`.
pub(crate) fn for_each_block_of_targets(
    indices: Numbers<'_>,
    positions: Range<usize>,
    targets: Range<usize>,
    visit: &mut dyn FnMut(Moves<'_>),
) {
    let mut moves = [(0, 0); BLOCK_LEN];
    for_each_block_of_indices(indices, positions, &mut |first, block| {
        let (first_target, target_count) = (targets.start, targets.len());
        let is_within = move |index: usize| index.wrapping_sub(first_target) < target_count;
        match vectorised!(block.iter().filter(|&&index| is_within(index)).count()) {
            0 => return,
            count if count == block.len() => {
                return visit(Moves::All { first_position: first, indices: block, first_target });
            }
            _ => {}
        }
        // There is no branch for the CPU to mispredict.
        let mut count = 0;
        for (&index, position) in block.iter().zip(first..) {
            moves[count % BLOCK_LEN] = (position, index.wrapping_sub(first_target));
            count += usize::from(is_within(index));
        }
        visit(Moves::Listed(&moves[..count]));
    });
}
