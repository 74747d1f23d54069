// What the parts that run steps offer each other.

#pragma once

#include "calls.h"
#include "harness.h"

#pragma GCC visibility push(hidden)

// values.c

extern _grade_stub *const *stubs;
/// It ends with one that has no name.
extern const struct _grade_class *classes;

void *allocate(size_t size);
bool is_collection(const _grade_value *value);
/// As it is now, for one that is tied to the submission's memory.
_grade_value *current(_grade_value *value);
bool are_equal(_grade_value *a, _grade_value *b);
/// Passes on a change to a collection's items.
void note_change(_grade_value *collection);
_grade_value *call(int stub, _grade_value **arguments);
_grade_value *get_field(_grade_value *object, const struct _grade_field *field);
void begin_step(void);
/// Runs what `_grade_after_call` has put off.
void finish_call(void);
/// Destroys what the step has made, unless it is to be kept.
void end_step(void);
void destroy_all(void);

// show.c

void put_value(_grade_value *value);
const char *decimal(_grade_integer integer);

#pragma GCC visibility pop
