//! What the host back end takes from the heap. It is a program of its own, so that it can count that.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use rocprim::{Compare, Device, Segments};

struct Counting;

static IN_USE: AtomicUsize = AtomicUsize::new(0);
static MOST_IN_USE: AtomicUsize = AtomicUsize::new(0);

// SAFETY: it only counts what the system's allocator does.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        MOST_IN_USE.fetch_max(IN_USE.fetch_add(layout.size(), Relaxed) + layout.size(), Relaxed);
        // SAFETY: the argument is the caller's.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, address: *mut u8, layout: Layout) {
        IN_USE.fetch_sub(layout.size(), Relaxed);
        // SAFETY: the arguments are the caller's.
        unsafe { System.dealloc(address, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// One test, since a second would run beside it and be counted too.
#[test]
fn a_short_result_needs_little_memory() -> rocprim::Result<()> {
    const LEN: usize = 16 << 20;
    let stream = Device::host().stream()?;
    // This also starts rayon's threads.
    let keys = stream.sort().sorted_keys(&stream.iota::<u32>(LEN)?.cast::<u8>()?)?;
    let rows = Segments::rows(4, LEN / 4)?;
    let before = IN_USE.load(Relaxed);
    MOST_IN_USE.store(before, Relaxed);
    for sort in [stream.sort(), stream.sort().descending(), stream.sort().within(&rows)] {
        sort.top(50, &keys)?;
        sort.nth(LEN / 8, &keys)?;
    }
    assert!(MOST_IN_USE.load(Relaxed) - before < LEN / 16);

    let _results =
        (stream.unique(&keys)?, stream.select_where(&keys, Compare::Less, 1).run(&keys)?);
    assert!(IN_USE.load(Relaxed) - before < LEN / 16);
    Ok(())
}
