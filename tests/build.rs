//! The suite calls HIP itself, so it must find the runtime where the loader does not know the
//! runtime's folder.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if let Ok(folder) = std::env::var("DEP_ROCPRIM_RPATH") {
        println!("cargo::rustc-link-arg=-Wl,-rpath,{folder}");
    }
}
