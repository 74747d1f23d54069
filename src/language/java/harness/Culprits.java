package _grade;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Finds the static fields that a case changes. */
final class Culprits {
    private static final String ADVICE = "It is static, so every object and every call shares it. Remove `static`, or make it a local variable.";
    private static final int MAX_DEPTH = 8;

    private final Bundle bundle;
    private final Map<Field, Long> before = new LinkedHashMap<>();

    Culprits(Bundle bundle, List<Class<?>> classes) {
        this.bundle = bundle;
        for (Class<?> type : classes) {
            for (Field field : Members.of(type).fields) {
                if (Modifier.isStatic(field.getModifiers()) && field.getDeclaringClass() == type) before.put(field, fingerprint(field));
            }
        }
    }

    /** Each as the grader's `Culprit`. */
    List<String> changed() {
        List<String> changed = new ArrayList<>();
        for (Field field : before.keySet()) {
            if (fingerprint(field) == before.get(field)) continue;
            Class<?> owner = field.getDeclaringClass();
            String name = "\\b" + Pattern.quote(field.getName()) + "\\b";
            int line = bundle.lineOf(owner, "\\bstatic\\b.*" + name + "[\\s\\[\\]]*([=;,]|$)");
            changed.add("{\"name\":" + Json.quoted(owner.getSimpleName() + "." + field.getName())
                    + ",\"file\":" + Json.quoted(bundle.pathOf(owner.getName()))
                    + ",\"line\":" + (line > 0 ? line : Math.max(bundle.lineOf(owner, name), 1))
                    + ",\"advice\":" + Json.quoted(ADVICE) + "}");
        }
        return changed;
    }

    private static long fingerprint(Field field) {
        try {
            return fingerprint(field.get(null), Collections.newSetFromMap(new IdentityHashMap<>()), 0);
        } catch (IllegalAccessException | RuntimeException | LinkageError unreadable) {
            return 0;
        }
    }

    private static long fingerprint(Object value, Set<Object> seen, int depth) throws IllegalAccessException {
        if (value == null || depth > MAX_DEPTH) return 0;
        boolean isOfTheJdk = value.getClass().getClassLoader() == null;
        if (isOfTheJdk && Containers.kindOf(value) == null) return value.toString().hashCode() + 1L;
        if (!seen.add(value)) return 1;
        long hash = 2;
        for (Object item : Containers.items(value)) hash = hash * 1_000_003 + fingerprint(item, seen, depth + 1);
        return hash;
    }
}
