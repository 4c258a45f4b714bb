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
use crate::backend::{ForeignStream, Processor, Queue};
use crate::element::Type;
use crate::memory::Block;
use crate::tuning::SharedTuning;
use crate::{Backend, BuildInfo, Device, Error, MemoryInfo, Result};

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
    let (name, architecture) = name_and_architecture(index)?;
    Ok(Arc::new(Gpu { index, name, architecture, backend: describe_build().backend }))
}

pub(super) fn name_and_architecture(device: i32) -> Result<(String, String)> {
    let mut info = sys::rocprim_shim_device_info::default();
    // SAFETY: it writes only `info`, whose strings it terminates.
    unsafe {
        check(sys::rocprim_shim_device_describe(device, &mut info))?;
        Ok((string(info.name.as_ptr()), string(info.architecture.as_ptr())))
    }
}

struct Gpu {
    index: i32,
    name: String,
    architecture: String,
    backend: Backend,
}

fn total_memory(device: i32) -> Result<usize> {
    let mut bytes = 0;
    // SAFETY: it writes only `bytes`.
    check(unsafe { sys::rocprim_shim_device_total_memory(device, &mut bytes) })?;
    Ok(bytes)
}

fn memory(device: i32) -> Result<MemoryInfo> {
    let (mut free, mut total) = (0, 0);
    // SAFETY: it writes only the two sizes.
    check(unsafe { sys::rocprim_shim_device_memory(device, &mut free, &mut total) })?;
    Ok(MemoryInfo { free, total })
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
        memory(self.index).map(Some)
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
        let pool = Pool::open(RawStream::new(self.index, foreign)?, total_memory(self.index)?)?;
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
