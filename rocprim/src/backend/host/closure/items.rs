//! A program's functions, on items that lie one after another in memory.

use std::mem;
use std::ops::Range;

use super::blocks;
use super::evaluator::{Arguments, Block, Evaluator, Strided};
use crate::backend::program::Program;
use crate::memory::SpanMut;

/// The part of each output that is still to be written, with the size of its elements.
pub(super) struct Outputs<'a>(Vec<(&'a mut [u8], usize)>);

impl<'a> Outputs<'a> {
    pub(super) fn new(program: &Program, spans: Vec<SpanMut<'a>>) -> Self {
        Self(
            spans
                .into_iter()
                .zip(&program.outputs)
                .map(|(span, layout)| (span.host(), layout.size as usize))
                .collect(),
        )
    }

    /// The first parts, of these lengths.
    pub(super) fn split(mut self, lens: impl Iterator<Item = usize>) -> Vec<Self> {
        lens.map(|len| {
            Self(
                self.0
                    .iter_mut()
                    .map(|(rest, size)| (take_front(rest, len * *size), *size))
                    .collect(),
            )
        })
        .collect()
    }
}

fn take_front<'a>(bytes: &mut &'a mut [u8], len: usize) -> &'a mut [u8] {
    let (front, rest) = mem::take(bytes).split_at_mut(len);
    *bytes = rest;
    front
}

/// One thread's evaluators.
pub(super) struct Functions<'a> {
    pub item_bytes: usize,
    load: Evaluator<'a>,
    store: Evaluator<'a>,
    identity: Evaluator<'a>,
    pub combine: Evaluator<'a>,
    pub test: Evaluator<'a>,
}

impl<'a> Functions<'a> {
    pub(super) fn new(arguments: &'a Arguments<'a>) -> Self {
        let Program { load, store, identity, combine, test, .. } = arguments.program;
        let [load, store, identity, combine, test] = [load, store, identity, combine, test]
            .map(|function| Evaluator::new(arguments, function));
        Self { item_bytes: arguments.item_bytes(), load, store, identity, combine, test }
    }

    /// The items of any number of indices.
    pub(super) fn load(&mut self, indices: Range<usize>, items: &mut [u8]) {
        for block in blocks(indices.clone()) {
            self.load.run(Block { len: block.len(), first: block.start, ..Block::default() });
            self.load.write(
                0,
                &mut items[(block.start - indices.start) * self.item_bytes..],
                self.item_bytes,
            );
        }
    }

    /// The items of a block, which may depend on the elements that they are to replace.
    pub(super) fn load_replacing(
        &mut self,
        block: Range<usize>,
        outputs: &Outputs<'_>,
        items: &mut [u8],
    ) {
        let replaced = outputs
            .0
            .first()
            .map(|(bytes, size)| Strided { bytes, stride: *size })
            .unwrap_or_default();
        self.load.run(Block { len: block.len(), first: block.start, replaced, ..Block::default() });
        self.load.write(0, items, self.item_bytes);
    }

    /// The items of a block that pass the test.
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

    /// Stores a block of items, whose indices start at `first`, at the front of the outputs.
    pub(super) fn store(
        &mut self,
        first: usize,
        items: &[u8],
        segment_begins: &[u64],
        outputs: &mut Outputs<'_>,
    ) {
        let len = items.len() / self.item_bytes;
        let left = Strided { bytes: items, stride: self.item_bytes };
        self.store.run(Block { len, first, left, segment_begins, ..Block::default() });
        for (number, (rest, size)) in outputs.0.iter_mut().enumerate() {
            self.store.write(number, take_front(rest, len * *size), *size);
        }
    }

    pub(super) fn identity(&mut self) -> Vec<u8> {
        let mut item = vec![0; self.item_bytes];
        self.identity.run(Block { len: 1, ..Block::default() });
        self.identity.write(0, &mut item, self.item_bytes);
        item
    }
}
