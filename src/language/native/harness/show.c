// Writes a value as the grader's `value/wire.rs` reads it.

#include "values.h"

#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/// The grader reads nothing that is nested much further.
enum { MAX_DEPTH = 50 };

/// The objects on the way to the one that is being written.
struct path {
    const _grade_value *object;
    const struct path *outer;
    int depth;
};

static void put_within(_grade_value *value, const struct path *path);

const char *decimal(_grade_integer integer) {
    static char text[48];
    char *start = text + sizeof text - 1;
    for (_grade_integer left = integer; left != 0 || *start == 0; left /= 10) {
        *--start = (char)('0' + (left < 0 ? -(left % 10) : left % 10));
    }
    if (integer < 0) *--start = '-';
    return start;
}

static void put_integer(_grade_integer integer) {
    const _grade_integer exact = 1LL << 53;
    if (integer > -exact && integer < exact) {
        put(decimal(integer));
        return;
    }
    __uint128_t size = integer < 0 ? -(__uint128_t)integer : (__uint128_t)integer;
    put_format("[\"int\",\"%s%lx%016lx\"]", integer < 0 ? "-" : "", (unsigned long)(size >> 64), (unsigned long)size);
}

static void put_real(double real) {
    // The submission may have chosen a locale with decimal commas.
    locale_t theirs = uselocale(newlocale(LC_ALL_MASK, "C", NULL));
    if (isnan(real)) put("[\"float\",\"nan\"]");
    else put_format("[\"float\",\"%.17g\"]", real);
    uselocale(theirs);
}

/// The nodes that have been found, in order, and a hash table of their positions counted from 1.
struct rows {
    _grade_value **nodes;
    size_t *table;
    size_t count, room;
};

static size_t *slot_of(const struct rows *rows, const void *object) {
    size_t at = ((uintptr_t)object * 0x9e3779b97f4a7c15u >> 32) % (2 * rows->room);
    while (rows->table[at] != 0 && rows->nodes[rows->table[at] - 1]->object != object) at = (at + 1) % (2 * rows->room);
    return &rows->table[at];
}

static size_t row_of(struct rows *rows, _grade_value *node) {
    if (rows->count == rows->room) {
        struct rows full = *rows;
        size_t room = 4 * full.room + 16;
        *rows = (struct rows){allocate(room * sizeof *rows->nodes), allocate(2 * room * sizeof *rows->table), 0, room};
        for (size_t at = 0; at < full.count; at++) row_of(rows, full.nodes[at]);
    }
    size_t *slot = slot_of(rows, node->object);
    if (*slot == 0) {
        rows->nodes[rows->count++] = node;
        *slot = rows->count;
    }
    return *slot - 1;
}

static void put_nodes(_grade_value *first, const struct _grade_class *class, const struct path *path) {
    put_format("[\"nodes\",\"%s\",[\"list\"", class->name);
    for (int field = 0; field < class->field_count; field++) put_format(",\"%s\"", class->fields[field].name);
    put("]");
    struct rows rows = {0};
    row_of(&rows, first);
    for (size_t row = 0; row < rows.count; row++) {
        for (int field = 0; field < class->field_count; field++) {
            _grade_value *cell = get_field(rows.nodes[row], &class->fields[field]);
            put(",");
            if (field > 0 && cell->kind == _GRADE_OBJECT) put(decimal((_grade_integer)row_of(&rows, cell)));
            else put_within(cell, path);
        }
    }
    put("]");
}

static void put_object(_grade_value *object, const struct path *outer) {
    const struct _grade_class *class = &classes[object->class_number];
    struct path path = {object, outer, outer ? outer->depth + 1 : 0};
    bool is_opaque = class->field_count == 0 || path.depth > MAX_DEPTH;
    for (const struct path *at = outer; at; at = at->outer) {
        is_opaque |= at->object->object == object->object && at->object->class_number == object->class_number;
    }
    if (is_opaque) {
        put_format("[\"other\",\"%s(...)\"]", class->name);
    } else if (class->node_maker >= 0) {
        put_nodes(object, class, &path);
    } else {
        put_format("[\"object\",\"%s\"", class->name);
        for (int field = 0; field < class->field_count; field++) {
            put_format(",\"%s\",", class->fields[field].name);
            put_within(get_field(object, &class->fields[field]), &path);
        }
        put("]");
    }
}

static void put_items(_grade_value *collection, const struct path *path) {
    static const char *const tags[] = {"[\"list\"", "[\"tuple\"", "[\"set\"", "[\"dict\""};
    put(tags[collection->kind - _GRADE_LIST]);
    for (size_t at = 0; at < collection->count; at++) {
        _grade_value *item = collection->items[at];
        put(",");
        if (collection->kind == _GRADE_DICT) {
            put_within(item->items[0], path);
            put(",");
            item = item->items[1];
        }
        put_within(item, path);
    }
    put("]");
}

static void put_within(_grade_value *value, const struct path *path) {
    value = current(value);
    switch (value->kind) {
    case _GRADE_NONE: put("null"); break;
    case _GRADE_BOOL: put(value->integer ? "true" : "false"); break;
    case _GRADE_INT: put_integer(value->integer); break;
    case _GRADE_FLOAT: put_real(value->real); break;
    case _GRADE_TEXT: put_text(value->text, value->count); break;
    case _GRADE_OBJECT: put_object(value, path); break;
    default: put_items(value, path);
    }
}

void put_value(_grade_value *value) { put_within(value, NULL); }
