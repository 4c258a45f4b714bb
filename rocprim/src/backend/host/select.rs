//! Selection, and runs of equal keys.

use super::{HostJob, integer_writer, mover, with_word};
use crate::backend::jobs::{SelectJob, Test};
use crate::backend::order::Order;
use crate::element::sealed::Number;
use crate::element::with_type;
use crate::memory::{Numbers, SpanMut, zeroed_vec};
use crate::{Element, Result};

/// The indices that pass the test, and then the length.
fn passing<T: Element>(tested: &[T], test: Test) -> Result<Vec<u32>> {
    let order = Order::new(T::TYPE, false);
    let passes = |&i: &usize| match test {
        Test::Compare(compare, scalar) => {
            compare.passes(tested[i].partial_cmp(&T::from_word(scalar)))
        }
        Test::RunStart => {
            i == 0 || order.rank(tested[i].to_word()) != order.rank(tested[i - 1].to_word())
        }
    };
    let indices = || (0..tested.len()).filter(passes).chain([tested.len()]);
    let mut offsets = zeroed_vec(indices().count())?;
    offsets.iter_mut().zip(indices()).for_each(|(offset, i)| *offset = i as u32);
    Ok(offsets)
}

/// The n + 1 offsets of the runs.
pub(super) fn run_offsets(keys: Numbers<'_>) -> Result<Vec<u32>> {
    with_type!(keys.element, T => passing::<T>(keys.span.host(), Test::RunStart))
}

pub(super) fn write_run_keys(keys: Numbers<'_>, starts: &[u32], output: SpanMut<'_>) {
    let order = Order::new(keys.element, false);
    with_word!(keys.element.size, W => for (unique, &start) in output.host::<W>().iter_mut().zip(starts) {
        let key = keys.span.host::<W>()[start as usize];
        *unique = if order.is_float_zero(key.to_word()) { 0 } else { key };
    });
}

impl HostJob for SelectJob<'_> {
    fn run_on_host(self) -> Result<()> {
        let offsets =
            with_type!(self.tested.element, T => passing::<T>(self.tested.span.host(), self.test))?;
        let passed = &offsets[..offsets.len() - 1];
        self.count.host()[0] = passed.len() as u64;
        if let Some(mut move_one) = self.payload.map(mover) {
            let after = [0].into_iter().chain(passed.iter().map(|i| i + 1));
            let rest =
                after.zip(&offsets).flat_map(|(from, &to)| from..to).take_while(|_| self.partition);
            passed
                .iter()
                .copied()
                .chain(rest)
                .enumerate()
                .for_each(|(to, from)| move_one(to, from as usize));
        }
        if let Some(mut write) = self.indices.map(integer_writer) {
            passed.iter().enumerate().for_each(|(to, &i)| write(to, i.into()));
        }
        if let Some(mut write) = self.lengths.map(integer_writer) {
            offsets
                .windows(2)
                .enumerate()
                .for_each(|(to, run)| write(to, (run[1] - run[0]).into()));
        }
        if let Some(keys) = self.keys {
            write_run_keys(self.tested, passed, keys);
        }
        Ok(())
    }
}
