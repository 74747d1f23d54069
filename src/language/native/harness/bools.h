// What `bools.rs` puts into the student's code. Only macros, as a precompiled header must come before any code.

#define _GRADE_JUNK 0xfe

#ifdef __cplusplus

#define _GRADE_IS_BOOL(place) (__is_same(decltype((place)), bool &) || __is_same(decltype((place)), const bool &))
/// It must compile for any operand, such as an item of a `vector<bool>`, which has no address of its own.
#define _GRADE_BYTE(place) (*[](auto &&_grade_it) { return (unsigned char *)__builtin_addressof(_grade_it); }(place))

#else

#define _GRADE_IS_BOOL(place) _Generic((place), _Bool : 1, default : 0)
#define _GRADE_BYTE(place) (*(unsigned char *)&_Generic((place), _Bool : (place), default : (_Bool){0}))

#endif

/// The name of an alias of `bool` may stand for a class here, whose constructor has run.
#define _GRADE_UNSET(variable)                                                                                         \
    if (_GRADE_IS_BOOL(variable)) __builtin_memset((void *)&variable, _GRADE_JUNK, 1)

/// The sanitiser checks no load of a byte.
#define _GRADE_COPY(to, from)                                                                                          \
    (_GRADE_IS_BOOL(to) && _GRADE_IS_BOOL(from) ? (void)(_GRADE_BYTE(to) = _GRADE_BYTE(from)) : (void)(to = from))

// A member's initialiser cannot write a byte, so the constructor's body finishes the copy.
#define _GRADE_IS_UNSET(place) (_GRADE_IS_BOOL(place) && _GRADE_BYTE(place) > 1)
#define _GRADE_START_COPY(from) (_GRADE_IS_UNSET(from) ? false : from)
#define _GRADE_FINISH_COPY(member, from)                                                                               \
    if (_GRADE_IS_BOOL(this->member) && _GRADE_IS_UNSET(from)) _GRADE_BYTE(this->member) = _GRADE_BYTE(from)
