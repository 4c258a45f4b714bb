//! The variables that control the model.

use std::env;
use std::path::PathBuf;
use std::sync::LazyLock;

use anyhow::{Context, Result, bail};

/// A generation of the instruction set.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Generation {
    Cdna2,
    /// CDNA 4 too, which only adds instructions.
    Cdna3,
    /// RDNA 3.5 too.
    Rdna3,
    Rdna4,
}

impl Generation {
    pub fn of(gpu: &str) -> Result<Self> {
        Ok(match gpu {
            "gfx90a" => Self::Cdna2,
            "gfx942" | "gfx950" => Self::Cdna3,
            "gfx1100" | "gfx1151" => Self::Rdna3,
            "gfx1201" => Self::Rdna4,
            _ => bail!("{gpu:?} is not modelled: tools/model/run lists the GPUs that are"),
        })
    }

    pub fn is_cdna(self) -> bool {
        matches!(self, Self::Cdna2 | Self::Cdna3)
    }
}

pub struct Settings {
    pub gpu: String,
    pub generation: Generation,
    /// Shuffles the order of waves and workgroups.
    pub seed: Option<u64>,
    pub checks_global_races: bool,
    /// The library that disassembles, in place of the runtime's.
    pub llvm: Option<String>,
    /// The file that gets a line for each launch.
    pub report: Option<PathBuf>,
}

pub static SETTINGS: LazyLock<Settings> =
    LazyLock::new(|| read().unwrap_or_else(|why| crate::stop(why)));

/// Blank is the same as unset.
fn variable(name: &str) -> Option<String> {
    let text = env::var_os(name)?.to_string_lossy().trim().to_owned();
    (!text.is_empty()).then_some(text)
}

fn read() -> Result<Settings> {
    let gpu = variable("MODEL_GPU").context("MODEL_GPU is unset: start with tools/model/run")?;
    let parse_seed = |text: String| {
        text.parse().with_context(|| format!("MODEL_SEED is {text:?}: set it to a whole number"))
    };
    let checks_global_races =
        match variable("MODEL_GLOBAL_RACES").map(|text| text.to_lowercase()).as_deref() {
            Some("on") => true,
            Some("off") | None => false,
            Some(other) => bail!("MODEL_GLOBAL_RACES is {other:?}: set it to on or off"),
        };
    Ok(Settings {
        checks_global_races,
        generation: Generation::of(&gpu)?,
        gpu,
        seed: variable("MODEL_SEED").map(parse_seed).transpose()?,
        llvm: variable("MODEL_LLVM"),
        report: variable("MODEL_REPORT").map(PathBuf::from),
    })
}
