package _grade;

import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Gives the arguments of one call their declared types. It changes nothing until it is adopted. */
final class Conversion {
    /** The cost of a conversion that is possible, but not the natural one. */
    static final int FAR = 20;
    private static final List<Class<?>> FOR_LISTS = List.of(ArrayList.class, LinkedList.class, LinkedHashSet.class, TreeSet.class);
    private static final List<Class<?>> FOR_SETS = List.of(LinkedHashSet.class, TreeSet.class, ArrayList.class, LinkedList.class);
    private static final List<Class<?>> FOR_DICTS = List.of(LinkedHashMap.class, TreeMap.class);

    long cost;
    /** What was made for each container. */
    private final Map<Object, Object> made = new IdentityHashMap<>(2);
    /** Those that were Java's already, but of another type. */
    private final List<Copy> copies = new ArrayList<>();

    private record Copy(Object given, Object copy, List<Object> items) {}

    /** Throws `Missing` if the type cannot hold it. */
    Object to(Type declared, Object given) throws ReflectiveOperationException {
        Type type = Types.bound(declared);
        Class<?> raw = Types.erased(type);
        Object value = Literal.current(given);
        if (raw.isInstance(value) && value != Containers.plain(value)) return value;
        if (raw == Optional.class) return Optional.ofNullable(to(Types.part(type, 0), value));
        if (raw == OptionalInt.class) return value == null ? OptionalInt.empty() : OptionalInt.of((int) to(int.class, value));
        if (raw == OptionalLong.class) return value == null ? OptionalLong.empty() : OptionalLong.of((long) to(long.class, value));
        if (raw == OptionalDouble.class) return value == null ? OptionalDouble.empty() : OptionalDouble.of((double) to(double.class, value));
        if (value == null && !raw.isPrimitive()) return null;

        Object converted = null;
        if (value instanceof Number || value instanceof String || value instanceof Character) {
            cost += Scalars.costOf(raw);
            if (value instanceof Number number) converted = Scalars.number(raw, number);
            else converted = raw.isInstance(value) ? value : Scalars.text(raw, value.toString());
        } else if (value instanceof Boolean && raw == boolean.class) {
            converted = value;
        } else if (raw.isInstance(value) && !(value instanceof Literal) && !isGenericContainer(type, value)) {
            for (Class<?> base = value.getClass(); base != raw && base != null; base = base.getSuperclass()) cost++;
            converted = value;
        } else if (Containers.kindOf(value) != null) {
            converted = container(type, raw, given, value);
        }
        if (converted == null) throw new Missing("`" + Types.name(declared) + "` cannot hold " + describe(value));
        return converted;
    }

    private static boolean isGenericContainer(Type type, Object value) {
        boolean isOfTheJdk = value.getClass().getClassLoader() == null;
        return isOfTheJdk && !(type instanceof Class) && (value instanceof Collection || value instanceof Map);
    }

    /** Null if the type is no container of this kind. */
    private Object container(Type type, Class<?> raw, Object given, Object value) throws ReflectiveOperationException {
        if (raw.isInstance(made.get(value))) return made.get(value);
        String kind = Containers.kindOf(value);
        List<Object> items = Containers.items(value);
        boolean isDict = kind.equals("dict");
        if (raw == Map.Entry.class && !isDict && items.size() == 2) {
            return new AbstractMap.SimpleEntry<>(to(Types.part(type, 0), items.get(0)), to(Types.part(type, 1), items.get(1)));
        }
        Object empty = raw.isArray() && !isDict ? Array.newInstance(raw.getComponentType(), items.size()) : emptyFor(raw, kind);
        if (empty == null) return kind.equals("tuple") || Containers.isTuple(raw) && !isDict ? tuple(raw, items) : null;
        if (raw == Object.class || kind.equals("set") != empty instanceof Set) cost += FAR;

        Type[] parts = {Types.part(type, 0), Types.part(type, isDict ? 1 : 0)};
        Class<?> common = value instanceof Literal && !isDict && !kind.equals("tuple") ? Scalars.common(items) : null;
        if (common != null && Types.erased(parts[0]).isAssignableFrom(common)) parts = new Type[] {common, common};
        List<Object> converted = new ArrayList<>(items.size());
        boolean isUnchanged = raw.isInstance(value) && !(value instanceof Literal);
        for (Object item : items) {
            Type part = parts[converted.size() % 2];
            // A number that is in a Java collection keeps its type, if that will do.
            boolean stays = isUnchanged && item instanceof Number && Types.erased(part).isInstance(item);
            Object each = stays ? item : to(part, item);
            isUnchanged &= each == item;
            converted.add(each);
        }
        if (isUnchanged) return value;
        Containers.fill(empty, converted);
        made.put(value, empty);
        if (!(value instanceof Literal)) copies.add(new Copy(given, empty, converted));
        return empty;
    }

    private static Object emptyFor(Class<?> raw, String kind) throws ReflectiveOperationException {
        boolean isDict = kind.equals("dict");
        for (Class<?> usual : isDict ? FOR_DICTS : kind.equals("set") ? FOR_SETS : FOR_LISTS) {
            if (raw.isAssignableFrom(usual)) return usual == ArrayList.class ? new ArrayList<>() : usual.getConstructor().newInstance();
        }
        boolean isOfKind = (isDict ? Map.class : Collection.class).isAssignableFrom(raw);
        return isOfKind && !Modifier.isAbstract(raw.getModifiers()) ? Calls.construct(raw, List.of()) : null;
    }

    /** One of the submission's own classes that is made from these items, or null. */
    private Object tuple(Class<?> raw, List<Object> items) throws ReflectiveOperationException {
        if (raw.getClassLoader() == null) return null;
        for (Constructor<?> constructor : Members.of(raw).constructors) {
            Type[] types = constructor.getGenericParameterTypes();
            if (types.length != items.size() || constructor.getParameterCount() != types.length) continue;
            Object[] arguments = new Object[types.length];
            for (int at = 0; at < types.length; at++) arguments[at] = to(types[at], items.get(at));
            return constructor.newInstance(arguments);
        }
        return null;
    }

    /** Has each literal stand for what was made of it. */
    void adopt() {
        if (made.isEmpty()) return;
        for (Map.Entry<Object, Object> each : made.entrySet()) {
            if (each.getKey() instanceof Literal literal && !literal.kind.equals("tuple")) literal.adopt(each.getValue());
        }
    }

    /** Carries what the call did to a copy over to the original. */
    void copyBack() throws ReflectiveOperationException {
        Map<Object, Object> originals = copies.isEmpty() ? Map.of() : new IdentityHashMap<>();
        for (Copy each : copies) originals.put(each.copy, Literal.current(each.given));
        for (Copy each : copies) {
            Object original = Literal.current(each.given);
            List<Object> items = new ArrayList<>(Containers.items(each.copy));
            if (items.equals(each.items)) continue;
            boolean isArray = original.getClass().isArray();
            if (isArray && items.size() != Array.getLength(original)) {
                if (each.given instanceof Literal literal) literal.adopt(each.copy);
                continue;
            }
            for (int at = 0; at < items.size(); at++) {
                Class<?> type = isArray ? original.getClass().getComponentType() : typeIn(original, at);
                items.set(at, Calls.stored(type, originals.getOrDefault(items.get(at), items.get(at))));
            }
            Containers.fill(original, items);
        }
    }

    private static Class<?> typeIn(Object container, int at) {
        if (container instanceof Map<?, ?> map) return Containers.typeAmong(at % 2 == 0 ? map.keySet() : map.values());
        return Containers.typeAmong((Collection<?>) container);
    }

    private static String describe(Object value) {
        if (value instanceof String text) return text.length() > 40 ? "a string" : Json.quoted(text);
        if (value == null || value instanceof Number || value instanceof Boolean) return String.valueOf(value);
        return "a " + (value instanceof Literal literal ? literal.kind : value.getClass().getSimpleName());
    }
}
