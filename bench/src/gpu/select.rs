//! Selection by flags, and sums by key.

use anyhow::Result;
use rocprim::Stream;
use rocprim::op::Sum;

use super::baseline::{self, Baseline};
use super::data::{Pattern, Sample, ensure_same, make};
use super::timer::{Clock, versus};
use super::{Bench, for_common_types};
use crate::report::Timing;

/// Half of the flags are set.
fn select<T: Sample>(stream: &Stream, len: usize) -> Result<Option<Timing>> {
    let input = make::<T>(stream, T::RANDOM, len, 1)?;
    let flags = make::<u8>(stream, Pattern::Bits(1), len, 2)?;
    let outputs = || anyhow::Ok((stream.zeros::<T>(len)?, stream.zeros::<u64>(1)?));
    let (mut ours, mut theirs) = (outputs()?, outputs()?);
    // SAFETY: the flags and the output hold `len` elements, and every buffer outlives the baseline.
    let baseline = unsafe {
        Baseline::new(("vendor select", baseline::baseline_select), &input, &mut theirs.0, |call| {
            (call.second_input, call.count_output) =
                (flags.as_ptr().cast(), theirs.1.as_mut_ptr().cast());
        })
    };
    let Some(mut baseline) = baseline? else { return Ok(None) };
    let call = || stream.select(&flags).run_into(&input, &mut ours.0, &mut ours.1);
    let timing = versus(stream, Clock::Device, call, &mut baseline)?;
    ensure_same(&ours.0, &theirs.0).and(ensure_same(&ours.1, &theirs.1))?;
    Ok(Some(timing))
}

/// The values are zeros and ones, and the runs short enough for every sum to be exact.
fn sum_by_key<T: Sample>(stream: &Stream, len: usize, runs: Pattern) -> Result<Option<Timing>> {
    let input = make::<T>(stream, Pattern::Ties(2), len, 1)?;
    let keys = make::<u32>(stream, runs, len, 2)?;
    let outputs = || {
        anyhow::Ok((stream.zeros::<T>(len)?, stream.zeros::<u32>(len)?, stream.zeros::<u64>(1)?))
    };
    let (mut ours, mut theirs) = (outputs()?, outputs()?);
    let named = ("vendor reduce by key", baseline::baseline_sum_by_key as _);
    // SAFETY: the keys and both outputs hold `len` elements, and every buffer outlives the baseline.
    let baseline = unsafe {
        Baseline::new(named, &input, &mut theirs.0, |call| {
            (call.second_input, call.second_output) =
                (keys.as_ptr().cast(), theirs.1.as_mut_ptr().cast());
            call.count_output = theirs.2.as_mut_ptr().cast();
        })
    };
    let Some(mut baseline) = baseline? else { return Ok(None) };
    let call =
        || stream.reduce(Sum).run_by_key_into(&keys, &input, &mut ours.1, &mut ours.0, &mut ours.2);
    let timing = versus(stream, Clock::Device, call, &mut baseline)?;
    ensure_same(&ours.0, &theirs.0).and(ensure_same(&ours.1, &theirs.1))?;
    ensure_same(&ours.2, &theirs.2)?;
    Ok(Some(timing))
}

fn vendor<T: Sample>(bench: &mut Bench<'_>, power: u32) -> Result<()> {
    let ((len, size), runs) = (bench.len(power), Pattern::Runs(100));
    bench
        .case("vendor", &format!("select {} {size}", T::NAME), |stream| select::<T>(stream, len))?;
    let name = format!("reduce by key {} {size}, {runs}", T::NAME);
    bench.case("vendor", &name, |stream| sum_by_key::<T>(stream, len, runs))
}

pub fn run(bench: &mut Bench<'_>) -> Result<()> {
    for power in [24, 28] {
        for_common_types!(vendor(bench, power));
    }
    let (len, size) = bench.len(26);
    for runs in [Pattern::Runs(2), Pattern::Runs(10), Pattern::Runs(10_000)] {
        let name = format!("reduce by key u32 {size}, {runs}");
        bench.case("sweep", &name, |stream| sum_by_key::<u32>(stream, len, runs))?;
    }
    Ok(())
}
