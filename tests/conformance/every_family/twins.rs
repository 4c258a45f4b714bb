//! The in-place and unchecked forms of calls give what the ordinary forms give.

use anyhow::Result;
use rocprim::Compare;
use rocprim_tests::harness::{Suite, Test};
use rocprim_tests::sample::assert_same;

pub fn register(suite: &mut Suite) {
    suite.add_for::<u32, _>(the_unchecked_calls_give_what_their_twins_do);
    suite.add(in_place_twins_match);
}

fn in_place_twins_match(t: &mut Test) -> Result<()> {
    let stream = &t.stream;
    for len in [0, 1, 2, 3, t.scaled(9000, 9000, 3_000_000)] {
        let data: Vec<f32> = (0..len).map(|_| t.rng.f32()).collect();
        let (input, mut count) = (stream.upload(&data)?, stream.zeros(1)?);
        let flags = stream.upload(&data.iter().map(|&x| u8::from(x < 0.7)).collect::<Vec<_>>())?;
        let [mut exp, mut differences, mut kept, mut parted] =
            [(); 4].map(|()| input.to_device_vec().expect("a copy"));
        stream.exp_in_place(&mut exp)?;
        assert_same(&exp.to_vec()?, &stream.exp(&input)?.to_vec()?, len);
        stream.adjacent_difference_in_place(&mut differences)?;
        assert_same(&differences.to_vec()?, &stream.adjacent_difference(&input)?.to_vec()?, len);

        let (passed, rest): (Vec<f32>, Vec<f32>) = data.iter().partition(|&&x| x < 0.7);
        stream.select(&flags).run_in_place(&mut kept, &mut count)?;
        assert_same(&kept.to_vec()?, &[&passed, &data[count.read(0)? as usize..]].concat(), len);
        stream
            .select_where(&input, Compare::Less, 0.7)
            .partition_in_place(&mut parted, &mut count)?;
        assert_same(&parted.to_vec()?, &[passed, rest].concat(), len);
    }
    Ok(())
}

fn the_unchecked_calls_give_what_their_twins_do(t: &mut Test) -> Result<()> {
    let stream = &t.stream;
    let (letters, indices) = (stream.upload(b"abc")?, stream.upload(&[2u32, 0, 2])?);
    let (first, second) = (stream.upload(&[1u32, 4, 4])?, stream.upload(&[2u32, 4])?);
    let (mut gathered, mut scattered) = (stream.zeros(3)?, stream.upload(b"....")?);
    let (mut keys, mut pair_keys, mut values) =
        (stream.zeros(5)?, stream.zeros(5)?, stream.zeros(5)?);
    // SAFETY: the indices are within both buffers.
    unsafe {
        stream.gather_into_unchecked(&letters, &indices, &mut gathered)?;
        stream.scatter_unchecked(&letters, &indices, &mut scattered)?;
    }
    stream.merge().keys_into_unchecked(&first, &second, &mut keys)?;
    let (second, merged) = ((&second, &stream.upload(b"XY")?), (&mut pair_keys, &mut values));
    stream.merge().pairs_into_unchecked((&first, &letters), second, merged)?;
    assert_eq!((gathered.to_vec()?, scattered.to_vec()?), (b"cac".to_vec(), b"b.c.".to_vec()));
    assert_eq!([keys.to_vec()?, pair_keys.to_vec()?], [[1, 2, 4, 4, 4]; 2]);
    assert_eq!(values.to_vec()?, b"aXbcY");
    Ok(())
}
