// Catches whatever ends a program badly, and tells the grader what and where. `faults.rs` finds the words.

#include "harness.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include <unwind.h>

#if SANITIZED
#include <sanitizer/asan_interface.h>
#endif

enum { ABORTED = 134, NULL_PAGE_BYTES = 1 << 16, STACK_SLACK_BYTES = 1 << 20 };

static struct span stack;
static _Thread_local jmp_buf *way_out;

struct walk {
    uintptr_t first;
    void *addresses[MAX_FRAMES];
    size_t count;
};

static _Unwind_Reason_Code visit(struct _Unwind_Context *frame, void *state) {
    struct walk *walk = state;
    int is_exact;
    uintptr_t address = _Unwind_GetIPInfo(frame, &is_exact);
    if (walk->count == 0 && walk->first != 0 && address != walk->first) return _URC_NO_REASON;
    // A return address may belong to the next line.
    walk->addresses[walk->count++] = (void *)(address - !is_exact);
    return walk->count < MAX_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

struct trace trace_from(const void *first) {
    struct walk walk = {.first = (uintptr_t)first};
    _Unwind_Backtrace(visit, &walk);
    return trace_of(walk.addresses, walk.count);
}

struct trace trace_of(void *const *addresses, size_t count) {
    struct span theirs = submission_span();
    struct trace trace = {.count = count};
    for (size_t at = 0; at < count; at++) {
        uintptr_t address = (uintptr_t)addresses[at];
        if (address >= theirs.start && address < theirs.end) trace.frames[at] = address - theirs.start;
    }
    return trace;
}

void send_raised(const char *cause, const char *kind, const char *message, const struct trace *trace) {
    discard_reply();
    put_format("{\"raised\":{\"cause\":\"%s\",\"kind\":", cause);
    put_text(kind, strlen(kind));
    put(",\"message\":");
    put_text(message, strnlen(message, 4000));
    put(",\"trace\":\"");
    for (size_t at = 0; at < trace->count; at++) put_format("%lx ", (unsigned long)trace->frames[at]);
    put("\"}}");
    send_reply();
}

static __attribute__((noreturn)) void end_with(const char *cause, const char *kind, const char *message) {
    static bool is_ending;
    // Reporting can itself fail, as when the streams have been overwritten.
    if (!__atomic_exchange_n(&is_ending, true, __ATOMIC_RELAXED)) {
        struct trace trace = trace_from(NULL);
        send_raised(cause, kind, message, &trace);
    }
    _exit(ABORTED);
}

void fault(const char *kind, const char *detail) { end_with("slip", kind, detail); }

void out_of_memory(void) { end_with("memory", "", ""); }

void abandon(void) {
    if (way_out) longjmp(*way_out, 1);
    _exit(ABORTED);
}

void attempt(void (*action)(void *), void *argument) {
    jmp_buf here;
    way_out = &here;
    if (setjmp(here) == 0) catch_all(action, argument);
    way_out = NULL;
}

/// Takes the place of the C library's, which `assert` calls.
void __assert_fail(const char *condition, const char *file, unsigned line, const char *function) {
    (void)file, (void)line, (void)function;
    struct trace trace = trace_from(__builtin_return_address(0));
    send_raised("raised", "Assertion failed", condition, &trace);
    abandon();
}

/// Where no reply is due, the trace goes to the standard error. Then the signal takes its course.
static void die_of(int number, const char *marker) {
    struct trace trace = trace_from(NULL);
    char line[32 + 17 * MAX_FRAMES];
    int length = sprintf(line, "\n%s", marker);
    for (size_t at = 0; at < trace.count; at++)
        length += sprintf(line + length, " %lx", (unsigned long)trace.frames[at]);
    if (write(STDERR_FILENO, line, (size_t)length) > 0) fflush_unlocked(stdout);
    signal(number, SIG_DFL);
    raise(number);
}

static void on_signal(int number, siginfo_t *about, void *context) {
    (void)context;
    uintptr_t address = (uintptr_t)about->si_addr;
    if (number == SIGINT) die_of(number, "grade-interrupted");
    if (number == SIGFPE) fault("division", "");
    if (number == SIGABRT) fault("abort", "");
    if (number == SIGILL || number == SIGTRAP) fault("trap", "");
    if (address >= stack.start - STACK_SLACK_BYTES && address < stack.end) {
        // So few calls are no runaway recursion: their locals are too large.
        if (trace_from(NULL).count < MAX_FRAMES) out_of_memory();
        die_of(SIGSEGV, "grade-overflowed");
    }
    if (about->si_code == SI_KERNEL || address >= NULL_PAGE_BYTES) {
        fault(about->si_code == SEGV_ACCERR ? "read-only" : "wild-pointer", "");
    }
    // The null pointer came from `malloc`.
    if (errno == ENOMEM) out_of_memory();
    fault("null-pointer", "");
}

void watch_faults(const char *stack_top, size_t stack_bytes) {
    static char spare_stack[1 << 17];
    stack = (struct span){(uintptr_t)stack_top - stack_bytes, (uintptr_t)stack_top};
    sigaltstack(&(stack_t){.ss_sp = spare_stack, .ss_size = sizeof spare_stack}, NULL);
    struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    static const int signals[] = {SIGINT, SIGSEGV, SIGBUS, SIGFPE, SIGABRT, SIGILL, SIGTRAP};
    for (size_t at = 0; at < sizeof signals / sizeof *signals; at++) sigaction(signals[at], &action, NULL);
#if SANITIZED
    __sanitizer_set_report_fd((void *)(intptr_t)open("/dev/null", O_WRONLY));
    // With no /proc it has not found the stack, and would misreport what follows a `throw`.
    __sanitizer_start_switch_fiber(NULL, (void *)stack.start, stack_bytes);
    __sanitizer_finish_switch_fiber(NULL, NULL, NULL);
#endif
}

#if SANITIZED

/// It cannot read its options from the environment without /proc.
const char *__asan_default_options(void) {
    return "detect_leaks=0:verify_asan_link_order=0:detect_odr_violation=0:symbolize=0:"
           "detect_stack_use_after_return=1:max_uar_stack_size_log=16:max_malloc_fill_size=16777216:"
           "handle_segv=0:handle_sigbus=0:handle_sigfpe=0:new_delete_type_mismatch=0:"
           "quarantine_size_mb=32:malloc_context_size=16:max_allocation_size_mb=4096";
}

enum { WATCHED_CALLS = 20000 };
/// The bytes at each end of a frame where the sanitiser keeps notes of its own.
enum { FRAME_HEAD = 32, FRAME_TAIL = 8 };
extern int __asan_option_detect_stack_use_after_return;

void stop_watching_locals(void) { __asan_option_detect_stack_use_after_return = 0; }

/// To see a local being used after a `return`, it keeps each call's locals apart from the stack, by these. That doubles
/// the time of the standard library's small functions, so it is done only for the first calls. GCC fills named locals
/// with junk and not temporaries, whose unset members would be 0 by luck, so the whole frame is filled here.
#define COUNTED(name)                                                                                                  \
    uintptr_t name(size_t size) {                                                                                      \
        static __typeof__(name) *next;                                                                                 \
        static unsigned calls;                                                                                         \
        if (!next) next = dlsym(RTLD_NEXT, #name);                                                                     \
        if (++calls == WATCHED_CALLS) stop_watching_locals();                                                          \
        uintptr_t frame = next(size);                                                                                  \
        if (frame) memset((char *)frame + FRAME_HEAD, LOCAL_JUNK, size - FRAME_HEAD - FRAME_TAIL);                     \
        return frame;                                                                                                  \
    }
COUNTED(__asan_stack_malloc_0)
COUNTED(__asan_stack_malloc_1)
COUNTED(__asan_stack_malloc_2)
COUNTED(__asan_stack_malloc_3)
COUNTED(__asan_stack_malloc_4)
COUNTED(__asan_stack_malloc_5)
COUNTED(__asan_stack_malloc_6)
COUNTED(__asan_stack_malloc_7)
COUNTED(__asan_stack_malloc_8)
COUNTED(__asan_stack_malloc_9)
COUNTED(__asan_stack_malloc_10)

void _grade_missing_return(void) { fault("missing-return", ""); }
void _grade_returned_local(void) { fault("returned-local", ""); }

void __asan_on_error(void) {
    const char *kind = __asan_get_report_description();
    fault(kind, __asan_get_report_access_type() ? "write" : "read");
}

void __ubsan_get_current_report_data(const char **kind, const char **message, const char **file, unsigned *line,
                                     unsigned *column, char **address);

void __ubsan_on_report(void) {
    const char *kind, *message, *file;
    unsigned line, column;
    char *address;
    __ubsan_get_current_report_data(&kind, &message, &file, &line, &column, &address);
    fault(kind, message);
}

#endif
