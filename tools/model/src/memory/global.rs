//! Global memory: the live allocations, and the check that an access lies within one.
//!
//! ROCr maps each allocation a second time into one large range, the aperture, at an offset equal to
//! its GPU address. That is the model's view of it.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, OnceLock};
use std::{ptr, slice};

use anyhow::{Result, anyhow};
use fastrand::Rng;

use super::Access;
use super::races::{Coherence, Races};

const PAGE: u64 = 4096;

/// The aperture's addresses on the host.
static APERTURE: OnceLock<Range<u64>> = OnceLock::new();
/// By start.
static ALLOCATIONS: Mutex<BTreeMap<u64, Allocation>> = Mutex::new(BTreeMap::new());

#[derive(Clone, Copy, Default)]
pub struct Allocation {
    pub start: u64,
    pub end: u64,
    /// Tells it from earlier allocations at the same address.
    pub serial: u64,
}

impl Allocation {
    fn holds(&self, address: u64, len: usize) -> bool {
        self.start <= address && address.saturating_add(len as u64) <= self.end
    }
}

pub fn set_aperture(base: u64, size: u64) {
    APERTURE.get_or_init(|| base..base + size);
}

fn aperture() -> &'static Range<u64> {
    APERTURE.get().expect("ROCr sets the aperture when it creates the model")
}

/// Where the model sees a GPU address. Nothing is checked.
pub fn pointer<T>(address: u64) -> *mut T {
    ptr::with_exposed_provenance_mut((aperture().start + address) as usize)
}

/// Records an allocation, or narrows one to the size that was asked for.
pub fn add(start: u64, size: u64) {
    static SERIAL: AtomicU64 = AtomicU64::new(0);
    let serial = SERIAL.fetch_add(1, Ordering::Relaxed);
    ALLOCATIONS.lock().unwrap().insert(start, Allocation { start, end: start + size, serial });
}

pub fn remove(start: u64) {
    ALLOCATIONS.lock().unwrap().remove(&start);
}

/// Fills new memory, which the system has zeroed, with noise.
///
/// # Safety
/// Those bytes are mapped at `host`, and nothing else is using them.
pub unsafe fn fill_with_noise(host: *mut u8, len: usize) {
    // SAFETY: the caller promises it.
    Rng::with_seed(len as u64).fill(unsafe { slice::from_raw_parts_mut(host, len) });
}

/// The allocation that holds `len` bytes at `address`, or why there is none.
pub fn find(address: u64, len: usize) -> Result<Allocation> {
    let allocations = ALLOCATIONS.lock().unwrap();
    let below = allocations.range(..=address).next_back().map(|(_, allocation)| *allocation);
    let above = allocations.range(address..).next().map(|(_, allocation)| *allocation);
    let place = match (below, above) {
        (Some(below), _) if below.holds(address, len) => return Ok(below),
        _ if is_host_pointer(address) => {
            return Err(anyhow!("{address:#x} is a host pointer, which the GPU cannot reach"));
        }
        (_, Some(Allocation { start, end, .. })) if start - address < PAGE / 2 => {
            format!(": it starts {} before one of {} bytes", start - address, end - start)
        }
        (Some(Allocation { start, end, .. }), _) if address.saturating_sub(end) < PAGE => {
            format!(": it is at offset {} of one of {} bytes", address - start, end - start)
        }
        _ => String::new(),
    };
    Err(anyhow!("{address:#x} is outside every live allocation{place}"))
}

/// Whether the process has memory there, beyond the addresses that the GPU has.
fn is_host_pointer(address: u64) -> bool {
    let page = ptr::without_provenance_mut((address / PAGE * PAGE) as usize);
    // SAFETY: it only asks about the page, and writes one byte of answer.
    let is_mapped = unsafe { libc::mincore(page, 1, &mut 0) == 0 };
    is_mapped && address >= aperture().end - aperture().start
}

/// Global memory as one launch sees it. HIP frees nothing while a kernel runs.
pub struct GlobalMemory {
    aperture: u64,
    /// The allocations that the launch has used, the latest first.
    used: Vec<Allocation>,
    /// `None` if races are not checked.
    races: Option<Races>,
    /// The number, within the launch, of the workgroup that is running.
    pub workgroup: u32,
    /// That of the instruction that is running.
    pub coherence: Coherence,
    pub bytes_read: u64,
    pub bytes_written: u64,
}

impl GlobalMemory {
    pub fn new(races: Option<Races>) -> Self {
        Self {
            aperture: aperture().start,
            used: vec![Allocation::default()],
            races,
            workgroup: 0,
            coherence: Coherence::Plain,
            bytes_read: 0,
            bytes_written: 0,
        }
    }

    #[inline(always)]
    pub fn bytes<const N: usize>(&mut self, address: u64, access: Access) -> Result<&mut [u8; N]> {
        if !self.used[0].holds(address, N) {
            self.look_up(address, N, access)?;
        }
        if let Some(races) = &mut self.races {
            races.record((address, N), self.workgroup, access, self.coherence)?;
        }
        if access != Access::Write {
            self.bytes_read += N as u64;
        }
        if access != Access::Read {
            self.bytes_written += N as u64;
        }
        let bytes = ptr::with_exposed_provenance_mut((self.aperture + address) as usize);
        // SAFETY: they lie in a live allocation, which the host leaves alone until the launch ends.
        Ok(unsafe { &mut *bytes })
    }

    #[cold]
    fn look_up(&mut self, address: u64, len: usize, access: Access) -> Result<()> {
        match self.used.iter().position(|allocation| allocation.holds(address, len)) {
            Some(position) => self.used.swap(0, position),
            None => {
                let what = || format!("{} of {len} bytes", access.name());
                self.used.insert(0, find(address, len).map_err(|why| why.context(what()))?);
            }
        }
        Ok(())
    }
}
