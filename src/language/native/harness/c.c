// What C has in place of `cpp.cpp`.

#include "harness.h"

const bool has_destructors = false;

void prepare_streams(void) {}

void flush_streams(void) {}

void catch_all(void (*action)(void *), void *argument) { action(argument); }
