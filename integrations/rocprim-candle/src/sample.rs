//! Drawing tokens from logits.

use candle_core::{D, Result, Tensor};

use crate::dispatch;
use crate::rows::{Operands, Widths, with_type};

/// Draws a token from each row of `f32`, `f16` or `bf16` logits, by the rules of
/// [`rocprim::Sample`]. Each option is off until it is set. A seed gives the same tokens on the CPU
/// as on a GPU.
#[derive(Clone, Debug)]
pub struct Sampler {
    temperature: f32,
    top_k: u32,
    top_p: f32,
    min_p: f32,
    seed: u64,
    steps_taken: u64,
}

impl Sampler {
    /// A sampler whose draws come from `seed`.
    pub fn new(seed: u64) -> Self {
        Self { temperature: 1.0, top_k: 0, top_p: 1.0, min_p: 0.0, seed, steps_taken: 0 }
    }

    /// Divides the logits by `temperature`. A temperature of 0 picks the greatest logit, and the
    /// first one if several are equal.
    pub fn temperature(self, temperature: f32) -> Self {
        Self { temperature, ..self }
    }

    /// Keeps the `k` tokens with the greatest logits. 0 keeps all tokens.
    pub fn top_k(self, k: u32) -> Self {
        Self { top_k: k, ..self }
    }

    /// Keeps the fewest of the likeliest tokens that together have the share `p` of the weight.
    /// This applies to the tokens that `top_k` keeps.
    pub fn top_p(self, p: f32) -> Self {
        Self { top_p: p, ..self }
    }

    /// Keeps the tokens whose weight is at least `p` times the greatest weight.
    pub fn min_p(self, p: f32) -> Self {
        Self { min_p: p, ..self }
    }

    /// Draws one `u32` token for each row. The result has the shape of the logits without their
    /// last dimension. Each call makes new draws. A row in which no token has any weight gives
    /// `u32::MAX`. An option that is out of range gives an error.
    pub fn sample(&mut self, logits: &Tensor) -> Result<Tensor> {
        let widths = Widths { values: 0, indices: 1 };
        let (_, tokens) = with_type!("sample", logits, T in [F16 rocprim::f16, BF16 rocprim::bf16, F32 f32] => {
            dispatch::run(logits, widths, |on: Operands<'_, T>| {
                let sample = on.stream.sample(on.rows).temperature(self.temperature);
                let sample = sample.top_k(self.top_k).top_p(self.top_p).min_p(self.min_p);
                sample.seed(self.seed).counter(self.steps_taken).run_into(on.input, on.indices)
            })
        })?;
        self.steps_taken += 1;
        tokens.squeeze(D::Minus1)
    }
}
