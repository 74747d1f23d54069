// Converts objects, and keeps track of who owns each.

#pragma once

#include "traits.hpp"

namespace _grade {

template <class T> void destroy(void *thing) { delete static_cast<T *>(thing); }

/// It lasts as long as anything that the step made.
template <class T> T &kept(T *thing) {
    _grade_own(destroy<T>, thing);
    return *thing;
}

template <class T, class = void> struct Pointee { using type = T; };
template <class T> struct Pointee<T *> { using type = std::remove_cv_t<T>; };
template <class T> struct Pointee<T, std::enable_if_t<is_unique<T> || is_shared<T> || is_weak<T>>> {
    using type = std::remove_cv_t<typename T::element_type>;
};

/// `shared_ptr<void>`, by way of any other `shared_ptr`.
template <class T> struct Sharer;
template <template <class> class Pointer, class T> struct Sharer<Pointer<T>> { using type = Pointer<void>; };

/// The interface's class `number`, which is the student's `Class`.
template <int number, class Class> struct Object {
    template <class T> using Target = typename Pointee<T>::type;
    template <class T>
    static constexpr bool fits =
        std::is_convertible_v<Class *, Target<T> *> || std::is_convertible_v<Target<T> *, Class *>;
    template <class T> static constexpr bool is_instance = std::is_same_v<Target<T>, T>;
    template <class T> static constexpr bool can_change = !is_instance<T>;

    static Class &self(Value *value) { return *static_cast<Class *>(_grade_to_object(value)); }

    static Value *owned(Class *object, void (*finish)(void *)) {
        Value *value = _grade_of_object(number, object);
        if (object) _grade_tie_of(value)->duty = _grade_own(finish, object);
        return value;
    }

    static Value *made(Class *object) { return owned(object, destroy<Class>); }

    /// Gives up our duty to delete it, and says whether we had one.
    static bool give_away(Value *value) {
        _grade_duty *duty = value->tie ? std::exchange(value->tie->duty, nullptr) : nullptr;
        if (duty) duty->finish = nullptr;
        return duty;
    }

    template <class T> static int release(void *place, void *object) {
        T &owner = *static_cast<T *>(place);
        return static_cast<const Class *>(owner.get()) == object && owner.release();
    }

    template <class T> static T from(Value *value) {
        if constexpr (is_instance<T> && std::is_copy_constructible_v<T>) {
            return static_cast<T &>(self(value));
        } else if constexpr (is_instance<T>) {
            return static_cast<T &&>(self(value));
        } else if (value->kind == _GRADE_NONE) {
            return T();
        } else {
            auto *object = static_cast<Target<T> *>(&self(value));
            _grade_tie *tie = _grade_tie_of(value);
            if constexpr (std::is_pointer_v<T>) {
                // The submission may keep it, or delete it. It may yet go to a smart pointer, so the duty stays on
                // record.
                if (tie->duty) tie->duty->finish = nullptr;
                else if (tie->place && !_grade_is_older(value)) _grade_keep_step();
                return object;
            } else if constexpr (is_unique<T>) {
                if (_grade_is_older(value)) _grade_keep_step();
                if (give_away(value) || (tie->release && tie->release(tie->place, value->object))) return T(object);
                _grade_unfit("a `unique_ptr` cannot take this object, which belongs to something else");
            } else if constexpr (is_weak<T>) {
                return from<decltype(T().lock())>(value);
            } else {
                using Any = typename Sharer<T>::type;
                if (give_away(value)) {
                    if (_grade_is_older(value)) _grade_keep_step();
                    tie->place = &kept(new Any(T(object)));
                }
                return T(tie->place && !tie->release ? *static_cast<Any *>(tie->place) : Any(), object);
            }
        }
    }

    template <class T> static Value *to(T &&given) {
        using P = Plain<T>;
        static_assert(fits<P>);
        if constexpr (is_instance<P>) {
            // What is only lent to be looked at may be gone by the next step.
            constexpr bool is_copied = !is_place<T> && std::is_constructible_v<P, T>;
            if constexpr (is_copied) return owned(static_cast<Class *>(new P(static_cast<T &&>(given))), destroy_as<P>);
            else return _grade_of_object(number, static_cast<const Class *>(&given));
        } else if constexpr (is_weak<P>) {
            return to(given.lock());
        } else if constexpr (is_unique<P> && std::is_same_v<T, P>) {
            return owned(const_cast<Class *>(static_cast<const Class *>(given.release())), destroy_as<Target<P>>);
        } else if (!given) {
            return _grade_new(_GRADE_NONE);
        } else {
            Value *value = _grade_of_object(number, static_cast<const Class *>(&*given));
            _grade_tie *tie = _grade_tie_of(value);
            if constexpr (is_shared<P>) {
                using Any = typename Sharer<P>::type;
                tie->place = &kept(new Any(given, value->object));
            } else if constexpr (is_unique<P>) {
                tie->place = const_cast<P *>(&given);
                tie->release = release<P>;
            }
            return value;
        }
    }

    template <class T> static void destroy_as(void *object) { delete static_cast<T *>(static_cast<Class *>(object)); }

    template <class T> static void update(Value *value, T &changed) {
        if constexpr (!is_instance<T>) _grade_replace(value, to(changed));
        else if constexpr (std::is_copy_assignable_v<T>) static_cast<T &>(self(value)) = changed;
        else if constexpr (std::is_move_assignable_v<T>) static_cast<T &>(self(value)) = std::move(changed);
    }
};

} // namespace _grade
