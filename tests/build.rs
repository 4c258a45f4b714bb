//! Writes the suite's random programs. The suite also calls HIP itself, so it must find the runtime where
//! the loader does not know the runtime's folder.

mod random_programs;

use std::error::Error;
use std::path::Path;
use std::{env, fs};

const SEED: &str = "ROCPRIM_PROGRAM_SEED";
const PROGRAM_COUNT: usize = 24;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-env-changed={SEED}");
    if let Ok(folder) = env::var("DEP_ROCPRIM_RPATH") {
        println!("cargo::rustc-link-arg=-Wl,-rpath,{folder}");
    }
    let seed = env::var(SEED).map_or(Ok(0), |text| text.trim().parse());
    let programs = random_programs::write(
        seed.map_err(|_| format!("set {SEED} to a whole number"))?,
        PROGRAM_COUNT,
    );
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("random_programs.rs"), programs)?)
}
