package _grade;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.lang.reflect.Modifier;
import java.net.JarURLConnection;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.security.CodeSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** A submission's compiled classes. */
final class Bundle {
    /** The grader's `javac.rs` knows it too. */
    static final String FILE = ".grade-classes";

    private record Compiled(String path, byte[] bytes) {}

    private final Map<String, Compiled> classes = new LinkedHashMap<>();
    private final List<URL> classPath = new ArrayList<>();

    Bundle(List<String> jars) throws IOException {
        for (String jar : jars) classPath.add(new File(jar).toURI().toURL());
        classPath.add(new File("").toURI().toURL());
    }

    /** Reads the classes, and leaves the folder as the submission expects to find it. */
    void take() throws IOException {
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(read(FILE)));
        while (in.available() > 0) classes.put(in.readUTF(), new Compiled(in.readUTF(), in.readNBytes(in.readInt())));
        new File(FILE).delete();
    }

    private static byte[] read(String path) throws IOException {
        try (FileInputStream in = new FileInputStream(path)) {
            return in.readAllBytes();
        }
    }

    /** The source of the class with this binary name, or null if it is not the submission's. */
    String pathOf(String name) {
        Compiled compiled = classes.get(name);
        return compiled == null ? null : compiled.path;
    }

    /** The first line that `regex` is found in, from where `type` begins. It is 0 if there is none. */
    int lineOf(Class<?> type, String regex) {
        String[] lines;
        try {
            lines = new String(read(String.valueOf(pathOf(type.getName()))), UTF_8).split("\n");
        } catch (IOException gone) {
            return 0;
        }
        Pattern opening = Pattern.compile("\\b(class|record|enum|interface)\\s+" + Pattern.quote(type.getSimpleName()) + "\\b");
        Pattern sought = Pattern.compile(regex);
        boolean hasBegun = false;
        for (int at = 0; at < lines.length; at++) {
            String line = lines[at].strip();
            if (line.startsWith("//") || line.startsWith("*") || line.startsWith("/*")) continue;
            hasBegun |= opening.matcher(line).find();
            if (hasBegun && sought.matcher(line).find()) return at + 1;
        }
        return 0;
    }

    /** One copy of the classes, with static fields of its own. */
    final class Loader extends URLClassLoader {
        private final String entry;

        Loader(String entry) {
            super(classPath.toArray(new URL[0]), Bundle.class.getClassLoader());
            this.entry = entry;
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolves) throws ClassNotFoundException {
            Compiled compiled = classes.get(name);
            if (compiled == null) {
                Chance.prepareFor(name);
                return super.loadClass(name, resolves);
            }
            synchronized (getClassLoadingLock(name)) {
                Class<?> loaded = findLoadedClass(name);
                return loaded != null ? loaded : defineClass(name, compiled.bytes, 0, compiled.bytes.length);
            }
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            URL found = super.findResource(name.replace('.', '/') + ".class");
            try {
                if (found != null && found.openConnection() instanceof JarURLConnection jar) {
                    byte[] bytes = JarSeeds.redirected(jar.getInputStream().readAllBytes());
                    if (bytes != null) return defineAsIn(jar, name, bytes);
                }
            } catch (IOException unreadable) {
                throw new ClassNotFoundException(name, unreadable);
            }
            return super.findClass(name);
        }

        /** A package's classes must all agree on its seal and its signers. */
        private Class<?> defineAsIn(JarURLConnection jar, String name, byte[] bytes) throws IOException {
            String inPackage = name.substring(0, Math.max(0, name.lastIndexOf('.')));
            if (jar.getManifest() != null && getDefinedPackage(inPackage) == null) definePackage(inPackage, jar.getManifest(), jar.getJarFileURL());
            return defineClass(name, bytes, 0, bytes.length, new CodeSource(jar.getJarFileURL(), jar.getJarEntry().getCodeSigners()));
        }

        /** What lies among the sources is found as if the classes had been written beside them. */
        @Override
        public URL findResource(String name) {
            URL found = super.findResource(name);
            for (Map.Entry<String, Compiled> each : classes.entrySet()) {
                if (found != null) break;
                File root = new File(each.getValue().path).getAbsoluteFile().getParentFile();
                File file = new File(root, "../".repeat(each.getKey().split("\\.").length - 1) + name);
                try {
                    if (file.isFile()) found = file.toURI().toURL();
                } catch (MalformedURLException impossible) {
                    return null;
                }
            }
            return found;
        }

        /** Those that have names, the likeliest to be meant first. None is initialised by this. */
        List<Class<?>> all() throws ClassNotFoundException {
            List<Class<?>> all = new ArrayList<>();
            for (String name : classes.keySet()) {
                int nested = name.lastIndexOf('$') + 1;
                if (nested == name.length() || !Character.isDigit(name.charAt(nested))) all.add(loadClass(name));
            }
            all.sort(new Comparator<>() {
                @Override
                public int compare(Class<?> a, Class<?> b) {
                    return Arrays.compare(rank(a), rank(b));
                }
            });
            return all;
        }

        /** Each is a reason for it to come later, and outweighs those after it. */
        private boolean[] rank(Class<?> type) {
            String path = pathOf(type.getName());
            Class<?> outermost = type.getNestHost();
            String name = outermost.getSimpleName();
            return new boolean[] {
                !path.equals(entry),
                type != outermost,
                !new File(path).getName().equals(name + ".java"),
                !Modifier.isPublic(outermost.getModifiers()),
                !name.equals("Main") && !name.equals("Solution"),
            };
        }
    }
}
