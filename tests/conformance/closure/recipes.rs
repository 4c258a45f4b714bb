//! Operations that users of other libraries have asked for, written as closures.

use anyhow::Result;
use rocprim_tests::harness::{Suite, Test};

use super::needs_closures;

pub fn register(suite: &mut Suite) {
    suite.add(negative_indices_count_from_the_end);
    suite.add(each_running_maximum_has_its_index);
    suite.add(nonzero_gives_rows_and_columns);
}

/// <https://github.com/tracel-ai/burn/issues/3739>
fn negative_indices_count_from_the_end(t: &mut Test) -> Result<()> {
    needs_closures(t)?;
    let (data, indices) = (t.stream.upload(&[10, 20, 30])?, t.stream.upload(&[-1i64, 0, -3])?);
    let len = data.len() as i64;
    let gathered = indices.iter().map(|i| data.get_or(i.lt(0).select(i + len, i), 0)).collect()?;
    assert_eq!(gathered.to_vec()?, [30, 10, 10]);
    Ok(())
}

/// <https://github.com/pytorch/xla/issues/8675>
fn each_running_maximum_has_its_index(t: &mut Test) -> Result<()> {
    needs_closures(t)?;
    let data = t.stream.upload(&[2i32, 1, 2, 5])?;
    let last = data
        .iter()
        .enumerate()
        .scan((0, i32::MIN), |a, b| (b.1.gt(a.1) | (b.1.eq(a.1) & b.0.gt(a.0))).select(b, a));
    assert_eq!(last.map(|peak| peak.0).collect()?.to_vec()?, [0, 0, 2, 3]);
    let first = data.iter().enumerate().scan((u64::MAX, i32::MIN), |a, b| {
        (b.1.gt(a.1) | (b.1.eq(a.1) & b.0.lt(a.0))).select(b, a)
    });
    assert_eq!(first.map(|peak| peak.0).collect()?.to_vec()?, [0, 0, 0, 3]);
    Ok(())
}

/// ONNX's `NonZero`, of a matrix.
fn nonzero_gives_rows_and_columns(t: &mut Test) -> Result<()> {
    needs_closures(t)?;
    let (matrix, width) = (t.stream.upload(&[1u8, 0, 0, 0, 7, 7])?, 3);
    let nonzero = matrix.iter().enumerate().filter(|(_, x)| x.ne(0));
    let (rows, columns) = nonzero.map(|(i, _)| (i / width, i % width)).unzip()?;
    assert_eq!((rows.to_vec()?, columns.to_vec()?), (vec![0, 1, 1], vec![0, 1, 2]));
    Ok(())
}
