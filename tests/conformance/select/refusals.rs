//! Bad input to a selection, and to the calls that work on runs of keys.

use anyhow::Result;
use rocprim::Segments;
use rocprim::op::Sum;
use rocprim_tests::assert_refused;
use rocprim_tests::harness::{Suite, Test};

pub fn register(suite: &mut Suite) {
    suite.add_for::<u32, _>(bad_input_is_refused);
}

fn bad_input_is_refused(t: &mut Test) -> Result<()> {
    let (stream, other) = (&t.stream, t.device().stream()?.zeros::<u32>(300)?);
    let (keys, mut output, mut count) =
        (stream.iota::<u32>(300)?, stream.filled(300, 7u32)?, stream.filled(2, 7u64)?);
    let (short, rows) = (keys.slice(1..), Segments::rows(3, 100)?);
    assert_refused!(stream.select(&keys).run(short), LengthMismatch, "data has 299", "300");
    assert_refused!(
        stream.select(&keys).run_into(&keys, output.slice_mut(1..), count.slice_mut(..1)),
        LengthMismatch,
        "output"
    );
    assert_refused!(
        stream.select(&keys).partition_into(&keys, &mut output, &mut count),
        LengthMismatch,
        "count has 2"
    );
    assert_refused!(
        stream.select(&keys).indices_into(&mut stream.zeros::<u8>(300)?, count.slice_mut(..1)),
        TooLarge
    );
    assert_refused!(stream.select(&other).indices(), WrongStream);
    assert_refused!(
        stream.unique_into(&keys, output.slice_mut(1..), count.slice_mut(..1)),
        LengthMismatch,
        "unique_keys"
    );
    assert_refused!(stream.unique_by_key(&keys, short), LengthMismatch, "values");
    assert_refused!(stream.run_lengths(&other), WrongStream);
    assert_refused!(stream.reduce(Sum).run_by_key(&keys, short), LengthMismatch, "input has 299");
    assert_refused!(
        stream.reduce(Sum).within(&rows).run_by_key(&keys, &keys),
        InvalidArgument,
        "not both"
    );
    assert_refused!(stream.scan(Sum).by_key(short).inclusive_in_place(&mut output), LengthMismatch);
    assert_refused!(
        stream.scan(Sum).by_key(&other).inclusive_in_place(&mut output),
        WrongStream,
        "keys"
    );
    assert_eq!((output.to_vec()?, count.to_vec()?), (vec![7; 300], vec![7; 2]));
    Ok(())
}
