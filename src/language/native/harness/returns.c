// Finds the use of a result that a C function never returned. `returns.rs` has the submission call these.

#include "values.h"

#include <string.h>

static _Thread_local struct _grade_ending latest;

void _grade_note_ending(const struct _grade_ending *ending) { latest = *ending; }

/// A return address may belong to the next line.
const void *_grade_here(void) { return (const char *)__builtin_return_address(0) - 1; }

const void *_grade_place_of_ending(const void *function) { return latest.function == function ? latest.place : NULL; }

void _grade_check_ending(const void *function) {
    const void *place = _grade_place_of_ending(function);
    if (!place) return;
    struct trace trace = trace_from(__builtin_return_address(0));
    if (trace.count < MAX_FRAMES) trace.count++;
    memmove(trace.frames + 1, trace.frames, (trace.count - 1) * sizeof *trace.frames);
    trace.frames[0] = (uintptr_t)place - submission_span().start;
    send_raised("slip", "missing-return", "", &trace);
    abandon();
}
