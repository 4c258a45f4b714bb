//! Records to sort, and checks of their order and that none is lost.

use rocprim::{Device, SliceSorter};
use rocprim_tests::harness::Test;
use rocprim_tests::sample::assert_same;

/// Its key, where it began, and more.
pub type Record = [u32; 3];

pub fn long_len(t: &Test) -> usize {
    t.scaled(1, 2, 100) * SliceSorter::SHORT + 77
}

/// One for which the data is some five chunks.
pub fn in_chunks<T>(devices: &[Device], data: &[T]) -> SliceSorter<'static> {
    SliceSorter::new(devices).memory_limit(size_of_val(data))
}

pub fn records(t: &mut Test, mut key: impl FnMut(&mut Test) -> u32) -> Vec<Record> {
    (0..long_len(t) as u32).map(|i| [key(t), i, !i]).collect()
}

pub fn sorted_by_key(records: &[Record]) -> Vec<Record> {
    let mut sorted = records.to_vec();
    sorted.sort_by_key(|record| record[0]);
    sorted
}

#[track_caller]
pub fn assert_none_lost(mut got: Vec<Record>, original: &[Record]) {
    got.sort_unstable_by_key(|record| record[1]);
    assert_same(&got, original, "the elements, put back in their first order");
}
