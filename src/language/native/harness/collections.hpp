// Converts lists, sets, tuples and dicts.

#pragma once

#include "scalars.hpp"

namespace _grade {

/// An item of a container, as much a place or a temporary as the container `C` is.
template <class C, class T> decltype(auto) like(T &item) {
    if constexpr (std::is_lvalue_reference_v<C>) return item;
    else return static_cast<T &&>(item);
}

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
        else if constexpr (std::is_array_v<T>) return holds<std::decay_t<T>>();
        else if constexpr (has_items<T> && !is_optional<T>) return Item::template fits<typename T::value_type>;
        else return false;
    }
    template <class T> static constexpr bool fits = holds<T>();
    template <class T> static constexpr bool can_change = true;

    template <class Element> static void fill(Element *items, Value *value) {
        for (_grade_size at = 0; at < value->count; at++) {
            Value *item = _grade_item(value, at);
            if constexpr (!std::is_array_v<Element>) items[at] = Item::template from<Element>(item);
            else if (_grade_length(item) <= std::extent_v<Element>) Item::fill(items[at], item);
            else _grade_unfit("this list does not fit the array that you gave it");
        }
    }

    template <class T> static T from(Value *value) {
        if constexpr (std::is_pointer_v<T>) {
            if (value->kind == _GRADE_NONE) return nullptr;
            using Element = std::remove_cv_t<std::remove_pointer_t<T>>;
            Element *items = new Element[_grade_length(value)];
            _grade_hold(items);
            fill(items, value);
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
            if (changed) update_array(value, changed);
        } else if constexpr (is_adapter<T>) {
            _grade_replace(value, to(changed));
        } else {
            update_from<typename T::value_type>(value, changed, changed.size());
        }
    }

    template <class Element>
    static constexpr bool is_inner_list = std::is_base_of_v<Scalar, Item> &&Item::template can_change<Element>;

    template <class Element> static void update_array(Value *value, Element *changed) {
        if constexpr (is_inner_list<Element> && !std::is_class_v<Element>) {
            for (_grade_size at = 0; at < value->count; at++) {
                auto *row = changed[at];
                Item::update(_grade_item(value, at), row);
            }
        } else {
            struct {
                Element *first, *last;
                Element *begin() const { return first; }
                Element *end() const { return last; }
            } items{changed, changed + value->count};
            update_from<Element>(value, items, value->count);
        }
    }

    template <class Element, class T> static void update_from(Value *value, T &changed, _grade_size count) {
        if constexpr (kind == _GRADE_LIST && !is_set<T> && !std::is_const_v<Element> &&
                      (is_inner_list<Element> || Item::template is_instance<Element>)) {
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

} // namespace _grade
