// What the parts that run steps offer each other.

#pragma once

#include "calls.h"
#include "harness.h"

#pragma GCC visibility push(hidden)

// values.c

extern grade_stub *const *stubs;
/// It ends with one that has no name.
extern const struct grade_class *classes;

void *allocate(size_t size);
bool is_collection(const grade_value *value);
/// As it is now, for one that is tied to the submission's memory.
grade_value *current(grade_value *value);
bool are_equal(grade_value *a, grade_value *b);
/// Passes on a change to a collection's items.
void note_change(grade_value *collection);
grade_value *call(int stub, grade_value **arguments);
grade_value *get_field(grade_value *object, const struct grade_field *field);
void begin_step(void);
/// Runs what `grade_after_call` has put off.
void finish_call(void);
/// Destroys what the step has made, unless it is to be kept.
void end_step(void);
void destroy_all(void);

// show.c

void put_value(grade_value *value);
const char *decimal(grade_integer integer);

#pragma GCC visibility pop
