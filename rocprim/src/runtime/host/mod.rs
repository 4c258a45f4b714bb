//! The host back end. Each call finishes its work before it returns. The back end never waits for
//! a lock that is held across other work, so it can be called from inside rayon.

mod bits;
mod cache;
mod crew;
mod elements;
mod parts;
mod scratch;
mod vectors;

use std::alloc::Layout;
use std::any::Any;
use std::ffi::c_void;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use self::cache::Cache;
use self::elements::copy_to_destination;
use super::backend::{
    BackendDevice, BackendEvent, BackendStream, Description, ForeignStream, StreamMemory,
};
use super::memory::{Block, Destination, Span, SpanMut};
use super::settings::read_switch;
use crate::{Backend, Device, Error, Result};

pub(crate) use bits::{WORD_BITS, bits_where, packed, set_bits};
pub(crate) use elements::{
    Elements, copy_bytes, for_each_block_of_indices, for_each_block_of_targets, for_each_index,
    repeat_bytes, with_size, with_word,
};
pub(crate) use parts::{GRAIN, LONG_GRAIN, Parts, Rows, SHORT_GRAIN, Split, map_with_state};
pub(crate) use scratch::Scratch;
pub(crate) use vectors::{
    combine_into, first_pair_where, first_where, fold_in_lanes, map_into, update_from, vectorised,
    vectorised_by_kind, with_best_instructions,
};

/// The host device.
pub(crate) struct Host;

struct HostStream {
    /// `None` if the user has turned caches off.
    cache: Option<Mutex<Cache>>,
}

impl HostStream {
    fn with_cache<R>(&self, action: impl FnOnce(&mut Cache) -> R) -> Option<R> {
        self.cache.as_ref().map(|cache| action(&mut cache.lock()))
    }
}

impl BackendDevice for Host {
    fn description(&self) -> &Description {
        static DESCRIPTION: LazyLock<Description> = LazyLock::new(|| Description {
            index: None,
            vendor_index: None,
            name: "CPU".into(),
            architecture: std::env::consts::ARCH.into(),
            backend: Backend::Host,
            is_integrated: false,
        });
        &DESCRIPTION
    }

    fn new_stream(
        &self,
        _device: &Device,
        foreign: Option<ForeignStream>,
    ) -> Result<Box<dyn BackendStream>> {
        match foreign {
            Some(_) => Err(Error::InvalidArgument("a raw stream needs a GPU, not the host".into())),
            None => {
                let has_cache = read_switch("ROCPRIM_MEMORY_CACHE", true)?;
                Ok(Box::new(HostStream { cache: has_cache.then(|| Cache::new().into()) }))
            }
        }
    }

    fn allocate_pinned(&self, layout: Layout) -> Result<Block> {
        Block::zeroed_on_heap(layout)
    }
}

impl BackendEvent for Instant {
    fn is_done(&self) -> Result<bool> {
        Ok(true)
    }

    fn synchronize(&self) -> Result<()> {
        Ok(())
    }

    fn since(&self, start: &dyn BackendEvent) -> Result<Duration> {
        let start = (start as &dyn Any).downcast_ref().expect("both events are of one device");
        Ok(self.saturating_duration_since(*start))
    }
}

impl BackendStream for HostStream {
    fn as_raw(&self) -> *mut c_void {
        std::ptr::null_mut()
    }

    fn synchronize(&self) -> Result<()> {
        Ok(())
    }

    fn record(&self) -> Result<Box<dyn BackendEvent>> {
        Ok(Box::new(Instant::now()))
    }

    fn wait_for(&self, event: &dyn BackendEvent) -> Result<()> {
        event.synchronize()
    }
}

impl StreamMemory for HostStream {
    fn allocate(&self, layout: Layout) -> Result<Block> {
        if Cache::takes(layout.size())
            && let Some(Some(block)) = self.with_cache(|cache| cache.take(layout))
        {
            return Ok(block);
        }
        Block::zeroed_on_heap(layout).or_else(|_| {
            self.trim()?;
            Block::zeroed_on_heap(layout)
        })
    }

    fn release(&self, block: Block) {
        if Cache::takes(block.bytes) {
            self.with_cache(|cache| cache.put(block));
        }
    }

    fn cached_bytes(&self) -> usize {
        self.with_cache(|cache| cache.bytes()).unwrap_or(0)
    }

    fn set_cache_limit(&self, bytes: usize) {
        self.with_cache(|cache| cache.set_limit(bytes));
    }

    fn trim(&self) -> Result<()> {
        self.with_cache(|cache| cache.shrink_to(0));
        Ok(())
    }

    unsafe fn start_upload(&self, from: &[u8], to: SpanMut<'_>) -> Result<()> {
        copy_bytes(from, to.host());
        Ok(())
    }

    unsafe fn start_download(&self, from: Span<'_>, to: Destination<'_>) -> Result<()> {
        copy_to_destination(from.host(), to);
        Ok(())
    }

    fn copy(&self, from: Span<'_>, to: SpanMut<'_>) -> Result<()> {
        copy_bytes(from.host(), to.host());
        Ok(())
    }

    fn fill(&self, value: &[u8], to: SpanMut<'_>) -> Result<()> {
        let parts = Parts::by_work(to.bytes() / value.len(), to.bytes(), 4 * LONG_GRAIN);
        parts.for_each(Elements::new(to, value.len()), |_, part| repeat_bytes(value, part.bytes));
        Ok(())
    }
}
