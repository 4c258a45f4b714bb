//! Repeating each element, by counts or over segments.

use std::fmt::Debug;

use anyhow::Result;
use rocprim::{Pod, Segments};
use rocprim_tests::assert_refused;
use rocprim_tests::harness::{Suite, Test};
use rocprim_tests::layouts::{Layout, assorted};
use rocprim_tests::sample::{assert_same, noise};

pub fn register(suite: &mut Suite) {
    suite.add(elements_fill_their_segments::<u8>);
    suite.add(elements_fill_their_segments::<u16>);
    suite.add(elements_fill_their_segments::<u32>);
    suite.add(elements_fill_their_segments::<u64>);
    suite.add(elements_fill_their_segments::<[u8; 21]>);
}

fn fill_segments<T: Copy>(output: &mut [T], layout: &Layout, data: &[T]) {
    for (range, &element) in layout.ranges.iter().zip(data) {
        output[range.clone()].fill(element);
    }
}

fn elements_fill_their_segments<T: Pod + Debug>(t: &mut Test) -> Result<()> {
    let mut layouts = assorted(t, 3000)?;
    layouts.push(Layout::on_device(t, &[3, 0, 2500], 3000, 3001)?);
    let stream = &t.stream;
    for layout in &layouts {
        let (data, mut expected) =
            (noise::<T>(&mut t.rng, layout.ranges.len()), noise::<T>(&mut t.rng, layout.len));
        let (input, mut output) = (stream.upload(&data)?, stream.upload(&expected)?);
        let segments = layout.segments.as_ref().expect("segments");
        stream.repeat_into(&input, segments, &mut output)?;
        fill_segments(&mut expected, layout, &data);
        assert_same(&output.to_vec()?, &expected, layout);
        let mut unaligned = stream.zeros::<T>(1 + layout.len)?;
        stream.repeat_into(&input, segments, unaligned.slice_mut(1..))?;
        let mut after_a_zero = vec![T::zeroed(); 1 + layout.len];
        fill_segments(&mut after_a_zero[1..], layout, &data);
        assert_same(&unaligned.to_vec()?, &after_a_zero, layout);
        let counts =
            stream.upload(&layout.ranges.iter().map(|range| range.len()).collect::<Vec<_>>())?;
        let joined: Vec<T> =
            layout.ranges.iter().flat_map(|range| expected[range.clone()].to_vec()).collect();
        assert_same(&stream.repeat(&input, &counts)?.to_vec()?, &joined, layout);
    }
    let two = stream.zeros::<T>(2)?;
    assert_refused!(stream.repeat(&two, &stream.upload(&[1i64, -1])?), InvalidArgument, "negative");
    assert_refused!(stream.repeat(&two, &stream.filled(2, 1u32 << 31)?), InvalidArgument, "add up");
    assert_refused!(
        stream.repeat_into(&two, &Segments::rows(2, 2)?, &mut stream.zeros(3)?),
        InvalidSegments
    );
    Ok(())
}
