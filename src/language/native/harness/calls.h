// What stubs are written with. It is compiled ahead of the student's code, so it includes nothing, and each of its
// names starts with `grade`.

#pragma once

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

typedef __SIZE_TYPE__ grade_size;
__extension__ typedef __int128 grade_integer __attribute__((aligned(8)));
typedef struct grade_value grade_value;

enum grade_kind {
    GRADE_NONE,
    GRADE_BOOL,
    GRADE_INT,
    GRADE_FLOAT,
    GRADE_TEXT,
    GRADE_LIST,
    GRADE_TUPLE,
    GRADE_SET,
    /// Its items are tuples of two.
    GRADE_DICT,
    GRADE_OBJECT,
    /// Whatever is at position `count` of its tie's `owner`, when it is next used.
    GRADE_ITEM,
};

/// What joins a value to the submission's memory. Each part may be absent.
struct grade_tie {
    /// Where a collection is, or the smart pointer to an object.
    void *place;
    /// For a collection: reads it afresh, and writes a change to it.
    grade_value *(*read)(void *place);
    void (*write)(void *place, grade_value *collection);
    /// For an object: has the `unique_ptr` let go of it. Says whether that still had it.
    int (*release)(void *place, void *object);
    /// For an object that we made with `new`, and have not given away: our duty to delete it.
    struct grade_duty *duty;
    /// For a copy of a field: whose it is, and which.
    grade_value *owner;
    const struct grade_field *field;
};

struct grade_duty {
    /// Null once there is nothing to do.
    void (*finish)(void *thing);
    void *thing;
    struct grade_duty *earlier;
};

/// A step's value. As in Python, all that refer to one see a change to it.
struct grade_value {
    unsigned short kind, class_number;
    /// Which step made it.
    unsigned step;
    __extension__ union {
        grade_integer integer;
        double real;
        __extension__ struct {
            union {
                const char *text;
                grade_value **items;
                void *object;
            };
            grade_size count;
        };
    };
    struct grade_tie *tie;
};

/// The first argument is the receiver.
typedef grade_value *grade_stub(grade_value **arguments);

struct grade_field {
    const char *name;
    /// Positions among the stubs.
    int getter, setter;
};

struct grade_class {
    const char *name;
    const struct grade_field *fields;
    int field_count;
    /// The stub that makes a node from its value, or -1 if this is no class of nodes.
    int node_maker;
};

/// It lasts until the step ends, or for good if anything could still refer to it.
grade_value *grade_new(enum grade_kind kind);
grade_value *grade_of_integer(enum grade_kind kind, grade_integer integer);
grade_value *grade_of_double(double real);
grade_value *grade_of_float(float real);
grade_value *grade_of_text(const char *text, grade_size length);
grade_value *grade_of_items(enum grade_kind kind, grade_size count);
/// `None` for a null pointer.
grade_value *grade_of_object(int class_number, const void *object);
struct grade_tie *grade_tie_of(grade_value *value);

/// These end the step if the value is of another kind.
grade_integer grade_to_integer(grade_value *value);
double grade_to_double(grade_value *value);
char grade_to_char(grade_value *value);
grade_size grade_length(grade_value *value);
grade_value *grade_item(grade_value *collection, grade_size position);
void *grade_to_object(grade_value *value);
/// The length of each of `rows`, and the one length that they all have.
grade_value *grade_widths(grade_value *rows);
grade_value *grade_width(grade_value *rows);

/// Zeroed memory from the heap, which the submission may keep or free.
void *grade_lend(grade_size bytes);
char *grade_lend_text(grade_value *value);
/// Notes a block that the submission has handed to us, and one that we have asked it to free.
void grade_hold(const void *block);
void grade_release(grade_value *value);

/// Has `finish` run once no step can refer to `thing`.
struct grade_duty *grade_own(void (*finish)(void *), void *thing);
/// Has `update` run when the stub ends, however it does, if a later step could see a change to `value`.
void grade_after_call(void (*update)(grade_value *, void *), grade_value *value, void *thing);
int grade_is_shared(grade_value *value);
/// Makes `value` into `replacement`, for all that refer to it.
void grade_replace(grade_value *value, grade_value *replacement);
/// Keeps all that this step has made, as something older may now refer to it.
void grade_keep_step(void);
int grade_is_older(const grade_value *value);
grade_value *grade_set_field(grade_value *object, int position, grade_value *value);

/// These end the step.
__attribute__((noreturn)) void grade_reply(const char *line);
__attribute__((noreturn)) void grade_unfit(const char *message);
__attribute__((noreturn)) void grade_too_large(grade_integer integer);

#ifndef __cplusplus

/// C has no templates, so a stub tells the harness how each variable is laid out.
struct grade_layout {
    enum {
        GRADE_SIGNED,
        GRADE_UNSIGNED,
        GRADE_REAL,
        GRADE_CHAR,
        GRADE_CHAR_ARRAY,
        GRADE_CHAR_POINTER,
        GRADE_STRUCT,
        GRADE_POINTER,
        /// A pointer to a pointer, through which a function can replace the caller's.
        GRADE_HANDLE,
    } form;
    grade_size size;
    /// For a number, whether it stands for a `bool`. For a struct, its class.
    int detail;
};

// Each of these fails to compile for a variable that does not fit.
#define GRADE_IS_ARRAY(x) (!__builtin_types_compatible_p(__typeof__(x), __typeof__(&(x)[0])))
#define GRADE_NUMBER(x, is_bool)                                                                                       \
    ((struct grade_layout){_Generic((x)*1, float                                                                       \
                                    : GRADE_REAL, double                                                               \
                                    : GRADE_REAL, long double                                                          \
                                    : GRADE_REAL, default                                                              \
                                    : (__typeof__(x))-1 > 0 ? GRADE_UNSIGNED : GRADE_SIGNED),                          \
                           sizeof(x), is_bool})
#define GRADE_TEXT_FORM(x)                                                                                             \
    (__builtin_types_compatible_p(__typeof__(x), __typeof__((x) + 0)) ? GRADE_CHAR_POINTER : GRADE_CHAR_ARRAY)
#define GRADE_STRING(x)                                                                                                \
    ((struct grade_layout){_Generic((x), char: GRADE_CHAR, char *: GRADE_TEXT_FORM(x),                                \
                                    const char *: GRADE_TEXT_FORM(x), unsigned char *: GRADE_TEXT_FORM(x),            \
                                    const unsigned char *: GRADE_TEXT_FORM(x)),                                       \
                           sizeof(x), 0})
#define GRADE_INSTANCE(x, type, number)                                                                                \
    ((struct grade_layout){_Generic(&(x), type *: GRADE_STRUCT, const type *: GRADE_STRUCT, type **: GRADE_POINTER,   \
                                    const type **: GRADE_POINTER, type *const *: GRADE_POINTER,                       \
                                    const type *const *: GRADE_POINTER, type ***: GRADE_HANDLE),                      \
                           sizeof(x), number})
/// Without any `const` of its own.
#define GRADE_PLAIN(x) __typeof__(((void)0, (x)))

void grade_put(const void *place, struct grade_layout layout, grade_value *value);
grade_value *grade_get(const void *place, struct grade_layout layout);
/// The same, but a struct is copied, as `place` will not last.
grade_value *grade_get_result(const void *place, struct grade_layout layout);
/// What an item of an argument has become.
grade_value *grade_get_back(const void *place, struct grade_layout layout, grade_value *item);
/// Has the array or pointer at `place`, of `size` bytes, hold the items of `list`. Gives their number.
grade_size grade_make_room(const void *place, int is_array, grade_size size, grade_size item_size, grade_value *list);
grade_value *grade_new_struct(int class_number, grade_size size);

#endif

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif
