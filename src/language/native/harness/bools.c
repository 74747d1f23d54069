// Fails the reading of a `bool` that was never set.

#include "harness.h"

#if SANITIZED

/// Takes the place of the sanitiser's.
void __ubsan_handle_load_invalid_value(void *load, uintptr_t value) {
    (void)load;
    fault(value == LOCAL_JUNK || value == HEAP_JUNK ? "invalid-bool-load" : "garbled-bool", "");
}

#endif
