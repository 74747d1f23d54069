//! Counts the bytes that are live.

use std::alloc::{GlobalAlloc, Layout, System};
use std::ffi::c_long;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

type Allocator = &'static (dyn GlobalAlloc + Sync);

/// A whole program is never weighed, so it need not pay for the count.
pub static IS_COUNTING: AtomicBool = AtomicBool::new(true);
static LIVE_BYTES: AtomicUsize = AtomicUsize::new(0);
/// Those of them that we have leaked ourselves.
static EXCUSED_BYTES: AtomicUsize = AtomicUsize::new(0);
static STUDENTS_ALLOCATOR: OnceLock<Allocator> = OnceLock::new();

#[global_allocator]
static COUNTING: Counting = Counting;

/// Stands in for a student's `#[global_allocator]`, as there can be only one. It acts before anything is allocated.
#[macro_export]
macro_rules! allocate_with {
    ($allocator:ident) => {
        const _: () = {
            extern "C" fn install() {
                $crate::allocate_with(&$allocator)
            }
            #[used]
            #[cfg_attr(target_os = "macos", unsafe(link_section = "__DATA,__mod_init_func"))]
            #[cfg_attr(not(target_os = "macos"), unsafe(link_section = ".init_array"))]
            static INSTALL: extern "C" fn() = install;
        };
    };
}

pub fn allocate_with(allocator: Allocator) {
    STUDENTS_ALLOCATOR.get_or_init(|| allocator);
}

/// Adds `change`, which may have wrapped, to the count. Gives the allocator that does the work.
fn counted(change: usize) -> Allocator {
    if IS_COUNTING.load(Relaxed) {
        LIVE_BYTES.fetch_add(change, Relaxed);
    }
    STUDENTS_ALLOCATOR.get().copied().unwrap_or(&System)
}

struct Counting;

// SAFETY: every call goes unchanged to one and the same allocator, under the caller's own guarantees.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        unsafe { counted(layout.size()).alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        unsafe { counted(layout.size()).alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        unsafe { counted(size.wrapping_sub(layout.size())).realloc(pointer, layout, size) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { counted(layout.size().wrapping_neg()).dealloc(pointer, layout) }
    }
}

pub fn live_bytes() -> usize {
    LIVE_BYTES.load(Relaxed)
}

/// The live bytes that are the student's to answer for.
pub fn weight() -> usize {
    live_bytes().saturating_sub(EXCUSED_BYTES.load(Relaxed))
}

/// What `leak` allocates is no part of the weight.
pub fn excused<T>(leak: impl FnOnce() -> T) -> T {
    let before = live_bytes();
    let leaked = leak();
    EXCUSED_BYTES.fetch_add(live_bytes().saturating_sub(before), Relaxed);
    leaked
}

/// How many pages of heap or stack the process has ever touched.
pub fn pages_touched() -> c_long {
    const MINOR_FAULTS: usize = 8;
    // SAFETY: `struct rusage` is 18 longs, and who `0` is the process itself.
    unsafe extern "C" {
        safe fn getrusage(who: i32, usage: &mut [c_long; 18]) -> i32;
    }
    let mut usage = [0; 18];
    getrusage(0, &mut usage);
    usage[MINOR_FAULTS]
}
