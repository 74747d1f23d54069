package _grade;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.BaseStream;

/** Looks into the many things that can stand for a list, a tuple, a set or a dict. */
final class Containers {
    private Containers() {}

    /** What an `Optional` holds, or any other value itself. */
    static Object plain(Object value) {
        if (value instanceof Optional<?> optional) return optional.orElse(null);
        if (value instanceof OptionalInt optional) return optional.isPresent() ? optional.getAsInt() : null;
        if (value instanceof OptionalLong optional) return optional.isPresent() ? optional.getAsLong() : null;
        if (value instanceof OptionalDouble optional) return optional.isPresent() ? optional.getAsDouble() : null;
        return value;
    }

    /** The tag that it has on the wire, or null if it is no container. An `array` is a list or a tuple alike. */
    static String kindOf(Object value) {
        if (value == null || value instanceof Number || value instanceof String) return null;
        if (value instanceof Literal literal) return literal.kind;
        if (value instanceof Map) return "dict";
        if (value instanceof Set) return "set";
        if (value instanceof Collection || value.getClass().isArray()) return "array";
        return value instanceof Map.Entry || isTuple(value.getClass()) ? "tuple" : null;
    }

    static boolean isSequence(Object value) {
        String kind = kindOf(Literal.current(value));
        return kind != null && !kind.equals("dict");
    }

    /** Java has no tuple, so people write their own. */
    static boolean isTuple(Class<?> type) {
        String name = type.getName();
        return type.isRecord() || name.endsWith("Pair") || name.endsWith("Triple") || name.endsWith("Tuple");
    }

    /** Those of a container, with a dict's keys and values in turn. */
    static List<Object> items(Object value) throws IllegalAccessException {
        if (value instanceof Literal literal) return literal.items;
        if (value instanceof Collection<?> collection) return Arrays.asList(collection.toArray());
        if (value instanceof Map.Entry<?, ?> entry) return Arrays.asList(entry.getKey(), entry.getValue());
        if (value.getClass().isArray()) return viewOf(value);
        List<Object> items = new ArrayList<>();
        if (value instanceof Map<?, ?> map) {
            for (Map.Entry<?, ?> entry : map.entrySet()) items.addAll(items(entry));
            return items;
        }
        for (Field field : Members.of(value.getClass()).fields) {
            if (!Modifier.isStatic(field.getModifiers())) items.add(field.get(value));
        }
        return items;
    }

    private static List<Object> viewOf(Object array) {
        return new AbstractList<>() {
            @Override
            public Object get(int at) {
                return Array.get(array, at);
            }

            @Override
            public int size() {
                return Array.getLength(array);
            }
        };
    }

    /** Null unless it is something that gives its items one at a time. */
    static Iterator<?> iterator(Object value) {
        if (value instanceof Iterator<?> iterator) return iterator;
        if (value instanceof BaseStream<?, ?> stream) return stream.iterator();
        return value instanceof Iterable<?> iterable ? iterable.iterator() : null;
    }

    @SuppressWarnings("unchecked") // Every item has been converted to the declared type.
    static void fill(Object container, List<Object> items) {
        if (container instanceof Map) {
            Map<Object, Object> map = (Map<Object, Object>) container;
            map.clear();
            for (int at = 0; at < items.size(); at += 2) map.put(items.get(at), items.get(at + 1));
        } else if (container instanceof Collection) {
            ((Collection<Object>) container).clear();
            ((Collection<Object>) container).addAll(items);
        } else {
            for (int at = 0; at < items.size(); at++) Array.set(container, at, items.get(at));
        }
    }

    /** The type to give a new item so that it is like the `others`, since a collection forgets what was declared. */
    static Class<?> typeAmong(Iterable<?> others) {
        for (Object other : others) {
            if (other == null) continue;
            boolean isScalar = other instanceof Number || other instanceof Character;
            return isScalar || other.getClass().isArray() || other instanceof Record ? other.getClass() : Object.class;
        }
        return Object.class;
    }
}
