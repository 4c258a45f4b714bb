//! Links the libraries that the shim calls, and finds the folder of the HIP runtime.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use super::install::{self, Install};
use super::settings::Platform;
use crate::Result;

/// The prefixes that may hold the runtime. This works even for an install with no compiler.
pub fn prefixes(platform: Platform) -> Result<Vec<PathBuf>> {
    if let Ok(install) = Install::find(platform) {
        return Ok(install.prefixes);
    }
    let usual = if platform == Platform::Rocm { "/opt/rocm" } else { "/usr/local/cuda" };
    Ok(vec![install::named_prefix(platform)?.map_or(usual.into(), |(_, prefix)| prefix)])
}

fn library_folders(prefixes: &[PathBuf]) -> impl Iterator<Item = PathBuf> {
    prefixes
        .iter()
        .filter(|prefix| !install::is_system(prefix))
        .flat_map(|prefix| ["lib64", "lib"].map(|name| prefix.join(name)))
        .filter(|folder| folder.is_dir())
}

/// The shim loads the HIP runtime late, and makes no reference to `amdhip64`. The linker drops a
/// library that nothing refers to, so only a program with HIP calls or kernels of its own comes to
/// depend on that one.
fn libraries(platform: Platform) -> &'static [&'static str] {
    match platform {
        Platform::Rocm => &["amdhip64", "stdc++", "dl", "pthread"],
        Platform::Cuda => &["static:-bundle=cudart_static", "stdc++", "dl", "rt", "pthread"],
    }
}

/// Links an empty program to the runtime, and returns the linker's messages. The linker runs as it
/// will for the real program, so it sees the folders that `LIBRARY_PATH` or `RUSTFLAGS` add.
fn trial_link(platform: Platform, prefixes: &[PathBuf]) -> Result<String> {
    let folder = PathBuf::from(env::var("OUT_DIR")?);
    let source = folder.join("trial_link.rs");
    fs::write(&source, "fn main() {}")?;
    let mut command = Command::new(env::var("RUSTC")?);
    command.arg(source).arg("--out-dir").arg(folder);
    command.args(["--cap-lints=allow", "--target", &env::var("TARGET")?]);
    command.args(env::var("CARGO_ENCODED_RUSTFLAGS")?.split_terminator('\x1f'));
    if let Ok(linker) = env::var("RUSTC_LINKER") {
        command.arg(format!("-Clinker={linker}"));
    }
    for folder in library_folders(prefixes) {
        command.arg(format!("-Lnative={}", folder.display()));
    }
    command.args(libraries(platform).iter().map(|library| format!("-l{library}")));
    Ok(String::from_utf8_lossy(&command.output()?.stderr).into_owned())
}

/// The folder of the HIP runtime, unless it is a system folder. AMD's packages do not register
/// their folder with the dynamic loader.
pub fn hip_folder(prefixes: &[PathBuf]) -> Option<PathBuf> {
    let folder = library_folders(prefixes).find(|folder| folder.join("libamdhip64.so").exists())?;
    // Prefer this symbolic link. An upgrade removes the versioned folder, but keeps the link.
    let lasting = Path::new("/opt/rocm/lib");
    let is_same = lasting.canonicalize().ok() == folder.canonicalize().ok();
    Some(if is_same { lasting.to_owned() } else { folder })
}

/// Tells Cargo what to link. A missing library is an error here, so that it does not show only
/// after the shim's long compile.
pub fn link(platform: Platform, prefixes: &[PathBuf]) -> Result<()> {
    let log = trial_link(platform, prefixes)?;
    // The wording of GNU ld and gold, then of lld, then of mold.
    let is_missing = |name: &str| {
        ["cannot find -l", "unable to find library -l", "library not found: "]
            .iter()
            .any(|words| log.contains(&format!("{words}{name}")))
    };
    if is_missing("cudart_static") {
        let prefix = prefixes[0].display();
        return Err(format!("libcudart_static.a is not in {prefix}, nor known to the linker: set CUDA_HOME to the install that has it, or install the CUDA toolkit's cuda-cudart-dev package").into());
    }
    if is_missing("stdc++") {
        return Err("the linker cannot find libstdc++: run `apt install g++`".into());
    }

    for folder in library_folders(prefixes) {
        println!("cargo::rustc-link-search=native={}", folder.display());
    }
    for library in libraries(platform).iter().filter(|library| !is_missing(library)) {
        println!("cargo::rustc-link-lib={library}");
    }
    if let (Platform::Rocm, Some(folder)) = (platform, hip_folder(prefixes)) {
        // For a program that calls HIP itself, and so needs the runtime when it starts.
        println!("cargo::metadata=rpath={}", folder.display());
    }
    Ok(())
}
