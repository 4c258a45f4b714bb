//! Naming a method: where it applies, and that it then runs.

use Method::{Auto, Counting, Distribution, Merge, Network, Prefix, Radix, RowByRow, Select};
use anyhow::Result;
use rocprim::{Method, Segments, f16};
use rocprim_tests::emulator::Operation;
use rocprim_tests::harness::{Suite, Test, needs};
use rocprim_tests::layouts::assorted;
use rocprim_tests::sample::{Pattern, Sample};
use rocprim_tests::{assert_refused, for_types, vendor};

use super::case::{Case, any_form};

pub fn register(suite: &mut Suite) {
    suite.add_for::<u32, _>(a_named_method_runs_only_where_it_applies);
    suite.add_for::<u32, _>(no_method_runs_on_the_host_or_with_nothing_to_sort);
    for_types!(suite, [i8, f16, u32, f64], [own_methods_take_any_segments]);
    suite.add_for::<u64, _>(each_forced_method_takes_its_own_path);
}

fn a_named_method_runs_only_where_it_applies(t: &mut Test) -> Result<()> {
    t.needs_vendor_sorts()?;
    let (len, by) = (9000, |method| t.stream.sort().method(method));
    let rows = Segments::rows(3, len / 3)?;
    let ragged = Segments::from_offsets(&t.stream, &[0, 5, len])?;
    // rocPRIM's merge sort can fault before 3.3.
    let merge = if vendor::is_rocprim_before([3, 3]) { Radix } else { Merge };
    let answers = [
        (by(Radix).method_for_keys::<u32>(len), Radix),
        (by(Merge).method_for_keys::<u32>(len), merge),
        (by(Merge).method_for_pairs::<u32, [u8; 3]>(len), merge),
        (by(Merge).method_for_indices::<u32, i64>(len), merge),
        (by(Merge).method_for_top::<u32>(5, len), merge),
        (by(Merge).method_for_spare::<u32, ()>(len), Radix),
        (by(Merge).bits(..8).method_for_keys::<u32>(len), Radix),
        (by(Merge).within(&rows).method_for_keys::<u32>(len), Radix),
        (by(Network).within(&ragged).method_for_pairs::<u32, u64>(len), Network),
        (by(Network).method_for_spare::<u32, u8>(len), Network),
        (by(Auto).within(&rows).method_for_spare::<u32, [u8; 3]>(len), Network),
        (by(Auto).bits(..8).method_for_spare::<u32, u8>(len), Radix),
        (by(Counting).method_for_keys::<u32>(len), Radix),
        (by(Distribution).within(&ragged).method_for_indices::<u32, u32>(len), Distribution),
        (by(Distribution).method_for_spare::<u32, u8>(len), Radix),
        (by(Prefix).method_for_keys::<u32>(len), Distribution),
        (by(RowByRow).within(&rows).method_for_keys::<u32>(len), RowByRow),
        (by(RowByRow).within(&ragged).method_for_keys::<u32>(len), Radix),
        (by(Select).method_for_top::<u32>(5, len), Select),
        (by(Select).method_for_top::<u32>(100, 100), Select),
        (
            by(Select).method_for_top::<u32>(len, len),
            by(Auto).method_for_keys::<u32>(len)?.unwrap(),
        ),
    ];
    for (row, (taken, expected)) in answers.into_iter().enumerate() {
        assert_eq!(taken?, Some(expected), "row {row}");
    }
    assert_eq!(by(Select).method_for_keys::<u32>(len)?, by(Auto).method_for_keys::<u32>(len)?);
    Ok(())
}

fn no_method_runs_on_the_host_or_with_nothing_to_sort(t: &mut Test) -> Result<()> {
    let sort = t.stream.sort();
    assert_eq!(sort.method_for_keys::<u32>(100)?.is_some(), t.is_gpu());
    assert_eq!(sort.method_for_keys::<u32>(0)?, None);
    assert_eq!(sort.method_for_indices::<u32, u32>(1)?, None);
    assert_eq!(sort.bits(3..3).method_for_keys::<u32>(100)?, None);
    assert_eq!(sort.method_for_top::<u32>(0, 100)?, None);
    assert_refused!(sort.method_for_top::<u32>(9, 5), InvalidArgument, "only 5");
    assert_refused!(sort.method_for_keys::<u32>(usize::MAX), TooLarge);
    assert_refused!(sort.method_for_indices::<u32, u8>(300), TooLarge);
    Ok(())
}

fn own_methods_take_any_segments<K: Sample>(t: &mut Test) -> Result<()> {
    for layout in assorted(t, t.scaled(300, 9000, 9000))? {
        for method in [Method::Network, Method::Counting, Method::SampleSort, Method::RowByRow] {
            let (case, form) = (Case::<K>::random(t, &layout, None).by(method), any_form(t));
            case.check_pairs::<u32>(t, form)?;
        }
    }
    Ok(())
}

/// All give the same bytes, so only the work shows that a method ran.
fn each_forced_method_takes_its_own_path(t: &mut Test) -> Result<()> {
    needs(t.is_emulator(), "the emulator").and(t.needs::<u16>()).and(t.needs_cache())?;
    t.needs_vendor_sorts()?;
    let (mut wide, mut narrow) = (
        t.stream.upload(&Pattern::Random.make::<u64>(&mut t.rng, 9000))?,
        t.stream.zeros::<u16>(9000)?,
    );
    t.stream.reserve_scratch(1 << 22)?;
    let count = |operation: Operation, call: &mut dyn FnMut() -> rocprim::Result<()>| {
        let before = operation.count();
        call().map(|()| operation.count() - before)
    };
    let by = |method| t.stream.sort().method(method);
    assert_eq!(count(Operation::Wait, &mut || by(Method::Prefix).keys(&mut wide))?, 0);
    let mut short = wide.slice_mut(..1000);
    assert_eq!(count(Operation::Launch, &mut || by(Method::SampleSort).keys(&mut short))?, 1);
    // The tiles, and two merges of two kernels each.
    assert_eq!(count(Operation::Launch, &mut || by(Method::Network).keys(&mut wide))?, 5);
    // The count, its sums in two, and the output.
    assert_eq!(count(Operation::Launch, &mut || by(Method::Counting).keys(&mut narrow))?, 4);
    // For each byte, the count, its sums and the scatter.
    assert_eq!(
        count(Operation::Launch, &mut || by(Method::Counting).indices(&narrow).map(drop))?,
        6
    );
    // A level of the tree, and the descent.
    assert_eq!(count(Operation::Launch, &mut || by(Method::Select).top(2, &wide).map(drop))?, 2);
    let rows = rocprim::Segments::rows(9, 10)?;
    assert_eq!(
        count(Operation::Launch, &mut || by(Method::RowByRow)
            .within(&rows)
            .keys(wide.slice_mut(..90)))?,
        9
    );
    Ok(())
}
