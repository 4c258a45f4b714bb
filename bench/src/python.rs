//! A Python script in a process beside this one, which answers each line of JSON with a line.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

pub struct Script {
    child: Child,
    answers: BufReader<ChildStdout>,
}

impl Script {
    /// The script's first line must be "ready". Any other line says why the script cannot run.
    pub fn start(source: &str, arguments: &[&str]) -> Result<Self> {
        let mut child = Command::new("python3")
            .args(["-c", source])
            .args(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let answers = BufReader::new(child.stdout.take().context("no pipe")?);
        let mut script = Self { child, answers };
        let first = script.answer()?;
        ensure!(first == "ready", "{first}");
        Ok(script)
    }

    pub fn ask(&mut self, question: &Value) -> Result<String> {
        writeln!(self.child.stdin.as_mut().context("no pipe")?, "{question}")?;
        self.answer()
    }

    fn answer(&mut self) -> Result<String> {
        let mut line = String::new();
        ensure!(self.answers.read_line(&mut line)? > 0, "the script ended");
        Ok(line.trim().to_owned())
    }
}

impl Drop for Script {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it.
        let _ = self.child.wait();
    }
}
