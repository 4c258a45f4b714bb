//! Builds the shim: chooses the toolchain, the targets and the types, compiles, and links.

mod compile;
mod prebuilt;
mod runtime;
mod settings;
mod sources;
mod toolchain;

use std::env;
use std::path::PathBuf;

use crate::Result;
use settings::Platform;
use toolchain::Toolchain;

/// A variable that the build depends on, trimmed. Blank is the same as unset.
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

fn choose_targets(toolchain: &Toolchain) -> Result<Vec<String>> {
    let platform = toolchain.platform;
    for name in platform.target_variables() {
        if let Some(text) = variable(name)? {
            let present = || toolchain.gpus_present();
            return Ok(settings::parse_targets(platform, &text, present)
                .map_err(|why| format!("{name}: {why}"))?);
        }
    }
    let present = toolchain.gpus_present();
    if !present.is_empty() {
        return Ok(present);
    }
    let (target, name) = (platform.default_target(), platform.target_variables()[0]);
    println!(
        "cargo::warning=no GPU was found, so this build is for {target}: set {name} to choose"
    );
    Ok(vec![target.to_owned()])
}

pub fn build() -> Result<()> {
    let system = env::var("CARGO_CFG_TARGET_OS")?;
    if system != "linux" {
        return Err(format!("the GPU back ends build on Linux, not {system}: drop the feature to use the host back end").into());
    }
    if let Some(folder) = variable("ROCPRIM_SHIM_LIB_DIR")? {
        let platform = prebuilt::link(folder.as_ref())?;
        let root = Toolchain::find(platform)
            .map(|found| found.root)
            .or_else(|_| runtime::root(platform))?;
        runtime::link(platform, &root);
        return Ok(());
    }
    let types = match variable("ROCPRIM_TYPES")? {
        Some(text) => {
            settings::parse_types(&text).map_err(|why| format!("ROCPRIM_TYPES: {why}"))?
        }
        None => settings::ALL_TYPES,
    };
    let toolchain = choose_toolchain()?;
    let targets = choose_targets(&toolchain)?;
    let cache = match variable("ROCPRIM_OBJECT_CACHE")? {
        Some(folder) => PathBuf::from(folder),
        None => PathBuf::from(env::var("OUT_DIR")?).join("objects"),
    };
    if cache.is_relative() {
        return Err("ROCPRIM_OBJECT_CACHE must be an absolute path".into());
    }

    let units = sources::units(toolchain.platform, &targets, types)?;
    let objects = compile::compile(&toolchain, &targets, &units, &cache)?;
    cc::Build::new().objects(objects).try_compile("rocprim_shim")?;
    runtime::link(toolchain.platform, &toolchain.root);
    toolchain.describe(&targets);
    Ok(())
}
