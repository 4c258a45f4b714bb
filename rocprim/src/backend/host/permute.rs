//! Gather, scatter and reverse. An index out of range, which the `_unchecked` calls let through,
//! panics here.

use super::{HostJob, mover, with_word};
use crate::Result;
use crate::backend::jobs::{FirstOutOfRangeJob, GatherJob, ReverseJob, ScatterJob};
use crate::element::sealed::Number;
use crate::element::with_type;
use crate::memory::Numbers;

fn for_each_index(indices: Numbers<'_>, mut visit: impl FnMut(usize, usize)) {
    with_word!(indices.element.size, W => for (i, index) in indices.span.host::<W>().iter().enumerate() {
        visit(i, index.to_word() as usize);
    });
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

impl HostJob for ScatterJob<'_> {
    fn run_on_host(self) -> Result<()> {
        let Self { indices, payload, .. } = self;
        let mut move_one = mover(payload);
        for_each_index(indices, |i, index| move_one(index, i));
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
