//! Sampling.

use std::ptr;

use rocprim_sys as sys;

use super::queue::{GpuJob, GpuQueue};
use super::segments;
use crate::backend::jobs::{Draws, SampleJob, Setting};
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
    fn run_on_gpu(self, gpu: &GpuQueue) -> Result<()> {
        let rows = segments::to_shim(&self.rows);
        let mut args = sys::rocprim_shim_sample_args {
            struct_size: size_of::<sys::rocprim_shim_sample_args>(),
            logits: self.logits.into(),
            rows: &rows,
            temperature: self.temperature.into(),
            top_p: self.top_p.into(),
            min_p: self.min_p.into(),
            top_k: self.top_k.into(),
            tokens: self.tokens.address().cast(),
            ..Default::default()
        };
        match self.draws {
            Draws::Given(draws) => args.draws = draws.address().cast(),
            Draws::Seeded { seed, counter } => {
                (args.seed, args.counter) = (seed.into(), counter.into())
            }
        }
        // SAFETY: every span is of this stream. The rows fit the logits, and the others have an element for each row.
        gpu.run(|queue, scratch: &mut _| unsafe { sys::rocprim_shim_sample(queue, scratch, &args) })
    }
}
