//! The host back end. Each call finishes its work before it returns. The back end holds no lock, so
//! it can be called from inside rayon.

mod bits;
mod elements;
mod parts;
mod vectors;

use std::alloc::Layout;
use std::any::Any;
use std::ffi::c_void;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use super::backend::{
    BackendDevice, BackendEvent, BackendStream, Description, ForeignStream, StreamMemory,
};
use super::memory::{Block, Span, SpanMut};
use crate::{Backend, Device, Error, Result};

pub(crate) use bits::{WORD_BITS, packed, set_bits};
pub(crate) use elements::{
    Elements, copy_bytes, for_each_block_of_indices, for_each_index, repeat_bytes, with_size,
    with_word,
};
pub(crate) use parts::{GRAIN, LONG_GRAIN, Parts, SHORT_GRAIN, Split};
pub(crate) use vectors::{
    first_pair_where, first_where, fold_in_lanes, update_from, vectorised, with_best_instructions,
};

/// The host device. The type has no state, so it also serves as each of the host's streams.
pub(crate) struct Host;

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
            None => Ok(Box::new(Self)),
        }
    }

    fn allocate_pinned(&self, layout: Layout) -> Result<Block> {
        self.allocate(layout)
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

impl BackendStream for Host {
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

impl StreamMemory for Host {
    fn allocate(&self, layout: Layout) -> Result<Block> {
        Block::zeroed_on_heap(layout)
    }

    unsafe fn start_upload(&self, from: &[u8], to: SpanMut<'_>) -> Result<()> {
        copy_bytes(from, to.host());
        Ok(())
    }

    unsafe fn start_download(&self, from: Span<'_>, to: &mut [u8]) -> Result<()> {
        copy_bytes(from.host(), to);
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
