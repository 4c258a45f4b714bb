//! Runs a program's functions on items that are contiguous in memory.

use std::ops::Range;

use super::blocks;
use super::evaluator::{Evaluator, LANES};
use super::operands::{Arguments, Block, Strided};
use crate::closure::program::Program;
use crate::runtime::memory::SpanMut;

/// The part of each output that is still to be written, with the size of its elements.
pub(super) struct Outputs<'a>(Vec<(&'a mut [u8], usize)>);

impl<'a> Outputs<'a> {
    pub(super) fn new(program: &Program, spans: Vec<SpanMut<'a>>) -> Self {
        let sizes = program.outputs.iter().map(|layout| layout.size as usize);
        Self(spans.into_iter().map(SpanMut::host).zip(sizes).collect())
    }

    /// Splits the outputs into consecutive parts of these lengths, from the front.
    pub(super) fn split(mut self, lens: impl Iterator<Item = usize>) -> Vec<Self> {
        lens.map(|len| self.split_off(len)).collect()
    }

    /// Removes the first `len` elements of each output, and returns them.
    fn split_off(&mut self, len: usize) -> Self {
        Self(self.0.iter_mut().map(|(rest, size)| (take_front(rest, len * *size), *size)).collect())
    }

    /// The elements that an in-place update replaces next, which are at the front of the first
    /// output.
    pub(super) fn replaced(&self) -> Strided<'_> {
        self.0.first().map(|(bytes, size)| Strided { bytes, stride: *size }).unwrap_or_default()
    }

    /// Runs a block that reads no replaced element, writes its results, and advances the outputs past them.
    pub(super) fn run_to_front(&mut self, evaluator: &mut Evaluator<'_>, block: Block<'_>) {
        if let [(rest, size)] = &mut self.0[..] {
            return evaluator.run_into(block, take_front(rest, block.len * *size), *size);
        }
        evaluator.run(block);
        self.write_front(evaluator, block.len);
    }

    /// Writes the `len` results of an evaluator's last block, and advances the outputs past them.
    pub(super) fn write_front(&mut self, evaluator: &Evaluator<'_>, len: usize) {
        for (number, (rest, size)) in self.0.iter_mut().enumerate() {
            evaluator.write(number, take_front(rest, len * *size), *size);
        }
    }

    fn reborrow(&mut self) -> Outputs<'_> {
        Outputs(self.0.iter_mut().map(|(bytes, size)| (&mut **bytes, *size)).collect())
    }
}

fn take_front<'a>(bytes: &mut &'a mut [u8], len: usize) -> &'a mut [u8] {
    bytes.split_off_mut(..len).expect("the outputs have room for every item")
}

/// One thread's evaluators, one for each function of the program that the host runs.
pub(super) struct Functions<'a> {
    arguments: &'a Arguments<'a>,
    pub item_bytes: usize,
    load: Evaluator<'a>,
    store: Evaluator<'a>,
    pass: Evaluator<'a>,
    pub combine: Evaluator<'a>,
    pub test: Evaluator<'a>,
}

impl<'a> Functions<'a> {
    pub(super) fn new(arguments: &'a Arguments<'a>) -> Self {
        let Program { load, store, pass, combine, test, .. } = arguments.program;
        let [load, store, pass, combine, test] = [load, store, pass, combine, test]
            .map(|function| Evaluator::new(&arguments.values, function));
        Self { arguments, item_bytes: arguments.item_bytes(), load, store, pass, combine, test }
    }

    /// Loads the items of a range of indices. The range may be longer than a block.
    pub(super) fn load(&mut self, indices: Range<usize>, items: &mut [u8]) {
        for (block, items) in blocks(indices).zip(items.chunks_mut(LANES * self.item_bytes)) {
            let block = Block { len: block.len(), first: block.start, ..Block::default() };
            self.load.run_into(block, items, self.item_bytes);
        }
    }

    /// Loads the items of one block, and returns the items that pass the test.
    pub(super) fn kept_items(&mut self, block: Range<usize>) -> Vec<u8> {
        let size = self.item_bytes;
        let mut items = vec![0; block.len() * size];
        self.load(block.clone(), &mut items);
        self.test.run(Block {
            len: block.len(),
            left: Strided { bytes: &items, stride: size },
            ..Block::default()
        });
        let mut end = 0;
        for (lane, _) in self.test.truths().iter().enumerate().filter(|&(_, &passes)| passes != 0) {
            items.copy_within(lane * size..(lane + 1) * size, end);
            end += size;
        }
        items.truncate(end);
        items
    }

    /// Stores a block of items at the front of the outputs, and advances the outputs past them.
    /// `first` is the index of the first item.
    pub(super) fn store(
        &mut self,
        first: usize,
        items: &[u8],
        segment_begins: &[u64],
        outputs: &mut Outputs<'_>,
    ) {
        let len = items.len() / self.item_bytes;
        let left = Strided { bytes: items, stride: self.item_bytes };
        let block = Block { len, first, left, segment_begins, ..Block::default() };
        outputs.run_to_front(&mut self.store, block);
    }

    /// Like [`store`](Self::store), for a scan. `is_inside` says whether each index is in a
    /// segment. An index that is in no segment gets the result of `pass`.
    pub(super) fn store_or_pass(
        &mut self,
        first: usize,
        items: &[u8],
        is_inside: &[bool],
        outputs: &mut Outputs<'_>,
    ) {
        let len = is_inside.len();
        let mut block_outputs = outputs.split_off(len);
        self.store(first, items, &[], &mut block_outputs.reborrow());
        if is_inside.contains(&false) {
            self.pass.run(Block { len, first, ..Block::default() });
            for (number, (bytes, size)) in block_outputs.0.iter_mut().enumerate() {
                self.pass.write_where(number, bytes, *size, |lane| !is_inside[lane]);
            }
        }
    }

    pub(super) fn start(&self) -> Vec<u8> {
        Evaluator::constant(&self.arguments.values, &self.arguments.program.start, self.item_bytes)
    }

    /// Replaces the item at each of these positions with `combine(start, item)`.
    pub(super) fn combine_start_into(&mut self, items: &mut [u8], positions: &[usize]) {
        let (size, start) = (self.item_bytes, self.start());
        let starts = start.repeat(positions.len().min(LANES));
        let mut gathered = Vec::new();
        for block in positions.chunks(LANES) {
            gathered.clear();
            block.iter().for_each(|&position| gathered.extend(&items[position * size..][..size]));
            self.combine.run(Block::of_pairs(block.len(), [&starts, &gathered], size));
            self.combine.write(0, &mut gathered, size);
            for (&position, item) in block.iter().zip(gathered.chunks(size)) {
                items[position * size..][..size].copy_from_slice(item);
            }
        }
    }
}
