package _grade;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.Writer;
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

    private final JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    private final StandardJavaFileManager libraries = compiler.getStandardFileManager(null, Locale.ROOT, UTF_8);
    private final List<File> jars = new ArrayList<>();

    Builder(List<String> jars) {
        for (String jar : jars) this.jars.add(new File(jar));
    }

    void serve() throws IOException {
        Channel channel = new Channel();
        while (true) {
            for (String finding : build(channel.answer(true))) channel.send(finding);
        }
    }

    /** Writes the bundle, or else tells what is wrong. */
    List<String> build(Map<?, ?> request) throws IOException {
        List<File> classPath = new ArrayList<>(jars);
        if ((Boolean) request.get("needs_hooks")) classPath.add(new File(System.getProperty("java.class.path")));
        libraries.setLocation(StandardLocation.CLASS_PATH, classPath);
        List<String> options = new ArrayList<>(OPTIONS);
        if ((Boolean) request.get("needs_only_base")) options.addAll(List.of("--limit-modules", "java.base"));

        MemoryFiles files = new MemoryFiles(libraries, (List<?>) request.get("sources"));
        DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();
        List<String> findings = new ArrayList<>();
        try {
            if (compiler.getTask(Writer.nullWriter(), files, diagnostics, options, null, files.roots).call()) {
                try (FileOutputStream out = new FileOutputStream(Bundle.FILE)) {
                    out.write(files.bundle());
                }
                return List.of("\"built\"");
            }
        } catch (RuntimeException | VirtualMachineError crash) {
            Throwable cause = crash;
            while (cause.getCause() != null) cause = cause.getCause();
            if (cause instanceof VirtualMachineError) return List.of("\"exhausted\"");
            findings.add("{\"crashed\":" + Json.quoted(cause.toString()) + "}");
        }
        for (Diagnostic<? extends JavaFileObject> each : diagnostics.getDiagnostics()) {
            if (each.getKind() == Diagnostic.Kind.ERROR) findings.add(describe(each));
        }
        return findings;
    }

    private static String describe(Diagnostic<? extends JavaFileObject> error) {
        String file = error.getSource() instanceof MemoryFiles.Source source ? source.getName() : "";
        // Unlike `getMessage`, `toString` is what javac itself prints, with its short names for types.
        return "{\"error\":{\"file\":" + Json.quoted(file) + ",\"text\":" + Json.quoted(error.toString()) + "}}";
    }
}
