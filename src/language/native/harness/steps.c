// Reads and runs steps. The grader's `call/words.rs` describes them.

#include "values.h"

#include <dlfcn.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

/// Each holds values by their positions.
static struct region slots, results;
/// What is left of the line.
static char *words;
static unsigned first_seed;

static _grade_value **at_position(struct region *values, size_t position) {
    while (values->used <= position * sizeof(_grade_value *)) extend(values, sizeof(_grade_value *));
    return (_grade_value **)values->start + position;
}

static char *next_word(void) { return strsep(&words, " "); }

static size_t next_count(void) { return strtoul(next_word(), NULL, 10); }

static bool is(const char *word, const char *other) { return strcmp(word, other) == 0; }

static _grade_value *read_integer(const char *digits) {
    int sign = *digits == '-' ? -1 : 1;
    _grade_integer integer = 0;
    for (const char *at = digits + (sign < 0); *at; at++) integer = 10 * integer + sign * (*at - '0');
    return _grade_of_integer(_GRADE_INT, integer);
}

static _grade_value *read_text(char *word) {
    size_t length = from_hex(word + 1, word);
    return _grade_of_text(word, length);
}

static _grade_value *read_operand(const char *word);

static _grade_value *next_operand(void) { return read_operand(next_word()); }

static _grade_value *read_items(enum _grade_kind kind) {
    _grade_value *collection = _grade_of_items(kind, next_count());
    for (size_t at = 0; at < collection->count; at++) collection->items[at] = next_operand();
    return collection;
}

static _grade_value *read_nodes(void) {
    const char *name = next_word();
    const struct _grade_class *class = classes;
    while (!is(class->name, name)) class ++;
    _grade_value *cells = read_items(_GRADE_LIST);
    size_t width = (size_t) class->field_count;
    _grade_value *nodes = _grade_of_items(_GRADE_LIST, cells->count / width);
    for (size_t row = 0; row < nodes->count; row++) {
        nodes->items[row] = call(class->node_maker, (_grade_value *[]){NULL, cells->items[row * width]});
    }
    for (size_t row = 0; row < nodes->count; row++) {
        for (size_t link = 1; link < width; link++) {
            _grade_value *cell = cells->items[row * width + link];
            _grade_set_field(nodes->items[row], (int)link,
                             cell->kind == _GRADE_INT ? nodes->items[cell->integer] : cell);
        }
    }
    // Deleting the first might not delete the rest, which would then seem to have leaked.
    _grade_value *first = nodes->items[0];
    if (first->tie && first->tie->duty) first->tie->duty->finish = NULL;
    hold(first->object);
    return first;
}

static _grade_value *read_operand(const char *word) {
    if (is(word, "int")) return read_integer(next_word());
    if (is(word, "text")) return read_text(next_word());
    if (is(word, "slot") || is(word, "result")) {
        _grade_value *value = *at_position(is(word, "slot") ? &slots : &results, next_count());
        return value ? current(value) : _grade_new(_GRADE_NONE);
    }
    if (is(word, "float")) return _grade_of_double(strtod_l(next_word(), NULL, newlocale(LC_ALL_MASK, "C", NULL)));
    if (is(word, "true") || is(word, "false")) return _grade_of_integer(_GRADE_BOOL, is(word, "true"));
    if (is(word, "list")) return read_items(_GRADE_LIST);
    if (is(word, "tuple")) return read_items(_GRADE_TUPLE);
    if (is(word, "set")) return read_items(_GRADE_SET);
    if (is(word, "dict")) return read_items(_GRADE_DICT);
    if (is(word, "nodes")) return read_nodes();
    return _grade_new(_GRADE_NONE);
}

/// The bytes of a character after its first all start alike.
static _grade_value *characters_of(const _grade_value *text) {
    _grade_value *characters = _grade_of_items(_GRADE_LIST, text->count);
    characters->count = 0;
    for (size_t start = 0, end = 1; start < text->count; start = end++) {
        while (end < text->count && (text->text[end] & 0xc0) == 0x80) end++;
        characters->items[characters->count++] = _grade_of_text(text->text + start, end - start);
    }
    return characters;
}

static _grade_value *next_collection(void) {
    _grade_value *value = next_operand();
    _grade_length(value);
    return value->kind == _GRADE_TEXT ? characters_of(value) : value;
}

/// For a dict that lacks the key, it is the number of its items.
static size_t position_in(_grade_value *collection, _grade_value *key) {
    if (collection->kind == _GRADE_DICT) {
        size_t at = 0;
        while (at < collection->count && !are_equal(collection->items[at]->items[0], key)) at++;
        return at;
    }
    _grade_integer position = _grade_to_integer(key), count = (_grade_integer)collection->count;
    if (position < -count || position >= count) {
        _grade_reply(
            "{\"raised\":{\"cause\":\"accident\",\"kind\":\"IndexError\",\"types\":[\"IndexError\",\"LookupError\"],"
            "\"message\":\"there is no item at that index\"}}");
    }
    return (size_t)(position < 0 ? position + count : position);
}

static _grade_value *get_item(void) {
    _grade_value *collection = next_collection();
    size_t at = position_in(collection, next_operand());
    if (at == collection->count) {
        _grade_reply(
            "{\"raised\":{\"cause\":\"accident\",\"kind\":\"KeyError\",\"types\":[\"KeyError\",\"LookupError\"],"
            "\"message\":\"there is no such key\"}}");
    }
    _grade_value *item = _grade_item(collection, at);
    if (collection->kind == _GRADE_DICT) return _grade_item(item, 1);
    // One that lies within a vector moves whenever that grows.
    bool is_within = item->kind == _GRADE_OBJECT ? !item->tie : is_collection(item);
    if (!is_within || !collection->tie || !collection->tie->read) return item;
    _grade_value *place = _grade_new(_GRADE_ITEM);
    place->count = at;
    _grade_tie_of(place)->owner = collection;
    return place;
}

static _grade_value *set_item(void) {
    _grade_value *collection = next_collection(), *key = next_operand(), *item = next_operand();
    size_t at = position_in(collection, key);
    _grade_value *changed = _grade_of_items(collection->kind, collection->count + (at == collection->count));
    memcpy(changed->items, collection->items, collection->count * sizeof *changed->items);
    changed->items[at] = item;
    if (collection->kind == _GRADE_DICT) {
        changed->items[at] = _grade_of_items(_GRADE_TUPLE, 2);
        changed->items[at]->items[0] = key;
        changed->items[at]->items[1] = item;
    }
    collection->items = changed->items;
    collection->count = changed->count;
    note_change(collection);
    return _grade_new(_GRADE_NONE);
}

static _grade_value *to_list(void) {
    _grade_value *collection = next_collection(), *list = _grade_of_items(_GRADE_LIST, collection->count);
    for (size_t at = 0; at < list->count; at++) {
        list->items[at] = collection->kind == _GRADE_DICT ? collection->items[at]->items[0] : collection->items[at];
    }
    return list;
}

static const struct _grade_field *field_read_by(int getter) {
    for (const struct _grade_class *class = classes; class->name; class ++) {
        for (int at = 0; at < class->field_count; at++) {
            if (class->fields[at].getter == getter) return &class->fields[at];
        }
    }
    return NULL;
}

/// What a step passes or is given is its caller's to free.
static void hold_all(const _grade_value *value) {
    if (value->kind == _GRADE_OBJECT) hold(value->object);
    for (size_t at = 0; is_collection(value) && at < value->count; at++) hold_all(value->items[at]);
}

static _grade_value *enter(void) {
    int stub = (int)next_count();
    _grade_value *arguments = read_items(_GRADE_LIST);
    const struct _grade_field *field = field_read_by(stub);
    if (field) return get_field(arguments->items[0], field);
    for (size_t at = 1; at < arguments->count; at++) {
        if (!_grade_is_older(arguments->items[at])) hold_all(arguments->items[at]);
    }
    _grade_value *result = call(stub, arguments->items);
    hold_all(result);
    return result;
}

static _grade_value *operate(const char *word) {
    if (is(word, "entry")) return enter();
    if (is(word, "item")) return get_item();
    if (is(word, "set-item")) return set_item();
    if (is(word, "to-list")) return to_list();
    if (is(word, "len")) return _grade_of_integer(_GRADE_INT, (_grade_integer)next_collection()->count);
    if (is(word, "set-entry")) {
        int setter = field_read_by((int)next_count())->setter;
        _grade_value *owner = next_operand();
        return call(setter, (_grade_value *[]){owner, next_operand()});
    }
    if (is(word, "str")) {
        _grade_value *value = next_operand();
        if (value->kind == _GRADE_TEXT) return value;
        const char *digits = decimal(_grade_to_integer(value));
        return _grade_of_text(digits, strlen(digits));
    }
    return read_operand(word);
}

static void run_step(const char *fate) {
    size_t slot = is(fate, "keep") ? next_count() : 0;
    _grade_value *last = NULL;
    for (size_t position = 0; words; position++) {
        last = operate(next_word());
        *at_position(&results, position) = last;
    }
    if (is(fate, "keep")) {
        *at_position(&slots, slot) = last;
        _grade_keep_step();
    }
    if (is(fate, "show")) {
        put("{\"value\":");
        put_value(last);
        put("}");
    } else {
        put("\"done\"");
    }
    end_step();
}

static void empty_slots(void *unused) {
    (void)unused;
    if (slots.used > 0) memset(slots.start, 0, slots.used);
    destroy_all();
}

static void act(void *line) {
    words = line;
    const char *first = next_word();
    begin_step();
    if (is(first, "weigh")) {
        put_format("{\"value\":%lld}", live_bytes());
    } else if (is(first, "again") || is(first, "leaks")) {
        empty_slots(NULL);
        if (is(first, "leaks") && report_leaks((struct span){0, 0}, true)) return;
        restart_chance(first_seed);
        put("\"done\"");
    } else {
        run_step(first);
        check_touches();
    }
    send_reply();
}

/// A call that threw may have changed its arguments first.
static void finish_abandoned_call(void *unused) {
    (void)unused;
    finish_call();
}

void run_steps(void *submission, char *lines, unsigned seed) {
    if (!submission) return;
    stubs = dlsym(submission, "_grade_stubs");
    classes = dlsym(submission, "_grade_classes");
    first_seed = seed;
    for (char *line; (line = strsep(&lines, "\n")) && *line;) {
        attempt(act, line);
        attempt(finish_abandoned_call, NULL);
    }
    attempt(empty_slots, NULL);
}
