package _grade;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.module.ModuleReader;
import java.lang.module.ResolvedModule;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What is worked out once for a JDK, and kept beside the harness. */
final class Survey {
    private static final File FOLDER = new File(new File(System.getProperty("java.class.path")).getParentFile(), "survey");
    private static final String RANDOM = "Random.class";
    /** The bytecode of `seedUniquifier() ^ System.nanoTime()`, and the start of the call to the constructor that gets it. */
    private static final String CLOCKED_SEED = "\\xb8..(\\xb8..\\x83)\\xb7";
    /** No source can refer to a local or anonymous class. */
    private static final String NAMELESS = "\\$\\d";

    private Survey() {}

    static void write() throws IOException {
        Files.createDirectories(FOLDER.toPath());
        writeRandom();
        for (ResolvedModule module : ModuleLayer.boot().configuration().modules()) writePackages(module);
    }

    /** The JDK's `Random`, but that a new one is seeded by its counter alone. */
    static byte[] clocklessRandom() throws IOException {
        return read(RANDOM);
    }

    /** The binary names of those in one of the JDK's packages. */
    static List<String> classesIn(String inPackage) throws IOException {
        if (!new File(FOLDER, inPackage).exists()) return List.of();
        return List.of(new String(read(inPackage), UTF_8).split(" "));
    }

    private static byte[] read(String name) throws IOException {
        try (InputStream in = new FileInputStream(new File(FOLDER, name))) {
            return in.readAllBytes();
        }
    }

    private static void writeRandom() throws IOException {
        try (InputStream in = Object.class.getResourceAsStream("/java/util/" + RANDOM)) {
            byte[] bytes = in.readAllBytes();
            Matcher seed = Pattern.compile(CLOCKED_SEED, Pattern.DOTALL).matcher(new String(bytes, ISO_8859_1));
            if (!seed.find()) throw new IOException("this JDK's `Random` cannot be made to follow the seed");
            // A zero is the instruction that does nothing.
            Arrays.fill(bytes, seed.start(1), seed.end(1), (byte) 0);
            Files.write(new File(FOLDER, RANDOM).toPath(), bytes);
        }
    }

    private static void writePackages(ResolvedModule module) throws IOException {
        Map<String, List<String>> packages = new HashMap<>();
        Pattern nameless = Pattern.compile(NAMELESS);
        try (ModuleReader reader = module.reference().open()) {
            for (String path : reader.list().toList()) {
                if (!path.endsWith(".class") || !path.contains("/") || nameless.matcher(path).find()) continue;
                String name = path.substring(0, path.lastIndexOf('.')).replace('/', '.');
                packages.computeIfAbsent(name.substring(0, name.lastIndexOf('.')), key -> new ArrayList<>()).add(name);
            }
        }
        for (String name : packages.keySet()) Files.writeString(new File(FOLDER, name).toPath(), String.join(" ", packages.get(name)));
    }
}
