//! Sorts within segments.

use anyhow::Result;
use rocprim::{DeviceVec, Method, Segments};
use rocprim_tests::emulator::Operation;
use rocprim_tests::harness::{self, Suite, Test, needs};
use rocprim_tests::layouts::{Layout, assorted, mixed_lengths};
use rocprim_tests::sample::Sample;
use rocprim_tests::{assert_refused, for_types};

use super::case::{Case, FORMS, Form, METHODS, any_form};

pub fn register(suite: &mut Suite) {
    for_types!(
        suite,
        [
            every_kind_of_segments_in_every_form,
            segment_lengths_around_each_change_of_algorithm,
            thousands_of_mixed_and_empty_segments
        ]
    );
    suite.add_apart(
        more_segments_than_a_launch_holds_are_split,
        &[("ROCPRIM_MEMORY_CACHE", "on")],
        1,
    );
    suite.add_for::<i32, _>(bad_offsets_never_reach_a_sort);
    suite.add_for::<u32, _>(a_leading_gap_is_kept);
}

fn every_kind_of_segments_in_every_form<K: Sample>(t: &mut Test) -> Result<()> {
    for layout in assorted(t, t.scaled(700, 9000, 30_000))? {
        for _ in 0..t.scaled(1, 2, 6) {
            let one = [any_form(t)];
            Case::<K>::random(t, &layout, None).check_all(t, t.scaled(&one[..], &FORMS, &FORMS))?;
        }
    }
    Ok(())
}

/// rocPRIM sorts a segment in part of a wave, a wave, a block, or by passes through memory.
fn segment_lengths_around_each_change_of_algorithm<K: Sample>(t: &mut Test) -> Result<()> {
    let edges = t.scaled(
        &[32, 128, 512, 4352][..],
        &[32, 4352],
        &[8, 32, 64, 128, 256, 512, 1024, 2048, 3840, 4352, 8192],
    );
    let mut lengths: Vec<usize> = edges.iter().flat_map(|&edge| [edge, edge + 1]).collect();
    // It groups the segments by length from 5, 64 or 3000 of them.
    for &count in t.scaled(&[4, 65][..], &[65], &[4, 5, 63, 64, 65, 2999, 3000, 3001]) {
        t.rng.shuffle(&mut lengths);
        let padded: Vec<usize> =
            lengths.iter().copied().chain([3, 0].into_iter().cycle()).take(count).collect();
        let layout = Layout::of_lengths(t, &padded)?;
        let mut case = Case::<K>::random(t, &layout, None);
        for &method in t.scaled(&[Method::Radix][..], &METHODS[..1], &METHODS[..2]) {
            case.method = method;
            case.check_keys(t, Form::InPlace)?;
            case.check_pairs::<u32>(t, Form::Into)?;
        }
    }
    Ok(())
}

fn thousands_of_mixed_and_empty_segments<K: Sample>(t: &mut Test) -> Result<()> {
    let mut lengths =
        mixed_lengths(t, t.scaled(3100, 10_000, 50_000), t.scaled(900, 40_000, 200_000));
    if t.is_simulated() {
        // Where each segment takes a block, an empty one is all that a CPU simulates quickly.
        lengths.iter_mut().filter(|len| **len < 12 && t.rng.u8(..) > 8).for_each(|len| *len = 0);
    }
    for layout in [Layout::of_lengths(t, &lengths)?, Layout::with_gaps(t, &lengths, 5)?] {
        let mut case = Case::<K>::random(t, &layout, None);
        for method in [Method::Auto, Method::Radix] {
            case.method = method;
            let form = any_form(t);
            if t.is_simulated() {
                case.check_pairs::<u32>(t, form)?
            } else {
                case.check_all(t, &[form])?
            }
        }
    }
    Ok(())
}

/// Running 2^24 blocks would take the emulator minutes, but it checks a launch when it is queued.
/// A card checks the result, in `every_family::huge`.
fn more_segments_than_a_launch_holds_are_split() -> Result<()> {
    let t = harness::test()?;
    needs(t.is_emulator(), "the emulator").and(t.needs::<u32>())?;
    let build = rocprim::BuildInfo::get().expect("a GPU build");
    needs(
        build.library.starts_with("rocPRIM 2."),
        "a rocPRIM that gives each short segment a block",
    )?;
    let rows = Segments::rows((1 << 24) + 1, 2)?;
    let (mut keys, before) = (t.stream.zeros::<u32>(2 * rows.len())?, Operation::Launch.count());
    t.stream.sort().method(Method::Radix).within(&rows).keys(&mut keys)?;
    assert_eq!(Operation::Launch.count() - before, 2);
    static NEVER_WAITED_FOR: std::sync::OnceLock<DeviceVec<u32>> = std::sync::OnceLock::new();
    NEVER_WAITED_FOR.get_or_init(|| keys);
    Ok(())
}

/// <https://github.com/NVIDIA/warp/issues/1870>
fn bad_offsets_never_reach_a_sort(t: &mut Test) -> Result<()> {
    let mut keys = t.stream.upload(&[8, 6, 7])?;
    for offsets in [&[0, 4][..], &[0, 2, 1, 3], &[-1, 3]] {
        let sorted = Segments::from_offsets(&t.stream, offsets)
            .and_then(|s| t.stream.sort().within(&s).keys(&mut keys));
        assert_refused!(sorted, InvalidSegments);
    }
    assert_eq!(keys.to_vec()?, [8, 6, 7]);
    Ok(())
}

/// <https://github.com/NVIDIA/cub/issues/731>
fn a_leading_gap_is_kept(t: &mut Test) -> Result<()> {
    for (begin, end, len) in [(3, 5, 6), (10_000, 20_000, 20_000)] {
        let mut data: Vec<u32> = (0..len).rev().collect();
        let segments = Segments::from_offsets(&t.stream, &[begin, end])?;
        let sorted = t
            .stream
            .sort()
            .method(Method::Radix)
            .within(&segments)
            .sorted_keys(&t.stream.upload(&data)?)?;
        data[begin..end].reverse();
        assert_eq!(sorted.to_vec()?, data);
    }
    Ok(())
}
