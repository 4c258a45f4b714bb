//! Graph capture.
//!
//! Each test has a process to itself, since another thread's allocation or wait can spoil a capture.
#![cfg(any(feature = "rocm", feature = "cuda"))]

use anyhow::Result;
use rocprim::op::{Max, Sum};
use rocprim::{Arithmetic, Bins, Compare, Method, Segments, Stream};
use rocprim_tests::assert_refused;
use rocprim_tests::harness::{self, Suite, needs};
use rocprim_tests::layouts::{Layout, mixed_lengths};
use rocprim_tests::oracle::{gather, sort_order};
use rocprim_tests::runtime::Graph;
use rocprim_tests::sample::{Pattern, assert_same};

pub fn register(suite: &mut Suite) {
    suite.add_apart(top_k_sort_and_scan_replay_on_new_data, &[], 1);
    suite.add_apart(sorts_that_would_wait_take_another_path, &[], 1);
    suite.add_apart(the_toolbox_replays_after_a_warm_up, &[], 1);
    suite.add_apart(without_fixed_scratch_every_call_is_refused, &[], 1);
    suite.add_apart(calls_that_wait_or_allocate_are_refused, &[], 1);
    suite.add_apart(fixed_scratch_outlasts_trims_and_larger_calls, &[], 1);
    suite.add_apart(an_earlier_event_or_transfer_does_not_spoil_a_capture, &[], 1);
    suite.add_apart(rocm_7_0_refuses_a_capture, &[("SIMT_RUNTIME_VERSION", "7.0.51831")], 1);
    suite.add_apart(rocm_7_1_allows_a_capture, &[("SIMT_RUNTIME_VERSION", "7.1.25424")], 1);
    suite.add_apart(rocm_10_0_allows_a_capture, &[("SIMT_RUNTIME_VERSION", "10.0.0")], 1);
}

/// Skips the test on ROCm 7.0, where the crate refuses a capture.
pub fn capturing_test() -> Result<harness::Test> {
    let build = rocprim::BuildInfo::get().expect("a GPU build");
    let is_refused = build.backend == rocprim::Backend::Rocm && build.platform_version == "7.0";
    needs(!is_refused, "a ROCm other than 7.0")?;
    harness::test()
}

fn fix_scratch(stream: &rocprim::Stream) -> rocprim::Result<()> {
    // SAFETY: only `Graph::launch` launches a graph, and its callers promise what this needs.
    unsafe { stream.fix_scratch() }
}

fn top_k_sort_and_scan_replay_on_new_data() -> Result<()> {
    let mut t = capturing_test()?;
    t.needs::<f32>().and(t.needs::<u32>())?;
    let (count, len, k) = t.scaled((2, 8200, 5), (0, 0, 0), (8, 128_256, 50));
    let (stream, layout) = (t.stream.clone(), Layout::rows(count, len)?);
    let (rows, few) = (Segments::rows(count, len)?, Segments::rows(count, k)?);
    let (mut logits, mut sorted) = (stream.zeros::<f32>(count * len)?, stream.zeros(count * len)?);
    let (mut best, mut at) = (stream.zeros::<f32>(count * k)?, stream.zeros::<u32>(count * k)?);
    let (sort, scan) = (stream.sort().descending().within(&rows), stream.scan(Sum).within(&few));
    let needs = [
        sort.scratch_for_top::<f32>(k, logits.len())?,
        sort.scratch_for_keys::<f32>(logits.len())?,
        scan.scratch_for::<u32>(at.len())?,
    ];
    needs.into_iter().try_for_each(|bytes| stream.reserve_scratch(bytes))?;
    fix_scratch(&stream)?;
    let graph = Graph::capture(&stream, || {
        sort.top_into(k, &logits, &mut best, &mut at)?;
        sort.keys_into(&logits, &mut sorted)?;
        scan.inclusive_in_place(&mut at)
    })?;
    assert_eq!(at.to_vec()?, vec![0; count * k], "nothing runs during the capture");

    for pattern in [Pattern::Random, Pattern::Special] {
        let data = pattern.make::<f32>(&mut t.rng, layout.len);
        logits.copy_from_host(&data)?;
        // SAFETY: every buffer of the calls is alive, and the reads below wait.
        unsafe { graph.launch() };
        let order = sort_order(&data, &layout, true, None);
        let first: Vec<usize> = order.chunks(len).flat_map(|row| row[..k].to_vec()).collect();
        let sums = first.chunks(k).flat_map(|row| {
            (1..=k).map(|n| row[..n].iter().map(|i| (i % len) as u32).sum::<u32>())
        });
        assert_same(&sorted.to_vec()?, &gather(&data, &order), pattern);
        assert_same(&best.to_vec()?, &gather(&data, &first), pattern);
        assert_eq!(at.to_vec()?, sums.collect::<Vec<_>>());
    }
    Ok(())
}

/// rocPRIM's segmented sort waits when it groups 3000 segments: <https://github.com/ggml-org/llama.cpp/issues/21682>
fn sorts_that_would_wait_take_another_path() -> Result<()> {
    let mut t = capturing_test()?;
    t.needs::<u64>()?;
    let lengths = mixed_lengths(&mut t, 3100, 5000);
    let (stream, ragged) = (t.stream.clone(), Layout::of_lengths(&t, &lengths)?);
    let (mut keys, mut within, mut whole) =
        (stream.zeros::<u64>(ragged.len)?, stream.zeros(ragged.len)?, stream.zeros(ragged.len)?);
    let segmented =
        stream.sort().method(Method::Radix).within(ragged.segments.as_ref().expect("offsets"));
    let sample_sort = stream.sort().method(Method::SampleSort);
    let distribution = stream.sort().method(Method::Distribution);
    let mut distributed = stream.zeros(ragged.len)?;
    for sort in [segmented, sample_sort, distribution] {
        stream.reserve_scratch(sort.scratch_for_keys::<u64>(ragged.len)?)?;
    }
    fix_scratch(&stream)?;
    let graph = Graph::capture(&stream, || {
        segmented.keys_into(&keys, &mut within)?;
        sample_sort.keys_into(&keys, &mut whole)?;
        distribution.keys_into(&keys, &mut distributed)
    })?;
    let data = Pattern::Random.make::<u64>(&mut t.rng, ragged.len);
    keys.copy_from_host(&data)?;
    // SAFETY: every buffer of the calls is alive, and the reads below wait.
    unsafe { graph.launch() };
    let one = Layout::whole(ragged.len);
    for (result, layout) in [(within, &ragged), (whole, &one), (distributed, &one)] {
        assert_same(
            &result.to_vec()?,
            &gather(&data, &sort_order(&data, layout, false, None)),
            layout,
        );
    }
    Ok(())
}

fn the_toolbox_replays_after_a_warm_up() -> Result<()> {
    let t = capturing_test()?;
    t.needs::<u32>()?;
    let (s, bins) = (&t.stream, Bins::even(&t.stream, 0..12u32, 2)?);
    let [mut data, mut a, mut b, mut c] = [(); 4].map(|()| s.zeros::<u32>(4).expect("a buffer"));
    let (mut counts, mut count, mut odd) = (s.zeros(2)?, s.zeros(1)?, s.zeros::<[u8; 3]>(2)?);
    let mut calls = |data: &rocprim::DeviceVec<u32>| {
        s.transpose(2, 2).run_into(data, &mut a)?;
        s.sort().keys(&mut a)?;
        s.reduce(Sum).run_by_key_into(&a, &a, &mut b, &mut c, &mut count)?;
        s.select_where(data, Compare::Less, 6).partition_into(data, &mut b, &mut count)?;
        s.search().assume_sorted().lower_bound_into(&a, data, &mut c)?;
        s.apply(Arithmetic::Add).run_in_place(&mut b, &c)?;
        s.reduce(Max).arg_into(data, c.slice_mut(..1), a.slice_mut(..1))?;
        s.histogram_into(data, &bins, &mut counts)?;
        s.reverse_in_place(&mut b)?;
        a.slice_mut(1..2).copy_from(c.slice(..1))?;
        odd.fill([1, 2, 3])
    };
    s.reserve_scratch(0).and_then(|()| calls(&data)).and_then(|()| fix_scratch(s))?;
    let graph = Graph::capture(s, || calls(&data))?;
    data.copy_from_host(&[5, 9, 5, 1])?;
    odd.fill([0; 3])?;
    // SAFETY: every buffer of the calls is alive, and the reads below wait.
    unsafe { graph.launch() };
    assert_eq!((a.to_vec()?, b.to_vec()?), (vec![9, 1, 5, 9], vec![9, 2, 8, 6]));
    assert_eq!((counts.to_vec()?, count.read(0)?, odd.read(1)?), (vec![3, 1], 3, [1, 2, 3]));
    Ok(())
}

fn without_fixed_scratch_every_call_is_refused() -> Result<()> {
    let t = capturing_test()?;
    t.needs::<f32>()?;
    let (stream, mut keys) = (&t.stream, t.stream.upload(&[2.0f32, 1.0])?);
    stream.reserve_scratch(1 << 20)?;
    Graph::capture(stream, || {
        assert_refused!(stream.sort().keys(&mut keys), Capturing, "fix_scratch");
        assert_refused!(keys.fill(0.0), Capturing, "fix_scratch");
        Ok(())
    })?;
    assert_eq!(keys.to_vec()?, [2.0, 1.0]);
    Ok(())
}

fn calls_that_wait_or_allocate_are_refused() -> Result<()> {
    let t = capturing_test()?;
    t.needs::<u32>()?;
    let (s, other, pinned) = (&t.stream, t.device().stream()?, t.device().pinned::<u32>(2)?);
    let (mut keys, mut out, mut long) =
        (s.upload(&[1u32, 0])?, s.zeros::<u32>(2)?, s.zeros::<u32>(99_999)?);
    let (moved, dropped, event) = (s.zeros::<u8>(1)?, s.zeros::<u8>(9)?, other.record()?);
    fix_scratch(s)?;
    let mut kept = None;
    let graph = Graph::capture(s, || {
        assert_refused!(s.sort().keys(&mut long), Capturing, "bytes of scratch");
        assert_refused!(s.sort().sorted_keys(&keys), Capturing, "outside the capture");
        assert_refused!(s.sort().is_sorted(&keys), Capturing);
        assert_refused!(s.gather_into(&keys, &keys, &mut out), Capturing);
        assert_refused!(s.search().lower_bound_into(&keys, &keys, &mut out), Capturing);
        assert_refused!(s.sum(&keys), Capturing);
        assert_refused!(Segments::from_device_offsets(&out), Capturing);
        assert_refused!(keys.to_vec(), Capturing);
        assert_refused!(keys.copy_from_host(&[7, 7]), Capturing);
        assert_refused!(s.synchronize(), Capturing);
        assert_refused!(s.record(), Capturing);
        assert_refused!(s.wait_for(&event), Capturing);
        assert_refused!(s.trim(), Capturing);
        assert_refused!(moved.into_stream(&other), Capturing);
        kept = keys.copy_to_pinned(pinned).err();
        drop(dropped);
        s.reverse_in_place(&mut keys)
    })?;
    assert!(matches!(kept.expect("a refusal").error, rocprim::Error::Capturing { .. }));
    // SAFETY: the keys are alive, and the read below waits.
    unsafe { graph.launch() };
    assert_eq!(keys.to_vec()?, [0, 1]);
    Ok(())
}

fn fixed_scratch_outlasts_trims_and_larger_calls() -> Result<()> {
    let t = capturing_test()?;
    t.needs::<u32>()?;
    let (stream, mut keys) = (&t.stream, t.stream.zeros::<u32>(3)?);
    stream.reserve_scratch(stream.sort().scratch_for_keys::<u32>(3)?)?;
    fix_scratch(stream)?;
    let (graph, fixed) =
        (Graph::capture(stream, || stream.sort().keys(&mut keys))?, stream.scratch_bytes());
    let long = stream.sort().descending().indices(&stream.iota::<u32>(9000)?)?;
    assert_refused!(stream.reserve_scratch(fixed + 1), TooLarge, "fixed");
    stream.trim()?;
    assert_eq!((long.read(0)?, stream.scratch_bytes()), (8999, fixed));
    keys.copy_from_host(&[3, 1, 2])?;
    // SAFETY: the keys are alive, and the read below waits.
    unsafe { graph.launch() };
    assert_eq!(keys.to_vec()?, [1, 2, 3]);
    Ok(())
}

/// Sorts outside a capture, and then tries to capture that sort and replay it.
fn replay_a_sort_on_the_emulator() -> Result<rocprim::Result<Vec<u32>>> {
    let t = harness::test()?;
    needs(t.is_emulator(), "the emulator")?;
    t.needs::<u32>()?;
    let (stream, mut keys) = (&t.stream, t.stream.upload(&[2u32, 3, 1])?);
    stream.reserve_scratch(0)?;
    stream.sort().keys(&mut keys)?;
    assert_eq!(keys.to_vec()?, [1, 2, 3]);
    fix_scratch(stream)?;
    keys.copy_from_host(&[6, 4, 5])?;
    Ok(Graph::capture(stream, || stream.sort().keys(&mut keys)).and_then(|graph| {
        // SAFETY: the keys are alive, and the read below waits.
        unsafe { graph.launch() };
        keys.to_vec()
    }))
}

fn an_earlier_event_or_transfer_does_not_spoil_a_capture() -> Result<()> {
    let t = capturing_test()?;
    let (stream, other) = (&t.stream, t.device().stream()?);
    let mut data = stream.upload(&[3u8, 1, 2])?;
    fix_scratch(stream)?;
    let (start, transfer) = (stream.record()?, data.copy_to_pinned(t.device().pinned(3)?)?);
    let (end, mut returned) = (stream.record()?, None);
    let graph = Graph::capture(stream, || {
        start.is_done()?;
        other.wait_for(&end)?;
        returned = Some(transfer.wait()?);
        end.duration_since(&start)?;
        assert!(end.is_done()?);
        data.fill(7)
    })?;
    assert_eq!(returned.as_deref(), Some(&[3, 1, 2][..]));
    // SAFETY: the data is alive, and the read below waits.
    unsafe { graph.launch() };
    assert_eq!(data.to_vec()?, [7; 3]);
    Ok(())
}

/// <https://github.com/pytorch/pytorch/pull/197377>
fn rocm_7_0_refuses_a_capture() -> Result<()> {
    let replayed = replay_a_sort_on_the_emulator()?;
    assert_refused!(replayed, Runtime, "HIP 7.0", "upgrade to ROCm 7.1");
    Ok(())
}

fn rocm_7_1_allows_a_capture() -> Result<()> {
    assert_eq!(replay_a_sort_on_the_emulator()??, [4, 5, 6]);
    Ok(())
}

fn rocm_10_0_allows_a_capture() -> Result<()> {
    assert_eq!(replay_a_sort_on_the_emulator()??, [4, 5, 6]);
    Ok(())
}

/// Reserves and fixes the scratch that `step` needs, and captures it. The step need not have run before.
pub fn capture(stream: &Stream, mut step: impl FnMut() -> rocprim::Result<()>) -> Result<Graph> {
    stream.reserve_scratch(stream.scratch_for(&mut step)?)?;
    // SAFETY: only `Graph::launch` launches a graph, and its callers promise what this needs.
    unsafe { stream.fix_scratch() }?;
    Ok(Graph::capture(stream, step)?)
}
