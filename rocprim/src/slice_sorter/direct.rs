//! Sorting a slice of a few MiB on a GPU, for which a plan and new device memory would cost more than the sort.

use std::collections::BTreeMap;
use std::mem;

use parking_lot::Mutex;

use super::worker::Keyed;
use crate::runtime::memory::{bytes_of_mut, zeroed_vec};
use crate::runtime::threads::copy_in_parallel;
use crate::{Device, DeviceVec, Element, Pod, Result, Stream};

/// The most bytes of elements and keys that are sorted directly. A GPU keeps the memory of these sorts.
pub(super) const MOST_BYTES: usize = 32 << 20;
/// The most memory that a GPU keeps, besides its scratch.
const CACHE_LIMIT: usize = 2 * MOST_BYTES;

/// The host memory to which the last sort downloaded its result. New memory would cost a fault for each page.
static DOWNLOADED: Mutex<Vec<u8>> = Mutex::new(Vec::new());

/// The stream of a GPU's direct sorts, which lasts as long as the process.
fn stream_of(gpu: &Device) -> Result<Stream> {
    static STREAMS: Mutex<BTreeMap<Option<usize>, Stream>> = Mutex::new(BTreeMap::new());
    let mut streams = STREAMS.lock();
    if let Some(stream) = streams.get(&gpu.index()) {
        return Ok(stream.clone());
    }
    let stream = gpu.stream()?;
    stream.set_cache_limit(CACHE_LIMIT);
    streams.insert(gpu.index(), stream.clone());
    Ok(stream)
}

/// Frees the memory that a GPU has kept.
pub(super) fn trim(gpu: &Device) -> Result<()> {
    stream_of(gpu)?.trim()
}

/// The slice changes only after the last step that can fail.
pub(super) fn sort<T: Pod + Sync, K: Element>(
    gpu: &Device,
    keyed: &Keyed<'_, impl Fn(&T) -> K + Sync>,
    data: &mut [T],
) -> Result<()> {
    let stream = stream_of(gpu)?;
    let sort = keyed.sorter.sort_on(&stream);
    let mut elements: DeviceVec<T> = stream.upload(data)?;
    if keyed.is_own_key {
        sort.keys(elements.view_as_mut::<K>()?)?;
    } else {
        let mut keys = zeroed_vec::<K>(data.len())?;
        keys.iter_mut().zip(&*data).for_each(|(key, element)| *key = (keyed.key_of)(element));
        sort.pairs(&mut stream.upload(&keys)?, &mut elements)?;
    }

    let (data, mut downloaded) = (bytes_of_mut(data), mem::take(&mut *DOWNLOADED.lock()));
    if downloaded.len() < data.len() {
        downloaded = zeroed_vec(data.len().next_power_of_two())?;
    }
    let sorted = &mut downloaded[..data.len()];
    elements.view_as::<u8>()?.copy_to_host(sorted)?;
    copy_in_parallel(sorted, data)?;
    *DOWNLOADED.lock() = downloaded;
    Ok(())
}
