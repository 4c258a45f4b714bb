//! With no room on the heap for a long allocation, the host gives an error or does without, and never aborts. It is a
//! program of its own, so that it can refuse those.

use std::alloc::{GlobalAlloc, Layout, System};
use std::ptr;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use rocprim::{Device, Error, SliceSorter};

struct Refusing;

static LONGEST_ALLOCATION: AtomicUsize = AtomicUsize::new(usize::MAX);

// SAFETY: it is the system's allocator, which may refuse any allocation.
unsafe impl GlobalAlloc for Refusing {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if layout.size() > LONGEST_ALLOCATION.load(Relaxed) {
            return ptr::null_mut();
        }
        // SAFETY: the argument is the caller's.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, address: *mut u8, layout: Layout) {
        // SAFETY: the arguments are the caller's.
        unsafe { System.dealloc(address, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Refusing = Refusing;

/// One test, since a second would run beside it and be refused too.
#[test]
fn a_sort_does_not_abort() -> rocprim::Result<()> {
    const LEN: usize = 16 << 20;
    let stream = Device::host().stream()?;
    let mut zeros = stream.zeros::<f32>(LEN)?;
    let mut numbers: Vec<u64> = (0..LEN as u64).rev().collect();

    LONGEST_ALLOCATION.store(32 << 10, Relaxed);
    let of_zeros = stream.sort().keys(&mut zeros);
    let of_slice = SliceSorter::new(&[Device::host()]).sort(&mut numbers);
    LONGEST_ALLOCATION.store(usize::MAX, Relaxed);

    assert_eq!(of_zeros, Ok(()));
    assert!(matches!(of_slice, Err(Error::OutOfMemory { .. })), "{of_slice:?}");
    assert!(numbers.into_iter().eq((0..LEN as u64).rev()));
    Ok(())
}
