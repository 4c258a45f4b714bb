//! Device data as an unaligned view between guard elements.

use std::fmt::Debug;

use anyhow::Result;
use rocprim::{DeviceSlice, DeviceSliceMut, DeviceVec, Pod};

use crate::harness::Test;
use crate::sample::{assert_same, noise};

pub struct Guarded<T> {
    buffer: DeviceVec<T>,
    before: Vec<T>,
    after: Vec<T>,
}

impl<T: Pod + Debug> Guarded<T> {
    /// The view starts 0 to 3 elements into its allocation.
    pub fn new(t: &mut Test, data: &[T]) -> Result<Self> {
        let (front, back) = (t.rng.usize(0..4), t.rng.usize(0..3));
        let (before, after) = (noise(&mut t.rng, front), noise(&mut t.rng, back));
        Ok(Self { buffer: t.stream.upload(&[&before, data, &after].concat())?, before, after })
    }

    /// Room for an output, full of noise.
    pub fn output(t: &mut Test, len: usize) -> Result<Self> {
        let junk = noise(&mut t.rng, len);
        Self::new(t, &junk)
    }

    fn range(&self) -> std::ops::Range<usize> {
        self.before.len()..self.buffer.len() - self.after.len()
    }

    pub fn view(&self) -> DeviceSlice<'_, T> {
        self.buffer.slice(self.range())
    }

    pub fn view_mut(&mut self) -> DeviceSliceMut<'_, T> {
        self.buffer.slice_mut(self.range())
    }

    /// The data, once the guards have been found intact.
    #[track_caller]
    pub fn read(&self) -> Result<Vec<T>> {
        let (all, range) = (self.buffer.to_vec()?, self.range());
        assert_same(&all[..range.start], &self.before, "the guard before");
        assert_same(&all[range.end..], &self.after, "the guard after");
        Ok(all[range].to_vec())
    }
}
