//! Compiles a kernel of this program's own, with the compiler and for the GPUs that the shim has.

use std::env;
use std::path::Path;
use std::process::Command;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=src/jumble.cpp");
    println!("cargo::rustc-check-cfg=cfg(gpu)");
    if let Ok(folder) = env::var("DEP_ROCPRIM_RPATH") {
        println!("cargo::rustc-link-arg=-Wl,-rpath,{folder}");
    }
    let Ok(compiler) = env::var("DEP_ROCPRIM_SHIM_COMPILER") else { return Ok(()) };
    let object = Path::new(&env::var("OUT_DIR")?).join("jumble.o");
    let mut command = Command::new(compiler);
    command.args(env::var("DEP_ROCPRIM_SHIM_FLAGS")?.split(' '));
    for folder in env::var_os("DEP_ROCPRIM_SHIM_VENDOR_INCLUDE").iter().flat_map(env::split_paths) {
        command.arg("-isystem").arg(folder);
    }
    if !command.args(["-O3", "-c", "src/jumble.cpp", "-o"]).arg(&object).status()?.success() {
        return Err("the kernel did not compile".into());
    }
    cc::Build::new().object(object).try_compile("jumble")?;
    println!("cargo::rustc-cfg=gpu");
    Ok(())
}
