//! Buffers that a closure reads where the borrow checker cannot see it.

use std::cell::RefCell;

use anyhow::Result;
use rocprim_tests::assert_refused;
use rocprim_tests::harness::{Suite, Test};

use super::needs_closures;

pub fn register(suite: &mut Suite) {
    suite.add(a_buffer_that_the_closure_owns_lasts_until_the_chain_ends);
    suite.add(a_buffer_cannot_change_or_leave_while_a_chain_reads_it);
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
        "get_or"
    );
    assert_refused!(table.borrow_mut().fill(0), InvalidArgument, "get_or");
    assert_refused!(
        table.borrow_mut().copy_from_pinned(t.device().pinned(3)?),
        InvalidArgument,
        "get_or"
    );
    assert_refused!(
        stream.sort().by_key(&mut *table.borrow_mut(), |x| x),
        InvalidArgument,
        "get_or"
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
