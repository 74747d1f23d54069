// Converts steps' values to and from whatever C++ types the student chose.
//
// Each of the interface's types is a struct here. `fits<T>` says whether a `T` can stand for it, `from<T>` makes one,
// and `to` makes a value of one. Containers are known by their members, so that none of their headers is needed.

#pragma once

#include <type_traits>
#include <utility>

#include "calls.h"

namespace _grade {

using Value = _grade_value;
template <class T> using Plain = std::remove_cv_t<std::remove_reference_t<T>>;
/// For a forwarded argument: whether it is a variable that a step could change.
template <class T>
constexpr bool is_place = std::is_lvalue_reference_v<T> && !std::is_const_v<std::remove_reference_t<T>>;

#define _GRADE_DETECT(name, ...)                                                                                       \
    template <class T, class = void> constexpr bool name = false;                                                      \
    template <class T> constexpr bool name<T, std::void_t<__VA_ARGS__>> = true;
#define _GRADE_A_T std::declval<T &>()
_GRADE_DETECT(is_string, typename T::traits_type, decltype(_GRADE_A_T.data()))
_GRADE_DETECT(is_optional, decltype(_GRADE_A_T.has_value()), typename T::value_type)
_GRADE_DETECT(is_unique, decltype(_GRADE_A_T.release()), typename T::element_type)
_GRADE_DETECT(is_shared, decltype(_GRADE_A_T.use_count()), decltype(_GRADE_A_T.get()))
_GRADE_DETECT(is_weak, decltype(_GRADE_A_T.lock()), typename T::element_type)
_GRADE_DETECT(is_tuple, decltype(std::tuple_size<T>::value))
_GRADE_DETECT(is_map, typename T::mapped_type)
_GRADE_DETECT(is_set, typename T::key_type)
_GRADE_DETECT(is_adapter, typename T::container_type)
_GRADE_DETECT(is_span, decltype(_GRADE_A_T.size_bytes()))
_GRADE_DETECT(has_items, typename T::value_type)
_GRADE_DETECT(can_grow, decltype(_GRADE_A_T.clear()))
#undef _GRADE_A_T
#undef _GRADE_DETECT

template <class T> void destroy(void *thing) { delete static_cast<T *>(thing); }

/// It lasts as long as anything that the step made.
template <class T> T &kept(T *thing) {
    _grade_own(destroy<T>, thing);
    return *thing;
}

/// An item of a container, as much a place or a temporary as the container `C` is.
template <class C, class T> decltype(auto) like(T &item) {
    if constexpr (std::is_lvalue_reference_v<C>) return item;
    else return static_cast<T &&>(item);
}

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

/// Ties `value` to the collection that it was read from, so that it follows that and can change it.
template <class Kind, class T> Value *tied(Value *value, T &&collection) {
    using P = Plain<T>;
    if constexpr (is_place<T> && std::is_class_v<P> && !is_span<P>) {
        _grade_tie *tie = _grade_tie_of(value);
        tie->place = &collection;
        tie->read = [](void *place) { return Kind::to(*static_cast<P *>(place)); };
        if constexpr (Kind::template fits<P> && std::is_move_assignable_v<P>) {
            tie->write = [](void *place, Value *changed) {
                *static_cast<P *>(place) = Kind::template from<P>(changed);
            };
        }
    }
    return value;
}

template <class Item, _grade_kind kind> struct Items : Scalar {
    template <class T> static constexpr bool holds() {
        if constexpr (std::is_pointer_v<T>) return Item::template fits<std::remove_cv_t<std::remove_pointer_t<T>>>;
        else if constexpr (has_items<T> && !is_optional<T>) return Item::template fits<typename T::value_type>;
        else return false;
    }
    template <class T> static constexpr bool fits = holds<T>();
    template <class T> static constexpr bool can_change = true;

    template <class T> static T from(Value *value) {
        if constexpr (std::is_pointer_v<T>) {
            if (value->kind == _GRADE_NONE) return nullptr;
            using Element = std::remove_cv_t<std::remove_pointer_t<T>>;
            Element *items = new Element[_grade_length(value)];
            _grade_hold(items);
            for (_grade_size at = 0; at < value->count; at++)
                items[at] = Item::template from<Element>(_grade_item(value, at));
            return items;
        } else if constexpr (is_span<T>) {
            return T(from<typename T::pointer>(value), _grade_length(value));
        } else {
            T items{};
            if constexpr (is_tuple<T>) {
                if (_grade_length(value) != items.size())
                    _grade_unfit("this list does not fit the array that you gave it");
            }
            for (_grade_size at = 0, count = _grade_length(value); at < count; at++) {
                auto item = Item::template from<typename T::value_type>(_grade_item(value, at));
                if constexpr (is_tuple<T>) items[at] = std::move(item);
                else if constexpr (is_set<T>) items.insert(std::move(item));
                else if constexpr (is_adapter<T>) items.push(std::move(item));
                else items.push_back(std::move(item));
            }
            return items;
        }
    }

    template <class T> static Value *to(T &&items) {
        using P = Plain<T>;
        _grade_size count = 0;
        if constexpr (is_adapter<P>) {
            struct Opener : P {
                static auto &inside(const P &adapter) { return adapter.*&Opener::c; }
            };
            return to(Opener::inside(items));
        } else {
            for (auto &&item : items) count += sizeof item > 0;
            Value *value = _grade_of_items(kind, count);
            count = 0;
            for (auto &&item : items) value->items[count++] = Item::to(like<T>(item));
            return tied<Items>(value, static_cast<T &&>(items));
        }
    }

    /// An object or a list among the items may have a name of its own, which goes by position.
    template <class T> static void update(Value *value, T &changed) {
        if constexpr (std::is_pointer_v<T>) {
            if (!changed) return;
            struct {
                T first, last;
                T begin() const { return first; }
                T end() const { return last; }
            } items{changed, changed + value->count};
            update_from<std::remove_pointer_t<T>>(value, items, value->count);
        } else if constexpr (is_adapter<T>) {
            _grade_replace(value, to(changed));
        } else {
            update_from<typename T::value_type>(value, changed, changed.size());
        }
    }

    template <class Element, class T> static void update_from(Value *value, T &changed, _grade_size count) {
        constexpr bool is_inner_list = std::is_base_of_v<Scalar, Item> && Item::template can_change<Element>;
        if constexpr (kind == _GRADE_LIST && !is_set<T> && !std::is_const_v<Element> &&
                      (is_inner_list || Item::template is_instance<Element>)) {
            if (count == value->count) {
                _grade_size at = 0;
                for (auto &item : changed) Item::update(_grade_item(value, at++), item);
                return;
            }
        }
        Value *items = _grade_of_items(kind, count);
        count = 0;
        for (auto &&item : changed) items->items[count++] = Item::to(item);
        _grade_replace(value, items);
    }
};

template <class Item> using List = Items<Item, _GRADE_LIST>;
template <class Item> using Set = Items<Item, _GRADE_SET>;

template <class... Parts> struct Tuple : Scalar {
    using Positions = std::index_sequence_for<Parts...>;
    template <class First, class...> struct Head { using type = Items<First, _GRADE_TUPLE>; };
    /// For a `vector` that stands in for it.
    using Alike = typename Head<Parts..., Int>::type;

    template <class T, _grade_size... at> static constexpr bool holds(std::index_sequence<at...>) {
        if constexpr (!is_tuple<T>) return Alike::template fits<T>;
        else if constexpr (std::tuple_size<T>::value != sizeof...(at)) return false;
        else return (Parts::template fits<Plain<std::tuple_element_t<at, T>>> && ...);
    }
    template <class T> static constexpr bool fits = holds<T>(Positions());

    template <class T, _grade_size... at> static T from(Value *value, std::index_sequence<at...>) {
        return T{Parts::template from<Plain<std::tuple_element_t<at, T>>>(_grade_item(value, at))...};
    }

    template <class T> static T from(Value *value) {
        if constexpr (is_tuple<T>) return from<T>(value, Positions());
        else return Alike::template from<T>(value);
    }

    template <class T, _grade_size... at> static Value *to(T &&parts, std::index_sequence<at...>) {
        static_assert(std::tuple_size<Plain<T>>::value == sizeof...(at));
        using std::get;
        Value *value = _grade_of_items(_GRADE_TUPLE, sizeof...(at));
        ((value->items[at] = Parts::to(like<T>(get<at>(parts)))), ...);
        return value;
    }

    template <class T> static Value *to(T &&parts) {
        if constexpr (is_tuple<Plain<T>>) return to(static_cast<T &&>(parts), Positions());
        else return Alike::to(static_cast<T &&>(parts));
    }
};

template <class Key, class Item> struct Dict : Scalar {
    using Pair = Tuple<Key, Item>;
    template <class T> static constexpr bool fits = is_map<T> &&Items<Pair, _GRADE_DICT>::template fits<T>;
    template <class T> static constexpr bool can_change = true;
    template <class T> static T from(Value *value) { return Items<Pair, _GRADE_DICT>::template from<T>(value); }
    template <class T> static Value *to(T &&map) { return Items<Pair, _GRADE_DICT>::to(static_cast<T &&>(map)); }
    template <class T> static void update(Value *value, T &changed) { _grade_replace(value, to(changed)); }
};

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
