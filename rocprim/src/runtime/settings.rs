//! Settings that come from environment variables.

use std::env;
use std::path::{self, Path, PathBuf};

use crate::{Error, Result};

/// Parses a word for on or off. Blank text gives `default`, and any other text gives `None`.
fn parse_switch(text: &str, default: bool) -> Option<bool> {
    match text.trim().to_ascii_lowercase().as_str() {
        "" => Some(default),
        "on" | "1" | "true" | "yes" => Some(true),
        "off" | "0" | "false" | "no" => Some(false),
        _ => None,
    }
}

pub(super) fn read_switch(variable: &str, default: bool) -> Result<bool> {
    let text = env::var_os(variable).unwrap_or_default();
    parse_switch(&text.to_string_lossy(), default).ok_or_else(|| {
        Error::InvalidArgument(format!("{variable} is {text:?}: set it to on or off"))
    })
}

/// Where to keep something that outlives the process.
pub(crate) enum Place {
    /// In the [`cache_folder`].
    Default,
    Named(PathBuf),
    Off,
}

impl Place {
    /// Reads a variable that holds a path, or a word for on or off.
    pub fn from_variable(variable: &str) -> Self {
        let value = env::var_os(variable).unwrap_or_default();
        let path = value.to_str().map_or(Path::new(&value), |text| Path::new(text.trim()));
        match parse_switch(&path.to_string_lossy(), true) {
            Some(true) => Self::Default,
            Some(false) => Self::Off,
            // The program may change its working directory later.
            None => path::absolute(path).map_or(Self::Off, Self::Named),
        }
    }
}

/// This crate's folder within the user's cache folder, if the user has one. The folder need not
/// exist.
pub(crate) fn cache_folder() -> Option<PathBuf> {
    Some(dirs::cache_dir()?.join("rocprim"))
}
