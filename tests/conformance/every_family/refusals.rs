//! Bad input gets an error that names the cause, and changes nothing.

use anyhow::Result;
use rocprim::Segments;
use rocprim::op::{Max, Sum};
use rocprim_tests::assert_refused;
use rocprim_tests::harness::{Suite, Test, needs};

pub fn register(suite: &mut Suite) {
    suite.add_for::<u32, _>(lengths_must_agree);
    suite.add_for::<u32, _>(operands_must_be_of_the_stream);
    suite.add_for::<u32, _>(indices_must_fit_their_type);
    suite.add(a_type_left_out_names_the_variable);
}

fn lengths_must_agree(t: &mut Test) -> Result<()> {
    let stream = &t.stream;
    let (mut four, mut other) = (stream.upload(&[4u32, 3, 2, 1])?, stream.upload(&[7u32; 4])?);
    let (mut three, mut spare) = (stream.upload(&[9u32; 3])?, stream.upload(&[7u32; 4])?);
    let sort = stream.sort();
    assert_refused!(
        sort.pairs(&mut four, &mut three),
        LengthMismatch,
        "values has 3 elements but keys has 4"
    );
    assert_refused!(sort.keys_into(&four, &mut three), LengthMismatch, "sorted_keys has 3");
    assert_refused!(
        sort.keys_with_spare(&mut four, &mut three),
        LengthMismatch,
        "spare_keys has 3"
    );
    assert_refused!(
        sort.pairs_into(&four, &four, &mut other, &mut three),
        LengthMismatch,
        "sorted_values"
    );
    assert_refused!(
        sort.pairs_with_spare(&mut four, &mut other, &mut spare, &mut three),
        LengthMismatch,
        "spare_values"
    );
    assert_refused!(sort.sorted_pairs(&four, &three), LengthMismatch, "values has 3");
    assert_refused!(sort.indices_into(&four, &mut three), LengthMismatch, "indices has 3");
    assert_refused!(
        stream.scan(Sum).inclusive_into(&four, &mut three),
        LengthMismatch,
        "output has 3"
    );
    assert_refused!(
        stream.reduce(Sum).run_into(&four, &mut three),
        LengthMismatch,
        "the result has 1"
    );
    assert_refused!(
        stream.reduce(Max).arg_into(&four, other.slice_mut(..1), &mut three),
        LengthMismatch,
        "winners"
    );
    assert_refused!(
        stream.reduce(Max).arg_into(&four, &mut three, other.slice_mut(..1)),
        LengthMismatch,
        "indices"
    );
    assert_refused!(three.copy_from(&four), LengthMismatch);
    assert_refused!(three.copy_from_host(&[1]), LengthMismatch);
    assert_refused!(three.copy_to_host(&mut [0; 4]), LengthMismatch);
    assert_eq!(
        (four.to_vec()?, three.to_vec()?, other.to_vec()?),
        (vec![4, 3, 2, 1], vec![9; 3], vec![7; 4])
    );
    Ok(())
}

fn operands_must_be_of_the_stream(t: &mut Test) -> Result<()> {
    let stream = &t.stream;
    for other in [t.device().stream()?, rocprim::Device::host().stream()?] {
        let (mut ours, mut theirs) = (stream.upload(&[2u32, 1])?, other.upload(&[2u32, 1])?);
        assert_refused!(stream.sort().keys(&mut theirs), WrongStream, "keys", "into_stream");
        assert_refused!(stream.sort().keys(theirs.slice_mut(..0)), WrongStream);
        assert_refused!(stream.sort().pairs(&mut ours, &mut theirs), WrongStream, "values");
        assert_refused!(stream.sort().keys_into(&theirs, &mut ours), WrongStream, "keys");
        assert_refused!(
            stream.sort().keys_with_spare(&mut ours, &mut theirs),
            WrongStream,
            "spare_keys"
        );
        assert_refused!(stream.sort().indices_into(&ours, &mut theirs), WrongStream, "indices");
        assert_refused!(stream.scan(Sum).inclusive_into(&ours, &mut theirs), WrongStream, "output");
        assert_refused!(stream.scan(Sum).inclusive(&theirs), WrongStream, "input");
        assert_refused!(stream.max(&theirs), WrongStream);
        assert_refused!(stream.argmax(theirs.slice(..0)), WrongStream);
        assert_refused!(ours.copy_from(&theirs), WrongStream, "source");
        assert_refused!(Segments::from_device_ranges(&ours, &theirs), WrongStream, "ends");
        let segments = Segments::from_offsets(&other, &[0, 2])?;
        assert_refused!(stream.sort().within(&segments).keys(&mut ours), WrongStream, "segments");
        assert_eq!((ours.to_vec()?, theirs.to_vec()?), (vec![2, 1], vec![2, 1]));
    }
    Ok(())
}

fn indices_must_fit_their_type(t: &mut Test) -> Result<()> {
    let (stream, keys) = (&t.stream, t.stream.zeros::<u32>(257)?);
    let (mut narrow, mut winners) = (stream.filled(257, 7u8)?, stream.zeros::<u32>(2)?);
    assert_refused!(stream.sort().indices_into(&keys, &mut narrow), TooLarge, "u8", "256", "255");
    assert_refused!(
        stream.sort().indices_into(keys.slice(..129), &mut stream.zeros::<i8>(129)?),
        TooLarge,
        "127"
    );
    assert_refused!(
        stream.reduce(Max).arg_into(&keys, narrow.slice_mut(..1), winners.slice_mut(..1)),
        TooLarge
    );
    // 255 could be an index, or stand for the empty segment.
    let segments = Segments::from_offsets(stream, &[0, 0, 256])?;
    assert_refused!(
        stream.reduce(Max).within(&segments).arg_into(&keys, narrow.slice_mut(..2), &mut winners),
        TooLarge
    );
    assert_eq!(narrow.to_vec()?, [7; 257]);
    stream.sort().indices_into(keys.slice(..256), narrow.slice_mut(..256))?;
    assert_eq!(narrow.read(255)?, 255);
    Ok(())
}

fn a_type_left_out_names_the_variable(t: &mut Test) -> Result<()> {
    needs(!t.device().supports::<i16>(), "a build without i16")?;
    let mut keys = t.stream.upload(&[2i16, 1])?;
    assert_refused!(t.stream.sort().keys(&mut keys), TypeNotBuilt, "i16", "ROCPRIM_TYPES");
    assert_refused!(t.stream.scan(Sum).inclusive(&keys), TypeNotBuilt);
    assert_refused!(t.stream.argmax(&keys), TypeNotBuilt);
    assert_eq!(keys.to_vec()?, [2, 1]);
    Ok(())
}
