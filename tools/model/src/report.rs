//! What a launch did, as a line of JSON in the file that `MODEL_REPORT` names.

use std::fs::File;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::{Map, Value, json};

use crate::isa::Kind;

/// Counts of work. They are not times.
#[derive(Default)]
pub struct Work {
    pub workgroups: u64,
    /// Wave instructions of each kind.
    pub instructions: [u64; Kind::ALL.len()],
    pub global_bytes_read: u64,
    pub global_bytes_written: u64,
}

pub fn append(path: &Path, kernel: &str, work: &Work) -> Result<()> {
    let count = |kind: Kind| (kind.name().to_owned(), work.instructions[kind as usize].into());
    let instructions: Map<String, Value> = Kind::ALL.into_iter().map(count).collect();
    let line = json!({
        "kernel": kernel,
        "workgroups": work.workgroups,
        "instructions": instructions,
        "global_bytes_read": work.global_bytes_read,
        "global_bytes_written": work.global_bytes_written,
    });
    // One write, so that the lines of several processes do not mix.
    File::options()
        .create(true)
        .append(true)
        .open(path)
        .and_then(|mut file| file.write_all(format!("{line}\n").as_bytes()))
        .with_context(|| format!("MODEL_REPORT: cannot write {}", path.display()))
}
