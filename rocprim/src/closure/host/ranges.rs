//! Folds many ranges of accumulators at once.
//!
//! Each round combines the neighbouring pairs of every range in one run of the operator, so short
//! ranges share the cost of the interpreter. The fields that are sums of floats are added apart, in
//! `f64`. If all the other fields are plain, `plain.rs` folds them, and the operator is never run.

use std::mem;
use std::ops::Range;

use super::evaluator::{Evaluator, LANES};
use super::float_sums;
use super::operands::{Block, Values};
use super::plain::PlainField;
use crate::closure::program::{FloatSum, Function, OperatorFacts};

/// An accumulator for each of some ranges.
#[derive(Default)]
pub(super) struct Totals {
    pub bytes: Vec<u8>,
    /// For each accumulator in turn, the value of each float sum before it was rounded to its field.
    float_sums: Vec<f64>,
}

/// One field's sums, where each accumulator has `count` float sums.
fn every_nth(sums: &mut [f64], field: usize, count: usize) -> impl Iterator<Item = &mut f64> {
    sums.iter_mut().skip(field).step_by(count)
}

/// One thread's evaluator of an operator, with the operator's constants.
pub(super) struct Folder<'a> {
    size: usize,
    float_sums: &'a [FloatSum],
    /// The other fields, if they are all plain.
    plain_fields: Option<Vec<PlainField>>,
    start: Vec<u8>,
    identity: Vec<u8>,
    combine: Evaluator<'a>,
}

impl<'a> Folder<'a> {
    pub(super) fn new(
        values: &'a Values<'a>,
        size: usize,
        operator: &'a OperatorFacts,
        [start, identity, combine]: [&'a Function; 3],
    ) -> Self {
        let constant = |function| Evaluator::constant(values, function, size);
        let is_float_sum = |offset| operator.float_sums.iter().any(|sum| sum.offset == offset);
        let others = combine.writes.iter().filter(|write| !is_float_sum(write.offset as usize));
        Self {
            size,
            float_sums: &operator.float_sums,
            plain_fields: others.map(|write| PlainField::of(combine, write)).collect(),
            start: constant(start),
            identity: constant(identity),
            combine: Evaluator::new(values, combine),
        }
    }

    /// The fold of each range of `accumulators`. An empty range gives the identity.
    pub(super) fn fold(&mut self, accumulators: &[u8], ranges: &[Range<usize>]) -> Totals {
        let size = self.size;
        let mut totals =
            Totals { bytes: self.identity.repeat(ranges.len()), float_sums: Vec::new() };
        match &self.plain_fields {
            Some(fields) => fields
                .iter()
                .for_each(|field| field.fold_into((accumulators, size), ranges, &mut totals.bytes)),
            None => self.fold_by_pairs(accumulators, ranges, &mut totals.bytes),
        }
        totals.float_sums = vec![0.0; ranges.len() * self.float_sums.len()];
        for (number, &field) in self.float_sums.iter().enumerate() {
            let sums = every_nth(&mut totals.float_sums, number, self.float_sums.len());
            float_sums::sum_each(field, (accumulators, size), sums.zip(ranges));
        }
        self.round_float_sums(&mut totals);
        totals
    }

    /// Folds the `earlier` totals, each of one range, in front of the first of `totals`.
    pub(super) fn prepend(&mut self, earlier: &[Totals], totals: &mut Totals) {
        let (size, sum_count) = (self.size, self.float_sums.len());
        let parts = || earlier.iter().chain([&*totals]);
        let bytes: Vec<u8> = parts().flat_map(|part| &part.bytes[..size]).copied().collect();
        let sum_of = |field: usize| float_sums::sum_of(parts().map(|part| part.float_sums[field]));
        let sums: Vec<f64> = (0..sum_count).map(sum_of).collect();
        let joined = self.fold(&bytes, std::slice::from_ref(&(0..earlier.len() + 1)));
        totals.bytes[..size].copy_from_slice(&joined.bytes);
        totals.float_sums[..sum_count].copy_from_slice(&sums);
        self.round_float_sums(totals);
    }

    /// Replaces each total by `combine(start, total)`.
    pub(super) fn combine_start_into(&mut self, totals: &mut Totals) {
        let size = self.size;
        if !self.plain_fields.as_ref().is_some_and(Vec::is_empty) {
            let starts = self.start.repeat(LANES.min(totals.bytes.len() / size));
            for block in totals.bytes.chunks_mut(LANES * size) {
                self.combine.run(Block::of_pairs(block.len() / size, [&starts, block], size));
                self.combine.write(0, block, size);
            }
        }
        for (number, &field) in self.float_sums.iter().enumerate() {
            let start = float_sums::sum(field, &self.start, size);
            every_nth(&mut totals.float_sums, number, self.float_sums.len())
                .for_each(|sum| *sum += start);
        }
        self.round_float_sums(totals);
    }

    fn round_float_sums(&self, totals: &mut Totals) {
        for (number, &field) in self.float_sums.iter().enumerate() {
            let sums = every_nth(&mut totals.float_sums, number, self.float_sums.len());
            for (total, &mut sum) in totals.bytes.chunks_exact_mut(self.size).zip(sums) {
                float_sums::write(field, total, sum);
            }
        }
    }

    fn fold_by_pairs(&mut self, accumulators: &[u8], ranges: &[Range<usize>], totals: &mut [u8]) {
        let size = self.size;
        // The ranges that are not yet folded, each with its number.
        let mut unfinished: Vec<(usize, Range<usize>)> =
            ranges.iter().cloned().enumerate().collect();
        let (mut pairs, mut combined) = (Vec::new(), None::<Vec<u8>>);
        while !unfinished.is_empty() {
            let current = combined.as_deref().unwrap_or(accumulators);
            pairs.clear();
            unfinished.retain_mut(|(number, range)| {
                let items = &current[range.start * size..range.end * size];
                if range.len() <= 1 {
                    totals[*number * size..][..items.len()].copy_from_slice(items);
                    return false;
                }
                let first_pair = pairs.len() / (2 * size);
                pairs.extend_from_slice(items);
                if range.len() % 2 == 1 {
                    pairs.extend_from_slice(&self.identity);
                }
                *range = first_pair..first_pair + range.len().div_ceil(2);
                true
            });
            let mut next = mem::take(&mut combined).unwrap_or_default();
            next.resize(pairs.len() / 2, 0);
            for (pairs, results) in
                pairs.chunks(2 * LANES * size).zip(next.chunks_mut(LANES * size))
            {
                self.combine.run(Block::of_pairs(
                    results.len() / size,
                    [pairs, &pairs[size..]],
                    2 * size,
                ));
                self.combine.write(0, results, size);
            }
            combined = Some(next);
        }
    }
}
