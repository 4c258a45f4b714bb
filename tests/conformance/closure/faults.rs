//! Where Rust would panic, a closure touches no memory, and one wait reports the fault.

use anyhow::Result;
use rocprim::iter::Iter;
use rocprim::{Error, Fault, Segments, expr};
use rocprim_tests::harness::{Suite, Test};

use super::needs_closures;

pub fn register(suite: &mut Suite) {
    suite.add(each_kind_of_index_is_checked);
    suite.add(a_zero_divisor_is_a_fault);
    suite.add(the_next_wait_reports_a_fault_once);
    suite.add(a_stream_that_waits_for_a_failed_chain_is_told);
    suite.add(a_fault_counts_even_if_its_value_is_unused);
    suite.add(a_fault_ends_a_loop);
    suite.add(filtered_items_and_padding_raise_no_fault);
}

const BAD_INDEX: Result<(), Error> = Err(Error::Fault(Fault::IndexOutOfBounds));
const BY_ZERO: Result<(), Error> = Err(Error::Fault(Fault::DivisionByZero));

/// Queues a chain, which must not fail yet, and waits.
fn outcome(chain: Iter<'_, u32>) -> Result<(), Error> {
    chain.collect().expect("the call does not wait").to_vec().map(drop)
}

fn each_kind_of_index_is_checked(t: &mut Test) -> Result<()> {
    needs_closures(t)?;
    let (table, empty) = (t.stream.upload(&[5u32, 6, 7])?, t.stream.zeros::<u32>(0)?);
    let sizeless = t.stream.zeros::<[u8; 0]>(3)?;
    for index in [0, 2, 3, -1, 1 << 32, i64::MIN] {
        let indices = t.stream.upload(&[1, index, 1])?;
        let expected = if (0..3).contains(&index) { Ok(()) } else { BAD_INDEX };
        assert_eq!(outcome(indices.iter().map(expr!(|i| table[i]))), expected, "{index}");
        assert_eq!(outcome(indices.iter().map(expr!(|i| [1, 2, 3][i]))), expected, "{index}");
        assert_eq!(
            outcome(indices.iter().map(expr!(|i| sizeless[i].len() as u32))),
            expected,
            "{index}"
        );
        let written = expr!(|i| {
            let mut rows = [[0u32; 3]; 2];
            rows[0][i] = 4;
            rows[1][0]
        });
        assert_eq!(outcome(indices.iter().map(written)), expected, "{index}");
        let narrow = index.clamp(-1, 3) as i8;
        assert_eq!(outcome(indices.iter().map(expr!(|_| table[narrow]))), expected, "{index}");
    }
    assert_eq!(outcome(t.stream.indices(1).map(expr!(|i| empty[i]))), BAD_INDEX);
    Ok(())
}

fn a_zero_divisor_is_a_fault(t: &mut Test) -> Result<()> {
    needs_closures(t)?;
    let (x, zero) = (t.stream.upload(&[3u32, 0])?, 0);
    assert_eq!(outcome(x.iter().map(expr!(|x| 6 / x))), BY_ZERO);
    assert_eq!(outcome(x.iter().map(expr!(|x| x % zero))), BY_ZERO);
    assert_eq!(outcome(x.iter().map(|x| x.rem_euclid(x))), BY_ZERO);
    let guarded =
        x.iter().map(expr!(|x| if x != 0 && 6 % x == 0 { 6 / x } else { (1.0 / x as f32) as u32 }));
    assert_eq!(guarded.collect()?.to_vec()?, [2, u32::MAX]);
    assert!(BY_ZERO.is_err_and(|error| error.to_string().contains("divided by zero")));
    Ok(())
}

fn the_next_wait_reports_a_fault_once(t: &mut Test) -> Result<()> {
    needs_closures(t).and(t.needs::<u32>())?;
    let (stream, table) = (&t.stream, t.stream.upload(&[5u32, 6])?);
    let past_end = || stream.indices(3000).map(expr!(|i| table[i]));
    let pinned = || t.device().pinned::<u32>(2);
    let waits: [&dyn Fn() -> Result<(), Error>; 7] = [
        &|| stream.synchronize(),
        &|| table.read(0).map(drop),
        &|| stream.upload(&[1u8]).map(drop),
        &|| stream.record()?.synchronize(),
        &|| pollster::block_on(stream.record()?.into_future()),
        &|| table.copy_to_pinned(pinned()?)?.wait().map(drop),
        &|| stream.sort().is_sorted(&table).map(drop),
    ];
    for (number, wait) in waits.into_iter().enumerate() {
        past_end().collect()?;
        let later = table.iter().map(expr!(|x| table[x - 5] + 1)).collect()?;
        // Dropping a transfer waits, but cannot report anything.
        drop(table.copy_to_pinned(pinned()?)?);
        assert_eq!((wait(), wait()), (BAD_INDEX, Ok(())), "wait {number}");
        assert_eq!(later.to_vec()?, [6, 7]);
    }
    assert_eq!(past_end().sum().map(drop), BAD_INDEX);
    assert_eq!(past_end().filter(|x| x.gt(0)).collect().map(drop), BAD_INDEX);
    Ok(stream.synchronize()?)
}

fn a_stream_that_waits_for_a_failed_chain_is_told(t: &mut Test) -> Result<()> {
    needs_closures(t)?;
    let (table, other) = (t.stream.upload(&[5u32, 6])?, t.device().stream()?);
    let past_end = || t.stream.indices(3).map(expr!(|i| table[i])).collect();
    let moved = past_end()?.into_stream(&other)?;
    assert_eq!((moved.to_vec().map(drop), other.synchronize()), (BAD_INDEX, Ok(())));
    assert_eq!((t.stream.synchronize(), t.stream.synchronize()), (BAD_INDEX, Ok(())));

    past_end()?;
    assert_eq!((other.synchronize(), t.stream.synchronize()), (Ok(()), BAD_INDEX));
    Ok(())
}

fn a_fault_counts_even_if_its_value_is_unused(t: &mut Test) -> Result<()> {
    needs_closures(t).and(t.needs::<u32>())?;
    let (mut keys, table) = (t.stream.upload(&[1u32, 2, 0])?, t.stream.upload(&[5u32, 6])?);
    let looked_up = || keys.iter().map(expr!(|i| table[i]));
    assert_eq!(looked_up().count().map(drop), BAD_INDEX);
    assert_eq!(looked_up().scan(0, |a, b| a + b).count().map(drop), BAD_INDEX);
    assert_eq!(outcome(keys.iter().zip(looked_up()).map(|(key, _)| key)), BAD_INDEX);
    assert_eq!(outcome(keys.iter().scan(0, |a, b| a + b).map(expr!(|i| table[i]))), BAD_INDEX);
    let with_total = keys.iter().with_total(0, expr!(|i| table[i]), |a, b| a + b);
    assert_eq!(outcome(with_total.map(|(key, _)| key)), BAD_INDEX);
    assert_eq!(keys.iter().reduce(0, expr!(|a, b| table[a.max(b)] - 5)).map(drop), BAD_INDEX);

    t.stream.sort().by_key(&mut keys, expr!(|i| (table[i], i).1))?;
    assert_eq!(t.stream.synchronize(), BAD_INDEX);
    t.stream.sort().by(&mut keys, expr!(|a, b| table[a] < table[b]))?;
    assert_eq!(t.stream.synchronize(), BAD_INDEX);
    let mut kept = keys.to_vec()?;
    kept.sort_unstable();
    assert_eq!(kept, [0, 1, 2]);
    Ok(())
}

/// If the bad read gave 0 and went on, the walk would go round for ever.
fn a_fault_ends_a_loop(t: &mut Test) -> Result<()> {
    needs_closures(t)?;
    let next = t.stream.upload(&[1u32, 2, 9])?;
    let walks = next.iter().map(expr!(|mut node| {
        while node != u32::MAX {
            node = next[node];
        }
        node
    }));
    assert_eq!(outcome(walks), BAD_INDEX);
    Ok(())
}

fn filtered_items_and_padding_raise_no_fault(t: &mut Test) -> Result<()> {
    needs_closures(t)?;
    let table = t.stream.upload(&[5u32, 6])?;
    let within_table = t.stream.indices(999).filter(expr!(|i| i < table.len()));
    assert_eq!(within_table.map(expr!(|i| table[i])).collect()?.to_vec()?, [5, 6]);

    // Multiplication modulo 5, by a table that has no row for 0.
    let products = t.stream.upload(&[1, 2, 3, 4].map(|a| [1u32, 2, 3, 4].map(|b| a * b % 5)))?;
    let factors: Vec<u32> = (0..4500).map(|_| t.rng.u32(1..5)).collect();
    let (buffer, rows) = (t.stream.upload(&factors)?, Segments::strided_rows(3, 1400, 1500)?);
    let scanned = buffer.iter().within(&rows).scan(1, expr!(|a, b| products[a - 1][b - 1]));
    let mut expected = factors;
    for row in expected.chunks_mut(1500) {
        (1..1400).for_each(|i| row[i] = row[i - 1] * row[i] % 5);
    }
    assert_eq!(scanned.collect()?.to_vec()?, expected);
    Ok(())
}
