//! Keys that are sorted or reversed already, which a sort only copies; and keys that nearly are.

use anyhow::Result;
use rocprim::Method;
use rocprim_tests::for_types;
use rocprim_tests::harness::{Suite, Test};
use rocprim_tests::layouts::Layout;
use rocprim_tests::sample::Sample;

use super::case::{Case, Form};

pub fn register(suite: &mut Suite) {
    for_types!(
        suite,
        [u32, f64],
        [sorted_and_reversed_keys_keep_their_values, one_stray_pair_is_noticed]
    );
    suite.add_for::<f32, _>(zeros_of_both_signs_are_in_order_and_not_reversed);
}

/// The shortest array that is checked, and the number of slices of the check.
const CHECKED: usize = 1 << 18;
const SLICES: usize = 256;
const METHODS: [Method; 2] = [Method::SampleSort, Method::Distribution];

fn rising<K: Sample>(len: usize) -> Vec<K> {
    (0..len).map(|i| K::of_int(i as i128)).collect()
}

fn sorted_and_reversed_keys_keep_their_values<K: Sample>(t: &mut Test) -> Result<()> {
    for (method, extra) in METHODS.into_iter().zip([1, 2]) {
        let layout = Layout::whole(t.scaled(CHECKED, CHECKED, 3_000_000) + extra);
        for descending in [false, true] {
            let case = Case::new(rising::<K>(layout.len), &layout, descending, None).by(method);
            if t.is_simulated() {
                case.check_pairs::<u64>(t, if descending { Form::InPlace } else { Form::Into })?;
                case.check_indices::<u32>(t)?;
            } else {
                case.check_all(t, &[Form::InPlace, Form::Into, Form::WithSpare])?;
            }
        }
    }
    Ok(())
}

/// One pair of neighbours is swapped, or ties. A tie makes a stable sort differ from a reversal.
fn one_stray_pair_is_noticed<K: Sample>(t: &mut Test) -> Result<()> {
    let layout = Layout::whole(CHECKED + 33);
    let slice_len = layout.len.div_ceil(SLICES).next_multiple_of(32);
    let last = layout.len - 2;
    let places = t.scaled(
        vec![last],
        vec![0],
        vec![0, 31, 511, slice_len - 1, slice_len, 200 * slice_len - 1, last],
    );
    for place in places {
        for (method, is_tie) in
            METHODS.into_iter().flat_map(|method| [(method, false), (method, true)])
        {
            if t.is_simulated() && is_tie != (method == Method::SampleSort) {
                continue;
            }
            let mut keys = rising::<K>(layout.len);
            if is_tie {
                keys[place] = keys[place + 1];
            } else {
                keys.swap(place, place + 1);
            }
            Case::new(keys, &layout, is_tie, None).by(method).check_indices::<u32>(t)?;
        }
    }
    Ok(())
}

fn zeros_of_both_signs_are_in_order_and_not_reversed(t: &mut Test) -> Result<()> {
    let layout = Layout::whole(CHECKED);
    let zeros: Vec<f32> = (0..layout.len).map(|_| if t.rng.bool() { 0.0 } else { -0.0 }).collect();
    for (method, descending) in METHODS.into_iter().zip([false, true]) {
        Case::new(zeros.clone(), &layout, descending, None).by(method).check_keys(t, Form::Into)?;
    }
    Ok(())
}
