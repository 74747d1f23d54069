// Steps' values: how they are made and read, and how long they last.

#include "values.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

_grade_stub *const *stubs;
const struct _grade_class *classes;

struct update {
    void (*run)(_grade_value *, void *);
    _grade_value *value;
    void *thing;
    struct update *earlier;
};

/// Values lie outside the heap, so that they are neither weighed nor taken for leaks.
static struct arena { char *next, *end; } arena, arena_before_step;
static struct _grade_duty *duties, *duties_before_step;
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

static void destroy_since(const struct _grade_duty *last_kept) {
    while (duties != last_kept) {
        struct _grade_duty duty = *duties;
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

void _grade_keep_step(void) { is_step_kept = true; }

int _grade_is_older(const _grade_value *value) { return value->step != step; }

struct _grade_duty *_grade_own(void (*finish)(void *), void *thing) {
    struct _grade_duty *duty = allocate(sizeof *duty);
    *duty = (struct _grade_duty){finish, thing, duties};
    return duties = duty;
}

_grade_value *_grade_new(enum _grade_kind kind) {
    _grade_value *value = allocate(sizeof *value);
    value->kind = kind;
    value->step = step;
    return value;
}

_grade_value *_grade_of_integer(enum _grade_kind kind, _grade_integer integer) {
    _grade_value *value = _grade_new(kind);
    value->integer = integer;
    return value;
}

_grade_value *_grade_of_double(double real) {
    _grade_value *value = _grade_new(_GRADE_FLOAT);
    value->real = real;
    return value;
}

/// The number that it prints as, so that `0.1f` is 0.1.
_grade_value *_grade_of_float(float real) {
    for (int digits = 1; digits < 9; digits++) {
        char text[32];
        snprintf(text, sizeof text, "%.*g", digits, real);
        if (strtof(text, NULL) == real) return _grade_of_double(strtod(text, NULL));
    }
    return _grade_of_double(real);
}

_grade_value *_grade_of_text(const char *text, _grade_size length) {
    _grade_value *value = _grade_new(_GRADE_TEXT);
    char *copy = allocate(length + 1);
    value->text = length > 0 ? memcpy(copy, text, length) : copy;
    value->count = length;
    return value;
}

_grade_value *_grade_of_items(enum _grade_kind kind, _grade_size count) {
    if (count > UINT32_MAX) _grade_unfit("it gave a list whose length is negative or far too large");
    _grade_value *value = _grade_new(kind);
    value->items = allocate(count * sizeof *value->items);
    value->count = count;
    return value;
}

_grade_value *_grade_of_object(int class_number, const void *object) {
    _grade_value *value = _grade_new(object ? _GRADE_OBJECT : _GRADE_NONE);
    value->class_number = (unsigned short)class_number;
    value->object = (void *)object;
    return value;
}

struct _grade_tie *_grade_tie_of(_grade_value *value) {
    if (value->tie) return value->tie;
    if (_grade_is_older(value)) _grade_keep_step();
    return value->tie = allocate(sizeof *value->tie);
}

void _grade_reply(const char *line) {
    discard_reply();
    put(line);
    send_reply();
    abandon();
}

void _grade_unfit(const char *message) {
    send_raised("missing", "", message, &(struct trace){0});
    abandon();
}

void _grade_too_large(_grade_integer integer) {
    char message[128];
    snprintf(message, sizeof message, "%s does not fit the type that you gave it", decimal(integer));
    _grade_unfit(message);
}

static void expect(bool is_right, const _grade_value *value) {
    if (is_right) return;
    _grade_unfit(value->kind == _GRADE_NONE ? "this step uses `None`, or a null pointer, where a value is needed"
                                            : "this step passes a value that does not fit the type that you gave it");
}

bool is_collection(const _grade_value *value) { return value->kind >= _GRADE_LIST && value->kind <= _GRADE_DICT; }

_grade_integer _grade_to_integer(_grade_value *value) {
    expect(value->kind == _GRADE_INT || value->kind == _GRADE_BOOL, value);
    return value->integer;
}

double _grade_to_double(_grade_value *value) {
    return value->kind == _GRADE_FLOAT ? value->real : (double)_grade_to_integer(value);
}

char _grade_to_char(_grade_value *value) {
    expect(value->kind == _GRADE_TEXT && value->count == 1, value);
    return value->text[0];
}

_grade_size _grade_length(_grade_value *value) {
    expect(value->kind == _GRADE_TEXT || is_collection(value), value);
    return value->count;
}

_grade_value *_grade_item(_grade_value *collection, _grade_size position) {
    expect(is_collection(collection) && position < collection->count, collection);
    return current(collection->items[position]);
}

void *_grade_to_object(_grade_value *value) {
    expect(value->kind == _GRADE_OBJECT, value);
    return value->object;
}

_grade_value *_grade_widths(_grade_value *rows) {
    _grade_value *widths = _grade_of_items(_GRADE_LIST, rows->count);
    for (size_t at = 0; at < rows->count; at++) {
        widths->items[at] = _grade_of_integer(_GRADE_INT, _grade_length(_grade_item(rows, at)));
    }
    return widths;
}

_grade_value *_grade_width(_grade_value *rows) {
    _grade_value *widths = _grade_widths(rows);
    for (size_t at = 1; at < widths->count; at++) {
        if (!are_equal(widths->items[0], widths->items[at]))
            _grade_unfit("these rows differ in length, so one width will not do");
    }
    return widths->count > 0 ? widths->items[0] : _grade_of_integer(_GRADE_INT, 0);
}

void *_grade_lend(_grade_size bytes) { return lend(bytes); }

char *_grade_lend_text(_grade_value *value) {
    expect(value->kind == _GRADE_TEXT, value);
    return memcpy(lend(value->count + 1), value->text, value->count);
}

void _grade_hold(const void *block) { hold(block); }

void _grade_release(_grade_value *value) {
    if (value->kind == _GRADE_OBJECT) release(value->object);
}

_grade_value *call(int stub, _grade_value **arguments) {
    _grade_value *result = stubs[stub](arguments);
    finish_call();
    return result;
}

_grade_value *get_field(_grade_value *object, const struct _grade_field *field) {
    _grade_value *value = call(field->getter, &object);
    if (is_collection(value) && !value->tie)
        *_grade_tie_of(value) = (struct _grade_tie){.owner = object, .field = field};
    return value;
}

_grade_value *_grade_set_field(_grade_value *object, int position, _grade_value *value) {
    stubs[classes[object->class_number].fields[position].setter]((_grade_value *[]){object, value});
    return object;
}

_grade_value *current(_grade_value *value) {
    const struct _grade_tie *tie = value->tie;
    if (value->kind == _GRADE_ITEM) return _grade_item(current(tie->owner), value->count);
    // One that this step has read is fresh enough.
    if (!tie || !is_collection(value) || !_grade_is_older(value)) return value;
    return tie->read ? tie->read(tie->place) : get_field(current(tie->owner), tie->field);
}

bool are_equal(_grade_value *a, _grade_value *b) {
    if (a->kind != b->kind) return false;
    if (a->kind == _GRADE_TEXT) return a->count == b->count && memcmp(a->text, b->text, a->count) == 0;
    if (!is_collection(a)) return a->integer == b->integer;
    bool is_same = a->count == b->count;
    for (size_t at = 0; is_same && at < a->count; at++) is_same = are_equal(a->items[at], b->items[at]);
    return is_same;
}

void note_change(_grade_value *collection) {
    const struct _grade_tie *tie = collection->tie;
    if (_grade_is_older(collection)) _grade_keep_step();
    if (tie && tie->write) tie->write(tie->place, collection);
    if (tie && tie->field) stubs[tie->field->setter]((_grade_value *[]){current(tie->owner), collection});
}

void _grade_replace(_grade_value *value, _grade_value *replacement) {
    if (is_collection(value) && is_collection(replacement)) {
        if (are_equal(value, replacement)) return;
        value->items = replacement->items;
        value->count = replacement->count;
        note_change(value);
    } else {
        if (_grade_is_older(value)) _grade_keep_step();
        unsigned made_by = value->step;
        *value = *replacement;
        value->step = made_by;
        if (value->kind == _GRADE_OBJECT) hold(value->object);
    }
}

int _grade_is_shared(_grade_value *value) {
    if (_grade_is_older(value) || value->tie || value->kind == _GRADE_OBJECT) return true;
    for (size_t at = 0; is_collection(value) && at < value->count; at++) {
        if (_grade_is_shared(value->items[at])) return true;
    }
    return false;
}

void _grade_after_call(void (*run)(_grade_value *, void *), _grade_value *value, void *thing) {
    if (!_grade_is_shared(value)) return;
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
