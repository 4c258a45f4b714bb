//! Sorts. Both sides copy, so every repetition has unsorted input.

use anyhow::Result;
use rocprim::{Method, Stream};

use super::baseline::{self, Baseline, Function};
use super::data::{Pattern, Sample, ensure_same, make};
use super::shapes::Shape;
use super::timer::{Clock, versus};
use super::{Bench, for_common_types};
use crate::report::Timing;

type Named = (&'static str, Function);
const RADIX: Named = ("vendor radix sort", baseline::baseline_radix_sort);
const MERGE: Named = ("vendor merge sort", baseline::baseline_merge_sort);
const SEGMENTED_RADIX: Named =
    ("vendor segmented radix sort", baseline::baseline_segmented_radix_sort);
#[allow(dead_code)]
const SEGMENTED: Named = ("vendor segmented sort", baseline::baseline_segmented_sort);

#[derive(Clone, Copy)]
struct Case {
    len: usize,
    pattern: Pattern,
    pairs: bool,
    method: Method,
    shape: Option<Shape>,
    clock: Clock,
}

impl Case {
    fn new(len: usize, pattern: Pattern, pairs: bool) -> Self {
        Self { len, pattern, pairs, method: Method::Auto, shape: None, clock: Clock::Device }
    }

    fn form(self) -> &'static str {
        if self.pairs { "pairs" } else { "keys" }
    }

    /// Against the quickest of the baselines.
    fn measure<K: Sample>(self, stream: &Stream, baselines: &[Named]) -> Result<Option<Timing>> {
        let offsets = self.shape.map_or(vec![0, self.len as i32], |shape| shape.offsets(self.len));
        let segments = self.shape.map(|shape| shape.segments(stream, &offsets)).transpose()?;
        let (len, device_offsets) = (offsets[offsets.len() - 1] as usize, stream.upload(&offsets)?);
        let value_len = if self.pairs { len } else { 0 };
        let (keys, values) = (
            make::<K>(stream, self.pattern, len, 1)?,
            make::<u32>(stream, u32::RANDOM, value_len, 2)?,
        );
        let mut ours = (stream.zeros::<K>(len)?, stream.zeros::<u32>(value_len)?);
        let sort = stream.sort().method(self.method);
        let sort = segments.as_ref().map_or(sort, |segments| sort.within(segments));

        let mut best: Option<Timing> = None;
        for &named in baselines {
            let mut theirs = (stream.zeros::<K>(len)?, stream.zeros::<u32>(value_len)?);
            // SAFETY: the buffers hold `len` elements, the offsets lie within them, and all outlive the baseline.
            let baseline = unsafe {
                Baseline::new(named, &keys, &mut theirs.0, |call| {
                    (call.offsets, call.segments) = (device_offsets.as_ptr(), offsets.len() - 1);
                    if self.pairs {
                        (call.second_input, call.second_output) =
                            (values.as_ptr().cast(), theirs.1.as_mut_ptr().cast());
                    }
                })
            };
            let Some(mut baseline) = baseline? else { continue };
            let call = || match self.pairs {
                true => sort.pairs_into(&keys, &values, &mut ours.0, &mut ours.1),
                false => sort.keys_into(&keys, &mut ours.0),
            };
            let timing = versus(stream, self.clock, call, &mut baseline)?;
            ensure_same(&ours.0, &theirs.0).and(ensure_same(&ours.1, &theirs.1))?;
            best = best.filter(|best| best.baseline_ms < timing.baseline_ms).or(Some(timing));
        }
        Ok(best)
    }
}

fn vendor<K: Sample>(bench: &mut Bench<'_>, power: u32) -> Result<()> {
    let (len, size) = bench.len(power);
    for (name, method, baseline) in
        [("radix", Method::Radix, RADIX), ("merge", Method::Merge, MERGE)]
    {
        for pairs in [false, true] {
            let case = Case { method, ..Case::new(len, K::RANDOM, pairs) };
            let name = format!("{name} sort {} {} {size}", K::NAME, case.form());
            bench.case("vendor", &name, |stream| case.measure::<K>(stream, &[baseline]))?;
        }
    }
    Ok(())
}

fn vendor_segmented<K: Sample>(bench: &mut Bench<'_>) -> Result<()> {
    let (len, size) = bench.len(28);
    for shape in [Shape::Rows(4096), Shape::Rows(131_072)] {
        let case =
            Case { method: Method::Radix, shape: Some(shape), ..Case::new(len, K::RANDOM, true) };
        let name = format!("segmented sort {} pairs {size}, {}", K::NAME, shape.name());
        bench.case("vendor", &name, |stream| case.measure::<K>(stream, &[SEGMENTED_RADIX]))?;
    }
    Ok(())
}

pub fn run(bench: &mut Bench<'_>) -> Result<()> {
    for power in [24, 28] {
        for_common_types!(vendor(bench, power));
    }
    vendor_segmented::<u32>(bench)?;
    vendor_segmented::<f32>(bench)
}
