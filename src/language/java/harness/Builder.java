package _grade;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.StringWriter;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/**
 * Compiles one submission after another, as the grader's `javac.rs` describes. It runs none of their code, and each
 * gets a new compiler that can see only the sources in its own request.
 */
final class Builder {
    private static final List<String> OPTIONS = List.of(
            "-proc:none", "-g", "-parameters", "-nowarn", "-Xlint:none",
            // Joining strings by invokedynamic takes tens of milliseconds to set up in every process.
            "-XDstringConcat=inline");
    private static final List<String> USUAL_PACKAGES = List.of(
            "java.util", "java.io", "java.math", "java.text", "java.time", "java.nio.file", "java.util.function",
            "java.util.stream", "java.util.regex", "java.util.concurrent");

    private final JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    private final Libraries libraries;

    Builder(List<String> jars) throws IOException {
        List<File> classPath = new ArrayList<>();
        for (String jar : jars) classPath.add(new File(jar));
        StandardJavaFileManager standard = compiler.getStandardFileManager(null, Locale.ROOT, UTF_8);
        standard.setLocation(StandardLocation.CLASS_PATH, classPath);
        libraries = new Libraries(standard);
    }

    void serve() throws IOException {
        Channel channel = new Channel();
        while (true) {
            for (String finding : build(channel.answer(true))) channel.send(finding);
        }
    }

    /** Writes the bundle, or else tells what is wrong. */
    List<String> build(Map<?, ?> request) throws IOException {
        libraries.hasOnlyBase = (Boolean) request.get("needs_only_base");
        MemoryFiles files = new MemoryFiles(libraries, (List<?>) request.get("sources"));
        DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();
        // The compiler catches most of its own crashes, and prints them.
        StringWriter crash = new StringWriter();
        try {
            if (compiler.getTask(crash, files, diagnostics, OPTIONS, null, files.roots).call()) {
                try (FileOutputStream out = new FileOutputStream(Bundle.FILE)) {
                    out.write(files.bundle());
                }
                return List.of("\"built\"");
            }
        } catch (RuntimeException | VirtualMachineError thrown) {
            for (Throwable cause = thrown; cause != null; cause = cause.getCause()) crash.append(cause + "\n");
        }
        String said = crash.toString();
        if (said.contains("java.lang.OutOfMemoryError") || said.contains("java.lang.StackOverflowError")) return List.of("\"exhausted\"");
        List<String> findings = new ArrayList<>();
        for (Diagnostic<? extends JavaFileObject> each : diagnostics.getDiagnostics()) {
            if (each.getKind() == Diagnostic.Kind.ERROR) findings.add(describe(each));
        }
        return findings.isEmpty() ? List.of("{\"crashed\":" + Json.quoted(said) + "}") : findings;
    }

    private static String describe(Diagnostic<? extends JavaFileObject> error) {
        String file = error.getSource() instanceof MemoryFiles.Source source ? source.getName() : "";
        // Unlike `getMessage`, `toString` is what javac itself prints, with its short names for types.
        String text = error + advice(error);
        return "{\"error\":{\"file\":" + Json.quoted(file) + ",\"text\":" + Json.quoted(text) + "}}";
    }

    /** A further line for the error, if it is about a class that was not imported, or that cannot be. */
    private static String advice(Diagnostic<? extends JavaFileObject> error) {
        // In `Map.Entry`, an unknown `Map` is taken for a package.
        boolean isOfAPackage = error.getCode().equals("compiler.err.doesnt.exist");
        boolean isOfAName = isOfAPackage || error.getCode().startsWith("compiler.err.cant.resolve");
        int start = (int) error.getStartPosition(), end = (int) error.getEndPosition();
        if (!isOfAName || end <= start || !(error.getSource() instanceof MemoryFiles.Source source)) return "";
        String written = source.getCharContent(true).subSequence(start, end).toString();
        String name = isOfAPackage ? written.split("\\.")[0] : written;
        for (String usual : USUAL_PACKAGES) {
            Class<?> type = Class.forName(Object.class.getModule(), usual + "." + name);
            if (type != null && Modifier.isPublic(type.getModifiers())) return "\n  Add `import " + type.getName() + ";` above the class.";
        }
        String before = source.getCharContent(true).subSequence(0, start).toString().stripTrailing();
        boolean isImported = before.endsWith("import") || before.endsWith("import static");
        return isOfAPackage && isImported ? "\n  Only Java's standard library, your own files and the problem's can be imported." : "";
    }
}
