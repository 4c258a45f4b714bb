//! Selection and partition, by flags and by a comparison.

use anyhow::Result;
use rocprim::Compare;
use rocprim_tests::for_types;
use rocprim_tests::guarded::Guarded;
use rocprim_tests::harness::{Suite, Test};
use rocprim_tests::oracle::gather;
use rocprim_tests::sample::{Pattern, Sample, assert_same, noise, specials};

pub fn register(suite: &mut Suite) {
    for_types!(suite, [comparisons_are_rusts]);
    suite.add(any_nonzero_flag_selects);
    suite.add(wide_elements_are_selected_and_partitioned_whole);
}

fn comparisons_are_rusts<T: Sample>(t: &mut Test) -> Result<()> {
    type Operator<T> = fn(&T, &T) -> bool;
    let comparisons: [(Compare, Operator<T>); 6] = [
        (Compare::Less, T::lt),
        (Compare::LessOrEqual, T::le),
        (Compare::Equal, T::eq),
        (Compare::NotEqual, T::ne),
        (Compare::GreaterOrEqual, T::ge),
        (Compare::Greater, T::gt),
    ];
    let long = t.scaled(310_000, 50_000, 3_000_000);
    for (len, (compare, passes)) in
        [0, 1, long].into_iter().chain([700, 9000].repeat(6)).zip(comparisons.into_iter().cycle())
    {
        let (tested, data) =
            (Pattern::Special.make::<T>(&mut t.rng, len), noise::<[u8; 3]>(&mut t.rng, len));
        let scalar = specials::<T>()[t.rng.usize(..specials::<T>().len())];
        let (kept, rest): (Vec<usize>, Vec<usize>) =
            (0..len).partition(|&i| passes(&tested[i], &scalar));
        let (column, input) = (Guarded::new(t, &tested)?, Guarded::new(t, &data)?);
        let (mut output, mut count) = (Guarded::output(t, len)?, Guarded::output(t, 1)?);
        let (select, case) =
            (t.stream.select_where(column.view(), compare, scalar), (len, compare, scalar));

        let untouched = output.read()?.split_off(kept.len());
        select.run_into(input.view(), output.view_mut(), count.view_mut())?;
        assert_same(&output.read()?, &[gather(&data, &kept), untouched].concat(), case);
        assert_eq!(count.read()?, [kept.len() as u64]);
        assert!(
            select.indices()?.to_vec()?.into_iter().map(|i| i as usize).eq(kept.iter().copied())
        );
        let (all, passed) = select.partition(column.view())?;
        assert_eq!(passed, kept.len());
        assert_same(&all.to_vec()?, &gather(&tested, &[kept, rest].concat()), case);
    }
    Ok(())
}

/// <https://github.com/pytorch/pytorch/issues/139972>
/// Several threads, and for so few elements several blocks, share the copying of each.
fn wide_elements_are_selected_and_partitioned_whole(t: &mut Test) -> Result<()> {
    let data = rocprim_tests::sample::noise::<[u16; 51]>(&mut t.rng, 4500);
    let flags: Vec<u8> = data.iter().map(|_| t.rng.u8(..2)).collect();
    let with_flag =
        |flag| data.iter().zip(&flags).filter(move |pair| *pair.1 == flag).map(|pair| *pair.0);
    let (input, tested) = (t.stream.upload(&data)?, t.stream.upload(&flags)?);
    let passed: Vec<_> = with_flag(1).collect();
    assert_same(&t.stream.select(&tested).run(&input)?.to_vec()?, &passed, "select");
    let (parted, count) = t.stream.select(&tested).partition(&input)?;
    assert_eq!(count, passed.len());
    assert_same(
        &parted.to_vec()?,
        &with_flag(1).chain(with_flag(0)).collect::<Vec<_>>(),
        "partition",
    );
    Ok(())
}

fn any_nonzero_flag_selects(t: &mut Test) -> Result<()> {
    let (stream, data) = (&t.stream, t.stream.upload(&[10, 20, 30, 40])?);
    assert_eq!(
        stream.select(&stream.upload(&[2u8, 0, 255, 1])?).run(&data)?.to_vec()?,
        [10, 30, 40]
    );
    assert_eq!(
        stream.select(&stream.upload(&[1u64 << 32, 0, 0, 1])?).run(&data)?.to_vec()?,
        [10, 40]
    );
    assert_eq!(
        stream.select(&stream.upload(&[-0.0, f32::NAN, 1e-45, 0.0])?).run(&data)?.to_vec()?,
        [20, 30]
    );
    Ok(())
}
