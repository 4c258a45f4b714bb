//! PyTorch as a baseline: `torch_cases.py`, in a process beside this one, on the same data.

use std::fs;

use anyhow::Result;
use rocprim::DeviceVec;
use serde_json::Value;

use super::data::Sample;
use super::timer::evicted_bytes;
use crate::python::Script;

/// It starts at the first case that needs it.
#[derive(Default)]
pub struct Torch(Option<Option<Script>>);

impl Torch {
    /// The milliseconds and the result of the script's `case`; or `None` with no PyTorch.
    pub fn time<T: Sample>(
        &mut self,
        case: Value,
        input: &DeviceVec<T>,
    ) -> Result<Option<(f64, Vec<T>)>> {
        self.time_with_indices(case, input, &[])
    }

    /// The same, for a case that takes indices.
    pub fn time_with_indices<T: Sample>(
        &mut self,
        mut case: Value,
        input: &DeviceVec<T>,
        indices: &[u32],
    ) -> Result<Option<(f64, Vec<T>)>> {
        let start = || {
            Script::start(include_str!("../../torch_cases.py"), &[])
                .inspect_err(|why| eprintln!("no PyTorch: {why}"))
                .ok()
        };
        let Some(script) = self.0.get_or_insert_with(start) else { return Ok(None) };
        let file = tempfile::NamedTempFile::new()?;
        fs::write(&file, bytemuck::cast_slice(&input.to_vec()?))?;
        (case["file"], case["type"]) = (file.path().to_str().into(), T::NAME.into());
        let index_file = tempfile::NamedTempFile::new()?;
        fs::write(&index_file, bytemuck::cast_slice(indices))?;
        case["indices"] = index_file.path().to_str().into();
        case["evicted"] = evicted_bytes(input.stream())?.into();
        let ms = script.ask(&case)?.parse()?;
        Ok(Some((ms, bytemuck::pod_collect_to_vec(&fs::read(&file)?))))
    }
}
