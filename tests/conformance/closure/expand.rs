//! `Stream::expand` gives each index of each range.

use anyhow::Result;
use rocprim::iter::MAX_LEN;
use rocprim_tests::assert_refused;
use rocprim_tests::harness::{Suite, Test};
use rocprim_tests::layouts::mixed_lengths;
use rocprim_tests::sample::assert_same;

use super::needs_closures;

pub fn register(suite: &mut Suite) {
    suite.add(every_index_of_every_range_comes_in_order);
    suite.add(indices_may_be_past_32_bits);
    suite.add(a_bad_range_is_refused);
}

fn every_index_of_every_range_comes_in_order(t: &mut Test) -> Result<()> {
    needs_closures(t)?;
    let longest = t.scaled(3000, 40_000, 1_000_000);
    let skewed = mixed_lengths(t, longest / 4, longest);
    let long_gap = [vec![128], vec![0; 500], vec![128, 0]].concat();
    for lengths in [vec![], vec![0, 0], vec![1], vec![127, 1, 129], long_gap, skewed] {
        let begins: Vec<i32> = lengths.iter().map(|_| t.rng.i32(0..50)).collect();
        let ends: Vec<i32> =
            begins.iter().zip(&lengths).map(|(begin, &len)| begin + len as i32).collect();
        let items = (0..)
            .zip(begins.iter().zip(&ends))
            .flat_map(|(r, (&begin, &end))| (begin..end).map(move |i| [r, i as u64]));
        let expected: Vec<[u64; 2]> = items.collect();
        let (begins, ends) = (t.stream.upload(&begins)?, t.stream.upload(&ends)?);
        let chain = t.stream.expand(&begins, &ends)?.map(|(range, index)| [range, index]);
        assert_eq!(
            chain.clone().map(|[r, i]| r * i).sum()?,
            expected.iter().map(|[r, i]| r * i).sum()
        );
        assert_same(&chain.collect()?.to_vec()?, &expected, lengths.len());
    }
    Ok(())
}

fn indices_may_be_past_32_bits(t: &mut Test) -> Result<()> {
    needs_closures(t)?;
    let offsets = t.stream.upload(&[u64::MAX - 3, u64::MAX - 1, u64::MAX])?;
    let (ranges, indices) = t.stream.expand(offsets.slice(..2), offsets.slice(1..))?.collect()?;
    assert_eq!(ranges.to_vec()?, [0, 0, 1]);
    assert_eq!(indices.to_vec()?, [3, 2, 1].map(|below| u64::MAX - below));
    Ok(())
}

fn a_bad_range_is_refused(t: &mut Test) -> Result<()> {
    needs_closures(t)?;
    let expand = |begins: &[i64], ends: &[i64]| {
        let (begins, ends) = (t.stream.upload(begins)?, t.stream.upload(ends)?);
        t.stream.expand(&begins, &ends).map(drop)
    };
    assert_refused!(
        expand(&[0, 5, 9], &[9, 4, 1]),
        InvalidArgument,
        "range 1 is 5..4",
        "ends before"
    );
    assert_refused!(expand(&[-1], &[3]), InvalidArgument, "range 0 is -1..3", "below 0");
    assert_refused!(expand(&[0, 0], &[MAX_LEN as i64, 1]), TooLarge, "total length");
    assert_refused!(expand(&[0; 3], &[i64::MAX; 3]), TooLarge, "total length");
    assert_refused!(expand(&[0], &[]), LengthMismatch, "ends");
    let foreign = t.device().stream()?.upload(&[0u32])?;
    assert_refused!(t.stream.expand(&foreign, &foreign), WrongStream, "begins");
    Ok(())
}
