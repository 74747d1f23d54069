// What C has in place of `cpp.cpp` and `calls.hpp`.
//
// The submission's memory is touched only through `memcpy` and its like, which the sanitisers watch.

#include "values.h"

#include <stdlib.h>
#include <string.h>

const bool has_destructors = false;

void prepare_streams(void) {}

void flush_streams(void) {}

void catch_all(void (*action)(void *), void *argument) { action(argument); }

union number {
    int8_t i8;
    int16_t i16;
    int32_t i32;
    int64_t i64;
    _grade_integer i128;
    float single;
    double real;
    long double extended;
};

static _grade_integer integer_in(union number number, struct _grade_layout layout) {
    size_t size = layout.size;
    _grade_integer integer = size == 1   ? number.i8
                             : size == 2 ? number.i16
                             : size == 4 ? number.i32
                             : size == 8 ? number.i64
                                         : number.i128;
    bool has_wrapped = layout.form == _GRADE_UNSIGNED && integer < 0 && size < sizeof integer;
    return has_wrapped ? integer + ((_grade_integer)1 << (8 * size)) : integer;
}

static union number number_of(_grade_value *value, struct _grade_layout layout) {
    size_t size = layout.size;
    if (layout.form == _GRADE_REAL) {
        double real = _grade_to_double(value);
        if (size == sizeof(float)) return (union number){.single = (float)real};
        return size == sizeof(double) ? (union number){.real = real} : (union number){.extended = real};
    }
    _grade_integer integer = _grade_to_integer(value);
    union number number = {.i128 = integer};
    if (size == 1) number.i8 = (int8_t)integer;
    if (size == 2) number.i16 = (int16_t)integer;
    if (size == 4) number.i32 = (int32_t)integer;
    if (size == 8) number.i64 = (int64_t)integer;
    if (integer_in(number, layout) != integer) _grade_too_large(integer);
    return number;
}

static void *pointer_at(const void *place) {
    void *pointer;
    memcpy(&pointer, place, sizeof pointer);
    return pointer;
}

static void put_pointer(const void *place, const void *pointer) { memcpy((void *)place, &pointer, sizeof pointer); }

static void follow_handle(_grade_value *value, void *handle) {
    _grade_replace(value, _grade_of_object(((_grade_value *)handle)->class_number, ((_grade_value *)handle)->object));
}

void _grade_put(const void *place, struct _grade_layout layout, _grade_value *value) {
    bool is_null = value->kind == _GRADE_NONE;
    switch (layout.form) {
    case _GRADE_CHAR: memset((void *)place, _grade_to_char(value), 1); break;
    case _GRADE_CHAR_ARRAY:
        if (_grade_length(value) >= layout.size) _grade_unfit("this text does not fit the array that you gave it");
        memcpy((void *)place, value->text, value->count + 1);
        break;
    case _GRADE_CHAR_POINTER: put_pointer(place, is_null ? NULL : _grade_lend_text(value)); break;
    case _GRADE_STRUCT: memmove((void *)place, _grade_to_object(value), layout.size); break;
    case _GRADE_POINTER: put_pointer(place, is_null ? NULL : _grade_to_object(value)); break;
    case _GRADE_HANDLE: {
        _grade_value *handle = _grade_of_object(layout.detail, is_null ? NULL : _grade_to_object(value));
        put_pointer(place, &handle->object);
        _grade_after_call(follow_handle, value, handle);
        break;
    }
    default: {
        union number number = number_of(value, layout);
        memcpy((void *)place, &number, layout.size);
    }
    }
}

static _grade_value *get_number(const void *place, struct _grade_layout layout) {
    union number number = {0};
    memcpy(&number, place, layout.size);
    if (layout.form == _GRADE_REAL) {
        if (layout.size == sizeof(float)) return _grade_of_float(number.single);
        return _grade_of_double(layout.size == sizeof(double) ? number.real : (double)number.extended);
    }
    _grade_integer integer = integer_in(number, layout);
    // The junk in a `bool` that was never set must not pass for true.
    bool is_unset = SANITIZED && layout.size == 1 && (integer == LOCAL_JUNK || integer == HEAP_JUNK);
    return layout.detail && !is_unset ? _grade_of_integer(_GRADE_BOOL, integer != 0)
                                      : _grade_of_integer(_GRADE_INT, integer);
}

_grade_value *_grade_get(const void *place, struct _grade_layout layout) {
    switch (layout.form) {
    case _GRADE_CHAR: return _grade_of_text(place, 1);
    case _GRADE_CHAR_ARRAY: return _grade_of_text(place, strnlen(place, layout.size));
    case _GRADE_CHAR_POINTER: {
        const char *text = pointer_at(place);
        hold(text);
        return text ? _grade_of_text(text, strlen(text)) : _grade_new(_GRADE_NONE);
    }
    case _GRADE_STRUCT: return _grade_of_object(layout.detail, place);
    case _GRADE_POINTER: return _grade_of_object(layout.detail, pointer_at(place));
    case _GRADE_HANDLE: return _grade_of_object(layout.detail, pointer_at(pointer_at(place)));
    default: return get_number(place, layout);
    }
}

_grade_value *_grade_get_result(const void *place, struct _grade_layout layout) {
    return _grade_get(layout.form == _GRADE_STRUCT ? memcpy(lend(layout.size), place, layout.size) : place, layout);
}

_grade_value *_grade_get_back(const void *place, struct _grade_layout layout, _grade_value *item) {
    if (layout.form != _GRADE_STRUCT) return _grade_get(place, layout);
    memmove(item->object, place, layout.size);
    return item;
}

_grade_size _grade_make_room(const void *place, int is_array, _grade_size size, _grade_size item_size,
                             _grade_value *list) {
    size_t count = list->kind == _GRADE_NONE ? 0 : _grade_length(list);
    if (!is_array) put_pointer(place, list->kind == _GRADE_NONE ? NULL : lend(count * item_size));
    else if (count * item_size > size) _grade_unfit("this list does not fit the array that you gave it");
    return count;
}

_grade_value *_grade_new_struct(int class_number, _grade_size size) {
    void *object = calloc(1, size);
    if (!object) out_of_memory();
    return _grade_of_object(class_number, object);
}

int _grade_point(const void *place, _grade_size size, _grade_value *value) {
    put_pointer(place, value->kind == _GRADE_NONE ? NULL : lend(size));
    return value->kind != _GRADE_NONE;
}

void _grade_demand_definition(const void *function, const char *complaint) {
    struct span theirs = submission_span();
    if ((uintptr_t)function < theirs.start || (uintptr_t)function >= theirs.end) _grade_unfit(complaint);
}
