//! Sorting a slice of a few MiB on a GPU, for which a plan and new device memory would cost more than the sort.

use std::collections::BTreeMap;
use std::sync::Arc;

use parking_lot::Mutex;

use super::worker::Keyed;
use crate::runtime::memory::{bytes_of_mut, zeroed_vec};
use crate::runtime::threads::copy_in_parallel;
use crate::{Device, DeviceSlice, DeviceVec, Element, PinnedVec, Pod, Result, Stream};

/// The most bytes of elements and keys that are sorted directly. A GPU keeps the memory of these sorts.
pub(super) const MOST_BYTES: usize = 32 << 20;
/// The most memory that a GPU keeps, besides its scratch.
const CACHE_LIMIT: usize = 2 * MOST_BYTES;
/// Pinning is slow, so the pinned buffer does not grow by small steps.
const LEAST_PINNED_BYTES: usize = 1 << 20;

/// What a GPU keeps for its direct sorts, as long as the process lasts.
struct Kept {
    stream: Stream,
    /// The buffer to which a sort downloads its result.
    pinned: Mutex<Option<PinnedVec<u8>>>,
}

static KEPT: Mutex<BTreeMap<Option<usize>, Arc<Kept>>> = Mutex::new(BTreeMap::new());

impl Kept {
    fn of(gpu: &Device) -> Result<Arc<Self>> {
        let mut all = KEPT.lock();
        if let Some(kept) = all.get(&gpu.index()) {
            return Ok(kept.clone());
        }
        let stream = gpu.stream()?;
        stream.set_cache_limit(CACHE_LIMIT);
        let kept = Arc::new(Self { stream, pinned: None.into() });
        all.insert(gpu.index(), kept.clone());
        Ok(kept)
    }

    /// `to` changes only after the last step that can fail.
    fn download(&self, from: DeviceSlice<'_, u8>, to: &mut [u8]) -> Result<()> {
        let mut pinned = self.pinned.lock();
        let buffer = match pinned.take().filter(|buffer| buffer.len() >= to.len()) {
            Some(buffer) => buffer,
            None => {
                self.stream.device().pinned(to.len().next_power_of_two().max(LEAST_PINNED_BYTES))?
            }
        };
        let downloaded = pinned.insert(from.copy_to_pinned_at(buffer, 0)?.wait()?);
        copy_in_parallel(&downloaded[..to.len()], to)
    }
}

/// Frees the device memory that a GPU has kept.
pub(super) fn trim(gpu: &Device) -> Result<()> {
    let kept = KEPT.lock().get(&gpu.index()).cloned();
    kept.map_or(Ok(()), |kept| kept.stream.trim())
}

/// The slice changes only after the last step that can fail.
pub(super) fn sort<T: Pod + Sync, K: Element>(
    gpu: &Device,
    keyed: &Keyed<'_, impl Fn(&T) -> K + Sync>,
    data: &mut [T],
) -> Result<()> {
    let kept = Kept::of(gpu)?;
    let (stream, sort) = (&kept.stream, keyed.sorter.sort_on(&kept.stream));
    let mut elements: DeviceVec<T> = stream.upload(data)?;
    if keyed.is_own_key {
        sort.keys(elements.view_as_mut::<K>()?)?;
    } else {
        let mut keys = zeroed_vec::<K>(data.len())?;
        keys.iter_mut().zip(&*data).for_each(|(key, element)| *key = (keyed.key_of)(element));
        sort.pairs(&mut stream.upload(&keys)?, &mut elements)?;
    }
    kept.download(elements.view_as()?, bytes_of_mut(data))
}
