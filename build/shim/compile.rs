//! Compiles the translation units in parallel, into a cache. An object's name is a hash of its
//! compiler, flags and sources.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::{self, Command, Output};

use super::parallel;
use super::probe::{LOADS_COMPRESSED_CODE, explain_broken};
use super::sources::Unit;
use super::targets::Targets;
use super::toolchain::Toolchain;
use crate::Result;

pub fn run(command: &mut Command) -> Result<Output> {
    let program = Path::new(command.get_program()).display().to_string();
    Ok(command.output().map_err(|error| format!("{program} could not be run: {error}"))?)
}

fn compile_unit(
    mut command: Command,
    compiler: &str,
    unit: &Unit,
    cache: &Path,
) -> Result<PathBuf> {
    let (last, others) = unit.sources.split_last().expect("a unit has a source");
    for source in others {
        command.arg("-include").arg(source);
    }
    command.args(&unit.defines).arg("-c").arg(last);
    let mut hasher = DefaultHasher::new();
    (compiler, format!("{command:?}"), &unit.texts).hash(&mut hasher);
    let stem = unit.folder().file_name().unwrap_or_default().to_string_lossy();
    let object = cache.join(format!("{stem}-{:016x}.o", hasher.finish()));
    let log_file = object.with_extension("log");

    if !(object.is_file() && log_file.is_file()) {
        // Several builds may share the cache, so an object gets its final name only once it is
        // complete.
        let partial = object.with_extension(format!("{}.partial.o", process::id()));
        let output = run(command.arg("-o").arg(&partial))?;
        let log = String::from_utf8_lossy(&output.stderr);
        if !output.status.success() {
            eprintln!("{command:?}\n{log}");
            let errors: Vec<&str> =
                log.lines().filter(|line| line.contains("error")).take(5).collect();
            let folder = unit.folder().display();
            return Err(format!(
                "{folder} did not compile ({}); `cargo build -vv` shows all:\n{}",
                output.status,
                errors.join("\n")
            )
            .into());
        }
        fs::write(&log_file, &*log)?;
        fs::rename(partial, &object)?;
    }
    for line in fs::read_to_string(log_file)?.lines() {
        if line.trim_start_matches("./").starts_with("shim/") && line.contains("warning") {
            println!("cargo::warning={line}");
        }
    }
    Ok(object)
}

pub fn compile(
    toolchain: &Toolchain,
    targets: &Targets,
    units: &[Unit],
    cache: &Path,
) -> Result<Vec<PathBuf>> {
    let may_compress = targets.library_facts.contains(LOADS_COMPRESSED_CODE);
    let mut compiler = targets.library_facts.clone();
    let targets = &targets.names;
    compiler += &String::from_utf8_lossy(&run(toolchain.command(targets).arg("--version"))?.stdout);
    // The compilers read extra flags from these variables, so the variables are part of the hash.
    for name in
        ["HIPCC_COMPILE_FLAGS_APPEND", "NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "NVCC_CCBIN"]
    {
        compiler += &format!("{:?}", super::variable(name)?);
    }
    fs::create_dir_all(cache).map_err(|error| format!("{}: {error}", cache.display()))?;

    let compile_one = |unit: &Unit, is_compressed: bool| {
        let mut command = toolchain.command(targets);
        if is_compressed {
            // A runtime reads only the formats of its own day, and a compiler may be newer than the
            // runtime.
            command.arg("--offload-compress").env("COMPRESSED_BUNDLE_FORMAT_VERSION", "2");
        }
        compile_unit(command, &compiler, unit, cache)
    };
    // Compile a unit with one small kernel first. The probe only preprocesses, so a missing
    // assembler or linker would otherwise show only minutes into the first real unit.
    let trial = Unit::read(toolchain.platform, vec!["shim/trial.cpp".into()])?;
    let is_compressed = may_compress && compile_one(&trial, true).is_ok();
    compile_one(&trial, is_compressed)
        .map_err(|error| explain_broken(toolchain, &error.to_string()))?;

    let mut objects = parallel::try_map(units, |unit| compile_one(unit, is_compressed))?;
    objects.sort();
    Ok(objects)
}
