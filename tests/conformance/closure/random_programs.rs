//! Random programs give what the same tokens give as plain Rust. `tests/random_programs.rs` writes them.

use anyhow::Result;
use rocprim::expr::Expr;
use rocprim::{DeviceVec, traced};
use rocprim_tests::harness::{Suite, Test};
use rocprim_tests::sample::noise;

use super::needs_closures;

pub fn register(suite: &mut Suite) {
    suite.add(random_programs_are_rusts::<0>);
    suite.add(random_programs_are_rusts::<1>);
    suite.add(random_programs_are_rusts::<2>);
}

type Words<const LEN: usize> = [Expr<u32>; LEN];

struct Program {
    text: &'static str,
    plain: fn([u32; 4], &[u32], u32) -> [u32; 5],
    traced: fn(Words<4>, &DeviceVec<u32>, u32) -> Words<5>,
}

macro_rules! program {
    ($x:ident, $table:ident, $limit:ident, { $($body:tt)* }) => {{
        fn plain($x: [u32; 4], $table: &[u32], $limit: u32) -> [u32; 5] { $($body)* }
        #[traced]
        fn traced($x: [Expr<u32>; 4], $table: &DeviceVec<u32>, $limit: u32) -> [Expr<u32>; 5] { $($body)* }
        Program { text: stringify!($($body)*), plain, traced }
    }};
}

#[allow(unused, unused_comparisons, clippy::all, reason = "the programs are random")]
static PROGRAMS: &[Program] = &include!(concat!(env!("OUT_DIR"), "/random_programs.rs"));

/// Takes every third program, from the program `FIRST` on.
fn random_programs_are_rusts<const FIRST: usize>(t: &mut Test) -> Result<()> {
    needs_closures(t)?;
    let table = noise::<u32>(&mut t.rng, 37);
    let on_device = t.stream.upload(&table)?;
    for program in PROGRAMS.iter().skip(FIRST).step_by(3) {
        let mut number = || t.rng.u32(..) >> t.rng.u32(..32);
        let inputs: Vec<[u32; 4]> = (0..1100).map(|_| [(); 4].map(|()| number())).collect();
        let (buffer, limit) = (t.stream.upload(&inputs)?, t.rng.u32(3..7));
        let results = buffer.iter().map(|x| (program.traced)(x, &on_device, limit)).collect()?;
        for (result, input) in results.to_vec()?.into_iter().zip(inputs) {
            let expected = (program.plain)(input, &table, limit);
            assert_eq!(result, expected, "from {input:?} and {limit}: {}", program.text);
        }
    }
    Ok(())
}
