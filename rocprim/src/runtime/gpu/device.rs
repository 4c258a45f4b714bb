//! Finding and describing GPUs.

use std::alloc::Layout;
use std::collections::BTreeMap;
use std::ffi::c_void;
use std::ptr::{self, NonNull};
use std::sync::Arc;

use parking_lot::Mutex;
use rocprim_sys as sys;

use super::raw_stream::RawStream;
use super::status::{check, check_allocation, string};
use super::stream::GpuStream;
use crate::runtime::allocator::{Allocator, CachePolicy, Ledger};
use crate::runtime::backend::{BackendDevice, BackendStream, ForeignStream, FreeMemory};
use crate::runtime::host_memory;
use crate::runtime::memory::Block;
use crate::runtime::settings::read_switch;
use crate::runtime::thresholds::SharedTuning;
use crate::types::Type;
use crate::{Backend, BuildInfo, Device, Error, MemoryInfo, Result};

fn build() -> &'static sys::rocprim_shim_build_info {
    // SAFETY: the shim returns a pointer to an immutable static.
    unsafe { &*sys::rocprim_shim_build() }
}

pub(crate) fn describe_build() -> BuildInfo {
    let build = build();
    // SAFETY: the three fields point to static, NUL-terminated strings.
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
    // SAFETY: the call writes only `count`.
    check(unsafe { sys::rocprim_shim_device_count(&mut count) })?;
    Ok(count as usize)
}

/// The index of the GPU that `Device::best` picks, or `None` if there is no GPU.
pub(crate) fn best_index() -> Result<Option<usize>> {
    if count()? == 0 {
        return Ok(None);
    }
    let mut index = 0;
    // SAFETY: the call writes only `index`.
    check(unsafe { sys::rocprim_shim_device_best(&mut index) })?;
    Ok(Some(index as usize))
}

pub(crate) fn open(index: usize) -> Result<Arc<dyn BackendDevice>> {
    let count = count()?;
    if index >= count {
        return Err(Error::NoDevice { index, count });
    }
    let index = index as i32;
    // SAFETY: the call takes no pointer.
    check(unsafe { sys::rocprim_shim_device_check(index) })?;
    let Description { name, architecture, is_integrated } = describe(index)?;
    let (backend, total_memory) = (describe_build().backend, total_memory(index)?);
    Ok(Arc::new(Gpu { index, name, architecture, backend, is_integrated, total_memory }))
}

pub(crate) struct Description {
    pub name: String,
    pub architecture: String,
    pub is_integrated: bool,
}

pub(crate) fn describe(device: i32) -> Result<Description> {
    let mut info = sys::rocprim_shim_device_info::default();
    // SAFETY: the call writes only `info`, and NUL-terminates the strings in `info`.
    unsafe {
        check(sys::rocprim_shim_device_describe(device, &mut info))?;
        Ok(Description {
            name: string(info.name.as_ptr()),
            architecture: string(info.architecture.as_ptr()),
            is_integrated: info.is_integrated,
        })
    }
}

fn total_memory(device: i32) -> Result<usize> {
    let mut bytes = 0;
    // SAFETY: the call writes only `bytes`.
    check(unsafe { sys::rocprim_shim_device_total_memory(device, &mut bytes) })?;
    Ok(bytes)
}

type SharedLedger = Arc<Mutex<Ledger<Arc<RawStream>>>>;

/// The ledger of a GPU. Every `Device` handle of that GPU gets the same ledger.
fn ledger_of(device: i32) -> SharedLedger {
    static LEDGERS: Mutex<BTreeMap<i32, SharedLedger>> = Mutex::new(BTreeMap::new());
    Arc::clone(LEDGERS.lock().entry(device).or_default())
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
    /// On an integrated GPU, caps `bytes` at the host's available memory. Such a GPU takes its
    /// memory from the host, but its driver does not count the memory that the host is using.
    fn within_host(&self, bytes: usize) -> usize {
        if self.is_integrated { bytes.min(host_memory::available()) } else { bytes }
    }

    fn query_memory(&self) -> Result<MemoryInfo> {
        let (mut free, mut total) = (0, 0);
        // SAFETY: the call writes only `free` and `total`.
        check(unsafe { sys::rocprim_shim_device_memory(self.index, &mut free, &mut total) })?;
        Ok(MemoryInfo { free: self.within_host(free), total })
    }
}

impl BackendDevice for Gpu {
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

    fn free_memory(&self) -> FreeMemory {
        match self.query_memory() {
            Ok(memory) => FreeMemory::Known(memory.free),
            Err(_) => FreeMemory::AtMost(self.within_host(self.total_memory)),
        }
    }

    fn is_integrated(&self) -> bool {
        self.is_integrated
    }

    fn defects(&self) -> Result<Vec<String>> {
        let mut text = [0; 2048];
        // SAFETY: the call writes a NUL-terminated string of at most `text.len()` bytes.
        unsafe {
            check(sys::rocprim_shim_device_defects(self.index, text.as_mut_ptr(), text.len()))?;
            Ok(string(text.as_ptr()).lines().map(str::to_owned).collect())
        }
    }

    fn pci_address(&self) -> Result<Option<String>> {
        let mut address = [0; 64];
        // SAFETY: the call writes a NUL-terminated string of at most `address.len()` bytes.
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
        ledger_of(self.index).lock().cached_bytes()
    }

    fn supports(&self, element: Type) -> bool {
        build().types >> element.tag & 1 == 1
    }

    fn new_stream(
        &self,
        device: &Device,
        foreign: Option<ForeignStream>,
    ) -> Result<Box<dyn BackendStream>> {
        let stream = RawStream::new(self.index, foreign)?;
        let policy = CachePolicy {
            is_caching: read_switch("ROCPRIM_MEMORY_CACHE", true)?,
            is_shared: !stream.is_per_thread(),
            limit: self.within_host(self.total_memory) / 4,
        };
        let is_scratch_apart = read_switch("ROCPRIM_SCRATCH_APART", false)?;
        // SAFETY: the call only sets a flag in the shim.
        unsafe { sys::rocprim_shim_keep_scratch_apart(is_scratch_apart) };
        let allocator = Allocator::new(ledger_of(self.index), Arc::new(stream), policy);
        let tuning = SharedTuning::of(device).expect("the device is this GPU");
        Ok(Box::new(GpuStream::new(allocator, tuning)))
    }

    fn allocate_pinned(&self, layout: Layout) -> Result<Block> {
        let (bytes, mut address) = (layout.size().max(1), ptr::null_mut());
        // SAFETY: the call writes only `address`.
        let status = unsafe { sys::rocprim_shim_malloc_pinned(self.index, bytes, &mut address) };
        check_allocation(status, bytes)?;
        let owner = Pinned { device: self.index, address };
        let address = NonNull::new(address.cast::<u8>()).ok_or(Error::OutOfMemory { bytes })?;
        assert!(
            address.addr().get() % layout.align() == 0,
            "pinned memory is aligned to 256 bytes"
        );
        // SAFETY: `address` points to a new allocation of `bytes` bytes of host memory.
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
// SAFETY: `Pinned` has no method that takes a shared reference.
unsafe impl Sync for Pinned {}

impl Drop for Pinned {
    fn drop(&mut self) {
        // SAFETY: `self` owns the allocation. No copy is using it, because a `Transfer` holds its
        // buffer until the copy is done.
        unsafe { sys::rocprim_shim_free_pinned(self.device, self.address) };
    }
}
