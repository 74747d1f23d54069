// Fails the reading of a `bool` that was never set, unless it is only being copied.

#include "harness.h"

#include <string.h>

#if SANITIZED

/// What the compiler tells the sanitiser of a load. Its columns start at 1.
struct load {
    const char *path;
    unsigned line, column;
};

/// A row of the table that `copies.rs` writes. The last has no file.
struct copy {
    const char *file;
    unsigned first_line, first_column, last_line, last_column;
};

static bool is_within(const struct load *load, const struct copy *copy) {
    if (load->line < copy->first_line || load->line > copy->last_line) return false;
    if (load->line == copy->first_line && load->column < copy->first_column) return false;
    return load->line < copy->last_line || load->column <= copy->last_column;
}

static bool is_a_copy(const struct load *load) {
    const char *file = basename(load->path);
    // These parts of the standard library copy and swap whatever they are given.
    bool is_a_carrier = strcmp(file, "stl_pair.h") == 0 || strcmp(file, "tuple") == 0 || strcmp(file, "move.h") == 0;
    if (load->path[0] == '/' && is_a_carrier) return true;
    for (const struct copy *copy = their_symbol("_grade_copies"); copy && copy->file; copy++) {
        if (strcmp(copy->file, file) == 0 && is_within(load, copy)) return true;
    }
    return false;
}

/// Takes the place of the sanitiser's.
void __ubsan_handle_load_invalid_value(struct load *load, uintptr_t value) {
    bool is_unset = value == LOCAL_JUNK || value == HEAP_JUNK;
    if (load->path && !is_a_copy(load)) fault(is_unset ? "invalid-bool-load" : "garbled-bool", "");
    // So that it is looked up only once.
    load->path = NULL;
}

#endif
