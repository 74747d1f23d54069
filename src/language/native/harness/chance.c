// Has the usual sources of random seeds give the grader's. A seed that the submission writes out stays as it is.

#include "harness.h"

#include <stdlib.h>
#include <sys/time.h>
#include <sys/types.h>
#include <time.h>

enum { MOST_SECONDS = 60, THOUSAND = 1000, MILLION = 1000000, BILLION = 1000000000 };
/// For so many readings, and so many nanoseconds of work, a clock only ticks once for each reading.
enum { TICKED_READINGS = 64, TICKED_WORK = 20 * MILLION, TICK = THOUSAND };
enum { CLOCK_IDS = 16, LEAST_PID = 1000, PIDS = 30000 };

/// One of ours. Its times are in nanoseconds.
struct clock {
    int64_t readings, real_start, work_at_start;
};

static unsigned first_seed;
static uint64_t state;
/// The latest time that `__wrap_srand` was given, and how often that has changed.
static unsigned seeding_time, seedings;
/// Each way to read the time has its own, so that reading one does not disturb another.
static struct clocks { struct clock seconds, of_day, steady, system, work, by_id[CLOCK_IDS]; } clocks;

void restart_chance(unsigned seed) {
    state = first_seed = seed;
    clocks = (struct clocks){0};
    seedings = 0;
    srandom(1);
}

static unsigned draw(void) {
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (unsigned)(state >> 32);
}

static int64_t real_time(clockid_t id) {
    struct timespec real = {0};
    clock_gettime(id, &real);
    return (int64_t)real.tv_sec * BILLION + real.tv_nsec;
}

/// Since its first reading.
static int64_t elapsed(struct clock *clock, clockid_t id) {
    int64_t earlier_readings = __atomic_fetch_add(&clock->readings, 1, __ATOMIC_RELAXED);
    if (clock->real_start == 0) {
        clock->work_at_start = real_time(CLOCK_PROCESS_CPUTIME_ID);
        clock->real_start = real_time(id);
        return 0;
    }
    bool is_early =
        earlier_readings < TICKED_READINGS && real_time(CLOCK_PROCESS_CPUTIME_ID) - clock->work_at_start < TICKED_WORK;
    if (is_early && !their_symbol("_grade_may_wait")) return earlier_readings * TICK;
    return real_time(id) - clock->real_start + TICKED_READINGS * TICK;
}

/// Its first reading is given by the seed, down to its smallest part.
static int64_t read_clock(clockid_t id, struct clock *clock) {
    int64_t fraction = (123456789 + (int64_t)first_seed * 1001001) % BILLION;
    bool counts_work = id == CLOCK_PROCESS_CPUTIME_ID || id == CLOCK_THREAD_CPUTIME_ID;
    int64_t start =
        counts_work ? MILLION + fraction % MILLION : (int64_t)(BILLION + first_seed % BILLION) * BILLION + fraction;
    return start + elapsed(clock, id);
}

/// The linker puts these in the place of the libraries', where `clocks.rs` asks it to.
int64_t steady_now(void) __asm__("__wrap__ZNSt6chrono3_V212steady_clock3nowEv");
int64_t system_now(void) __asm__("__wrap__ZNSt6chrono3_V212system_clock3nowEv");

int64_t steady_now(void) { return read_clock(CLOCK_MONOTONIC, &clocks.steady); }

int64_t system_now(void) { return read_clock(CLOCK_REALTIME, &clocks.system); }

time_t __wrap_time(time_t *copy) {
    time_t now = read_clock(CLOCK_REALTIME, &clocks.seconds) / BILLION;
    if (copy) *copy = now;
    return now;
}

clock_t __wrap_clock(void) { return read_clock(CLOCK_PROCESS_CPUTIME_ID, &clocks.work) / (BILLION / CLOCKS_PER_SEC); }

int __wrap_gettimeofday(struct timeval *time, struct timezone *zone) {
    int64_t now = read_clock(CLOCK_REALTIME, &clocks.of_day);
    if (time) *time = (struct timeval){now / BILLION, now % BILLION / THOUSAND};
    if (zone) *zone = (struct timezone){0};
    return 0;
}

int __wrap_clock_gettime(clockid_t id, struct timespec *time) {
    if (id < 0 || id >= CLOCK_IDS) return clock_gettime(id, time);
    int64_t now = read_clock(id, &clocks.by_id[id]);
    *time = (struct timespec){now / BILLION, now % BILLION};
    return 0;
}

int __wrap_timespec_get(struct timespec *time, int base) {
    __wrap_clock_gettime(CLOCK_REALTIME, time);
    return base;
}

pid_t __wrap_getpid(void) { return LEAST_PID + first_seed % PIDS; }

ssize_t __wrap_getrandom(unsigned char *bytes, size_t count, unsigned flags) {
    (void)flags;
    for (size_t at = 0; at < count; at++) bytes[at] = (unsigned char)draw();
    return (ssize_t)count;
}

int __wrap_getentropy(unsigned char *bytes, size_t count) {
    __wrap_getrandom(bytes, count, 0);
    return 0;
}

/// For code that only ever gives it the time. Another time gives other numbers, and none gives those of 0 or 1.
void __wrap_srand(unsigned time) {
    if (seedings == 0 || time != seeding_time) seedings++;
    seeding_time = time;
    srandom(first_seed + 1 + seedings);
}

/// Takes the place of the C library's, for the sake of `srand(time(NULL))` in code that has the real time.
void srand(unsigned seed) { srandom((unsigned)time(NULL) - seed < MOST_SECONDS ? first_seed + 2 : seed); }

/// Takes the place of what `std::random_device` draws from.
unsigned draw_for_random_device(void *device) __asm__("_ZNSt13random_device9_M_getvalEv");

unsigned draw_for_random_device(void *device) {
    (void)device;
    return draw();
}
