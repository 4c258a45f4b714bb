//! Sets `cfg(gpu)` if a GPU back end is built. Also passes on the HIP runtime's folder as an rpath,
//! for installs that the dynamic loader does not know of.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(gpu)");
    if cfg!(any(feature = "rocm", feature = "cuda")) {
        println!("cargo::rustc-cfg=gpu");
    }
    if let Ok(folder) = std::env::var("DEP_ROCPRIM_SHIM_RPATH") {
        // For this package's examples and tests.
        println!("cargo::rustc-link-arg=-Wl,-rpath,{folder}");
        // For the build scripts of dependents, as DEP_ROCPRIM_RPATH.
        println!("cargo::metadata=rpath={folder}");
    }
}
