// Answers one request, which the grader's `language/protocol.rs` describes. Globals never see a second.

#include "harness.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum { THREAD_STACK_BYTES = 8 << 20, USED_STACK_BYTES = 16 << 10 };

static enum { RUNNING_STEPS, IN_MAIN, PAST_MAIN } stage;
static bool finds_leaks;
static const char *stack_top;

/// It runs after the submission's own handlers and destructors.
static void at_exit(int status, void *unused) {
    (void)unused;
    check_memory();
    if (stage == RUNNING_STEPS) {
        char message[16];
        snprintf(message, sizeof message, "%d", status);
        struct trace trace = trace_from(NULL);
        send_raised("exit", "", message, &trace);
    } else if (finds_leaks && (stage == PAST_MAIN || status == 0)) {
        // A program that gives up need not tidy up, and `exit` runs no local's destructor.
        bool is_cut_short = stage == IN_MAIN && has_destructors;
        struct span stack = {(uintptr_t)__builtin_frame_address(0), is_cut_short ? (uintptr_t)stack_top : 0};
        report_leaks(stack, is_cut_short);
    }
}

/// Otherwise each would get a stack as large as the main thread's.
static void shrink_thread_stacks(void) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, THREAD_STACK_BYTES);
    pthread_setattr_default_np(&attributes);
    pthread_attr_destroy(&attributes);
}

static void *load(const char *path) {
    void *submission = dlopen(path, RTLD_LAZY);
    if (!submission) {
        const char *reason = dlerror();
        // Its globals do not fit.
        if (strstr(reason, "map ")) out_of_memory();
        fault("unloadable", reason);
    }
    check_memory();
    return submission;
}

void *their_symbol(const char *name) {
    // Its globals may still be being made, so `load` may not have returned.
    void *submission = dlopen(SUBMISSION, RTLD_LAZY | RTLD_NOLOAD);
    return submission ? dlsym(submission, name) : NULL;
}

/// A variable that is never set then starts as in any new process, and not with what the server left behind.
static __attribute__((noinline)) void clear_stack(void) {
    char used[USED_STACK_BYTES];
    explicit_bzero(used, sizeof used);
}

static void run_program(void *submission, int count, char **arguments) {
    int (*their_main)(int, char **, char **) = dlsym(submission, "main");
    if (!their_main) fault("no-main", "");
    arguments[0] = "./main";
    clear_stack();
    int status = their_main(count, arguments, environ);
    stage = PAST_MAIN;
    exit(dlsym(submission, "_grade_main_is_void") ? 0 : status);
}

int grade_serve(int count, char **arguments) {
    stack_top = __builtin_frame_address(0);
    struct rlimit stack;
    getrlimit(RLIMIT_STACK, &stack);
    struct statvfs disk;
    if (statvfs(".", &disk) == 0 && disk.f_flag & ST_NOEXEC) {
        fputs("the temporary folder is mounted noexec, so set TMPDIR to another\n", stderr);
        return 1;
    }
    shrink_thread_stacks();
    if (count > 1 && strcmp(arguments[count - 1], "--fork-server") == 0) {
        arguments[--count] = NULL;
        fork_on_demand();
    }
    watch_faults(stack_top, stack.rlim_cur);
    if (!ring()) return 0;

    char *request = read_request();
    finds_leaks = strstr(request, "\nleaks\n");
    char *header = strsep(&request, "\n");
    stage = strcmp(strsep(&header, " "), "program") == 0 ? IN_MAIN : RUNNING_STEPS;
    unsigned seed = (unsigned)strtoul(strsep(&header, " "), NULL, 10);
    restart_chance(seed);
    watch_memory(strtoull(getenv("GRADE_MEMORY_MB"), NULL, 10) << 20);
    if (finds_leaks) watch_leaks();
    watch_input(strcmp(header, "true") == 0);
    if (strstr(request, "\nweigh\n")) {
        // This makes their buffers, so that a late first use is not taken for growth.
        setvbuf(stdin, NULL, _IOFBF, 0);
        setvbuf(stdout, NULL, _IOFBF, 0);
    }
    on_exit(at_exit, NULL);

    // A global's constructor may read input, and the grader's check that a program loads gives none.
    void *submission = stage == IN_MAIN || strcmp(getenv("GRADE_HAS_STUBS"), "true") == 0 ? load(SUBMISSION) : NULL;
    if (stage == IN_MAIN) run_program(submission, count, arguments);
    put("\"loaded\"");
    send_reply();
    run_steps(submission, request, seed);
    ring();
    _exit(0);
}
