//! The lines of the report, and the check that makes most of them.

use anyhow::{Result, ensure};
use rocprim::{DeviceVec, Error, Pod, Stream};

/// Prints each line as it comes, so that a crash shows where it was, and keeps it for the end.
#[derive(Default)]
pub struct Report {
    pub lines: Vec<String>,
    pub failures: usize,
    pub skipped: usize,
}

impl Report {
    pub fn line(&mut self, line: String) {
        eprintln!("{line}");
        self.lines.push(line);
    }

    pub fn failure(&mut self, line: String) {
        self.failures += 1;
        self.line(line);
    }

    /// Adds the line of a check, whose outcome is the rest of that line.
    pub fn outcome(&mut self, name: &str, outcome: Result<String>) {
        let error = match outcome {
            Ok(text) => return self.line(format!("  {name:<28} ok {text}")),
            Err(error) => error,
        };
        let why_skipped = match error.downcast_ref() {
            Some(Error::TypeNotBuilt { .. }) => "not in ROCPRIM_TYPES".to_owned(),
            Some(Error::NoCompiler(_)) => error.to_string(),
            _ => return self.failure(format!("  {name:<28} FAILED: {error}")),
        };
        self.skipped += 1;
        self.line(format!("  {name:<28} skipped: {why_skipped}"));
    }

    pub fn check<T: Pod + PartialEq>(
        &mut self,
        name: &str,
        stream: &Stream,
        expected: &[T],
        call: impl Fn() -> rocprim::Result<DeviceVec<T>>,
    ) {
        self.outcome(name, checked_time(stream, expected, call).map(|ms| format!("{ms:>10.3} ms")));
    }
}

/// Runs `call` twice, compares the second run's result, and gives that run's time in milliseconds.
pub fn checked_time<T: Pod + PartialEq>(
    stream: &Stream,
    expected: &[T],
    call: impl Fn() -> rocprim::Result<DeviceVec<T>>,
) -> Result<f64> {
    spoil(call()?)?;
    let (start, result, end) = (stream.record()?, call()?, stream.record()?);
    let got = result.to_vec()?;
    spoil(result)?;
    ensure_equal(&got, expected)?;
    Ok(end.duration_since(&start)?.as_secs_f64() * 1e3)
}

pub fn ensure_equal<T: PartialEq>(got: &[T], expected: &[T]) -> Result<()> {
    let wrong = got.iter().zip(expected).position(|(a, b)| a != b);
    ensure!(got.len() == expected.len(), "{} results, not {}", got.len(), expected.len());
    ensure!(wrong.is_none(), "wrong from element {}", wrong.unwrap_or(0));
    Ok(())
}

/// The next result may get the same memory. A kernel that wrote nothing must not find the right answer there.
fn spoil<T: Pod>(mut result: DeviceVec<T>) -> rocprim::Result<()> {
    result.view_as_mut::<u8>()?.fill(0xA5)
}
