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
    grade_integer i128;
    float single;
    double real;
    long double extended;
};

static grade_integer integer_in(union number number, struct grade_layout layout) {
    size_t size = layout.size;
    grade_integer integer = size == 1   ? number.i8
                            : size == 2 ? number.i16
                            : size == 4 ? number.i32
                            : size == 8 ? number.i64
                                        : number.i128;
    bool has_wrapped = layout.form == GRADE_UNSIGNED && integer < 0 && size < sizeof integer;
    return has_wrapped ? integer + ((grade_integer)1 << (8 * size)) : integer;
}

static union number number_of(grade_value *value, struct grade_layout layout) {
    size_t size = layout.size;
    if (layout.form == GRADE_REAL) {
        double real = grade_to_double(value);
        if (size == sizeof(float)) return (union number){.single = (float)real};
        return size == sizeof(double) ? (union number){.real = real} : (union number){.extended = real};
    }
    grade_integer integer = grade_to_integer(value);
    union number number = {.i128 = integer};
    if (size == 1) number.i8 = (int8_t)integer;
    if (size == 2) number.i16 = (int16_t)integer;
    if (size == 4) number.i32 = (int32_t)integer;
    if (size == 8) number.i64 = (int64_t)integer;
    if (integer_in(number, layout) != integer) grade_too_large(integer);
    return number;
}

static void *pointer_at(const void *place) {
    void *pointer;
    memcpy(&pointer, place, sizeof pointer);
    return pointer;
}

static void put_pointer(const void *place, const void *pointer) { memcpy((void *)place, &pointer, sizeof pointer); }

static void follow_handle(grade_value *value, void *handle) {
    grade_replace(value, grade_of_object(((grade_value *)handle)->class_number, ((grade_value *)handle)->object));
}

void grade_put(const void *place, struct grade_layout layout, grade_value *value) {
    bool is_null = value->kind == GRADE_NONE;
    switch (layout.form) {
    case GRADE_CHAR: memset((void *)place, grade_to_char(value), 1); break;
    case GRADE_CHAR_ARRAY:
        if (grade_length(value) >= layout.size) grade_unfit("this text does not fit the array that you gave it");
        memcpy((void *)place, value->text, value->count + 1);
        break;
    case GRADE_CHAR_POINTER: put_pointer(place, is_null ? NULL : grade_lend_text(value)); break;
    case GRADE_STRUCT: memmove((void *)place, grade_to_object(value), layout.size); break;
    case GRADE_POINTER: put_pointer(place, is_null ? NULL : grade_to_object(value)); break;
    case GRADE_HANDLE: {
        grade_value *handle = grade_of_object(layout.detail, is_null ? NULL : grade_to_object(value));
        put_pointer(place, &handle->object);
        grade_after_call(follow_handle, value, handle);
        break;
    }
    default: {
        union number number = number_of(value, layout);
        memcpy((void *)place, &number, layout.size);
    }
    }
}

static grade_value *get_number(const void *place, struct grade_layout layout) {
    union number number = {0};
    memcpy(&number, place, layout.size);
    if (layout.form == GRADE_REAL) {
        if (layout.size == sizeof(float)) return grade_of_float(number.single);
        return grade_of_double(layout.size == sizeof(double) ? number.real : (double)number.extended);
    }
    grade_integer integer = integer_in(number, layout);
    return layout.detail ? grade_of_integer(GRADE_BOOL, integer != 0) : grade_of_integer(GRADE_INT, integer);
}

grade_value *grade_get(const void *place, struct grade_layout layout) {
    switch (layout.form) {
    case GRADE_CHAR: return grade_of_text(place, 1);
    case GRADE_CHAR_ARRAY: return grade_of_text(place, strnlen(place, layout.size));
    case GRADE_CHAR_POINTER: {
        const char *text = pointer_at(place);
        hold(text);
        return text ? grade_of_text(text, strlen(text)) : grade_new(GRADE_NONE);
    }
    case GRADE_STRUCT: return grade_of_object(layout.detail, place);
    case GRADE_POINTER: return grade_of_object(layout.detail, pointer_at(place));
    case GRADE_HANDLE: return grade_of_object(layout.detail, pointer_at(pointer_at(place)));
    default: return get_number(place, layout);
    }
}

grade_value *grade_get_result(const void *place, struct grade_layout layout) {
    return grade_get(layout.form == GRADE_STRUCT ? memcpy(lend(layout.size), place, layout.size) : place, layout);
}

grade_value *grade_get_back(const void *place, struct grade_layout layout, grade_value *item) {
    if (layout.form != GRADE_STRUCT) return grade_get(place, layout);
    memmove(item->object, place, layout.size);
    return item;
}

grade_size grade_make_room(const void *place, int is_array, grade_size size, grade_size item_size, grade_value *list) {
    size_t count = list->kind == GRADE_NONE ? 0 : grade_length(list);
    if (!is_array) put_pointer(place, list->kind == GRADE_NONE ? NULL : lend(count * item_size));
    else if (count * item_size > size) grade_unfit("this list does not fit the array that you gave it");
    return count;
}

grade_value *grade_new_struct(int class_number, grade_size size) {
    void *object = calloc(1, size);
    if (!object) out_of_memory();
    return grade_of_object(class_number, object);
}
