//! Generates the bindings with bindgen. `rocprim-sys/bindings.rs` is a checked-in copy of the
//! output.

use std::path::Path;

pub fn generate() -> crate::Result<()> {
    bindgen::builder()
        .header("shim/include/rocprim_shim.h")
        .allowlist_item("(rocprim_shim|ROCPRIM_SHIM)_.*")
        .prepend_enum_name(false)
        .translate_enum_integer_types(true)
        .derive_default(true)
        // A call names each of its options, so that a new option cannot be forgotten.
        .no_default(".*_args")
        .layout_tests(false)
        .merge_extern_blocks(true)
        .disable_header_comment()
        .use_core()
        .generate()?
        .write_to_file(Path::new(&std::env::var("OUT_DIR")?).join("bindings.rs"))?;
    println!("cargo::rustc-cfg=generated_bindings");
    Ok(())
}
