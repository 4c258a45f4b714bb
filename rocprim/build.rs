//! Lets programs find the HIP runtime where the loader does not know its folder.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if let Ok(folder) = std::env::var("DEP_ROCPRIM_SHIM_RPATH") {
        // For this package's examples and tests.
        println!("cargo::rustc-link-arg=-Wl,-rpath,{folder}");
        // For the build scripts of dependents, as DEP_ROCPRIM_RPATH.
        println!("cargo::metadata=rpath={folder}");
    }
}
