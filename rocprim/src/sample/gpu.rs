//! Sampling, as calls of the shim.

use std::ptr;

use rocprim_sys as sys;

use super::job::{Draws, Outcome, SampleJob, Setting};
use crate::runtime::gpu::GpuStream;
use crate::runtime::job::GpuJob;
use crate::{Element, Result};

impl<T: Element> From<Setting<'_, T>> for sys::rocprim_shim_setting {
    fn from(setting: Setting<'_, T>) -> Self {
        match setting {
            Setting::ForAll(value) => Self { values: ptr::null(), bits: value.to_word() },
            Setting::ForEach(values) => Self { values: values.address(), bits: 0 },
        }
    }
}

impl GpuJob for SampleJob<'_> {
    fn run_on_gpu(self, gpu: &GpuStream) -> Result<()> {
        let Self(job, outcome) = self;
        let (mut draws, mut tokens, mut probabilities) =
            (ptr::null(), ptr::null_mut(), ptr::null_mut());
        let mut generator = [Setting::ForAll(0u64); 2];
        match outcome {
            Outcome::Probabilities(output) => probabilities = output.address(),
            Outcome::Tokens(source, output) => {
                tokens = output.address();
                match source {
                    Draws::Given(given) => draws = given.address(),
                    Draws::Seeded { seed, counter } => generator = [seed, counter],
                }
            }
        }
        let [seed, counter] = generator.map(Into::into);
        let args = sys::rocprim_shim_sample_args {
            logits: job.logits.into(),
            rows: &job.rows.to_shim(),
            temperature: job.temperature.into(),
            top_p: job.top_p.into(),
            min_p: job.min_p.into(),
            top_k: job.top_k.into(),
            draws: draws.cast(),
            seed,
            counter,
            tokens: tokens.cast(),
            probabilities: probabilities.cast(),
        };
        // SAFETY: every span belongs to this stream. The rows fit the logits, and there is a
        // probability for each logit. Each of the other spans has an element for each row.
        unsafe { gpu.run(sys::rocprim_shim_sample, &args) }
    }
}
