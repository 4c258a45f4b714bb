//! Sampling, as calls of the shim.

use std::ptr;

use rocprim_sys as sys;

use super::job::{Draws, SampleJob, Setting};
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
        let (draws, seed, counter) = match self.draws {
            Draws::Given(draws) => (draws.address(), Setting::ForAll(0), Setting::ForAll(0)),
            Draws::Seeded { seed, counter } => (ptr::null(), seed, counter),
        };
        let args = sys::rocprim_shim_sample_args {
            logits: self.logits.into(),
            rows: &self.rows.to_shim(),
            temperature: self.temperature.into(),
            top_p: self.top_p.into(),
            min_p: self.min_p.into(),
            top_k: self.top_k.into(),
            draws: draws.cast(),
            seed: seed.into(),
            counter: counter.into(),
            tokens: self.tokens.address().cast(),
        };
        // SAFETY: every span belongs to this stream. The rows fit the logits, and each of the other
        // spans has an element for each row.
        unsafe { gpu.run(sys::rocprim_shim_sample, &args) }
    }
}
