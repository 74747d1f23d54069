package _grade;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardLocation;

/**
 * What every submission is compiled against: the JDK, the jars and `Hooks`. Left to itself, the compiler would spend a
 * third of its time in listing the JDK's packages.
 */
final class Libraries extends ForwardingJavaFileManager<JavaFileManager> {
    /** Whether the JDK's other modules are left out. */
    boolean hasOnlyBase;
    private final Map<String, List<JavaFileObject>> jdkPackages = new HashMap<>();

    /** `jars` has them as its class path. */
    Libraries(JavaFileManager jars) {
        super(jars);
    }

    private static final class JdkModule implements Location {
        final Module module;

        JdkModule(Module module) {
            this.module = module;
        }

        @Override
        public String getName() {
            return module.getName();
        }

        @Override
        public boolean isOutputLocation() {
            return false;
        }

        @Override
        public boolean isModuleOrientedLocation() {
            return false;
        }
    }

    /** One that this JVM could load. */
    private static final class ClassFile extends SimpleJavaFileObject {
        private static final URI NOWHERE = URI.create("memory:/Library.class");

        final Module module;
        final String type;

        ClassFile(Module module, String type) {
            super(NOWHERE, Kind.CLASS);
            this.module = module;
            this.type = type;
        }

        @Override
        public String getName() {
            return type.replace('.', '/') + ".class";
        }

        @Override
        public InputStream openInputStream() throws IOException {
            return module.getResourceAsStream(getName());
        }
    }

    @Override
    public Iterable<Set<Location>> listLocationsForModules(Location location) throws IOException {
        if (location != StandardLocation.SYSTEM_MODULES) return super.listLocationsForModules(location);
        List<Set<Location>> found = new ArrayList<>();
        for (Module module : hasOnlyBase ? Set.of(Object.class.getModule()) : ModuleLayer.boot().modules()) {
            found.add(Set.of(new JdkModule(module)));
        }
        return found;
    }

    @Override
    public boolean hasLocation(Location location) {
        return location instanceof JdkModule || location == StandardLocation.SYSTEM_MODULES || super.hasLocation(location);
    }

    @Override
    public String inferModuleName(Location location) {
        return location.getName();
    }

    @Override
    public JavaFileObject getJavaFileForInput(Location location, String type, JavaFileObject.Kind kind) throws IOException {
        if (!(location instanceof JdkModule jdk)) return super.getJavaFileForInput(location, type, kind);
        return kind == JavaFileObject.Kind.CLASS && type.equals("module-info") ? new ClassFile(jdk.module, type) : null;
    }

    @Override
    public Iterable<JavaFileObject> list(Location location, String inPackage, Set<JavaFileObject.Kind> kinds, boolean recurses)
            throws IOException {
        if (location instanceof JdkModule jdk) return classesIn(jdk.module, inPackage);
        if (location == StandardLocation.CLASS_PATH && inPackage.equals(Hooks.class.getPackageName())) {
            return List.of(new ClassFile(Hooks.class.getModule(), Hooks.class.getName()));
        }
        return super.list(location, inPackage, kinds, recurses);
    }

    private List<JavaFileObject> classesIn(Module module, String inPackage) throws IOException {
        if (!module.getPackages().contains(inPackage)) return List.of();
        if (!jdkPackages.containsKey(inPackage)) {
            List<JavaFileObject> classes = new ArrayList<>();
            for (String type : Survey.classesIn(inPackage)) classes.add(new ClassFile(module, type));
            jdkPackages.put(inPackage, classes);
        }
        return jdkPackages.get(inPackage);
    }

    @Override
    public String inferBinaryName(Location location, JavaFileObject file) {
        return file instanceof ClassFile known ? known.type : super.inferBinaryName(location, file);
    }

    /** The compiler runs any plug-in that it finds through this, so no jar is in it. */
    @Override
    public ClassLoader getClassLoader(Location location) {
        return ClassLoader.getPlatformClassLoader();
    }
}
