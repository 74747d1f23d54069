// Tells what sort of thing a C++ type is. Containers are known by their members, so none of their headers is needed.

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

} // namespace _grade
