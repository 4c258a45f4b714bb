//! Running a test in processes of its own.

use std::env;
use std::fs;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use tempfile::NamedTempFile;
use wait_timeout::ChildExt;

use crate::harness::Skip;

/// Set in a process that was started to run one test.
pub const CHILD: &str = "ROCPRIM_TEST_CHILD";

/// A test that takes longer has hung, as sorts are reported to on some shared GPUs.
const TIME_LIMIT: Duration = Duration::from_secs(30 * 60);

/// Runs the test `name` in `copies` processes at once.
pub fn run_in_children(name: &str, variables: &[(&str, &str)], copies: usize) -> Result<()> {
    let start = |_| -> Result<_> {
        let log = NamedTempFile::new()?;
        let mut command = Command::new(env::current_exe()?);
        command.args(["--exact", name]).env(CHILD, "1").envs(variables.iter().copied());
        command.stdout(log.as_file().try_clone()?).stderr(log.as_file().try_clone()?);
        Ok((command.spawn()?, log))
    };
    let children: Vec<_> = (0..copies).map(start).collect::<Result<_>>()?;
    let deadline = Instant::now() + TIME_LIMIT;
    // Every child is waited for, whatever the others did.
    let outcomes = children.into_iter().map(|(mut child, log)| {
        let status = child.wait_timeout(deadline.saturating_duration_since(Instant::now()))?;
        let log = String::from_utf8_lossy(&fs::read(log)?).into_owned();
        let Some(status) = status else {
            child.kill()?;
            bail!("it was stopped after {TIME_LIMIT:?}\n{log}");
        };
        ensure!(status.success(), "{status}\n{log}");
        if let Some((_, why)) = log.split_once("ignored (") {
            return Err(Skip(why.split(")\n").next().unwrap_or(why).into()).into());
        }
        ensure!(log.contains(" 1 passed"), "the test did not run:\n{log}");
        Ok(())
    });
    outcomes.collect::<Vec<_>>().into_iter().collect()
}
