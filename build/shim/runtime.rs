//! Links the GPU runtime that the shim calls.

use std::path::{Path, PathBuf};

use super::settings::Platform;
use super::variable;
use crate::Result;

/// Where an install with no compiler is.
pub fn root(platform: Platform) -> Result<PathBuf> {
    for name in platform.root_variables() {
        if let Some(root) = variable(name)? {
            return Ok(root.into());
        }
    }
    Ok(if platform == Platform::Rocm { "/opt/rocm" } else { "/usr/local/cuda" }.into())
}

/// Debian and Fedora spread ROCm over `/usr`, where the compiler and the linker look by themselves.
pub fn is_system(root: &Path) -> bool {
    root == Path::new("/usr")
}

pub fn link(platform: Platform, root: &Path) {
    let folders = ["lib64", "lib"].map(|name| root.join(name));
    for folder in folders.iter().filter(|folder| folder.is_dir() && !is_system(root)) {
        println!("cargo::rustc-link-search=native={}", folder.display());
    }
    let libraries: &[&str] = match platform {
        Platform::Rocm => &["amdhip64", "stdc++"],
        Platform::Cuda => &["static:-bundle=cudart_static", "stdc++", "dl", "rt", "pthread"],
    };
    for library in libraries {
        println!("cargo::rustc-link-lib={library}");
    }
}
