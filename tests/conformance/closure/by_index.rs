//! The ends of a chain that fold each item into the bin of its index.

use anyhow::Result;
use rocprim::op::{Min, Sum};
use rocprim_tests::assert_refused;
use rocprim_tests::harness::{Suite, Test};
use rocprim_tests::sample::assert_same;

use super::needs_closures;

pub fn register(suite: &mut Suite) {
    suite.add(a_scatter_combines_the_kept_items);
    suite.add(each_bin_folds_its_items_in_order);
    suite.add(a_bad_output_is_refused);
}

/// Lengths and numbers of bins, on each side of the most bins that need no sort.
const SHAPES: [(usize, usize); 6] = [(0, 3), (5, 0), (1, 1), (3000, 8), (5000, 256), (9000, 2000)];

/// Pairs of an index and a number. Some indices are outside the bins.
fn pairs(t: &mut Test, len: usize, bins: usize) -> (Vec<i64>, Vec<u32>) {
    let mut index = || if t.rng.u8(..9) == 0 { 1 << 32 } else { t.rng.i64(-2..bins as i64 + 2) };
    let indices = (0..len).map(|_| index()).collect();
    (indices, (0..len).map(|_| t.rng.u32(..1000)).collect())
}

fn a_scatter_combines_the_kept_items(t: &mut Test) -> Result<()> {
    needs_closures(t).and(t.needs::<u32>())?;
    for (len, bins) in SHAPES {
        let (indices, numbers) = pairs(t, len, bins);
        let (index_buffer, number_buffer) =
            (t.stream.upload(&indices)?, t.stream.upload(&numbers)?);
        let (mut sums, mut least) = (t.stream.filled(bins, 5u32)?, t.stream.filled(bins, 500u32)?);
        index_buffer.iter().zip(&number_buffer).scatter(Sum, &mut sums)?;
        index_buffer
            .iter()
            .zip(&number_buffer)
            .filter(|(_, x)| (x & 1).eq(1))
            .scatter(Min, &mut least)?;

        let (mut expected_sums, mut expected_least) = (vec![5; bins], vec![500; bins]);
        for (&bin, &x) in
            indices.iter().zip(&numbers).filter(|(bin, _)| (0..bins as i64).contains(bin))
        {
            expected_sums[bin as usize] += x;
            if x & 1 == 1 {
                expected_least[bin as usize] = x.min(expected_least[bin as usize]);
            }
        }
        assert_same(&sums.to_vec()?, &expected_sums, bins);
        assert_same(&least.to_vec()?, &expected_least, bins);
    }
    Ok(())
}

fn each_bin_folds_its_items_in_order(t: &mut Test) -> Result<()> {
    needs_closures(t).and(t.needs::<u32>())?;
    for (len, bins) in SHAPES {
        let (indices, numbers) = pairs(t, len, bins);
        let (index_buffer, number_buffer) =
            (t.stream.upload(&indices)?, t.stream.upload(&numbers)?);
        let kept = index_buffer.iter().zip(&number_buffer).filter(|(_, x)| x.ge(100));
        let columns = kept.map(|(bin, x)| (bin, ([x | 1, x], x.cast::<u8>(), x.cast::<f64>())));
        let (maps, lasts, sums) =
            columns.reduce_by_index(bins, ([1, 2], 9, 0.5), |(p, _, a), (q, last, b)| {
                ([p[0] * q[0], p[1] * q[0] + q[1]], last, a + b)
            })?;

        let mut expected = (vec![[1u32, 2]; bins], vec![9u8; bins], vec![0.5; bins]);
        for (&bin, &x) in indices
            .iter()
            .zip(&numbers)
            .filter(|&(bin, &x)| (0..bins as i64).contains(bin) && x >= 100)
        {
            let map = &mut expected.0[bin as usize];
            *map = [map[0].wrapping_mul(x | 1), map[1].wrapping_mul(x | 1).wrapping_add(x)];
            expected.1[bin as usize] = x as u8;
            expected.2[bin as usize] += f64::from(x);
        }
        assert_eq!((maps.to_vec()?, lasts.to_vec()?, sums.to_vec()?), expected, "{bins} bins");
    }
    Ok(())
}

fn a_bad_output_is_refused(t: &mut Test) -> Result<()> {
    let chain = t.stream.indices(4).map(|i| (i, i));
    let (mut short, mut foreign) =
        (t.stream.upload(&[7u64])?, t.device().stream()?.zeros::<u64>(2)?);
    assert_refused!(
        chain.clone().reduce_by_index_into(2, 0, |a, b| a + b, &mut short),
        LengthMismatch,
        "bins"
    );
    assert_refused!(chain.clone().scatter(Sum, &mut foreign), WrongStream, "output");
    assert_refused!(chain.reduce_by_index(usize::MAX, 0, |a, b| a + b), TooLarge, "bins");
    assert_eq!(short.to_vec()?, [7]);
    Ok(())
}
