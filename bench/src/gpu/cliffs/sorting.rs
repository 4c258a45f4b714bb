//! Sorts with a spare, with a false sample, of a few huge segments, and of narrow keys.

use anyhow::Result;
use rocprim::{DeviceVec, Method, Pod, Segments, Sort, Stream};

use super::{GROUP, POWER, beside};
use crate::gpu::Bench;
use crate::gpu::data::{Pattern, Sample, ensure_same, make};
use crate::gpu::timer::{Clock, time};
use crate::report::Timing;

/// Of `f32` keys, whole or in rows. The sort with a spare is in place, so it needs its input
/// copied back each time. That copy is timed too, and taken off.
fn with_spare<V: Pod>(bench: &mut Bench<'_>, row_len: Option<usize>) -> Result<()> {
    let len = bench.len(POWER).0;
    let shape = row_len.map_or("whole".into(), |row_len| format!("rows of {row_len}"));
    bench.case(
        GROUP,
        &format!("sort with a spare, {}-byte values, {shape}", size_of::<V>()),
        |stream| {
            let row_len = row_len.unwrap_or(len);
            let rows = Segments::rows(len / row_len, row_len)?;
            let sort = stream.sort().within(&rows);
            let keys = make::<f32>(stream, Pattern::Normal, len, 1)?;
            let bytes = make::<u8>(stream, u8::RANDOM, len * size_of::<V>(), 2)?.to_vec()?;
            let values = stream.upload(&bytemuck::pod_collect_to_vec::<u8, V>(&bytes))?;
            let buffers = || anyhow::Ok((stream.zeros::<f32>(len)?, stream.zeros::<V>(len)?));
            let (mut ours, mut spare, mut copied) = (buffers()?, buffers()?, buffers()?);
            let mut awkward = || {
                ours.0.copy_from(&keys)?;
                ours.1.copy_from(&values)?;
                Ok(sort.pairs_with_spare(&mut ours.0, &mut ours.1, &mut spare.0, &mut spare.1)?)
            };
            let mut unsorted = buffers()?;
            let mut copy = || Ok(unsorted.0.copy_from(&keys).and(unsorted.1.copy_from(&values))?);
            let mut copying =
                || Ok(sort.pairs_into(&keys, &values, &mut copied.0, &mut copied.1)?);
            let [both_ms, copy_ms, baseline_ms] =
                time(stream, Clock::Device, [&mut awkward, &mut copy, &mut copying])?;
            let timing = Timing {
                ours_ms: both_ms - copy_ms,
                baseline: "pairs_into".into(),
                baseline_ms,
                scratch: None,
            };
            ensure_same(&ours.0, &copied.0).and(ensure_same(&ours.1, &copied.1))?;
            Ok(Some(timing))
        },
    )
}

fn two_huge_segments(stream: &Stream, len: usize) -> Result<Option<Timing>> {
    let keys = make::<u32>(stream, u32::RANDOM, len, 1)?;
    // Offsets that are even would be taken for rows.
    let uneven = Segments::from_offsets(stream, &[0, len / 2 - 1, len])?;
    let rows = Segments::rows(2, len / 2)?;
    let (mut ours, mut other) = (stream.zeros::<u32>(len)?, stream.zeros::<u32>(len)?);
    let sort = stream.sort();
    let timing = beside(
        stream,
        || sort.within(&uneven).keys_into(&keys, &mut ours),
        "as rows",
        || sort.within(&rows).keys_into(&keys, &mut other),
    )?;
    ensure_same(ours.slice(len / 2 - 1..), &sort.sorted_keys(keys.slice(len / 2 - 1..))?)?;
    Ok(Some(timing))
}

fn beside_radix<K: Sample>(
    stream: &Stream,
    sort: Sort<'_>,
    keys: &DeviceVec<K>,
) -> Result<Option<Timing>> {
    let (mut ours, mut other) = (stream.zeros::<K>(keys.len())?, stream.zeros::<K>(keys.len())?);
    let timing = beside(
        stream,
        || sort.keys_into(keys, &mut ours),
        "Method::Radix",
        || sort.method(Method::Radix).keys_into(keys, &mut other),
    )?;
    ensure_same(&ours, &other)?;
    Ok(Some(timing))
}

fn long_rows_of_bytes(stream: &Stream, len: usize) -> Result<Option<Timing>> {
    let row_len = len.min(1 << 18);
    let (keys, rows) =
        (make::<u8>(stream, u8::RANDOM, len, 1)?, Segments::rows(len / row_len, row_len)?);
    beside_radix(stream, stream.sort().within(&rows), &keys)
}

fn false_sample(stream: &Stream, len: usize) -> Result<Option<Timing>> {
    let keys = make::<u64>(stream, Pattern::Decoys(32), len, 1)?;
    beside_radix(stream, stream.sort(), &keys)
}

pub fn run(bench: &mut Bench<'_>) -> Result<()> {
    let len = bench.len(POWER).0;
    with_spare::<u8>(bench, Some(8))?;
    with_spare::<u16>(bench, Some(8))?;
    with_spare::<[u8; 3]>(bench, Some(8))?;
    with_spare::<[u32; 3]>(bench, Some(8))?;
    with_spare::<[u64; 5]>(bench, Some(8))?;
    with_spare::<u64>(bench, None)?;
    bench.case(GROUP, "sort of u64 with a false sample", |stream| false_sample(stream, len))?;
    bench.case(GROUP, "sort of two huge segments", |stream| two_huge_segments(stream, len))?;
    bench.case(GROUP, "sort of u8 in rows of 2^18", |stream| long_rows_of_bytes(stream, len))
}
