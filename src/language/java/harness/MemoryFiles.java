package _grade;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardLocation;

/**
 * One submission's sources and classes. The compiler finds a source by the types that it declares, whatever its name
 * and folder, and reads only those that the roots lead to.
 */
final class MemoryFiles extends ForwardingJavaFileManager<Libraries> {
    final List<Source> roots = new ArrayList<>();
    private final List<Source> others = new ArrayList<>();
    private final List<Output> outputs = new ArrayList<>();

    MemoryFiles(Libraries libraries, List<?> sources) {
        super(libraries);
        for (Object each : sources) {
            Map<?, ?> source = (Map<?, ?>) each;
            if ((Boolean) source.get("is_root")) roots.add(new Source(source, ""));
            else for (Object type : (List<?>) source.get("types")) others.add(new Source(source, (String) type));
        }
    }

    static final class Source extends SimpleJavaFileObject {
        private final Map<?, ?> facts;
        /** The full name of the type that it is listed for. */
        private final String type;

        Source(Map<?, ?> facts, String type) {
            // A stack trace takes the file's name from this.
            super(new File((String) facts.get("path")).toURI(), Kind.SOURCE);
            this.facts = facts;
            this.type = type;
        }

        @Override
        public String getName() {
            return (String) facts.get("path");
        }

        @Override
        public CharSequence getCharContent(boolean ignoresErrors) {
            return (String) facts.get("text");
        }

        @Override
        public boolean isNameCompatible(String name, Kind kind) {
            return kind == Kind.SOURCE && !name.endsWith("-info");
        }
    }

    private static final class Output extends SimpleJavaFileObject {
        final String type;
        final String path;
        final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

        Output(String type, String path) {
            super(URI.create("memory:/Output.class"), Kind.CLASS);
            this.type = type;
            this.path = path;
        }

        @Override
        public OutputStream openOutputStream() {
            return bytes;
        }
    }

    @Override
    public boolean hasLocation(Location location) {
        return location == StandardLocation.SOURCE_PATH || super.hasLocation(location);
    }

    @Override
    public Iterable<JavaFileObject> list(Location location, String inPackage, Set<JavaFileObject.Kind> kinds, boolean recurses)
            throws IOException {
        if (location != StandardLocation.SOURCE_PATH) return super.list(location, inPackage, kinds, recurses);
        List<JavaFileObject> found = new ArrayList<>();
        for (Source source : others) {
            if (source.type.substring(0, Math.max(source.type.lastIndexOf('.'), 0)).equals(inPackage)) found.add(source);
        }
        return found;
    }

    @Override
    public String inferBinaryName(Location location, JavaFileObject file) {
        return file instanceof Source source ? source.type : super.inferBinaryName(location, file);
    }

    @Override
    public boolean isSameFile(FileObject a, FileObject b) {
        return a instanceof Source || b instanceof Source ? a.getName().equals(b.getName()) : super.isSameFile(a, b);
    }

    @Override
    public JavaFileObject getJavaFileForOutput(Location location, String type, JavaFileObject.Kind kind, FileObject source) {
        Output output = new Output(type, source.getName());
        outputs.add(output);
        return output;
    }

    /** As `Bundle` reads it. */
    byte[] bundle() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        for (Output output : outputs) {
            out.writeUTF(output.type);
            out.writeUTF(output.path);
            out.writeInt(output.bytes.size());
            output.bytes.writeTo(out);
        }
        return bytes.toByteArray();
    }
}
