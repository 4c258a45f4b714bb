//! Top-k, order checks, merging, searching and sorting by columns.

use anyhow::Result;
use rocprim::Segments;
use rocprim_tests::guarded::Guarded;
use rocprim_tests::harness::{Suite, Test};
use rocprim_tests::layouts::{Layout, assorted};
use rocprim_tests::oracle::{gather, sort_order};
use rocprim_tests::sample::{PATTERNS, Pattern, Sample, assert_same, noise};
use rocprim_tests::{assert_refused, for_types};

use crate::sort::Case;

pub fn register(suite: &mut Suite) {
    for_types!(
        suite,
        [
            top_is_the_start_of_the_stable_sort,
            is_sorted_agrees_with_the_sort,
            merges_are_stable,
            bounds_count_the_keys_before,
            later_columns_break_ties,
        ]
    );
    suite.add_for::<u32, _>(bad_input_is_refused);
    suite.add_for::<u32, _>(tiny_merges_stay_in_bounds);
    suite.add_for::<u32, _>(wide_values_are_merged_whole);
}

fn top_is_the_start_of_the_stable_sort<K: Sample>(t: &mut Test) -> Result<()> {
    let whole = Layout::whole(t.scaled(3000, 30_000, 300_000));
    for layout in [
        whole,
        Layout::rows(0, 3)?,
        Layout::strided(5, 70, 75)?,
        Layout::with_gaps(t, &[9, 300, 12], 4)?,
    ] {
        let case = Case::<K>::random(t, &layout, None);
        let shortest = layout.ranges.iter().map(|range| range.len()).min().unwrap_or(2);
        for kept in [0..0, 0..1, 0..shortest.min(50), 0..shortest, shortest / 2..shortest / 2 + 1] {
            case.check_top(t, kept)?;
        }
    }
    Ok(())
}

fn is_sorted_agrees_with_the_sort<K: Sample>(t: &mut Test) -> Result<()> {
    for layout in assorted(t, 3000)?.into_iter().chain([0, 1, 5000].map(Layout::whole)) {
        let bits = (!K::FLOAT && t.rng.bool()).then_some(2..K::BITS);
        let case = Case::<K>::random(t, &layout, bits.clone());
        let mut keys = gather(&case.keys, &case.order);
        for _ in 0..4 {
            let expected = sort_order(&keys, &layout, case.descending, bits.clone()).is_sorted();
            assert_eq!(case.sort(t).is_sorted(&t.stream.upload(&keys)?)?, expected, "{case:?}");
            if layout.len > 1 {
                let i = t.rng.usize(1..layout.len);
                keys.swap(i - 1, i);
            }
        }
    }
    Ok(())
}

fn sorted<K: Sample>(keys: Vec<K>, layout: &Layout, descending: bool) -> Vec<K> {
    gather(&keys, &sort_order(&keys, layout, descending, None))
}

fn merges_are_stable<K: Sample>(t: &mut Test) -> Result<()> {
    let long = t.scaled(6000, 50_000, 500_000);
    for (lens, pattern) in [
        [0, 0],
        [0, 9],
        [9, 0],
        [1, long],
        [long, 1],
        [long, long + 3],
        [700, 900],
        [long, 40],
        [3000, 2000],
    ]
    .into_iter()
    .zip(PATTERNS.into_iter().cycle())
    {
        let descending = t.rng.bool();
        let [a, b] = lens
            .map(|len| sorted::<K>(pattern.make(&mut t.rng, len), &Layout::whole(len), descending));
        let (keys, values) =
            ([&a[..], &b].concat(), noise::<[u16; 3]>(&mut t.rng, a.len() + b.len()));
        let order = sort_order(&keys, &Layout::whole(keys.len()), descending, None);
        let (first, second) = (Guarded::new(t, &a)?, Guarded::new(t, &b)?);
        let (mut merged, both) = (Guarded::output(t, keys.len())?, t.stream.upload(&values)?);
        let merge = if descending { t.stream.merge().descending() } else { t.stream.merge() };
        merge.keys_into(first.view(), second.view(), merged.view_mut())?;
        assert_same(&merged.read()?, &gather(&keys, &order), (lens, pattern));
        let pairs = merge
            .pairs((first.view(), both.slice(..a.len())), (second.view(), both.slice(a.len()..)))?;
        assert_same(&pairs.0.to_vec()?, &gather(&keys, &order), (lens, pattern));
        assert_same(&pairs.1.to_vec()?, &gather(&values, &order), (lens, pattern));
    }
    Ok(())
}

/// Several threads share the copying of each value.
fn wide_values_are_merged_whole(t: &mut Test) -> Result<()> {
    let [a, b] = [700, 900]
        .map(|len| sorted::<u32>(Pattern::Ties.make(&mut t.rng, len), &Layout::whole(len), false));
    let (keys, values) = ([&a[..], &b].concat(), noise::<[u8; 100]>(&mut t.rng, 1600));
    let order = sort_order(&keys, &Layout::whole(keys.len()), false, None);
    let (keys, both) = (t.stream.upload(&keys)?, t.stream.upload(&values)?);
    let (first, second) =
        ((keys.slice(..700), both.slice(..700)), (keys.slice(700..), both.slice(700..)));
    assert_same(
        &t.stream.merge().pairs(first, second)?.1.to_vec()?,
        &gather(&values, &order),
        "values",
    );
    Ok(())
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

/// For the merge: <https://github.com/NVIDIA/cccl/issues/4671>
fn bad_input_is_refused(t: &mut Test) -> Result<()> {
    let (stream, other) = (&t.stream, t.device().stream()?.zeros::<u32>(16_384)?);
    let [a, b] =
        [7919, 104_729].map(|step| (0..16_384).map(|i| i * step % 1000).collect::<Vec<u32>>());
    let (a, b, rising) = (stream.upload(&a)?, stream.upload(&b)?, stream.iota::<u32>(16_384)?);
    let mut output = stream.filled(32_768, 7u32)?;
    assert_refused!(stream.merge().keys_into(&a, &b, &mut output), NotSorted, "first", "element 2");
    assert_refused!(stream.merge().pairs((&rising, &a), (&b, &a)), NotSorted, "second");
    assert_refused!(stream.merge().descending().keys(&rising, &rising), NotSorted, "element 1");
    assert_refused!(
        stream.merge().keys_into(&rising, rising.slice(1..), &mut output),
        LengthMismatch,
        "32767"
    );
    assert_refused!(
        stream.merge().pairs((&rising, a.slice(1..)), (&rising, &b)),
        LengthMismatch,
        "first values"
    );
    assert_refused!(stream.merge().keys(&rising, &other), WrongStream, "second");

    let (halves, quarters) = (Segments::rows(2, 8192)?, Segments::rows(4, 4096)?);
    assert_refused!(
        stream.search().lower_bound_into(&a, &b, output.slice_mut(..16_384)),
        NotSorted,
        "keys"
    );
    assert!(
        stream
            .search()
            .assume_sorted()
            .upper_bound(&a, &b)?
            .to_vec()?
            .iter()
            .all(|&at| at <= 16_384)
    );
    assert_refused!(
        stream.search().within(&halves, &quarters).lower_bound(&rising, &b),
        InvalidSegments,
        "2",
        "4"
    );
    assert_refused!(
        stream.search().within(&halves, &Segments::strided_rows(2, 1, 5)?).lower_bound(&rising, &b),
        InvalidSegments,
        "needles"
    );
    assert_refused!(
        stream.search().upper_bound_into(
            rising.slice(..256),
            b.slice(..1),
            &mut stream.zeros::<u8>(1)?
        ),
        TooLarge
    );

    assert_refused!(stream.sort().within(&halves).top(8193, &a), InvalidArgument, "8193", "8192");
    assert_refused!(stream.sort().nth(usize::MAX, &a), InvalidArgument);
    assert_refused!(
        stream.sort().top_into(2, &a, output.slice_mut(..3), &mut stream.zeros::<u32>(2)?),
        LengthMismatch,
        "best"
    );
    assert_refused!(stream.sort_by_columns().indices(), InvalidArgument, "no column");
    assert_refused!(
        stream.sort_by_columns().ascending(&a).ascending(b.slice(1..)).indices(),
        LengthMismatch
    );
    assert_refused!(
        stream
            .sort_by_columns()
            .ascending(&other)
            .ascending(&b)
            .indices_into(output.slice_mut(..16_384)),
        WrongStream
    );
    assert_eq!(output.to_vec()?, [7; 32_768]);
    Ok(())
}

/// <https://github.com/ROCm/rocPRIM/pull/597>
fn tiny_merges_stay_in_bounds(t: &mut Test) -> Result<()> {
    for (a, b, expected) in [(&[1u32][..], &[0u32][..], &[0u32, 1][..]), (&[], &[5], &[5])] {
        assert_eq!(
            t.stream.merge().keys(&t.stream.upload(a)?, &t.stream.upload(b)?)?.to_vec()?,
            expected
        );
    }
    Ok(())
}
