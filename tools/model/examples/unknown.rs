//! Lists the instructions that the model lacks, once for each mnemonic.
//!
//! ```text
//! llvm-objdump -d CODE_OBJECT | cargo run -p rocprim-model --example unknown GPU
//! ```

use std::collections::BTreeMap;
use std::{env, io};

use anyhow::{Context, Result, ensure};

fn main() -> Result<()> {
    let gpu = env::args().nth(1).context("name a GPU, such as gfx942")?;
    let mut unknown = BTreeMap::new();
    for line in io::stdin().lines() {
        let line = line?;
        // An instruction is indented, and has its address in a comment.
        let Some((text, _)) = line.strip_prefix('\t').and_then(|line| line.split_once("//")) else {
            continue;
        };
        if let Err(why) = rocprim_model::check_instruction(&gpu, text) {
            let mnemonic = text.split(' ').next().unwrap_or(text);
            unknown.insert(mnemonic.to_owned(), format!("{}: {why}", text.trim()));
        }
    }
    unknown.values().for_each(|line| println!("{line}"));
    ensure!(unknown.is_empty(), "the model lacks {} instructions", unknown.len());
    Ok(())
}
