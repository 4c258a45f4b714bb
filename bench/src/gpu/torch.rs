//! PyTorch as a baseline: `torch_cases.py`, in a process beside this one, on the same data.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use anyhow::{Context, Result, ensure};
use rocprim::DeviceVec;
use serde_json::Value;

use super::data::Sample;
use super::timer::evicted_bytes;

struct Process {
    child: Child,
    answers: BufReader<ChildStdout>,
}

impl Process {
    fn start() -> Result<Self> {
        let mut child = Command::new("python3")
            .args(["-c", include_str!("../../torch_cases.py")])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let answers = BufReader::new(child.stdout.take().context("no pipe")?);
        let mut process = Self { child, answers };
        let first = process.answer()?;
        ensure!(first == "ready", "{first}");
        Ok(process)
    }

    fn answer(&mut self) -> Result<String> {
        let mut line = String::new();
        ensure!(self.answers.read_line(&mut line)? > 0, "the script ended");
        Ok(line.trim().to_owned())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it.
        let _ = self.child.wait();
    }
}

/// It starts at the first case that needs it.
#[derive(Default)]
pub struct Torch(Option<Option<Process>>);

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
        let start = || Process::start().inspect_err(|why| eprintln!("no PyTorch: {why}")).ok();
        let Some(process) = self.0.get_or_insert_with(start) else { return Ok(None) };
        let file = tempfile::NamedTempFile::new()?;
        fs::write(&file, bytemuck::cast_slice(&input.to_vec()?))?;
        (case["file"], case["type"]) = (file.path().to_str().into(), T::NAME.into());
        let index_file = tempfile::NamedTempFile::new()?;
        fs::write(&index_file, bytemuck::cast_slice(indices))?;
        case["indices"] = index_file.path().to_str().into();
        case["evicted"] = evicted_bytes(input.stream())?.into();
        writeln!(process.child.stdin.as_mut().context("no pipe")?, "{case}")?;
        let ms = process.answer()?.parse()?;
        Ok(Some((ms, bytemuck::pod_collect_to_vec(&fs::read(&file)?))))
    }
}
