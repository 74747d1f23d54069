// Has the usual sources of random seeds give the grader's. A seed that the submission writes out stays as it is.

#include "harness.h"

#include <stdlib.h>
#include <time.h>

enum { MOST_SECONDS = 60, BILLION = 1000000000 };

static unsigned first_seed;
static uint64_t state;
/// For each clock that has been read, how far ours is ahead of it.
static struct leads { int64_t seconds, steady, system; } leads;

void restart_chance(unsigned seed) {
    state = first_seed = seed;
    leads = (struct leads){0};
    srandom(1);
}

/// In nanoseconds. Its first reading is given by the seed, and it goes on from there.
static int64_t read_clock(clockid_t clock, int64_t *lead) {
    struct timespec real;
    clock_gettime(clock, &real);
    int64_t now = (int64_t)real.tv_sec * BILLION + real.tv_nsec;
    if (*lead == 0) *lead = (int64_t)(BILLION + first_seed % BILLION) * BILLION - now;
    return now + *lead;
}

/// The linker puts these in the place of the libraries', where `clocks.rs` asks it to.
int64_t steady_now(void) __asm__("__wrap__ZNSt6chrono3_V212steady_clock3nowEv");
int64_t system_now(void) __asm__("__wrap__ZNSt6chrono3_V212system_clock3nowEv");

int64_t steady_now(void) { return read_clock(CLOCK_MONOTONIC, &leads.steady); }

int64_t system_now(void) { return read_clock(CLOCK_REALTIME, &leads.system); }

time_t __wrap_time(time_t *copy) {
    time_t now = read_clock(CLOCK_REALTIME, &leads.seconds) / BILLION;
    if (copy) *copy = now;
    return now;
}

/// Takes the place of the C library's, for the sake of `srand(time(NULL))` in code that has the real time.
void srand(unsigned seed) { srandom((unsigned)time(NULL) - seed < MOST_SECONDS ? first_seed + 2 : seed); }

/// Takes the place of what `std::random_device` draws from.
unsigned draw_for_random_device(void *device) __asm__("_ZNSt13random_device9_M_getvalEv");

unsigned draw_for_random_device(void *device) {
    (void)device;
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (unsigned)(state >> 32);
}
