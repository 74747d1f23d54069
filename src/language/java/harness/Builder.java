package _grade;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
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
        Set<String> advised = new HashSet<>();
        for (Diagnostic<? extends JavaFileObject> each : diagnostics.getDiagnostics()) {
            if (each.getKind() != Diagnostic.Kind.ERROR) continue;
            String file = each.getSource() instanceof MemoryFiles.Source source ? source.getName() : "";
            String advice = Advice.on(each);
            // Unlike `getMessage`, `toString` is what javac itself prints, with its short names for types.
            String text = advice != null && advised.add(file + advice) ? each + "\n  " + advice : each.toString();
            findings.add("{\"error\":{\"file\":" + Json.quoted(file) + ",\"text\":" + Json.quoted(text) + "}}");
        }
        return findings.isEmpty() ? List.of("{\"crashed\":" + Json.quoted(said) + "}") : findings;
    }
}
