// Applies the memory limit, which the grader sees only now and then. Memory that is never touched does not count.

#include "harness.h"

#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

static size_t limit, bytes_at_start;

/// The most memory that the process has really used.
static size_t peak_bytes(void) {
    struct rusage usage = {0};
    getrusage(RUSAGE_SELF, &usage);
    return (size_t)usage.ru_maxrss << 10;
}

#if !SANITIZED

/// As in `runnable.rs`.
enum { OVERHEAD_BYTES = 16 << 20 };

void watch_memory(size_t most_bytes) {
    limit = most_bytes + OVERHEAD_BYTES;
    // A process that was not forked from the server starts with the peak of the one that started it.
    bytes_at_start = peak_bytes();
}

void check_memory(void) {
    size_t peak = peak_bytes();
    if (peak > limit && peak > bytes_at_start) out_of_memory();
}

void check_touches(void) {}

#else

// The process's own figure is mostly the sanitisers'. So small blocks count by their size, and large ones and the
// globals by the pages that have been touched.

enum { LARGE_BYTES = 32 << 10, CHECKS_PER_LIMIT = 32, TICK_MICROSECONDS = 50000 };

/// The span of each large block, and their total size.
static struct region large;
static size_t large_bytes;
static bool is_locked;

static bool try_lock(void) { return !__atomic_test_and_set(&is_locked, __ATOMIC_ACQUIRE); }

static void lock(void) {
    while (!try_lock()) continue;
}

static void unlock(void) { __atomic_clear(&is_locked, __ATOMIC_RELEASE); }

/// A page of the heap that starts with junk has been filled by the sanitiser, and is taken to be untouched.
static size_t touched_in(struct span span, bool is_heap) {
    const uint64_t junk = UINT64_MAX / 0xff * HEAP_JUNK;
    unsigned char is_resident[4096];
    size_t page = (size_t)getpagesize(), stride = sizeof is_resident * page, bytes = 0;
    for (uintptr_t start = (span.start + page - 1) / page * page; start < span.end; start += stride) {
        size_t length = span.end - start < stride ? span.end - start : stride;
        if (mincore((void *)start, length, is_resident) != 0) continue;
        for (size_t at = 0; at < length; at += page) {
            if (is_resident[at / page] & 1 && !(is_heap && *(const uint64_t *)(start + at) == junk)) bytes += page;
        }
    }
    return bytes;
}

/// It needs the lock, and gives that up.
static void weigh(size_t small_bytes) {
    size_t bytes = small_bytes + touched_in(submission_span(), false);
    for (size_t at = 0; at < large.used; at += sizeof(struct span)) {
        bytes += touched_in(*(struct span *)(large.start + at), true);
    }
    unlock();
    if (bytes > limit + bytes_at_start) out_of_memory();
}

static void on_tick(int number) {
    (void)number;
    if (try_lock()) weigh(0);
}

/// Or else filling a vast block would run into the time limit first.
static void start_ticking(void) {
    static bool is_ticking;
    if (__atomic_exchange_n(&is_ticking, true, __ATOMIC_RELAXED)) return;
    sigaction(SIGVTALRM, &(struct sigaction){.sa_handler = on_tick, .sa_flags = SA_RESTART | SA_ONSTACK}, NULL);
    const struct timeval tick = {.tv_usec = TICK_MICROSECONDS};
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){tick, tick}, NULL);
}

static size_t global_bytes(void) { return submission_span().end - submission_span().start; }

void check_memory(void) {
    size_t heap = __sanitizer_get_current_allocated_bytes();
    if (heap + global_bytes() <= limit + bytes_at_start) return;
    start_ticking();
    lock();
    weigh(heap > large_bytes ? heap - large_bytes : 0);
}

void check_touches(void) {
    static size_t checked_peak;
    if (large_bytes + global_bytes() < limit / CHECKS_PER_LIMIT || peak_bytes() == checked_peak) return;
    checked_peak = peak_bytes();
    check_memory();
}

static void check_after(size_t bytes) {
    static size_t unchecked;
    if (__atomic_add_fetch(&unchecked, bytes, __ATOMIC_RELAXED) < limit / CHECKS_PER_LIMIT) return;
    __atomic_store_n(&unchecked, 0, __ATOMIC_RELAXED);
    check_memory();
}

static void on_malloc(const void *block, size_t size) {
    if (size >= LARGE_BYTES) {
        lock();
        *(struct span *)extend(&large, sizeof(struct span)) = (struct span){(uintptr_t)block, (uintptr_t)block + size};
        large_bytes += size;
        unlock();
    }
    check_after(size);
}

static void on_free(const void *block) {
    size_t size = large_bytes > 0 && __sanitizer_get_ownership(block) ? __sanitizer_get_allocated_size(block) : 0;
    if (size < LARGE_BYTES) return;
    // This is the last chance to see how much of it was touched.
    check_after(size);
    lock();
    struct span *spans = (struct span *)large.start;
    size_t count = large.used / sizeof *spans, at = count;
    while (at > 0 && spans[at - 1].start != (uintptr_t)block) at--;
    if (at > 0) {
        spans[at - 1] = spans[count - 1];
        large.used -= sizeof *spans;
        large_bytes -= size;
    }
    unlock();
}

void watch_memory(size_t most_bytes) {
    limit = most_bytes;
    bytes_at_start = __sanitizer_get_current_allocated_bytes();
    __sanitizer_install_malloc_and_free_hooks(on_malloc, on_free);
}

#endif
