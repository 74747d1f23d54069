// Converts numbers and text, and whatever may be `None`.

#pragma once

#include "traits.hpp"

namespace _grade {

struct Scalar {
    /// Whether a call could change a `T` that it gets by reference, so that a step sees it.
    template <class T> static constexpr bool can_change = false;
    template <class T> static constexpr bool is_instance = false;
};

struct Int : Scalar {
    template <class T>
    static constexpr bool fits = (std::is_arithmetic_v<T> && !std::is_same_v<T, bool>) || std::is_enum_v<T>;

    template <class T> static T from(Value *value) {
        _grade_integer integer = _grade_to_integer(value);
        if (std::is_integral_v<T> && static_cast<_grade_integer>(static_cast<T>(integer)) != integer)
            _grade_too_large(integer);
        return static_cast<T>(integer);
    }

    template <class T> static Value *to(const T &number) {
        if constexpr (std::is_same_v<T, float>) return _grade_of_float(number);
        else if constexpr (std::is_floating_point_v<T>) return _grade_of_double(static_cast<double>(number));
        else if constexpr (std::is_enum_v<T>) return to(static_cast<std::underlying_type_t<T>>(number));
        else return _grade_of_integer(_GRADE_INT, number);
    }
};

struct Float : Int {
    template <class T> static constexpr bool fits = std::is_floating_point_v<T>;
    template <class T> static T from(Value *value) { return static_cast<T>(_grade_to_double(value)); }
};

struct Bool : Int {
    template <class T> static constexpr bool fits = std::is_integral_v<T>;

    template <class T> static Value *to(const T &truth) {
        _grade_integer number = truth;
        return _grade_of_integer(number == 0 || number == 1 ? _GRADE_BOOL : _GRADE_INT, number);
    }
};

/// The length that goes with a pointer.
struct Length : Int {
    template <class T> static T from(Value *list) {
        return static_cast<T>(list->kind == _GRADE_NONE ? 0 : _grade_length(list));
    }
};

struct Width : Int {
    template <class T> static T from(Value *rows) { return Int::from<T>(_grade_width(rows)); }
};

struct Str : Scalar {
    template <class T>
    static constexpr bool fits =
        std::is_same_v<T, char> || std::is_same_v<T, char *> || std::is_same_v<T, const char *> || is_string<T>;

    template <class T> static T from(Value *value) {
        if constexpr (std::is_same_v<T, char>) return _grade_to_char(value);
        else if constexpr (std::is_pointer_v<T>) return value->kind == _GRADE_NONE ? nullptr : _grade_lend_text(value);
        // A view may be kept.
        else return T(can_grow<T> ? value->text : _grade_lend_text(value), _grade_length(value));
    }

    template <class T> static Value *to(const T &text) {
        if constexpr (std::is_same_v<T, char>) {
            return _grade_of_text(&text, 1);
        } else if constexpr (is_string<T>) {
            return _grade_of_text(text.data(), text.size());
        } else {
            const char *start = text;
            _grade_hold(start);
            return start ? _grade_of_text(start, __builtin_strlen(start)) : _grade_new(_GRADE_NONE);
        }
    }
};

template <class Kind> struct Maybe {
    template <class T> static constexpr bool holds() {
        if constexpr (is_optional<T>) return Kind::template fits<typename T::value_type>;
        else return Kind::template fits<T>;
    }
    template <class T> static constexpr bool fits = holds<T>();
    template <class T> static constexpr bool can_change = !is_optional<T> && Kind::template can_change<T>;
    template <class T> static constexpr bool is_instance = !is_optional<T> && Kind::template is_instance<T>;

    static decltype(auto) self(Value *value) {
        if constexpr (!std::is_base_of_v<Scalar, Kind>) return Kind::self(value);
    }

    template <class T> static T from(Value *value) {
        if constexpr (!is_optional<T>) return Kind::template from<T>(value);
        else return value->kind == _GRADE_NONE ? T() : T(Kind::template from<typename T::value_type>(value));
    }

    template <class T> static Value *to(T &&given) {
        using P = Plain<T>;
        constexpr bool points_at_it = std::is_pointer_v<P> && !Kind::template fits<P>;
        if constexpr (is_optional<P> || points_at_it)
            return given ? Kind::to(*static_cast<T &&>(given)) : _grade_new(_GRADE_NONE);
        else return Kind::to(static_cast<T &&>(given));
    }

    template <class T> static void update(Value *value, T &changed) { Kind::update(value, changed); }
};

} // namespace _grade
