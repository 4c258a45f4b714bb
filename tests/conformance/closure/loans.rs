//! Buffers that a closure reads where the borrow checker cannot see it.

use std::cell::RefCell;

use anyhow::Result;
use rocprim::expr::Expr;
use rocprim::{DeviceSlice, DeviceVec, Stream};
use rocprim_tests::assert_refused;
use rocprim_tests::harness::{Suite, Test};

use super::needs_closures;

pub fn register(suite: &mut Suite) {
    suite.add(a_buffer_that_the_closure_owns_lasts_until_the_chain_ends);
    suite.add(a_buffer_cannot_change_or_leave_while_a_chain_reads_it);
    suite.add(a_loan_outlasts_a_truncation);
    suite.add(another_librarys_memory_is_read_as_it_was);
    suite.add(another_librarys_memory_is_copied_once_or_not_at_all);
}

fn a_buffer_that_the_closure_owns_lasts_until_the_chain_ends(t: &mut Test) -> Result<()> {
    needs_closures(t)?;
    let table = t.stream.filled(1000, 7u32)?;
    let chain = t.stream.indices(1000).map(move |i| table.get_or(i, 0));
    let _likely_in_its_place = t.stream.filled(1000, 9u32)?;
    assert_eq!(chain.clone().sum()?, 7000);
    t.stream.trim()?;
    assert_eq!(chain.sum()?, 7000);
    Ok(())
}

fn a_buffer_cannot_change_or_leave_while_a_chain_reads_it(t: &mut Test) -> Result<()> {
    let (stream, other) = (&t.stream, t.device().stream()?);
    let table = RefCell::new(stream.upload(&[2u32, 1, 0])?);
    let chain = stream.indices(2).map(|i| table.borrow().slice(..2).get_or(i, 0));

    assert_refused!(
        chain.clone().collect_into(table.borrow_mut().slice_mut(1..)),
        InvalidArgument,
        "a closure reads"
    );
    assert_refused!(table.borrow_mut().fill(0), InvalidArgument, "a closure reads");
    assert_refused!(
        table.borrow_mut().copy_from_pinned(t.device().pinned(3)?),
        InvalidArgument,
        "a closure reads"
    );
    assert_refused!(
        stream.sort().by_key(&mut *table.borrow_mut(), |x| x),
        InvalidArgument,
        "a closure reads"
    );
    table.borrow_mut().slice_mut(2..).fill(5)?;

    let taken = table.replace(stream.zeros(0)?);
    let refused = taken.into_stream(&other).expect_err("it is being read");
    let refused = refused
        .buffer
        .into_dlpack::<dlpark::ffi::DLManagedTensorVersioned>(&[3])
        .err()
        .expect("a refusal");
    drop(chain);
    assert_eq!(refused.buffer.into_stream(&other)?.to_vec()?, [2, 1, 5]);
    Ok(())
}

fn a_loan_outlasts_a_truncation(t: &mut Test) -> Result<()> {
    let table = RefCell::new(t.stream.upload(&[2u32, 1, 0])?);
    let _chain = t.stream.indices(2).map(|i| table.borrow().slice(1..).get_or(i, 0));
    let mut taken = table.replace(t.stream.zeros(0)?);
    taken.truncate(1);
    assert_refused!(taken.into_stream(&t.device().stream()?), InvalidArgument, "a closure reads");
    Ok(())
}

/// A safe wrapper of `from_raw`, as a user might write one.
fn as_foreign<'a>(stream: &'a Stream, buffer: &'a DeviceVec<u32>) -> DeviceSlice<'a, u32> {
    // SAFETY: the buffer is of the stream, and is borrowed for the view's life.
    unsafe { DeviceSlice::from_raw(stream, buffer.as_ptr(), buffer.len()) }.expect("a view")
}

fn another_librarys_memory_is_read_as_it_was(t: &mut Test) -> Result<()> {
    needs_closures(t)?;
    let stream = &t.stream;
    let table = RefCell::new(stream.upload(&[7u32, 8, 9])?);
    let chain =
        stream.indices(2).map(|i| as_foreign(stream, &table.borrow()).slice(1..).get_or(i, 0));
    table.borrow_mut().fill(0)?;
    assert_eq!(chain.collect()?.to_vec()?, [8, 9]);
    Ok(())
}

/// Each copy would be a buffer of the chain, which can have only so many.
fn another_librarys_memory_is_copied_once_or_not_at_all(t: &mut Test) -> Result<()> {
    needs_closures(t)?;
    let (stream, table) = (&t.stream, t.stream.upload(&[7u32, 8])?);
    let reads = rocprim::expr::MAX_BUFFERS + 1;
    let view = as_foreign(stream, &table);
    let from_one_view = |i| (0..reads).fold(Expr::from(0), |_, _| view.get_or(i, 0));
    assert_eq!(stream.indices(2).map(from_one_view).sum()?, 15);

    let from_many =
        |i| (0..reads).fold(Expr::from(0), |_, _| as_foreign(stream, &table).get_or(i, 0));
    assert_refused!(stream.indices(2).map(from_many).sum(), TooLarge, "buffers");
    assert_eq!(stream.indices(2).reading(view).map(from_many).sum()?, 15);
    Ok(())
}
