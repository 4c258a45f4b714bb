//! Drawing tokens from logits.

use candle_core::{D, Result, Tensor};

use crate::rows::{self, Operands, Widths, with_type};

/// Draws a token from each row of `f32`, `f16` or `bf16` logits, by the rules of [`rocprim::Sample`]. Each option is off
/// unless it is given. A seed gives the same tokens on the CPU as on a GPU.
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

    /// Divides the logits. 0 picks the first greatest.
    pub fn temperature(self, temperature: f32) -> Self {
        Self { temperature, ..self }
    }

    /// Keeps the `k` greatest. 0 keeps all.
    pub fn top_k(self, k: u32) -> Self {
        Self { top_k: k, ..self }
    }

    /// Keeps the fewest that reach this share of the weight.
    pub fn top_p(self, p: f32) -> Self {
        Self { top_p: p, ..self }
    }

    /// Keeps those that weigh at least this share of the greatest.
    pub fn min_p(self, p: f32) -> Self {
        Self { min_p: p, ..self }
    }

    /// The `u32` tokens, in the shape of the logits without their last dimension. Each call makes new draws. A row with
    /// no weight gives `u32::MAX`, and an option outside its range an error.
    pub fn sample(&mut self, logits: &Tensor) -> Result<Tensor> {
        let widths = Widths { values: 0, indices: 1 };
        let (_, tokens) = with_type!("sample", logits, T in [F16 rocprim::f16, BF16 rocprim::bf16, F32 f32] => {
            rows::run(logits, widths, |on: Operands<'_, T>| {
                let sample = on.stream.sample(on.rows).temperature(self.temperature);
                let sample = sample.top_k(self.top_k).top_p(self.top_p).min_p(self.min_p);
                sample.seed(self.seed).counter(self.steps_taken).run_into(on.input, on.indices)
            })
        })?;
        self.steps_taken += 1;
        tokens.squeeze(D::Minus1)
    }
}
