package _grade;

import java.lang.reflect.Modifier;
import java.util.List;
import javax.tools.Diagnostic;
import javax.tools.JavaFileObject;

/** What to do about those of the compiler's errors that mean little to a beginner. */
final class Advice {
    private static final List<String> USUAL_PACKAGES = List.of(
            "java.util", "java.io", "java.math", "java.text", "java.time", "java.nio.file", "java.util.function",
            "java.util.stream", "java.util.regex", "java.util.concurrent");

    private Advice() {}

    /** Null if there is none. */
    static String on(Diagnostic<? extends JavaFileObject> error) {
        String code = error.getCode();
        if (code.equals("compiler.err.expected4") || code.equals("compiler.err.class.method.or.field.expected")) {
            return "Java " + Runtime.version().feature() + " does not allow this outside a class. Check your braces.";
        }
        // In `Map.Entry`, an unknown `Map` is taken for a package.
        boolean isOfAPackage = code.equals("compiler.err.doesnt.exist");
        if (!isOfAPackage && !code.startsWith("compiler.err.cant.resolve")) return null;
        int start = (int) error.getStartPosition(), end = (int) error.getEndPosition();
        if (end <= start || !(error.getSource() instanceof MemoryFiles.Source source)) return null;

        String text = source.getCharContent(true).toString();
        String before = text.substring(0, start).stripTrailing();
        if (before.endsWith("import") || before.endsWith("import static")) {
            return isOfAPackage ? "Only Java's own library, your files and the problem's can be imported." : null;
        }
        String name = isOfAPackage ? text.substring(start, end).split("\\.")[0] : text.substring(start, end);
        Class<?> known = usualClass(name);
        if (known != null) return "Add `import " + known.getName() + ";` above the class.";
        return name.equals("system") || name.equals("string") ? "Write `S" + name.substring(1) + "`, with a capital." : null;
    }

    private static Class<?> usualClass(String name) {
        for (String usual : USUAL_PACKAGES) {
            Class<?> type = Class.forName(Object.class.getModule(), usual + "." + name);
            if (type != null && Modifier.isPublic(type.getModifiers())) return type;
        }
        return null;
    }
}
