//! Segments whose lengths only the device knows, beside the same segments from offsets.

use anyhow::Result;
use rocprim::op::Sum;
use rocprim::{DeviceVec, Segments, Stream};

use super::Bench;
use super::data::{Pattern, ensure_same, make};
use super::shapes::Shape;
use super::timer::{Clock, time};
use crate::report::Timing;

/// A call on some keys. Its result is compared as 32-bit words.
type Call = fn(&Stream, &Segments, &DeviceVec<f32>) -> rocprim::Result<DeviceVec<u32>>;

const CALLS: [(&str, Call); 6] = [
    ("argsort", |stream, segments, keys| stream.sort().within(segments).indices(keys)),
    ("top 1", |stream, segments, keys| Ok(stream.sort().within(segments).top(1, keys)?.1)),
    ("top 50", |stream, segments, keys| Ok(stream.sort().within(segments).top_padded(50, keys)?.1)),
    ("sample", |stream, segments, keys| stream.sample(segments).top_p(0.9).seed(1).run(keys)),
    ("sum", |stream, segments, keys| {
        stream.reduce(Sum).within(segments).run(keys.view_as::<u32>()?)
    }),
    ("running sum", |stream, segments, keys| {
        stream.scan(Sum).within(segments).inclusive(keys.view_as::<u32>()?)
    }),
];

fn measure(stream: &Stream, call: Call, offsets: &[i32]) -> Result<Option<Timing>> {
    let len = offsets[offsets.len() - 1] as usize;
    let keys = make::<f32>(stream, Pattern::Normal, len, 1)?;
    let known = Segments::from_offsets(stream, offsets)?;
    let mut unknown = Segments::with_capacity(stream, known.len(), len)?;
    unknown.set_lengths(&known.lengths::<u32>(stream)?)?;
    ensure_same(&call(stream, &unknown, &keys)?, &call(stream, &known, &keys)?)?;
    let run = |segments| Ok(call(stream, segments, &keys).map(drop)?);
    let [ours_ms, baseline_ms] =
        time(stream, Clock::Host, [&mut || run(&unknown), &mut || run(&known)])?;
    Ok(Some(Timing { ours_ms, baseline: "with offsets".into(), baseline_ms, scratch: None }))
}

pub fn run(bench: &mut Bench<'_>) -> Result<()> {
    for power in [17, 26] {
        let (len, size) = bench.len(power);
        let shapes = [
            ("one segment", vec![0, len as i32]),
            (
                "about 10 segments",
                Shape::Between(len as i32 / 20 + 1, len as i32 / 7 + 1).offsets(len),
            ),
            ("segments of 1000 to 3000", Shape::Between(1000, 3000).offsets(len)),
            ("segments of 20 to 100", Shape::Between(20, 100).offsets(len)),
        ];
        for (shape, offsets) in &shapes {
            for (name, call) in CALLS {
                bench.case("device-lengths", &format!("{name} of {size}, {shape}"), |stream| {
                    measure(stream, call, offsets)
                })?;
            }
        }
    }
    Ok(())
}
