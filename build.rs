//! Compiles `shim/` with the GPU toolchain that the features ask for, and links it.

mod build {
    #[cfg(feature = "bindgen")]
    pub mod bindings;
    #[cfg(any(feature = "rocm", feature = "cuda"))]
    pub mod shim;
}

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

fn run() -> Result<()> {
    #[cfg(feature = "bindgen")]
    build::bindings::generate()?;
    #[cfg(any(feature = "rocm", feature = "cuda"))]
    build::shim::build()?;
    Ok(())
}

fn main() {
    println!("cargo::rustc-check-cfg=cfg(generated_bindings)");
    println!("cargo::rerun-if-changed=shim");
    println!("cargo::rerun-if-env-changed=DOCS_RS");
    println!("cargo::metadata=include={}/shim/include", env!("CARGO_MANIFEST_DIR"));
    if std::env::var_os("DOCS_RS").is_some_and(|value| !value.is_empty()) {
        return;
    }
    if let Err(error) = run() {
        for line in error.to_string().lines() {
            println!("cargo::error={line}");
        }
    }
}
