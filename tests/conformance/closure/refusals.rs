//! Bad chains are refused with their cause, and change nothing.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};

use anyhow::Result;
use rocprim::expr::{Expr, MAX_BUFFERS, MAX_HOST_BYTES, MAX_STEPS};
use rocprim::iter::MAX_LEN;
use rocprim::{Bins, Method, Segments};
use rocprim_tests::assert_refused;
use rocprim_tests::harness::{Suite, Test};

use super::needs_closures;

pub fn register(suite: &mut Suite) {
    suite.add(operands_must_fit);
    suite.add(a_closure_cannot_divide_by_zero_or_use_anothers_expr);
    suite.add(what_is_past_a_limit_is_refused);
    suite.add(what_is_at_a_limit_runs);
    suite.add(a_panic_leaves_the_stream_usable);
    suite.add(a_closure_may_run_a_chain_of_its_own);
}

fn operands_must_fit(t: &mut Test) -> Result<()> {
    let (stream, other) = (&t.stream, t.device().stream()?);
    let (three, foreign) = (stream.upload(&[1u32, 2, 3])?, other.upload(&[1u32, 2, 3])?);
    let (mut output, mut count) = (stream.upload(&[7u32, 7])?, stream.zeros::<u64>(2)?);
    let rows = Segments::rows(2, 2)?;

    assert_refused!(three.iter().zip(&output).collect(), LengthMismatch, "zip");
    assert_refused!(three.iter().zip(&foreign).count(), WrongStream, "zip");
    assert_refused!(three.iter().reading(&foreign).count(), WrongStream, "reading");
    let one_row = Segments::rows(1, 3)?;
    assert_refused!(
        three.iter().zip(three.iter().within(&one_row)).count(),
        InvalidArgument,
        "zip"
    );
    assert_refused!(
        three.iter().map(|i| foreign.get_or(i, 0)).sum(),
        WrongStream,
        "a closure reads"
    );
    assert_refused!(three.iter().collect_into(&mut output), LengthMismatch, "output");
    assert_refused!(three.iter().sum_into(&mut output), LengthMismatch, "the result");
    assert_refused!(foreign.slice(..2).iter().collect_into(&mut output), WrongStream, "output");
    assert_refused!(three.iter().within(&rows).collect(), InvalidSegments, "3");
    assert_refused!(
        three.slice(..2).iter().filter(|_| true).collect_into(&mut output, &mut count),
        LengthMismatch,
        "count"
    );
    assert_refused!(three.iter().histogram(&Bins::even(&other, 0..4, 2)?), WrongStream, "bins");

    assert_refused!(other.sort().by_key(&mut output, |x| x), WrongStream, "elements");
    assert_refused!(stream.sort().within(&rows).by(&mut output, |a, b| a.lt(b)), InvalidSegments);
    assert_refused!(
        stream.sort().bits(..4).by_key(&mut output, |x| x),
        InvalidArgument,
        "bit range"
    );
    for method in [Method::Radix, Method::Network, Method::Distribution] {
        let sort = stream.sort().method(method);
        assert_refused!(
            sort.by(&mut output, |a, b| a.lt(b)),
            InvalidArgument,
            &format!("{method:?}")
        );
        assert_refused!(sort.indices_by(&three, |a, b| a.lt(b)), InvalidArgument, "by_key");
    }
    assert_refused!(
        stream.sort().indices_by_key_into(&three, |x| x, &mut output),
        LengthMismatch,
        "indices"
    );
    let gaps = Segments::strided_rows(1, 2, 2)?;
    assert_refused!(
        stream.sort().within(&gaps).indices_by(&three, |a, b| a.lt(b)),
        InvalidSegments,
        "cover"
    );
    assert_refused!(
        stream.sort().indices_by_key_into(
            &stream.zeros::<u8>(300)?,
            |x| x,
            &mut stream.zeros::<u8>(300)?
        ),
        TooLarge,
        "u8"
    );
    assert_eq!(output.to_vec()?, [7, 7]);
    Ok(())
}

fn a_closure_cannot_divide_by_zero_or_use_anothers_expr(t: &mut Test) -> Result<()> {
    let mut data = t.stream.upload(&[1u64, 2])?;
    assert_refused!(data.update(|x| x / 0), InvalidArgument, "by zero");
    assert_refused!(
        data.iter().filter(|x| (x % 0).eq(1)).map(|x| x + 1).min(),
        InvalidArgument,
        "by zero"
    );

    let carried = Cell::new(Expr::from(0u64));
    let chain = t.stream.indices(2).map(|i| carried.replace(i));
    assert_refused!(chain.map(|i| i + carried.get()).collect(), InvalidArgument, "outside");
    assert_refused!(data.update(|_| carried.get()), InvalidArgument, "outside");
    let made_outside = Expr::from(1u64) + 1;
    assert_refused!(
        t.stream.sort().by_key(&mut data, |x| x ^ made_outside),
        InvalidArgument,
        "outside"
    );
    assert_eq!(data.to_vec()?, [1, 2]);
    Ok(())
}

fn what_is_past_a_limit_is_refused(t: &mut Test) -> Result<()> {
    let stream = &t.stream;
    let indices = || stream.indices(2);
    assert_refused!(
        indices().map(|i| (0..MAX_STEPS).fold(i, |x, _| x * x)).collect(),
        TooLarge,
        "steps",
        "4096"
    );
    assert_refused!(indices().map(|i| [i; 129]).collect(), TooLarge, "1032", "1024");
    assert_refused!(stream.zeros::<[u8; 1025]>(1)?.iter().count(), TooLarge, "1025");
    assert_refused!(indices().map(|i| [i; 17]).reduce([0; 17], |a, _| a), TooLarge, "136", "128");
    assert_refused!(
        stream.sort().by_key(&mut stream.zeros::<u64>(2)?, |x| [x; 9]),
        TooLarge,
        "key",
        "72"
    );
    let many_values = |i| (0..=MAX_HOST_BYTES as u64 / 8).fold(i, |x, k| x + k);
    assert_refused!(indices().map(many_values).collect(), TooLarge, "host values", "2048");
    let tables = (0..MAX_BUFFERS).map(|_| stream.zeros::<u8>(1)).collect::<Result<Vec<_>, _>>()?;
    let read_all = |i| tables.iter().fold(Expr::from(0), |before, table| table.get_or(i, before));
    assert_refused!(indices().map(read_all).collect(), TooLarge, "buffers", "64");
    assert_refused!(stream.indices(MAX_LEN + 1).count(), TooLarge, "length");
    assert_refused!(
        stream.indices(Segments::LIMIT + 1).filter(|_| true).collect(),
        TooLarge,
        "select"
    );
    Ok(())
}

fn what_is_at_a_limit_runs(t: &mut Test) -> Result<()> {
    needs_closures(t)?;
    let stream = &t.stream;
    let tables =
        (1..MAX_BUFFERS as u64).map(|k| stream.upload(&[k])).collect::<Result<Vec<_>, _>>()?;
    let values = MAX_HOST_BYTES as u64 / 8;
    let everything = |i: Expr<u64>| {
        (0..values).fold(tables.iter().fold(i, |sum, table| sum + table.get_or(i, i)), |x, k| x + k)
    };
    let sum_below = |n: u64| n * (n - 1) / 2;
    let expected = [sum_below(64) + sum_below(values), 64 + sum_below(values)];
    assert_eq!(stream.indices(2).map(everything).collect()?.to_vec()?, expected);

    let sums = stream
        .indices(600)
        .map(|i| [i; 16])
        .scan([0; 16], |a, b| std::array::from_fn::<_, 16, _>(|k| a[k] + b[k]));
    assert_eq!(sums.collect()?.read(599)?, [sum_below(600); 16]);
    let mut widest = stream.upload(&[[3u64; 128], [1; 128], [2; 128]])?;
    stream.sort().by_key(&mut widest, |x| [x[127]; 8])?;
    assert_eq!(widest.iter().filter(|x| x[0].ne(2)).collect()?.to_vec()?, [[1; 128], [3; 128]]);
    Ok(())
}

fn a_panic_leaves_the_stream_usable(t: &mut Test) -> Result<()> {
    needs_closures(t)?;
    let (mut data, mut table) = (t.stream.upload(&[1u32, 2])?, t.stream.upload(&[5u32])?);
    let give_up = |x: Expr<u32>| -> Expr<u32> {
        let _read = table.get_or(x, 0);
        std::panic::resume_unwind(Box::new("the user's own panic"))
    };
    assert!(catch_unwind(AssertUnwindSafe(|| data.update(give_up))).is_err());
    table.fill(6)?;
    data.update(|x| x + table.get_or(0, 0))?;
    assert_eq!(data.to_vec()?, [7, 8]);
    Ok(())
}

fn a_closure_may_run_a_chain_of_its_own(t: &mut Test) -> Result<()> {
    needs_closures(t)?;
    let data = t.stream.upload(&[1.0f32, 3.0])?;
    let shares = data.iter().map(|x| (x + x) / data.iter().map(|x| x + x).sum().expect("a sum"));
    assert_eq!(shares.collect()?.to_vec()?, [0.25, 0.75]);
    Ok(())
}
