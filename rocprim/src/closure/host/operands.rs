//! The data that the interpreter's functions read.

use bytemuck::{Pod, pod_read_unaligned};

use crate::Segments;
use crate::closure::program::{Op, Program};
use crate::runtime::faults::Flags;

/// A program with the arguments that its functions read, and the indices that it runs on.
pub(super) struct Arguments<'a> {
    pub program: &'a Program,
    pub values: Values<'a>,
    pub len: usize,
    pub segments: &'a Segments,
}

impl Arguments<'_> {
    pub(super) fn item_bytes(&self) -> usize {
        self.program.item_bytes as usize
    }
}

/// The data that a function reads which is the same for every block.
pub(super) struct Values<'a> {
    pub host_values: &'a [u64],
    /// The bytes of each input, with the size of its elements.
    pub inputs: Vec<(&'a [u8], usize)>,
    /// The most lanes in any block of this job.
    pub lanes: usize,
    pub fault_flags: Option<&'a Flags>,
}

impl<'a> Values<'a> {
    pub(super) fn input(&self, number: u32) -> (&'a [u8], usize) {
        self.inputs[number as usize]
    }

    /// An input's elements, from the element `first` on.
    pub(super) fn input_from(&self, number: u32, first: usize) -> Strided<'a> {
        let (bytes, size) = self.input(number);
        Strided { bytes: &bytes[first * size..], stride: size }
    }

    /// The bits that a uniform leaf reads.
    pub(super) fn word_of(&self, op: Op) -> u64 {
        match op {
            Op::Constant(word) => word,
            Op::Host(number) => self.host_values[number as usize],
            Op::Length(number) => {
                let (bytes, size) = self.input(number);
                (bytes.len() / size) as u64
            }
            _ => unreachable!("{op:?} is not a uniform leaf"),
        }
    }
}

/// An element or an item for each lane, `stride` bytes apart.
#[derive(Clone, Copy, Default)]
pub(super) struct Strided<'a> {
    pub bytes: &'a [u8],
    pub stride: usize,
}

impl<'a> Strided<'a> {
    /// The first `len` elements, if they are an aligned array of numbers of `size` bytes.
    pub(super) fn as_numbers(self, size: usize, len: usize) -> Option<&'a [u8]> {
        let is_plain = self.stride == size && self.bytes.as_ptr().addr() & (size - 1) == 0;
        self.bytes.get(..len * size).filter(|_| is_plain)
    }

    pub(super) fn gather<W: Pod>(self, offset: usize, column: &mut [W]) {
        let size = size_of::<W>();
        if self.stride == size {
            let column: &mut [u8] = bytemuck::cast_slice_mut(column);
            return column.copy_from_slice(&self.bytes[..column.len()]);
        }
        match (offset % size, self.stride % size, self.stride / size) {
            (0, 0, 2) if self.gather_field::<W, 2>(offset / size, column) => {}
            (0, 0, 3) if self.gather_field::<W, 3>(offset / size, column) => {}
            (0, 0, 4) if self.gather_field::<W, 4>(offset / size, column) => {}
            _ => {
                for (word, element) in column.iter_mut().zip(self.bytes.chunks(self.stride)) {
                    *word = pod_read_unaligned(&element[offset..][..size]);
                }
            }
        }
    }

    /// Gathers with a stride that is known at compile time, which is several times as fast. Returns
    /// false and does nothing, unless the bytes are aligned and hold a whole stride for every lane.
    fn gather_field<W: Pod, const N: usize>(self, field: usize, column: &mut [W]) -> bool {
        let bytes = self.bytes.get(..column.len() * self.stride);
        let Some(Ok(words)) = bytes.map(bytemuck::try_cast_slice::<u8, W>) else { return false };
        assert!(field < N);
        column
            .iter_mut()
            .zip(words.chunks_exact(N))
            .for_each(|(word, element)| *word = element[field]);
        true
    }
}

/// The data that a function reads which differs from block to block. A field that the function does
/// not read may be left empty.
#[derive(Clone, Copy, Default)]
pub(super) struct Block<'a> {
    pub len: usize,
    /// The index of the first lane.
    pub first: usize,
    pub left: Strided<'a>,
    pub right: Strided<'a>,
    pub replaced: Strided<'a>,
    pub segment_begins: &'a [u64],
}

impl<'a> Block<'a> {
    /// The block of an operator, with the items of its left and its right operand.
    pub(super) fn of_pairs(len: usize, operands: [&'a [u8]; 2], stride: usize) -> Self {
        let [left, right] = operands.map(|bytes| Strided { bytes, stride });
        Self { len, left, right, ..Self::default() }
    }
}
