//! Lower and upper bounds in sorted keys.

use std::cmp::Ordering;

use anyhow::Result;
use rocprim_tests::guarded::Guarded;
use rocprim_tests::harness::{Suite, Test};
use rocprim_tests::layouts::Layout;
use rocprim_tests::oracle::{gather, nans_last};
use rocprim_tests::sample::{Pattern, Sample, assert_same};
use rocprim_tests::{assert_refused, for_types};

use crate::sort::case::Case;

pub fn register(suite: &mut Suite) {
    for_types!(suite, [bounds_count_the_keys_before]);
    for_types!(suite, [i32, f32], [searches_and_merges_take_nans_last]);
}

fn bounds_count_the_keys_before<K: Sample>(t: &mut Test) -> Result<()> {
    let segmented = (
        Layout::with_gaps(t, &[40, 0, 1, 300, 9], 3)?,
        Layout::of_lengths(t, &[30, 4, 5, 2500, 0])?,
    );
    for (of_keys, of_needles) in
        [(Layout::whole(0), Layout::whole(3)), (Layout::whole(1000), Layout::whole(700)), segmented]
    {
        let case = Case::<K>::random(t, &of_keys, None);
        let (keys, needles) =
            (gather(&case.keys, &case.order), Case::<K>::random(t, &of_needles, None).keys);
        let (haystack, sought) = (Guarded::new(t, &keys)?, Guarded::new(t, &needles)?);
        let mut upper = Guarded::<i16>::output(t, needles.len())?;
        let mut search =
            if case.descending { t.stream.search().descending() } else { t.stream.search() };
        if let (Some(a), Some(b)) = (&of_keys.segments, &of_needles.segments) {
            search = search.within(a, b);
        }
        let lower = search.lower_bound(haystack.view(), sought.view())?.to_vec()?;
        search.assume_sorted().upper_bound_into(
            haystack.view(),
            sought.view(),
            upper.view_mut(),
        )?;
        let upper = upper.read()?;
        for (range, i) in of_keys
            .ranges
            .iter()
            .zip(&of_needles.ranges)
            .flat_map(|(a, b)| b.clone().map(move |i| (a, i)))
        {
            let order = |key: &&K| {
                if case.descending { needles[i].order(key) } else { key.order(&needles[i]) }
            };
            let keys = keys[range.clone()].iter();
            let expected = (
                keys.clone().filter(|k| order(k).is_lt()).count(),
                keys.filter(|k| order(k).is_le()).count(),
            );
            assert_eq!(
                (lower[i] as usize, upper[i] as usize),
                expected,
                "{:?} in {case:?}",
                needles[i]
            );
        }
    }
    Ok(())
}

fn searches_and_merges_take_nans_last<K: Sample>(t: &mut Test) -> Result<()> {
    for descending in [false, true] {
        let compare = |a: &K, b: &K| nans_last(a, b, descending);
        let [first, second] = [3000, 700].map(|len| {
            let mut keys = Pattern::Special.make::<K>(&mut t.rng, len);
            keys.sort_by(compare);
            keys
        });
        let (a, b) = (t.stream.upload(&first)?, t.stream.upload(&second)?);
        let (search, merge) = (t.stream.search().nans_last(), t.stream.merge().nans_last());
        let (search, merge) =
            if descending { (search.descending(), merge.descending()) } else { (search, merge) };
        let bounds = |is_before: fn(Ordering) -> bool| -> Vec<u32> {
            second
                .iter()
                .map(|needle| first.partition_point(|key| is_before(compare(key, needle))) as u32)
                .collect()
        };
        assert_eq!(search.lower_bound(&a, &b)?.to_vec()?, bounds(Ordering::is_lt));
        assert_eq!(search.upper_bound(&a, &b)?.to_vec()?, bounds(Ordering::is_le));
        let mut merged = [first, second].concat();
        merged.sort_by(compare);
        assert_same(&merge.keys(&a, &b)?.to_vec()?, &merged, descending);
        if K::FLOAT {
            assert_refused!(t.stream.merge().keys(&a, &b), NotSorted);
        }
    }
    Ok(())
}
