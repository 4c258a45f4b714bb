//! Finding and describing GPUs.

use std::alloc::Layout;
use std::collections::BTreeMap;
use std::ffi::c_char;
use std::ptr::{self, NonNull};
use std::sync::Arc;

use parking_lot::Mutex;
use rocprim_sys as sys;

use super::build::Build;
use super::raw_stream::RawStream;
use super::status::{check, check_allocation, string};
use super::stream::GpuStream;
use crate::runtime::allocator::{Allocator, CachePolicy, Ledger};
use crate::runtime::backend::{BackendDevice, BackendStream, Description, ForeignStream};
use crate::runtime::host_memory;
use crate::runtime::memory::Block;
use crate::runtime::settings::read_switch;
use crate::types::Type;
use crate::{Backend, Device, Error, MemoryInfo, Result};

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

/// Turns a vendor's own index of a GPU into the index among all the GPUs.
pub(crate) fn index_of(backend: Backend, vendor_index: usize) -> Result<usize> {
    let Some(build) = Build::of(backend) else {
        return Err(Error::InvalidArgument(format!(
            "this program has no {backend} back end for GPUs"
        )));
    };
    let (mut first, mut count) = (0, 0);
    // SAFETY: the call writes only `first` and `count`.
    check(unsafe { sys::rocprim_shim_build_devices(build.index, &mut first, &mut count) })?;
    if vendor_index >= count as usize {
        return Err(Error::NoDevice { index: vendor_index, count: count as usize });
    }
    Ok(first as usize + vendor_index)
}

pub(crate) fn open(index: usize) -> Result<Arc<dyn BackendDevice>> {
    let count = count()?;
    if index >= count {
        return Err(Error::NoDevice { index, count });
    }
    let index = index as i32;
    // SAFETY: the call takes no pointer.
    check(unsafe { sys::rocprim_shim_device_check(index) })?;
    let (description, build) = describe(index)?;
    let mut total_memory = 0;
    // SAFETY: the call writes only `total_memory`.
    check(unsafe { sys::rocprim_shim_device_total_memory(index, &mut total_memory) })?;
    Ok(Arc::new(Gpu { index, build, description, total_memory }))
}

/// Describes a GPU, and gives the build that runs on it.
pub(crate) fn describe(device: i32) -> Result<(Description, Build)> {
    let mut info = sys::rocprim_shim_device_info::default();
    // SAFETY: the call writes only `info`.
    check(unsafe { sys::rocprim_shim_device_describe(device, &mut info) })?;
    // SAFETY: the call has NUL-terminated both strings.
    let [name, architecture] =
        [&info.name, &info.architecture].map(|text| unsafe { string(text.as_ptr()) });
    let build = Build::at(info.build).expect("a GPU belongs to a build");
    let description = Description {
        index: Some(device as usize),
        vendor_index: Some(info.vendor_index as usize),
        name,
        architecture,
        backend: build.backend(),
        is_integrated: info.is_integrated,
    };
    Ok((description, build))
}

type SharedLedger = Arc<Mutex<Ledger<Arc<RawStream>>>>;

/// The ledger of a GPU. Every `Device` handle of that GPU gets the same ledger.
fn ledger_of(device: i32) -> SharedLedger {
    static LEDGERS: Mutex<BTreeMap<i32, SharedLedger>> = Mutex::new(BTreeMap::new());
    Arc::clone(LEDGERS.lock().entry(device).or_default())
}

/// A shim function `(device, buffer, size)` that writes a string about a GPU.
type TextQuery = unsafe extern "C" fn(i32, *mut c_char, usize) -> sys::rocprim_shim_status;

struct Gpu {
    index: i32,
    build: Build,
    description: Description,
    total_memory: usize,
}

impl Gpu {
    /// On an integrated GPU, caps `bytes` at the host's available memory. Such a GPU takes its
    /// memory from the host, but its driver does not count the memory that the host is using.
    fn within_host(&self, bytes: usize) -> usize {
        if self.description.is_integrated { bytes.min(host_memory::available()) } else { bytes }
    }

    /// The text that `query` writes about this GPU.
    ///
    /// # Safety
    /// `query` writes only a NUL-terminated string that fits the buffer.
    unsafe fn query_text(&self, query: TextQuery) -> Result<String> {
        let mut text = [0; 2048];
        // SAFETY: the caller guarantees that `query` leaves a NUL-terminated string in `text`.
        unsafe {
            check(query(self.index, text.as_mut_ptr(), text.len()))?;
            Ok(string(text.as_ptr()))
        }
    }
}

impl BackendDevice for Gpu {
    fn description(&self) -> &Description {
        &self.description
    }

    fn memory(&self) -> Result<Option<MemoryInfo>> {
        let (mut free, mut total) = (0, 0);
        // SAFETY: the call writes only `free` and `total`.
        check(unsafe { sys::rocprim_shim_device_memory(self.index, &mut free, &mut total) })?;
        Ok(Some(MemoryInfo { free: self.within_host(free), total }))
    }

    fn likely_free_bytes(&self, has_users_limit: bool) -> usize {
        match self.memory().ok().flatten() {
            Some(memory) => memory.free,
            None if has_users_limit => self.within_host(self.total_memory),
            None => self.within_host(self.total_memory) / 2,
        }
    }

    fn defects(&self) -> Result<Vec<String>> {
        // SAFETY: the call writes a NUL-terminated string that fits the buffer.
        let text = unsafe { self.query_text(sys::rocprim_shim_device_defects) }?;
        Ok(text.lines().map(str::to_owned).collect())
    }

    fn pci_address(&self) -> Result<Option<String>> {
        // SAFETY: the call writes a NUL-terminated string that fits the buffer.
        unsafe { self.query_text(sys::rocprim_shim_device_pci_address) }.map(Some)
    }

    fn cached_bytes(&self) -> usize {
        ledger_of(self.index).lock().cached_bytes()
    }

    fn supports(&self, element: Type) -> bool {
        self.build.has_type(element.tag)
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
        let tuning = device.shared_tuning().expect("the device is this GPU");
        Ok(Box::new(GpuStream::new(allocator, tuning)))
    }

    fn allocate_pinned(&self, layout: Layout) -> Result<Block> {
        let (device, bytes, mut address) = (self.index, layout.size().max(1), ptr::null_mut());
        // SAFETY: the call writes only `address`.
        let status = unsafe { sys::rocprim_shim_malloc_pinned(device, bytes, &mut address) };
        check_allocation(status, bytes)?;
        let address = NonNull::new(address.cast::<u8>()).ok_or(Error::OutOfMemory { bytes })?;
        // SAFETY: the block owns the allocation, and the runtime frees pinned memory from any
        // thread. No copy is using the memory when the block is dropped, because a `Transfer` holds
        // its buffer until the copy is done.
        let free = move |address: *mut u8| unsafe {
            sys::rocprim_shim_free_pinned(device, address.cast());
        };
        let block = Block::new(address, bytes, Some(Box::new(free)));
        assert!(
            address.addr().get() % layout.align() == 0,
            "pinned memory is aligned to 256 bytes"
        );
        // SAFETY: `address` points to a new allocation of `bytes` bytes of host memory.
        unsafe { address.write_bytes(0, bytes) };
        Ok(block)
    }
}
