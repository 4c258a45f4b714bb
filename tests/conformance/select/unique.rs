//! The unique keys of an unsorted buffer.

use anyhow::Result;
use rocprim::{Segments, bf16};
use rocprim_tests::harness::{Suite, Test};
use rocprim_tests::oracle::nans_last;
use rocprim_tests::sample::{Pattern, Sample, assert_same};
use rocprim_tests::{assert_refused, for_types};

use super::runs::key_of_run;

pub fn register(suite: &mut Suite) {
    for_types!(suite, [u8, bf16, f32, i64], [unsorted_keys_are_found_once_each]);
    suite.add_for::<f32, _>(all_nans_form_one_group);
}

fn unsorted_keys_are_found_once_each<K: Sample>(t: &mut Test) -> Result<()> {
    let long = t.scaled(5000, 40_000, 2_000_000);
    for (len, pattern, descending) in [
        (0, Pattern::Ties, false),
        (1, Pattern::Ties, false),
        (long, Pattern::Special, true),
        (long, Pattern::Random, false),
    ] {
        let data = pattern.make::<K>(&mut t.rng, len);
        let compare = |&i: &usize, &j: &usize| nans_last(&data[i], &data[j], descending);
        let mut order: Vec<usize> = (0..len).collect();
        order.sort_by(compare);
        let (mut keys, mut firsts, mut counts, mut inverse) =
            (Vec::new(), Vec::new(), Vec::new(), vec![0; len]);
        for run in order.chunk_by(|i, j| compare(i, j).is_eq()) {
            run.iter().for_each(|&i| inverse[i] = keys.len() as u32);
            keys.push(key_of_run(data[run[0]]));
            firsts.push(run[0] as u32);
            counts.push(run.len() as u32);
        }
        let sort = t.stream.sort().nans_last();
        let found =
            if descending { sort.descending() } else { sort }.unique(&t.stream.upload(&data)?)?;
        assert_same(&found.keys.to_vec()?, &keys, pattern);
        assert_same(&found.first_indices.to_vec()?, &firsts, pattern);
        assert_same(&found.counts.to_vec()?, &counts, pattern);
        assert_same(&found.inverse.to_vec()?, &inverse, pattern);
    }
    let (keys, rows) = (t.stream.zeros::<K>(4)?, Segments::rows(2, 2)?);
    assert_refused!(t.stream.sort().within(&rows).unique(&keys), InvalidArgument, "segments");
    Ok(())
}

/// <https://github.com/NVIDIA/cudf/issues/2500>
fn all_nans_form_one_group(t: &mut Test) -> Result<()> {
    let keys = t.stream.upload(&[f32::NAN, 1.0, -f32::NAN, 1.0, f32::NAN])?;
    let sort = t.stream.sort().nans_last();
    assert_eq!(sort.unique(&keys)?.counts.to_vec()?, [2, 3]);
    assert_eq!(
        t.stream.runs().nans_equal().lengths(&sort.sorted_keys(&keys)?)?.1.to_vec()?,
        [2, 3]
    );
    Ok(())
}
