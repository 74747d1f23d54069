// Steps' values: how they are made and read, and how long they last.

#include "values.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

grade_stub *const *stubs;
const struct grade_class *classes;

struct update {
    void (*run)(grade_value *, void *);
    grade_value *value;
    void *thing;
    struct update *earlier;
};

/// Values lie outside the heap, so that they are neither weighed nor taken for leaks.
static struct arena { char *next, *end; } arena, arena_before_step;
static struct grade_duty *duties, *duties_before_step;
static struct update *updates;
static unsigned step;
static bool is_step_kept;

void *allocate(size_t size) {
    size = (size + 7) & ~(size_t)7;
    if (size > (size_t)(arena.end - arena.next)) {
        struct region more = {0};
        arena.next = extend(&more, size + (1 << 18));
        arena.end = more.start + more.room;
        // What the step has made before this is given up for lost.
        arena_before_step = arena;
    }
    arena.next += size;
    return memset(arena.next - size, 0, size);
}

void begin_step(void) {
    step++;
    is_step_kept = false;
    arena_before_step = arena;
    duties_before_step = duties;
}

static void destroy_since(const struct grade_duty *last_kept) {
    while (duties != last_kept) {
        struct grade_duty duty = *duties;
        duties = duty.earlier;
        if (duty.finish) duty.finish(duty.thing);
    }
}

void end_step(void) {
    if (is_step_kept) return;
    destroy_since(duties_before_step);
    arena = arena_before_step;
}

void destroy_all(void) { destroy_since(NULL); }

void grade_keep_step(void) { is_step_kept = true; }

int grade_is_older(const grade_value *value) { return value->step != step; }

struct grade_duty *grade_own(void (*finish)(void *), void *thing) {
    struct grade_duty *duty = allocate(sizeof *duty);
    *duty = (struct grade_duty){finish, thing, duties};
    return duties = duty;
}

grade_value *grade_new(enum grade_kind kind) {
    grade_value *value = allocate(sizeof *value);
    value->kind = kind;
    value->step = step;
    return value;
}

grade_value *grade_of_integer(enum grade_kind kind, grade_integer integer) {
    grade_value *value = grade_new(kind);
    value->integer = integer;
    return value;
}

grade_value *grade_of_double(double real) {
    grade_value *value = grade_new(GRADE_FLOAT);
    value->real = real;
    return value;
}

/// The number that it prints as, so that `0.1f` is 0.1.
grade_value *grade_of_float(float real) {
    for (int digits = 1; digits < 9; digits++) {
        char text[32];
        snprintf(text, sizeof text, "%.*g", digits, real);
        if (strtof(text, NULL) == real) return grade_of_double(strtod(text, NULL));
    }
    return grade_of_double(real);
}

grade_value *grade_of_text(const char *text, grade_size length) {
    grade_value *value = grade_new(GRADE_TEXT);
    char *copy = allocate(length + 1);
    value->text = length > 0 ? memcpy(copy, text, length) : copy;
    value->count = length;
    return value;
}

grade_value *grade_of_items(enum grade_kind kind, grade_size count) {
    if (count > UINT32_MAX) grade_unfit("it gave a list whose length is negative or far too large");
    grade_value *value = grade_new(kind);
    value->items = allocate(count * sizeof *value->items);
    value->count = count;
    return value;
}

grade_value *grade_of_object(int class_number, const void *object) {
    grade_value *value = grade_new(object ? GRADE_OBJECT : GRADE_NONE);
    value->class_number = (unsigned short)class_number;
    value->object = (void *)object;
    return value;
}

struct grade_tie *grade_tie_of(grade_value *value) {
    if (value->tie) return value->tie;
    if (grade_is_older(value)) grade_keep_step();
    return value->tie = allocate(sizeof *value->tie);
}

void grade_reply(const char *line) {
    discard_reply();
    put(line);
    send_reply();
    abandon();
}

void grade_unfit(const char *message) {
    send_raised("missing", "", message, &(struct trace){0});
    abandon();
}

void grade_too_large(grade_integer integer) {
    char message[128];
    snprintf(message, sizeof message, "%s does not fit the type that you gave it", decimal(integer));
    grade_unfit(message);
}

static void expect(bool is_right, const grade_value *value) {
    if (is_right) return;
    grade_unfit(value->kind == GRADE_NONE ? "this step uses `None`, or a null pointer, where a value is needed"
                                          : "this step passes a value that does not fit the type that you gave it");
}

bool is_collection(const grade_value *value) { return value->kind >= GRADE_LIST && value->kind <= GRADE_DICT; }

grade_integer grade_to_integer(grade_value *value) {
    expect(value->kind == GRADE_INT || value->kind == GRADE_BOOL, value);
    return value->integer;
}

double grade_to_double(grade_value *value) {
    return value->kind == GRADE_FLOAT ? value->real : (double)grade_to_integer(value);
}

char grade_to_char(grade_value *value) {
    expect(value->kind == GRADE_TEXT && value->count == 1, value);
    return value->text[0];
}

grade_size grade_length(grade_value *value) {
    expect(value->kind == GRADE_TEXT || is_collection(value), value);
    return value->count;
}

grade_value *grade_item(grade_value *collection, grade_size position) {
    expect(is_collection(collection) && position < collection->count, collection);
    return current(collection->items[position]);
}

void *grade_to_object(grade_value *value) {
    expect(value->kind == GRADE_OBJECT, value);
    return value->object;
}

grade_value *grade_widths(grade_value *rows) {
    grade_value *widths = grade_of_items(GRADE_LIST, rows->count);
    for (size_t at = 0; at < rows->count; at++) {
        widths->items[at] = grade_of_integer(GRADE_INT, grade_length(grade_item(rows, at)));
    }
    return widths;
}

grade_value *grade_width(grade_value *rows) {
    grade_value *widths = grade_widths(rows);
    for (size_t at = 1; at < widths->count; at++) {
        if (!are_equal(widths->items[0], widths->items[at]))
            grade_unfit("these rows differ in length, so one width will not do");
    }
    return widths->count > 0 ? widths->items[0] : grade_of_integer(GRADE_INT, 0);
}

void *grade_lend(grade_size bytes) { return lend(bytes); }

char *grade_lend_text(grade_value *value) {
    expect(value->kind == GRADE_TEXT, value);
    return memcpy(lend(value->count + 1), value->text, value->count);
}

void grade_hold(const void *block) { hold(block); }

void grade_release(grade_value *value) {
    if (value->kind == GRADE_OBJECT) release(value->object);
}

grade_value *call(int stub, grade_value **arguments) {
    grade_value *result = stubs[stub](arguments);
    finish_call();
    return result;
}

grade_value *get_field(grade_value *object, const struct grade_field *field) {
    grade_value *value = call(field->getter, &object);
    if (is_collection(value) && !value->tie) *grade_tie_of(value) = (struct grade_tie){.owner = object, .field = field};
    return value;
}

grade_value *grade_set_field(grade_value *object, int position, grade_value *value) {
    stubs[classes[object->class_number].fields[position].setter]((grade_value *[]){object, value});
    return object;
}

grade_value *current(grade_value *value) {
    const struct grade_tie *tie = value->tie;
    if (value->kind == GRADE_ITEM) return grade_item(current(tie->owner), value->count);
    // One that this step has read is fresh enough.
    if (!tie || !is_collection(value) || !grade_is_older(value)) return value;
    return tie->read ? tie->read(tie->place) : get_field(current(tie->owner), tie->field);
}

bool are_equal(grade_value *a, grade_value *b) {
    if (a->kind != b->kind) return false;
    if (a->kind == GRADE_TEXT) return a->count == b->count && memcmp(a->text, b->text, a->count) == 0;
    if (!is_collection(a)) return a->integer == b->integer;
    bool is_same = a->count == b->count;
    for (size_t at = 0; is_same && at < a->count; at++) is_same = are_equal(a->items[at], b->items[at]);
    return is_same;
}

void note_change(grade_value *collection) {
    const struct grade_tie *tie = collection->tie;
    if (grade_is_older(collection)) grade_keep_step();
    if (tie && tie->write) tie->write(tie->place, collection);
    if (tie && tie->field) stubs[tie->field->setter]((grade_value *[]){current(tie->owner), collection});
}

void grade_replace(grade_value *value, grade_value *replacement) {
    if (is_collection(value) && is_collection(replacement)) {
        if (are_equal(value, replacement)) return;
        value->items = replacement->items;
        value->count = replacement->count;
        note_change(value);
    } else {
        if (grade_is_older(value)) grade_keep_step();
        unsigned made_by = value->step;
        *value = *replacement;
        value->step = made_by;
        if (value->kind == GRADE_OBJECT) hold(value->object);
    }
}

int grade_is_shared(grade_value *value) {
    if (grade_is_older(value) || value->tie || value->kind == GRADE_OBJECT) return true;
    for (size_t at = 0; is_collection(value) && at < value->count; at++) {
        if (grade_is_shared(value->items[at])) return true;
    }
    return false;
}

void grade_after_call(void (*run)(grade_value *, void *), grade_value *value, void *thing) {
    if (!grade_is_shared(value)) return;
    struct update *update = allocate(sizeof *update);
    *update = (struct update){run, value, thing, updates};
    updates = update;
}

void finish_call(void) {
    while (updates) {
        struct update update = *updates;
        updates = update.earlier;
        update.run(update.value, update.thing);
    }
}
