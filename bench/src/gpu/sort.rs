//! Times a sort. Both sides copy, so every repetition has unsorted input.

use anyhow::Result;
use rocprim::{Method, Stream};
use serde_json::json;

use super::baseline::{self, Baseline, Named};
use super::data::{Pattern, Sample, ensure_same, make};
use super::shapes::Shape;
use super::timer::{Clock, versus};
use super::torch::Torch;
use crate::report::Timing;

pub const RADIX: Named = ("vendor radix sort", baseline::baseline_radix_sort);
pub const MERGE: Named = ("vendor merge sort", baseline::baseline_merge_sort);
pub const SEGMENTED_RADIX: Named =
    ("vendor segmented radix sort", baseline::baseline_segmented_radix_sort);
pub const SEGMENTED: Named = ("vendor segmented sort", baseline::baseline_segmented_sort);

pub const NEWEST_RADIX: Named = ("newest CUB radix sort", baseline::newest_radix_sort);
pub const NEWEST_SEGMENTED_RADIX: Named =
    ("newest CUB segmented radix sort", baseline::newest_segmented_radix_sort);
pub const NEWEST_SEGMENTED: Named = ("newest CUB segmented sort", baseline::newest_segmented_sort);

#[derive(Clone, Copy)]
pub struct Case {
    pub len: usize,
    pub pattern: Pattern,
    pub pairs: bool,
    /// With `pairs`: ours is an argsort, and the baselines are given the indices as their values.
    pub indices: bool,
    pub descending: bool,
    pub method: Method,
    pub shape: Option<Shape>,
    pub clock: Clock,
}

impl Case {
    pub fn new(len: usize, pattern: Pattern, pairs: bool, method: Method) -> Self {
        Self {
            len,
            pattern,
            pairs,
            indices: false,
            descending: false,
            method,
            shape: None,
            clock: Clock::Device,
        }
    }

    pub fn form(self) -> &'static str {
        match (self.pairs, self.indices) {
            (true, true) => "argsort",
            (true, false) => "pairs",
            (false, _) => "keys",
        }
    }

    /// Against the quickest of the baselines.
    pub fn measure<K: Sample>(
        self,
        stream: &Stream,
        baselines: &[Named],
    ) -> Result<Option<Timing>> {
        let offsets = self.shape.map_or(vec![0, self.len as i32], |shape| shape.offsets(self.len));
        let segments = self.shape.map(|shape| shape.segments(stream, &offsets)).transpose()?;
        let (len, device_offsets) = (offsets[offsets.len() - 1] as usize, stream.upload(&offsets)?);
        let value_len = if self.pairs { len } else { 0 };
        let keys = make::<K>(stream, self.pattern, len, 1)?;
        let values = match self.indices {
            true => stream.iota::<u32>(value_len)?,
            false => make::<u32>(stream, u32::RANDOM, value_len, 2)?,
        };
        let mut ours = (stream.zeros::<K>(len)?, stream.zeros::<u32>(value_len)?);
        let sort = stream.sort().method(self.method);
        let sort = if self.descending { sort.descending() } else { sort };
        let sort = segments.as_ref().map_or(sort, |segments| sort.within(segments));

        let mut timings = Vec::new();
        for &named in baselines {
            let mut theirs = (stream.zeros::<K>(len)?, stream.zeros::<u32>(value_len)?);
            // SAFETY: the buffers hold `len` elements, the offsets lie within them, and all outlive the baseline.
            let baseline = unsafe {
                Baseline::new(named, &keys, &mut theirs.0, |call| {
                    (call.offsets, call.segments) = (device_offsets.as_ptr(), offsets.len() - 1);
                    call.descending = self.descending;
                    if self.pairs {
                        (call.second_input, call.second_output) =
                            (values.as_ptr().cast(), theirs.1.as_mut_ptr().cast());
                    }
                })
            };
            let Some(mut baseline) = baseline? else { continue };
            let call = || match self.pairs {
                true if self.indices => sort.indices_into(&keys, &mut ours.1),
                true => sort.pairs_into(&keys, &values, &mut ours.0, &mut ours.1),
                false => sort.keys_into(&keys, &mut ours.0),
            };
            let timing = versus(stream, self.clock, call, &mut baseline)?;
            if !self.indices {
                ensure_same(&ours.0, &theirs.0)?;
            }
            ensure_same(&ours.1, &theirs.1)?;
            timings.push(timing);
        }
        Ok(Timing::against_quickest(timings))
    }

    /// As [`measure`](Self::measure), with PyTorch's sort of rows among the baselines. That gives indices
    /// where the others move values.
    pub fn measure_with_torch<K: Sample>(
        self,
        stream: &Stream,
        baselines: &[Named],
        torch: &mut Torch,
    ) -> Result<Option<Timing>> {
        let Some(mut timing) = self.measure::<K>(stream, baselines)? else { return Ok(None) };
        // On shorter rows PyTorch takes several times as long as the vendors, and so does passing it the data.
        let Some(shape @ (Shape::Rows(128..) | Shape::FewRows(_))) = self.shape else {
            return Ok(Some(timing));
        };
        let offsets = shape.offsets(self.len);
        let (rows, row_len) = (offsets.len() - 1, offsets[1] as usize);
        let keys = make::<K>(stream, self.pattern, rows * row_len, 1)?;
        if let Some((ms, sorted)) =
            torch.time(json!({"op": "sort", "shape": [rows, row_len]}), &keys)?
        {
            let ours =
                stream.sort().within(&shape.segments(stream, &offsets)?).sorted_keys(&keys)?;
            ensure_same(&ours, &stream.upload(&sorted)?)?;
            if ms < timing.baseline_ms {
                timing = Timing {
                    baseline: "torch.sort".into(),
                    baseline_ms: ms,
                    scratch: None,
                    ..timing
                };
            }
        }
        Ok(Some(timing))
    }
}
