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

static grade_value **at_position(struct region *values, size_t position) {
    while (values->used <= position * sizeof(grade_value *)) extend(values, sizeof(grade_value *));
    return (grade_value **)values->start + position;
}

static char *next_word(void) { return strsep(&words, " "); }

static size_t next_count(void) { return strtoul(next_word(), NULL, 10); }

static bool is(const char *word, const char *other) { return strcmp(word, other) == 0; }

static grade_value *read_integer(const char *digits) {
    int sign = *digits == '-' ? -1 : 1;
    grade_integer integer = 0;
    for (const char *at = digits + (sign < 0); *at; at++) integer = 10 * integer + sign * (*at - '0');
    return grade_of_integer(GRADE_INT, integer);
}

static grade_value *read_text(char *word) {
    size_t length = from_hex(word + 1, word);
    return grade_of_text(word, length);
}

static grade_value *read_operand(const char *word);

static grade_value *next_operand(void) { return read_operand(next_word()); }

static grade_value *read_items(enum grade_kind kind) {
    grade_value *collection = grade_of_items(kind, next_count());
    for (size_t at = 0; at < collection->count; at++) collection->items[at] = next_operand();
    return collection;
}

static grade_value *read_nodes(void) {
    const char *name = next_word();
    const struct grade_class *class = classes;
    while (!is(class->name, name)) class ++;
    grade_value *cells = read_items(GRADE_LIST);
    size_t width = (size_t) class->field_count;
    grade_value *nodes = grade_of_items(GRADE_LIST, cells->count / width);
    for (size_t row = 0; row < nodes->count; row++) {
        nodes->items[row] = call(class->node_maker, (grade_value *[]){NULL, cells->items[row * width]});
    }
    for (size_t row = 0; row < nodes->count; row++) {
        for (size_t link = 1; link < width; link++) {
            grade_value *cell = cells->items[row * width + link];
            grade_set_field(nodes->items[row], (int)link, cell->kind == GRADE_INT ? nodes->items[cell->integer] : cell);
        }
    }
    // Deleting the first might not delete the rest, which would then seem to have leaked.
    grade_value *first = nodes->items[0];
    if (first->tie && first->tie->duty) first->tie->duty->finish = NULL;
    hold(first->object);
    return first;
}

static grade_value *read_operand(const char *word) {
    if (is(word, "int")) return read_integer(next_word());
    if (is(word, "text")) return read_text(next_word());
    if (is(word, "slot") || is(word, "result")) {
        grade_value *value = *at_position(is(word, "slot") ? &slots : &results, next_count());
        return value ? current(value) : grade_new(GRADE_NONE);
    }
    if (is(word, "float")) return grade_of_double(strtod_l(next_word(), NULL, newlocale(LC_ALL_MASK, "C", NULL)));
    if (is(word, "true") || is(word, "false")) return grade_of_integer(GRADE_BOOL, is(word, "true"));
    if (is(word, "list")) return read_items(GRADE_LIST);
    if (is(word, "tuple")) return read_items(GRADE_TUPLE);
    if (is(word, "set")) return read_items(GRADE_SET);
    if (is(word, "dict")) return read_items(GRADE_DICT);
    if (is(word, "nodes")) return read_nodes();
    return grade_new(GRADE_NONE);
}

/// The bytes of a character after its first all start alike.
static grade_value *characters_of(const grade_value *text) {
    grade_value *characters = grade_of_items(GRADE_LIST, text->count);
    characters->count = 0;
    for (size_t start = 0, end = 1; start < text->count; start = end++) {
        while (end < text->count && (text->text[end] & 0xc0) == 0x80) end++;
        characters->items[characters->count++] = grade_of_text(text->text + start, end - start);
    }
    return characters;
}

static grade_value *next_collection(void) {
    grade_value *value = next_operand();
    grade_length(value);
    return value->kind == GRADE_TEXT ? characters_of(value) : value;
}

/// For a dict that lacks the key, it is the number of its items.
static size_t position_in(grade_value *collection, grade_value *key) {
    if (collection->kind == GRADE_DICT) {
        size_t at = 0;
        while (at < collection->count && !are_equal(collection->items[at]->items[0], key)) at++;
        return at;
    }
    grade_integer position = grade_to_integer(key), count = (grade_integer)collection->count;
    if (position < -count || position >= count) {
        grade_reply(
            "{\"raised\":{\"cause\":\"accident\",\"kind\":\"IndexError\",\"types\":[\"IndexError\",\"LookupError\"],"
            "\"message\":\"there is no item at that index\"}}");
    }
    return (size_t)(position < 0 ? position + count : position);
}

static grade_value *get_item(void) {
    grade_value *collection = next_collection();
    size_t at = position_in(collection, next_operand());
    if (at == collection->count) {
        grade_reply(
            "{\"raised\":{\"cause\":\"accident\",\"kind\":\"KeyError\",\"types\":[\"KeyError\",\"LookupError\"],"
            "\"message\":\"there is no such key\"}}");
    }
    grade_value *item = grade_item(collection, at);
    if (collection->kind == GRADE_DICT) return grade_item(item, 1);
    // One that lies within a vector moves whenever that grows.
    bool is_within = item->kind == GRADE_OBJECT ? !item->tie : is_collection(item);
    if (!is_within || !collection->tie || !collection->tie->read) return item;
    grade_value *place = grade_new(GRADE_ITEM);
    place->count = at;
    grade_tie_of(place)->owner = collection;
    return place;
}

static grade_value *set_item(void) {
    grade_value *collection = next_collection(), *key = next_operand(), *item = next_operand();
    size_t at = position_in(collection, key);
    grade_value *changed = grade_of_items(collection->kind, collection->count + (at == collection->count));
    memcpy(changed->items, collection->items, collection->count * sizeof *changed->items);
    changed->items[at] = item;
    if (collection->kind == GRADE_DICT) {
        changed->items[at] = grade_of_items(GRADE_TUPLE, 2);
        changed->items[at]->items[0] = key;
        changed->items[at]->items[1] = item;
    }
    collection->items = changed->items;
    collection->count = changed->count;
    note_change(collection);
    return grade_new(GRADE_NONE);
}

static grade_value *to_list(void) {
    grade_value *collection = next_collection(), *list = grade_of_items(GRADE_LIST, collection->count);
    for (size_t at = 0; at < list->count; at++) {
        list->items[at] = collection->kind == GRADE_DICT ? collection->items[at]->items[0] : collection->items[at];
    }
    return list;
}

static const struct grade_field *field_read_by(int getter) {
    for (const struct grade_class *class = classes; class->name; class ++) {
        for (int at = 0; at < class->field_count; at++) {
            if (class->fields[at].getter == getter) return &class->fields[at];
        }
    }
    return NULL;
}

/// What a step passes or is given is its caller's to free.
static void hold_all(const grade_value *value) {
    if (value->kind == GRADE_OBJECT) hold(value->object);
    for (size_t at = 0; is_collection(value) && at < value->count; at++) hold_all(value->items[at]);
}

static grade_value *enter(void) {
    int stub = (int)next_count();
    grade_value *arguments = read_items(GRADE_LIST);
    const struct grade_field *field = field_read_by(stub);
    if (field) return get_field(arguments->items[0], field);
    for (size_t at = 1; at < arguments->count; at++) {
        if (!grade_is_older(arguments->items[at])) hold_all(arguments->items[at]);
    }
    grade_value *result = call(stub, arguments->items);
    hold_all(result);
    return result;
}

static grade_value *operate(const char *word) {
    if (is(word, "entry")) return enter();
    if (is(word, "item")) return get_item();
    if (is(word, "set-item")) return set_item();
    if (is(word, "to-list")) return to_list();
    if (is(word, "len")) return grade_of_integer(GRADE_INT, (grade_integer)next_collection()->count);
    if (is(word, "set-entry")) {
        int setter = field_read_by((int)next_count())->setter;
        grade_value *owner = next_operand();
        return call(setter, (grade_value *[]){owner, next_operand()});
    }
    if (is(word, "str")) {
        grade_value *value = next_operand();
        if (value->kind == GRADE_TEXT) return value;
        const char *digits = decimal(grade_to_integer(value));
        return grade_of_text(digits, strlen(digits));
    }
    return read_operand(word);
}

static void run_step(const char *fate) {
    size_t slot = is(fate, "keep") ? next_count() : 0;
    grade_value *last = NULL;
    for (size_t position = 0; words; position++) {
        last = operate(next_word());
        *at_position(&results, position) = last;
    }
    if (is(fate, "keep")) {
        *at_position(&slots, slot) = last;
        grade_keep_step();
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
    stubs = dlsym(submission, "grade_stubs");
    classes = dlsym(submission, "grade_classes");
    first_seed = seed;
    for (char *line; (line = strsep(&lines, "\n")) && *line;) {
        attempt(act, line);
        attempt(finish_abandoned_call, NULL);
    }
    attempt(empty_slots, NULL);
}
