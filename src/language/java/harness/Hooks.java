package _grade;

import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Random;
import java.util.UUID;

/** What the grader's `redirect.rs` has a submission call. */
public final class Hooks {
    /** In milliseconds: the start of 2020, and about a year. */
    private static final long FIRST_TIME = 1_577_836_800_000L, SPAN_OF_TIMES = 1L << 35;

    private static Random seeds = new Random(0);
    /** What the two clocks read as the case began. */
    private static long firstMillis, firstNanos;
    /** Told of an exit before it happens. */
    static volatile ExitWatcher watcher;

    interface ExitWatcher {
        void exiting(int status);
    }

    /** Extended in place of `Random`. */
    public static class SeededRandom extends Random {
        private static final long serialVersionUID = 1;

        public SeededRandom() {
            super(seed());
        }

        public SeededRandom(long seed) {
            super(unlessTime(seed));
        }
    }

    private Hooks() {}

    static void startFrom(long seed) throws ReflectiveOperationException {
        seeds = new Random(seed);
        firstMillis = System.currentTimeMillis();
        firstNanos = System.nanoTime();
        Internals.seedSharedGenerators(seeds);
    }

    public static long seed() {
        return seeds.nextLong();
    }

    public static Random newRandom() {
        return new Random(seed());
    }

    public static Random newRandom(long seed) {
        return new Random(unlessTime(seed));
    }

    /** Stands for the time, where that is only wanted as a seed. */
    public static long someTime() {
        return FIRST_TIME + Math.floorMod(seed(), SPAN_OF_TIMES);
    }

    public static Clock someClock() {
        return Clock.fixed(Instant.ofEpochMilli(someTime()), ZoneOffset.UTC);
    }

    /** Gives `seed`, unless a clock has shown just that during this case. */
    @SuppressWarnings("unchecked")
    public static <T> T unlessTime(T seed) {
        if (!(seed instanceof Long value)) return seed;
        boolean isMillis = firstMillis <= value && value <= System.currentTimeMillis();
        boolean isNanos = firstNanos <= value && value <= System.nanoTime();
        return isMillis || isNanos ? (T) Long.valueOf(someTime()) : seed;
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
