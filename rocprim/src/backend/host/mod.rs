//! The host back end: each call does its work before it returns. It holds no lock, so it can be
//! called from inside rayon.

mod by_index;
pub(crate) mod closure;
mod elementwise;
mod floats;
mod fold;
mod histogram;
mod merge;
mod permute;
mod reduce;
mod runs;
mod sample;
mod scan;
mod search;
mod segments;
mod select;
mod sort;
mod top;
mod transpose;

use std::alloc::Layout;
use std::any::Any;
use std::ffi::c_void;
use std::time::{Duration, Instant};

use super::{ForeignStream, Marker, Memory, Processor, Queue};
use crate::element::Type;
use crate::element::sealed::Number;
use crate::memory::{Block, Heap, Payload, Results, Span, SpanMut};
use crate::{Backend, Device, Error, MemoryInfo, Result};

/// Less work than this, in elements, is not worth handing to another thread.
const GRAIN: usize = 1 << 14;

/// Evaluates `$body` with `$W` naming the unsigned type of `$size` bytes.
macro_rules! with_word {
    ($size:expr, $W:ident => $body:expr) => {{
        let word = $crate::element::Type::unsigned($size);
        $crate::element::with_type!(word, $W => $body; u8, u16, u32, u64)
    }};
}
use with_word;

/// Gives a function that stores the low bits of a word as the element at an index.
fn integer_writer(results: Results<'_>) -> impl FnMut(usize, u64) {
    let (size, bytes) = (results.element.size, results.span.host::<u8>());
    move |i, word| with_word!(size, W => bytemuck::cast_slice_mut::<u8, W>(bytes)[i] = W::from_word(word))
}

/// Gives a function that copies an element, to an index of the output from one of the input.
fn mover(payload: Payload<'_>) -> impl FnMut(usize, usize) {
    let (size, input, output) =
        (payload.size, payload.input.host::<u8>(), payload.output.host::<u8>());
    move |to, from| output[to * size..][..size].copy_from_slice(&input[from * size..][..size])
}

/// A job that the host back end can run.
pub(crate) trait HostJob<Output = ()> {
    fn run_on_host(self) -> Result<Output>;
}

/// The device, and each of its streams.
pub(crate) struct Host;

impl Processor for Host {
    fn index(&self) -> Option<usize> {
        None
    }

    fn name(&self) -> &str {
        "CPU"
    }

    fn architecture(&self) -> &str {
        std::env::consts::ARCH
    }

    fn backend(&self) -> Backend {
        Backend::Host
    }

    fn memory(&self) -> Result<Option<MemoryInfo>> {
        Ok(None)
    }

    fn supports(&self, _element: Type) -> bool {
        true
    }

    fn new_queue(
        &self,
        _device: &Device,
        foreign: Option<ForeignStream>,
    ) -> Result<Box<dyn Queue>> {
        match foreign {
            Some(_) => Err(Error::InvalidArgument("a raw stream needs a GPU, not the host".into())),
            None => Ok(Box::new(Self)),
        }
    }

    fn allocate_pinned(&self, layout: Layout) -> Result<Block> {
        self.allocate(layout)
    }
}

impl Marker for Instant {
    fn is_done(&self) -> Result<bool> {
        Ok(true)
    }

    fn synchronize(&self) -> Result<()> {
        Ok(())
    }

    fn since(&self, start: &dyn Marker) -> Result<Duration> {
        let start = (start as &dyn Any).downcast_ref().expect("both events are of one device");
        Ok(self.saturating_duration_since(*start))
    }
}

impl Queue for Host {
    fn as_raw(&self) -> *mut c_void {
        std::ptr::null_mut()
    }

    fn synchronize(&self) -> Result<()> {
        Ok(())
    }

    fn record(&self) -> Result<Box<dyn Marker>> {
        Ok(Box::new(Instant::now()))
    }

    fn wait_for(&self, marker: &dyn Marker) -> Result<()> {
        marker.synchronize()
    }
}

impl Memory for Host {
    fn allocate(&self, layout: Layout) -> Result<Block> {
        Heap::zeroed(layout).map(Block::from)
    }

    unsafe fn start_upload(&self, from: &[u8], to: SpanMut<'_>) -> Result<()> {
        to.host().copy_from_slice(from);
        Ok(())
    }

    unsafe fn start_download(&self, from: Span<'_>, to: &mut [u8]) -> Result<()> {
        to.copy_from_slice(from.host());
        Ok(())
    }

    fn copy(&self, from: Span<'_>, to: SpanMut<'_>) -> Result<()> {
        to.host::<u8>().copy_from_slice(from.host());
        Ok(())
    }

    fn fill(&self, value: &[u8], to: SpanMut<'_>) -> Result<()> {
        let bytes = to.host::<u8>();
        bytes[..value.len()].copy_from_slice(value);
        let mut done = value.len();
        while done < bytes.len() {
            let more = done.min(bytes.len() - done);
            bytes.copy_within(..more, done);
            done += more;
        }
        Ok(())
    }
}
