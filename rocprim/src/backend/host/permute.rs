//! Gather, scatter, repeat and reverse. An index out of range, which an `_unchecked` gather lets through,
//! panics here.

use super::segments::Ranges;
use super::{HostJob, mover, with_word};
use crate::Result;
use crate::backend::jobs::{
    FirstOutOfRangeJob, GatherJob, GatherOrJob, InvertJob, RepeatJob, ReverseJob, ScatterJob,
};
use crate::element::sealed::Number;
use crate::element::with_type;
use crate::memory::Numbers;

/// Calls `visit` with each position and its index. A negative one is past any length that fits memory.
pub(super) fn for_each_index(indices: Numbers<'_>, mut visit: impl FnMut(usize, usize)) {
    with_type!(indices.element, I => for (i, index) in indices.span.host::<I>().iter().enumerate() {
        visit(i, index.to_word() as usize);
    }; u8, i8, u16, i16, u32, i32, u64, i64);
}

impl HostJob<Option<usize>> for FirstOutOfRangeJob<'_> {
    fn run_on_host(self) -> Result<Option<usize>> {
        let Self { indices, len } = self;
        // A negative index has its sign extended, and so is past any length that fits memory.
        let len = len.min(isize::MAX as usize) as u64;
        Ok(
            with_type!(indices.element, I => indices.span.host::<I>().iter().position(|index| index.to_word() >= len)),
        )
    }
}

impl HostJob for GatherJob<'_> {
    fn run_on_host(self) -> Result<()> {
        let Self { indices, payload, .. } = self;
        for_each_index(indices, mover(payload));
        Ok(())
    }
}

impl HostJob for GatherOrJob<'_> {
    fn run_on_host(self) -> Result<()> {
        let Self { indices, payload, default } = self;
        let (size, input, output) =
            (payload.size, payload.input.host::<u8>(), payload.output.host::<u8>());
        for_each_index(indices, |i, index| {
            let element = &mut output[i * size..][..size];
            match input.chunks_exact(size).nth(index) {
                Some(found) => element.copy_from_slice(found),
                None => element
                    .chunks_exact_mut(default.len())
                    .for_each(|part| part.copy_from_slice(default)),
            }
        });
        Ok(())
    }
}

impl HostJob for ScatterJob<'_> {
    fn run_on_host(self) -> Result<()> {
        let len = self.payload.output.bytes() / self.payload.size;
        let mut move_one = mover(self.payload);
        for_each_index(self.indices, |i, index| {
            if index < len {
                move_one(index, i);
            }
        });
        Ok(())
    }
}

impl HostJob for InvertJob<'_> {
    fn run_on_host(self) -> Result<()> {
        with_word!(self.inverse.element.size, W => {
            let inverse = self.inverse.span.host::<W>();
            inverse.fill(W::MAX);
            for_each_index(self.permutation, |position, index| {
                if let Some(first) = inverse.get_mut(index) {
                    *first = W::from_word(position as u64).min(*first);
                }
            });
        });
        Ok(())
    }
}

impl HostJob for RepeatJob<'_> {
    fn run_on_host(self) -> Result<()> {
        let (ranges, mut move_one) = (Ranges::new(&self.segments), mover(self.payload));
        for segment in 0..ranges.count() {
            ranges.get(segment).for_each(|position| move_one(position, segment));
        }
        Ok(())
    }
}

impl HostJob for ReverseJob<'_> {
    fn run_on_host(self) -> Result<()> {
        let Self { input, output, size } = self;
        let bytes = output.host::<u8>();
        if let Some(input) = input {
            bytes.copy_from_slice(input.host());
        }
        bytes.reverse();
        bytes.chunks_exact_mut(size).for_each(<[u8]>::reverse);
        Ok(())
    }
}
