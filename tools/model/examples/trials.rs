//! Runs single instructions for `pseudocode/compare.py`.
//!
//! ```text
//! cargo run -p rocprim-model --example trials GPU
//! ```
//!
//! Each line of input is the JSON array `[text, wave width, lane, registers]`. Each line of output is the registers
//! afterwards, or a string that says why the instruction did not run.

use std::env;
use std::io::{self, BufWriter, Write};

use anyhow::{Context, Result};
use rocprim_model::{Registers, Trial};
use serde_json::json;

/// The fields of `Registers`, in order.
type Fields = ([u64; 4], [u64; 4], u64, u64, bool);

fn main() -> Result<()> {
    let mut trial = Trial::new(&env::args().nth(1).context("name a GPU, such as gfx942")?)?;
    let mut output = BufWriter::new(io::stdout().lock());
    for line in io::stdin().lines() {
        let (text, width, lane, fields): (String, usize, usize, Fields) =
            serde_json::from_str(&line?)?;
        let (scalar_pairs, vector_pairs, vcc, exec, scc) = fields;
        let before = Registers { scalar_pairs, vector_pairs, vcc, exec, scc };
        let answer = match trial.run(&text, width, lane, &before) {
            Ok(after) => {
                json!([after.scalar_pairs, after.vector_pairs, after.vcc, after.exec, after.scc])
            }
            Err(why) => json!(format!("{why:#}")),
        };
        writeln!(output, "{answer}")?;
    }
    Ok(output.flush()?)
}
