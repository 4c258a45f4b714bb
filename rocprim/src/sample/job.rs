//! The checked arguments of sampling, with their types erased.

use crate::runtime::memory::{Numbers, Span, SpanMut};
use crate::{Segments, Stream};

/// A sampling option: one value for all rows, or a buffer with a value for each row. The values in
/// a buffer have not been checked.
#[derive(Clone, Copy)]
pub(crate) enum Setting<'a, T> {
    ForAll(T),
    ForEach(Span<'a>),
}

/// The source of each row's random number.
#[derive(Clone, Copy)]
pub(crate) enum Draws<'a> {
    /// An `f32` for each row.
    Given(Span<'a>),
    Seeded {
        seed: Setting<'a, u64>,
        counter: Setting<'a, u64>,
    },
}

/// What a sampler writes.
pub(crate) enum Outcome<'a> {
    /// The token that each row draws, as a `u32`.
    Tokens(Draws<'a>, SpanMut<'a>),
    /// The chance of each logit, as an `f32`.
    Probabilities(SpanMut<'a>),
}

/// Some rows of logits, and the sampler's options. No row is longer than `Segments::LIMIT`.
pub(crate) struct Distributions<'a> {
    /// The stream from which the host back end takes its scratch.
    pub stream: Stream,
    pub logits: Numbers<'a>,
    pub rows: Segments,
    pub temperature: Setting<'a, f32>,
    pub top_k: Setting<'a, u32>,
    pub top_p: Setting<'a, f32>,
    pub min_p: Setting<'a, f32>,
}

pub(crate) struct SampleJob<'a>(pub Distributions<'a>, pub Outcome<'a>);
