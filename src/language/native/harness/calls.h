// What stubs are written with. It is compiled ahead of the student's code, so it includes nothing, and each of its
// names starts with `_grade`, as `grade` is one that students use.

#pragma once

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

typedef __SIZE_TYPE__ _grade_size;
__extension__ typedef __int128 _grade_integer __attribute__((aligned(8)));
typedef struct _grade_value _grade_value;

enum _grade_kind {
    _GRADE_NONE,
    _GRADE_BOOL,
    _GRADE_INT,
    _GRADE_FLOAT,
    _GRADE_TEXT,
    _GRADE_LIST,
    _GRADE_TUPLE,
    _GRADE_SET,
    /// Its items are tuples of two.
    _GRADE_DICT,
    _GRADE_OBJECT,
    /// Whatever is at position `count` of its tie's `owner`, when it is next used.
    _GRADE_ITEM,
};

/// What joins a value to the submission's memory. Each part may be absent.
struct _grade_tie {
    /// Where a collection is, or the smart pointer to an object.
    void *place;
    /// For a collection: reads it afresh, and writes a change to it.
    _grade_value *(*read)(void *place);
    void (*write)(void *place, _grade_value *collection);
    /// For an object: has the `unique_ptr` let go of it. Says whether that still had it.
    int (*release)(void *place, void *object);
    /// For an object that we made with `new`, and have not given away: our duty to delete it.
    struct _grade_duty *duty;
    /// For a copy of a field: whose it is, and which.
    _grade_value *owner;
    const struct _grade_field *field;
};

struct _grade_duty {
    /// Null once there is nothing to do.
    void (*finish)(void *thing);
    void *thing;
    struct _grade_duty *earlier;
};

/// A step's value. As in Python, all that refer to one see a change to it.
struct _grade_value {
    unsigned short kind, class_number;
    /// Which step made it.
    unsigned step;
    __extension__ union {
        _grade_integer integer;
        double real;
        __extension__ struct {
            union {
                const char *text;
                _grade_value **items;
                void *object;
            };
            _grade_size count;
        };
    };
    struct _grade_tie *tie;
};

/// The first argument is the receiver.
typedef _grade_value *_grade_stub(_grade_value **arguments);

struct _grade_field {
    const char *name;
    /// Positions among the stubs.
    int getter, setter;
};

struct _grade_class {
    const char *name;
    const struct _grade_field *fields;
    int field_count;
    /// The stub that makes a node from its value, or -1 if this is no class of nodes.
    int node_maker;
};

/// It lasts until the step ends, or for good if anything could still refer to it.
_grade_value *_grade_new(enum _grade_kind kind);
_grade_value *_grade_of_integer(enum _grade_kind kind, _grade_integer integer);
_grade_value *_grade_of_double(double real);
_grade_value *_grade_of_float(float real);
_grade_value *_grade_of_text(const char *text, _grade_size length);
_grade_value *_grade_of_items(enum _grade_kind kind, _grade_size count);
/// `None` for a null pointer.
_grade_value *_grade_of_object(int class_number, const void *object);
struct _grade_tie *_grade_tie_of(_grade_value *value);

/// These end the step if the value is of another kind.
_grade_integer _grade_to_integer(_grade_value *value);
double _grade_to_double(_grade_value *value);
char _grade_to_char(_grade_value *value);
_grade_size _grade_length(_grade_value *value);
_grade_value *_grade_item(_grade_value *collection, _grade_size position);
void *_grade_to_object(_grade_value *value);
/// The length of each of `rows`, and the one length that they all have.
_grade_value *_grade_widths(_grade_value *rows);
_grade_value *_grade_width(_grade_value *rows);

/// Zeroed memory from the heap, which the submission may keep or free.
void *_grade_lend(_grade_size bytes);
char *_grade_lend_text(_grade_value *value);
/// Notes a block that the submission has handed to us, and one that we have asked it to free.
void _grade_hold(const void *block);
void _grade_release(_grade_value *value);

/// Has `finish` run once no step can refer to `thing`.
struct _grade_duty *_grade_own(void (*finish)(void *), void *thing);
/// Has `update` run when the stub ends, however it does, if a later step could see a change to `value`.
void _grade_after_call(void (*update)(_grade_value *, void *), _grade_value *value, void *thing);
int _grade_is_shared(_grade_value *value);
/// Makes `value` into `replacement`, for all that refer to it.
void _grade_replace(_grade_value *value, _grade_value *replacement);
/// Keeps all that this step has made, as something older may now refer to it.
void _grade_keep_step(void);
int _grade_is_older(const _grade_value *value);
_grade_value *_grade_set_field(_grade_value *object, int position, _grade_value *value);

/// These end the step.
__attribute__((noreturn)) void _grade_reply(const char *line);
__attribute__((noreturn)) void _grade_unfit(const char *message);
__attribute__((noreturn)) void _grade_too_large(_grade_integer integer);

/// `traps.rs` puts calls of these into the student's code.
__attribute__((noreturn)) void _grade_missing_return(void);
__attribute__((noreturn)) void _grade_returned_local(void);

#ifndef __cplusplus

/// How a call of `function` ended. Unless that was by a `return`, `place` is the end of its code.
struct _grade_ending {
    const void *function, *place;
};
void _grade_note_ending(const struct _grade_ending *ending);
const void *_grade_here(void);
/// The `place` of the call that has just ended, if that was one of `function`.
const void *_grade_place_of_ending(const void *function);
/// Ends the program if there is one.
void _grade_check_ending(const void *function);

/// Ends the step if `function` is only declared, so that the C library's would answer for it.
void _grade_demand_definition(const void *function, const char *complaint);

// For a stub. Once optimised, an `inline` function may have no address.
#ifdef __SANITIZE_ADDRESS__
#define _GRADE_CHECK_ENDING(function) _grade_check_ending(function)
#else
#define _GRADE_CHECK_ENDING(function)
#endif

// `returns.rs` puts these into the student's code.
#define _GRADE_WATCH(function)                                                                                         \
    struct _grade_ending _grade_end __attribute__((cleanup(_grade_note_ending))) = {(const void *)function, 0}
// A use that is not checked, as within a macro, gets what an unset variable holds, and not the right value by luck.
#define _GRADE_FALL_OFF(...)                                                                                           \
    _grade_end.place = _grade_here();                                                                                  \
    __VA_ARGS__ _grade_unset;                                                                                          \
    return _grade_unset
#define _GRADE_AFTER(call, action)                                                                                     \
    ({                                                                                                                 \
        __auto_type _grade_returned = call;                                                                            \
        action;                                                                                                        \
        _grade_returned;                                                                                               \
    })
#define _GRADE_USED(function, call) _GRADE_AFTER(call, _grade_check_ending(function))
#define _GRADE_PASSED_ON(function, call) _GRADE_AFTER(call, _grade_end.place = _grade_place_of_ending(function))

/// C has no templates, so a stub tells the harness how each variable is laid out.
struct _grade_layout {
    enum {
        _GRADE_SIGNED,
        _GRADE_UNSIGNED,
        _GRADE_REAL,
        _GRADE_CHAR,
        _GRADE_CHAR_ARRAY,
        _GRADE_CHAR_POINTER,
        _GRADE_STRUCT,
        _GRADE_POINTER,
        /// A pointer to a pointer, through which a function can replace the caller's.
        _GRADE_HANDLE,
    } form;
    _grade_size size;
    /// For a number, whether it stands for a `bool`. For a struct, its class.
    int detail;
};

// Each of these fails to compile for a variable that does not fit.
#define _GRADE_IS_ARRAY(x) (!__builtin_types_compatible_p(__typeof__(x), __typeof__(&(x)[0])))
#define _GRADE_NUMBER(x, is_bool) ((struct _grade_layout){_GRADE_NUMBER_FORM(x), sizeof(x), is_bool})
#define _GRADE_NUMBER_FORM(x)                                                                                          \
    ((__typeof__((x)*1))0.5 > 0 ? _GRADE_REAL : (__typeof__(x))-1 > 0 ? _GRADE_UNSIGNED : _GRADE_SIGNED)
#define _GRADE_TEXT_FORM(x)                                                                                            \
    (__builtin_types_compatible_p(__typeof__(x), __typeof__((x) + 0)) ? _GRADE_CHAR_POINTER : _GRADE_CHAR_ARRAY)
#define _GRADE_STRING(x)                                                                                               \
    ((struct _grade_layout){_Generic((x), char: _GRADE_CHAR, char *: _GRADE_TEXT_FORM(x),                                \
                                    const char *: _GRADE_TEXT_FORM(x), unsigned char *: _GRADE_TEXT_FORM(x),            \
                                    const unsigned char *: _GRADE_TEXT_FORM(x)),                                       \
                           sizeof(x), 0})
#define _GRADE_INSTANCE(x, type, number)                                                                               \
    ((struct _grade_layout){_Generic(&(x), type *: _GRADE_STRUCT, const type *: _GRADE_STRUCT, type **: _GRADE_POINTER,   \
                                    const type **: _GRADE_POINTER, type *const *: _GRADE_POINTER,                       \
                                    const type *const *: _GRADE_POINTER, type ***: _GRADE_HANDLE),                      \
                           sizeof(x), number})
/// Without any `const` of its own.
#define _GRADE_PLAIN(x) __typeof__(((void)0, (x)))

void _grade_put(const void *place, struct _grade_layout layout, _grade_value *value);
_grade_value *_grade_get(const void *place, struct _grade_layout layout);
/// The same, but a struct is copied, as `place` will not last.
_grade_value *_grade_get_result(const void *place, struct _grade_layout layout);
/// What an item of an argument has become.
_grade_value *_grade_get_back(const void *place, struct _grade_layout layout, _grade_value *item);
/// Has the array or pointer at `place`, of `size` bytes, hold the items of `list`. Gives their number.
_grade_size _grade_make_room(const void *place, int is_array, _grade_size size, _grade_size item_size,
                             _grade_value *list);
/// Has the pointer at `place` be null for `None`, or else point at `size` new bytes. Says whether it does that.
int _grade_point(const void *place, _grade_size size, _grade_value *value);
_grade_value *_grade_new_struct(int class_number, _grade_size size);

#endif

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif
