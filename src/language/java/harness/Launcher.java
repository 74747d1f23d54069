package _grade;

import java.io.IOException;
import java.util.List;

/** Starts one of the harness's roles. The arguments after the first are the paths of jars. */
public final class Launcher {
    private Launcher() {}

    public static void main(String[] args) throws IOException, ReflectiveOperationException, InterruptedException {
        List<String> jars = List.of(args).subList(1, args.length);
        Internals.dieOfOutsideSignals();
        switch (args[0]) {
            case "build" -> new Builder(jars).serve();
            case "survey" -> Survey.write();
            case "rehearse" -> Rehearsal.run();
            default -> new Server(new Bundle(jars)).serve();
        }
    }
}
