//! Environment variables that are on or off.

use std::env;

use crate::{Error, Result};

/// Parses a word for on or off. Blank text gives `default`, and any other text gives `None`.
pub(super) fn parse_switch(text: &str, default: bool) -> Option<bool> {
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
