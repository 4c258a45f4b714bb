//! Gather, scatter and reverse. An index out of range, which the `_unchecked` calls let through,
//! panics here.

use super::{Host, mover, with_word};
use crate::Result;
use crate::backend::Permuting;
use crate::element::sealed::Number;
use crate::element::with_type;
use crate::memory::{Numbers, Payload, Span, SpanMut};

fn for_each_index(indices: Numbers<'_>, mut visit: impl FnMut(usize, usize)) {
    with_word!(indices.element.size, W => for (i, index) in indices.span.host::<W>().iter().enumerate() {
        visit(i, index.to_word() as usize);
    });
}

impl Permuting for Host {
    fn first_out_of_range(&self, indices: Numbers<'_>, len: usize) -> Result<Option<usize>> {
        // A negative index has its sign extended, and so is past any length that fits memory.
        let len = len.min(isize::MAX as usize) as u64;
        Ok(
            with_type!(indices.element, I => indices.span.host::<I>().iter().position(|index| index.to_word() >= len)),
        )
    }

    unsafe fn gather(&self, indices: Numbers<'_>, payload: Payload<'_>) -> Result<()> {
        for_each_index(indices, mover(payload));
        Ok(())
    }

    unsafe fn scatter(&self, indices: Numbers<'_>, payload: Payload<'_>) -> Result<()> {
        let mut move_one = mover(payload);
        for_each_index(indices, |i, index| move_one(index, i));
        Ok(())
    }

    fn reverse(&self, input: Option<Span<'_>>, output: SpanMut<'_>, size: usize) -> Result<()> {
        let bytes = output.host::<u8>();
        if let Some(input) = input {
            bytes.copy_from_slice(input.host());
        }
        bytes.reverse();
        bytes.chunks_exact_mut(size).for_each(<[u8]>::reverse);
        Ok(())
    }
}
