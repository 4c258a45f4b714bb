//! Compiles `baselines/` with the compiler and the targets that the shim was built with.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;
use std::{env, fs, thread};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// The peers that come from packages of their own: the variable that names a peer's headers, and the
/// macro that its sources in `baselines/peers/` test. `ci/toolchains/peers` installs them.
const PEERS: [(&str, &str); 2] = [
    ("ROCPRIM_BENCH_NEWEST_CCCL", "WITH_NEWEST_CUB"),
    ("ROCPRIM_BENCH_FLASHINFER", "WITH_FLASHINFER"),
];

/// The flags for a source of a peer that is installed.
fn peer_flags(source: &Path) -> Result<Vec<String>> {
    let text = fs::read_to_string(source)?;
    let is_cuda = env::var("DEP_ROCPRIM_SHIM_PLATFORM")? == "cuda";
    let mut flags = Vec::new();
    for (variable, switch) in PEERS {
        println!("cargo::rerun-if-env-changed={variable}");
        if let Some(folder) = env::var(variable).ok().filter(|_| is_cuda && text.contains(switch)) {
            flags.extend([
                format!("-I{folder}"),
                "-Ibaselines/peers".into(),
                format!("-D{switch}"),
            ]);
        }
    }
    Ok(flags)
}

fn compiler() -> Result<Command> {
    let mut command = Command::new(env::var("DEP_ROCPRIM_SHIM_COMPILER")?);
    command.args(["-std=c++17", "-O3", "-DNDEBUG"]);
    command.args(env::var("DEP_ROCPRIM_SHIM_FLAGS")?.split(' '));
    for folder in env::var_os("DEP_ROCPRIM_SHIM_VENDOR_INCLUDE").iter().flat_map(env::split_paths) {
        command.arg("-isystem").arg(folder);
    }
    Ok(command)
}

fn files(folder: impl AsRef<Path>) -> Result<Vec<PathBuf>> {
    Ok(fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<_>>()?)
}

fn modified(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).and_then(|file| file.modified()).ok()
}

/// Cargo runs this script whenever the shim changes, so it keeps objects that are up to date.
fn compile(source: &Path) -> Result<PathBuf> {
    let object = Path::new(&env::var("OUT_DIR")?)
        .join(source.file_name().ok_or("no name")?)
        .with_extension("o");
    let mut command = compiler()?;
    command.args(peer_flags(source)?);
    if source.ends_with("programs.cpp") {
        let is_cuda = env::var("DEP_ROCPRIM_SHIM_PLATFORM")? == "cuda";
        command.arg(if is_cuda { "--fmad=false" } else { "-ffp-contract=off" });
    }
    command.arg("-c").arg(source).arg("-o").arg(&object);
    let (stamp, line) = (object.with_extension("command"), format!("{command:?}"));
    // The sources of the newest CUB include those of the installed one.
    let mut inputs =
        vec![source.to_owned(), "baselines/call.hpp".into(), "baselines/closures.hpp".into()];
    if source.starts_with("baselines/peers") {
        inputs.extend(files("baselines/nvidia")?);
    }
    if fs::read_to_string(&stamp).ok().as_ref() != Some(&line)
        || inputs.iter().any(|input| modified(input) > modified(&stamp))
    {
        if !command.status()?.success() {
            return Err(format!("{} did not compile", source.display()).into());
        }
        fs::write(stamp, line)?;
    }
    Ok(object)
}

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=baselines");
    println!("cargo::rustc-check-cfg=cfg(gpu)");
    if let Ok(folder) = env::var("DEP_ROCPRIM_RPATH") {
        println!("cargo::rustc-link-arg=-Wl,-rpath,{folder}");
    }
    // The shim is not built then, which lets a linter see the GPU cases with no toolchain.
    if env::var_os("DOCS_RS").is_some() {
        println!("cargo::rustc-cfg=gpu");
    }
    let Ok(platform) = env::var("DEP_ROCPRIM_SHIM_PLATFORM") else { return Ok(()) };
    let mut sources = files(if platform == "rocm" { "baselines/amd" } else { "baselines/nvidia" })?;
    sources.extend(files("baselines")?);
    sources.extend(files("baselines/peers")?);
    sources.retain(|path| path.extension().is_some_and(|ending| ending == "cpp"));
    let objects = thread::scope(|scope| {
        let workers: Vec<_> =
            sources.iter().map(|source| scope.spawn(|| compile(source))).collect();
        workers
            .into_iter()
            .map(|worker| worker.join().map_err(|_| "a worker panicked")?)
            .collect::<Result<Vec<_>>>()
    })?;
    cc::Build::new().objects(objects).try_compile("baselines")?;
    println!("cargo::rustc-cfg=gpu");
    Ok(())
}
