//! Builds the shim: chooses the toolchain, the targets and the types, compiles, and links.

mod compile;
mod install;
mod parallel;
mod prebuilt;
mod probe;
mod runtime;
mod settings;
mod sources;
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

fn choose_toolchain() -> Result<Toolchain> {
    if !cfg!(feature = "cuda") {
        return Toolchain::find(Platform::Rocm);
    }
    if !cfg!(feature = "rocm") {
        return Toolchain::find(Platform::Cuda);
    }
    if let Some(name) = variable("HIP_PLATFORM")? {
        return Toolchain::find(settings::parse_platform(&name)?);
    }
    Toolchain::find(Platform::Rocm).or_else(|no_rocm| {
        Toolchain::find(Platform::Cuda).map_err(|no_cuda| format!("{no_rocm}\n{no_cuda}").into())
    })
}

pub fn build() -> Result<()> {
    let system = env::var("CARGO_CFG_TARGET_OS")?;
    if system != "linux" {
        return Err(format!("the GPU back ends build on Linux, not {system}: drop the feature to use the host back end").into());
    }
    if let Some(folder) = variable("ROCPRIM_SHIM_LIB_DIR")? {
        let platform = prebuilt::link(folder.as_ref())?;
        runtime::link(platform, &runtime::prefixes(platform)?);
        return Ok(());
    }
    let types = match variable("ROCPRIM_TYPES")? {
        Some(text) => {
            settings::parse_types(&text).map_err(|why| format!("ROCPRIM_TYPES: {why}"))?
        }
        None => settings::ALL_TYPES,
    };
    let toolchain = choose_toolchain()?;
    let (platform, prefixes) = (toolchain.platform, &toolchain.install.prefixes);
    let targets = targets::choose(&toolchain)?;
    runtime::check(platform, prefixes)?;
    let cache = match variable("ROCPRIM_OBJECT_CACHE")? {
        Some(folder) => PathBuf::from(folder),
        None => PathBuf::from(env::var("OUT_DIR")?).join("objects"),
    };
    if cache.is_relative() {
        return Err("ROCPRIM_OBJECT_CACHE must be an absolute path".into());
    }

    let units = sources::units(platform, &targets.names, types)?;
    let objects = compile::compile(&toolchain, &targets, &units, &cache)?;
    cc::Build::new().objects(objects).try_compile("rocprim_shim")?;
    runtime::link(platform, prefixes);
    toolchain.describe(&targets.names)
}
