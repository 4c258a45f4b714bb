//! Finding and describing GPUs.

use std::alloc::Layout;
use std::ffi::c_void;
use std::ptr::{self, NonNull};
use std::sync::Arc;

use rocprim_sys as sys;

use super::pool::{self, Pool};
use super::queue::GpuQueue;
use super::stream::RawStream;
use super::{check, check_allocation, programs, string};
use crate::backend::{ForeignStream, Processor, Queue, Room};
use crate::element::Type;
use crate::memory::Block;
use crate::tuning::SharedTuning;
use crate::{Backend, BuildInfo, Device, Error, MemoryInfo, Result, host_memory};

fn build() -> &'static sys::rocprim_shim_build_info {
    // SAFETY: the shim returns a static.
    unsafe { &*sys::rocprim_shim_build() }
}

pub(super) fn describe_build() -> BuildInfo {
    let build = build();
    // SAFETY: these are static strings.
    let [platform, library, targets] =
        [build.platform, build.library, build.targets].map(|text| unsafe { string(text) });
    let dotted = |parts: &[u32]| parts.iter().map(u32::to_string).collect::<Vec<_>>().join(".");
    BuildInfo {
        backend: if platform == "CUDA" { Backend::Cuda } else { Backend::Rocm },
        platform_version: dotted(&build.platform_version),
        library: format!("{library} {}", dotted(&build.library_version)),
        targets: targets.split(' ').map(str::to_owned).collect(),
    }
}

pub(crate) fn build_info() -> Option<BuildInfo> {
    Some(describe_build())
}

pub(crate) fn count() -> Result<usize> {
    let mut count = 0;
    // SAFETY: it writes only `count`.
    check(unsafe { sys::rocprim_shim_device_count(&mut count) })?;
    Ok(count as usize)
}

/// `None` with no GPU.
pub(crate) fn best_index() -> Result<Option<usize>> {
    if count()? == 0 {
        return Ok(None);
    }
    let mut index = 0;
    // SAFETY: it writes only `index`.
    check(unsafe { sys::rocprim_shim_device_best(&mut index) })?;
    Ok(Some(index as usize))
}

pub(crate) fn open(index: usize) -> Result<Arc<dyn Processor>> {
    let count = count()?;
    if index >= count {
        return Err(Error::NoDevice { index, count });
    }
    let index = index as i32;
    // SAFETY: it writes nothing.
    check(unsafe { sys::rocprim_shim_device_check(index) })?;
    let Description { name, architecture, is_integrated } = describe(index)?;
    let (backend, total_memory) = (describe_build().backend, total_memory(index)?);
    Ok(Arc::new(Gpu { index, name, architecture, backend, is_integrated, total_memory }))
}

pub(super) struct Description {
    pub name: String,
    pub architecture: String,
    pub is_integrated: bool,
}

pub(super) fn describe(device: i32) -> Result<Description> {
    let mut info = sys::rocprim_shim_device_info::default();
    // SAFETY: it writes only `info`, whose strings it terminates.
    unsafe {
        check(sys::rocprim_shim_device_describe(device, &mut info))?;
        Ok(Description {
            name: string(info.name.as_ptr()),
            architecture: string(info.architecture.as_ptr()),
            is_integrated: info.is_integrated != 0,
        })
    }
}

fn total_memory(device: i32) -> Result<usize> {
    let mut bytes = 0;
    // SAFETY: it writes only `bytes`.
    check(unsafe { sys::rocprim_shim_device_total_memory(device, &mut bytes) })?;
    Ok(bytes)
}

struct Gpu {
    index: i32,
    name: String,
    architecture: String,
    backend: Backend,
    is_integrated: bool,
    total_memory: usize,
}

impl Gpu {
    /// An integrated GPU takes its memory from the host, and its driver does not count what the host has in use.
    fn within_host(&self, bytes: usize) -> usize {
        if self.is_integrated { bytes.min(host_memory::available()) } else { bytes }
    }

    fn query_memory(&self) -> Result<MemoryInfo> {
        let (mut free, mut total) = (0, 0);
        // SAFETY: it writes only the two sizes.
        check(unsafe { sys::rocprim_shim_device_memory(self.index, &mut free, &mut total) })?;
        Ok(MemoryInfo { free: self.within_host(free), total })
    }
}

impl Processor for Gpu {
    fn index(&self) -> Option<usize> {
        Some(self.index as usize)
    }

    fn name(&self) -> &str {
        &self.name
    }

    fn architecture(&self) -> &str {
        &self.architecture
    }

    fn backend(&self) -> Backend {
        self.backend
    }

    fn memory(&self) -> Result<Option<MemoryInfo>> {
        self.query_memory().map(Some)
    }

    fn room(&self) -> Room {
        match self.query_memory() {
            Ok(memory) => Room::Free(memory.free),
            Err(_) => Room::AtMost(self.within_host(self.total_memory)),
        }
    }

    fn is_integrated(&self) -> bool {
        self.is_integrated
    }

    fn defects(&self) -> Result<Vec<String>> {
        let mut text = [0; 2048];
        // SAFETY: it writes a C string within the array.
        unsafe {
            check(sys::rocprim_shim_device_defects(self.index, text.as_mut_ptr(), text.len()))?;
            Ok(string(text.as_ptr()).lines().map(str::to_owned).collect())
        }
    }

    fn pci_address(&self) -> Result<Option<String>> {
        let mut address = [0; 64];
        // SAFETY: it writes a C string within the array.
        unsafe {
            check(sys::rocprim_shim_device_pci_address(
                self.index,
                address.as_mut_ptr(),
                address.len(),
            ))?;
            Ok(Some(string(address.as_ptr())))
        }
    }

    fn cached_bytes(&self) -> usize {
        pool::cached_bytes(self.index)
    }

    fn closures_compiled(&self) -> usize {
        programs::count(self.index)
    }

    fn supports(&self, element: Type) -> bool {
        build().types >> element.tag & 1 == 1
    }

    fn new_queue(&self, device: &Device, foreign: Option<ForeignStream>) -> Result<Box<dyn Queue>> {
        let stream = RawStream::new(self.index, foreign)?;
        let pool = Pool::open(stream, self.within_host(self.total_memory))?;
        let tuning = SharedTuning::of(device).expect("the device is this GPU");
        Ok(Box::new(GpuQueue::new(pool, tuning)))
    }

    fn allocate_pinned(&self, layout: Layout) -> Result<Block> {
        let (bytes, mut address) = (layout.size().max(1), ptr::null_mut());
        // SAFETY: it writes only `address`.
        let status = unsafe { sys::rocprim_shim_malloc_pinned(self.index, bytes, &mut address) };
        check_allocation(status, bytes)?;
        let owner = Pinned { device: self.index, address };
        let address = NonNull::new(address.cast::<u8>()).ok_or(Error::OutOfMemory { bytes })?;
        assert!(
            address.addr().get() % layout.align() == 0,
            "pinned memory is aligned to 256 bytes"
        );
        // SAFETY: that is a new allocation of `bytes` bytes of host memory.
        unsafe { address.write_bytes(0, bytes) };
        Ok(Block::new(address, bytes, Some(Box::new(owner))))
    }
}

struct Pinned {
    device: i32,
    address: *mut c_void,
}

// SAFETY: the runtime frees pinned memory from any thread.
unsafe impl Send for Pinned {}
// SAFETY: a shared reference allows nothing.
unsafe impl Sync for Pinned {}

impl Drop for Pinned {
    fn drop(&mut self) {
        // SAFETY: this owns the allocation, and a transfer does not drop it before its copy is done.
        unsafe { sys::rocprim_shim_free_pinned(self.device, self.address) };
    }
}
