//! Whole jobs, of several calls each.

use anyhow::{Result, ensure};
use rocprim::op::Sum;
use rocprim::{DeviceVec, Segments, Stream, bf16};
use serde_json::json;

use super::Bench;
use super::data::{Pattern, ensure_same, make};
use super::runtime::Graph;
use super::timer::{Clock, time};
use super::torch::Torch;
use crate::report::Timing;

const TOKENS: usize = 8192;
const WIDTH: usize = 4096;

fn versus_torch(ours_ms: f64, baseline: &str, baseline_ms: f64) -> Option<Timing> {
    Some(Timing { ours_ms, baseline: baseline.into(), baseline_ms, scratch: None })
}

/// Each token's experts, the slots in the order of their experts, where each expert's begin, and each slot's place.
fn route(
    stream: &Stream,
    torch: &mut Torch,
    k: usize,
    expert_count: usize,
) -> Result<Option<Timing>> {
    let scores = make::<f32>(stream, Pattern::Normal, TOKENS * expert_count, 1)?;
    let case = json!({"op": "route", "shape": [TOKENS, expert_count], "k": k});
    let Some((torch_ms, expected)) = torch.time(case, &scores)? else { return Ok(None) };

    let (rows, slot_count) = (Segments::rows(TOKENS, expert_count)?, TOKENS * k);
    let (slots, ones) = (stream.iota::<u32>(slot_count)?, stream.filled(slot_count, 1u32)?);
    let indices = || stream.zeros::<u32>(slot_count);
    let [mut experts, mut sorted, mut order, mut places] =
        [indices()?, indices()?, indices()?, indices()?];
    let (mut best, mut loads) = (stream.zeros(slot_count)?, stream.zeros(expert_count)?);
    let mut groups = Segments::with_capacity(stream, expert_count, slot_count)?;
    let mut step = || {
        stream.sort().descending().within(&rows).top_into(k, &scores, &mut best, &mut experts)?;
        stream.sort().bits(..expert_count.ilog2()).pairs_into(
            &experts,
            &slots,
            &mut sorted,
            &mut order,
        )?;
        stream.reduce(Sum).run_by_index_into(&experts, &ones, &mut loads)?;
        groups.set_lengths(&loads)?;
        stream.inverse_permutation_into(&order, &mut places)
    };
    stream.reserve_scratch(stream.scratch_for(&mut step)?)?;
    // SAFETY: the graph is launched on this stream, while every buffer of the step is alive.
    unsafe { stream.fix_scratch() }?;
    let graph = Graph::capture(stream, step)?;
    let mut launch = || {
        // SAFETY: those buffers outlive the timing, which waits.
        unsafe { graph.launch() };
        Ok(())
    };
    let [ours_ms] = time(stream, Clock::Device, [&mut launch])?;
    let ours = [places.to_vec()?, groups.begins::<u32>(stream)?.to_vec()?].concat();
    ensure!(
        ours.into_iter().map(|index| index as f32).eq(expected),
        "the routes differ from PyTorch's"
    );
    Ok(versus_torch(ours_ms, "PyTorch's operators, as a graph", torch_ms))
}

/// Each token's row goes to k of `expert_count` experts, in the order of the experts.
fn gather_rows(
    stream: &Stream,
    torch: &mut Torch,
    k: usize,
    expert_count: usize,
) -> Result<Option<Timing>> {
    let experts = make::<u32>(stream, Pattern::Bits(expert_count.ilog2()), TOKENS * k, 1)?;
    let order = stream.sort().indices(&experts)?.to_vec()?;
    let sources: Vec<u32> = order.into_iter().map(|slot| slot / k as u32).collect();
    let rows = make::<bf16>(stream, Pattern::Normal, TOKENS * WIDTH, 2)?;
    let case = json!({"op": "gather", "shape": [TOKENS, WIDTH]});
    let Some((torch_ms, expected)) = torch.time_with_indices(case, &rows, &sources)? else {
        return Ok(None);
    };
    let (sources, mut gathered) = (stream.upload(&sources)?, stream.zeros(expected.len())?);
    let mut call =
        || Ok(stream.gather_rows_or_into(&rows, WIDTH, &sources, bf16::ZERO, &mut gathered)?);
    let [ours_ms] = time(stream, Clock::Device, [&mut call])?;
    ensure_same(&gathered, &stream.upload(&expected)?)?;
    Ok(versus_torch(ours_ms, "torch.index_select", torch_ms))
}

/// Both sorts are in place. The time of the copies that restore the live pairs is taken from each.
fn sort_live(stream: &Stream, len: usize) -> Result<Option<Timing>> {
    type Pairs = [DeviceVec<u32>; 2];
    let live = len / 8;
    let input: Pairs = [make(stream, Pattern::Bits(32), live, 1)?, stream.iota(live)?];
    let zeros = |len| anyhow::Ok([stream.zeros(len)?, stream.zeros(len)?]);
    let (mut ours, mut theirs, mut copy) = (zeros(len)?, zeros(live)?, zeros(live)?);
    let restore = |pairs: &mut Pairs| {
        pairs
            .iter_mut()
            .zip(&input)
            .try_for_each(|(column, input)| column.slice_mut(..live).copy_from(input))
    };
    let (count, mut first) =
        (stream.filled(1, live as u64)?, Segments::with_capacity(stream, 1, len)?);
    let mut with_count_on_device = || {
        restore(&mut ours)?;
        first.set_lengths(&count)?;
        let [keys, values] = &mut ours;
        Ok(stream.sort().within(&first).pairs(keys, values)?)
    };
    let mut alone = || {
        restore(&mut theirs)?;
        let [keys, values] = &mut theirs;
        Ok(stream.sort().pairs(keys, values)?)
    };
    let [ours_ms, alone_ms, copy_ms] = time(
        stream,
        Clock::Device,
        [&mut with_count_on_device, &mut alone, &mut || Ok(restore(&mut copy)?)],
    )?;
    ensure_same(ours[1].slice(..live), &theirs[1])?;
    let baseline = "our sort of that eighth".into();
    Ok(Some(Timing {
        ours_ms: ours_ms - copy_ms,
        baseline,
        baseline_ms: alone_ms - copy_ms,
        scratch: None,
    }))
}

/// The columns are zeros and ones, so every total is exact.
fn total_by_key(stream: &Stream, torch: &mut Torch, len: usize) -> Result<Option<Timing>> {
    const KEYS: usize = 100;
    const COLUMNS: usize = 3;
    let mut rng = fastrand::Rng::with_seed(1);
    let keys: Vec<u32> = (0..len).map(|_| rng.u32(..KEYS as u32)).collect();
    let table = make::<f32>(stream, Pattern::Ties(2), COLUMNS * len, 1)?;
    let case = json!({"op": "bincount", "shape": [COLUMNS, len], "k": KEYS});
    let Some((torch_ms, expected)) = torch.time_with_indices(case, &table, &keys)? else {
        return Ok(None);
    };
    let (keys, mut totals) = (stream.upload(&keys)?, stream.zeros(COLUMNS * KEYS)?);
    let mut call = || {
        for column in 0..COLUMNS {
            let input = table.slice(column * len..(column + 1) * len);
            let output = totals.slice_mut(column * KEYS..(column + 1) * KEYS);
            stream.reduce(Sum).run_by_index_into(&keys, input, output)?;
        }
        Ok(())
    };
    let [ours_ms] = time(stream, Clock::Device, [&mut call])?;
    ensure!(totals.to_vec()? == expected, "the totals differ from PyTorch's");
    Ok(versus_torch(ours_ms, "torch.bincount", torch_ms))
}

pub fn run(bench: &mut Bench<'_>, torch: &mut Torch) -> Result<()> {
    for (k, experts) in [(2, 64), (8, 256)] {
        let name = format!("route {TOKENS} tokens to {k} of {experts} experts");
        bench.case("jobs", &name, |stream| route(stream, torch, k, experts))?;
        let name = format!("gather their rows of {WIDTH} bf16, {k} times each");
        bench.case("jobs", &name, |stream| gather_rows(stream, torch, k, experts))?;
    }
    let (len, size) = bench.len(24);
    bench.case("jobs", &format!("sort the live eighth of {size} pairs"), |stream| {
        sort_live(stream, len)
    })?;
    let (len, size) = bench.len(26);
    let name = format!("total three columns of {size} by 100 keys");
    bench.case("jobs", &name, |stream| total_by_key(stream, torch, len))
}
