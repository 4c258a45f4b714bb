//! Compiles the dispatcher of `shim/dispatch/`, and joins it with the vendors' halves in one static
//! library.

use std::path::Path;

use super::settings::Platform;
use super::symbols::Half;
use crate::Result;

/// `hip_folder` is where the build found the HIP runtime. A program looks for the runtime there
/// too.
pub fn create(halves: &[Half], hip_folder: Option<&Path>) -> Result<()> {
    let mut library = cc::Build::new();
    library.std("gnu11").opt_level(2).include("shim/include");
    library.files(["shim/dispatch/calls.c", "shim/dispatch/devices.c"]);
    for half in halves {
        library.objects(&half.objects);
        library.define(&format!("SHIM_HAS_{}", half.platform.feature().to_uppercase()), None);
        if half.platform == Platform::Rocm {
            library.files(
                ["hip_imports.S", "hip_registration.c", "hip_runtime.c"]
                    .map(|name| format!("shim/dispatch/{name}")),
            );
            library.define("SHIM_HIP_IMPORTS", half.hip_imports.join(",").as_str());
            // With the final slash. An empty string stands for the loader's own search.
            let folder =
                hip_folder.map_or_else(String::new, |folder| format!("{}/", folder.display()));
            let escaped = folder.replace('\\', "\\\\").replace('"', "\\\"");
            library.define("SHIM_HIP_FOLDER", format!("\"{escaped}\"").as_str());
        }
    }
    Ok(library.try_compile("rocprim_shim")?)
}
