// What C++ stubs are written with: passes steps' values as whatever types the student chose.
//
// Each of the interface's types is a struct in these headers. `fits<T>` says whether a `T` can stand for it, `from<T>`
// makes one, and `to` makes a value of one.

#pragma once

#include "collections.hpp"
#include "objects.hpp"
#include "scalars.hpp"

namespace _grade {

/// The types of a function's parameters.
template <class... Types> struct Parameters;
template <class First, class... Rest> struct Parameters<First, Rest...> {
    using first = First;
    using rest = Parameters<Rest...>;
};
template <> struct Parameters<> {};
template <class R, class... P> Parameters<P...> parameters(R (*)(P...));
template <class R, class C, class... P> Parameters<P...> parameters(R (C::*)(P...));
template <class R, class C, class... P> Parameters<P...> parameters(R (C::*)(P...) const);

template <class Kind, class T> void update(Value *value, void *changed) {
    Kind::update(value, *static_cast<T *>(changed));
}

/// Gives `value` as an argument for a parameter of type `P`.
template <class Kind, class P> decltype(auto) pass(Value *value) {
    using T = Plain<P>;
    if constexpr (std::is_pointer_v<T> && !Kind::template fits<T>) {
        using Pointee = std::remove_pointer_t<T>;
        return &pass<Kind, Pointee &>(value);
    } else if constexpr (std::is_lvalue_reference_v<P> && Kind::template is_instance<T>) {
        // The submission may keep the reference.
        if (is_place<P> && !_grade_is_older(value)) _grade_keep_step();
        return static_cast<T &>(Kind::self(value));
    } else {
        static_assert(Kind::template fits<T>);
        constexpr bool is_view =
            std::is_base_of_v<Scalar, Kind> && Kind::template can_change<T> && (std::is_pointer_v<T> || is_span<T>);
        if constexpr (std::is_lvalue_reference_v<P> || is_view) {
            if constexpr (is_unique<T>) {
                // It is passed where it is, so that its owner does not lose it.
                if (value->tie && value->tie->release) {
                    _grade_after_call(update<Kind, T>, value, value->tie->place);
                    T &owner = *static_cast<T *>(value->tie->place);
                    return owner;
                }
            }
            T &argument = kept(new T(Kind::template from<T>(value)));
            if constexpr (Kind::template can_change<T> && (is_place<P> || is_view || is_unique<T>)) {
                _grade_after_call(update<Kind, T>, value, &argument);
            }
            return argument;
        } else {
            return Kind::template from<T>(value);
        }
    }
}

/// An argument that becomes whatever the parameter is, for where that cannot be asked: in a constructor, or an
/// overload.
template <class Kind> struct Unsettled {
    Value *value;
    template <class T> static constexpr bool is_copied = std::is_copy_constructible_v<T> && !std::is_scalar_v<T>;

    template <class T,
              std::enable_if_t<Kind::template fits<std::remove_cv_t<T>> && is_copied<std::remove_cv_t<T>>, int> = 0>
    operator T &() const {
        return pass<Kind, T &>(value);
    }

    template <class T, std::enable_if_t<Kind::template fits<T> && !is_copied<T>, int> = 0> operator T() const {
        return pass<Kind, T>(value);
    }
};

/// For a class that no step may ever make this way, so that it is no error if none can be.
template <class Kind, class Class> Value *made_empty(const char *complaint) {
    if constexpr (std::is_default_constructible_v<Class>) return Kind::made(new Class());
    else _grade_unfit(complaint);
}

template <class Kind, class Class, class Content> Value *made_node(Value *content, const char *complaint) {
    using Given = Unsettled<Content>;
    using Null = decltype(nullptr);
    if constexpr (std::is_aggregate_v<Class>) return _grade_set_field(Kind::made(new Class()), 0, content);
    else if constexpr (std::is_constructible_v<Class, Given>) return Kind::made(new Class(Given{content}));
    else if constexpr (std::is_constructible_v<Class, Given, Null>)
        return Kind::made(new Class(Given{content}, nullptr));
    else if constexpr (std::is_constructible_v<Class, Given, Null, Null>)
        return Kind::made(new Class(Given{content}, nullptr, nullptr));
    else return _grade_set_field(made_empty<Kind, Class>(complaint), 0, content);
}

/// `field` gives a reference to it, if it is public.
template <class Kind, class Class, class Field>
Value *assign(Class &object, Field field, Value *value, const char *complaint) {
    if constexpr (std::is_invocable_v<Field, Class &>) {
        using T = std::remove_reference_t<decltype(field(object))>;
        if constexpr (std::is_move_assignable_v<T> && Kind::template fits<T>) {
            field(object) = Kind::template from<T>(value);
            return _grade_new(_GRADE_NONE);
        }
    }
    _grade_unfit(complaint);
}

} // namespace _grade
