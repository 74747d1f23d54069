package _grade;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Does once what grading usually does, so that the JVM can keep those classes in an archive that loads quickly. */
final class Rehearsal {
    private static final String HEADER = "{\"classes\":[],\"seed\":0}";
    private static final String STEP = "[\"show\",[\"global\",\"usual\"],[\"call\",[\"result\",0],[[\"list\",3,1],[\"dict\",\"a\",1.5]],[]]]";

    private Rehearsal() {}

    /** It runs in the folder of the harness's sources. */
    static void run() throws IOException, ReflectiveOperationException {
        Chance.takeOver();
        for (String name : new File("_grade").list()) {
            Class.forName("_grade." + name.replace(".class", ""));
        }
        String sample = Files.readString(Path.of("sample.txt"));
        Builder builder = new Builder(List.of());
        for (String text : List.of("class Wrong { int f() { return g(\"\"); } }", "class Cut {", sample)) {
            Map<?, ?> source = Map.of("path", "Sample.java", "text", text, "is_root", true);
            builder.build(Map.of("sources", List.of(source), "needs_only_base", true));
        }
        Bundle bundle = new Bundle(List.of());
        bundle.take();
        Steps steps = new Steps(bundle.new Loader("Sample.java").all(), (Map<?, ?>) Json.parse(HEADER));
        Internals.fixOrderOfImmutables();
        Chance.startFrom(0);
        // Reflection changes its ways once a method has been called often.
        for (int round = 0; round < 20; round++) {
            try {
                steps.act((List<?>) Json.parse(STEP));
            } catch (Exception thrown) {
                new Faults(bundle).describe(thrown);
            }
        }
    }
}
