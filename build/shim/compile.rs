//! Compiles the units in parallel, into a cache in which an object is named by all that made it.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::{self, Command, Output};
use std::sync::Mutex;
use std::{env, thread};

use super::probe::explain_broken;
use super::sources::{self, Unit};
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
    command.args(&unit.defines).arg("-c").arg(&unit.source);
    let mut hasher = DefaultHasher::new();
    (compiler, format!("{command:?}"), &unit.texts).hash(&mut hasher);
    let stem = unit.source.file_stem().unwrap_or_default().to_string_lossy();
    let object = cache.join(format!("{stem}-{:016x}.o", hasher.finish()));
    let log_file = object.with_extension("log");

    if !(object.is_file() && log_file.is_file()) {
        // Builds may share the cache, so an object takes its name only once it is whole.
        let partial = object.with_extension(format!("{}.partial.o", process::id()));
        let output = run(command.arg("-o").arg(&partial))?;
        let log = String::from_utf8_lossy(&output.stderr);
        if !output.status.success() {
            eprintln!("{command:?}\n{log}");
            let errors: Vec<&str> =
                log.lines().filter(|line| line.contains("error")).take(5).collect();
            let source = unit.source.display();
            return Err(format!(
                "{source} did not compile ({}); `cargo build -vv` shows all:\n{}",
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
    let mut compiler = targets.library_versions.clone();
    let targets = &targets.names;
    compiler += &String::from_utf8_lossy(&run(toolchain.command(targets).arg("--version"))?.stdout);
    // The compilers add these to their flags.
    for name in
        ["HIPCC_COMPILE_FLAGS_APPEND", "NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "NVCC_CCBIN"]
    {
        compiler += &format!("{:?}", super::variable(name)?);
    }
    fs::create_dir_all(cache).map_err(|error| format!("{}: {error}", cache.display()))?;

    // The probe only preprocesses. A missing assembler or linker would show minutes into the first unit.
    let trial = sources::trial_unit(toolchain.platform)?;
    if let Err(error) = compile_unit(toolchain.command(targets), &compiler, &trial, cache) {
        return Err(explain_broken(toolchain, &error.to_string()).into());
    }

    let queue = Mutex::new(units.iter());
    let next = || queue.lock().ok()?.next();
    let work = || -> Result<Vec<PathBuf>> {
        let compiled = std::iter::from_fn(next)
            .map(|unit| compile_unit(toolchain.command(targets), &compiler, unit, cache))
            .collect();
        // After a failure, the other workers stop too.
        while next().is_some() {}
        compiled
    };
    let jobs: usize = env::var("NUM_JOBS")?.parse()?;
    let mut objects = Vec::new();
    thread::scope(|scope| -> Result<()> {
        let workers: Vec<_> = (0..jobs.min(units.len())).map(|_| scope.spawn(work)).collect();
        for worker in workers {
            objects.extend(worker.join().map_err(|_| "a compile worker panicked")??);
        }
        Ok(())
    })?;
    objects.sort();
    Ok(objects)
}
