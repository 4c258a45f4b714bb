//! Sorts by a range of the bits of integer keys.

use anyhow::Result;
use rocprim::Method;
use rocprim_tests::harness::{Suite, Test};
use rocprim_tests::layouts::{Layout, mixed_lengths};
use rocprim_tests::sample::Sample;
use rocprim_tests::{assert_refused, for_types};

use super::case::{Case, Form, any_form};

pub fn register(suite: &mut Suite) {
    for_types!(suite, [u8, i8, u16, i16, u32, i32, u64, i64], [any_bit_range_orders_by_those_bits]);
    suite.add_for::<u32, _>(an_empty_bit_range_copies_a_long_input);
    suite.add_for::<u32, _>(bit_ranges_must_be_inside_integer_keys);
    suite.add_for::<u64, _>(a_bit_range_up_to_the_top_loses_no_keys);
}

fn any_bit_range_orders_by_those_bits<K: Sample>(t: &mut Test) -> Result<()> {
    let (top, half) = (K::BITS, K::BITS / 2);
    let ranges = [
        0..0,
        3..3,
        top..top,
        0..1,
        0..5,
        2..7,
        0..top,
        1..top,
        half..top,
        top - 1..top,
        1..top - 1,
    ];
    let lengths = mixed_lengths(t, 10, 300);
    let layouts = [
        Layout::whole(90),
        Layout::whole(t.scaled(5000, 5000, 1_100_000)),
        Layout::with_gaps(t, &lengths, 4)?,
    ];
    for bits in ranges {
        for layout in &layouts {
            let case = Case::<K>::random(t, layout, Some(bits.clone()));
            let form = any_form(t);
            case.check_pairs::<u32>(t, form)?;
            if layout.len < t.scaled(100, usize::MAX, usize::MAX) {
                case.check_keys(t, form)?;
                case.check_pairs::<u8>(t, Form::WithSpare)?;
            }
        }
    }
    Ok(())
}

/// Above 2^20 keys, rocPRIM would run no pass and leave the output unwritten.
fn an_empty_bit_range_copies_a_long_input(t: &mut Test) -> Result<()> {
    let layout = Layout::whole((1 << 20) + 1);
    Case::<u32>::random(t, &layout, Some(3..3)).check_keys(t, Form::Into)
}

#[expect(clippy::reversed_empty_ranges)]
fn bit_ranges_must_be_inside_integer_keys(t: &mut Test) -> Result<()> {
    let (sort, mut keys) = (t.stream.sort(), t.stream.upload(&[2u32, 1])?);
    assert_refused!(sort.bits(0..33).keys(&mut keys), InvalidArgument, "0..33", "0..32 of u32");
    assert_refused!(sort.bits(9..3).keys(&mut keys), InvalidArgument, "9..3");
    assert_refused!(sort.bits(..=u32::MAX).keys(&mut keys), InvalidArgument);
    assert_refused!(sort.bits(33..).keys(&mut keys), InvalidArgument);
    assert_eq!(keys.to_vec()?, [2, 1]);
    sort.bits(1..).keys(&mut keys)?;
    assert_eq!(keys.to_vec()?, [1, 2]);
    sort.bits(..=0).keys(&mut keys)?;
    assert_eq!(keys.to_vec()?, [2, 1]);
    t.needs::<f32>()?;
    assert_refused!(
        sort.bits(0..8).keys(&mut t.stream.zeros::<f32>(2)?),
        InvalidArgument,
        "integer keys"
    );
    Ok(())
}

/// <https://github.com/ROCm/rocPRIM/issues/775>
fn a_bit_range_up_to_the_top_loses_no_keys(t: &mut Test) -> Result<()> {
    let data: Vec<u64> = (0..5000).map(|i| (4999 - i) << 32 | i).collect();
    let mut keys = t.stream.upload(&data)?;
    t.stream.sort().method(Method::Radix).bits(32..64).keys(&mut keys)?;
    assert!(keys.to_vec()?.iter().eq(data.iter().rev()));
    Ok(())
}
