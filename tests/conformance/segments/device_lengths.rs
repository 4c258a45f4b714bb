//! Segments whose lengths stay on the device. Each family tests its own calls on these `layouts`.

use anyhow::Result;
use rocprim::{Arithmetic, Segments};
use rocprim_tests::assert_refused;
use rocprim_tests::harness::{Suite, Test};
use rocprim_tests::layouts::{Layout, assorted, mixed_lengths};

pub fn register(suite: &mut Suite) {
    suite.add(lengths_are_cut_at_the_capacity);
    suite.add(any_segments_give_their_begins_and_lengths);
    suite.add(bad_lengths_are_refused);
    #[cfg(any(feature = "rocm", feature = "cuda"))]
    suite.add_apart(a_graph_follows_new_lengths, &[], 1);
}

/// The data is as long as the capacity.
pub fn layouts(t: &mut Test) -> Result<Vec<Layout>> {
    let long = t.scaled(7000, 40_000, 700_000);
    let mixed = mixed_lengths(t, 30, long);
    let cases: [(&[usize], usize); 7] = [
        (&[0], 0),
        (&[0, 0], 50),
        (&[33], 33),
        (&[3, 0, 9], 2 * long),
        (&[long], 2 * long),
        (&mixed, 2 * long),
        (&[40, 5000, 7], 4000),
    ];
    cases
        .iter()
        .map(|&(lengths, capacity)| Layout::on_device(t, lengths, capacity, capacity))
        .collect()
}

pub fn segments_of(layout: &Layout) -> &Segments {
    layout.segments.as_ref().expect("segments")
}

fn lengths_are_cut_at_the_capacity(t: &mut Test) -> Result<()> {
    let stream = &t.stream;
    let state = |segments: &Segments| {
        anyhow::Ok((segments.lengths::<u32>(stream)?.to_vec()?, segments.overflowed()?))
    };
    let mut segments = Segments::with_capacity(stream, 3, 10)?;
    assert_eq!(state(&segments)?, (vec![0, 0, 0], false));
    segments.set_lengths(&stream.upload(&[4u32, 7, 1])?)?;
    assert_eq!(state(&segments)?, (vec![4, 6, 0], true));
    segments.set_lengths(&stream.upload(&[4u64, 0, 6])?)?;
    assert_eq!(state(&segments)?, (vec![4, 0, 6], false));
    segments.set_lengths(&stream.upload(&[1, 1u64 << 32, u64::MAX])?)?;
    assert_eq!(state(&segments)?, (vec![1, 9, 0], true));
    segments.set_lengths(&stream.upload(&[2i32, -1, 1])?)?;
    assert_eq!(state(&segments)?, (vec![2, 8, 0], true));

    let mut many = Segments::with_capacity(stream, 20_000, Segments::LIMIT)?;
    many.set_lengths(&stream.filled(20_000, 1u32 << 30)?)?;
    let mut expected = vec![1 << 30, Segments::LIMIT as u32 - (1 << 30)];
    expected.resize(20_000, 0);
    assert_eq!(state(&many)?, (expected, true));
    many.set_lengths(&stream.iota::<u32>(20_000)?)?;
    assert_eq!(state(&many)?, ((0..20_000).collect(), false));

    let mut none = Segments::with_capacity(stream, 0, 5)?;
    none.set_lengths(&stream.zeros::<u32>(0)?)?;
    assert_eq!(state(&none)?, (vec![], false));
    Ok(())
}

fn any_segments_give_their_begins_and_lengths(t: &mut Test) -> Result<()> {
    for layout in assorted(t, 300)?.iter().chain(&layouts(t)?) {
        let (begins, lengths): (Vec<i64>, Vec<u32>) =
            layout.ranges.iter().map(|range| (range.start as i64, range.len() as u32)).unzip();
        assert_eq!(segments_of(layout).begins::<i64>(&t.stream)?.to_vec()?, begins, "{layout:?}");
        assert_eq!(segments_of(layout).lengths::<u32>(&t.stream)?.to_vec()?, lengths, "{layout:?}");
    }
    assert_refused!(Segments::rows(2, 256)?.lengths::<u8>(&t.stream), TooLarge);
    Ok(())
}

fn bad_lengths_are_refused(t: &mut Test) -> Result<()> {
    let (stream, lengths) = (&t.stream, t.stream.upload(&[1u32, 2])?);
    let mut segments = Segments::with_capacity(stream, 2, 4)?;
    assert_refused!(Segments::with_capacity(stream, 1, Segments::LIMIT + 1), TooLarge, "capacity");
    assert_refused!(Segments::rows(2, 2)?.set_lengths(&lengths), InvalidArgument, "with_capacity");
    assert_refused!(segments.set_lengths(lengths.slice(1..)), LengthMismatch);
    assert_refused!(segments.set_lengths(&t.device().stream()?.zeros::<u32>(2)?), WrongStream);
    let clone = segments.clone();
    assert_refused!(segments.set_lengths(&lengths), InvalidArgument, "clone");
    drop(clone);
    segments.set_lengths(&lengths)?;
    let add = stream.apply(Arithmetic::Add).within(&segments);
    assert_refused!(add.run(&stream.zeros::<u32>(3)?, &lengths), InvalidSegments, "capacity is 4");
    assert_eq!(add.run(&stream.zeros::<u32>(5)?, &lengths)?.to_vec()?, [1, 2, 2, 0, 0]);
    Ok(())
}

#[cfg(any(feature = "rocm", feature = "cuda"))]
fn a_graph_follows_new_lengths() -> Result<()> {
    use rocprim::op::Sum;

    const LEN: usize = 9000;
    let mut t = crate::runtime::graphs::capturing_test()?;
    t.needs::<u32>()?;
    let stream = t.stream.clone();
    let (mut data, mut kept, mut count) =
        (stream.zeros::<u32>(LEN)?, stream.zeros(LEN)?, stream.zeros::<u64>(1)?);
    let (mut live, mut total) = (Segments::with_capacity(&stream, 1, LEN)?, stream.zeros(1)?);
    let graph = crate::runtime::graphs::capture(&stream, || {
        stream
            .select_where(&data, rocprim::Compare::Less, 1000)
            .run_into(&data, &mut kept, &mut count)?;
        live.set_lengths(&count)?;
        stream.sort().within(&live).keys(&mut kept)?;
        stream.reduce(Sum).within(&live).run_into(&kept, &mut total)
    })?;
    for end in [1100, 8000, u32::MAX] {
        let mut expected: Vec<u32> = (0..LEN).map(|_| t.rng.u32(..end)).collect();
        data.copy_from_host(&expected)?;
        // SAFETY: every buffer of the calls is alive, and the reads below wait.
        unsafe { graph.launch() };
        expected.retain(|&x| x < 1000);
        expected.sort_unstable();
        assert_eq!(
            (kept.slice(..expected.len()).to_vec()?, total.read(0)?),
            (expected.clone(), expected.iter().sum())
        );
    }
    Ok(())
}
