//! Random data of one key type, and the calls that are timed on it.

use std::mem::discriminant;

use super::probes::{Shape, Work};
use crate::fold::op::Sum;
use crate::runtime::memory::Destination;
use crate::types::{Type, with_type};
use crate::{DeviceVec, Element, Pod, Result, Segments, Stream};

pub(super) trait Workbench {
    /// Whether this workbench has enough data of the right kind for `shape`.
    fn serves(&self, shape: Shape) -> bool;
    /// Queues the call.
    fn run(&mut self, shape: Shape) -> Result<()>;
    /// Resets the outputs, so that no earlier result remains in them. Then makes the call, and
    /// returns the outputs' bytes.
    fn result(&mut self, shape: Shape) -> Result<[Vec<u64>; 2]>;
}

/// Makes a workbench for shapes of the same kind as `shape`, with up to `len` elements. Returns
/// `None` if the build has no suitable key type.
pub(super) fn open(
    stream: &Stream,
    shape: Shape,
    len: usize,
) -> Result<Option<Box<dyn Workbench>>> {
    let needs_integers = matches!(shape.work, Work::SumScan);
    let suits = |key: &Type| {
        let has_kind = !needs_integers || !key.is_float();
        key.size == shape.key_size && has_kind && stream.device().0.supports(*key)
    };
    let Some(key) = Type::all().find(suits) else { return Ok(None) };
    Ok(Some(with_type!(key, K => Box::new(Buffers::<K>::new(stream, shape.work, len)?))))
}

struct Buffers<K: Element> {
    work: Work,
    keys: DeviceVec<K>,
    output_keys: DeviceVec<K>,
    /// `values` and `output_values` are empty if the work has neither values nor indices.
    values: DeviceVec<u32>,
    output_values: DeviceVec<u32>,
}

/// Downloads the first `len` elements into `u64` words, which are aligned for any element type. The
/// crate's own kernels are under test, so none of them makes the copy.
fn download<T: Pod>(buffer: &DeviceVec<T>, len: usize) -> Result<Vec<u64>> {
    let mut words = vec![0; (len * size_of::<T>()).div_ceil(size_of::<u64>())];
    let elements: &mut [T] = &mut bytemuck::cast_slice_mut(&mut words)[..len];
    buffer.slice(..len).download_by_runtime(Destination::of(elements))?;
    Ok(words)
}

impl<K: Element> Buffers<K> {
    fn new(stream: &Stream, work: Work, len: usize) -> Result<Self> {
        let mut rng = fastrand::Rng::with_seed(0);
        let keys: Vec<K> = (0..len).map(|_| K::from_word(rng.u64(..))).collect();
        let value_len = if matches!(work, Work::Pairs | Work::Top(_)) { len } else { 0 };
        let values: Vec<u32> = (0..value_len).map(|_| rng.u32(..)).collect();
        let (keys, values) = (stream.upload(&keys)?, stream.upload(&values)?);
        let (output_keys, output_values) = (keys.to_device_vec()?, values.to_device_vec()?);
        Ok(Self { work, keys, output_keys, values, output_values })
    }

    /// The length of the output keys, and the length of the output values or indices.
    fn output_lens(shape: Shape) -> (usize, usize) {
        match shape.work {
            Work::Keys | Work::SumScan => (shape.elements(), 0),
            Work::Pairs => (shape.elements(), shape.elements()),
            Work::Top(k) => (shape.rows * k, shape.rows * k),
        }
    }
}

impl<K: Element> Workbench for Buffers<K> {
    fn serves(&self, shape: Shape) -> bool {
        let has_kind = discriminant(&shape.work) == discriminant(&self.work);
        has_kind && shape.key_size == size_of::<K>() && shape.elements() <= self.keys.len()
    }

    fn run(&mut self, shape: Shape) -> Result<()> {
        let (key_len, value_len) = Self::output_lens(shape);
        let (stream, rows) = (self.keys.stream(), Segments::rows(shape.rows, shape.len)?);
        let sort = stream.sort().within(&rows);
        let keys = self.keys.slice(..shape.elements());
        let output_keys = self.output_keys.slice_mut(..key_len);
        let output_values = self.output_values.slice_mut(..value_len);
        match shape.work {
            Work::Keys => sort.keys_into(keys, output_keys),
            Work::Pairs => {
                sort.pairs_into(keys, self.values.slice(..value_len), output_keys, output_values)
            }
            Work::Top(k) => sort.top_into(k, keys, output_keys, output_values),
            Work::SumScan => stream.scan(Sum).inclusive_into(keys, output_keys),
        }
    }

    fn result(&mut self, shape: Shape) -> Result<[Vec<u64>; 2]> {
        let (key_len, value_len) = Self::output_lens(shape);
        self.output_keys.slice_mut(..key_len).copy_from(self.keys.slice(..key_len))?;
        self.output_values.slice_mut(..value_len).copy_from(self.values.slice(..value_len))?;
        self.run(shape)?;
        Ok([download(&self.output_keys, key_len)?, download(&self.output_values, value_len)?])
    }
}
