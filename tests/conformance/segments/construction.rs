//! Making segments from offsets, ranges and rows, and the checks on those.

use anyhow::Result;
use rocprim::op::Sum;
use rocprim::{Offset, Segments};
use rocprim_tests::assert_refused;
use rocprim_tests::harness::{Suite, Test};

pub fn register(suite: &mut Suite) {
    suite.add_for::<u32, _>(billions_of_empty_rows_are_no_work);
    suite.add(segments_tell_where_they_begin);
    suite.add_for::<u32, _>(offsets_of_any_type_on_either_side_agree);
    suite.add_for::<u32, _>(segments_keep_their_own_copy_of_the_offsets);
    suite.add_for::<u32, _>(segments_must_fit_the_data);
    suite.add(bad_offsets_are_named);
    suite.add(random_ranges_are_refused_exactly_when_invalid);
    suite.add(rows_past_the_limits_are_refused);
}

fn sums(t: &Test, segments: &Segments) -> Result<Vec<u32>> {
    let data = t.stream.upload(&[1u32, 2, 4, 8, 16, 32])?;
    Ok(t.stream.reduce(Sum).within(segments).run(&data)?.to_vec()?)
}

fn offsets_of_any_type_on_either_side_agree(t: &mut Test) -> Result<()> {
    fn check<O: Offset>(t: &Test, offsets: [O; 5]) -> Result<()> {
        let (host, device) = (&offsets[1..], t.stream.upload(&offsets)?);
        for segments in [
            Segments::from_offsets(&t.stream, host)?,
            Segments::from_device_offsets(device.slice(1..))?,
            Segments::from_ranges(&t.stream, &host[..3], &host[1..])?,
            Segments::from_device_ranges(device.slice(1..4), device.slice(2..))?,
        ] {
            assert_eq!((segments.len(), segments.longest()), (3, 3));
            assert_eq!(sums(t, &segments)?, [2, 0, 28]);
        }
        assert_eq!(sums(t, &Segments::from_offsets(&t.stream, &host[..2])?)?, [2]);
        assert_eq!(sums(t, &Segments::from_ranges(&t.stream, &host[..1], &host[3..])?)?, [30]);
        assert!(Segments::from_offsets(&t.stream, &host[..1])?.is_empty());
        assert!(Segments::from_ranges(&t.stream, &host[..0], &host[..0])?.is_empty());
        Ok(())
    }
    check::<u32>(t, [9, 1, 2, 2, 5])?;
    check::<i32>(t, [-1, 1, 2, 2, 5])?;
    check::<u64>(t, [9, 1, 2, 2, 5])?;
    check::<i64>(t, [-1, 1, 2, 2, 5])?;
    check::<usize>(t, [9, 1, 2, 2, 5])?;
    check::<isize>(t, [-1, 1, 2, 2, 5])
}

fn segments_keep_their_own_copy_of_the_offsets(t: &mut Test) -> Result<()> {
    let mut offsets = t.stream.upload(&[0u32, 2, 6])?;
    let segments = Segments::from_device_offsets(&offsets)?;
    offsets.fill(u32::MAX)?;
    assert_eq!(sums(t, &segments)?, [3, 60]);
    Ok(())
}

fn segments_must_fit_the_data(t: &mut Test) -> Result<()> {
    let (stream, mut data) = (&t.stream, t.stream.upload(&[3u32, 2, 1, 0, 9, 8])?);
    for (segments, text) in [
        (Segments::rows(2, 2)?, "2 rows of 2 make 4 elements but the data has 6"),
        (Segments::rows(2, 4)?, "make 8 elements"),
        (Segments::rows(0, 4)?, "make 0 elements"),
        (Segments::strided_rows(2, 2, 5)?, "ends at 7 but the data has 6"),
        (Segments::from_offsets(stream, &[0, 7])?, "ends at 7"),
        (Segments::from_offsets(stream, &[7, 7])?, "ends at 7"),
    ] {
        assert_refused!(stream.sort().within(&segments).keys(&mut data), InvalidSegments, text);
        assert_refused!(
            stream.scan(Sum).within(&segments).inclusive_in_place(&mut data),
            InvalidSegments,
            text
        );
        assert_refused!(stream.reduce(Sum).within(&segments).run(&data), InvalidSegments, text);
    }
    let gaps = Segments::strided_rows(2, 2, 4)?;
    assert_refused!(stream.sort().within(&gaps).indices(&data), InvalidSegments, "cover 4 of 6");
    assert_eq!(data.to_vec()?, [3, 2, 1, 0, 9, 8]);
    Ok(())
}

fn bad_offsets_are_named(t: &mut Test) -> Result<()> {
    let stream = &t.stream;
    assert_refused!(Segments::from_offsets::<u32>(stream, &[]), InvalidSegments, "n + 1");
    assert_refused!(Segments::from_offsets(stream, &[-1i32]), InvalidSegments, "negative");
    assert_refused!(
        Segments::from_offsets(stream, &[0, 2, -3i64]),
        InvalidSegments,
        "segment 1 is 2..-3",
        "negative"
    );
    assert_refused!(
        Segments::from_offsets(stream, &[0u32, 2, 1, 0]),
        InvalidSegments,
        "segment 1 is 2..1"
    );
    assert_refused!(
        Segments::from_ranges(stream, &[0, 3], &[4, 5]),
        InvalidSegments,
        "3..5",
        "ends at 4"
    );
    assert_refused!(Segments::from_ranges(stream, &[4, 0], &[5, 1]), InvalidSegments, "in order");
    assert_refused!(Segments::from_ranges(stream, &[0, 3], &[1]), LengthMismatch, "ends has 1");
    // Narrowed to 32 bits, these would pass.
    assert_refused!(Segments::from_offsets(stream, &[0, (1u64 << 32) + 1]), TooLarge, "4294967297");
    assert_refused!(Segments::from_offsets(stream, &[i64::MIN, 1]), InvalidSegments, "negative");
    assert_refused!(Segments::from_offsets(stream, &[0, Segments::LIMIT + 1]), TooLarge);
    assert_eq!(Segments::from_offsets(stream, &[0, Segments::LIMIT])?.longest(), Segments::LIMIT);

    let mut many: Vec<u32> = (0..300_000).collect();
    (many[270_001], many[290_000]) = (5, 0);
    assert_refused!(
        Segments::from_offsets(stream, &many),
        InvalidSegments,
        "segment 270000 is 270000..5"
    );
    Ok(())
}

fn random_ranges_are_refused_exactly_when_invalid(t: &mut Test) -> Result<()> {
    for _ in 0..300 {
        let mut bounds: Vec<i64> = (0..2 * t.rng.usize(1..4)).map(|_| t.rng.i64(-1..12)).collect();
        if t.rng.bool() {
            bounds.sort_unstable();
        }
        let (begins, ends): (Vec<i64>, Vec<i64>) =
            bounds.chunks(2).map(|pair| (pair[0], pair[1])).unzip();
        let made = Segments::from_ranges(&t.stream, &begins, &ends);
        let longest = bounds.chunks(2).map(|pair| (pair[1] - pair[0]) as usize).max();
        let expected = longest.filter(|_| bounds.is_sorted() && bounds[0] >= 0);
        assert_eq!(made.ok().map(|segments| segments.longest()), expected, "{bounds:?}");
    }
    Ok(())
}

fn rows_past_the_limits_are_refused(_: &mut Test) -> Result<()> {
    assert_refused!(Segments::rows(Segments::LIMIT + 1, 0), TooLarge, "number of segments");
    assert_refused!(Segments::rows(4, usize::MAX / 2), TooLarge);
    assert_refused!(Segments::strided_rows(3, 1, usize::MAX), TooLarge);
    assert_refused!(Segments::strided_rows(2, 5, 4), InvalidSegments, "overlap");
    assert_eq!(Segments::rows(Segments::LIMIT, 3)?.len(), Segments::LIMIT);
    Ok(())
}

fn segments_tell_where_they_begin(t: &mut Test) -> Result<()> {
    for layout in rocprim_tests::layouts::assorted(t, 50)? {
        let begins = layout.segments.as_ref().expect("segments").begins::<i64>(&t.stream)?;
        assert!(
            begins.to_vec()?.into_iter().eq(layout.ranges.iter().map(|range| range.start as i64)),
            "{layout:?}"
        );
    }
    assert_refused!(Segments::rows(2, 200)?.begins::<u8>(&t.stream), TooLarge);
    Ok(())
}

/// Visiting each would take the host minutes, and a simulated GPU days.
fn billions_of_empty_rows_are_no_work(t: &mut Test) -> Result<()> {
    let (s, rows) = (&t.stream, Segments::rows(Segments::LIMIT, 0)?);
    let [mut keys, mut other] = [s.zeros::<u32>(0)?, s.zeros(0)?];
    let sort = s.sort().within(&rows);
    for _ in 0..20 {
        sort.keys(&mut keys)?;
        sort.pairs(&mut keys, &mut other)?;
        sort.keys_with_spare(&mut keys, &mut other)?;
        s.scan(rocprim::op::Sum).within(&rows).inclusive_in_place(&mut keys)?;
        assert!(sort.is_sorted(&keys)? && sort.indices(&keys)?.is_empty());
        assert!(sort.top(0, &keys)?.0.is_empty());
        assert!(s.search().within(&rows, &rows).lower_bound(&keys, &other)?.is_empty());
    }
    Ok(())
}
