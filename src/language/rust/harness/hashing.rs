//! Makes the order of a `HashMap` or a `HashSet` depend on the seed alone.
//!
//! The standard library asks `getrandom` for two keys once in each thread, and adds one to the first for each new map.
//! It lets a program answer in the C library's place, and we do. To start again, we write over the keys that it holds.
//! A new thread for each case would do that too, but it is slow, and its whole stack counts against the memory limit.

use std::cell::Cell;
use std::hash::{DefaultHasher, Hash, Hasher, RandomState};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

static SEED: AtomicU64 = AtomicU64::new(0);

thread_local!(static DRAWS: Cell<u64> = const { Cell::new(0) });

fn draw() -> u64 {
    let mut hasher = DefaultHasher::new();
    (SEED.load(Relaxed), std::thread::current().id(), DRAWS.replace(DRAWS.get() + 1)).hash(&mut hasher);
    hasher.finish()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn getrandom(buffer: *mut u8, size: usize, _flags: u32) -> isize {
    for at in 0..size {
        // SAFETY: the caller has room for `size` bytes.
        unsafe { buffer.add(at).write(draw() as u8) }
    }
    size as isize
}

/// Where the main thread's keys are, if they could be found.
pub struct HashKeys(Option<*mut [u64; 2]>);

impl HashKeys {
    /// Looks among the thread's variables for the keys that the next map would get.
    pub fn find(seed: u64) -> HashKeys {
        SEED.store(seed, Relaxed);
        // SAFETY: any bits are integers, and other sizes would not compile.
        let [first, second] = unsafe { std::mem::transmute::<RandomState, [u64; 2]>(RandomState::new()) };
        let [start, end] = thread_variables();
        let mut places = (start..end.saturating_sub(15)).step_by(8).map(|address| address as *mut [u64; 2]);
        // SAFETY: each place is within the thread's own block, which starts out filled.
        HashKeys(places.find(|place| unsafe { place.read_volatile() } == [first.wrapping_add(1), second]))
    }

    pub fn can_restart(&self) -> bool {
        self.0.is_some()
    }

    pub fn restart(&self, seed: u64) {
        SEED.store(seed, Relaxed);
        DRAWS.set(0);
        if let Some(place) = self.0 {
            // SAFETY: they are two integers in a `Cell` of this thread's.
            unsafe { place.write_volatile([draw(), draw()]) }
        }
    }
}

/// The start and end of the standard library's thread-local variables, for this thread. They are linked with ours.
#[cfg(all(target_os = "linux", target_pointer_width = "64"))]
fn thread_variables() -> [usize; 2] {
    const PT_TLS: u32 = 7;
    /// `Elf64_Phdr`.
    #[repr(C)]
    struct Segment {
        kind: u32,
        _flags_to_file_size: [u32; 9],
        size: usize,
        _alignment: usize,
    }
    /// `struct dl_phdr_info`.
    #[repr(C)]
    struct Module {
        _address_and_name: [usize; 2],
        segments: *const Segment,
        segment_count: u16,
        _changes_and_id: [usize; 3],
        variables: usize,
    }
    // SAFETY: this is the C library's own signature, and it passes `found` on unchanged.
    unsafe extern "C" {
        safe fn dl_iterate_phdr(visit: extern "C" fn(&Module, usize, &mut [usize; 2]) -> i32, found: &mut [usize; 2]);
    }
    /// Not zero once it is found.
    extern "C" fn ours(module: &Module, _: usize, found: &mut [usize; 2]) -> i32 {
        // SAFETY: the C library gives that many.
        let segments = unsafe { std::slice::from_raw_parts(module.segments, module.segment_count.into()) };
        let size = segments.iter().find(|each| each.kind == PT_TLS).map_or(0, |segment| segment.size);
        let is_ours = (module.variables..module.variables + size).contains(&DRAWS.with(Cell::as_ptr).addr());
        if is_ours {
            *found = [module.variables, module.variables + size];
        }
        is_ours.into()
    }
    let mut found = [0, 0];
    dl_iterate_phdr(ours, &mut found);
    found
}

#[cfg(not(all(target_os = "linux", target_pointer_width = "64")))]
fn thread_variables() -> [usize; 2] {
    [0, 0]
}
