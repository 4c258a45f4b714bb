//! A vectorised interpreter. It runs a function on a *block* of indices, one node at a time. Each
//! index is a *lane*, and a node's values in all the lanes are a *column*. Each node is a loop over
//! columns that stay in the cache, so the whole block shares the cost of dispatch. In a
//! function with effects, `lanes.rs` keeps track of the lanes that take each branch.

use std::mem;

use bytemuck::{Pod, pod_read_unaligned};

use super::lanes::{ActiveLanes, Lanes};
use super::operands::{Block, Strided, Values};
use super::operations::{self, Column, Source, Target};
use super::schedule::{Schedule, Step, Task};
use crate::closure::program::{Effect, Function, Id, Node, Op, Place, Slot};
use crate::runtime::host::{first_where, vectorised, with_word};
use crate::types::{Number, Order, Type};

/// The most lanes in a block. Eight columns of `f32` then fit a 32 KiB cache. With half as many lanes, dispatch makes
/// a short map a third slower.
pub(super) const LANES: usize = 1024;

/// Where the numbers of a column are. Reading an array of numbers in place spares a copy.
#[derive(Clone, Copy)]
enum Home<'a> {
    Column,
    Input(&'a [u8]),
    /// The block's operands, which are gone once the block has run
    Left,
    Right,
}

pub(super) struct Evaluator<'a> {
    values: &'a Values<'a>,
    function: &'a Function,
    steps: Vec<Step>,
    columns: Vec<Column>,
    homes: Vec<Home<'a>>,
    /// Whether the function has no effects, so that every lane is always active.
    is_pure: bool,
    active: ActiveLanes,
    /// The number of lanes in the last block that was run.
    len: usize,
    /// Whether a lane of that block raised a fault. The results of the whole block are then zeros.
    has_failed: bool,
}

impl<'a> Evaluator<'a> {
    pub(super) fn new(values: &'a Values<'a>, function: &'a Function) -> Self {
        Self::with_lanes(values, function, values.lanes)
    }

    fn with_lanes(values: &'a Values<'a>, function: &'a Function, lanes: usize) -> Self {
        let Schedule { steps, column_count } = Schedule::of(function);
        let mut evaluator = Self {
            values,
            function,
            steps,
            columns: (0..column_count).map(|_| Column::new()).collect(),
            homes: vec![Home::Column; column_count],
            is_pure: !function.has_effects(),
            active: ActiveLanes::default(),
            len: 0,
            has_failed: false,
        };
        for id in 0..function.nodes.len() {
            let Step { task, column, .. } = evaluator.steps[id];
            if task == Task::Uniform {
                evaluator.compute(id, &Block::default(), Lanes::Range(0..lanes));
                evaluator.columns[column].is_uniform = true;
            }
        }
        evaluator
    }

    /// The item of `size` bytes that a function of no operands gives.
    pub(super) fn constant(values: &'a Values<'a>, function: &'a Function, size: usize) -> Vec<u8> {
        let (mut evaluator, mut item) = (Self::with_lanes(values, function, 1), vec![0; size]);
        evaluator.run(Block { len: 1, ..Block::default() });
        evaluator.write(0, &mut item, size);
        item
    }

    /// A node's numbers, while `block` runs.
    #[inline]
    fn operand<'b>(&'b self, id: Id, block: &Block<'b>) -> Source<'b> {
        let number = self.steps[id as usize].column;
        let (size, len) = (self.function.nodes[id as usize].ty.size, block.len);
        let bytes = match self.homes[number] {
            Home::Column => return self.columns[number].as_source(),
            Home::Input(bytes) => bytes,
            Home::Left => &block.left.bytes[..len * size],
            Home::Right => &block.right.bytes[..len * size],
        };
        Source { bytes, is_uniform: false }
    }

    /// The numbers of a result, or of any node of a function with effects.
    fn column(&self, id: Id) -> Source<'_> {
        self.operand(id, &Block::default())
    }

    pub(super) fn run(&mut self, block: Block<'_>) {
        (self.len, self.has_failed) = (block.len, false);
        if self.is_pure {
            return self.run_pure(&block, self.steps.len());
        }
        let mut active = mem::take(&mut self.active);
        self.run_with_effects(&block, &mut active);
        self.active = active;
    }

    /// Runs the nodes before `end`.
    fn run_pure(&mut self, block: &Block<'_>, end: usize) {
        for id in 0..end {
            if matches!(self.steps[id].task, Task::Light | Task::Heavy) {
                self.compute(id, block, Lanes::Range(0..block.len));
            }
        }
    }

    /// Runs a function of one output, and [writes](Self::write) that output. Where the output is an array of
    /// numbers, the last operation writes there itself.
    pub(super) fn run_into(&mut self, block: Block<'_>, to: &mut [u8], stride: usize) {
        if let [only] = self.function.writes[..]
            && let (id, node) = (only.node as usize, self.function.nodes[only.node as usize])
            && self.is_pure
            && matches!(self.steps[id].task, Task::Light | Task::Heavy)
            && (Strided { bytes: to, stride }).as_numbers(node.ty.size, block.len).is_some()
        {
            self.run_pure(&block, id);
            let bytes = &mut to[..block.len * stride];
            return self.apply(node, &block, Target { bytes, lanes: Lanes::Range(0..block.len) });
        }
        self.run(block);
        self.write(0, to, stride);
    }

    fn run_with_effects(&mut self, block: &Block<'_>, active: &mut ActiveLanes) {
        active.reset(block.len);
        let mut id = 0;
        while id < self.steps.len() && block.len != 0 && !self.has_failed {
            match self.steps[id].task {
                Task::Uniform | Task::Alias => {}
                Task::Light => self.compute(id, block, active.at_least()),
                Task::Heavy => self.compute(id, block, active.exactly()),
                Task::Effect => {
                    id = self.perform(id, active);
                    continue;
                }
            }
            id += 1;
        }
    }

    /// Performs an effect, and returns the node to run next. Where no lane is active, the next node is
    /// the end of the innermost region.
    fn perform(&mut self, id: usize, active: &mut ActiveLanes) -> usize {
        let Step { column, region: (begin, end), depth, .. } = self.steps[id];
        let Node { op, ty } = self.function.nodes[id];
        match op.effect().expect("the node is an effect") {
            Effect::Declare { len } => {
                for column in &mut self.columns[column..][..len as usize] {
                    operations::fill(
                        ty,
                        0,
                        Target { bytes: column.lanes_mut(), lanes: active.at_least() },
                    );
                }
            }
            Effect::Store { slot, value } => self.store(slot, value, active),
            Effect::Begin { .. } => active.begin_region(),
            Effect::Exit { region, unless } => {
                active.exit(
                    self.steps[region as usize].depth,
                    unless.map(|id| self.column(id).lanes()),
                );
                if active.is_empty() {
                    return end;
                }
            }
            Effect::End => {
                let repeats =
                    self.function.nodes[begin].op.effect() == Some(Effect::Begin { repeats: true });
                if repeats && !active.is_empty() {
                    return begin + 1;
                }
                active.end_region();
                if active.is_empty() {
                    debug_assert_ne!(depth, 0, "every lane comes back from the outermost region");
                    return self.end_of_region_after(id);
                }
            }
            Effect::Check { holds, fault } => {
                if !active.are_all(self.column(holds).lanes()) {
                    self.values
                        .fault_flags
                        .expect("a program that can fail has flags")
                        .raise(fault);
                    self.has_failed = true;
                }
            }
        }
        id + 1
    }

    /// The end of the region that goes on after the inner region's `End` at `id`.
    fn end_of_region_after(&self, id: usize) -> usize {
        let depth = self.steps[id].depth - 1;
        self.steps[id..].iter().find(|step| step.depth == depth).expect("regions nest").region.1
    }

    /// The first column that a slot may name.
    fn first_column_of(&self, slot: Slot) -> usize {
        self.steps[slot.variable as usize].column + slot.offset as usize
    }

    fn store(&mut self, slot: Slot, value: Id, active: &mut ActiveLanes) {
        let (first, ty) = (self.first_column_of(slot), self.function.nodes[value as usize].ty);
        let from = self.steps[value as usize].column;
        let Some(index) = slot.index else {
            if let Ok([column, from]) = self.columns.get_disjoint_mut([first, from]) {
                with_word!(ty.size, W => active.copy::<W>(from.lanes(), column.lanes_mut()));
            }
            return;
        };
        let (columns, index) = (&mut self.columns, self.steps[index as usize].column);
        with_word!(ty.size, W => active.exactly().for_each(|lane| {
            let (position, word) = (columns[index].lanes::<u32>()[lane], columns[from].lanes::<W>()[lane]);
            columns[first + position as usize].lanes_mut()[lane] = word;
        }));
    }

    fn compute(&mut self, id: usize, block: &Block<'_>, lanes: Lanes<'_>) {
        let number = self.steps[id].column;
        if let Some(home) = self.home_in_place(id, block) {
            self.homes[number] = home;
            return;
        }
        self.homes[number] = Home::Column;
        let mut column = mem::take(&mut self.columns[number]);
        self.apply(self.function.nodes[id], block, Target { bytes: column.lanes_mut(), lanes });
        self.columns[number] = column;
    }

    /// Where a node that reads an array of numbers can leave them. A store to a variable reads the columns
    /// themselves, so a function with effects leaves nothing in place.
    #[inline]
    fn home_in_place(&self, id: usize, block: &Block<'_>) -> Option<Home<'a>> {
        let Node { op: Op::Field(place, _), ty } = self.function.nodes[id] else { return None };
        let (size, len) = (ty.size, block.len);
        match place {
            _ if !self.is_pure => None,
            Place::Input(input) => {
                self.values.input_from(input, block.first).as_numbers(size, len).map(Home::Input)
            }
            _ if self.steps[id].is_result => None,
            Place::Left => block.left.as_numbers(size, len).map(|_| Home::Left),
            Place::Right => block.right.as_numbers(size, len).map(|_| Home::Right),
            _ => None,
        }
    }

    fn apply(&self, Node { op, ty }: Node, block: &Block<'_>, result: Target<'_>) {
        let type_of = |id: Id| self.function.nodes[id as usize].ty;
        let operand = |id: Id| self.operand(id, block);
        match op {
            Op::Constant(_) | Op::Host(_) | Op::Length(_) => {
                operations::fill(ty, self.values.word_of(op), result)
            }
            Op::Index => result.set(|lane| (block.first + lane) as u64),
            Op::SegmentBegin => result.set(|lane| block.segment_begins[lane]),
            Op::Field(Place::Table(input, indices), offset) => {
                let table = self.values.input(input);
                with_word!(ty.size, W => match type_of(indices).size {
                    4 => read_table::<W, u32>(table, operand(indices), offset as usize, result),
                    _ => read_table::<W, u64>(table, operand(indices), offset as usize, result),
                });
            }
            Op::Field(place, offset) => {
                let elements = self.elements_at(place, block);
                with_word!(ty.size, W => elements.gather::<W>(offset as usize, &mut bytemuck::cast_slice_mut(result.bytes)[..block.len]));
            }
            Op::Load { slot, .. } => {
                let columns = &self.columns[self.first_column_of(slot)..];
                let Some(index) = slot.index else {
                    return operations::copy(ty, columns[0].as_source(), result);
                };
                let positions = operand(index).lanes::<u32>();
                with_word!(ty.size, W => result.set(|lane| columns[positions[lane] as usize].lanes::<W>()[lane]));
            }
            Op::Unary(op, a) => operations::unary(op, ty, operand(a), result),
            Op::Binary(op, a, b) => {
                operations::binary(op, type_of(a), operand(a), operand(b), result)
            }
            Op::MultiplyAdd(a, b, c) => {
                operations::multiply_add(ty, [a, b, c].map(operand), result)
            }
            Op::Select(a, b, c) => operations::select(ty, [a, b, c].map(operand), result),
            Op::Cast(a) => operations::cast(type_of(a), ty, operand(a), result),
            Op::SortRank { bits, key, is_descending, nans_last } => {
                let order = Order::new(Type::of_tag(key), is_descending).with_nans_last(nans_last);
                operations::sort_rank(order, ty, operand(bits), result);
            }
            Op::Reinterpret(_) | Op::Keep { .. } | Op::Effect { .. } => {
                unreachable!("{op:?} has no column of its own")
            }
        }
    }

    fn elements_at<'b>(&'b self, place: Place, block: &Block<'b>) -> Strided<'b> {
        match place {
            Place::Input(number) => self.values.input_from(number, block.first),
            Place::Replaced => block.replaced,
            Place::Left => block.left,
            Place::Right => block.right,
            Place::Table(..) | Place::Pass(_) => {
                unreachable!("{place:?} has no element for each lane")
            }
        }
    }

    /// The results of a `test` function for the last block that was run.
    pub(super) fn truths(&self) -> &[u8] {
        &self.results_of(self.function.writes[0].node)[..self.len]
    }

    fn results_of<W: Pod>(&self, id: Id) -> &[W] {
        static ZEROS: [u64; LANES] = [0; LANES];
        if self.has_failed { bytemuck::cast_slice(&ZEROS) } else { self.column(id).lanes() }
    }

    /// Writes the last block's results for one output, to elements that are `stride` bytes apart.
    pub(super) fn write(&self, output: usize, to: &mut [u8], stride: usize) {
        let mut writes =
            self.function.writes.iter().filter(|write| write.output as usize == output);
        match writes.next() {
            Some(only) if self.function.nodes[only.node as usize].ty.size == stride => {
                let bytes = self.len * stride;
                to[..bytes].copy_from_slice(&self.results_of(only.node)[..bytes]);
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
                let words = &self.results_of::<W>(write.node)[..self.len];
                for (lane, word) in words.iter().enumerate().filter(|&(lane, _)| is_written(lane)) {
                    to[lane * stride + offset..][..W::TYPE.size].copy_from_slice(&word.to_le_bytes());
                }
            });
        }
    }
}

/// The one number that all the lanes have, as when a block of a long segment reads that segment's total.
fn common_number<I: Copy + Eq>(numbers: &[I]) -> Option<I> {
    let (&first, &last) = (numbers.first()?, numbers.last()?);
    let is_common =
        first == last && vectorised!(first_where(numbers, |number| number != first)).is_none();
    is_common.then_some(first)
}

/// Reads the field at `offset` of the element that each lane's index names. `table` has the bytes of the
/// elements, and the size of one.
fn read_table<W: Pod, I: Pod + Eq + Into<u64>>(
    (bytes, size): (&[u8], usize),
    indices: Source<'_>,
    offset: usize,
    result: Target<'_>,
) {
    let len = (bytes.len() / size) as u64;
    let word_size = size_of::<W>();
    if let (0, 0, Ok(words)) =
        (offset % word_size, size % word_size, bytemuck::try_cast_slice::<u8, W>(bytes))
    {
        // An index of `len` is past the words, whatever the field.
        let (first, stride) = (offset / word_size, size / word_size);
        let word_at =
            move |index: I| words.get(index.into().min(len) as usize * stride + first).copied();
        if let Lanes::Range(range) = &result.lanes
            && let Some(index) = common_number(&indices.lanes::<I>()[range.clone()])
        {
            let words: &mut [W] = bytemuck::cast_slice_mut(result.bytes);
            return words[range.clone()].fill(word_at(index).unwrap_or(W::zeroed()));
        }
        return result.map(indices, move |index: I| word_at(index).unwrap_or(W::zeroed()));
    }
    result.map(indices, move |index: I| {
        let index: u64 = index.into();
        let field = || pod_read_unaligned(&bytes[index as usize * size + offset..][..word_size]);
        if index < len { field() } else { W::zeroed() }
    });
}
