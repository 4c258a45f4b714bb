//! Where a stream gets device memory: its own cache, another stream's, or the driver.

use std::collections::BTreeMap;
use std::env;
use std::ptr::{self, NonNull};
use std::sync::{Arc, Mutex};

use rocprim_sys as sys;

use super::budget::{Budget, size_to_evict};
use super::cache::Cache;
use super::idle::size_class;
use super::stream::RawStream;
use super::{check_allocation, lock};
use crate::memory::Block;
use crate::{Error, Result};

/// What the streams of one device share.
#[derive(Default)]
struct Shared {
    budget: Arc<Mutex<Budget>>,
    caches: Vec<Arc<Cache>>,
}

/// By device. It is held only to read or change the lists, so one busy stream holds up no other.
static DEVICES: Mutex<BTreeMap<i32, Shared>> = Mutex::new(BTreeMap::new());

fn caches_of(device: i32) -> Vec<Arc<Cache>> {
    lock(&DEVICES).get(&device).map(|shared| shared.caches.clone()).unwrap_or_default()
}

pub(super) fn cached_bytes(device: i32) -> usize {
    caches_of(device).iter().map(|cache| cache.bytes()).sum()
}

/// Reads an environment variable that is on or off.
fn switch(variable: &str, default: bool) -> Result<bool> {
    let text = env::var_os(variable).unwrap_or_default();
    match text.to_string_lossy().trim().to_ascii_lowercase().as_str() {
        "" => Ok(default),
        "on" | "1" | "true" | "yes" => Ok(true),
        "off" | "0" | "false" | "no" => Ok(false),
        _ => Err(Error::InvalidArgument(format!("{variable} is {text:?}: set it to on or off"))),
    }
}

/// Whether a block may be larger than its size class.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fit {
    Exact,
    Loose,
}

pub(super) struct Pool {
    pub cache: Arc<Cache>,
    pub is_caching: bool,
    budget: Arc<Mutex<Budget>>,
}

impl Pool {
    pub(super) fn open(stream: RawStream, usable_memory: usize) -> Result<Self> {
        let is_caching = switch("ROCPRIM_MEMORY_CACHE", true)?;
        let is_scratch_apart = switch("ROCPRIM_SCRATCH_APART", false)?;
        // SAFETY: it only sets a flag.
        unsafe { sys::rocprim_shim_keep_scratch_apart(is_scratch_apart.into()) };
        let mut devices = lock(&DEVICES);
        let shared = devices.entry(stream.device()).or_default();
        let cache = Arc::new(Cache::new(stream, shared.budget.clone(), usable_memory / 4));
        shared.caches.push(cache.clone());
        Ok(Self { cache, is_caching, budget: shared.budget.clone() })
    }

    pub(super) fn stream(&self) -> &Arc<RawStream> {
        &self.cache.stream
    }

    fn caches(&self) -> Vec<Arc<Cache>> {
        caches_of(self.stream().device())
    }

    fn on_each_cache(&self, free: fn(&Cache) -> Result<()>) {
        for cache in self.caches() {
            // A failure of a stream's work shows again at its next wait.
            let _ = cache.visit(&self.cache, || free(&cache));
        }
    }

    /// Those of all the device's streams.
    pub(super) fn empty_caches(&self) {
        self.on_each_cache(Cache::empty);
    }

    pub(super) fn allocate(&self, wanted: usize, fit: Fit) -> Result<Block> {
        self.stream().ready()?;
        let bytes = if self.is_caching { size_class(wanted) } else { wanted };
        if let Some(block) = self.reuse(bytes, fit) {
            lock(&self.budget).add_live(bytes);
            return Ok(Block { asked_for: bytes, ..block });
        }
        // Buffers that move between streams pile up where nothing misses, so a miss looks at them all.
        self.on_each_cache(Cache::shrink);
        let block = match self.allocate_new(bytes) {
            Err(Error::OutOfMemory { .. }) => {
                self.empty_caches();
                self.allocate_new(bytes).or_else(|_| self.allocate_new(wanted))
            }
            result => result,
        }?;
        self.keep_to_budget(block.bytes);
        Ok(block)
    }

    /// The caches that this stream may shrink for the budget, and the size of all the others.
    fn yielding_caches(&self) -> (Vec<Arc<Cache>>, usize) {
        let (yielding, exempt): (Vec<_>, Vec<_>) =
            self.caches().into_iter().partition(|cache| cache.yields_to(&self.cache));
        (yielding, exempt.iter().map(|cache| cache.bytes()).sum())
    }

    fn reuse(&self, bytes: usize, fit: Fit) -> Option<Block> {
        let after_reclaiming = || {
            self.cache.reclaim_exported().ok()?;
            self.cache.pop(bytes)
        };
        let stand_in = || if fit == Fit::Loose { self.stand_in(bytes) } else { None };
        self.cache.pop(bytes).or_else(after_reclaiming).or_else(stand_in)
    }

    fn stand_in(&self, bytes: usize) -> Option<Block> {
        if !self.is_caching || !self.cache.yields_to(&self.cache) {
            return None;
        }
        let (caches, exempt) = self.yielding_caches();
        if !lock(&self.budget).wants_stand_in(bytes, exempt) {
            return None;
        }
        let take_from = |cache: &Arc<Cache>| {
            cache.visit(&self.cache, || cache.hand_over(bytes, self.stream()))?
        };
        take_from(&self.cache).or_else(|| caches.iter().find_map(take_from))
    }

    fn allocate_new(&self, bytes: usize) -> Result<Block> {
        let mut address = ptr::null_mut();
        // SAFETY: it writes only `address`.
        let status =
            unsafe { sys::rocprim_shim_malloc(self.stream().device(), bytes, &mut address) };
        check_allocation(status, bytes)?;
        let address = NonNull::new(address.cast()).ok_or(Error::OutOfMemory { bytes })?;
        let mut budget = lock(&self.budget);
        budget.add_live(bytes);
        budget.add_held(bytes);
        Ok(Block::new(address, bytes, None))
    }

    /// Frees idle blocks of any stream, until the device is within its budget or has none to free.
    fn keep_to_budget(&self, new_size: usize) {
        let (mut caches, exempt) = self.yielding_caches();
        while lock(&self.budget).is_exceeded(exempt) {
            let sizes_in = |cache: &Arc<Cache>| {
                cache.visit(&self.cache, || cache.reclaim_exported())?.ok()?;
                Some(cache.sizes())
            };
            let sizes: Vec<Vec<usize>> =
                caches.iter().map(|cache| sizes_in(cache).unwrap_or_default()).collect();
            let Some(size) = size_to_evict(&sizes.concat(), new_size) else { return };
            lock(&self.budget).mark_tight(size);
            let holder = sizes.iter().position(|own| own.contains(&size)).expect("it is listed");
            let cache = &caches[holder];
            if !matches!(cache.visit(&self.cache, || cache.evict(size)), Some(Ok(()))) {
                // A failure of that stream's work shows again at its next wait.
                caches.swap_remove(holder);
            }
        }
    }

    pub(super) fn release(&self, block: Block) {
        lock(&self.budget).remove_live(block.asked_for);
        self.cache.push(block);
        if !self.is_caching {
            // A failure of the stream's work shows again at its next call.
            let _ = self.cache.empty();
        }
    }

    pub(super) fn trim(&self) -> Result<()> {
        let emptied = self.cache.empty();
        lock(&self.budget).restart();
        emptied
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        // The stream may be the caller's, which is not ours to use after this.
        self.cache.shut_out_visitors();
        // Nobody is left to hear of a failure. Under capture, the memory is leaked.
        let _ = self.stream().synchronize();
        let _ = self.cache.empty();
        lock(&self.budget).remove_held(self.cache.bytes());
        let mut devices = lock(&DEVICES);
        let caches = &mut devices.entry(self.stream().device()).or_default().caches;
        caches.retain(|cache| !Arc::ptr_eq(cache, &self.cache));
        if caches.is_empty() {
            lock(&self.budget).restart();
        }
    }
}
