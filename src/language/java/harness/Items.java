package _grade;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Objects;

/** Python's `x[i]`, `len(x)` and `list(x)`. */
final class Items {
    private Items() {}

    static Object get(Object owner, Object index) throws ReflectiveOperationException {
        if (owner instanceof Map<?, ?> map) {
            Object key = Calls.stored(Containers.typeAmong(map.keySet()), index);
            if (!map.containsKey(key)) throw new NoSuchElementException("there is no key " + key);
            return map.get(key);
        }
        if (owner instanceof Literal dict && dict.kind.equals("dict")) {
            int at = positionOfKey(dict, index);
            if (at == dict.items.size()) throw new NoSuchElementException("there is no key " + index);
            return dict.items.get(at + 1);
        }
        if (!isBuiltIn(owner)) return Calls.method(owner, "get", Arrays.asList(index));
        List<?> items = owner instanceof List<?> list ? list : all(owner);
        return items.get(position(index, items.size()));
    }

    @SuppressWarnings("unchecked") // The value is given the type of those that are there.
    static void set(Object owner, Object index, Object value) throws ReflectiveOperationException {
        if (owner instanceof Literal dict && dict.kind.equals("dict")) {
            int at = positionOfKey(dict, index);
            if (at == dict.items.size()) dict.items.addAll(Arrays.asList(index, value));
            else dict.items.set(at + 1, value);
        } else if (owner instanceof Literal list) {
            list.items.set(position(index, list.items.size()), value);
        } else if (owner instanceof Map<?, ?> map) {
            Object key = Calls.stored(Containers.typeAmong(map.keySet()), index);
            ((Map<Object, Object>) map).put(key, Calls.stored(Containers.typeAmong(map.values()), value));
        } else if (owner instanceof List<?> list) {
            ((List<Object>) list).set(position(index, list.size()), Calls.stored(Containers.typeAmong(list), value));
        } else if (owner != null && owner.getClass().isArray()) {
            Array.set(owner, position(index, Array.getLength(owner)), Calls.stored(owner.getClass().getComponentType(), value));
        } else {
            boolean hasPut = owner != null && !Members.of(owner.getClass()).methods("put").isEmpty();
            Calls.method(owner, hasPut ? "put" : "set", Arrays.asList(index, value));
        }
    }

    static Object length(Object owner) throws ReflectiveOperationException {
        if (owner instanceof Collection<?> collection) return collection.size();
        if (owner instanceof Map<?, ?> map) return map.size();
        if (isBuiltIn(owner)) return all(owner).size();
        for (String name : List.of("size", "length", "len")) {
            if (Calls.hasAttribute(owner, name)) return Calls.attribute(owner, name);
        }
        return Calls.attribute(owner, "size");
    }

    /** A dict gives its keys, and text its characters. */
    static List<Object> all(Object owner) throws ReflectiveOperationException {
        List<Object> all = new ArrayList<>();
        if (owner instanceof CharSequence text) {
            for (int letter : text.codePoints().toArray()) all.add(Character.toString(letter));
        } else if ("dict".equals(Containers.kindOf(owner))) {
            List<Object> items = Containers.items(owner);
            for (int at = 0; at < items.size(); at += 2) all.add(items.get(at));
        } else if (isBuiltIn(owner) && !(owner instanceof Iterable)) {
            return Containers.items(owner);
        } else {
            Iterator<?> items = Containers.iterator(owner);
            if (items == null) items = Containers.iterator(Calls.method(owner, "iterator", List.of()));
            if (items == null) throw new Missing("`iterator()` of " + owner.getClass().getSimpleName() + " does not return an iterator");
            while (items.hasNext()) all.add(items.next());
        }
        return all;
    }

    /** Whether it is indexed and measured as Python's own are, and not by methods that the submission wrote. */
    private static boolean isBuiltIn(Object owner) {
        if (owner instanceof CharSequence || owner instanceof List) return true;
        if (Containers.kindOf(owner) == null) return false;
        Members members = Members.of(owner.getClass());
        boolean hasOwnWays = !members.methods("get").isEmpty() || !members.methods("size").isEmpty();
        return owner instanceof Literal || owner.getClass().getClassLoader() == null || !hasOwnWays;
    }

    private static int position(Object index, int length) {
        if (!Scalars.isWhole(index)) throw new Missing("This is a list, so its index must be a whole number");
        long at = ((Number) index).longValue();
        return (int) Objects.checkIndex(at < 0 ? at + length : at, length);
    }

    /** Past the end if it has none. */
    private static int positionOfKey(Literal dict, Object key) throws ReflectiveOperationException {
        Encoder encoder = new Encoder(List.of());
        String sought = encoder.encode(key);
        int at = 0;
        while (at < dict.items.size() && !encoder.encode(dict.items.get(at)).equals(sought)) at += 2;
        return at;
    }
}
