//! Bad input to a merge, a sort by columns, and the other calls that rely on key order.

use anyhow::Result;
use rocprim::Segments;
use rocprim_tests::assert_refused;
use rocprim_tests::harness::{Suite, Test};

pub fn register(suite: &mut Suite) {
    suite.add_for::<u32, _>(bad_input_is_refused);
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
