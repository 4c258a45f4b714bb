//! Runs each algorithm on a few numbers, checks the results and prints them.

use std::fmt::Debug;

use anyhow::{Result, ensure};
use rocprim::op::{Max, Min, Sum};
use rocprim::{Device, Method, Segments, bf16, f16};

fn show<T: Debug + PartialEq>(what: &str, got: T, expected: T) -> Result<()> {
    println!("{what:<24}{got:?}");
    ensure!(got == expected, "{what}: expected {expected:?}");
    Ok(())
}

fn main() -> Result<()> {
    let device = Device::best()?;
    println!("{:<24}{device}", "device");
    let stream = device.stream()?;

    let data = stream.upload(&[3.0f32, -1.0, 2.0, 0.5, 2.0, 8.0])?;
    let rows = Segments::rows(2, 3)?;
    let ragged = Segments::from_offsets(&stream, &[0u32, 2, 2, 6])?;
    println!("{:<24}{:?}", "data", data.to_vec()?);

    for (name, method) in [("radix sort", Method::Radix), ("merge sort", Method::Merge)] {
        let sorted = stream.sort().method(method).sorted_keys(&data)?;
        show(name, sorted.to_vec()?, vec![-1.0, 0.5, 2.0, 2.0, 3.0, 8.0])?;
    }
    let order = stream.sort().descending().indices(&data)?;
    show("argsort, descending", order.to_vec()?, vec![5, 0, 2, 4, 3, 1])?;
    let sorted = stream.sort().within(&ragged).sorted_keys(&data)?;
    show("sort of 0..2, 2..6", sorted.to_vec()?, vec![-1.0, 3.0, 0.5, 2.0, 2.0, 8.0])?;

    let mut halves = stream.upload(&[1.5, -2.0, 0.25].map(f16::from_f32))?;
    let mut labels = stream.upload(&[[1u8, 1], [2, 2], [3, 3]])?;
    stream.sort().pairs(&mut halves, &mut labels)?;
    show("values by f16 keys", labels.to_vec()?, vec![[2, 2], [3, 3], [1, 1]])?;
    let mut words = stream.upload(&[0x12u32, 0x21, 0x30])?;
    stream.sort().bits(0..4).keys(&mut words)?;
    show("sort by the low 4 bits", words.to_vec()?, vec![0x30, 0x21, 0x12])?;

    let running = stream.scan(Sum).inclusive(&data)?;
    show("running sum", running.to_vec()?, vec![3.0, 2.0, 4.0, 4.5, 6.5, 14.5])?;
    let peaks = stream.scan(Max).within(&rows).exclusive(&data, 0.0)?;
    show("max before, by row", peaks.to_vec()?, vec![0.0, 3.0, 3.0, 0.0, 0.5, 2.0])?;
    let offsets = stream.scan(Sum.widen::<u64>()).exclusive(&stream.filled(3, u32::MAX)?, 0)?;
    show("offsets, widened", offsets.to_vec()?, vec![0, 0xFFFF_FFFF, 0x1_FFFF_FFFE])?;

    show("sum", stream.sum(&data)?, 14.5)?;
    show("sum of 4096 bf16 ones", stream.sum(&stream.filled(4096, bf16::ONE)?)?.to_f32(), 4096.0)?;
    show("min by row", stream.reduce(Min).within(&rows).run(&data)?.to_vec()?, vec![-1.0, 0.5])?;
    show("argmax", stream.argmax(&data)?, Some((5, 8.0)))?;

    show("sum of squares", data.iter().map(|x| x * x).sum()?, 82.25)?;
    let order = stream.sort().indices_by_key(&data, |x| (x - 2.0).abs())?;
    show("argsort, nearest to 2", order.to_vec()?, vec![2, 4, 0, 3, 1, 5])?;

    println!("all results are right");
    Ok(())
}
