//! `nth_each`, which has a position for each segment.

use anyhow::Result;
use rocprim::{Segments, bf16};
use rocprim_tests::harness::{Suite, Test};
use rocprim_tests::layouts::Layout;
use rocprim_tests::oracle::{gather, order_with_nans_last, sort_order};
use rocprim_tests::sample::{Pattern, Sample, assert_same};
use rocprim_tests::{assert_refused, for_types, within};

pub fn register(suite: &mut Suite) {
    for_types!(suite, [u8, bf16, u32, f64], [each_segment_gives_the_key_at_its_own_position]);
    suite.add_for::<f32, _>(a_refused_position_reads_no_stale_result);
    suite.add_for::<u32, _>(a_position_outside_its_segment_is_refused);
}

fn each_segment_gives_the_key_at_its_own_position<K: Sample>(t: &mut Test) -> Result<()> {
    let long = t.scaled(5000, 20_000, 500_000);
    let layouts = [
        Layout::whole(700),
        Layout::rows(0, 3)?,
        Layout::strided(40, 7, 9)?,
        Layout::with_gaps(t, &[1, 15, 300, long, 2], 9)?,
        Layout::on_device(t, &[3, 200, 1], 300, 310)?,
    ];
    for (number, layout) in layouts.iter().enumerate() {
        let data = [Pattern::Special, Pattern::Ties][number % 2].make::<K>(&mut t.rng, layout.len);
        let positions: Vec<u32> =
            layout.ranges.iter().map(|range| t.rng.u32(..range.len() as u32)).collect();
        let sort = within!(t.stream.sort().descending(), layout);
        let orders = [
            (sort, sort_order(&data, layout, true, None)),
            (sort.nans_last(), order_with_nans_last(&data, layout, true)),
        ];
        for (sort, order) in orders {
            let chosen = layout.ranges.iter().zip(&positions);
            let sources: Vec<usize> =
                chosen.map(|(range, &position)| order[range.start + position as usize]).collect();
            let indices = sources
                .iter()
                .zip(&layout.ranges)
                .map(|(source, range)| (source - range.start) as u32);
            let (keys, at) =
                sort.nth_each(&t.stream.upload(&positions)?, &t.stream.upload(&data)?)?;
            assert_eq!(at.to_vec()?, Vec::from_iter(indices), "{layout:?}");
            assert_same(&keys.to_vec()?, &gather(&data, &sources), layout);
        }
    }
    Ok(())
}

fn a_position_outside_its_segment_is_refused(t: &mut Test) -> Result<()> {
    let (stream, keys) = (&t.stream, t.stream.upload(&[5u32, 1, 9, 3, 7])?);
    let groups = Segments::from_offsets(stream, &[0, 2, 5])?;
    let sort = stream.sort().within(&groups);
    let (mut best, mut at) = (stream.filled(2, 4)?, stream.filled(2, 4u8)?);
    assert_refused!(
        sort.nth_each(&stream.upload(&[2u32, 2])?, &keys),
        BadIndex,
        "positions[0] is 2",
        "0..2"
    );
    assert_refused!(sort.nth_each(&stream.upload(&[0u32])?, &keys), LengthMismatch, "positions");
    let negative = stream.upload(&[1i8, -1])?;
    assert_refused!(
        sort.nth_each_into(&negative, &keys, &mut best, &mut at),
        BadIndex,
        "is -1",
        "0..3"
    );
    assert_eq!((best.to_vec()?, at.to_vec()?), (vec![4; 2], vec![4; 2]));
    sort.nth_each_into(&stream.upload(&[1i8, 0])?, &keys, &mut best, &mut at)?;
    assert_eq!((best.to_vec()?, at.to_vec()?), (vec![5, 3], vec![0, 1]));

    let with_empty = Segments::from_offsets(stream, &[0, 5, 5])?;
    let zeros = stream.zeros::<u64>(2)?;
    assert_refused!(
        stream.sort().within(&with_empty).nth_each(&zeros, &keys),
        BadIndex,
        "positions[1]"
    );
    Ok(())
}

/// The results reuse blocks that hold NaNs and huge indices. The long fill keeps the check's verdict away
/// until the selection has been queued.
fn a_refused_position_reads_no_stale_result(t: &mut Test) -> Result<()> {
    let (stream, keys) = (&t.stream, t.stream.upload(&[1.0f32, 2.0, 3.0])?);
    let positions = stream.upload(&[99u32])?;
    drop([stream.filled(1, u32::MAX)?, stream.filled(1, u32::MAX)?]);
    let _busy = stream.filled(t.scaled(1000, 1 << 20, 1 << 28), 1u32)?;
    assert_refused!(stream.sort().nans_last().nth_each(&positions, &keys), BadIndex, "is 99");
    assert_eq!(keys.to_vec()?, [1.0, 2.0, 3.0]);
    Ok(())
}
