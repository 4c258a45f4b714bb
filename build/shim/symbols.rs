//! Renames the symbols in one vendor's objects, which make up that vendor's half of the library.
//!
//! Both halves are compiled from the same source, so they define the same names. A program's own
//! kernels may also instantiate the same vendor templates, with other settings. So each half gets
//! names of its own, and `shim/dispatch/` defines the public ones. AMD's half also has its calls of
//! the HIP runtime redirected, so that the runtime can be loaded late.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::compile::run;
use super::settings::Platform;
use super::variable;
use crate::Result;

/// What `shim/dispatch/hip_registration.c` defines. Every other import gets a jump in
/// `hip_imports.S`.
const REGISTRATION: [&str; 3] =
    ["__hipRegisterFatBinary", "__hipRegisterFunction", "__hipUnregisterFatBinary"];

/// One vendor's half of the library.
pub struct Half {
    pub platform: Platform,
    pub objects: Vec<PathBuf>,
    /// The functions of the HIP runtime that need a jump.
    pub hip_imports: Vec<String>,
}

/// Runs a program of binutils, and returns its output. A variable such as `OBJCOPY` may name
/// another program.
fn run_tool(
    name: &str,
    add_arguments: impl FnOnce(&mut Command) -> &mut Command,
) -> Result<String> {
    let program = variable(&name.to_uppercase())?.unwrap_or(name.into());
    let output = run(add_arguments(&mut Command::new(&program)))
        .map_err(|error| format!("{error}: run `apt install binutils`"))?;
    if !output.status.success() {
        return Err(format!("{program} failed: {}", String::from_utf8_lossy(&output.stderr)).into());
    }
    Ok(String::from_utf8(output.stdout)?)
}

/// Writes renamed copies of the objects to `folder`.
pub fn rename(platform: Platform, objects: &[PathBuf], folder: &Path) -> Result<Half> {
    let list = |which| run_tool("nm", |nm| nm.args(["--portability", which]).args(objects));
    // A line starts with the symbol's name. No name matches the lines that only name an object.
    let names = |listing: &str| -> Vec<String> {
        listing.lines().filter_map(|line| Some(line.split_once(' ')?.0.to_owned())).collect()
    };

    let vendor = platform.feature();
    let mut new_names = BTreeMap::new();
    for name in names(&list("--defined-only")?) {
        if name.starts_with("_Z") {
            // A debugger can still demangle a C++ name with such a suffix.
            new_names.insert(name.clone(), format!("{name}.{vendor}"));
        } else if name.starts_with("rocprim_shim_") {
            new_names.insert(name.clone(), format!("{name}_{vendor}"));
        }
    }
    let mut hip_imports = Vec::new();
    for name in names(&list("--undefined-only")?) {
        if name.starts_with("hip") || (name.starts_with("__hip") && !name.starts_with("__hip_")) {
            let is_new = new_names.insert(name.clone(), format!("rocprim_late_{name}")).is_none();
            if !is_new || REGISTRATION.contains(&name.as_str()) {
                continue;
            }
            // A constructor would make such a call before the runtime is loaded.
            if name.starts_with("__hipRegister") {
                return Err(format!(
                    "the shim calls {name}, which hip_registration.c does not define"
                )
                .into());
            }
            hip_imports.push(name);
        }
    }

    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    fs::create_dir(folder)?;
    let table = folder.join("names.txt");
    fs::write(
        &table,
        new_names.iter().map(|(old, new)| format!("{old} {new}\n")).collect::<String>(),
    )?;
    let rename_in = |object: &PathBuf| {
        let copy = folder.join(object.file_name().unwrap_or_default());
        run_tool("objcopy", |objcopy| {
            objcopy.arg("--redefine-syms").args([&table, object, &copy])
        })?;
        Ok(copy)
    };
    Ok(Half {
        platform,
        objects: objects.iter().map(rename_in).collect::<Result<_>>()?,
        hip_imports,
    })
}
