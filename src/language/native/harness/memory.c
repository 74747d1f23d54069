// Weighs the heap and finds leaks.

#include "harness.h"

#include <link.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>

/// The addresses of the blocks that steps hold.
static struct region held;
static long long held_bytes;

static int find_submission(struct dl_phdr_info *library, size_t size, void *found) {
    (void)size;
    if (strcmp(library->dlpi_name, SUBMISSION) != 0) return 0;
    struct span *span = found;
    span->start = library->dlpi_addr;
    for (const ElfW(Phdr) *part = library->dlpi_phdr; part < library->dlpi_phdr + library->dlpi_phnum; part++) {
        if (part->p_type == PT_LOAD) span->end = library->dlpi_addr + part->p_vaddr + part->p_memsz;
    }
    return 1;
}

struct span submission_span(void) {
    static struct span span;
    if (span.end == 0) dl_iterate_phdr(find_submission, &span);
    return span;
}

void *lend(size_t size) {
    void *block = calloc(1, size);
    if (!block) out_of_memory();
    // Without the sanitisers, `hold` cannot tell a block of the heap from any other address.
    if (!SANITIZED) held_bytes += (long long)(malloc_usable_size(block) + sizeof(size_t));
    hold(block);
    return block;
}

void release(const void *block) {
    for (const void **at = (const void **)held.start; at < (const void **)(held.start + held.used); at++) {
        if (*at == block) *at = NULL;
    }
}

#if !SANITIZED

void watch_leaks(void) {}

void hold(const void *block) { (void)block; }

long long live_bytes(void) {
    struct mallinfo2 heap = mallinfo2();
    return (long long)(heap.uordblks + heap.hblkhd) - held_bytes;
}

bool report_leaks(struct span stack, bool are_in_use) {
    (void)stack, (void)are_in_use;
    return false;
}

#else

#include <sanitizer/asan_interface.h>

static bool is_listing;
/// The address of every block that has been allocated while `is_listing`.
static struct region allocated;

static void add_address(struct region *list, const void *address) {
    *(const void **)extend(list, sizeof address) = address;
}

static void on_malloc(const void *block, size_t size) {
    static bool is_locked;
    (void)size;
    if (!is_listing) return;
    while (__atomic_test_and_set(&is_locked, __ATOMIC_ACQUIRE)) continue;
    add_address(&allocated, block);
    __atomic_clear(&is_locked, __ATOMIC_RELEASE);
}

static void on_free(const void *block) { (void)block; }

void watch_leaks(void) {
    is_listing = true;
    // After `exit`, what locals hold is no leak, so they must be on the stack for us to find them.
    if (has_destructors) stop_watching_locals();
    __sanitizer_install_malloc_and_free_hooks(on_malloc, on_free);
}

void hold(const void *block) {
    if (block) add_address(&held, block);
}

static int by_value(const void *first, const void *second) {
    uintptr_t a = *(const uintptr_t *)first, b = *(const uintptr_t *)second;
    return (a > b) - (a < b);
}

/// Gives the blocks in `list` that have not been freed, once each and in order, as a list of their own.
static struct region live_among(const struct region *list) {
    struct region live = {0};
    for (void **at = (void **)list->start; at < (void **)(list->start + list->used); at++) {
        if (*at && __sanitizer_get_ownership(*at)) add_address(&live, *at);
    }
    void **addresses = (void **)live.start;
    size_t count = live.used / sizeof *addresses, kept = 0;
    if (count > 0) qsort(addresses, count, sizeof *addresses, by_value);
    for (size_t at = 0; at < count; at++) {
        if (at == 0 || addresses[at] != addresses[at - 1]) addresses[kept++] = addresses[at];
    }
    live.used = kept * sizeof *addresses;
    return live;
}

long long live_bytes(void) {
    struct region ours = live_among(&held);
    size_t bytes = __sanitizer_get_current_allocated_bytes();
    for (void **at = (void **)ours.start; at < (void **)(ours.start + ours.used); at++) {
        bytes -= __sanitizer_get_allocated_size(*at);
    }
    return (long long)bytes;
}

struct block {
    struct span span;
    bool is_reached;
};

struct search {
    /// In the order of their addresses.
    struct block *blocks;
    size_t count;
    /// The spans that are still to be searched for pointers.
    struct region pending;
    bool are_globals_in_use;
};

static void add_root(struct search *search, uintptr_t start, size_t size) {
    *(struct span *)extend(&search->pending, sizeof(struct span)) = (struct span){start, start + size};
}

static void reach(struct search *search, struct block *block) {
    if (!block || block->is_reached) return;
    block->is_reached = true;
    add_root(search, block->span.start, block->span.end - block->span.start);
}

static struct block *block_around(const struct search *search, uintptr_t address) {
    size_t low = 0, high = search->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (search->blocks[middle].span.start <= address) low = middle + 1;
        else high = middle;
    }
    return low > 0 && address <= search->blocks[low - 1].span.end ? &search->blocks[low - 1] : NULL;
}

/// The libraries keep buffers of their own, such as that of `stdout`.
static int add_globals(struct dl_phdr_info *library, size_t size, void *state) {
    (void)size;
    struct search *search = state;
    bool is_theirs = strcmp(library->dlpi_name, SUBMISSION) == 0;
    if (strstr(library->dlpi_name, "san.so") || (is_theirs && !search->are_globals_in_use)) return 0;
    for (const ElfW(Phdr) *part = library->dlpi_phdr; part < library->dlpi_phdr + library->dlpi_phnum; part++) {
        if (part->p_type == PT_LOAD && part->p_flags & PF_W) {
            add_root(search, library->dlpi_addr + part->p_vaddr, part->p_memsz);
        } else if (part->p_type == PT_TLS && library->dlpi_tls_data) {
            add_root(search, (uintptr_t)library->dlpi_tls_data, part->p_memsz);
        }
    }
    return 0;
}

static size_t origin_of(const struct block *block, void **addresses) {
    int thread;
    return __asan_get_alloc_stack((void *)block->span.start, addresses, MAX_FRAMES, &thread);
}

/// The loader keeps its blocks where no search would find them.
static bool is_the_loaders(const struct block *block) {
    void *addresses[MAX_FRAMES];
    const uintptr_t loader_bytes = 1 << 18;
    return origin_of(block, addresses) > 1 && (uintptr_t)addresses[1] - getauxval(AT_BASE) < loader_bytes;
}

static void list_live_blocks(struct search *search) {
    struct region blocks = {0}, live = live_among(&allocated);
    for (void **at = (void **)live.start; at < (void **)(live.start + live.used); at++) {
        struct span span = {(uintptr_t)*at, (uintptr_t)*at + __sanitizer_get_allocated_size(*at)};
        *(struct block *)extend(&blocks, sizeof(struct block)) = (struct block){span, false};
    }
    search->blocks = (struct block *)blocks.start;
    search->count = blocks.used / sizeof(struct block);
}

static void follow_pointers(struct search *search) {
    while (search->pending.used > 0) {
        search->pending.used -= sizeof(struct span);
        struct span span = *(struct span *)(search->pending.start + search->pending.used);
        const size_t word = sizeof(uintptr_t);
        for (uintptr_t at = (span.start + word - 1) / word * word; at + word <= span.end; at += word) {
            reach(search, block_around(search, *(uintptr_t *)at));
        }
    }
}

bool report_leaks(struct span stack, bool are_in_use) {
    is_listing = false;
    struct search search = {.are_globals_in_use = are_in_use};
    list_live_blocks(&search);
    dl_iterate_phdr(add_globals, &search);
    add_root(&search, (uintptr_t)held.start, held.used);
    if (stack.end > stack.start) add_root(&search, stack.start, stack.end - stack.start);
    for (size_t at = 0; at < search.count; at++) {
        if (is_the_loaders(&search.blocks[at])) reach(&search, &search.blocks[at]);
    }
    follow_pointers(&search);

    size_t count = 0, bytes = 0, fewest_calls = SIZE_MAX;
    struct trace shown = {0};
    for (const struct block *block = search.blocks; block < search.blocks + search.count; block++) {
        if (block->is_reached) continue;
        count++;
        bytes += block->span.end - block->span.start;
        // The one that the submission asked for most directly is likely to hold the others.
        void *addresses[MAX_FRAMES];
        struct trace trace = trace_of(addresses, origin_of(block, addresses));
        size_t calls = 0;
        for (size_t at = 0; at < trace.count; at++) calls += trace.frames[at] != 0;
        if (calls > 0 && calls < fewest_calls) {
            fewest_calls = calls;
            shown = trace;
        }
    }
    if (count == 0) return false;
    char detail[64];
    snprintf(detail, sizeof detail, "%zu %zu", count, bytes);
    send_raised("slip", "leak", detail, &shown);
    return true;
}

#endif
