// Has the usual sources of random seeds give the grader's. A seed that the submission writes out stays as it is.

#include "harness.h"

#include <stdlib.h>
#include <time.h>

enum { MOST_SECONDS = 60 };

static unsigned first_seed;
static uint64_t state;

void restart_chance(unsigned seed) {
    state = first_seed = seed;
    srandom(1);
}

/// Takes the place of the C library's, for the sake of `srand(time(NULL))`.
void srand(unsigned seed) { srandom((unsigned)time(NULL) - seed < MOST_SECONDS ? first_seed + 2 : seed); }

/// Takes the place of what `std::random_device` draws from.
unsigned draw_for_random_device(void *device) __asm__("_ZNSt13random_device9_M_getvalEv");

unsigned draw_for_random_device(void *device) {
    (void)device;
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (unsigned)(state >> 32);
}
