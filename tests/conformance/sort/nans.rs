//! Sorts of floats that hold NaNs, with and without `nans_last`.

use anyhow::Result;
use rocprim::{Method, bf16, f16};
use rocprim_tests::harness::{Suite, Test};
use rocprim_tests::layouts::Layout;
use rocprim_tests::oracle::{gather, order_with_nans_last, padded_top};
use rocprim_tests::sample::{Pattern, Sample, assert_same};
use rocprim_tests::{for_types, within};

pub fn register(suite: &mut Suite) {
    for_types!(suite, [f16, bf16, f32, f64], [nans_go_last_with_their_bits]);
    suite.add_for::<f32, _>(merge_sort_takes_nans);
}

fn nans_go_last_with_their_bits<K: Sample>(t: &mut Test) -> Result<()> {
    let long = t.scaled(5000, 40_000, 9_000_000);
    let layouts = [
        Layout::whole(0),
        Layout::whole(1),
        Layout::whole(long),
        Layout::rows(9, 33)?,
        Layout::with_gaps(t, &[0, 700, 1, 40], 30)?,
        Layout::on_device(t, &[5, 300, 0], 400, 400)?,
    ];
    for (layout, descending) in layouts.iter().flat_map(|layout| [(layout, false), (layout, true)])
    {
        let data = Pattern::Special.make::<K>(&mut t.rng, layout.len);
        let (stream, order) = (&t.stream, order_with_nans_last(&data, layout, descending));
        let sort = within!(stream.sort().nans_last(), layout);
        let sort = if descending { sort.descending() } else { sort };
        let (mut keys, mut values) = (stream.upload(&data)?, stream.iota::<u32>(layout.len)?);
        assert_same(&sort.sorted_keys(&keys)?.to_vec()?, &gather(&data, &order), layout);
        let k = layout.len.min(650);
        let (top, expected) = (sort.top_padded(k, &keys)?, padded_top(k, &data, layout, &order));
        assert_same(&top.0.to_vec()?, &expected.0, layout);
        assert_same(&top.1.to_vec()?, &expected.1, layout);
        let order_u32: Vec<u32> = order.iter().map(|&i| i as u32).collect();
        if layout.segments.is_none() {
            assert_same(&sort.indices(&keys)?.to_vec()?, &order_u32, layout);
        }
        sort.pairs(&mut keys, &mut values)?;
        assert_same(&keys.to_vec()?, &gather(&data, &order), layout);
        assert_same(&values.to_vec()?, &order_u32, layout);
        assert!(sort.is_sorted(&keys)?);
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
