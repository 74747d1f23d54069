package _grade;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/** Encodes a result, as the grader's `value/wire.rs` describes. */
final class Encoder {
    // The grader's own limits are stricter. These only keep a huge value from taking all the time or memory.
    private static final int MAX_CHARS = 24_000_000;
    private static final int MAX_ITEMS = 2_000_000;
    private static final int MAX_DEPTH = 100;

    /** As the header describes them. */
    private final List<?> classes;
    private StringBuilder out;
    /** The containers that the current value lies in. */
    private final List<Object> within = new ArrayList<>();
    private boolean isTooLarge;

    Encoder(List<?> classes) {
        this.classes = classes;
    }

    String encode(Object value) throws ReflectiveOperationException {
        out = new StringBuilder();
        within.clear();
        isTooLarge = false;
        write(value);
        String text = isTooLarge ? other("value too large or too deeply nested to compare") : out.toString();
        out = null;
        return text;
    }

    private static String other(String description) {
        return "[\"other\"," + Json.quoted("<" + description + ">") + "]";
    }

    private void write(Object given) throws ReflectiveOperationException {
        Object value = Containers.plain(Literal.current(given));
        isTooLarge |= out.length() > MAX_CHARS || within.size() > MAX_DEPTH;
        if (isTooLarge) return;
        if (value == null || value instanceof Boolean || Scalars.isWhole(value)) out.append(value);
        else if (value instanceof BigInteger big) out.append("[\"int\",\"").append(big.toString(16)).append("\"]");
        else if (value instanceof Number && value.getClass().getClassLoader() == null) writeNumber(value.toString());
        else if (value instanceof CharSequence || value instanceof Character) out.append(Json.quoted(value.toString()));
        else if (value instanceof Enum<?> member) out.append(Json.quoted(member.name()));
        else writeCompound(value);
    }

    /** By its text, so that a `float` is the number that it prints as. */
    private void writeNumber(String text) {
        if (text.endsWith("Infinity") || text.equals("NaN")) out.append("[\"float\",\"").append(text).append("\"]");
        else out.append(text);
    }

    private void writeCompound(Object value) throws ReflectiveOperationException {
        for (Object outer : within) {
            if (outer != value) continue;
            out.append(other("the " + value.getClass().getSimpleName() + " itself"));
            return;
        }
        within.add(value);
        Map<?, ?> declared = declaredClassOf(value);
        String kind = Containers.kindOf(value);
        if (declared != null) writeObject(value, declared);
        else if (kind != null) writeAll(kind, Containers.items(value));
        else writeIterated(value);
        within.remove(within.size() - 1);
    }

    private void writeIterated(Object value) throws ReflectiveOperationException {
        Iterator<?> iterator = Containers.iterator(value);
        if (iterator == null) {
            out.append(other(value.getClass().getSimpleName() + " object"));
            return;
        }
        List<Object> items = new ArrayList<>();
        while (items.size() <= MAX_ITEMS && iterator.hasNext()) items.add(iterator.next());
        writeAll("array", items);
    }

    private void writeAll(String tag, List<?> items) throws ReflectiveOperationException {
        isTooLarge |= items.size() > MAX_ITEMS;
        out.append("[\"").append(tag).append('"');
        for (int at = 0; at < items.size() && !isTooLarge; at++) {
            out.append(',');
            write(items.get(at));
        }
        out.append(']');
    }

    /** The nearest of the interface's classes that it is an instance of, or null. */
    private Map<?, ?> declaredClassOf(Object value) {
        if (value instanceof Literal) return null;
        for (Class<?> type = value.getClass(); type.getClassLoader() != null; type = type.getSuperclass()) {
            for (Object each : classes) {
                if (((Map<?, ?>) each).get("name").equals(type.getSimpleName())) return (Map<?, ?>) each;
            }
        }
        return null;
    }

    private void writeObject(Object value, Map<?, ?> declared) throws ReflectiveOperationException {
        List<?> fields = (List<?>) declared.get("fields");
        boolean isNode = !((List<?>) declared.get("is_forward")).isEmpty();
        out.append(isNode ? "[\"nodes\"," : "[\"object\",").append(Json.quoted((String) declared.get("name")));
        if (isNode) {
            out.append(',');
            writeAll("list", fields);
            writeNodes(value, declared, fields);
        } else {
            for (Object field : fields) {
                out.append(',').append(Json.quoted((String) field));
                writeField(value, (String) field);
            }
        }
        out.append(']');
    }

    private void writeField(Object owner, String name) throws ReflectiveOperationException {
        out.append(',');
        if (Calls.hasAttribute(owner, name)) write(Calls.attribute(owner, name));
        else out.append(other("missing"));
    }

    private void writeNodes(Object root, Map<?, ?> declared, List<?> fields) throws ReflectiveOperationException {
        List<Object> nodes = new ArrayList<>(List.of(root));
        Map<Object, Integer> rows = new IdentityHashMap<>(Map.of(root, 0));
        for (int row = 0; row < nodes.size() && !isTooLarge; row++) {
            Object node = nodes.get(row);
            writeField(node, (String) fields.get(0));
            for (int at = 1; at < fields.size(); at++) {
                String link = (String) fields.get(at);
                boolean hasLink = Calls.hasAttribute(node, link);
                Object linked = hasLink ? Calls.attribute(node, link) : null;
                out.append(',');
                if (linked == null) {
                    out.append(hasLink ? "null" : other("missing"));
                } else if (declaredClassOf(linked) != declared) {
                    out.append(other(linked.getClass().getSimpleName()));
                } else {
                    if (rows.putIfAbsent(linked, nodes.size()) == null) nodes.add(linked);
                    out.append(rows.get(linked));
                }
            }
        }
    }
}
