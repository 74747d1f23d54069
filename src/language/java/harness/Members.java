package _grade;

import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A class's constructors, methods and fields, of any visibility, by the names that a problem has for them. */
final class Members {
    private static final ClassValue<Members> OF_CLASS = new ClassValue<>() {
        @Override
        protected Members computeValue(Class<?> type) {
            return new Members(type);
        }
    };

    /** Reflection gives them in an order that depends on where their names lie in memory. */
    private static final Comparator<Executable> BY_SIGNATURE = new Comparator<>() {
        @Override
        public int compare(Executable a, Executable b) {
            int byName = a.getName().compareTo(b.getName());
            return byName != 0 ? byName : Arrays.toString(a.getParameterTypes()).compareTo(Arrays.toString(b.getParameterTypes()));
        }
    };

    final List<Constructor<?>> constructors = new ArrayList<>();
    private final List<Method> methods = new ArrayList<>();
    final List<Field> fields = new ArrayList<>();
    private final Map<String, List<Method>> methodsByName = new HashMap<>();
    private final Map<String, Field> fieldsByName = new HashMap<>();

    static Members of(Class<?> type) {
        return OF_CLASS.get(type);
    }

    private Members(Class<?> type) {
        for (Constructor<?> constructor : type.getDeclaredConstructors()) {
            if (constructor.trySetAccessible()) constructors.add(constructor);
        }
        constructors.sort(BY_SIGNATURE);
        for (Method method : type.getDeclaredMethods()) {
            if (!method.isSynthetic() && method.trySetAccessible()) methods.add(method);
        }
        methods.sort(BY_SIGNATURE);
        for (Field field : type.getDeclaredFields()) {
            if (!field.isSynthetic() && field.trySetAccessible()) fields.add(field);
        }
        if (type.getSuperclass() != null) inherit(of(type.getSuperclass()));
        for (Class<?> implemented : type.getInterfaces()) inherit(of(implemented));
    }

    private void inherit(Members base) {
        methods.addAll(base.methods);
        fields.addAll(base.fields);
    }

    List<Method> methods(String name) {
        List<Method> found = methodsByName.get(name);
        if (found != null) return found;
        List<Method> exact = new ArrayList<>();
        List<Method> alike = new ArrayList<>();
        String camel = camelCase(name);
        for (Method method : methods) {
            if (method.getName().equals(name) || method.getName().equals(camel)) exact.add(method);
            else if (areAlike(method.getName(), name)) alike.add(method);
        }
        methodsByName.put(name, exact.isEmpty() ? alike : exact);
        return methodsByName.get(name);
    }

    /** Null if there is none. */
    Field field(String name) {
        if (fieldsByName.containsKey(name)) return fieldsByName.get(name);
        Field found = null;
        for (Field field : fields) {
            if (field.getName().equals(name) || field.getName().equals(camelCase(name))) {
                found = field;
                break;
            }
            // A constant such as `SIZE` is not the `size` of an object.
            boolean startsAlike = Character.isUpperCase(field.getName().charAt(0)) == Character.isUpperCase(name.charAt(0));
            if (found == null && areAlike(field.getName(), name) && (startsAlike || !Modifier.isStatic(field.getModifiers()))) found = field;
        }
        fieldsByName.put(name, found);
        return found;
    }

    /** Null if there is none. */
    Method getter(String name) {
        for (String prefix : List.of("", "get_", "is_")) {
            for (Method method : methods(prefix.concat(name))) {
                if (method.getParameterCount() == 0 && method.getReturnType() != void.class) return method;
            }
        }
        return null;
    }

    List<String> names() {
        List<String> names = new ArrayList<>();
        for (Method method : methods) names.add(method.getName());
        for (Field field : fields) names.add(field.getName());
        return names;
    }

    /** As `isValidBST` and `is_valid_bst` are, or `double_` and `double`, which is a keyword. */
    static boolean areAlike(String a, String b) {
        return a.replace("_", "").equalsIgnoreCase(b.replace("_", ""));
    }

    /** As the grader's `spelling.rs` has it. */
    static String camelCase(String name) {
        StringBuilder out = new StringBuilder();
        for (int at = 0; at < name.length(); at++) {
            boolean joins = name.charAt(at) == '_' && at > 0 && at + 1 < name.length()
                    && isJoinable(name.charAt(at - 1)) && isJoinable(name.charAt(at + 1));
            out.append(joins ? Character.toUpperCase(name.charAt(++at)) : name.charAt(at));
        }
        return out.toString();
    }

    private static boolean isJoinable(char c) {
        return c >= 'a' && c <= 'z' || c >= '0' && c <= '9';
    }
}
