//! Sets `cfg(gpu)` if a GPU back end is built.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(gpu)");
    if cfg!(any(feature = "rocm", feature = "cuda")) {
        println!("cargo::rustc-cfg=gpu");
    }
    // A program that calls HIP itself links HIP's runtime. Its build script gets the runtime's
    // folder as DEP_ROCPRIM_RPATH.
    if let Ok(folder) = std::env::var("DEP_ROCPRIM_SHIM_RPATH") {
        println!("cargo::metadata=rpath={folder}");
    }
}
