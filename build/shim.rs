//! Builds the shim: chooses the toolchains, the targets and the types, compiles, and links.

mod archive;
mod compile;
mod install;
mod parallel;
mod prebuilt;
mod probe;
mod runtime;
mod settings;
mod sources;
mod symbols;
mod targets;
mod toolchain;

use std::env;
use std::path::PathBuf;

use crate::Result;
use settings::Platform;
use toolchain::Toolchain;

/// Reads and trims an environment variable, and tells Cargo to rerun the build if it changes. A
/// blank value counts as unset.
fn variable(name: &str) -> Result<Option<String>> {
    println!("cargo::rerun-if-env-changed={name}");
    match env::var(name) {
        Ok(text) => Ok(Some(text.trim().to_owned()).filter(|text| !text.is_empty())),
        Err(env::VarError::NotPresent) => Ok(None),
        Err(error) => Err(format!("{name}: {error}").into()),
    }
}

/// A toolchain for each vendor that the build is for, with AMD's first.
fn choose_toolchains() -> Result<Vec<Toolchain>> {
    let only = |platform| Ok(vec![Toolchain::find(platform)?]);
    if !cfg!(feature = "cuda") {
        return only(Platform::Rocm);
    }
    if !cfg!(feature = "rocm") {
        return only(Platform::Cuda);
    }
    if let Some(name) = variable("HIP_PLATFORM")? {
        return only(settings::parse_platform(&name)?);
    }
    match [Platform::Rocm, Platform::Cuda].map(Toolchain::find) {
        [Ok(rocm), Ok(cuda)] => Ok(vec![rocm, cuda]),
        [Err(no_rocm), Err(no_cuda)] => Err(format!("{no_rocm}\n{no_cuda}").into()),
        [Ok(found), Err(why)] | [Err(why), Ok(found)] => {
            let feature = found.platform.feature();
            targets::tell(&format!("this build has only the `{feature}` back end, since {why}"));
            Ok(vec![found])
        }
    }
}

pub fn build() -> Result<()> {
    let system = env::var("CARGO_CFG_TARGET_OS")?;
    if system != "linux" {
        return Err(format!("the GPU back ends build on Linux, not {system}: drop the feature to use the host back end").into());
    }
    if let Some(folder) = variable("ROCPRIM_SHIM_LIB_DIR")? {
        for platform in prebuilt::link(folder.as_ref())? {
            runtime::link(platform, &runtime::prefixes(platform)?)?;
        }
        return Ok(());
    }
    let types = match variable("ROCPRIM_TYPES")? {
        Some(text) => {
            settings::parse_types(&text).map_err(|why| format!("ROCPRIM_TYPES: {why}"))?
        }
        None => settings::ALL_TYPES,
    };
    // Every check comes before the first long compile.
    let mut builds = Vec::new();
    for toolchain in choose_toolchains()? {
        let targets = targets::choose(&toolchain)?;
        runtime::link(toolchain.platform, &toolchain.install.prefixes)?;
        builds.push((toolchain, targets));
    }
    let out_dir = PathBuf::from(env::var("OUT_DIR")?);
    let cache = match variable("ROCPRIM_OBJECT_CACHE")? {
        Some(folder) => PathBuf::from(folder),
        None => out_dir.join("objects"),
    };
    if cache.is_relative() {
        return Err("ROCPRIM_OBJECT_CACHE must be an absolute path".into());
    }

    let mut halves = Vec::new();
    for (toolchain, targets) in &builds {
        let platform = toolchain.platform;
        let units = sources::units(platform, &targets.names, types)?;
        let objects = compile::compile(toolchain, targets, &units, &cache)?;
        halves.push(symbols::rename(platform, &objects, &out_dir.join(platform.feature()))?);
    }
    let (first, targets) = &builds[0];
    archive::create(&halves, runtime::hip_folder(&first.install.prefixes).as_deref())?;
    first.describe(&targets.names)
}
