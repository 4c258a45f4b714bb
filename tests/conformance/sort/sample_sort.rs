//! The sample sort, forced, on the data that takes each of its turns.

use anyhow::Result;
use rocprim::{Backend, Method, Segments, bf16, f16};
use rocprim_tests::for_types;
use rocprim_tests::harness::{Suite, Test};
use rocprim_tests::layouts::Layout;
use rocprim_tests::sample::{PATTERNS, Pattern, Sample};

use super::case::{Case, Form, assert_takes, forced};

pub fn register(suite: &mut Suite) {
    for_types!(suite, [u8, f16, bf16, u32, i32, f32, i64, f64], [any_pattern_is_sorted_stably]);
    for_types!(
        suite,
        [u32, u64],
        [
            lengths_around_each_change_of_plan,
            keys_chosen_against_the_sample_overflow_a_leaf,
            clusters_crowd_the_bins_of_a_leaf,
            a_leaf_has_the_end_of_one_run_and_the_start_of_the_next,
            the_longest_array_is_sorted
        ]
    );
    for_types!(suite, [f16, f64], [zeros_of_both_signs_keep_their_order]);
    suite.add_for::<u32, _>(it_applies_only_to_all_bits_of_a_whole_array);
}

/// Alone, with values and as indices. A simulated GPU takes one of those.
fn check<K: Sample>(t: &mut Test, keys: Vec<K>) -> Result<()> {
    let layout = Layout::whole(keys.len());
    let case = forced(t, Method::SampleSort, keys, &layout);
    assert_takes(t, case.sort(t).method_for_pairs::<K, u32>(layout.len)?, Method::SampleSort);
    let forms = [Form::InPlace, Form::Into];
    if !t.is_simulated() {
        return case.check_all(t, &forms);
    }
    let form = forms[t.rng.usize(..2)];
    match t.rng.u8(..4) {
        0 => case.check_keys(t, form),
        1 => case.check_pairs::<u32>(t, form),
        2 => case.check_pairs::<u64>(t, form),
        _ => case.check_indices::<u32>(t),
    }
}

fn any_pattern_is_sorted_stably<K: Sample>(t: &mut Test) -> Result<()> {
    for pattern in PATTERNS {
        // One block sorts the first by itself.
        for shortest in [2, t.scaled(3000, 3000, 100_000)] {
            let len = shortest + t.rng.usize(..1000);
            let keys = pattern.make::<K>(&mut t.rng, len);
            check(t, keys)?;
        }
    }
    Ok(())
}

/// The last length of each list has a sample that is sorted by the sample sort itself.
fn lengths_around_each_change_of_plan<K: Sample>(t: &mut Test) -> Result<()> {
    let mut lengths = vec![2, 3, 512, 513, 1792, 1793, 2816, 2817, 5120, 5121, 6144, 6145, 8193];
    lengths.extend(t.scaled(
        vec![270_001],
        vec![],
        vec![65_537, 262_144, 262_145, 524_289, 1_000_003],
    ));
    for len in lengths {
        let keys = Pattern::Random.make::<K>(&mut t.rng, len);
        check(t, keys)?;
    }
    Ok(())
}

/// As `pick_in_stretch` in shim/device/block/sampled_buckets.hpp.
fn sampled_position(number: usize, sample_bits: u32, len: usize) -> usize {
    let [begin, end] = [number, number + 1].map(|number| (number * len) >> sample_bits);
    let hash = (number as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32;
    begin + ((hash * (end - begin) as u64) >> 32) as usize
}

/// Every key that a sample of any likely length takes is the least. So one bucket gets all the
/// others.
fn keys_chosen_against_the_sample_overflow_a_leaf<K: Sample>(t: &mut Test) -> Result<()> {
    for distinct in [3, 1 << 30] {
        let len = t.scaled(9000, 9000, 200_000) + t.rng.usize(..1000);
        let mut keys: Vec<K> = (0..len).map(|_| K::of_bits(t.rng.u64(1..=distinct))).collect();
        for sample_bits in 8..=11 {
            for number in 0..1 << sample_bits {
                keys[sampled_position(number, sample_bits, len)] = K::of_bits(0);
            }
        }
        check(t, keys)?;
    }
    Ok(())
}

/// A leaf's even bins cannot separate the keys of a tight cluster.
fn clusters_crowd_the_bins_of_a_leaf<K: Sample>(t: &mut Test) -> Result<()> {
    let len = t.scaled(6000, 6000, 1_000_000);
    for (cluster_len, width) in [(70, 1), (300, 1), (300, 100)] {
        let starts: Vec<u64> = (0..len / cluster_len).map(|_| t.rng.u64(..) & !0xFF).collect();
        let keys = (0..len)
            .map(|_| K::of_bits(starts[t.rng.usize(..starts.len())] + t.rng.u64(..width)))
            .collect();
        check::<K>(t, keys)?;
    }
    Ok(())
}

fn a_leaf_has_the_end_of_one_run_and_the_start_of_the_next<K: Sample>(t: &mut Test) -> Result<()> {
    for (distinct, step) in [(2, 1), (3, 16), (3, 17), (16, 1)] {
        let len = t.scaled(7000, 7000, 1_000_000);
        let keys = (0..len).map(|_| K::of_bits(t.rng.u64(..distinct) * step)).collect();
        check::<K>(t, keys)?;
    }
    Ok(())
}

fn the_longest_array_is_sorted<K: Sample>(t: &mut Test) -> Result<()> {
    t.needs_gpu().and(t.needs_time())?;
    let most = match (t.device().backend() == Backend::Rocm, K::BITS) {
        (true, 32) => 3 << 19,
        (true, _) => 1 << 20,
        (false, 32) => 3 << 21,
        (false, _) => 1 << 22,
    };
    let past_it = t.stream.sort().method(Method::SampleSort).method_for_keys::<K>(most + 1)?;
    assert_ne!(past_it, Some(Method::SampleSort));
    let keys = Pattern::Random.make::<K>(&mut t.rng, most);
    check(t, keys)
}

fn zeros_of_both_signs_keep_their_order<K: Sample>(t: &mut Test) -> Result<()> {
    let layout = Layout::whole(t.scaled(3000, 3000, 30_000));
    let keys: Vec<K> =
        (0..layout.len).map(|_| K::of_float([0.0, -0.0, 1.0, -1.0][t.rng.usize(..4)])).collect();
    for descending in [false, true] {
        Case::new(keys.clone(), &layout, descending, None)
            .by(Method::SampleSort)
            .check_keys(t, Form::InPlace)?;
    }
    Ok(())
}

fn it_applies_only_to_all_bits_of_a_whole_array(t: &mut Test) -> Result<()> {
    t.needs_vendor_sorts()?;
    let (len, sort) = (9000, t.stream.sort().method(Method::SampleSort));
    let rows = Segments::rows(2, len / 2)?;
    assert_eq!(sort.method_for_pairs::<u32, [u8; 3]>(len)?, Some(Method::SampleSort));
    for taken in [
        sort.bits(..31).method_for_keys::<u32>(len),
        sort.within(&rows).method_for_indices::<u32, u32>(len),
        sort.method_for_spare::<u32, u32>(len),
    ] {
        assert_eq!(taken?, Some(Method::Radix));
    }
    Ok(())
}
