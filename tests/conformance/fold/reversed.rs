//! Scans that start from the end.

use anyhow::Result;
use rocprim::bf16;
use rocprim::op::{Max, Sum};
use rocprim_tests::harness::{Suite, Test};
use rocprim_tests::layouts::{Layout, assorted};
use rocprim_tests::oracle::Op;
use rocprim_tests::sample::{Sample, assert_same};
use rocprim_tests::{for_types, within};

pub fn register(suite: &mut Suite) {
    for_types!(suite, [u8, bf16, u32, f64], [a_reversed_scan_starts_from_the_end]);
    suite.add_for::<u32, _>(sums_run_from_the_end);
}

fn a_reversed_scan_starts_from_the_end<T: Sample>(t: &mut Test) -> Result<()> {
    let long = t.scaled(7000, 40_000, 5_000_000);
    let mut layouts = assorted(t, long)?;
    layouts.extend([
        Layout::whole(long),
        Layout::on_device(t, &[3, 0, long], 2 * long, 2 * long + 1)?,
    ]);
    for layout in &layouts {
        // Sums of these are exact in every type.
        let data: Vec<T> =
            (0..layout.len).map(|_| T::of_int((t.rng.usize(..layout.len) < 100).into())).collect();
        let mirrored = |mut data: Vec<T>| {
            layout.ranges.iter().for_each(|range| data[range.clone()].reverse());
            data
        };
        let expected =
            |op: Op, initial| mirrored(op.scan(&mirrored(data.clone()), layout, initial));
        let mut input = t.stream.upload(&data)?;
        let peaks = within!(t.stream.scan(Max).reverse(), layout).inclusive(&input)?;
        assert_same(&peaks.to_vec()?, &expected(Op::Max, None), layout);
        if !layout.has_gaps() {
            let numbers = layout
                .ranges
                .iter()
                .enumerate()
                .flat_map(|(number, range)| range.clone().map(move |_| number));
            let keys = t
                .stream
                .upload(&numbers.map(|number| T::of_int(number as i128)).collect::<Vec<_>>())?;
            let by_key = t.stream.scan(Sum).reverse().by_key(&keys).inclusive(&input)?;
            assert_same(&by_key.to_vec()?, &expected(Op::Sum, None), layout);
        }
        within!(t.stream.scan(Sum).reverse(), layout)
            .exclusive_in_place(&mut input, T::of_int(3))?;
        assert_same(&input.to_vec()?, &expected(Op::Sum, Some(T::of_int(3))), layout);
    }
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
