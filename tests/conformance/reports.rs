//! Faults that users of such libraries have reported. Each test cites its report.

use anyhow::Result;
use rocprim::op::{Max, Sum};
use rocprim::{Bins, Method, Segments};
use rocprim_tests::assert_refused;
use rocprim_tests::harness::{self, Suite, Test, needs};
use rocprim_tests::layouts::Layout;
use rocprim_tests::sample::assert_same;

use crate::closures::needs_closures;
use crate::sort::{Case, Form};

pub fn register(suite: &mut Suite) {
    suite.add_for::<u64, _>(a_bit_range_up_to_the_top_loses_no_keys);
    suite.add_for::<f32, _>(the_two_zeros_keep_their_order);
    suite.add_for::<f32, _>(merge_sort_takes_nans);
    suite.add_for::<u32, _>(over_two_to_the_24_segments_are_all_reduced);
    suite.add_for::<i32, _>(bad_offsets_never_reach_a_sort);
    suite.add_for::<u32, _>(a_leading_gap_is_kept);
    suite.add_for::<f32, _>(a_nan_wins_everywhere);
    suite.add_for::<u32, _>(buffers_keep_their_contents_across_streams);
    suite.add_apart(processes_can_share_the_gpu, &[], 4);
    suite.add_for::<u32, _>(rows_shorter_than_k_are_padded);
    suite.add_for::<f32, _>(all_nans_form_one_group);
    suite.add_for::<u32, _>(the_last_bin_holds_its_upper_edge);
    suite.add(negative_indices_count_from_the_end);
    suite.add_for::<f32, _>(no_token_of_zero_weight_is_drawn);
    suite.add_for::<u32, _>(sums_run_from_the_end);
    suite.add_for::<u32, _>(runs_are_counted_within_rows);
    suite.add(each_running_maximum_has_its_index);
    suite.add(nonzero_gives_rows_and_columns);
}

/// <https://github.com/ROCm/rocPRIM/issues/775>
fn a_bit_range_up_to_the_top_loses_no_keys(t: &mut Test) -> Result<()> {
    let data: Vec<u64> = (0..5000).map(|i| (4999 - i) << 32 | i).collect();
    let mut keys = t.stream.upload(&data)?;
    t.stream.sort().method(Method::Radix).bits(32..64).keys(&mut keys)?;
    assert!(keys.to_vec()?.iter().eq(data.iter().rev()));
    Ok(())
}

/// <https://github.com/NVIDIA/thrust/issues/1330>
fn the_two_zeros_keep_their_order(t: &mut Test) -> Result<()> {
    for &len in t.scaled(&[4, 6000][..], &[4, 6000], &[4, 6000, 300_000, 1_100_000]) {
        let layout = Layout::whole(len);
        for (descending, method) in [
            (false, Method::Radix),
            (true, Method::Radix),
            (false, Method::Merge),
            (true, Method::Auto),
        ] {
            let mut case = Case::new([0.0f32, -0.0].repeat(len / 2), &layout, descending, None);
            case.method = method;
            case.check_pairs::<u32>(t, Form::InPlace)?;
            case.check_keys(t, Form::InPlace)?;
        }
    }
    Ok(())
}

/// <https://github.com/NVIDIA/thrust/issues/874>
fn merge_sort_takes_nans(t: &mut Test) -> Result<()> {
    let data: Vec<f32> = (0..300_000u64)
        .map(|i| if i % 3 == 0 { f32::NAN } else { (7919 * i % 1000) as f32 })
        .collect();
    let sorted =
        t.stream.sort().method(Method::Merge).sorted_keys(&t.stream.upload(&data)?)?.to_vec()?;
    let mut expected = data;
    expected.sort_by(f32::total_cmp);
    assert_same(&sorted, &expected, "200,000 numbers, then the NaNs");
    Ok(())
}

/// <https://github.com/ROCm/rocm-libraries/pull/6636>
fn over_two_to_the_24_segments_are_all_reduced(t: &mut Test) -> Result<()> {
    let count = (1 << 24) + 1;
    let (ones, mut sums) = (t.stream.filled(count, 1u32)?, t.stream.filled(count, 7u32)?);
    t.stream.reduce(Sum).within(&Segments::rows(count, 1)?).run_into(&ones, &mut sums)?;
    assert!(sums.to_vec()?.iter().all(|&sum| sum == 1));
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

/// <https://github.com/tracel-ai/burn/issues/4814>
fn a_nan_wins_everywhere(t: &mut Test) -> Result<()> {
    for len in [4, 100_000] {
        let mut data = vec![1.0, f32::NAN, 3.0, f32::NAN];
        data.resize(len, 0.0);
        let data = t.stream.upload(&data)?;
        assert!(t.stream.max(&data)?.is_some_and(f32::is_nan));
        assert!(t.stream.argmax(&data)?.is_some_and(|(i, x)| i == 1 && x.is_nan()));
        let running = t.stream.scan(Max).inclusive(&data)?.to_vec()?;
        assert!(running[0] == 1.0 && running[1..].iter().all(|x| x.is_nan()));
    }
    Ok(())
}

/// <https://github.com/ROCm/rocm-systems/issues/10943>
fn buffers_keep_their_contents_across_streams(t: &mut Test) -> Result<()> {
    let second = t.device().stream()?;
    second.set_cache_limit(8 << 20);
    for round in 0..600 {
        let buffer = t.stream.filled(1 << 20, 0xA5u8)?.into_stream(&second)?;
        assert!(buffer.to_vec()? == [0xA5; 1 << 20], "round {round}");
    }
    Ok(())
}

/// <https://github.com/ROCm/rocm-libraries/pull/1368>
fn processes_can_share_the_gpu() -> Result<()> {
    let t = harness::test()?;
    needs(t.is_card(), "a real GPU")?;
    t.needs::<u32>()?;
    let sorted: Vec<u32> = (0..1 << 22).collect();
    let reversed = t.stream.upload(&sorted.iter().rev().copied().collect::<Vec<_>>())?;
    for _ in 0..100 {
        let (keys, values) = t.stream.sort().sorted_pairs(&reversed, &reversed)?;
        assert!(keys.to_vec()? == sorted && values.to_vec()? == sorted);
    }
    Ok(())
}

/// <https://github.com/flashinfer-ai/flashinfer/pull/5187>
fn rows_shorter_than_k_are_padded(t: &mut Test) -> Result<()> {
    let (keys, rows) =
        (t.stream.upload(&[5u32, 1, 9, 3, 7])?, Segments::from_offsets(&t.stream, &[0, 1, 1, 5])?);
    let (mut best, mut at) = (t.stream.zeros(6)?, t.stream.zeros::<i32>(6)?);
    t.stream.sort().descending().within(&rows).top_padded_into(2, &keys, &mut best, &mut at)?;
    assert_eq!(at.to_vec()?, [0, -1, -1, -1, 1, 3]);
    Ok(())
}

/// <https://github.com/NVIDIA/cudf/issues/2500>
fn all_nans_form_one_group(t: &mut Test) -> Result<()> {
    let keys = t.stream.upload(&[f32::NAN, 1.0, -f32::NAN, 1.0, f32::NAN])?;
    let sort = t.stream.sort().nans_last();
    assert_eq!(sort.unique(&keys)?.counts.to_vec()?, [2, 3]);
    assert_eq!(
        t.stream.runs().nans_equal().lengths(&sort.sorted_keys(&keys)?)?.1.to_vec()?,
        [2, 3]
    );
    Ok(())
}

/// <https://github.com/cupy/cupy/pull/3473>
fn the_last_bin_holds_its_upper_edge(t: &mut Test) -> Result<()> {
    let bins = Bins::from_edges(&t.stream, &[0u32, 1, 4])?.including_last();
    assert_eq!(t.stream.histogram(&t.stream.upload(&[0u32, 1, 4, 4])?, &bins)?.to_vec()?, [1, 3]);
    Ok(())
}

/// <https://github.com/tracel-ai/burn/issues/3739>
fn negative_indices_count_from_the_end(t: &mut Test) -> Result<()> {
    needs_closures(t)?;
    let (data, indices) = (t.stream.upload(&[10, 20, 30])?, t.stream.upload(&[-1i64, 0, -3])?);
    let len = data.len() as i64;
    let gathered = indices.iter().map(|i| data.get_or(i.lt(0).select(i + len, i), 0)).collect()?;
    assert_eq!(gathered.to_vec()?, [30, 10, 10]);
    Ok(())
}

/// <https://github.com/pytorch/pytorch/issues/13867>
fn no_token_of_zero_weight_is_drawn(t: &mut Test) -> Result<()> {
    let (len, count) = t.scaled((9000, 8), (128_256, 50), (128_256, 1000));
    let weight = |t: &mut Test| if t.rng.u8(..4) == 0 { (-20.0 * t.rng.f32()).exp2() } else { 0.0 };
    let weights: Vec<f32> = (0..len).map(|_| weight(t)).collect();
    let logits = t
        .stream
        .upload(&weights.iter().map(|weight| weight.ln()).collect::<Vec<_>>().repeat(count))?;
    let mut draws: Vec<f32> = (0..count).map(|_| t.rng.f32()).collect();
    draws[..3].copy_from_slice(&[0.0, 1f32.next_down(), 1.0]);
    let tokens =
        t.stream.sample(&Segments::rows(count, len)?).run(&logits, &t.stream.upload(&draws)?)?;
    assert!(tokens.to_vec()?.iter().all(|&token| weights[token as usize] > 0.0));
    Ok(())
}

/// <https://github.com/pytorch/pytorch/issues/33520>
fn sums_run_from_the_end(t: &mut Test) -> Result<()> {
    assert_eq!(
        t.stream.scan(Sum).reverse().inclusive(&t.stream.upload(&[4u32, 5, 6])?)?.to_vec()?,
        [15, 11, 6]
    );
    Ok(())
}

/// <https://github.com/pytorch/pytorch/issues/148743>
fn runs_are_counted_within_rows(t: &mut Test) -> Result<()> {
    let (mut keys, rows) = (t.stream.upload(&[7u32, 1, 1, 9, 7, 7])?, Segments::rows(2, 3)?);
    t.stream.sort().within(&rows).keys(&mut keys)?;
    assert_eq!(t.stream.runs().within(&rows).lengths(&keys)?.1.to_vec()?, [2, 1, 2, 1]);
    Ok(())
}

/// <https://github.com/pytorch/xla/issues/8675>
fn each_running_maximum_has_its_index(t: &mut Test) -> Result<()> {
    needs_closures(t)?;
    let data = t.stream.upload(&[2i32, 1, 2, 5])?;
    let last = data
        .iter()
        .enumerate()
        .scan((0, i32::MIN), |a, b| (b.1.gt(a.1) | (b.1.eq(a.1) & b.0.gt(a.0))).select(b, a));
    assert_eq!(last.map(|peak| peak.0).collect()?.to_vec()?, [0, 0, 2, 3]);
    let first = data.iter().enumerate().scan((u64::MAX, i32::MIN), |a, b| {
        (b.1.gt(a.1) | (b.1.eq(a.1) & b.0.lt(a.0))).select(b, a)
    });
    assert_eq!(first.map(|peak| peak.0).collect()?.to_vec()?, [0, 0, 0, 3]);
    Ok(())
}

/// ONNX's `NonZero`, of a matrix.
fn nonzero_gives_rows_and_columns(t: &mut Test) -> Result<()> {
    needs_closures(t)?;
    let (matrix, width) = (t.stream.upload(&[1u8, 0, 0, 0, 7, 7])?, 3);
    let nonzero = matrix.iter().enumerate().filter(|(_, x)| x.ne(0));
    let (rows, columns) = nonzero.map(|(i, _)| (i / width, i % width)).unzip()?;
    assert_eq!((rows.to_vec()?, columns.to_vec()?), (vec![0, 1, 1], vec![0, 1, 2]));
    Ok(())
}
