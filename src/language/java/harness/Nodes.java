package _grade;

import java.lang.reflect.Constructor;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Optional;

/** Makes a linked list or a tree out of the submission's own class. */
final class Nodes {
    private Nodes() {}

    /** `cells` has, for each node, its value and then the number of the node that each link leads to. */
    static Object build(Class<?> type, List<?> fields, List<Object> cells) throws ReflectiveOperationException {
        int width = fields.size();
        Constructor<?> constructor = widestConstructor(type, width);
        Type[] parameters = constructor == null ? null : constructor.getGenericParameterTypes();
        Object[] nodes = new Object[cells.size() / width];
        // Children first, as a node may be unable to change.
        for (int row = nodes.length - 1; row >= 0; row--) {
            if (constructor == null) {
                nodes[row] = Calls.construct(type, cells.subList(row * width, row * width + 1));
                continue;
            }
            Object[] arguments = new Object[parameters.length];
            for (int at = 0; at < arguments.length; at++) {
                Object cell = cells.get(row * width + at);
                arguments[at] = Calls.stored(parameters[at], at == 0 ? cell : linked(nodes, cell));
            }
            nodes[row] = constructor.newInstance(arguments);
            if (arguments.length == 0) Calls.setAttribute(nodes[row], (String) fields.get(0), cells.get(row * width));
        }
        for (int row = 0; row < nodes.length; row++) {
            for (int at = 1; at < width; at++) {
                String link = (String) fields.get(at);
                Object linked = linked(nodes, cells.get(row * width + at));
                if (Calls.attribute(nodes[row], link) != linked) Calls.setAttribute(nodes[row], link, linked);
            }
        }
        return nodes[0];
    }

    private static Object linked(Object[] nodes, Object row) {
        return row == null ? null : nodes[((Long) row).intValue()];
    }

    /** One that takes the value and then as many of the links as may be, or else takes nothing. Null if there is none. */
    private static Constructor<?> widestConstructor(Class<?> type, int width) {
        if (type.isMemberClass() && !Modifier.isStatic(type.getModifiers())) return null;
        Constructor<?> widest = null;
        for (Constructor<?> each : Members.of(type).constructors) {
            Class<?>[] types = each.getParameterTypes();
            boolean fits = types.length <= width && (types.length == 0 || types[0] != type && !types[0].isArray());
            for (int at = 1; at < types.length; at++) fits &= types[at] == type || types[at] == Optional.class;
            if (fits && (widest == null || types.length > widest.getParameterCount())) widest = each;
        }
        return widest;
    }
}
