//! Reads and writes elements whose type is known only at run time. Each family's `host.rs` uses
//! these helpers.

use crate::runtime::memory::{Numbers, Payload, Results};
use crate::types::{Number, with_type};

/// The fewest elements that are worth handing to another thread.
pub(crate) const GRAIN: usize = 1 << 14;

/// Evaluates `$body` with `$W` naming the unsigned type of `$size` bytes.
macro_rules! with_word {
    ($size:expr, $W:ident => $body:expr) => {{
        let word = $crate::types::Type::unsigned($size);
        $crate::types::with_type!(word, $W => $body; u8, u16, u32, u64)
    }};
}
pub(crate) use with_word;

/// Returns a function `(i, word)` that stores the low bits of `word` in element `i` of `results`.
pub(crate) fn integer_writer(results: Results<'_>) -> impl FnMut(usize, u64) {
    let (size, bytes) = (results.element.size, results.span.host::<u8>());
    move |i, word| with_word!(size, W => bytemuck::cast_slice_mut::<u8, W>(bytes)[i] = W::from_word(word))
}

/// Returns a function `(to, from)` that copies element `from` of the input to element `to` of the
/// output.
pub(crate) fn mover(payload: Payload<'_>) -> impl FnMut(usize, usize) {
    let (size, input, output) =
        (payload.size, payload.input.host::<u8>(), payload.output.host::<u8>());
    move |to, from| output[to * size..][..size].copy_from_slice(&input[from * size..][..size])
}

/// Calls `visit(position, index)` for each of the indices. A negative index is sign-extended, so it
/// exceeds any length that fits in memory.
pub(crate) fn for_each_index(indices: Numbers<'_>, mut visit: impl FnMut(usize, usize)) {
    with_type!(indices.element, I => for (i, index) in indices.span.host::<I>().iter().enumerate() {
        visit(i, index.to_word() as usize);
    }; u8, i8, u16, i16, u32, i32, u64, i64);
}
