//! Finds hipcc or nvcc, and knows how to call it.

use std::path::{Path, PathBuf};
use std::process::Command;

use super::settings::{Platform, listed_targets};
use super::{runtime, variable};
use crate::Result;

pub struct Toolchain {
    pub platform: Platform,
    compiler: PathBuf,
    /// The folder that holds `bin`, `include` and `lib`.
    pub root: PathBuf,
}

/// The compiler under the first of `variables` that is set. A wrong one is an error, not skipped.
fn named_by(variables: &[&str], compiler: &str) -> Result<Option<PathBuf>> {
    for name in variables {
        if let Some(root) = variable(name)? {
            let path = Path::new(&root).join("bin").join(compiler);
            if !path.is_file() {
                return Err(format!("{name} is {root}, which has no bin/{compiler}: point it at the install, or unset it").into());
            }
            return Ok(Some(path));
        }
    }
    Ok(None)
}

fn installed(compiler: &str, folders: [&str; 2]) -> Option<PathBuf> {
    let usual = folders.map(|folder| Path::new(folder).join(compiler));
    which::which(compiler).ok().or_else(|| usual.into_iter().find(|path| path.is_file()))
}

fn find_hipcc() -> Result<PathBuf> {
    named_by(Platform::Rocm.root_variables(), "hipcc")?
        .or_else(|| installed("hipcc", ["/opt/rocm/bin", "/usr/bin"]))
        .ok_or_else(|| "hipcc was not found: install ROCm (Debian and Ubuntu: apt install hipcc librocprim-dev), or set ROCM_PATH".into())
}

fn find_nvcc() -> Result<PathBuf> {
    if let Some(path) = named_by(Platform::Cuda.root_variables(), "nvcc")? {
        return Ok(path);
    }
    if let Some(name) = variable("NVCC")? {
        return which::which(&name).map_err(|_| {
            format!("NVCC is {name}, which is not a program: point it at nvcc, or unset it").into()
        });
    }
    installed("nvcc", ["/usr/local/cuda/bin", "/opt/cuda/bin"])
        .ok_or_else(|| "nvcc was not found: install the CUDA 13 toolkit, or set CUDA_HOME".into())
}

impl Toolchain {
    pub fn find(platform: Platform) -> Result<Self> {
        let found = match platform {
            Platform::Rocm => find_hipcc()?,
            Platform::Cuda => find_nvcc()?,
        };
        // A link on the path leads to the real install. One to a launcher such as ccache does not.
        let real = found.canonicalize()?;
        let compiler = if real.file_name() == found.file_name() { real } else { found };
        println!("cargo::rerun-if-changed={}", compiler.display());
        let root = compiler.ancestors().nth(2).unwrap_or(Path::new("/")).to_owned();
        Ok(Self { platform, compiler, root })
    }

    pub fn gpus_present(&self) -> Vec<String> {
        let listers: [&[&str]; 2] = match self.platform {
            Platform::Rocm => [&["rocm_agent_enumerator"], &["amdgpu-arch"]],
            Platform::Cuda => [
                &["__nvcc_device_query"],
                &["nvidia-smi", "--query-gpu=compute_cap", "--format=csv,noheader"],
            ],
        };
        let list = |lister: &[&str]| {
            let beside = self.compiler.with_file_name(lister[0]);
            let program = if beside.is_file() { beside } else { lister[0].into() };
            let output = Command::new(program).args(&lister[1..]).output().ok()?;
            let targets = listed_targets(self.platform, &String::from_utf8_lossy(&output.stdout));
            (output.status.success() && !targets.is_empty()).then_some(targets)
        };
        listers.into_iter().find_map(list).unwrap_or_default()
    }

    /// The compiler with the flags of every file. It is optimised in every Cargo profile: without
    /// that, the kernels are six times larger and far slower.
    pub fn command(&self, targets: &[String]) -> Command {
        let mut command = Command::new(&self.compiler);
        command.args(["-std=c++17", "-O3", "-DNDEBUG"]);
        command.args(
            super::sources::include_folders(self.platform).map(|folder| format!("-I{folder}")),
        );
        match self.platform {
            Platform::Rocm => {
                command.args(["-x", "hip", "-fPIC", "-Wall", "-Wextra"]);
                // For gfx8 the default is to flush, and results would differ from other devices'.
                command.arg("-fno-gpu-flush-denormals-to-zero");
                command.args(targets.iter().map(|target| format!("--offload-arch={target}")));
                // Without these, hipcc may hand over to nvcc, and old ones go looking for a GPU.
                command.env("HIP_PLATFORM", "amd").env("HCC_AMDGPU_TARGET", targets.join(","));
                if runtime::is_system(&self.root) {
                    // Told that ROCm is in /usr, Debian's hipcc loses its device libraries.
                    command.env_remove("ROCM_PATH").env_remove("HIP_PATH");
                } else {
                    command.arg("-isystem").arg(self.root.join("include"));
                }
            }
            Platform::Cuda => {
                command.args(["-x", "cu", "-Xcompiler=-fPIC,-Wall", "--expt-relaxed-constexpr"]);
                command.args(["-Xfatbin=-compress-all", "-DCCCL_DISABLE_NVTX"]);
                for (i, target) in targets.iter().enumerate() {
                    let ptx = target.replace("sm", "compute");
                    command.arg(format!("-gencode=arch={ptx},code={target}"));
                    if i + 1 == targets.len() {
                        command.arg(format!("-gencode=arch={ptx},code={ptx}"));
                    }
                }
            }
        }
        command
    }

    /// Tells the build scripts of dependents, which may have kernels of their own.
    pub fn describe(&self, targets: &[String]) {
        let platform = if self.platform == Platform::Rocm { "rocm" } else { "cuda" };
        println!("cargo::metadata=platform={platform}");
        println!("cargo::metadata=compiler={}", self.compiler.display());
        println!("cargo::metadata=targets={}", targets.join(" "));
        let (common, each): (_, fn(&String) -> String) = match self.platform {
            Platform::Rocm => ("-x hip -fPIC", |target| format!("--offload-arch={target}")),
            Platform::Cuda => ("-x cu -Xcompiler=-fPIC -Xfatbin=-compress-all", |target| {
                format!("-gencode=arch={0},code=[{target},{0}]", target.replace("sm", "compute"))
            }),
        };
        println!(
            "cargo::metadata=flags={common} {}",
            targets.iter().map(each).collect::<Vec<_>>().join(" ")
        );
    }
}
