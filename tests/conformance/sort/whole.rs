//! Sorts of a whole buffer.

use anyhow::Result;
use rocprim::Method;
use rocprim_tests::for_types;
use rocprim_tests::harness::{Suite, Test};
use rocprim_tests::layouts::Layout;
use rocprim_tests::sample::{PATTERNS, Sample};

use super::case::{Case, FORMS, Form, METHODS};

pub fn register(suite: &mut Suite) {
    for_types!(
        suite,
        [
            every_method_order_and_form_agrees,
            every_pattern_sorts_stably,
            sizes_around_each_change_of_algorithm
        ]
    );
    suite.add_for::<f32, _>(the_two_zeros_keep_their_order);
}

fn every_method_order_and_form_agrees<K: Sample>(t: &mut Test) -> Result<()> {
    for &len in t.scaled(&[0, 1, 77][..], &[0, 1, 2, 77, 5003], &[0, 1, 2, 77, 5003, 70_001]) {
        let layout = Layout::whole(len);
        for descending in [false, true] {
            let mut case =
                Case::new(Case::<K>::random(t, &layout, None).keys, &layout, descending, None);
            for method in METHODS {
                case.method = method;
                case.check_all(t, &FORMS)?;
            }
        }
    }
    Ok(())
}

fn every_pattern_sorts_stably<K: Sample>(t: &mut Test) -> Result<()> {
    let layout = Layout::whole(t.scaled(2500, 20_000, 300_000));
    for pattern in PATTERNS {
        let mut case =
            Case::<K>::new(pattern.make(&mut t.rng, layout.len), &layout, t.rng.bool(), None);
        for method in METHODS {
            case.method = method;
            case.check_keys(t, Form::InPlace)?;
            case.check_pairs::<u32>(t, Form::Into)?;
        }
    }
    Ok(())
}

/// rocPRIM's radix sort leaves one block at 1024 to 4864 keys, and turns to digit passes at 100,000
/// narrow keys or 2^20 others. Its merge sort turns to merge paths at about 200,000. CUB's tiles
/// hold 2048 to 4864.
fn sizes_around_each_change_of_algorithm<K: Sample>(t: &mut Test) -> Result<()> {
    let all =
        [256, 1024, 2048, 2560, 3072, 3840, 4096, 4352, 4864, 99_999, 200_000, 201_072, 1 << 20];
    let around =
        |edges: &[usize]| edges.iter().flat_map(|&edge| [edge - 1, edge, edge + 1]).collect();
    let one_past_each = vec![1024, 1025, 4865, 202_000];
    for len in t.scaled(one_past_each, around(&all[..10]), around(&all)) {
        let layout = Layout::whole(len);
        let mut case = Case::<K>::random(t, &layout, None);
        for &method in t.scaled(&METHODS[1..], &METHODS[..1], &METHODS) {
            case.method = method;
            let form = [Form::InPlace, Form::Into][t.rng.usize(..2)];
            case.check_pairs::<u32>(t, form)?;
            if len < t.scaled(10_000, usize::MAX, usize::MAX) {
                case.check_keys(t, form)?;
                case.check_pairs::<u64>(t, form)?;
            }
        }
    }
    if !t.is_card() {
        // The fewest passes that still reach the digit passes of every version.
        let layout = Layout::whole((1 << 20) + 1);
        let mut case = Case::<K>::random(t, &layout, (!K::FLOAT).then_some(0..8));
        case.method = Method::Radix;
        case.check_pairs::<u32>(t, Form::InPlace)?;
    }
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
