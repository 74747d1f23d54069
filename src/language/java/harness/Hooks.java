package _grade;

import java.util.Random;
import java.util.UUID;

/** What the grader's `redirect.rs` has a submission call. */
public final class Hooks {
    private static Random seeds = new Random(0);
    /** Told of an exit before it happens. */
    static volatile ExitWatcher watcher;

    interface ExitWatcher {
        void exiting(int status);
    }

    private Hooks() {}

    static void startFrom(long seed) throws ReflectiveOperationException {
        seeds = new Random(seed);
        Internals.seedSharedGenerators(seeds);
    }

    public static long seed() {
        return seeds.nextLong();
    }

    public static UUID randomUUID() {
        long versionFour = seed() & ~0xf000L | 0x4000L;
        return new UUID(versionFour, seed() >>> 2 | Long.MIN_VALUE);
    }

    public static void exit(int status) {
        watcher.exiting(status);
        System.exit(status);
    }
}
