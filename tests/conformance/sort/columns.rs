//! Sorts by several columns.

use anyhow::Result;
use rocprim_tests::for_types;
use rocprim_tests::guarded::Guarded;
use rocprim_tests::harness::{Suite, Test};
use rocprim_tests::sample::{Pattern, Sample};

pub fn register(suite: &mut Suite) {
    for_types!(suite, [later_columns_break_ties]);
}

fn later_columns_break_ties<K: Sample>(t: &mut Test) -> Result<()> {
    t.needs::<u32>()?;
    for len in [0, t.scaled(1500, 20_000, 200_000)] {
        let (a, b) = (
            Pattern::Special.make::<K>(&mut t.rng, len),
            Pattern::Ties.make::<u32>(&mut t.rng, len),
        );
        let c = Pattern::Ties.make::<K>(&mut t.rng, len);
        let mut expected: Vec<usize> = (0..len).collect();
        expected.sort_by(|&i, &j| a[j].order(&a[i]).then(b[i].cmp(&b[j])).then(c[j].order(&c[i])));
        let (mut indices, stream) = (Guarded::<u64>::output(t, len)?, &t.stream);
        let (a, b, c) = (stream.upload(&a)?, stream.upload(&b)?, stream.upload(&c)?);
        stream
            .sort_by_columns()
            .descending(&a)
            .ascending(&b)
            .descending(&c)
            .indices_into(indices.view_mut())?;
        assert!(indices.read()?.into_iter().map(|i| i as usize).eq(expected));
    }
    Ok(())
}
