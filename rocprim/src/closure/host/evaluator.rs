//! A vectorised interpreter. It runs a function on a *block* of indices, one node at a time. Each
//! index is a *lane*, and a node's values in all the lanes are a *column*. Each node is a loop over
//! columns that stay in the cache, so the whole block shares the cost of dispatch.

use std::mem;

use bytemuck::{Pod, pod_read_unaligned};

use super::operations::{self, Column};
use crate::Segments;
use crate::closure::program::{Function, Id, Node, Op, Place, Program};
use crate::runtime::host::with_word;
use crate::types::{Number, Order, Type};

/// The most lanes in a block. Eight columns of `f32` then fill half of a 32 KiB cache.
pub(super) const LANES: usize = 512;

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
}

impl Values<'_> {
    fn input(&self, number: u32) -> (&[u8], usize) {
        self.inputs[number as usize]
    }

    /// The bits of an operation's result, if that result is the same in every lane.
    fn uniform(&self, op: Op) -> Option<u64> {
        match op {
            Op::Constant(word) => Some(word),
            Op::Host(number) => Some(self.host_values[number as usize]),
            Op::Length(number) => {
                let (bytes, size) = self.input(number);
                Some((bytes.len() / size) as u64)
            }
            _ => None,
        }
    }
}

/// An element or an item for each lane, `stride` bytes apart.
#[derive(Clone, Copy, Default)]
pub(super) struct Strided<'a> {
    pub bytes: &'a [u8],
    pub stride: usize,
}

impl Strided<'_> {
    fn gather<W: Pod>(self, offset: usize, column: &mut [W]) {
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

pub(super) struct Evaluator<'a> {
    values: &'a Values<'a>,
    function: &'a Function,
    /// For each node, the number of its column. After a node's last use, a later node reuses its
    /// column.
    column_numbers: Vec<usize>,
    columns: Vec<Column>,
    /// The number of lanes in the last block that was run.
    len: usize,
}

impl<'a> Evaluator<'a> {
    pub(super) fn new(values: &'a Values<'a>, function: &'a Function) -> Self {
        let mut last_reader = vec![0; function.nodes.len()];
        for (id, node) in function.nodes.iter().enumerate() {
            node.op.for_each_operand(|operand| last_reader[operand as usize] = id);
        }
        function.writes.iter().for_each(|write| last_reader[write.node as usize] = usize::MAX);

        let (mut column_numbers, mut columns, mut free) = (Vec::new(), Vec::new(), Vec::new());
        for (id, node) in function.nodes.iter().enumerate() {
            let uniform = values.uniform(node.op);
            // A uniform column is filled once, and is never shared.
            let reused = if uniform.is_some() { None } else { free.pop() };
            column_numbers.push(reused.unwrap_or(columns.len()));
            if reused.is_none() {
                columns.push(Column::new(values.lanes, uniform, node.ty));
            }
            node.op.for_each_operand(|operand| {
                let number = column_numbers[operand as usize];
                if last_reader[operand as usize] == id
                    && !columns[number].is_uniform
                    && !free.contains(&number)
                {
                    free.push(number);
                }
            });
        }
        Self { values, function, column_numbers, columns, len: 0 }
    }

    fn column(&self, id: Id) -> &Column {
        &self.columns[self.column_numbers[id as usize]]
    }

    pub(super) fn run(&mut self, block: Block<'_>) {
        self.len = block.len;
        for (id, &node) in self.function.nodes.iter().enumerate() {
            let number = self.column_numbers[id];
            if !self.columns[number].is_uniform {
                let mut result = mem::take(&mut self.columns[number]);
                result.len = block.len;
                self.step(node, block, &mut result);
                self.columns[number] = result;
            }
        }
    }

    fn step(&self, Node { op, ty }: Node, block: Block<'_>, result: &mut Column) {
        let type_of = |id: Id| self.function.nodes[id as usize].ty;
        match op {
            Op::Constant(_) | Op::Host(_) | Op::Length(_) => unreachable!("{op:?} is uniform"),
            Op::Index => result
                .lanes_mut::<u64>()
                .iter_mut()
                .zip(block.first as u64..)
                .for_each(|(lane, i)| *lane = i),
            Op::SegmentBegin => result.lanes_mut().copy_from_slice(block.segment_begins),
            Op::Field(place, offset) => {
                with_word!(ty.size, W => self.read::<W>(place, offset as usize, block, result.lanes_mut()));
            }
            Op::Unary(op, a) => operations::unary(op, ty, self.column(a), result),
            Op::Binary(op, a, b) => {
                operations::binary(op, type_of(a), self.column(a), self.column(b), result)
            }
            Op::MultiplyAdd(a, b, c) => {
                operations::multiply_add(ty, [a, b, c].map(|id| self.column(id)), result)
            }
            Op::Select(a, b, c) => {
                operations::select(ty, [a, b, c].map(|id| self.column(id)), result)
            }
            Op::Cast(a) => operations::cast(type_of(a), ty, self.column(a), result),
            Op::SortRank { bits, key, is_descending, nans_last } => {
                let order = Order::new(Type::of_tag(key), is_descending).with_nans_last(nans_last);
                operations::sort_rank(order, ty, self.column(bits), result);
            }
            Op::Reinterpret(a) => operations::copy(ty, self.column(a), result),
        }
    }

    fn read<W: Pod>(&self, place: Place, offset: usize, block: Block<'_>, lanes: &mut [W]) {
        match place {
            Place::Input(number) => {
                let (bytes, size) = self.values.input(number);
                Strided { bytes: &bytes[block.first * size..], stride: size }.gather(offset, lanes);
            }
            Place::Table(number, indices) => {
                let (bytes, size) = self.values.input(number);
                let len = (bytes.len() / size) as u64;
                for (lane, &index) in lanes.iter_mut().zip(self.column(indices).lanes::<u64>()) {
                    let field = || {
                        pod_read_unaligned(
                            &bytes[index as usize * size + offset..][..size_of::<W>()],
                        )
                    };
                    *lane = if index < len { field() } else { W::zeroed() };
                }
            }
            Place::Replaced => block.replaced.gather(offset, lanes),
            Place::Left => block.left.gather(offset, lanes),
            Place::Right => block.right.gather(offset, lanes),
            Place::Scan(_) => unreachable!("no program reads {place:?}"),
        }
    }

    /// The results of a `test` function for the last block that was run.
    pub(super) fn truths(&self) -> &[u8] {
        &self.column(self.function.writes[0].node).lanes()[..self.len]
    }

    /// Writes the last block's results for one output, to elements that are `stride` bytes apart.
    pub(super) fn write(&self, output: usize, to: &mut [u8], stride: usize) {
        let mut writes =
            self.function.writes.iter().filter(|write| write.output as usize == output);
        match writes.next() {
            Some(only) if self.function.nodes[only.node as usize].ty.size == stride => {
                let bytes = self.len * stride;
                to[..bytes].copy_from_slice(&self.column(only.node).lanes()[..bytes]);
            }
            _ => self.write_where(output, to, stride, |_| true),
        }
    }

    /// Like [`write`](Self::write), but only for the lanes that `is_written` accepts.
    pub(super) fn write_where(
        &self,
        output: usize,
        to: &mut [u8],
        stride: usize,
        is_written: impl Fn(usize) -> bool,
    ) {
        for write in self.function.writes.iter().filter(|write| write.output as usize == output) {
            let (size, offset) =
                (self.function.nodes[write.node as usize].ty.size, write.offset as usize);
            with_word!(size, W => {
                let words = &self.column(write.node).lanes::<W>()[..self.len];
                for (lane, word) in words.iter().enumerate().filter(|&(lane, _)| is_written(lane)) {
                    to[lane * stride + offset..][..W::TYPE.size].copy_from_slice(&word.to_le_bytes());
                }
            });
        }
    }
}
