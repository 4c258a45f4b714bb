//! The command lines of hipcc, amdclang++ and nvcc.

use std::env;
use std::path::PathBuf;
use std::process::Command;

use super::install::{self, Install};
use super::settings::{Platform, listed_targets};
use crate::Result;

pub struct Toolchain {
    pub platform: Platform,
    pub install: Install,
}

impl Toolchain {
    pub fn find(platform: Platform) -> Result<Self> {
        Ok(Self { platform, install: Install::find(platform)? })
    }

    pub fn gpus_present(&self) -> Vec<String> {
        let listers: &[&[&str]] = match self.platform {
            Platform::Rocm => &[&["rocm_agent_enumerator"], &["amdgpu-arch"], &["offload-arch"]],
            Platform::Cuda => &[
                &["__nvcc_device_query"],
                &["nvidia-smi", "--query-gpu=compute_cap", "--format=csv,noheader"],
            ],
        };
        let list = |lister: &&[&str]| {
            let in_install = self.install.prefixes.iter().flat_map(|prefix| {
                ["bin", "lib/llvm/bin", "llvm/bin"]
                    .map(|folder| prefix.join(folder).join(lister[0]))
            });
            let beside = self.install.compiler.with_file_name(lister[0]);
            let program = [beside].into_iter().chain(in_install).find(|path| path.is_file());
            let program = program.unwrap_or(lister[0].into());
            let output = Command::new(program).args(&lister[1..]).output().ok()?;
            let targets = listed_targets(self.platform, &String::from_utf8_lossy(&output.stdout));
            (output.status.success() && !targets.is_empty()).then_some(targets)
        };
        listers.iter().find_map(list).unwrap_or_default()
    }

    /// The folders of ROCm's headers that the compiler may not search by default.
    fn rocm_includes(&self) -> Vec<PathBuf> {
        let prefixes = self.install.prefixes.iter().filter(|prefix| !install::is_system(prefix));
        prefixes.map(|prefix| prefix.join("include")).collect()
    }

    /// The compiler's command, with the flags that every file gets. The shim is optimised in every
    /// Cargo profile, since unoptimised kernels are six times larger and far slower.
    pub fn command(&self, targets: &[String]) -> Command {
        let mut command = Command::new(&self.install.compiler);
        command.args(["-std=c++17", "-O3", "-DNDEBUG"]);
        command.args(
            super::sources::include_folders(self.platform).map(|folder| format!("-I{folder}")),
        );
        match self.platform {
            Platform::Rocm => {
                command.args(["-x", "hip", "-fPIC", "-Wall", "-Wextra", "-Wcomma"]);
                // On gfx8 the default is to flush denormals to zero, so results would differ from
                // those of other devices.
                command.arg("-fno-gpu-flush-denormals-to-zero");
                command.args(targets.iter().map(|target| format!("--offload-arch={target}")));
                // Without these variables, hipcc may hand over to nvcc, and an old hipcc searches
                // for a GPU.
                command.env("HIP_PLATFORM", "amd").env("HCC_AMDGPU_TARGET", targets.join(","));
                let prefixes = &self.install.prefixes;
                if prefixes.iter().any(|prefix| install::is_system(prefix)) {
                    // If these variables say that ROCm is in /usr, Debian's hipcc cannot find its
                    // device libraries.
                    command.env_remove("ROCM_PATH").env_remove("HIP_PATH");
                } else if install::is_amdclang(&self.install.compiler) {
                    command.arg(format!("--hip-path={}", prefixes[0].display()));
                }
                for folder in self.rocm_includes() {
                    command.arg("-isystem").arg(folder);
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

    /// Describes the toolchain to the build scripts of dependents, which may compile their own
    /// kernels.
    pub fn describe(&self, targets: &[String]) -> Result<()> {
        println!("cargo::metadata=platform={}", self.platform.feature());
        println!("cargo::metadata=compiler={}", self.install.compiler.display());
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
        let includes = self.rocm_includes();
        if self.platform == Platform::Rocm && !includes.is_empty() {
            println!("cargo::metadata=vendor_include={}", env::join_paths(includes)?.display());
        }
        Ok(())
    }
}
