//! Sorting a slice of a few MiB, for which a plan and new device memory would cost more than the sort.

use std::collections::BTreeMap;

use parking_lot::Mutex;

use super::worker::Keyed;
use crate::runtime::host::copy_bytes;
use crate::runtime::memory::{bytes_of, bytes_of_mut, zeroed_vec};
use crate::{Device, DeviceVec, Element, Pod, Result, Stream};

/// The most bytes of elements and keys that are sorted directly. A device keeps the memory of these sorts.
pub(super) const MOST_BYTES: usize = 32 << 20;
/// The most memory that a device keeps, besides its scratch.
const CACHE_LIMIT: usize = 2 * MOST_BYTES;

/// The stream of a device's direct sorts, which lasts as long as the process.
fn stream_of(device: &Device) -> Result<Stream> {
    static STREAMS: Mutex<BTreeMap<Option<usize>, Stream>> = Mutex::new(BTreeMap::new());
    let mut streams = STREAMS.lock();
    if let Some(stream) = streams.get(&device.index()) {
        return Ok(stream.clone());
    }
    let stream = device.stream()?;
    stream.set_cache_limit(CACHE_LIMIT);
    streams.insert(device.index(), stream.clone());
    Ok(stream)
}

/// The slice changes only after the last step that can fail.
pub(super) fn sort<T: Pod + Sync, K: Element>(
    device: &Device,
    keyed: &Keyed<'_, impl Fn(&T) -> K + Sync>,
    data: &mut [T],
) -> Result<()> {
    let stream = stream_of(device)?;
    let sort = keyed.sorter.sort_on(&stream);
    let mut elements: DeviceVec<T> = stream.upload(data)?;
    if keyed.is_own_key {
        sort.keys(elements.view_as_mut::<K>()?)?;
    } else {
        let mut keys = zeroed_vec::<K>(data.len())?;
        keys.iter_mut().zip(&*data).for_each(|(key, element)| *key = (keyed.key_of)(element));
        sort.pairs(&mut stream.upload(&keys)?, &mut elements)?;
    }
    copy_bytes(bytes_of(&elements.to_vec()?), bytes_of_mut(data));
    Ok(())
}
