// What the parts of the harness offer each other.
//
// The harness is a library, built once for each compiler, with the sanitisers and without. A submission is a second
// library, which only a confined fork ever loads. So one warm server can serve every student.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/// With the sanitisers, each byte that was never set holds one of these.
enum { LOCAL_JUNK = 0xfe, HEAP_JUNK = 0xbe };

#ifdef __cplusplus
extern "C" {
#endif

// GCC does not install the header that has these of the sanitiser's.
size_t __sanitizer_get_current_allocated_bytes(void);
size_t __sanitizer_get_allocated_size(const void *block);
int __sanitizer_get_ownership(const void *block);
int __sanitizer_install_malloc_and_free_hooks(void (*)(const void *, size_t), void (*)(const void *));

#pragma GCC visibility push(hidden)

enum { BELL = 3, REPLIES = 4, REQUESTS = 5 };

// server.c

/// Returns only in a fork, with its descriptors and limits in place.
void fork_on_demand(void);
/// Gives the number of bytes, which may be written over the digits.
size_t from_hex(const char *hex, void *bytes);

// serve.c

/// Null if the submission has none of that name.
void *their_symbol(const char *name);

// channel.c

/// Memory that is no part of the submission's heap. It is zeroed, and grows without being asked for again.
struct region {
    char *start;
    size_t used, room;
};
/// Gives `size` more bytes. The region may move.
void *extend(struct region *region, size_t size);

/// Says that the last request is finished, and waits for the next. False if none will come.
bool ring(void);
char *read_request(void);
/// These build up one reply, and `send_reply` ends it.
void put(const char *json);
void put_format(const char *format, ...) __attribute__((format(printf, 1, 2)));
void put_text(const char *text, size_t length);
void discard_reply(void);
void send_reply(void);
void watch_input(bool marks_prompts);

// faults.c

enum { MAX_FRAMES = 64 };
/// Offsets into the submission, innermost first. 0 stands for any other code.
struct trace {
    uintptr_t frames[MAX_FRAMES];
    size_t count;
};
/// The calls that led here, from the one that returns to `first`, or all of them if that is null.
struct trace trace_from(const void *first);
struct trace trace_of(void *const *addresses, size_t count);
void watch_faults(const char *stack_top, size_t stack_bytes);
/// Under the sanitisers: gives up finding the use of a local after its function has returned.
void stop_watching_locals(void);
void send_raised(const char *cause, const char *kind, const char *message, const struct trace *trace);
/// Reports what no program can go on from, and ends. `kind` is one of those that `faults.rs` puts into words.
__attribute__((noreturn)) void fault(const char *kind, const char *detail);
__attribute__((noreturn)) void out_of_memory(void);
/// Once an error has been reported, leaves the current step, or else ends the process.
__attribute__((noreturn)) void abandon(void);
/// Runs `action`, unless that is abandoned.
void attempt(void (*action)(void *), void *argument);

// memory.c

struct span {
    uintptr_t start, end;
};
/// Where the submission is loaded.
struct span submission_span(void);
void watch_leaks(void);
/// Notes a block that a step holds, which is therefore neither a leak nor the submission's weight.
void hold(const void *block);
/// A new block of that kind, zeroed.
void *lend(size_t size);
/// Notes that the submission has been asked to free it.
void release(const void *block);
long long live_bytes(void);
/// Reports any leak. What can be reached from `stack`, or from the submission's globals if they `are_in_use`, is none.
bool report_leaks(struct span stack, bool are_in_use);

// limit.c

void watch_memory(size_t most_bytes);
void check_memory(void);
/// The same, if touching what was there already could have made the difference. It is quick enough for every step.
void check_touches(void);

// chance.c

void restart_chance(unsigned seed);

// steps.c

void run_steps(void *submission, char *lines, unsigned seed);

// cpp.cpp, or else c.c

/// Whether `exit` passes over destructors, so that what is on the stack could not have been freed.
extern const bool has_destructors;
void prepare_streams(void);
void flush_streams(void);
/// Runs `action`, and reports what it throws.
void catch_all(void (*action)(void *), void *argument);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif
