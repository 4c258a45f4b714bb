//! Sorts by a closure. Each sort first computes the *order*: for each position up to the end of the
//! last segment, the index of the element that belongs there.

use std::mem;

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use rayon::prelude::*;

use super::items::Functions;
use super::operands::{Arguments, Block, Strided};
use crate::closure::job::Sorted;
use crate::runtime::host::{GRAIN, map_with_state};
use crate::runtime::memory::zeroed_vec;
use crate::segments::host::Ranges;
use crate::sort::host::write_indices;
use crate::{Result, Segments};

/// A merge is split into parts of at most this many items. Each part takes one lane of the
/// evaluator.
const LONGEST_MERGE: usize = 256;
/// The number of merges that advance in lockstep. With this many, the items at the front of their
/// runs stay in the cache.
const MERGE_LANES: usize = 128;
/// The number of merges that are collected before they are run.
const MERGES_AT_ONCE: usize = 1 << 16;

/// Loads the items at the indices `0..len`, into a vector of words.
fn load_all<W: Pod>(arguments: &Arguments<'_>, len: usize) -> Result<Vec<W>> {
    let size = arguments.item_bytes();
    let mut words = zeroed_vec(len * size / size_of::<W>())?;
    let chunks = cast_slice_mut::<W, u8>(&mut words).chunks_mut(GRAIN * size);
    map_with_state(
        chunks,
        || Functions::new(arguments),
        |functions, chunk, items| {
            functions.load(super::chunk_range(chunk, len), items);
        },
    );
    Ok(words)
}

pub(super) fn order_by_key(arguments: &Arguments<'_>) -> Result<Vec<u32>> {
    let (len, words) = (arguments.segments.summary.extent, arguments.item_bytes() / 8);
    let keys = load_all::<u64>(arguments, len)?;
    let lower_words = |index: u64| keys[index as usize * words..][..words - 1].iter().rev();
    let mut ranked = zeroed_vec::<[u64; 2]>(len)?;
    for (index, (pair, key)) in ranked.iter_mut().zip(keys.chunks(words)).enumerate() {
        *pair = [key[words - 1], index as u64];
    }
    Ranges::new(arguments.segments).for_each(&mut ranked[..], |_, part| {
        part.par_sort_unstable_by(|&[top, i], &[other_top, j]| {
            top.cmp(&other_top).then_with(|| lower_words(i).cmp(lower_words(j))).then(i.cmp(&j))
        });
    });
    let mut order = zeroed_vec(len)?;
    order.iter_mut().zip(ranked).for_each(|(index, pair)| *index = pair[1] as u32);
    Ok(order)
}

/// Two sorted runs of items, and the output that they are merged into.
#[derive(Default)]
struct Merge<'a> {
    left: &'a [u32],
    right: &'a [u32],
    output: &'a mut [u32],
}

impl<'a> Merge<'a> {
    /// Splits the merge into short parts, and passes each part to `add`. Each split is found by
    /// merge path within the part being split. So no item is duplicated or lost, even if the
    /// comparison is inconsistent.
    fn add_parts(self, functions: &mut Functions<'_>, add: &mut impl FnMut(Self)) {
        let words = functions.item_bytes / 4;
        let (left_len, right_len) = (self.left.len() / words, self.right.len() / words);
        if left_len + right_len <= LONGEST_MERGE || left_len == 0 || right_len == 0 {
            return add(self);
        }
        let half = (left_len + right_len) / 2;
        let (mut low, mut high) = (half.saturating_sub(right_len), half.min(left_len));
        while low < high {
            let middle = low.midpoint(high);
            let (left, right) =
                (&self.left[middle * words..], &self.right[(half - 1 - middle) * words..]);
            if goes_before(functions, right, left, 1)[0] != 0 {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        let (left, later_left) = self.left.split_at(low * words);
        let (right, later_right) = self.right.split_at((half - low) * words);
        let (output, later_output) = self.output.split_at_mut(half * words);
        Self { left, right, output }.add_parts(functions, add);
        Self { left: later_left, right: later_right, output: later_output }
            .add_parts(functions, add);
    }

    fn advance(&mut self, takes_right: bool, words: usize) {
        let run = if takes_right { &mut self.right } else { &mut self.left };
        let (item, rest) = run.split_at(words);
        let (place, later) = mem::take(&mut self.output).split_at_mut(words);
        place.copy_from_slice(item);
        (*run, self.output) = (rest, later);
    }

    /// If either run is empty, copies the other run to the output and returns true.
    fn try_to_finish(&mut self) -> bool {
        let is_finished = self.left.is_empty() || self.right.is_empty();
        if is_finished {
            self.output.copy_from_slice(if self.left.is_empty() { self.right } else { self.left });
        }
        is_finished
    }
}

/// Compares `len` pairs of items. Each result says whether the item of `a` goes before the item of
/// `b`.
fn goes_before<'f>(functions: &'f mut Functions<'_>, a: &[u32], b: &[u32], len: usize) -> &'f [u8] {
    let [left, right] =
        [a, b].map(|items| Strided { bytes: cast_slice(items), stride: functions.item_bytes });
    functions.test.run(Block { len, left, right, ..Block::default() });
    functions.test.truths()
}

/// Runs merges in lockstep, one in each lane. Each step compares the front items of every merge's
/// two runs at once.
fn merge_in_lanes(functions: &mut Functions<'_>, merges: &mut [Merge<'_>]) {
    let words = functions.item_bytes / 4;
    let mut active: Vec<&mut Merge<'_>> = merges.iter_mut().collect();
    let (mut lefts, mut rights) = (Vec::new(), Vec::new());
    loop {
        active.retain_mut(|merge| !merge.try_to_finish());
        if active.is_empty() {
            return;
        }
        lefts.clear();
        rights.clear();
        for merge in &active {
            lefts.extend_from_slice(&merge.left[..words]);
            rights.extend_from_slice(&merge.right[..words]);
        }
        let takes_right = goes_before(functions, &rights, &lefts, active.len());
        active
            .iter_mut()
            .zip(takes_right)
            .for_each(|(merge, &takes_right)| merge.advance(takes_right != 0, words));
    }
}

/// Merges each pair of runs in each segment.
fn merge_pass(arguments: &Arguments<'_>, run_len: usize, from: &[u32], mut to: &mut [u32]) {
    let (ranges, words) = (Ranges::new(arguments.segments), arguments.item_bytes() / 4);
    let run_all = |merges: &mut Vec<Merge<'_>>| {
        merges
            .par_chunks_mut(MERGE_LANES)
            .for_each_init(|| Functions::new(arguments), merge_in_lanes);
        merges.clear();
    };
    let (mut functions, mut merges) = (Functions::new(arguments), Vec::new());
    let mut passed = 0;
    for range in (0..ranges.count_to_visit()).map(|segment| ranges.get(segment)) {
        let (segment, rest) =
            to[(range.start - passed) * words..].split_at_mut(range.len() * words);
        (passed, to) = (range.end, rest);
        let pairs = from[range.start * words..range.end * words].chunks(2 * run_len * words);
        for (pair, output) in pairs.zip(segment.chunks_mut(2 * run_len * words)) {
            let (left, right) = pair.split_at(pair.len().min(run_len * words));
            Merge { left, right, output }.add_parts(&mut functions, &mut |part| {
                merges.push(part);
                if merges.len() >= MERGES_AT_ONCE {
                    run_all(&mut merges);
                }
            });
        }
    }
    run_all(&mut merges);
}

pub(super) fn order_by_comparison(arguments: &Arguments<'_>) -> Result<Vec<u32>> {
    let (len, words) = (arguments.segments.summary.extent, arguments.item_bytes() / 4);
    let mut items = load_all::<u32>(arguments, len)?;
    // No pass writes the items between segments, so both halves of the double buffer must start
    // with them.
    let mut spare = zeroed_vec(items.len())?;
    spare.copy_from_slice(&items);
    let mut run_len = 1;
    while run_len < arguments.segments.longest() {
        merge_pass(arguments, run_len, &items, &mut spare);
        mem::swap(&mut items, &mut spare);
        run_len *= 2;
    }
    spare.clear();
    spare.extend(items.iter().step_by(words));
    Ok(spare)
}

pub(super) fn finish(order: &[u32], segments: &Segments, sorted: Sorted<'_>) -> Result<()> {
    match sorted {
        Sorted::Elements { elements, size } => {
            let elements = &mut elements.host::<u8>()[..order.len() * size];
            let mut unsorted = zeroed_vec(elements.len())?;
            unsorted.copy_from_slice(elements);
            let moves = elements.par_chunks_mut(size).zip(order).with_min_len(GRAIN);
            moves.for_each(|(element, &from)| {
                element.copy_from_slice(&unsorted[from as usize * size..][..size])
            });
        }
        Sorted::Indices(indices) => {
            write_indices(segments, indices, |position| order[position].into())
        }
    }
    Ok(())
}
