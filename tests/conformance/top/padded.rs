//! Top-k that pads the segments that are shorter than k.

use anyhow::Result;
use rocprim::{Method, Segments, bf16};
use rocprim_tests::harness::{Suite, Test};
use rocprim_tests::layouts::Layout;
use rocprim_tests::oracle::{padded_top, sort_order};
use rocprim_tests::sample::{Pattern, Sample, assert_same};
use rocprim_tests::{assert_refused, for_types, within};

pub fn register(suite: &mut Suite) {
    for_types!(suite, [u8, bf16, u32, f64], [short_segments_are_padded]);
    for_types!(suite, [bf16, u32], [lengths_on_the_device_need_no_sort]);
    suite.add_for::<u32, _>(rows_shorter_than_k_are_padded);
}

fn short_segments_are_padded<K: Sample>(t: &mut Test) -> Result<()> {
    let long = t.scaled(5000, 20_000, 130_000);
    let layouts = [
        Layout::whole(0),
        Layout::rows(3, 0)?,
        Layout::rows(40, 7)?,
        Layout::with_gaps(t, &[0, 1, 15, 16, 300, 0, long, 2], 9)?,
        Layout::of_lengths(t, &[long, 0, 40, long, 1000])?,
        Layout::on_device(t, &[3, 0, 200], 300, 310)?,
        Layout::on_device(t, &[3, long, 0], 2 * long, 2 * long)?,
    ];
    for layout in &layouts {
        for (k, method) in [
            (0, Method::Auto),
            (2, Method::Auto),
            (16, Method::Select),
            (500, Method::Select),
            (50, Method::Radix),
        ] {
            let data =
                [Pattern::Random, Pattern::Special][k % 3 % 2].make::<K>(&mut t.rng, layout.len);
            let sort = within!(t.stream.sort().descending().method(method), layout);
            let expected = padded_top(k, &data, layout, &sort_order(&data, layout, true, None));
            let (best, at) = sort.top_padded(k, &t.stream.upload(&data)?)?;
            assert_same(&at.to_vec()?, &expected.1, (layout, k));
            assert_same(&best.to_vec()?, &expected.0, (layout, k));
        }
    }
    let (keys, mut at) = (t.stream.zeros::<K>(256)?, t.stream.zeros::<u8>(257)?);
    assert_refused!(
        t.stream.sort().top_padded_into(257, &keys, &mut t.stream.zeros(257)?, &mut at),
        TooLarge
    );
    assert_refused!(
        t.stream.sort().within(&Segments::rows(2, 128)?).top_padded(usize::MAX, &keys),
        TooLarge
    );
    Ok(())
}

/// A capacity past 2^18 is too long for one block. The keys past the capacity must cost no scratch.
fn lengths_on_the_device_need_no_sort<K: Sample>(t: &mut Test) -> Result<()> {
    let (capacity, long) = t.scaled((270_000, 9000), (270_000, 250_000), (3_000_000, 2_900_000));
    let mut many: Vec<usize> = (0..300).map(|_| t.rng.usize(..20)).collect();
    (many[7], many[299]) = (long / 2, 4097);
    let mut more: Vec<usize> = (0..1300).map(|_| t.rng.usize(..40)).collect();
    let mean = capacity / more.len();
    (more[0], more[5], more[6], more[1299]) = (long / 2, 4 * mean, 4 * mean + 1, 3 * mean);
    let cases: [(&[usize], &[usize]); 5] = [
        (&[long], &[1, 50]),
        (&[3], &[50]),
        (&[0, 49, long, 50], &[1, 50, 3000]),
        (&many, &[1, 9]),
        (&more, &[17]),
    ];
    for (lengths, ks) in cases {
        let layout = Layout::on_device(t, lengths, capacity, capacity + 9)?;
        let data = Pattern::Special.make::<K>(&mut t.rng, layout.len);
        let (keys, order) = (t.stream.upload(&data)?, sort_order(&data, &layout, false, None));
        let sort = within!(t.stream.sort().method(Method::Select), &layout);
        for &k in ks {
            let (expected, (best, at)) =
                (padded_top(k, &data, &layout, &order), sort.top(k, &keys)?);
            assert_same(&at.to_vec()?, &expected.1, (&layout, k));
            assert_same(&best.to_vec()?, &expected.0, (&layout, k));
            let last_of_each: Vec<u32> =
                expected.1.chunks(k).map(|indices| indices[k - 1]).collect();
            assert_same(&sort.nth(k - 1, &keys)?.1.to_vec()?, &last_of_each, (&layout, k));
            if k <= 50 {
                let method = sort.method_for_top::<K>(k, layout.len)?;
                assert_eq!(method, t.is_gpu().then_some(Method::Select), "{layout:?}, {k}");
            }
        }
        let scratch_for = |len| sort.method(Method::Radix).scratch_for_top::<K>(9, len);
        assert_eq!(scratch_for(100 * capacity)?, scratch_for(capacity)?);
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
