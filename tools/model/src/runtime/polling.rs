//! Puts ROCr's waiting threads to sleep.
//!
//! Under the hook, the driver's wait for an event returns at once, so several threads spin and starve
//! the model. All that shows of such a wait is that it unlocks the driver's mutex. So a thread that
//! unlocks that mutex many times running, and no other, sleeps until a signal completes.

use std::cell::Cell;
use std::ffi::{c_int, c_void};
use std::mem::transmute;
use std::ptr::null_mut;
use std::sync::atomic::{AtomicPtr, Ordering};
use std::sync::{Condvar, Mutex};
use std::time::Duration;

use libc::pthread_mutex_t;

/// More calls to the driver in a row than anything but a wait makes.
const SPINNING: u32 = 16;
/// The host sets some signals itself, and that wakes nobody.
const LONGEST_SLEEP: Duration = Duration::from_millis(1);

static DRIVER_MUTEX: AtomicPtr<pthread_mutex_t> = AtomicPtr::new(null_mut());
static SLEEPERS: (Mutex<()>, Condvar) = (Mutex::new(()), Condvar::new());

thread_local! {
    static HOLDS_DRIVER_MUTEX: Cell<bool> = const { Cell::new(false) };
    static UNLOCKS_IN_A_ROW: Cell<u32> = const { Cell::new(0) };
}

/// For a call from the driver: the next mutex that this thread unlocks is the driver's.
pub fn note_driver_is_locked() {
    HOLDS_DRIVER_MUTEX.set(DRIVER_MUTEX.load(Ordering::Relaxed).is_null());
}

pub fn wake_all() {
    SLEEPERS.1.notify_all();
}

type Unlock = unsafe extern "C" fn(*mut pthread_mutex_t) -> c_int;

/// The C library's function. This takes no lock, since an allocator may be the caller.
fn real_unlock() -> Unlock {
    static ADDRESS: AtomicPtr<c_void> = AtomicPtr::new(null_mut());
    if ADDRESS.load(Ordering::Relaxed).is_null() {
        // SAFETY: the name is a C string.
        let address = unsafe { libc::dlsym(libc::RTLD_NEXT, c"pthread_mutex_unlock".as_ptr()) };
        ADDRESS.store(address, Ordering::Relaxed);
    }
    // SAFETY: that is its type.
    unsafe { transmute::<*mut c_void, Unlock>(ADDRESS.load(Ordering::Relaxed)) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn pthread_mutex_unlock(mutex: *mut pthread_mutex_t) -> c_int {
    // SAFETY: the argument is the caller's.
    let status = unsafe { real_unlock()(mutex) };
    if HOLDS_DRIVER_MUTEX.take() {
        DRIVER_MUTEX.store(mutex, Ordering::Relaxed);
    }
    let is_the_drivers = mutex == DRIVER_MUTEX.load(Ordering::Relaxed);
    let in_a_row = if is_the_drivers { UNLOCKS_IN_A_ROW.get().saturating_add(1) } else { 0 };
    UNLOCKS_IN_A_ROW.set(in_a_row);
    if in_a_row > SPINNING {
        let (lock, condition) = &SLEEPERS;
        drop(condition.wait_timeout(lock.lock().unwrap(), LONGEST_SLEEP));
    }
    status
}
