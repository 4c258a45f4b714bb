//! Finds the GPU compiler, and the prefixes that hold its headers and libraries.

use std::path::{self, Path, PathBuf};
use std::process::Command;

use super::settings::Platform;
use super::variable;
use crate::Result;

pub const INSTALL_ROCM: &str = "run `apt install hipcc librocprim-dev libamdhip64-dev` for Debian's or Ubuntu's packages, or `apt install amdrocm-core-sdk` for AMD's (up to ROCm 7.2: hip-dev and rocprim-dev)";

/// Where a ROCm prefix may have a compiler. AMD is retiring hipcc, which only wraps amdclang++.
const ROCM_COMPILERS: [&str; 4] =
    ["bin/hipcc", "bin/amdclang++", "lib/llvm/bin/amdclang++", "llvm/bin/amdclang++"];
const ROCM_PREFIXES: [&str; 3] = ["/opt/rocm", "/opt/rocm/core", "/usr"];

pub struct Install {
    pub compiler: PathBuf,
    /// The folders that hold `include` and `lib`. The last is the compiler's prefix. An earlier
    /// prefix is one that the user named. On NixOS and Spack, the named prefix joins packages that
    /// each have their own prefix.
    pub prefixes: Vec<PathBuf>,
}

/// Whether the prefix is `/usr`. Debian and Fedora install ROCm there, where the compiler and the
/// linker search by default.
pub fn is_system(prefix: &Path) -> bool {
    prefix.canonicalize().is_ok_and(|real| real == Path::new("/usr"))
}

pub fn is_amdclang(compiler: &Path) -> bool {
    compiler.ends_with("amdclang++")
}

/// The first of the platform's variables that is set, and the folder that it names.
pub fn named_prefix(platform: Platform) -> Result<Option<(&'static str, PathBuf)>> {
    for name in platform.root_variables() {
        if let Some(folder) = variable(name)? {
            return Ok(Some((name, path::absolute(folder)?)));
        }
    }
    Ok(None)
}

fn first_in(prefix: &Path, programs: &[&str]) -> Option<PathBuf> {
    programs.iter().map(|program| prefix.join(program)).find(|path| path.is_file())
}

/// The compiler in a prefix that `variable` named. If the prefix has no compiler, that is an error,
/// and no other prefix is tried.
fn compiler_in(prefix: &Path, programs: &[&str], variable: &str) -> Result<PathBuf> {
    let (folder, wanted) = (prefix.display(), programs[0]);
    first_in(prefix, programs).ok_or_else(|| {
        format!(
            "{variable} is {folder}, which has no {wanted}: point it at the install, or unset it"
        )
        .into()
    })
}

/// The program `name` on the path, or else one of `programs` in one of `prefixes`.
fn installed(name: &str, prefixes: &[&str], programs: &[&str]) -> Option<PathBuf> {
    let in_usual_place = || prefixes.iter().find_map(|prefix| first_in(prefix.as_ref(), programs));
    which::which(name).ok().or_else(in_usual_place)
}

/// The prefix of a program in `bin`, or in the `bin` of ROCm's own LLVM.
fn prefix_of(program: &Path) -> PathBuf {
    let above_bin = program.ancestors().nth(2).unwrap_or(Path::new("/"));
    let levels = match is_amdclang(program) || program.ends_with("amdllvm") {
        true if above_bin.ends_with("lib/llvm") => 2,
        true if above_bin.ends_with("llvm") => 1,
        _ => 0,
    };
    above_bin.ancestors().nth(levels).unwrap_or(above_bin).to_owned()
}

/// The real prefix, if the compiler comes from AMD's Python wheels. In the wheels, the programs on
/// the path are only launchers. The `rocm-sdk` tool beside them reports where the real install is.
fn wheel_prefix(compiler: &Path) -> Result<Option<PathBuf>> {
    let tool = compiler.with_file_name("rocm-sdk");
    if !tool.is_file() {
        return Ok(None);
    }
    let refuse = |why: &str| {
        format!(
            "`{} path --root` failed: run `pip install 'rocm[devel]'` with the index that ROCm's other wheels came from, or set ROCM_PATH to another install. It says: {}",
            tool.display(),
            why.lines().next().unwrap_or("nothing")
        )
    };
    let output = Command::new(&tool).args(["path", "--root"]).output();
    let output = output.map_err(|error| refuse(&error.to_string()))?;
    match String::from_utf8_lossy(&output.stdout).lines().last() {
        Some(folder) if output.status.success() => Ok(Some(folder.into())),
        _ => Err(refuse(&String::from_utf8_lossy(&output.stderr)).into()),
    }
}

impl Install {
    pub fn find(platform: Platform) -> Result<Self> {
        let install = match platform {
            Platform::Rocm => Self::find_rocm()?,
            Platform::Cuda => Self::find_cuda()?,
        };
        println!("cargo::rerun-if-changed={}", install.compiler.display());
        Ok(install)
    }

    /// The install that a compiler belongs to. A symbolic link is followed to the real install,
    /// unless its target is a launcher such as ccache.
    fn of_compiler(found: PathBuf) -> Result<Self> {
        let real = found.canonicalize()?;
        if real.file_name() == found.file_name() {
            return Ok(Self { prefixes: vec![prefix_of(&real)], compiler: real });
        }
        // amdclang++ is a link to amdllvm, but must still be called as amdclang++.
        let prefix = prefix_of(if real.ends_with("amdllvm") { &real } else { &found });
        Ok(Self { compiler: found, prefixes: vec![prefix] })
    }

    fn in_rocm_prefix(prefix: PathBuf, named_by: &str) -> Result<Self> {
        let mut install = Self::of_compiler(compiler_in(&prefix, &ROCM_COMPILERS, named_by)?)?;
        // If the named prefix and the compiler's prefix are the same folder, keep the user's name
        // for it, which stays valid after an upgrade.
        let real = prefix.canonicalize()?;
        install.prefixes.retain(|other| other.canonicalize().is_ok_and(|other| other != real));
        install.prefixes.insert(0, prefix);
        Ok(install)
    }

    fn find_rocm() -> Result<Self> {
        let install = match named_prefix(Platform::Rocm)? {
            Some((variable, prefix)) => Self::in_rocm_prefix(prefix, variable)?,
            None => {
                let (hipcc, amdclang) = ROCM_COMPILERS.split_at(1);
                let found = installed("hipcc", &ROCM_PREFIXES, hipcc)
                    .or_else(|| installed("amdclang++", &ROCM_PREFIXES, amdclang));
                Self::of_compiler(found.ok_or(format!(
                    "hipcc was not found, nor amdclang++: set ROCM_PATH, or {INSTALL_ROCM}"
                ))?)?
            }
        };
        match wheel_prefix(&install.compiler)? {
            Some(prefix) => Self::in_rocm_prefix(prefix, "`rocm-sdk path --root`"),
            None => Ok(install),
        }
    }

    fn find_cuda() -> Result<Self> {
        let found = if let Some((variable, prefix)) = named_prefix(Platform::Cuda)? {
            compiler_in(&prefix, &["bin/nvcc"], variable)?
        } else if let Some(name) = variable("NVCC")? {
            which::which(&name).map_err(|_| {
                format!("NVCC is {name}, which is not a program: point it at nvcc, or unset it")
            })?
        } else {
            installed("nvcc", &["/usr/local/cuda", "/opt/cuda"], &["bin/nvcc"])
                .ok_or("nvcc was not found: install the CUDA 13 toolkit, or set CUDA_HOME")?
        };
        Self::of_compiler(found)
    }
}
