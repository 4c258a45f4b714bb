//! Each allocation, copy, launch and wait fails in turn, on the emulator; and a card is filled.

use anyhow::Result;
use rocprim::op::{Max, Product, Sum};
use rocprim::{Arithmetic, Bins, Compare, DeviceVec, Error, Method, Segments, Stream, f16};
use rocprim_tests::emulator::{Operation, allowing_leaks};
use rocprim_tests::harness::{self, Suite, needs};

pub fn register(suite: &mut Suite) {
    suite.add_apart(every_failure_is_an_error_and_leaks_nothing, &[], 1);
    suite.add_apart(every_failure_on_f16_is_an_error, &[], 1);
    suite.add_apart(every_failure_on_u64_is_an_error, &[], 1);
    suite.add_apart(a_full_card_gives_an_error_and_recovers, &[], 1);
}

const LEN: usize = 5000;

/// Works on the data, and may replace it with a result.
type Call = fn(&Stream, &mut DeviceVec<u32>) -> rocprim::Result<()>;

fn ragged(stream: &Stream) -> rocprim::Result<Segments> {
    Segments::from_offsets(stream, &[0, 1, 3, 3, 10, 100, 300, LEN])
}

const CALLS: &[(&str, Call)] = &[
    ("radix sort", |s, data| s.sort().method(Method::Radix).keys(data)),
    ("merge sort", |s, data| s.sort().method(Method::Merge).keys(data)),
    ("network", |s, data| {
        s.sort().method(Method::Network).bits(..9).within(&ragged(s)?).keys(data)
    }),
    ("distribution", |s, data| s.sort().method(Method::Distribution).keys(data)),
    ("selection", |s, data| {
        s.sort().method(Method::Select).top(9, &*data).map(|(_, at)| *data = at)
    }),
    ("argsort", |s, data| s.sort().indices(&*data).map(|result| *data = result)),
    ("wide values", |s, data| s.sort().pairs(data, &mut s.filled(LEN, [1u8, 2, 3])?)),
    ("spare buffers", |s, data| {
        let (mut values, mut spare) = (s.zeros::<u8>(LEN)?, s.zeros(LEN)?);
        s.sort().bits(..8).pairs_with_spare(data, &mut values, &mut s.zeros(LEN)?, &mut spare)
    }),
    ("segmented sort", |s, data| s.sort().descending().bits(..6).within(&ragged(s)?).keys(data)),
    ("scan", |s, data| s.scan(Sum).exclusive_in_place(data, 1)),
    ("segmented scan", |s, data| s.scan(Product).within(&ragged(s)?).inclusive_in_place(data)),
    ("sum", |s, data| s.filled(1, s.sum(&*data)?).map(|result| *data = result)),
    ("argmax", |s, data| s.reduce(Max).within(&ragged(s)?).arg(&*data).map(|(at, _)| *data = at)),
    ("top-k", |s, data| s.sort().bits(..8).top(9, &*data).map(|(_, at)| *data = at)),
    ("partition", |s, data| {
        s.select_where(&*data, Compare::Less, 500).partition(&*data).map(|(all, _)| *data = all)
    }),
    ("run lengths", |s, data| s.run_lengths(&*data).map(|(_, lengths)| *data = lengths)),
    ("reduce by key", |s, data| {
        s.reduce(Sum).run_by_key(&*data, &*data).map(|(_, sums)| *data = sums)
    }),
    ("scan by key", |s, data| s.scan(Sum).by_key(&s.zeros::<u32>(LEN)?).inclusive_in_place(data)),
    ("merge", |s, data| s.merge().keys(&s.iota(700)?, &s.iota(900)?).map(|merged| *data = merged)),
    ("search", |s, data| s.search().lower_bound(&s.iota(700)?, &*data).map(|at| *data = at)),
    ("histogram", |s, data| {
        s.histogram(&*data, &Bins::even(s, 0..900, 7)?)?.cast().map(|counts| *data = counts)
    }),
    ("scatter", |s, data| s.scatter(&s.iota(LEN)?, &s.reverse(&*data)?, data)),
    ("transpose", |s, data| s.transpose(50, 100).run(&*data).map(|result| *data = result)),
    ("sorted keys", |s, data| {
        s.sort().descending().sorted_keys(&*data).map(|sorted| *data = sorted)
    }),
    ("rows in turn", |s, data| {
        s.sort().method(Method::RowByRow).bits(..8).within(&Segments::rows(2, LEN / 2)?).keys(data)
    }),
    ("sort by columns", |s, data| {
        *data = s.sort_by_columns().descending(&*data).indices()?;
        Ok(())
    }),
    ("nth", |s, data| s.sort().bits(..8).nth(LEN / 2, &*data).map(|(_, at)| *data = at)),
    ("is sorted", |s, data| {
        s.filled(1, s.sort().is_sorted(&*data)?.into()).map(|result| *data = result)
    }),
    ("segmented sum", |s, data| {
        s.reduce(Sum).within(&ragged(s)?).run(&*data).map(|sums| *data = sums)
    }),
    ("whole argmax", |s, data| s.reduce(Max).arg(&*data).map(|(at, _)| *data = at)),
    ("select by flags", |s, data| {
        s.select(&data.cast::<u8>()?).run(&*data).map(|kept| *data = kept)
    }),
    ("unique by key", |s, data| s.unique_by_key(&*data, &*data).map(|(_, first)| *data = first)),
    ("runs", |s, data| {
        s.filled(1, Segments::from_runs(&*data)?.len() as u32).map(|count| *data = count)
    }),
    ("bincount", |s, data| s.bincount(&*data, 1000)?.cast().map(|counts| *data = counts)),
    ("gather", |s, data| s.gather(&*data, &*data).map(|gathered| *data = gathered)),
    ("differences", |s, data| s.adjacent_difference(&*data).map(|result| *data = result)),
    ("exp", |s, data| s.exp(&data.cast::<f32>()?)?.cast().map(|result| *data = result)),
    ("padded top-k", |s, data| {
        s.sort().within(&ragged(s)?).top_padded(9, &*data).map(|(_, at)| *data = at)
    }),
    ("reversed scan", |s, data| s.scan(Sum).reverse().within(&ragged(s)?).inclusive_in_place(data)),
    ("device lengths", |s, data| {
        let mut first = Segments::with_capacity(s, 1, 300)?;
        first.set_lengths(&s.filled(1, 200u32)?)?;
        s.sort().within(&first).keys(data)
    }),
    ("sum by index", |s, data| {
        s.reduce(Sum).run_by_index(&*data, &*data, 100).map(|sums| *data = sums)
    }),
    ("scatter that adds", |s, data| {
        s.reduce(Sum).scatter(&s.iota::<u32>(50)?, &s.iota::<u32>(50)?, data)
    }),
    ("scatter of rows", |s, data| {
        s.reduce(Sum).scatter_rows(&s.iota::<u32>(100)?, 2, &s.iota::<u32>(50)?, data)
    }),
    ("nth of each", |s, data| {
        s.sort()
            .bits(..8)
            .within(&Segments::rows(2, LEN / 2)?)
            .nth_each(&s.iota::<u32>(2)?, &*data)
            .map(|(_, at)| *data = at)
    }),
    ("unsorted unique", |s, data| {
        s.sort().unique(data.slice(..300)).map(|found| *data = found.inverse)
    }),
    ("runs in segments", |s, data| {
        s.runs().within(&ragged(s)?).counts(&*data).map(|counts| *data = counts)
    }),
    ("gather or", |s, data| {
        s.gather_or(data.slice(..500), &*data, 7).map(|gathered| *data = gathered)
    }),
    ("inverse", |s, data| {
        s.inverse_permutation(&s.iota::<u32>(LEN)?).map(|inverse| *data = inverse)
    }),
    ("repeat", |s, data| {
        s.repeat(data.slice(..3), data.slice(..3)).map(|repeated| *data = repeated)
    }),
    ("pinned copy", |s, data| data.copy_to_pinned(s.device().pinned(LEN)?)?.wait().map(drop)),
];

const CALLS_ON_F16: &[(&str, Call)] = &[
    ("counting", |s, data| {
        let sorted = s.sort().method(Method::Counting).sorted_keys(&data.cast::<f16>()?)?;
        sorted.cast().map(|sorted| *data = sorted)
    }),
    ("nans last", |s, data| {
        s.sort().nans_last().sorted_keys(&data.cast::<f16>()?)?.cast().map(|result| *data = result)
    }),
    ("probabilities", |s, data| {
        let chances =
            s.sample(&Segments::rows(1, 300)?).probabilities(&data.slice(..300).cast::<f16>()?)?;
        chances.view_as()?.to_device_vec().map(|bits| *data = bits)
    }),
    ("sample", |s, data| {
        let tokens =
            s.sample(&Segments::rows(1, 300)?).seed(1).run(&data.slice(..300).cast::<f16>()?)?;
        *data = tokens;
        Ok(())
    }),
    ("float scan", |s, data| {
        let sums = s.scan(Sum).reverse().inclusive(&s.filled(2 * LEN, f16::ONE)?)?;
        sums.cast().map(|sums| *data = sums)
    }),
    ("float product by key", |s, data| {
        let (_, products) = s.reduce(Product).run_by_key(&*data, &data.cast::<f16>()?)?;
        products.cast().map(|products| *data = products)
    }),
];

const CALLS_ON_U64: &[(&str, Call)] = &[("distribution", |s, data| {
    let scale = s.filled(LEN, 0x9E37_79B9_7F4A_7C15u64)?;
    let keys = s.apply(Arithmetic::Multiply).run(&s.iota(LEN)?, &scale)?;
    s.sort().method(Method::Distribution).indices(&keys).map(|result| *data = result)
})];

fn input() -> Vec<u32> {
    (0..LEN as u32).map(|i| (i * 7919 % 1000) | 1).collect()
}

fn every_failure_is_an_error_and_leaks_nothing() -> Result<()> {
    fail_each_step(CALLS)
}

fn every_failure_on_f16_is_an_error() -> Result<()> {
    harness::test()?.needs::<f16>()?;
    fail_each_step(CALLS_ON_F16)
}

fn every_failure_on_u64_is_an_error() -> Result<()> {
    harness::test()?.needs::<u64>()?;
    fail_each_step(CALLS_ON_U64)
}

fn fail_each_step(calls: &[(&str, Call)]) -> Result<()> {
    let t = harness::test()?;
    needs(t.is_emulator(), "the emulator").and(t.needs::<u32>())?;
    let (stream, input) = (&t.stream, input());
    let fresh = || stream.trim().and(stream.upload(&input));
    for (name, call) in calls {
        // The first call may take more steps than the later ones.
        call(stream, &mut fresh()?)?;
        for operation in
            [Operation::Allocation, Operation::Copy, Operation::Launch, Operation::Wait]
        {
            let (mut data, before) = (fresh()?, operation.count());
            call(stream, &mut data)?;
            let (steps, expected) = (operation.count() - before, data.to_vec()?);
            drop(data);
            for step in 0..steps {
                let mut data = fresh()?;
                operation.fail(step, u64::MAX);
                // A transfer that cannot be waited for leaks its buffer, which the copy may still use.
                let result = if *name == "pinned copy" && operation == Operation::Wait {
                    allowing_leaks(|| call(stream, &mut data))
                } else {
                    call(stream, &mut data)
                };
                operation.fail(0, 0);
                let case = format!("{name}, {operation:?} {step}: {result:?}");
                if matches!(operation, Operation::Allocation | Operation::Wait) && result.is_ok() {
                    // It was only to give memory back, which is then kept.
                    assert_eq!(data.to_vec()?, expected, "{case}");
                    data = stream.upload(&input)?;
                } else if operation == Operation::Allocation {
                    assert!(matches!(result, Err(Error::OutOfMemory { .. })), "{case}");
                    assert_eq!(data.to_vec()?, input, "{case}");
                } else {
                    assert!(matches!(result, Err(Error::Runtime(_))), "{case}");
                    data.copy_from_host(&input)?;
                }
                call(stream, &mut data)?;
                assert_eq!(data.to_vec()?, expected, "after {case}");
            }
        }
    }
    stream.trim()?;
    let memory = t.device().memory()?.expect("a GPU");
    assert_eq!(memory.free, memory.total);
    Ok(())
}

fn a_full_card_gives_an_error_and_recovers() -> Result<()> {
    let t = harness::test()?;
    needs(t.is_card() && t.is_alone(), "a card, and ROCPRIM_TEST_ALONE").and(t.needs::<u32>())?;
    let (stream, input) = (&t.stream, input());
    let mut cases = Vec::new();
    for (name, call) in CALLS.iter().filter(|(name, _)| *name != "pinned copy") {
        let mut data = stream.upload(&input)?;
        call(stream, &mut data)?;
        cases.push((name, call, stream.upload(&input)?, data.to_vec()?));
    }
    stream.trim()?;
    let mut ballast = Vec::new();
    for bytes in (9..40).rev().map(|power| 1 << power) {
        ballast.extend(std::iter::from_fn(|| stream.zeros::<u8>(bytes).ok()));
    }
    for (name, call, data, _) in &mut cases {
        let result = call(stream, data);
        assert!(matches!(result, Err(Error::OutOfMemory { .. })), "{name}: {result:?}");
        assert_eq!(data.to_vec()?, input, "{name}");
    }
    // It stays in the cache, which running out must empty.
    drop(ballast);
    for (name, call, mut data, expected) in cases {
        call(stream, &mut data)?;
        assert_eq!(data.to_vec()?, expected, "{name}");
    }
    Ok(())
}
