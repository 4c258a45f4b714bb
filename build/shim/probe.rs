//! Quickly checks the compiler, its headers and one target, and explains how to fix a failure.

use std::path::Path;

use super::compile::run;
use super::install::INSTALL_ROCM;
use super::sources::include_folders;
use super::toolchain::Toolchain;
use crate::Result;

/// A name that the probe prints if the AMD runtime can load compressed code.
pub const LOADS_COMPRESSED_CODE: &str = "runtime_loads_compressed_code";
const FACTS: [&str; 3] = ["library_version =", "compiler_version =", LOADS_COMPRESSED_CODE];

fn first_error(log: &str) -> &str {
    let first = log.lines().find(|line| line.contains("error") || line.contains("fatal"));
    first.unwrap_or(log.trim())
}

/// The cause and the remedy of a failure that no choice of target would mend.
pub fn explain_broken(toolchain: &Toolchain, log: &str) -> String {
    let first = first_error(log);
    if first.contains("ROCm device library") {
        return "the compiler cannot find ROCm's device libraries: run `apt install rocm-device-libs`, or set HIP_DEVICE_LIB_PATH to the folder of ocml.bc".into();
    }
    if first.contains("'cmath'") || first.contains("<cmath>") {
        return "the compiler cannot find the C++ headers: run `apt install g++ libstdc++-N-dev`, where N is the highest version in /usr/lib/gcc/*/".into();
    }
    let compiler = toolchain.install.compiler.display();
    let variable = toolchain.platform.root_variables()[0];
    format!(
        "the GPU compiler does not work: install {compiler} again, or set {variable} to another install. It says: {first}"
    )
}

fn explain(toolchain: &Toolchain, target: &str, log: &str) -> String {
    if let Some((_, ours)) = log.split_once("rocprim-shim: ") {
        let ours = ours.split('"').next().unwrap_or(ours);
        return ours.replace("{install}", INSTALL_ROCM).replace("{target}", target);
    }
    if !first_error(log).contains(target.trim_start_matches("sm_")) {
        return explain_broken(toolchain, log);
    }
    let variable = toolchain.platform.target_variables()[0];
    format!(
        "this compiler does not know the GPU target {target}: correct {variable}, or install a release that supports it"
    )
}

/// Preprocesses the vendor's `probe.hpp` for `target`, and returns the statements that give facts about
/// the libraries and the host's compiler, such as their versions.
pub fn probe(toolchain: &Toolchain, target: &str) -> Result<String> {
    let header = Path::new(include_folders(toolchain.platform)[0]).join("probe.hpp");
    let output = run(toolchain.command(&[target.to_owned()]).arg("-E").arg(header))?;
    if !output.status.success() {
        return Err(explain(toolchain, target, &String::from_utf8_lossy(&output.stderr)).into());
    }
    let text = String::from_utf8_lossy(&output.stdout);
    // GCC puts the value of a library's macro on a line of its own, between markers.
    let source: String = text.lines().filter(|line| !line.starts_with('#')).collect();
    let statements = source.split_inclusive(';');
    Ok(statements.filter(|statement| FACTS.iter().any(|name| statement.contains(name))).collect())
}

/// Advice on running an unsupported GPU with the code of a supported target. The gfx103x GPUs share
/// one instruction set, and gfx1103 has the same instruction set as gfx1102.
pub fn override_advice(toolchain: &Toolchain, target: &str) -> Option<String> {
    let (stand_in, version) = match target {
        "gfx1032" | "gfx1033" | "gfx1034" | "gfx1035" | "gfx1036" => ("gfx1030", "10.3.0"),
        "gfx1103" => ("gfx1102", "11.0.2"),
        _ => return None,
    };
    probe(toolchain, stand_in).ok()?;
    Some(format!(
        "build with GPU_TARGETS={stand_in} and run with HSA_OVERRIDE_GFX_VERSION={version}"
    ))
}
