package _grade;

import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Random;

/** What the grader's `redirect.rs` has a submission call. */
public final class Hooks {
    /** In milliseconds: the start of 2020, and about a year. */
    private static final long FIRST_TIME = 1_577_836_800_000L, SPAN_OF_TIMES = 1L << 35;

    /** What the two clocks read as the case began. */
    private static long firstMillis, firstNanos;
    /** Told of an exit before it happens. */
    static volatile ExitWatcher watcher;

    interface ExitWatcher {
        void exiting(int status);
    }

    private Hooks() {}

    static void noteClocks() {
        firstMillis = System.currentTimeMillis();
        firstNanos = System.nanoTime();
    }

    /** Stands for the time, where that is only wanted as a seed. */
    public static long someTime() {
        return FIRST_TIME + Math.floorMod(new Random().nextLong(), SPAN_OF_TIMES);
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

    public static void exit(int status) {
        watcher.exiting(status);
        System.exit(status);
    }
}
